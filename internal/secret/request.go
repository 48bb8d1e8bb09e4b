package secret

import "strings"

// request is a turn's mention of a secret that it did not give.
type request struct {
	about  topic
	direct bool // it asked for the secret, and did not just speak of it
	// question is set if the mention stands in a question, and personal if that is about the reader's own value.
	question, personal bool
	details            details
}

// noteRequest records the cue text[start:end], unless the turn goes on to ask for something else.
func (s *scan) noteRequest(about topic, start, end int) {
	after := head(s.text[end:], reach)
	sentence := after[:sentenceEnd(after)]
	if about == aboutPassword && hasAnyPrefix(tail(s.text[:start], len("one-time ")), "one-time", "one time", "One-time") {
		about = aboutCode // a one-time password is digits
	}
	next := pieceAt(after, 0, "").sense()
	if next&(reference|diverts) != 0 && about != aboutCode && at(after, 0) == ' ' { // "the password policy"
		if about == aboutPassword {
			s.suspectValues(end, len(sentence), about)
		}
		return
	}
	listed := next&joins != 0
	later := sensesIn(after[len(sentence):])
	if !listed && (later&(reference|diverts) != 0 || asksAgain(sentence)) {
		return
	}
	question := strings.ContainsAny(after, "?？")
	before := lastSentence(s.text[:start])
	direct := asksFor(before, sentence, question) || about.isCode() && question && later&requests != 0
	direct = direct || about == aboutPhrase && question && strings.HasPrefix(after, ":") // "Security question: ...?"
	s.asks.about, s.asks.direct = about, direct || s.asks.about == about && s.asks.direct
	invites := question && sensesIn(before)&gives != 0 // "What do you type as the password?"
	if direct || invites || about != aboutPassword && about != aboutSomeKey {
		s.noteQuestion(start, end, direct || invites || about == aboutPhrase && question)
	}
}

// noteQuestion records that the cue text[start:end] stands in a question, unless that also asks for a reference or a user name.
func (s *scan) noteQuestion(start, end int, personal bool) {
	before, after := sensesIn(lastSentence(s.text[:start])), head(s.text[end:], reach)
	after = after[:sentenceEnd(after)]
	if all := before | sensesIn(after); (personal || strings.ContainsAny(after, "?？")) && all&reference == 0 {
		s.asks.question = s.asks.question || all&diverts == 0
		s.asks.personal = s.asks.personal || personal || before&yours != 0 && all&diverts == 0
	}
}

// asksAgain reports whether a new request begins in s: "to reset the password, what is your name?".
func asksAgain(s string) bool {
	all := sensesIn(s)
	return all&requests != 0 && all&(reference|diverts) != 0
}

// asksFor tells "what is your password?" and "and the CVV?" from "can you reset my password?".
// It is given the parts of the sentence before and after the cue.
func asksFor(before, after string, question bool) bool {
	seen := sense(0)
	for before != "" {
		if seen&yours != 0 && question && len(after) <= len(", please?") && strings.HasSuffix(strings.TrimSpace(before), ",") {
			return true // "For security, your password please?"
		}
		var word string
		var meaning sense
		before, word, meaning = lastWord(before)
		switch seen |= meaning; {
		case meaning&requests != 0:
			return question || seen&(yours|fills) != 0 && meaning&ordinary == 0 || seen&yours != 0
		case meaning&^ordinary == 0 && strings.Trim(word, "0123456789") != "":
			return false
		}
	}
	rest := pieceAt(after, 0, "")
	return question && (len(after) <= len(", please?") || rest.prose && strings.ContainsAny(head(after, 24), "?？")) || rest.text == ":" && rest.stops ||
		sensesIn(head(after, 30))&requests != 0 && (rest.prose || len(after) <= len(", please."))
}

// answers finds a secret in a reply that does not name it, as far as two turns after the request.
func (s *scan) answers() {
	if asked := s.asked[0]; asked.direct {
		s.directAnswer(asked.about)
	} else if asked.about != 0 {
		s.bareAnswer(asked.about, false)
	}
	if asked := s.asked[0]; asked.question && asked.about != 0 {
		s.shortAnswer(asked.about)
	}
	if s.asked[1].direct && isWait(s.previous[0]) {
		s.bareAnswer(s.asked[1].about, false)
	}
}

// isShortAnswer is true of a reply with room for little but a value, that names nothing else.
func isShortAnswer(s string) bool {
	return len(s) <= reach/2 && sensesIn(s)&(reference|diverts|phoneWord|prices) == 0
}

// shortAnswer takes a value that speaks for itself, with a few words around it: "erm 9035 i think".
// One that another word explains, as in "on all 1500 laptops", stays.
func (s *scan) shortAnswer(about topic) {
	if !isShortAnswer(s.text) {
		return
	}
	explained := false
	for i, p := range appendPieces(make([]piece, 0, 32), s.text, 0, len(s.text)) {
		if end := telltaleEnd(s.text, p, about); end > 0 && !explained {
			s.take(p, end, about, "")
			return
		}
		meaning := p.sense()
		isName := i > 0 && meaning == 0 && isUpper(at(p.text, 0))
		explained = !p.closes && (isName || meaning&owns != 0 || p.text == "all" || p.text == "since" || p.text == "about")
	}
}

// isWait reports whether turn could be "one moment": it neither answers nor asks for anything else.
func isWait(turn string) bool {
	return len(turn) <= reach && !strings.ContainsAny(turn, "0123456789[") && sensesIn(turn)&(reference|diverts|phoneWord) == 0
}

// directAnswer takes every value among the turn's first words that is not named as something else.
func (s *scan) directAnswer(about topic) {
	s.bareAnswer(about, about.isWorded())
	named, introduced := false, true
	for i, n := 0, 0; n < mostPieces && i < len(s.text); n++ {
		p := pieceAt(s.text, i, "")
		meaning := p.sense()
		i = p.next
		if end := valueEnd(s.text, p, about); end > 0 {
			if !named && (introduced || p.closes) && at(s.text, end) != ':' {
				s.take(p, end, about, "")
			}
			i, named = max(end, i), false
		}
		named = named || meaning&(reference|diverts|phoneWord) != 0
		introduced = p.isSign() || p.closes || meaning&(fills|links|leads|joins) != 0
	}
}

// bareAnswer takes a value that has only words such as "sure, it's" around it.
// With words set, the value itself may be a plain word.
func (s *scan) bareAnswer(about topic, words bool) {
	var value piece
	end, linked := 0, true
	for i, n := 0, 0; n < mostPieces; n++ {
		p := pieceAt(s.text, i, "")
		switch meaning := p.sense(); {
		case p.start == p.next:
			if end > 0 {
				s.take(value, end, about, "")
			}
			return
		case p.prose && len(p.text) > len("好的，我的是"):
			return
		case p.isSign() || meaning&(fills|links) != 0 && meaning&(reference|diverts|phoneWord) == 0:
			linked = meaning&links != 0 || p.isSign() || p.closes
		case end > 0:
			return
		default:
			if value, end = p, valueEnd(s.text, p, about); end == 0 && words && linked {
				end = wordsEnd(s.text, p, about, "")
			}
			if end == 0 || about == aboutPassword && !linked {
				return
			}
		}
		i = max(end, p.next)
	}
}
