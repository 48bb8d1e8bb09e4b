package secret

import "strings"

// request is a turn's mention of a secret that it did not give.
type request struct {
	about  topic
	direct bool // it was a question or an instruction
}

// announced looks for the value that belongs to the cue text[start:end].
func (s *scan) announced(about topic, start, end int) {
	if s.valueAfter(about, start, end) || s.valueBefore(about, start) {
		return
	}
	before, after := lastSentence(s.text[:start]), head(s.text[end:], reach)
	sentence := after[:sentenceEnd(after)]
	_, _, left := lastWord(before)
	listed := (left|pieceAt(after, 0, "").sense())&joins != 0
	if !listed && (sensesIn(before)|sensesIn(after))&reference != 0 && about != aboutCode ||
		!listed && sensesIn(after[len(sentence):])&(reference|diverts) != 0 {
		return // it goes on to ask for something else
	}
	direct := strings.ContainsAny(sentence, "?？") || (sensesIn(before)|sensesIn(sentence))&requests != 0
	s.asks = request{about, direct || s.asks.direct && s.asks.about == about}
}

// valueAfter reads on from a cue to the end of its sentence. A value stands right after the cue or
// after a word such as "is", and there may be several: "it was hunter2 and the new one is hunter3".
func (s *scan) valueAfter(about topic, start, end int) (found bool) {
	const mostPieces = 12
	i, stops := nameEnd(s.text, start, end)
	before, plain := leads, true // plain: only words that say nothing have come since the cue
	for range mostPieces {
		p := pieceAt(s.text, i, stops)
		if p.start == p.next {
			break
		}
		meaning := p.sense()
		if before&(links|leads) != 0 || plain && !found && before&fills != 0 {
			if taken := s.take(p, about, before&links != 0 && !found, plain, stops); taken > 0 {
				found, plain, before, i = true, true, 0, max(taken, p.next)
				if p.stops {
					break
				}
				continue
			}
		}
		sign := !p.prose && makeupOf(p.text).letters == 0
		owner := meaning&(reference|diverts) != 0 && !found && s.ownsCue(end, p)
		if p.stops && !sign || meaning&(reference|diverts|phoneWord) != 0 && !owner || meaning == 0 && !sign && found || p.text == "{" || p.text == "," && stops != "" {
			break
		}
		if meaning&fills != 0 && before&links != 0 {
			meaning |= leads
		}
		if strings.HasPrefix(s.text[p.end:], ":") {
			if meaning == 0 && !sign && !s.ownsCue(end, p) {
				break // another field's name
			}
			meaning |= links
		}
		if meaning != 0 || !sign {
			plain, before = plain && meaning&(links|leads|fills) != 0, meaning
		}
		i = p.next
	}
	return found
}

// ownsCue reports whether p says whose secret it is, as in "the password for my account is".
func (s *scan) ownsCue(cueEnd int, p piece) bool {
	between := strings.TrimLeft(s.text[cueEnd:p.start], " ")
	return hasAnyPrefix(between, "for ", "of ", "on ", "to my ", "to the ", "für ", "de ", "du ", "para ", "pour ") && sensesIn(between)&(links|joins) == 0
}

// nameEnd skips the rest of a field's name, as in `"password_confirmation":`, and its closing quote.
// It also gives the bytes that end a bare value in that notation.
func nameEnd(s string, start, end int) (i int, stops string) {
	i = end
	if rest := head(s[end:], 24); at(rest, 0) == '_' || isUpper(at(rest, 0)) || isDigit(at(rest, 0)) && oneOf(at(rest, 1), `"\=:`) {
		if n := runEnd(rest, 0, "_"); sensesIn(rest[:n])&diverts == 0 && oneOf(at(rest, n), `"'\=:`) {
			i += n
		}
	}
	quote := len(s[i:]) - len(strings.TrimLeft(head(s[i:], 3), `\"'`)) - max(0, len(s[i:])-3)
	switch {
	case quote > 0 && at(s, i+quote) != 's':
		return i + quote, ",}"
	case at(s, i) == '=' && oneOf(at(s, len(strings.TrimRight(s[:start], "abcdefghijklmnopqrstuvwxyz_"))-1), "?&;"):
		return i, "&;"
	}
	return i, ""
}

