package secret

import "strings"

// mostPieces is how far a value may stand from its cue, or from the start of an answer.
const mostPieces = 12

// announced looks for the value that belongs to the cue text[start:end].
func (s *scan) announced(about topic, start, end int) {
	const farthestRequest = 1000 // bytes from the end of its turn
	switch {
	case about >= aboutExpiry:
		s.detail(about, start, end)
	case about == aboutLogin:
		s.loginPair(end)
		s.suspectValues(end, reach/2, aboutPassword)
	case about == aboutCommand:
		s.passwordOption(start, end)
	case about == aboutSomePassword:
		s.valueNear(about, start, end)
	case s.valueAfter(about, start, end), s.valueBefore(about, start), s.valueNear(about, start, end), s.givenValue(about, start, end):
	case len(s.text)-end < farthestRequest:
		s.noteRequest(about, start, end)
		if about == aboutPassword || about == aboutCode {
			s.speaksOfCode = true
			s.suspectSpelled(end)
		}
		s.pointsBack = s.pointsBack || pointsBack(s.text[:start])
		if about == aboutPhrase {
			s.suspect(end, end+sentenceEnd(head(s.text[end:], reach/2)))
		}
	}
}

// gap sums up the words between a cue and the piece in hand.
type gap struct {
	open    bool // a value may stand here
	linked  bool // the last word was one such as "is"
	owner   bool // inside a phrase such as "for my account"
	strayed bool // other words of substance have come, so only "is" opens it again
	found   bool
}

// pass moves over a piece that is no value, and reports whether one may still come.
func (g *gap) pass(s string, p piece) bool {
	meaning := p.sense()
	colon := at(s, p.end) == ':' && p.next > p.end
	switch {
	case p.text == "{" || p.text == "<" && isLetter(at(s, p.end)) && oneOf(at(s, runEnd(s, p.end, "-_")), "> ") || p.stops && !p.isSign() && meaning&links == 0:
		return false
	case meaning&(reference|diverts|phoneWord) != 0 && (!g.owner || g.found):
		return false
	case meaning&links != 0 || colon && (g.owner || meaning != 0):
		g.open, g.linked, g.owner = true, true, false
		g.strayed = g.strayed || p.prose && len(p.text) > 15
	case meaning&owns != 0 && !g.linked && !g.strayed:
		g.open, g.owner = false, true
	case meaning&leads != 0:
		g.open, g.linked, g.owner = !g.strayed, false, g.owner || meaning&towards != 0 && !g.linked
	case meaning&counts != 0 && g.strayed:
		g.open = true
	case meaning&(fills|joins) != 0 && !p.prose:
		g.open, g.linked = g.open && meaning&joins == 0, g.linked && g.open && meaning&adverb != 0
	case meaning&(changes|gives|person) != 0 && !g.found:
		g.open, g.linked = false, false
	case p.isSign():
		g.open = g.open || p.text == "(" && !g.found
	case g.found || colon:
		return false
	default:
		g.open, g.linked, g.strayed = false, false, g.strayed || !g.owner
	}
	return true
}

// valueAfter reads on from a cue to the end of its sentence. A value stands right after the cue or
// after a word such as "is", and there may be several: "it was hunter2 and the new one is hunter3".
func (s *scan) valueAfter(about topic, start, end int) (found bool) {
	i, stops := nameEnd(s.text, start, end)
	g := gap{open: true}
	if to := pieceAt(s.text, i, stops); to.text == "to" && strings.HasSuffix(strings.ToLower(tail(s.text[:start], reach/4)), "changed my ") {
		i, g.linked = to.next, true
	}
	for range mostPieces {
		p := pieceAt(s.text, i, stops)
		if p.start == p.next || p.prose && len(p.text) > reach/2 || p.text == "," && (stops != "" || at(s.text, p.start-1) == '"') {
			break
		}
		if end := g.valueEnd(s.text, p, about, stops); end > 0 {
			i, g = max(s.take(p, end, about, stops), p.next), gap{found: true}
			next := pieceAt(s.text, i, stops).text // of a list of backup codes, or after the series of a Russian passport
			g.open = about.isCode() && len(p.text) >= 8 && len(next) == len(p.text) || about == aboutID && next == "номер"
			if p.stops || stops != "" {
				break
			}
			continue
		}
		if g.open && !g.strayed && about.isWorded() && (g.linked || strings.HasSuffix(s.text[:p.start], " to ")) {
			s.suspectWords(p)
		}
		if i = p.next; !g.pass(s.text, p) {
			break
		}
	}
	return g.found
}

