package compare

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dogear/internal/compare/stats"
	"dogear/internal/llm"
	"dogear/internal/llm/llmtest"
)

func connect(t *testing.T, o *Options, answer func(llmtest.Call) llmtest.Response) *llmtest.Server {
	t.Helper()
	server := llmtest.New(t, answer)
	var err error
	if o.LLM.Client, err = llm.New(llm.Config{BaseURL: server.URL, Model: "m", CacheDir: t.TempDir(), Price: llm.Price{Prompt: 1, Completion: 1}}); err != nil {
		t.Fatal(err)
	}
	return server
}

func fruitIn(text string) string {
	return regexp.MustCompile(strings.Join(fruit, "|")).FindString(text)
}

// bookmarkedPage finds the number that the prompt gives to the page of the question's fruit.
func bookmarkedPage(call llmtest.Call) string {
	match := regexp.MustCompile(`\[p(\d+): [^\]]*` + fruitIn(call.Messages[1].Content)).FindStringSubmatch(call.Messages[0].Content)
	if match == nil {
		return ""
	}
	return match[1]
}

// byBookmark recalls the page whose bookmark has the fruit, and guesses where there is none.
func byBookmark(call llmtest.Call) llmtest.Response {
	if page := bookmarkedPage(call); page != "" {
		return llmtest.ToolCall("recall", `{"page_ids": [`+page+`]}`)
	}
	return llmtest.Text("Nobody.")
}

// byMemory knows where each fruit stands in the original.
func byMemory(call llmtest.Call) llmtest.Response {
	return llmtest.ToolCall("recall", fmt.Sprintf(`{"page_ids": [%d]}`, 1+slices.Index(fruit, fruitIn(call.Messages[1].Content))))
}

func TestModelReaderBeatsItsControlAndIsCached(t *testing.T) {
	o := orchardOptions(t)
	o.Reader = modelReader
	server := connect(t, &o, byBookmark)
	r := mustRun(t, orchard(), o)
	read, bare := r.Cells[0], r.Cells[1]
	if read.Accuracy.Value != 100 || read.Trigger.Value != 100 || read.Reading.Calls != 8 || read.Reading.Cost == 0 || r.Winner == nil {
		t.Errorf("got %+v and %s", read, r.Summary)
	}
	if bare.Strategy != control || bare.Accuracy.Value != 0 || bare.Trigger.Value != 0 || bare.Precision != nil {
		t.Errorf("the control is %+v", bare)
	}
	if call := server.Calls()[0]; strings.Contains(fmt.Sprint(call.Prompt(), call.Tools[0].Function), "query") {
		t.Errorf("the reader is offered a query: %s", call.Prompt())
	}
	server.Reset(byBookmark)
	if again := mustRun(t, orchard(), o).Cells[0]; len(server.Calls()) != 0 || again.Reading.Cached != 8 || again.Accuracy.Value != 100 {
		t.Errorf("a second run made %d calls and gave %+v", len(server.Calls()), again)
	}
}

func TestShufflingDefeatsAModelThatRemembers(t *testing.T) {
	for inOrder, remembered := range map[bool]bool{true: true, false: false} {
		o := orchardOptions(t)
		o.Reader, o.InOrder = modelReader, inOrder
		connect(t, &o, byMemory)
		if r := mustRun(t, orchard(), o); (r.Cells[1].Accuracy.Value > 50) != remembered || r.Winner != nil {
			t.Errorf("in order %v: the control scores %v; %s", inOrder, r.Cells[1].Accuracy.Value, r.Summary)
		}
	}
}

func TestModelsPicksAreScoredInItsOrder(t *testing.T) {
	for arguments, want := range map[string][3]float64{
		`{"page_ids": [2, 1]}`:            {100, 100, 100},
		`{"page_ids": ["p1", 1, 99, 2]}`:  {0, 100, 100},
		`{"page_ids": [1, 3, 4, 2]}`:      {0, 0, 100},
		`{"page_ids": ["2-8"]}`:           {0, 0, 0},
		`{"query": "bananas"}`:            {0, 0, 0},
		`{"page_ids": [2], "unfinished":`: {0, 0, 0},
	} {
		o := orchardOptions(t, askFor(2, ""))
		o.Reader, o.InOrder = modelReader, true
		connect(t, &o, func(llmtest.Call) llmtest.Response { return llmtest.ToolCall("recall", arguments) })
		cell := mustRun(t, orchard(), o).Cells[0]
		if got := [3]float64{cell.Hit1.Value, cell.Hit3.Value, cell.Precision.Value}; got != want {
			t.Errorf("%s: got %v, want %v", arguments, got, want)
		}
	}
}

func TestModelSeesNoSecretAndNoLaterTurn(t *testing.T) {
	const card = "4111 1111 1111 1111"
	conversations := orchard()
	conversations[0].Turns[4].Text += " My card is " + card
	conversations[0].Turns[5].Text = "from the future"
	for _, raw := range []bool{false, true} {
		o := orchardOptions(t, strings.ReplaceAll(askFor(1, `, "after_turn": 4`), "the user", card))
		o.Reader, o.Evictions, o.Active, o.Raw, o.Answers, o.Strategies = modelReader, []string{"fifo"}, 1, raw, true, []string{"heuristic"}
		server := connect(t, &o, func(llmtest.Call) llmtest.Response { return llmtest.Text("3") })
		mustRun(t, conversations, o)
		var sent string
		for _, call := range server.Calls() {
			sent += call.Prompt()
		}
		if strings.Contains(sent, "4111") != raw || strings.Contains(sent, "from the future") || !strings.Contains(sent, "cherries") {
			t.Errorf("raw %v: sent %s", raw, sent)
		}
	}
}

