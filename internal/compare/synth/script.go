// Package synth makes conversations with known facts in them, and the probes that ask for those
// facts. The same seed gives the same output. All wordings are model-written, in English.
package synth

import (
	"embed"
	"math/rand/v2"
	"regexp"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
)

//go:embed facts.json slots.json topics.json
var scriptFiles embed.FS

// script is the material that conversations and facts are made of. Its texts have {slots}.
type script struct {
	Kinds     []factKind
	Slots     map[string][]string
	Topics    []topic    `json:"topics"`
	Openings  []exchange `json:"openings"`
	Exchanges []exchange `json:"exchanges"`
	slot      *regexp.Regexp
}

type factKind struct {
	Kind     string    `json:"kind"`
	Values   []string  `json:"values"`
	Wordings []wording `json:"wordings"`
}

type wording struct {
	Say     string `json:"say"`
	Subject string `json:"subject"`
	Ask     string `json:"ask"`
}

type topic struct {
	Name   string   `json:"name"`
	Things []string `json:"things"`
}

type exchange struct {
	User      string `json:"user"`
	Assistant string `json:"assistant"`
}

var loadScript = sync.OnceValue(func() *script {
	s := &script{slot: regexp.MustCompile(`\{\w+\}`)}
	mustDecode("topics.json", s)
	mustDecode("facts.json", &s.Kinds)
	mustDecode("slots.json", &s.Slots)
	return s
})

func mustDecode[T any](name string, into *T) {
	data, err := scriptFiles.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		panic(err)
	}
}

// writer draws from the script with its own random numbers.
type writer struct {
	*script
	random *rand.Rand
}

func newWriter(seed int64) writer {
	return writer{loadScript(), rand.New(rand.NewPCG(uint64(seed), 0))}
}

// between draws a number from low to high, both included.
func (w writer) between(low, high int) int { return low + w.random.IntN(high-low+1) }

func oneOf[T any](w writer, items []T) T { return items[w.random.IntN(len(items))] }

// fill replaces each {slot}. A slot that chosen lacks is drawn and added, so that texts agree.
func (w writer) fill(text string, chosen map[string]string) string {
	return w.slot.ReplaceAllStringFunc(text, func(slot string) string {
		name := slot[1 : len(slot)-1]
		if _, ok := chosen[name]; !ok {
			chosen[name] = w.draw(name)
		}
		return chosen[name]
	})
}

func (w writer) draw(slot string) string {
	switch slot {
	case "few":
		return strconv.Itoa(w.between(2, 6))
	case "day":
		return strconv.Itoa(w.between(1, 28))
	case "hundreds":
		return strconv.Itoa(50 * w.between(6, 190))
	case "digits":
		return strconv.Itoa(w.between(10000, 99999))
	}
	return oneOf(w, w.Slots[slot])
}
