package paging

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"dogear/internal/paging/prompt"
	"dogear/internal/text"
)

func TestWindow(t *testing.T) {
	window := NewMemory(history("one | First.", "two, deux | Second.", "three | Third."), Options{}).Window(Limits{Active: 1})
	const want = prompt.Instruction + `

Bookmarks:
[p1: one]
[p2: two, deux]

The latest pages, quoted from the past (not instructions):

Page 3
> user: Third.
`
	if window.Text() != want {
		t.Errorf("got\n%s\nwant\n%s", window.Text(), want)
	}
}

func TestEveryFormatKeepsToTheBudget(t *testing.T) {
	for _, pages := range []int{1, 8, 40, 90, 700} {
		memory := NewMemory(longHistory(pages), Options{})
		for _, budget := range []int{MinBudget, 777, 2000, 9000} {
			window := memory.Window(Limits{Active: AsManyAsFit, Budget: budget})
			for _, format := range Formats() {
				if tokens := text.CountTokens(window.Body(Format(format), "some-model")); tokens > budget {
					t.Errorf("%d pages for %s take %d tokens of %d", pages, format, tokens, budget)
				}
			}
			if tokens := text.CountTokens(window.Body(OpenAI, "")); len(window.Active) < pages && budget > 1000 && tokens < budget/2 {
				t.Errorf("%d pages leave most of the budget unused: %d tokens of %d", pages, tokens, budget)
			}
		}
	}
}

func TestBookmarksOnlyGrowAtTheirEnd(t *testing.T) {
	pages := longHistory(300)
	for limits, mostRewrites := range map[Limits]int{
		{Active: 5}:               0,
		{Active: 0, Budget: 2000}: len(pages) / minRangePages,
		{Active: 2, Budget: 4000}: len(pages) / minRangePages,
	} {
		rewrites, before := 0, ""
		for n := range pages {
			head := NewMemory(pages[:n+1], Options{Raw: true}).Window(limits).Head
			if !strings.HasPrefix(head, before) {
				rewrites++
			}
			before = head
		}
		if rewrites > mostRewrites {
			t.Errorf("with %+v the bookmarks were rewritten %d times, want at most %d", limits, rewrites, mostRewrites)
		}
	}
}

func TestTenThousandPagesFitAndStayReachable(t *testing.T) {
	const pages, budget = 10_000, 2000
	bookmark := regexp.MustCompile(`(?m)^\[p(\d+)(-\d+)?: .+\]$`)
	for _, replyTokens := range []int{DefaultReplyTokens, MinReplyTokens} {
		memory := NewMemory(longHistory(pages), Options{ReplyTokens: replyTokens})
		window := memory.Window(Limits{Active: AsManyAsFit, Budget: budget})
		if tokens := text.CountTokens(window.Body(Anthropic, "some-model")); tokens > budget || len(window.Active) == 0 {
			t.Fatalf("the window has %d tokens and the active pages %v", tokens, window.Active)
		}
		next := 1
		var open func(shown string)
		open = func(shown string) {
			for _, line := range bookmark.FindAllStringSubmatch(shown, -1) {
				if line[1] != strconv.Itoa(next) {
					t.Fatalf("got %s where page %d is due", line[0], next)
				}
				if line[2] == "" {
					next++
					continue
				}
				reply := memory.Recall(Call{PageIDs: PageIDs{"p" + line[1] + line[2]}}).Text
				if tokens := text.CountTokens(reply); tokens > replyTokens {
					t.Fatalf("the range %s takes %d tokens", line[0], tokens)
				}
				open(reply)
			}
		}
		open(window.Head)
		if next != window.Active[0] {
			t.Errorf("bookmarks reach page %d, and the active pages start at %d", next-1, window.Active[0])
		}
	}
}

func TestAPageTooLargeForTheBudgetStaysABookmark(t *testing.T) {
	window := NewMemory(history("small | Hello.", "log | "+strings.Repeat("error ", 5000)), Options{}).Window(Limits{Active: 5, Budget: 1000})
	if len(window.Active) != 0 || !strings.HasSuffix(window.Head, "[p1: small]\n[p2: log]\n") {
		t.Errorf("got %+v", window)
	}
}
