package secret

import (
	"slices"
	"strings"
)

// A verb such as "typed" shows that a value is being given, so it vouches for one that could not speak for itself.

// givenValue looks for such a value around the cue text[start:end].
func (s *scan) givenValue(about topic, start, end int) bool {
	if about != aboutPassword && about != aboutCode {
		return false
	}
	from := start - len(lastSentence(s.text[:start]))
	before := appendPieces(make([]piece, 0, 32), s.text, from, start)
	slices.Reverse(before)
	value, found := piece{}, false
	if about == aboutCode {
		value, found = codeBefore(s.text, before)
	} else {
		after := appendPieces(make([]piece, 0, 32), s.text, end, end+sentenceEnd(head(s.text[end:], reach)))
		if value, found = wordServing(before, after); !found && startsWith(before, serves) {
			value, found = wordGiven(after)
		}
	}
	if found {
		s.take(value, value.start+len(strings.TrimRight(value.text, "!")), about, "")
	}
	return found
}

func appendPieces(pieces []piece, s string, from, to int) []piece {
	for p := pieceAt(s, from, ""); p.start < p.next && p.end <= to; p = pieceAt(s, p.next, "") {
		pieces = append(pieces, p)
	}
	return pieces
}

// skipping drops the first pieces, as long as they have one of these senses.
func skipping(pieces []piece, senses sense) []piece {
	for len(pieces) > 0 && pieces[0].sense()&senses != 0 {
		pieces = pieces[1:]
	}
	return pieces
}

func startsWith(pieces []piece, meaning sense) bool {
	return len(pieces) > 0 && pieces[0].sense()&meaning != 0
}

// codeBefore finds the code of "I typed 7391, which is my PIN". The pieces run back from the cue.
func codeBefore(s string, before []piece) (piece, bool) {
	const mostWords = 6
	for i, p := range before[:min(len(before), mostWords)] {
		if telltaleEnd(s, p, aboutCode) == p.end && p.end > 0 {
			rest := before[i+1:]
			counted := i > 0 && !p.closes && before[i-1].sense() == 0 // "3000 miles"
			return p, !counted && (startsWith(rest, gives|guards) || startsWith(rest, fills) && startsWith(rest[1:], gives|guards))
		}
	}
	return piece{}, false
}

// wordServing finds the word of "I use sunshine as my password". The pieces before run back from the cue.
func wordServing(before, after []piece) (piece, bool) {
	goesOn := len(after) > 0 && !after[0].isSign() && !startsWith(after, joins|gives) && after[0].text != "en" // "as my password is wrong"
	if before = skipping(before, fills); len(before) < 3 || goesOn {
		return piece{}, false
	}
	// "Puse sol de clave" gives one, but "uso gestor de claves" does not.
	isPut := before[0].text == "de" && slices.Contains([]string{"puse", "pongo", "puesto", "coloquei", "pus"}, strings.ToLower(before[2].text))
	if !isPut && !startsWith(before, serves) {
		return piece{}, false
	}
	if before = before[1:]; before[0].text == "in" { // of the Dutch "invullen"
		before = before[1:]
	}
	verb := skipping(before[1:], adverb|person)
	return before[0], mayBePassword(before[0]) && (startsWith(verb, gives) || startsWith(before[1:], person) && startsWith(after, gives))
}

// wordGiven finds the word of "Als Kennwort habe ich Sonne eingegeben". The pieces follow the cue.
func wordGiven(after []piece) (piece, bool) {
	rest := skipping(after, gives|person|adverb)
	if len(rest) == 0 || !mayBePassword(rest[0]) {
		return piece{}, false
	}
	return rest[0], startsWith(rest[1:], gives) || startsWith(skipping(after, person), gives) && (rest[0].closes || startsWith(rest[1:], joins))
}

func mayBePassword(p piece) bool {
	return isPlainWord(p) || !p.masked && !isPlaceholder(p.text) && looksLikePassword(p.text)
}
