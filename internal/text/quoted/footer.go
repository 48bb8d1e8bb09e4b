package quoted

import "strings"

// markEndings marks the signature and the footers of each run of lines that are not quoted.
func markEndings(lines []line) {
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && lines[end].kind == own && lines[end].depth == 0 && !lines[end].fenced {
			end++
		}
		run := lines[start:end]
		body := sizeOfSalutation(run)
		markSignatures(run[:body+markFooters(run[body:])], start == 0, end < len(lines) && !lines[end].fenced)
		for i := range run {
			if isSentFrom(run[i].text) || start+i < 3 && isBanner(run[i].text) {
				run[i].kind = Footer
			}
		}
		if start > 0 && lines[start-1].kind == Footer || len(run) > 0 && run[0].kind == Footer {
			markByline(run)
		}
		start = end
	}
}

// sizeOfSalutation is 1 if the lines open with one such as "Hello Ann,". The message begins below it.
func sizeOfSalutation(lines []line) int {
	if len(lines) > 1 && strings.HasSuffix(lines[0].text, ",") && strings.Count(lines[0].text, " ") < 5 && closingSize(lines) == 0 {
		return 1
	}
	return 0
}

// markFooters marks the paragraphs at the end of lines that are notices, and gives the first such line.
func markFooters(lines []line) int {
	const maxBetween = 4 // lines, such as a company's address between two notices
	first := len(lines)
	for end := len(lines); end > 0 && first-end <= maxBetween; {
		start := end - 1
		for start > 0 && !lines[start].opens {
			start--
		}
		if at := startOfNotice(lines[start:end], start == 0); at >= 0 {
			first = start + at
		} else if last := lines[end-1]; start == 0 || endsSentence(last.text) || isProse(last.text) || isAfterthought(lines[start]) {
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
		if isFirst && i == 0 {
			continue
		}
		found := 2*p.notice.count(text) + p.hint.count(text)
		if p.noticeStart.begins(text) {
			found++
		}
		if (found > 0 || start >= 0) && isPersonal(text) {
			start, hints = -1, 0
			continue
		}
		hints += found
		if start < 0 && found > 0 {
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

// markByline marks the name and the time that a helpdesk puts between its own lines and an agent's words.
func markByline(lines []line) {
	i := sizeUntil(lines, func(l line) bool { return l.kind == own && l.text != "" })
	if i+2 < len(lines) && isName(lines[i].text) && !lines[i+1].opens && hasDate(lines[i+1].text) && !isProse(lines[i+1].text) {
		mark(lines[i:i+2], Footer)
	}
}

// isBanner is true of what a mail server or a helpdesk puts above a message.
func isBanner(s string) bool {
	return len(s) <= maxAttribution && phrases().bannerStart.begins(s) && phrases().banner.count(s) > 0
}

// isSentFrom is true of "Sent from my iPhone" and its like.
func isSentFrom(s string) bool {
	const maxSize = 90
	p := phrases()
	if !p.sent.begins(s) && !p.sentEnd.ends(s) {
		return false
	}
	s, _, _ = strings.Cut(s, "<http")
	return len(s) <= maxSize && p.device.count(s) > 0 && !strings.Contains(s, "?")
}
