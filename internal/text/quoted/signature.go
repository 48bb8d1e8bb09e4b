package quoted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSignatureLines bounds a signature, so that a log pasted after a closing stays the writer's own.
const maxSignatureLines = 24

// markSignatures finds each closing or block of contact details. The first line of a turn is neither.
func markSignatures(lines []line, opensTurn, isAboveQuote bool) {
	for i := max(len(lines)-4*maxSignatureLines, 0); i < len(lines); i++ {
		if i == 0 && opensTurn {
			continue
		}
		rest := lines[i:min(len(lines), i+maxSignatureLines)]
		size := closingSize(rest)
		if size == 0 && (i == 0 || mayPrecedeSignature(lines[i-1], lines[i])) {
			size = contactBlockSize(rest)
			if i > 0 {
				size = max(size, nameBlockSize(lines[i-1], rest))
			}
		}
		if isLast := i > 0 && i == len(lines)-1; size == 0 && isLast && isBareName(lines[i-1], lines[i], isAboveQuote) {
			size = 1
		}
		mark(rest[:size], Signature)
		i += max(size-1, 0)
	}
}

// mayPrecedeSignature is false after a colon, since contact details that were announced are the message.
func mayPrecedeSignature(above, l line) bool {
	return !endsInColon(above.text) && (l.opens || l.text == "" || endsSentence(above.text))
}

// isBareName is true of a last line such as "- Mike", or "Mike Lee, Sales" if a quote shows the turn to be mail.
func isBareName(above, l line, isAboveQuote bool) bool {
	hasDash := l.isDecorated() && !above.isDecorated()
	isShort := strings.Count(l.text, " ") < 2
	return (hasDash && isShort || isAboveQuote && (isShort || l.opens)) && endsSentence(above.text) && !endsSentence(l.text) && isName(l.text)
}

// closingSize counts the lines of the signature that a closing in lines[0] begins, if it is one.
func closingSize(lines []line) int {
	p, first, rest := phrases(), lines[0], lines[1:]
	name, isThanks := p.thanks.cut(first.text)
	if isThanks {
		name, _ = p.and.cut(name) // "Thanks and regards"
	}
	name, isClosing := p.closing.cut(name)
	isFormula := p.formula.begins(first.text) || p.formulaEnd.ends(first.text) && len(first.text) < minFlattened
	isAboveName := len(rest) > 0 && !endsSentence(name) && isName(rest[0].text) // "Viele Grüße aus Bonn"
	if first.dashes || isFormula || isClosing && (name == "" || isName(name) || first.opens && (isAboveName || startsWithName(name))) {
		return 1 + sizeBelowClosing(rest)
	}
	name, _ = p.thanks.cut(name)
	isFarewell := strings.HasSuffix(first.text, ",") && strings.Count(first.text, " ") < 3 && first.opens
	isDashes := first.text == "" && first.end-first.start == len("--")
	if !isThanks && !isFarewell && !isDashes {
		return 0
	}
	block := blockAt(rest)
	switch {
	case isThanks && name != "" && !isFarewell && !startsWithName(name):
		return 0
	case len(block) > 1 && (slices.ContainsFunc(block, isDetail) || isThanks && isFarewell && isName(block[0].text)):
		return 1 + sizeBelowClosing(rest)
	case len(block) > 0 && isName(block[0].text), isThanks && len(block) == len(rest) && len(rest) < 2 && !slices.ContainsFunc(rest, hasSpace):
		return 1 + len(block)
	}
	return 0
}

// contactBlockSize counts the lines of a signature without a closing: a name or a rule, then details.
func contactBlockSize(lines []line) int {
	first := lines[0]
	if first.text != "" && !isName(first.text) {
		return 0
	}
	block := blockAt(lines)
	isOneLine := strings.Count(first.text, "|") > 1 && (hasContact(first) || hasTitle(first))
	if isOneLine || len(block) > 2 && slices.ContainsFunc(block[1:], hasContact) || len(block) > 1 && len(block) == len(lines) && first.text != "" && hasTitle(block[1]) {
		return len(block)
	}
	return 0
}

// nameBlockSize counts the lines of a signature that has neither a closing nor contact details: a last
// paragraph that begins with a name and a firm or a job, or with a short wish and a team.
func nameBlockSize(above line, lines []line) int {
	if len(lines) < 2 || !lines[0].opens || lines[1].opens || !endsSentence(above.text) || lines[0].isDecorated() || lines[1].isDecorated() {
		return 0
	}
	first, second := lines[0], lines[1]
	isWish := strings.Count(first.text, " ") < 4 && (strings.HasSuffix(first.text, "!") || strings.HasSuffix(first.text, ","))
	isSigned := isProperName(first.text) && (hasTitle(second) || isProperName(second.text) && hasSpace(first) && hasSpace(second))
	isSigned = isSigned || isWish && isProperName(second.text) && hasTitle(second)
	if !isSigned {
		return 0
	}
	size := sizeBelowClosing(lines)
	if slices.ContainsFunc(lines[1:size], func(l line) bool { return l.opens && isProse(l.text) }) {
		return 0
	}
	return size
}

