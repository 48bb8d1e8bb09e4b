package quoted

import (
	"slices"
	"strings"
)

// maxAttribution is the most bytes in an "On ... wrote:", or in any other line that a program writes.
const maxAttribution = 250

// markEarlierMail marks the lines that introduce a quoted or forwarded message, and a quoted message
// that has no ">" to show its end. It gives the first line of a forwarded body, or len(lines).
func markEarlierMail(lines []line) (forwardedFrom int) {
	forwardedFrom = len(lines)
	written := 0 // where the message being read begins
	for i := 0; i < len(lines); i++ {
		start, end, kind := introductionAt(lines, i)
		if kind == own {
			continue
		}
		for i := start; i < end; i++ {
			lines[i].introduces = true
		}
		before, after := lines[written:max(start, written)], lines[end:]
		isAlone := !slices.ContainsFunc(before, func(l line) bool { return l.text != "" && l.kind == own && !isSentFrom(l.text) })
		switch {
		case kind == Footer && isAlone, kind == Quote && len(after) > 0 && after[0].depth > 0:
			mark(lines[start:end], kind)
		case kind == ForwardHeader, isAlone, kind == Quote && announcesForward(before):
			mark(lines[start:end], ForwardHeader)
			forwardedFrom, written = min(forwardedFrom, end), end
		default:
			mark(lines[start:], Quote)
			mark(lines[start:end], kind)
			return forwardedFrom
		}
		i = end - 1
	}
	return forwardedFrom
}

// introductionAt gives the lines around lines[i] that introduce an earlier message. Their kind is
// ForwardHeader, Quote, Footer for a helpdesk's "reply above this line", or own if there are none.
func introductionAt(lines []line, i int) (start, end int, kind Kind) {
	l, p := lines[i], phrases()
	if l.fenced || len(l.text) > maxAttribution && labelOf(l.text) == nil {
		return 0, 0, own
	}
	if p.forwarded.begins(l.text) && (p.forwarded.isAll(l.text) || endOfHeaders(lines, i+1) > i+1) {
		unquote(lines[i+1:])
		return i, endOfHeaders(lines, i+1), ForwardHeader
	}
	switch {
	case l.depth > 0 && (i > 0 && lines[i-1].depth > 0 || !isAttribution(l.text)):
	case p.original.isAll(l.text):
		return i, endOfHeaders(lines, i+1), Quote
	case isHeaderBlock(lines[i:endOfHeaders(lines, i)]):
		return withRuleAbove(lines, i), endOfHeaders(lines, i), Quote
	case isReplyMarker(l):
		return i, i + 1, Footer
	default:
		if start := startOfAttribution(lines, i); start >= 0 {
			return start, i + 1, Quote
		}
	}
	return 0, 0, own
}

// isReplyMarker tells a helpdesk's line from a sentence about it by the rule around it or its shortness.
func isReplyMarker(l line) bool {
	const maxPlain = 60
	isDecorated := l.end-l.start > len(l.text)+3
	return (isDecorated || len(l.text) <= maxPlain && !endsSentence(l.text)) && phrases().replyAbove.count(l.text) > 0
}

func withRuleAbove(lines []line, i int) int {
	if i > 0 && lines[i-1].text == "" && lines[i-1].kind == own {
		return i - 1
	}
	return i
}

// unquote takes off the ">" that some programs put before every line of a forwarded message.
func unquote(lines []line) {
	for i := 0; i < len(lines) && lines[i].depth > 0; i++ {
		lines[i].depth--
	}
}

// announcesForward reports whether the writer says no more than "FYI, see below". Outlook writes
// the same headers above a forwarded message as above a quoted one.
func announcesForward(written []line) bool {
	const maxLines = 3
	return slices.ContainsFunc(written[:min(len(written), maxLines)], func(l line) bool {
		return len(l.text) < minFlattened && phrases().forwarding.count(l.text) > 0
	})
}

// labelOf gives the set that holds the header's name with which s begins, or nil.
func labelOf(s string) *phraseSet {
	const maxLabel = 32
	name, _, narrow := strings.Cut(s[:min(len(s), maxLabel)], ":")
	name, _, wide := strings.Cut(name, "：")
	if !narrow && !wide {
		return nil
	}
	p, name := phrases(), strings.TrimFunc(name, isDecoration)
	for _, set := range [...]*phraseSet{p.from, p.subject, p.header} {
		if set.isAll(name) {
			return set
		}
	}
	return nil
}

