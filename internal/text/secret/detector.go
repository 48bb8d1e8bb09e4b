// Package secret finds secrets and contact details in chat. It takes time linear in its input,
// allocates nothing for a clean turn, and never lets a later turn change what an earlier one gave.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Kinds selects what a Detector reports.
type Kinds uint8

const (
	// Secrets are keys, tokens, passwords, PINs, one-time codes, cards, IBANs and national ids.
	Secrets Kinds = 1 << iota
	// Contacts are e-mail addresses and phone numbers.
	Contacts
)

// Span is a finding: the bytes from Start up to End, and the word that its mask shows.
type Span struct {
	Start, End int
	Label      string
}

const (
	labelKey      = "key"
	labelPassword = "password"
	labelCode     = "code"
	labelCard     = "card"
	labelIBAN     = "iban"
	labelID       = "national-id"
	labelEmail    = "email"
	labelPhone    = "phone"
)

// Detector reads the turns of one conversation in order. It remembers what was asked for and what
// it found, so each conversation needs a new one. A literal with Kinds set is ready to use.
type Detector struct {
	Kinds Kinds

	previous [2]string  // the last turn, and the one before it
	asked    [2]request // what each of those asked for
	known    memory
}

// Find appends the turn's findings to dst, in order and without overlaps.
func (d *Detector) Find(dst []Span, turn string) []Span {
	s := scan{text: turn, previous: d.previous, known: &d.known, kinds: d.Kinds, spans: dst}
	if d.Kinds&Secrets != 0 {
		s.cues()
		s.answers(d.asked)
	}
	s.addresses()
	s.numbers()
	s.repeats()
	d.previous = [2]string{turn, d.previous[0]}
	d.asked = [2]request{s.asks, d.asked[0]}
	return s.spans[:len(dst)+len(joinOverlaps(s.spans[len(dst):]))]
}

// Mask replaces each finding with its label in brackets, such as "[card]".
// It returns a clean turn itself.
func (d *Detector) Mask(turn string) string {
	spans := d.Find(nil, turn)
	if len(spans) == 0 {
		return turn
	}
	var masked strings.Builder
	masked.Grow(len(turn))
	from := 0
	for _, span := range spans {
		masked.WriteString(turn[from:span.Start])
		masked.WriteString("[" + span.Label + "]")
		from = span.End
	}
	masked.WriteString(turn[from:])
	return masked.String()
}

// scan is the work on one turn.
type scan struct {
	text     string
	previous [2]string
	known    *memory
	kinds    Kinds
	spans    []Span
	last     Span // the latest finding, reported or not
	asks     request
}

func (s *scan) add(start, end int, label string) {
	s.last = Span{start, end, label}
	kind := Secrets
	if label == labelEmail || label == labelPhone {
		kind = Contacts
	}
	if s.kinds&kind != 0 {
		s.spans = append(s.spans, s.last)
	}
}

// addAndRemember is for a value that only its context gave away, and that may return without it.
func (s *scan) addAndRemember(start, end int, label string) {
	s.add(start, end, label)
	s.known.add(s.text[start:end], label)
}

// joinOverlaps sorts spans in place. Of those that overlap, the first and longest names the union.
func joinOverlaps(spans []Span) []Span {
	if len(spans) < 2 {
		return spans
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	joined := spans[:1]
	for _, span := range spans[1:] {
		if last := &joined[len(joined)-1]; span.Start < last.End {
			last.End = max(last.End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// maskLength is the length of the mask that s begins with, or 0.
func maskLength(s string) int {
	if s == "" || s[0] != '[' {
		return 0
	}
	label, _, closed := strings.Cut(head(s[1:], len(labelID)+1), "]")
	switch label {
	case labelKey, labelPassword, labelCode, labelCard, labelIBAN, labelID, labelEmail, labelPhone:
		if closed {
			return len(label) + 2
		}
	}
	return 0
}