func (g *gap) valueEnd(s string, p piece, about topic, stops string) int {
	switch {
	case !g.open:
		return 0
	case p.masked:
		return p.end
	}
	end := valueEnd(s, p, about)
	if end == 0 && !g.strayed && (g.linked && !g.found || p.quoted && !g.owner && !strings.Contains(p.text, " ")) && about.isWorded() {
		return wordsEnd(s, p, about, stops)
	}
	return end
}

// nameEnd skips the rest of a field's name, as in `"password_confirmation":`, and its closing quote.
// It also gives the bytes that end a bare value in that notation.
func nameEnd(s string, start, end int) (i int, stops string) {
	const longestSuffix = 24
	rest := head(s[end:], longestSuffix)
	n := runEnd(rest, 0, "_")
	if !oneOf(at(rest, n), `"'\=:`) || sensesIn(rest[:n])&diverts != 0 {
		n = 0
	}
	unquoted := strings.TrimLeft(rest[n:], `\"'`)
	name := strings.TrimRight(tail(s[:start], longestSuffix), "abcdefghijklmnopqrstuvwxyz_")
	switch {
	case hasAnyPrefix(rest, "'s ", "’s "):
		return end, ""
	case len(unquoted) < len(rest[n:]) && oneOf(at(strings.TrimLeft(unquoted, " "), 0), ":="):
		return end + len(rest) - len(unquoted), ",}"
	case at(rest, n) == '=' && oneOf(at(name, len(name)-1), "?&;"):
		return end + n, "&;"
	}
	return end + len(rest) - len(unquoted), ""
}

// take adds the value from p to end, with whatever of it was too long to be judged, and returns its end.
func (s *scan) take(p piece, end int, about topic, stops string) int {
	if p.masked {
		return end
	}
	if !p.quoted && end == p.end && len(p.text) > judgedBytes/2 {
		if oneOf(p.text[0], "'`") {
			p.start++
		}
		end = p.start + len(trimWord(s.text[p.start:wordEnd(s.text, p.start, stops)]))
	}
	s.addAndRemember(p.start, end, about.label())
	return end
}

// valueBefore handles "482913 is your verification code" and "use Tulip99 as the password".
func (s *scan) valueBefore(about topic, start int) bool {
	const mostWords = 4
	rest := tail(s.text[:start], reach)
	offset, seen := start-len(rest), sense(0)
	for range mostWords {
		var meaning sense
		if rest, _, meaning = lastWord(rest); meaning&(links|serves) == 0 {
			seen |= meaning
			continue
		}
		rest = strings.TrimRight(rest, " ")
		from := strings.LastIndexAny(rest, " \n") + 1
		p := pieceAt(s.text, offset+from, "")
		_, _, named := lastWord(rest[:from])
		end := valueEnd(s.text, p, about)
		if end == 0 && about == aboutPhrase && meaning&serves != 0 {
			s.suspect(max(p.end-reach/3, 0), p.end)
		}
		if end == 0 || end != offset+len(rest) && !p.quoted || seen&fills == 0 && meaning&serves == 0 || named&(reference|diverts) != 0 {
			return false
		}
		s.take(p, end, about, "")
		return true
	}
	return false
}

// loginPair takes the password of "admin:Tulip99" or "bob / Tulip99" among the pieces from i on.
func (s *scan) loginPair(i int) {
	const mostWords = 4
	for range mostWords {
		p := pieceAt(s.text, i, "")
		if user, _, paired := strings.Cut(p.text, ":"); paired && user != "" && !strings.Contains(p.text, "://") {
			p = pieceAt(s.text, p.start+len(user)+1, "")
		} else if p.text == "/" {
			p = pieceAt(s.text, p.next, "")
		} else {
			i = p.next
			continue
		}
		if end := valueEnd(s.text, p, aboutPassword); end > 0 && makeupOf(p.text).letters > 0 {
			s.take(p, end, aboutPassword, "")
		}
		return
	}
}
