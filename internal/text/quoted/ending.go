package quoted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSignatureLines bounds a signature, so that a log pasted after a closing stays the writer's own.
const maxSignatureLines = 24

// markEndings marks the signature and the footers of each run of lines that are not quoted.
func markEndings(lines []line) {
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && lines[end].kind == own && lines[end].depth == 0 && !lines[end].fenced {
			end++
		}
		run := lines[start:end]
		markSignatures(run[:markFooters(run)], start == 0)
		for i := range run {
			if isSentFrom(run[i].text) {
				run[i].kind = Footer
			}
		}
		start = end
	}
}

// markFooters marks the paragraphs at the end of lines that are notices, and gives the first such line.
func markFooters(lines []line) int {
	const maxParagraphsBetween = 1 // a company's address, say, between two notices
	first, plain := len(lines), 0
	for end := len(lines); end > 0 && plain <= maxParagraphsBetween; {
		start := end - 1
		for start > 0 && !lines[start].opens {
			start--
		}
		if at := startOfNotice(lines[start:end], start == 0); at >= 0 && !slices.ContainsFunc(lines[end:first], isAfterthought) {
			first, plain = start+at, 0
		} else if plain++; first == len(lines) && isProse(lines[end-1].text) {
			break
		}
		end = start
	}
	if first < len(lines) {
		first = withRuleAbove(lines, first)
	}
	mark(lines[first:], Footer)
	return first
}

// startOfNotice gives the line of a paragraph at which a notice begins, or -1. One sure phrase or two
// hints make a notice, but never of the first line of a message, which may be about such things.
func startOfNotice(paragraph []line, isFirst bool) int {
	p, start, hints := phrases(), -1, 0
	for i := max(len(paragraph)-maxSignatureLines, 0); i < len(paragraph); i++ {
		text := paragraph[i].text
		if isFirst && i == 0 || isPersonal(text) {
			start, hints = -1, 0
			continue
		}
		found := 2*p.notice.count(text) + p.hint.count(text)
		if p.noticeStart.begins(text) {
			found++
		}
		if hints += found; start < 0 && found > 0 {
			start = i
		}
	}
	if hints < 2 {
		return -1
	}
	const wrapped = 60 // a line this long that ends no sentence goes on in the next
	for start > 0 && (start > 1 || !isFirst) && len(paragraph[start-1].text) > wrapped && !endsSentence(paragraph[start-1].text) {
		start--
	}
	return start
}

// isSentFrom is true of "Sent from my iPhone" and its like.
func isSentFrom(s string) bool {
	const maxSize = 70
	s, _, _ = strings.Cut(s, "<http")
	p := phrases()
	return len(s) <= maxSize && (p.sent.begins(s) || p.sent.ends(s)) && p.device.count(s) > 0 && !strings.ContainsAny(s, "?？")
}

// markSignatures finds each closing or block of contact details. The first line of a turn is neither.
func markSignatures(lines []line, opensTurn bool) {
	for i := max(len(lines)-4*maxSignatureLines, 0); i < len(lines); i++ {
		if i == 0 && opensTurn {
			continue
		}
		size := signatureSize(lines[i:min(len(lines), i+maxSignatureLines)], i > 0 && endsInColon(lines[i-1].text))
		mark(lines[i:i+size], Signature)
		i += max(size-1, 0)
	}
}

// signatureSize counts the lines of the signature that begins with lines[0], if one does.
// Contact details that follow a colon were asked for or announced, and are no signature.
func signatureSize(lines []line, isAnnounced bool) int {
	p, first, rest := phrases(), lines[0], lines[1:]
	block := rest[:sizeUntil(rest, func(l line) bool { return isProse(l.text) || isAfterthought(l) })]
	closingName, isClosing := p.closing.cut(first.text)
	thanksName, isThanks := p.thanks.cut(first.text)
	switch {
	case first.dashes, isClosing && (closingName == "" || isName(closingName) || first.opens && startsWithName(closingName)):
		return 1 + sizeUntil(rest, isAfterthought)
	case isThanks && thanksName == "":
		if len(rest) == 0 || len(block) > 0 && (isName(block[0].text) || len(rest) == 1 && !strings.Contains(rest[0].text, " ")) {
			return 1 + len(block)
		}
	case isThanks && startsWithName(thanksName) && len(block) == len(rest):
		return 1 + len(block)
	case isAnnounced:
	case first.text == "" && len(block) > 0 && (slices.ContainsFunc(block, hasContact) || first.end-first.start == len("--") && isName(block[0].text)),
		first.opens && isName(first.text) && len(block) > 1 && slices.ContainsFunc(block, hasContact):
		return 1 + len(block)
	}
	return 0
}

func sizeUntil(lines []line, stops func(line) bool) int {
	if at := slices.IndexFunc(lines, stops); at >= 0 {
		return at
	}
	return len(lines)
}

// isAfterthought is true of a P.S., and of a sentence in the first person below a signature.
func isAfterthought(l line) bool {
	return phrases().postscript.begins(l.text) || isProse(l.text) && isPersonal(l.text) && !isSentFrom(l.text)
}

func isPersonal(s string) bool { return phrases().personal.count(s) > 0 }

// isProse tells a sentence from a name, a title or an address.
func isProse(s string) bool {
	small, words := 0, 0
	for word := range strings.FieldsSeq(s) {
		first, _ := utf8.DecodeRuneInString(word)
		if words++; unicode.IsLetter(first) && !unicode.IsUpper(first) && !strings.ContainsAny(word, "@/:：") {
			small++
		}
		if small > 4 && 2*small > words {
			return true
		}
	}
	return small > 1 && 2*small > words && endsSentence(s) || strings.ContainsAny(s, "?。？")
}

// isName is true of up to four words that begin with capitals, or of a few letters that have no case.
func isName(s string) bool {
	const maxWords, maxSize = 4, 48
	s, _, _ = strings.Cut(s, "|")
	s, _, _ = strings.Cut(s, ",")
	words := 0
	for word := range strings.FieldsSeq(s[:min(len(s), maxSize+1)]) {
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(word, "(/"))
		if words++; unicode.IsLower(first) && (words == 1 || len(word) > len("van")) {
			return false
		}
	}
	return words > 0 && words <= maxWords && len(s) <= maxSize && !strings.ContainsAny(s, digits+":：?!。？！")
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
	isPhone := count >= 7 && (strings.Contains(l.text, "+") || strings.HasPrefix(l.text, "(") || phrases().phone.count(l.text) > 0)
	return isPhone || strings.Contains(l.text, "www.") || strings.Contains(l.text, "@") && strings.Contains(l.text, ".")
}
