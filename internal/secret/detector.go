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
	// Contacts are e-mail and street addresses, phone numbers, birth dates, and bank, health and
	// insurance numbers.
	Contacts
)

// Span is a finding: the bytes from Start up to End, and the word that its mask shows.
type Span struct {
	Start, End int
	Label      string
}

const (
	labelKey       = "key"
	labelPassword  = "password"
	labelCode      = "code"
	labelCard      = "card"
	labelIBAN      = "iban"
	labelID        = "national-id"
	labelEmail     = "email"
	labelPhone     = "phone"
	labelExpiry    = "expiry"
	labelAddress   = "address"
	labelBirth     = "birth-date"
	labelAccount   = "account"
	labelHealth    = "health-id"
	labelInsurance = "insurance-id"
)

// kindOf gives the kind of the values with this label, or 0 if it is no label.
func kindOf(label string) Kinds {
	switch label {
	case labelKey, labelPassword, labelCode, labelCard, labelExpiry, labelIBAN, labelID:
		return Secrets
	case labelEmail, labelPhone, labelAddress, labelBirth, labelAccount, labelHealth, labelInsurance:
		return Contacts
	}
	return 0
}

// Detector reads the turns of one conversation in order. It remembers what was asked for and what
// it found, so each conversation needs a new one. A literal with Kinds set is ready to use.
type Detector struct {
	Kinds Kinds

	// Suspects are the stretches of the last turn that may give a private value, on too little evidence
	// to mask them: a short reply to "Where were you born?", or the word after "my password is".
	Suspects []Span
	// PointsBack is set if the last turn says that an earlier one was a secret: "that was my password".
	PointsBack bool
	// SpeaksOfCode is set if the last turn names a password or a PIN without giving one, so the turn before may have.
	SpeaksOfCode bool

	history history
	known   memory
	// masked is the history of one who has read only what Mask returned.
	masked history
	dirty  bool // Mask has changed a turn, so the two histories differ
}

// history holds the last turn and the one before it.
type history struct {
	previous [2]string
	asked    [2]request
}

func (h *history) push(turn string, asks request) {
	h.previous[1], h.asked[1] = h.previous[0], h.asked[0]
	h.previous[0], h.asked[0] = turn, asks
}

// Find appends the turn's findings to dst, in order and without overlaps.
func (d *Detector) Find(dst []Span, turn string) []Span {
	s := scan{text: turn, history: &d.history, known: &d.known, kinds: d.Kinds, spans: dst}
	mark := nextMark(turn, 0)
	hasMark := mark < len(turn) // most turns have no digit or at sign, and need far less work
	s.cues()
	if s.asked[0].about != 0 || s.asked[1].direct {
		s.answers()
	}
	s.detailAnswers()
	if hasMark {
		s.marks(mark)
	}
	if d.known.hasUnmarked || hasMark && d.known.values != nil {
		s.repeats()
	}
	s.suspectAnswer()
	if hasMark {
		s.suspectCodes()
	}
	d.Suspects, d.PointsBack, d.SpeaksOfCode = append(d.Suspects[:0], s.suspects...), s.pointsBack, s.speaksOfCode
	d.history.push(turn, s.asks)
	if len(s.spans) == len(dst) {
		return dst
	}
	return s.spans[:len(dst)+len(joinOverlaps(s.spans[len(dst):]))]
}

// MaskTurn masks a turn's speaker and its text. A name answers no earlier turn, so it is read alone.
func (d *Detector) MaskTurn(speaker, turn string) (maskedSpeaker, maskedTurn string) {
	names := Detector{Kinds: d.Kinds}
	return names.Mask(speaker), d.Mask(turn)
}

// Mask replaces each finding with its label in brackets, such as "[card]". It returns a clean turn
// itself. Masking a masked conversation changes nothing.
func (d *Detector) Mask(turn string) string {
	spans := d.Find(nil, turn)
	if d.dirty = d.dirty || len(spans) > 0; !d.dirty {
		d.masked = d.history
		return turn
	}
	return d.settle(replace(turn, spans))
}

// settle masks what a mask has laid bare, as the rest of a run of digits.
func (d *Detector) settle(turn string) string {
	const mostRounds = 8 // keeps the time linear
	for round := 1; ; round++ {
		again := Detector{Kinds: d.Kinds, history: d.masked}
		spans := again.Find(nil, turn)
		if len(spans) == 0 || round == mostRounds {
			d.masked = again.history
			return replace(turn, spans)
		}
		turn = replace(turn, spans)
	}
}

func replace(turn string, spans []Span) string {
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
	*history
	text  string
	known *memory
	kinds Kinds
	spans []Span
	last  Span // the latest finding, reported or not
	asks  request

	suspects                 []Span
	pointsBack, speaksOfCode bool
}

func (s *scan) add(start, end int, label string) {
	s.last = Span{start, end, label}
	if s.kinds&kindOf(label) != 0 {
		s.spans = append(s.spans, s.last)
	}
}

// addAndRemember is for a value that only its context gave away, and that may return without it.
func (s *scan) addAndRemember(start, end int, label string) {
	s.add(start, end, label)
	s.known.add(s.text[start:end], label)
}

// joinOverlaps sorts one or more spans in place. Of those that overlap, the first and longest names the union,
// and a secret before a contact detail.
func joinOverlaps(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End, cmp.Compare(kindOf(a.Label), kindOf(b.Label)))
	})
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
	label, _, closed := strings.Cut(head(s[1:], len(labelInsurance)+1), "]")
	if !closed || kindOf(label) == 0 {
		return 0
	}
	return len(label) + 2
}
