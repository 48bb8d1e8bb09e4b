package llmlabel

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"dogear/internal/llm"
	"dogear/internal/text"
)

const (
	// mostPages keeps a schema within what servers take, and an answer within what models write.
	mostPages = 100
	// pageFrame is the tokens of a page's heading, and of its key in the ask.
	pageFrame = 8
	// requestFrame covers the headings, the chat template, and a fence around the answer.
	requestFrame = 96
	// leastSheet is the smallest excerpt worth sending.
	leastSheet = 64
	// A model that thinks aloud gets firstThinking tokens for that once it has run out, and four times as many next.
	firstThinking, mostThinking = 4096, 16384
)

// limits bound a request, in o200k_base tokens.
type limits struct {
	// tokens is for prompt and answer together.
	tokens int
	pages  int
	// thinking is added to the answer's limit, as far as tokens allows.
	thinking int
}

// lessons are what the conversations of a run have found out about the server.
type lessons struct {
	mu     sync.Mutex
	limits limits
	// longestRead is the most prompt tokens that the server has reported.
	longestRead int
}

func (l *lessons) current() limits {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.limits
}

// share passes on what one conversation found. The number of pages stays its own: one runaway
// answer should not split every later request.
func (l *lessons) share(found limits) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.limits.tokens = min(l.limits.tokens, found.tokens)
	l.limits.thinking = max(l.limits.thinking, found.thinking)
}

// promptWasCut compares the server's count of a prompt with ours. Tokenizers differ, so it takes a
// wide gap, or a narrow one with a count that sits at a power of two, as context sizes do.
func (l *lessons) promptWasCut(sent, read int) bool {
	// No context is smaller than this. A lower count is a placeholder, or leaves out a cached prefix.
	const smallestContext = 500
	l.mu.Lock()
	defer l.mu.Unlock()
	l.longestRead = max(l.longestRead, read)
	// Ollama cuts to the context size or to half of it, so a server that has read far more did not cut here.
	if read < smallestContext || 21*read < 10*l.longestRead {
		return false
	}
	const near = 8
	atLimit := read >= 2048-near && read+near-1<<(bits.Len(uint(read+near))-1) <= 2*near && read+2*near >= l.longestRead
	return 10*read < 7*sent || atLimit && 100*read < 95*sent
}

// leastContext is the smallest request that can label a page.
func (a *asker) leastContext() int {
	return a.systemTokens + requestFrame + pageFrame + a.answerTokens() + 2*leastSheet
}

// answerTokens is the limit on one page's answer, about twice what it takes.
func (a *asker) answerTokens() int { return 2 * a.expectedTokens() }

func (a *asker) expectedTokens() int { return 6 + 5*a.keywords }

// thinking is the room for it that the limits leave.
func (q *inquiry) thinking() int {
	return min(q.limits.thinking, (q.limits.tokens-q.leastContext())/2)
}

// nextWindow takes as many open pages as fit. A page that does not fit alone is shortened.
func (q *inquiry) nextWindow(open []int) window {
	perPage := pageFrame + q.answerTokens()
	room := q.limits.tokens - q.systemTokens - requestFrame - q.thinking()
	w := window{context: q.context(q, open[0], room-perPage)}
	room -= text.CountTokens(w.context)
	for _, page := range open[:min(len(open), q.limits.pages)] {
		room -= perPage
		sheet := q.sheetOf(page)
		if sheet.tokens > room {
			if len(w.pages) > 0 {
				break
			}
			sheet.text = q.transcript.excerpt(page, room)
		}
		w.keys = append(w.keys, pageKey(q.job.Pages[page].Number))
		w.pages, w.sheets, room = append(w.pages, page), append(w.sheets, sheet.text), room-sheet.tokens
	}
	return w
}

// sheet is what a strategy shows of a page.
type sheet struct {
	text   string
	tokens int
}

func (q *inquiry) sheetOf(page int) sheet {
	if q.sheets[page].text == "" {
		shown := q.show(q, page)
		q.sheets[page] = sheet{shown, text.CountTokens(shown)}
	}
	return q.sheets[page]
}

// nearest gives a heading and the lines of as many pages as fit, the nearest to page first, in page order.
func (q *inquiry) nearest(heading string, page, budget int, lineOf func(page int) string) string {
	budget -= text.CountTokens(heading)
	var before, after []string
	take := func(lines []string, other int) []string {
		if other < 0 || other >= len(q.job.Pages) {
			return lines
		}
		line := lineOf(other)
		if budget -= text.CountTokens(line); budget < 0 {
			return lines
		}
		return append(lines, line)
	}
	for distance := 1; distance < len(q.job.Pages) && budget > 0; distance++ {
		before, after = take(before, page-distance), take(after, page+distance)
	}
	slices.Reverse(before)
	if lines := strings.Join(append(before, after...), ""); lines != "" {
		return heading + lines
	}
	return ""
}

// shrink lowers the limit after a request of this size proved too long, to the share of it that
// the server named, or else to half. It reports whether there was anything left to take off.
func (q *inquiry) shrink(size int, share float64) bool {
	factor := 0.5
	if share > 0 {
		factor = min(0.9*share, 0.8)
	}
	fitting := int(factor * float64(min(size, q.limits.tokens)))
	if q.limits.tokens == q.leastContext() {
		return false
	}
	q.limits.tokens = max(fitting, q.leastContext())
	// A limit that the server named holds for all. A guess is shared only once it has worked.
	if share > 0 && fitting >= q.leastContext() {
		q.lessons.share(q.limits)
	}
	return true
}

// afterCutOff makes the next answer shorter, or gives it more room, and reports whether either was possible.
func (q *inquiry) afterCutOff(reply llm.Reply, asked, answered int) bool {
	before := q.thinking()
	if answered == 0 && (asked == 1 || reply.Text() == "") {
		q.limits.thinking = min(max(4*q.limits.thinking, firstThinking), mostThinking)
	}
	q.limits.pages = max(1, answered, asked/2)
	return asked > 1 || answered > 0 || q.thinking() > before
}
