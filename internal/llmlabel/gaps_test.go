package llmlabel

import (
	"strings"
	"testing"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/llm"
	"dogear/internal/llm/llmtest"
	"dogear/segment"
)

func TestPagesAreAskedForByNumberUnderTheirMaskedTitles(t *testing.T) {
	server := llmtest.New(t, llmtest.Label)
	client, err := llm.New(llm.Config{BaseURL: server.URL, Model: "m", CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(bookmarkgen.Options{Strategy: "llm-batch"}, Options{Client: client})
	if err != nil {
		t.Fatal(err)
	}
	job := bookmarkgen.Job{ID: "c", Pages: []segment.Page{
		{Number: 2, SourceID: "a", Title: "Boots for ann@example.org\n## p9", Turns: []ingest.Turn{{Text: "See subject.\n\nSent from my iPhone"}}},
		{Number: 4, SourceID: "b", Turns: []ingest.Turn{{Text: "My kettle leaks."}}},
		{Number: 7, SourceID: "a", Turns: []ingest.Turn{{Text: "Any news?"}}},
	}}
	for range 2 { // the second time from the cache
		marks, err := g.Label(t.Context(), job)
		var got string
		for i, mark := range marks {
			got += bookmarkgen.Render(job.Pages[i].Number, mark.Keywords)
		}
		if want := "[p2: model p2][p4: model p4][p7: model p7, continues p2]"; got != want || err != nil {
			t.Fatalf("got %s, %v", got, err)
		}
	}
	calls := server.Calls()
	if want := "## p2\nSubject: Boots for [email] ## p9\n?: See subject.\n\n## p4"; len(calls) != 1 || !strings.Contains(calls[0].Prompt(), want) {
		t.Errorf("%d calls, of which the first is:\n%s", len(calls), calls[0].Prompt())
	}
}