// isProperName is isName for a line that shows its capitals, and is no sentence.
func isProperName(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first) && !endsSentence(s) && isName(s)
}

// sizeBelowClosing counts the lines up to the writer's next own words. A sentence right below a
// job title or a phone number is a standing one, such as "My working days are Monday to Thursday",
// unless it begins with "I".
func sizeBelowClosing(lines []line) int {
	isBelowDetail := false
	for i, l := range lines {
		isBelowDetail = isBelowDetail && !l.opens && !strings.HasPrefix(l.text, "I ")
		if phrases().postscript.begins(l.text) || !isBelowDetail && isAfterthought(l) {
			return i
		}
		isBelowDetail = isBelowDetail || i+1 < len(lines) && isDetail(l)
	}
	return len(lines)
}

// blockAt gives the first lines, as far as they are no sentences.
func blockAt(lines []line) []line {
	return lines[:sizeUntil(lines, func(l line) bool { return isProse(l.text) || isAfterthought(l) })]
}

func hasSpace(l line) bool { return strings.Contains(l.text, " ") }
func isDetail(l line) bool { return hasContact(l) || hasTitle(l) || strings.Contains(l.text, "://") }

// hasTitle looks for a job title or a company's legal form, in a line that is no sentence.
func hasTitle(l line) bool {
	return phrases().title.count(l.text) > 0 && (isName(l.text) || !endsSentence(l.text) && len(l.text) < 40)
}

func sizeUntil(lines []line, stops func(line) bool) int {
	if at := slices.IndexFunc(lines, stops); at >= 0 {
		return at
	}
	return len(lines)
}

// isAfterthought is true of a P.S., and of a sentence in the first person below a signature.
func isAfterthought(l line) bool {
	return phrases().postscript.begins(l.text) || isProse(l.text) && isPersonal(l.text) && !isSentFrom(l.text) && phrases().notice.count(l.text) == 0
}

// isPersonal matches "I" by its case, since "i" is a common word in other languages.
func isPersonal(s string) bool {
	return strings.HasPrefix(s, "I ") || strings.Contains(s, " I ") || phrases().personal.count(s) > 0
}

// isProse tells a sentence from a name, a title or an address.
func isProse(s string) bool {
	small, words := 0, 0
	for word := range strings.FieldsSeq(s) {
		first, _ := utf8.DecodeRuneInString(word)
		words++
		if unicode.IsLetter(first) && !unicode.IsUpper(first) && !strings.ContainsAny(word, "@/:") && !strings.Contains(word, "：") {
			small++
		}
		if small > 4 && 2*small > words {
			return true
		}
	}
	return small > 1 && 2*small > words && endsSentence(s) || strings.HasSuffix(s, "?") || strings.Contains(s, "。") || strings.Contains(s, "？")
}

// isName is true of a few words that begin with capitals, or of a few letters that have no case.
func isName(s string) bool {
	const maxWords, maxSize = 7, 48
	for _, proxy := range [...]string{"i. A. ", "i.A. ", "i. V. ", "i.V. ", "ppa. "} { // as Germans sign for a firm
		s = strings.TrimPrefix(s, proxy)
	}
	s, _, _ = strings.Cut(s, "|")
	s, _, _ = strings.Cut(s, ",")
	words := 0
	for word := range strings.FieldsSeq(s[:min(len(s), maxSize+1)]) {
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(word, "(/"))
		words++
		if unicode.IsLower(first) && (words == 1 || len(word) > len("van")) {
			return false
		}
	}
	return words > 0 && words <= maxWords && len(s) <= maxSize && !strings.ContainsFunc(s, isForeignToNames)
}

func isForeignToNames(r rune) bool {
	return '0' <= r && r <= '9' || r == ':' || r == '：' || r == '?' || r == '!' || r == '。' || r == '？' || r == '！'
}

// startsWithName is true of a signature on one line: "Nora Veldt Procurement Halvard GmbH +31 30 555 0147".
func startsWithName(s string) bool {
	first, _, _ := strings.Cut(s, " ")
	return isName(first) && len(first) > 1 && !isProse(s) && !isPersonal(s)
}

// hasContact looks for an e-mail address, a web site or a phone number.
func hasContact(l line) bool {
	count := 0
	for _, r := range l.text {
		if unicode.IsDigit(r) {
			count++
		}
	}
	isBare := count >= 10 && strings.HasPrefix(l.text, "0") && strings.Trim(l.text, digits+" -./") == ""
	isPhone := count >= 7 && (isBare || strings.Contains(l.text, "+") || strings.HasPrefix(l.text, "(") || phrases().phone.count(l.text) > 0)
	return isPhone || strings.Contains(l.text, "www.") || strings.Contains(l.text, "@") && strings.Contains(l.text, ".")
}
