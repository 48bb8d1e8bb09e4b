package secret

import (
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// topic is the sort of secret that a cue announces.
type topic uint8

const (
	aboutPassword     topic = iota + 1
	aboutSomePassword       // "pass", which announces only what looks much like one
	aboutPhrase             // a password of several words
	aboutLogin              // a user's name and a password
	aboutCommand            // a program that takes a password as an option
	aboutCode               // a PIN, CVV or one-time code
	aboutSomeCode           // "the code", which is a secret only as six digits
	aboutKey
	aboutSomeKey // "key", which is a secret only when long
	aboutID
	vendorPrefix // not a word about a secret, but the start of one
	spelledAt    // "(at)" in an address
	spelledDot   // "dot com"
	armour       // the first line of a private key
	// The rest are details, which have a form of their own to look for near the cue.
	aboutExpiry
	aboutAccount
	aboutSomeAccount
	aboutHealth
	aboutInsurance
	aboutBirth
	aboutBirthday
	aboutAddress
	aboutPostcode
)

// topics gives each topic's section of cues.txt, and the label of its values.
var topics = [...]struct{ section, label string }{
	aboutPassword: {"password", labelPassword}, aboutSomePassword: {"some password", labelPassword},
	aboutPhrase: {"phrase", labelPassword}, aboutLogin: {"login", labelPassword}, aboutCommand: {"command", labelPassword},
	aboutCode: {"code", labelCode}, aboutSomeCode: {"some code", labelCode},
	aboutKey: {"key", labelKey}, aboutSomeKey: {"some key", labelKey}, aboutID: {"id", labelID},
	aboutExpiry: {"expiry", labelExpiry}, aboutAccount: {"account", labelAccount}, aboutHealth: {"health", labelHealth},
	aboutInsurance: {"insurance", labelInsurance}, aboutBirth: {"birth", labelBirth},
	aboutSomeAccount: {"some account", labelAccount}, aboutBirthday: {"birthday", labelBirth},
	aboutAddress: {"address", labelAddress}, aboutPostcode: {"postcode", labelAddress},
}

func (t topic) label() string { return topics[t].label }

func (t topic) isCode() bool { return t.label() == labelCode }

// isWorded is true of a secret that may be made of ordinary words.
func (t topic) isWorded() bool { return t == aboutPassword || t == aboutPhrase }

//go:embed cues.txt
var cueFile string

// cuesOf gives the words in a section of cues.txt.
func cuesOf(section string) []string {
	_, body, _ := strings.Cut(cueFile, "\n["+section+"]")
	_, body, _ = strings.Cut(body, "\n")
	body, _, _ = strings.Cut(body, "\n[")
	return strings.FieldsFunc(strings.ReplaceAll(body, ", ", "\n"), func(r rune) bool { return r == '\n' || r == '\r' })
}

type cue struct {
	text  string
	topic topic
}

// mayEnd is a quick test of the last byte; spellings has listed the capitals outside ASCII.
func (c cue) mayEnd(last byte) bool { return last|0x20 == c.text[len(c.text)-1]|0x20 }

const cueSlotBits = 13

// cueTable finds every cue in one pass. Three bytes choose a slot, and the fourth a bit in it,
// so that most bytes cost one multiplication and one load.
type cueTable struct {
	fourth [1 << cueSlotBits]uint32
	cues   [1 << cueSlotBits][]cue // the longest first
}

// opening is the first four bytes of s, the first lowest, ignoring ASCII case. s has three or more.
func opening(s string) uint64 {
	return uint64(s[2])<<16 | uint64(s[1])<<8 | uint64(s[0]) | uint64(at(s, 3))<<24 | 0x20202020
}

// slotOf hashes the low three bytes of w.
func slotOf(w uint64) uint32 { return uint32(w) * 0x3779b100 >> (32 - cueSlotBits) }

var theCues = sync.OnceValue(func() *cueTable {
	table := new(cueTable)
	for about, t := range topics {
		for _, word := range cuesOf(t.section) {
			for _, spelling := range spellings(word) {
				table.insert(cue{spelling, topic(about)})
			}
		}
	}
	table.insert(cue{"[at]", spelledAt})
	table.insert(cue{"(at)", spelledAt})
	table.insert(cue{"dot ", spelledDot})
	table.insert(cue{"-----BEGIN", armour})
	for prefix := range strings.FieldsSeq(vendorPrefixes) {
		table.insert(cue{prefix, vendorPrefix})
	}
	return table
})

// withoutAccents spells a word as people do who type in a hurry.
var withoutAccents = strings.NewReplacer("á", "a", "ã", "a", "ç", "c", "é", "e", "è", "e", "ê", "e", "í", "i", "ó", "o", "ú", "u", "ñ", "n", "ü", "ue")

// spellings lists the ways to join a cue's words and to leave out its accents, and the capitals that opening does not fold.
func spellings(word string) []string {
	if len(word) == 3 && isUpper(word[0]) { // three letters alone would match inside many words, and slow the search
		return []string{word + " ", word + ":", word + "-", word + "?", word + ",", word + "."}
	}
	word = strings.ReplaceAll(word, "␣", " ")
	all := []string{word}
	if bare := withoutAccents.Replace(word); bare != word {
		all = append(all, spellings(bare)...)
	}
	if strings.Contains(strings.TrimSpace(word), " ") {
		for _, joint := range []string{"", "-", "_"} {
			all = append(all, strings.ReplaceAll(word, " ", joint))
		}
	}
	if first, size := utf8.DecodeRuneInString(word); utf8.RuneCountInString(word) < len(word) {
		all = append(all, string(unicode.ToUpper(first))+word[size:], strings.ToUpper(word))
	}
	return all
}

func (t *cueTable) insert(c cue) {
	slot := slotOf(opening(c.text))
	if len(c.text) > 3 {
		t.fourth[slot] |= 1 << (c.text[3] % 32)
	} else {
		t.fourth[slot] = math.MaxUint32
	}
	place, found := slices.BinarySearchFunc(t.cues[slot], c, func(a, b cue) int { return strings.Compare(b.text, a.text) })
	if !found {
		t.cues[slot] = slices.Insert(t.cues[slot], place, c)
	}
}

// next is the first place from i on where a cue may begin, or len(s). It reads every byte of every
// turn, so it passes over five places with one load. BenchmarkFind times it.
func (t *cueTable) next(s string, i int) int {
	rest := s[i:]
	for ; len(rest) >= 8; rest = rest[5:] {
		w := binary.LittleEndian.Uint64([]byte(rest[:8])) | 0x2020202020202020
		if t.hit(w) || t.hit(w>>8) || t.hit(w>>16) || t.hit(w>>24) || t.hit(w>>32) {
			break
		}
	}
	for ; len(rest) >= 3; rest = rest[1:] {
		if t.hit(opening(rest)) {
			return len(s) - len(rest)
		}
	}
	return len(s)
}

// hit reports whether a cue may begin with the low four bytes of w.
func (t *cueTable) hit(w uint64) bool { return t.fourth[slotOf(w)]&(1<<(w>>24%32)) != 0 }

// cues finds the secrets that a word announces or a prefix gives away.
func (s *scan) cues() {
	table := theCues()
	for i := table.next(s.text, 0); i < len(s.text); i = table.next(s.text, i+1) {
		if i >= s.last.Start && i < s.last.End {
			i = s.last.End - 1
			continue
		}
		rest := s.text[i:]
		for _, c := range table.cues[slotOf(opening(rest))] {
			if n := len(c.text); n <= len(rest) && c.mayEnd(rest[n-1]) && s.follow(c, i, i+n) {
				i += n - 1
				break
			}
		}
	}
}

// follow acts on c if it is text[start:end].
func (s *scan) follow(c cue, start, end int) bool {
	switch word := s.text[start:end]; {
	case c.topic == vendorPrefix:
		return word == c.text && s.vendorKey(start, end)
	case c.topic == spelledAt:
		if strings.EqualFold(word, c.text) {
			s.email(start, end)
		}
		return false
	case c.topic == spelledDot:
		if word == c.text && at(s.text, start-1) == ' ' && strings.Contains(tail(s.text[:start], reach/4), " at ") {
			s.suspect(max(start-reach/3, 0), runEnd(s.text, end, ""))
		}
		return false
	case c.topic == armour:
		return word == c.text && s.privateKey(start)
	case !strings.EqualFold(word, c.text) || isUpper(c.text[0]) && word != c.text:
		return false
	case !standsAlone(s.text, start, end) || inMask(s.text, start):
		return false
	}
	about := c.topic
	if about == aboutSomeCode {
		about = s.sortOfCode(start, end)
	}
	if about != 0 {
		s.announced(about, start, start+len(strings.TrimRight(c.text, " :=?,.")))
	}
	return about != 0
}

// sortOfCode judges the word "code" at text[start:end] by its neighbours. It gives 0 for "error
// code" and "zip code", and aboutCode for "the code we texted" and "the gate code".
func (s *scan) sortOfCode(start, end int) topic {
	const near = 40 // bytes
	before, after := tail(s.text[:start], near), head(s.text[end:], near)
	_, word, meaning := lastWord(before)
	around := sensesIn(lastSentence(before)) | sensesIn(after[:sentenceEnd(after)])
	switch {
	case meaning&(reference|diverts) != 0:
		return 0
	case around&guards != 0 && around&(reference|diverts) == 0:
		return aboutCode
	case word != "" && meaning&fills == 0:
		return 0
	}
	return aboutSomeCode
}

// standsAlone tells "pin" from "shopping". A long cue may end a compound, as in "PGPASSWORD" and
// "Routerpasswort", and any cue may open "paspoortnummer" or be a part of a name in camel case.
func standsAlone(s string, start, end int) bool {
	const longCue = 8
	first, _ := utf8.DecodeRuneInString(s[start:])
	last, _ := utf8.DecodeLastRuneInString(s[:end])
	after, _ := utf8.DecodeRuneInString(s[end:])
	opens := unspaced(first) || end-start >= longCue || startsWord(s, start) || isUpper(s[start]) && isLower(s[start-1])
	closes := !spacedLetter(last) || !spacedLetter(after) || unicode.IsLower(last) && unicode.IsUpper(after) || strings.HasPrefix(s[end:], "nummer")
	return opens && closes
}