// take adds the value that begins with p, and returns its end or 0. Only after a word such as "is"
// (linked) can a quotation or a plain word be a password.
func (s *scan) take(p piece, about topic, linked, plain bool, stops string) int {
	if p.masked {
		return p.next
	}
	end := valueEnd(s.text, p, about)
	if end == 0 && linked && (about == aboutPassword || about == aboutPhrase) {
		end = s.wordsEnd(p, about, plain, stops)
	}
	if end == 0 {
		return 0
	}
	if !p.quoted && end == p.end && len(p.text) > judgedBytes/2 {
		end = p.start + len(trimWord(s.text[p.start:wordEnd(s.text, p.start, stops)]))
	}
	s.addAndRemember(p.start, end, about.label())
	return end
}

// wordsEnd is the end of a password made of plain words, or 0. They must fill their clause: one
// word, or a phrase of three or more.
func (s *scan) wordsEnd(p piece, about topic, plain bool, stops string) int {
	const longestPhrase = 24
	if p.quoted {
		if p.text == "" || isPlaceholder(p.text) || !plain && !isPlainWord(p) || p.sense()&ordinary != 0 && stops == "" {
			return 0
		}
		return p.end
	}
	for count := 1; count <= longestPhrase; count++ {
		next := pieceAt(s.text, p.next, stops)
		last := p.closes || next.sense()&joins != 0 || at(s.text, p.start-1) == '='
		lenient := !last && count == 1 && p.sense() == ordinary && p.text == "correct" || about == aboutPhrase && (count > 3 || p.sense()&^(ordinary|reference|diverts) == 0 && !last)
		if !isPlainWord(p) && (!lenient || p.prose || p.masked) {
			return 0
		}
		if last {
			if count == 1 || count >= 4 || about == aboutPhrase {
				return p.start + len(strings.TrimRight(p.text, "!"))
			}
			return 0
		}
		p = next
	}
	return 0
}

// valueBefore handles "482913 is your verification code" and "use Tulip99 as the password".
func (s *scan) valueBefore(about topic, start int) bool {
	const mostWords = 4
	rest := tail(s.text[:start], reach)
	offset := start - len(rest)
	for range mostWords {
		var word string
		var meaning sense
		if rest, word, meaning = lastWord(rest); meaning&links == 0 && word != "as" && word != "als" {
			continue
		}
		rest = strings.TrimRight(rest, " ")
		from := strings.LastIndexFunc(rest, func(r rune) bool { return r == ' ' || r == '\n' }) + 1
		p := pieceAt(s.text, offset+from, "")
		_, _, named := lastWord(rest[:from])
		owned := sensesIn(s.text[offset+len(rest):start])&fills != 0
		return owned && p.next == offset+len(rest) && !p.stops && named&(reference|diverts) == 0 && s.take(p, about, false, false, "") > 0
	}
	return false
}

// answers finds the secret in a reply that does not name it. After a direct request, it may stand
// anywhere in the first few words. After a mere mention, or a turn later, it must stand alone.
func (s *scan) answers(asked [2]request) {
	if asked[0].about != 0 {
		s.answer(asked[0].about, asked[0].direct)
	}
	if asked[1].direct && sensesIn(tail(s.previous[0], reach))&(reference|diverts|phoneWord) == 0 && !strings.ContainsAny(s.previous[0], "0123456789[") {
		s.answer(asked[1].about, false)
	}
}

func (s *scan) answer(about topic, direct bool) {
	const mostPieces = 12
	named := false // the last word that says anything named something else
	for i, n := 0, 0; n < mostPieces; n++ {
		p := pieceAt(s.text, i, "")
		if p.start == p.next {
			return
		}
		i = p.next
		meaning := p.sense()
		if end := valueEnd(s.text, p, about); end > 0 {
			after := pieceAt(s.text, max(end, i), "")
			if !named && (direct || p.closes || after.start == after.next || after.sense()&(fills|joins) != 0) {
				s.take(p, about, false, false, "")
			}
			i, named = max(end, i), false
		} else if direct && about == aboutPassword && n <= 2 && i == len(s.text) && isPlainWord(p) && sensesIn(s.text[:p.start])&^(fills|links) == 0 && s.askedWhat() && (n == 0 || sensesIn(s.text[:p.start])&links != 0) {
			s.addAndRemember(p.start, p.end, labelPassword)
		} else if meaning&(reference|diverts|phoneWord) != 0 {
			named = true
		} else if !direct && meaning&(fills|links|leads|joins) == 0 && !p.masked && makeupOf(p.text).letters > 0 {
			return
		}
	}
}

// askedWhat tells "What is your password?" from "Did you change your password?".
func (s *scan) askedWhat() bool {
	return sensesIn(tail(s.previous[0], reach))&requests != 0
}
