package ticket

import (
	"html"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dogear/ingest"
)

// minPhrase is the bytes below which words are too ordinary to be known again.
const minPhrase = 12

// Phrases yields the letters and digits of each sentence of a text that is long enough to be known
// again. They are the same whether or not the text's HTML and escapes have been decoded.
func Phrases(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for sentence := range strings.FieldsFuncSeq(decoded(text), func(r rune) bool { return strings.ContainsRune(".!?:\n<>", r) }) {
			if phrase := letters(sentence); len(phrase) >= minPhrase && !strings.Contains(sentence, `="`) && !yield(phrase) {
				return
			}
		}
	}
}

// decoded undoes HTML's entities, and UTF-8 that was escaped byte by byte.
func decoded(text string) string {
	text = html.UnescapeString(text)
	raw := make([]byte, 0, len(text))
	for _, r := range text {
		if r > unicode.MaxLatin1 {
			return text
		}
		raw = append(raw, byte(r))
	}
	if utf8.Valid(raw) {
		return string(raw)
	}
	return text
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

// keepReading gives a turn that format 1 stored the speaker that it has there, and a row that no id
// ties to it the text too. Since then dogear reads more names and markup, and the turn would be stored again.
func (t *thread) keepReading() {
	bySecond := map[ingest.Time][]ingest.Turn{}
	for _, turn := range t.Turns {
		bySecond[turn.Time/second] = append(bySecond[turn.Time/second], turn)
	}
	for _, r := range t.records {
		for i := range r.Turns {
			turn := &r.Turns[i]
			inPlace := !r.Row && i < len(t.Turns)
			if inPlace && sameTurn(t.Turns[i], *turn) || !inPlace && turn.Time == 0 && turn.ID == "" {
				continue
			}
			if was := formerReading(bySecond[turn.Time/second], turn); was != nil {
				if turn.Speaker = was.Speaker; r.Row && (turn.ID == "" || was.ID == "") {
					turn.Text = was.Text
				}
			}
		}
	}
}

// formerReading gives the one stored turn of the same second that a turn is, or nil.
func formerReading(stored []ingest.Turn, turn *ingest.Turn) *ingest.Turn {
	for _, is := range []func(ingest.Turn) bool{
		func(s ingest.Turn) bool { return s.Text == turn.Text },
		func(s ingest.Turn) bool { return s.ID != "" && s.ID == turn.ID },
		func(s ingest.Turn) bool { return turn.Time != 0 && readsAlike(s.Text, turn.Text) },
	} {
		if i := slices.IndexFunc(stored, is); i >= 0 && slices.ContainsFunc(stored[i+1:], is) {
			return nil
		} else if i >= 0 {
			return &stored[i]
		}
	}
	return nil
}

func readsAlike(a, b string) bool {
	phrases := slices.Collect(Phrases(a))
	return decoded(a) == decoded(b) || len(phrases) > 0 && slices.Equal(phrases, slices.Collect(Phrases(b)))
}
