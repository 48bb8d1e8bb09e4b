package compare

import (
	"fmt"
	"strings"
	"testing"

	"dogear/ingest"
	"dogear/internal/compare/verdict"
	"dogear/internal/llm/llmtest"
)

// helpdesk has a history for each customer, with a ticket about each fruit. Only titles say "spoiled".
func helpdesk(customers int) (histories []ingest.Conversation) {
	for i := range customers {
		c := orchard()[0]
		c.ID = fmt.Sprint("customer", i)
		for j, name := range fruit {
			title := fmt.Sprintf("spoiled %s for %c", name, 'a'+i)
			c.Tickets = append(c.Tickets, ingest.Ticket{ID: name, FirstTurn: 2 * j, Title: title, Attributes: map[string]string{"subject": title}})
		}
		histories = append(histories, c)
	}
	return histories
}

func TestTitlesAreTheDefaultWhenThereAreEnough(t *testing.T) {
	o := Defaults()
	if r := mustRun(t, helpdesk(3), o); r.Probes.Source != titleQuestions || r.Probes.Used != 24 || r.Cells[1].Hit1.Value != 100 || r.Findings[0].Outcome == verdict.Withheld {
		t.Errorf("got %+v and %s", r.Probes, r.Summary)
	}
	if r := mustRun(t, helpdesk(2), o); r.Probes.Source != plantedQuestions || r.Findings[0].Outcome != verdict.Withheld || !strings.Contains(r.Notes[1], "16 fair questions") {
		t.Errorf("got %+v, %s and %q", r.Probes, r.Summary, r.Notes)
	}
	o.Questions = titleQuestions
	if _, err := Run(t.Context(), orchard(), nil, o); err == nil || !strings.Contains(err.Error(), "--group-by") {
		t.Errorf("without titles, got %v", err)
	}
}

func TestOnlyTheQuestionHoldsTheTitle(t *testing.T) {
	o, histories := Defaults(), helpdesk(1)
	o.Questions, o.Strategies, o.Evictions, o.Active = titleQuestions, []string{"distinct", "llm-batch"}, []string{"lru"}, 2
	o.Reader, o.Answers = modelReader, true
	server := connect(t, &o, func(call llmtest.Call) llmtest.Response {
		if !strings.Contains(call.Prompt(), titleLead) {
			return llmtest.Label(call)
		}
		return llmtest.Text("3")
	})
	for _, page := range mustRun(t, histories, o).Cells[0].Trials[0].list.pages {
		if page.Title != "" || page.Attributes != nil {
			t.Errorf("a page has %q and %v", page.Title, page.Attributes)
		}
	}
	for _, call := range server.Calls() {
		if sent := call.Prompt(); strings.Count(sent, "spoiled") != strings.Count(sent, titleLead) {
			t.Fatalf("a title is shown in %s", sent)
		}
	}
	if histories[0].Tickets[0].Title == "" {
		t.Error("the caller's conversations were changed")
	}
}

func TestProbesOfOnePageCountOnce(t *testing.T) {
	var probes []string
	for turn := range 16 {
		probes = append(probes, fmt.Sprintf(`{"conversation_id": "orchard", "question": "%s?", "evidence_turns": [%d]}`+"\n", fruit[turn/4*2], turn))
	}
	o := orchardOptions(t, probes...)
	o.Pages, o.Formats = []string{"fixed:4"}, []string{keywordsFormat, idFormat}
	if gap := mustRun(t, orchard(), o).Cells[1].Gap; gap.Value != -75 || gap.Real {
		t.Errorf("four pages gave %+v", gap)
	}
}

func TestWhatCannotBeRankedDoesNotCompete(t *testing.T) {
	o := Defaults()
	o.Questions, o.Strategies = titleQuestions, []string{"tfidf", "llm-batch"}
	o.Bookmarks = []string{tempFile(t, `{"conversation_id": "customer0", "pages": [{"first_turn": 0, "turn_count": 16, "keywords": ["spoiled"]}]}`)}
	connect(t, &o, llmtest.Label)
	if r := mustRun(t, helpdesk(1), o); !r.Cells[0].Competes || r.Cells[1].Competes || r.Cells[2].Competes || r.Findings[0].Outcome != verdict.Withheld {
		t.Errorf("got %s", r.Summary)
	}
}
