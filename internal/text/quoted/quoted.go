// Package quoted finds the text in a turn that is not the writer's own: quoted and forwarded mail,
// signatures and footers. It goes by the forms that mail programs and helpdesks write, and leaves
// Markdown quotes, shell prompts and logs alone unless the turn shows other signs of being mail.
package quoted

import "strings"

// Kind says what the text of a Span is.
type Kind uint8

const (
	own Kind = iota
	// Quote is an earlier message that a reply repeats, with its headers and its "On ... wrote:".
	Quote
	// Forwarded is the body of a message that the writer passes on. It may be all that the turn
	// says, so it deserves more weight than the rest. Its own signature and quotes are spans apart.
	Forwarded
	// ForwardHeader is the "Forwarded message" line and the From, To, Date and Subject below it.
	ForwardHeader
	// Signature is a closing such as "Best regards", and the name, title and address after it.
	Signature
	// Footer is a disclaimer, an unsubscribe or helpdesk notice, or a "Sent from my iPhone".
	Footer
)

// Span is the bytes turn[Start:End]. It begins and ends between words.
type Span struct {
	Start, End int
	Kind       Kind
	// Body is the end of the "On ... wrote:" or the headers with which a Quote begins, or else Start.
	Body int
}

// Find appends the spans of turn that are not the writer's own, in order and without overlap.
// It is safe for concurrent use, and returns at once for an ordinary turn of one line.
func Find(dst []Span, turn string) []Span {
	if strings.IndexByte(turn, '\n') < 0 && !mayBeFlattened(turn) {
		return dst
	}
	var room [32]line
	lines := appendLines(room[:0], turn)
	forwardedFrom := markEarlierMail(lines)
	markEndings(lines)
	markQuotedLines(lines)
	for i := forwardedFrom; i < len(lines); i++ {
		if lines[i].kind == own {
			lines[i].kind = Forwarded
		}
	}
	return appendSpans(dst, lines)
}

// appendSpans joins neighbouring lines of one kind.
func appendSpans(dst []Span, lines []line) []Span {
	previous, introducing := own, false
	for _, l := range lines {
		switch l.kind {
		case own:
		case previous:
			dst[len(dst)-1].End = l.end
		default:
			dst = append(dst, Span{l.start, l.end, l.kind, l.start})
		}
		if introducing = l.introduces && (introducing || l.kind != previous); introducing {
			dst[len(dst)-1].Body = l.end
		}
		previous = l.kind
	}
	return dst
}

func mark(lines []line, kind Kind) {
	for i := range lines {
		lines[i].kind = kind
	}
}