// endOfHeaders passes over header lines from lines[i], and over the rest of a list of addresses.
func endOfHeaders(lines []line, i int) int {
	const maxHeaders = 16
	for start := i; i < min(len(lines), start+maxHeaders); i++ {
		l := lines[i]
		isWrapped := i > start && !l.opens && (strings.Contains(l.text, "@") || i+1 < len(lines) && labelOf(lines[i+1].text) != nil)
		if labelOf(l.text) == nil && !isWrapped {
			break
		}
	}
	return i
}

// isHeaderBlock wants a sender, and a subject or an address, which an itinerary's From and To lack.
func isHeaderBlock(lines []line) bool {
	if len(lines) < 3 {
		return false
	}
	var hasSender, isMail bool
	for _, l := range lines {
		label := labelOf(l.text)
		hasSender = hasSender || label == phrases().from
		isMail = isMail || label == phrases().subject || strings.Contains(l.text, "@")
	}
	return hasSender && isMail
}

// startOfAttribution gives the first line of an "On ... wrote:" that ends with lines[i], or -1.
func startOfAttribution(lines []line, i int) int {
	last := lines[i]
	isRuled := last.end-last.start > len(last.text)+6 // "---- On ... wrote ----" has no colon
	if !endsInColon(last.text) && !isRuled {
		return -1
	}
	text := strings.TrimRight(last.text, ":：") + ":"
	joined := text
	for start := i; start >= max(i-2, 0); start-- {
		if above := lines[start].text; start < i {
			if lines[start+1].opens || endsSentence(above) && !phrases().on.begins(above) {
				break
			}
			joined = above + " " + joined
		}
		if isAttribution(joined) && hasDate(joined) {
			return start
		}
	}
	if isAttribution(text) && (strings.Contains(text, "@") || i+1 < len(lines) && lines[i+1].depth > 0) {
		return i
	}
	return -1
}

// isAttribution looks for a word for "wrote". Some languages have only a date and an address instead.
func isAttribution(s string) bool {
	return len(s) <= maxAttribution && endsInColon(s) &&
		(phrases().wrote.count(s) > 0 || strings.HasSuffix(s, ">:") && strings.Contains(s, "@"))
}

// hasDate looks for a year, a time or a date in figures.
func hasDate(s string) bool {
	for i := range len(s) {
		if isDigit(s[i]) && (isYear(s, i) || hasForm(s[i:], "9:99") || hasForm(s[i:], "9/9/99") || hasForm(s[i:], "9/99/99")) {
			return true
		}
	}
	return false
}

func isYear(s string, i int) bool {
	touches := func(at int) bool { return at >= 0 && at < len(s) && (isDigit(s[at]) || isASCIILetter(s[at])) }
	return hasForm(s[i:], "9999") && (s[i:i+2] == "19" || s[i:i+2] == "20") && !touches(i-1) && !touches(i+4)
}

// hasForm reports whether s begins like form, in which a 9 is any digit and a slash may be a dot.
func hasForm(s, form string) bool {
	for i := range len(form) {
		if i == len(s) || s[i] != form[i] && (form[i] != '9' || !isDigit(s[i])) && (form[i] != '/' || s[i] != '.') {
			return false
		}
	}
	return true
}

func isDigit(b byte) bool { return b-'0' < 10 }

// markQuotedLines marks the lines that begin with ">", if the turn is mail and not Markdown.
func markQuotedLines(lines []line) {
	if !slices.ContainsFunc(lines, showsMail) && !endsInLongQuote(lines) {
		return
	}
	for i, l := range lines {
		// A program that wraps a quoted line again leaves its tail without a mark.
		isTail := i > 0 && i+1 < len(lines) && lines[i-1].depth > 0 && lines[i+1].depth > 0 && !l.opens && !lines[i+1].opens &&
			len(lines[i-1].text) > 60 && !endsSentence(lines[i-1].text)
		if l.kind == own && !l.fenced && (l.depth > 0 || isTail) {
			lines[i].kind = Quote
		}
	}
}

// endsInLongQuote is true of a reply above several quoted lines that no colon introduces.
func endsInLongQuote(lines []line) bool {
	const fewest = 3
	i := len(lines)
	for i > 0 && lines[i-1].depth == 1 {
		i--
	}
	return i > 0 && len(lines)-i >= fewest && lines[i].opens && endsSentence(lines[i-1].text)
}

func showsMail(l line) bool {
	p := phrases()
	return l.kind != own || l.depth > 0 && !l.fenced &&
		(p.closing.begins(l.text) || p.thanks.isAll(l.text) || isSentFrom(l.text) || labelOf(l.text) == p.from || isAttribution(l.text))
}
