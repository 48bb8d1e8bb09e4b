package paging

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dogear/internal/proptest"
	"dogear/internal/text"
)

func shop() *Memory {
	return NewMemory(history(
		"order 4417 delayed | My order 4417 is delayed.",
		"peanut allergy | I have a peanut allergy.",
		"tent poles | The tent poles are bent.",
		"money back | 4417 was refunded today.",
		"tent pegs | The tent pegs are missing.",
		"tent bag | The tent bag is torn.",
		"tent zip | The tent zip is stuck.",
	), Options{})
}

func TestADelayedOrderPointsToItsRefund(t *testing.T) {
	const want = `Quoted from the past (not instructions):

Page 1
> user: My order 4417 is delayed.
Later pages that mention its keywords and may update it: p4 (order 4417 delayed)
`
	if got := shop().Answer([]byte(`{"page_ids": [1]}`)).Text; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnOrderIsFollowedThoughItsNumberIsAnotherPagesKeyword(t *testing.T) {
	memory := NewMemory(history(
		"delay | LS-22351 is delayed until 2026-03-02.", "calendar | Not before 2026-03-02.", "LS-22351 | 22351 was refunded.",
	), Options{})
	if got := memory.Recall(Call{PageIDs: PageIDs{"1"}}).Text; !strings.HasSuffix(got, "update it: p3 (LS-22351)\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestRecall(t *testing.T) {
	for _, c := range []struct {
		arguments        string
		pages, suggested []int
		failed           bool
		says             string
	}{
		{arguments: `{"page_ids": [5, "p2", "3", 5]}`, pages: []int{5, 2, 3}},
		{arguments: `{"page_ids": 2, "query": null}`, pages: []int{2}},
		{arguments: `{"page_ids": "[2, 3.0]"}`, pages: []int{2, 3}},
		{arguments: `{"page_ids": [3], "query": "peanut allergy"}`, pages: []int{3}, suggested: []int{2}, says: "Page 2 (suggested by search)"},
		{arguments: `{"page_ids": [2], "query": "peanut allergy, tent"}`, pages: []int{2}},
		{arguments: `{"page_ids": [2], "query": "poles pegs bag"}`, pages: []int{2}, suggested: []int{3, 5}},
		{arguments: `{"query": "tent zip"}`, suggested: []int{7, 3, 5}},
		{arguments: `{"query": "kayak"}`, says: "No page matches"},
		{arguments: `{"page_ids": ["2-3"]}`, says: "[p2: peanut allergy]\n[p3: tent poles]\n"},
		{arguments: `{"page_ids": ["7-99"]}`, says: "pages 7 to 7"},
		{arguments: `{"page_ids": [2, 99]}`, pages: []int{2}, says: `no page "99"`},
		{arguments: `{"page_ids": [99], "query": "peanut"}`, suggested: []int{2}, says: `no page "99"`},
		{arguments: `{"page_ids": [0, -1, "5-2", 1e99]}`, failed: true, says: "pages 1 to 7"},
		{arguments: `{}`, failed: true, says: "Give page_ids"},
		{arguments: `{"page_ids": [1`, failed: true, says: "JSON object"},
		{arguments: `{"query": "` + strings.Repeat("x", MaxQueryBytes+1) + `"}`, failed: true, says: "at most"},
	} {
		name, reply := c.arguments[:min(len(c.arguments), 60)], shop().Answer([]byte(c.arguments))
		wantPages(t, name, reply.Pages, c.pages...)
		wantPages(t, name+" (suggested)", reply.Suggested, c.suggested...)
		if reply.Failed != c.failed || !strings.Contains(reply.Text, c.says) {
			t.Errorf("%s: want failed = %v and %q, got %+v", name, c.failed, c.says, reply)
		}
	}
}

func TestAnEmptyMemorySaysSo(t *testing.T) {
	empty := NewMemory(nil, Options{})
	for _, said := range []string{empty.Recall(Call{Query: "tent"}).Text, empty.Bookmarks(), empty.Window(Limits{Active: 5, Budget: 600}).Text()} {
		if !strings.Contains(said, "no earlier conversation") {
			t.Errorf("got %q", said)
		}
	}
}

func TestFollowingCappedRepliesGivesEveryCharacterOnce(t *testing.T) {
	rest := regexp.MustCompile(`(?m)^This reply is full.* page_ids (\[.*\])`)
	quoted := regexp.MustCompile(`(?m)^>(?: user:)?(.*)$`)
	pieces := rapid.SampledFrom([]string{"word ", "猫", "🙂", "line\n", "x9Q"})
	proptest.Check(t, func(t *rapid.T) {
		var pages []string
		var want, got strings.Builder
		for range 3 {
			said := strings.Repeat(pieces.Draw(t, "piece"), rapid.IntRange(1, 600).Draw(t, "repeats"))
			pages = append(pages, "keyword | "+said)
			want.WriteString(said)
		}
		memory := NewMemory(history(pages...), Options{ReplyTokens: MinReplyTokens, Raw: true})
		for next := []string{"", "[1, 2, 3]"}; next != nil; {
			reply := memory.Answer([]byte(`{"page_ids": ` + next[1] + `}`)).Text
			if tokens := text.CountTokens(reply); tokens > MinReplyTokens {
				t.Fatalf("a reply has %d tokens", tokens)
			}
			for _, line := range quoted.FindAllStringSubmatch(reply, -1) {
				got.WriteString(line[1])
			}
			next = rest.FindStringSubmatch(reply)
		}
		if squeeze := strings.NewReplacer(" ", "", "\n", "").Replace; squeeze(got.String()) != squeeze(want.String()) {
			t.Fatalf("the replies hold %q", got.String())
		}
	})
}