func tooLong() llmtest.Response {
	return llmtest.Error(http.StatusBadRequest, "context_length_exceeded", "This model's maximum context length is 100 tokens.")
}

func TestFailedRequestIsACountedMiss(t *testing.T) {
	o := orchardOptions(t)
	o.Reader = modelReader
	server := connect(t, &o, func(llmtest.Call) llmtest.Response { return tooLong() })
	if _, err := Run(t.Context(), orchard(), nil, o); err == nil || !strings.Contains(err.Error(), "answered no probe") {
		t.Errorf("with every request failing, got %v", err)
	}
	server.Reset(func(call llmtest.Call) llmtest.Response {
		if fruitIn(call.Messages[1].Content) == "figs" {
			return tooLong()
		}
		return byBookmark(call)
	})
	if r := mustRun(t, orchard(), o); r.Cells[0].Failed != 1 || r.Cells[0].Accuracy.Value != 87.5 || !r.Partial() {
		t.Errorf("got %+v", r.Cells[0])
	}
}

// answerOrJudge answers rightly only after it has read the fruit's turn. The judge "harsh" gives a
// point less than others for a right answer, and "mute" gives no score.
func answerOrJudge(call llmtest.Call) llmtest.Response {
	name := fruitIn(call.Messages[1].Content)
	switch judging, right := strings.HasPrefix(call.Prompt(), judgeInstruction), strings.Contains(call.Prompt(), `Response: "The user."`); {
	case judging && call.Model == "mute":
		return llmtest.Text("Hard to say.")
	case judging && right:
		return llmtest.Text(fmt.Sprintf(`{"score": %v}`, 5-oneIf(call.Model == "harsh")))
	case judging:
		return llmtest.Text(`{"score": 1}`)
	case strings.Contains(call.Prompt(), "some of the "+name):
		return llmtest.Text("The user.")
	case len(call.Tools) > 0 && len(call.Messages) == 2:
		// A model that picks no page, so that only a query can help it.
		return llmtest.ToolCall(call.Tools[0].Function.Name, `{"query": "`+name+`"}`)
	}
	return llmtest.Text("No idea.")
}

func TestEachMethodShowsWhatItShould(t *testing.T) {
	o := orchardOptions(t)
	o.Answers, o.FullTurns, o.Judges = true, 4, []string{"kind", "harsh"}
	connect(t, &o, answerOrJudge)
	answers := mustRun(t, orchard(), o).Answers
	shown := map[string]float64{"control": 0, "truncation": 100, "bm25": 100, "overlap": 100, "search": 100, "full": 25, "bookmarks": 0, "guided": 100}
	for _, row := range answers.Rows {
		if want := shown[row.Method]; row.Evidence.Value != want || row.Score.Value != stats.Round(1+3.5*want/100) {
			t.Errorf("%s: evidence shown %v and score %v, want %v shown", row, row.Evidence.Value, row.Score.Value, want)
		}
	}
	if a := answers.Agreement[0]; len(answers.Rows) != len(shown) || a.Responses != 64 || a.Exact != 34.38 || a.WithinOne != 100 || !a.SameOrder {
		t.Errorf("%d rows, agreement %+v", len(answers.Rows), a)
	}
}

func TestMissingScoresAreCountedNotInvented(t *testing.T) {
	o := orchardOptions(t)
	o.Answers, o.Methods, o.Judges = true, []string{"bm25"}, []string{"kind", "mute"}
	connect(t, &o, answerOrJudge)
	r := mustRun(t, orchard(), o)
	if row := r.Answers.Rows[0]; row.Score.Value != 5 || row.Unscored != 8 || row.ByJudge[1] != nil || !r.Partial() {
		t.Errorf("got %+v", row)
	}
	o.Judges = []string{"mute"}
	if _, err := Run(t.Context(), orchard(), nil, o); err == nil {
		t.Error("a run with no score at all succeeded")
	}
}

func TestModelWritesQuestions(t *testing.T) {
	o := orchardOptions(t)
	o.Probes, o.Questions = "", writtenQuestions
	connect(t, &o, func(call llmtest.Call) llmtest.Response {
		_, target, _ := strings.Cut(call.Messages[1].Content, "Target turn:")
		if fruitIn(target) == "figs" {
			return llmtest.Text("I would rather not.")
		}
		return llmtest.Text("```json\n{\"question\": \"Who wants " + fruitIn(target) + "?\", \"answer\": \"the user\"}\n```")
	})
	r := mustRun(t, orchard(), o)
	if p := r.Probes; p.Used != 7 || p.Skipped != 1 || p.Problems[0].Place != "orchard turn 10" || r.Cells[0].Hit1.Value != 100 {
		t.Errorf("got %+v and %+v", p, r.Cells[0].Hit1)
	}
}

func TestLLMStrategiesAreChargedToTheirCells(t *testing.T) {
	o := orchardOptions(t)
	o.Strategies, o.Pages = []string{"tfidf", "llm-batch", "llm-contextual"}, []string{"fixed:2", "fixed:4"}
	connect(t, &o, llmtest.Label)
	var calls []int
	for _, cell := range mustRun(t, orchard(), o).Cells {
		calls = append(calls, cell.Labelling.Calls)
	}
	if want := []int{0, 1, 8, 0, 1, 4}; !slices.Equal(calls, want) {
		t.Errorf("calls %v, want %v", calls, want)
	}
}
