package synth

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"dogear/ingest"
	"dogear/internal/compare/probe"
)

const (
	// DefaultConversations is the size of the paper's set.
	DefaultConversations = 20
	// MaxConversations bounds a set, which is made in memory, to about 250 MB of JSON.
	MaxConversations = 10_000
)

// Shape is how a synthetic conversation moves between topics.
type Shape string

// The shapes of a conversation.
const (
	// Forward never returns to a topic. Each fact is probed once soon after it is said.
	Forward Shape = "forward"
	// Revisiting keeps returning to earlier topics, and asks for a few facts again and again.
	Revisiting Shape = "revisiting"
)

// Generate writes n conversations of 120 to 200 turns with 6 to 8 facts each. Facts are probed
// along the way, as the shape says, and each once more at the end.
func Generate(n int, shape Shape, seed int64) Corpus {
	w := newWriter(seed)
	var corpus Corpus
	for i := range n {
		c := ingest.Conversation{ID: fmt.Sprintf("%s-%03d", shape, i+1), Turns: w.chat(2*w.between(60, 100), shape)}
		facts := w.plant(c, w.spread(len(c.Turns), w.between(6, 8)), false)
		along := w.askSoon
		if shape == Revisiting {
			along = w.askAgain
		}
		corpus.Conversations = append(corpus.Conversations, c)
		corpus.Probes = slices.Concat(corpus.Probes, along(facts, len(c.Turns)), w.shuffled(facts))
	}
	return corpus
}

// chat writes small talk. Each stretch on one topic is a sitting, a day after the one before.
func (w writer) chat(length int, shape Shape) []ingest.Turn {
	order := w.random.Perm(len(w.Topics))
	day := time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC)
	var turns []ingest.Turn
	for sitting := 0; len(turns) < length; sitting++ {
		if shape == Revisiting && sitting >= 2 && w.random.IntN(2) == 0 {
			order[sitting] = order[w.random.IntN(sitting-1)]
		}
		turns = append(turns, w.sitting(w.Topics[order[sitting]], day.AddDate(0, 0, sitting))...)
	}
	return turns[:length]
}

func (w writer) sitting(t topic, start time.Time) (turns []ingest.Turn) {
	exchanges := []exchange{oneOf(w, w.Openings)}
	for _, i := range w.random.Perm(len(w.Exchanges))[:w.between(6, 11)] {
		exchanges = append(exchanges, w.Exchanges[i])
	}
	say := func(role ingest.Role, text string) {
		at := start.Add(time.Duration(len(turns)) * time.Minute)
		turns = append(turns, ingest.Turn{Speaker: role.String(), Role: role, Text: text, Time: ingest.TimeOf(at)})
	}
	for _, e := range exchanges {
		things := w.random.Perm(len(t.Things))
		chosen := map[string]string{"topic": t.Name, "a": t.Things[things[0]], "b": t.Things[things[1]]}
		say(ingest.User, w.fill(e.User, chosen))
		say(ingest.Assistant, w.fill(e.Assistant, chosen))
	}
	return turns
}

// spread chooses a user turn in each of n equal stretches of a conversation that alternates.
func (w writer) spread(turns, n int) []int {
	spots := make([]int, n)
	for i := range spots {
		spots[i] = 2 * w.between(i*turns/2/n, (i+1)*turns/2/n-1)
	}
	return spots
}

// askSoon probes each fact once, 10 to 60 turns after it is said, if the conversation lasts.
func (w writer) askSoon(facts []probe.Probe, turns int) (probes []probe.Probe) {
	for _, p := range facts {
		if at := p.EvidenceTurns[0] + w.between(10, 60); at < turns-1 {
			p.AfterTurn = &at
			probes = append(probes, p)
		}
	}
	slices.SortStableFunc(probes, func(a, b probe.Probe) int { return cmp.Compare(*a.AfterTurn, *b.AfterTurn) })
	return probes
}

// askAgain probes about every eighth turn. A fact is the likelier the more it has been asked for.
func (w writer) askAgain(facts []probe.Probe, turns int) (probes []probe.Probe) {
	var urn []probe.Probe
	for at := 0; at < turns-1; at += w.between(4, 12) {
		for len(facts) > 0 && facts[0].EvidenceTurns[0]+10 <= at {
			urn, facts = append(urn, facts[0]), facts[1:]
		}
		if len(urn) > 0 {
			p := oneOf(w, urn)
			urn = append(urn, p)
			p.AfterTurn = new(at)
			probes = append(probes, p)
		}
	}
	return probes
}

func (w writer) shuffled(probes []probe.Probe) []probe.Probe {
	probes = slices.Clone(probes)
	w.random.Shuffle(len(probes), func(i, j int) { probes[i], probes[j] = probes[j], probes[i] })
	return probes
}
