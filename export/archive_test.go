package export_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"
	"time"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/segment"
)

// gapped has every field of a page, and has lost its pages 1 and 3.
func gapped(id string) *export.Conversation {
	turns := []ingest.Turn{{Speaker: "Zoë", Role: ingest.Tool, Text: "A \x00 <kettle>\n", Time: 1_700_000_000_123_456, ID: "m1"}, {Text: "No time."}}
	return &export.Conversation{
		ID: id, LastPage: 3, Bookmarks: []bookmarkgen.Bookmark{{Keywords: []string{"kettle", "lid"}, Strategy: "distinct"}},
		Pages: []segment.Page{{Number: 2, SourceID: "T" + id, Title: "Leak", Attributes: map[string]string{"brand": "Oakline"}, Turns: turns}},
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAPageSurvivesEncodingJSON(t *testing.T) {
	var got export.Page
	want := gapped("ann").Rows()[0]
	data, err := json.Marshal(want)
	must(t, err, json.Unmarshal(data, &got))
	var plain struct{ Turns []struct{ Time *time.Time } }
	must(t, json.Unmarshal(data, &plain))
	if !reflect.DeepEqual(got, want) || !plain.Turns[0].Time.Equal(want.Turns[0].Time.UTC()) || plain.Turns[1].Time != nil {
		t.Errorf("%s came back as %+v", data, got)
	}
}

func TestACommittedPartReadsBackAsItWas(t *testing.T) {
	dir, builder := t.TempDir(), export.NewBuilder(export.SearchNone)
	w, err := export.Lock(t.Context(), dir, export.Access{Create: true})
	must(t, err, builder.Add(gapped("ann")), builder.Add(gapped("bo")))
	staged, err := w.Stage(builder, nil)
	must(t, err)
	must(t, w.Commit(export.Change{Add: []*export.Staged{staged}}), w.Close())

	archive, err := export.Open(dir)
	must(t, err)
	defer archive.Close()
	if got, err := archive.History("bo"); err != nil || got.LastPage != 3 || !reflect.DeepEqual(got.Pages, gapped("bo").Rows()) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := archive.History("cy"); !errors.Is(err, export.ErrUnknownConversation) {
		t.Errorf("an unknown id gives %v", err)
	}
}

func TestASecondWriterWaitsAsLongAsItIsTold(t *testing.T) {
	dir := t.TempDir()
	first, err := export.Lock(t.Context(), dir, export.Access{Create: true})
	must(t, err)
	if _, err := export.Lock(t.Context(), dir, export.Access{Wait: time.Millisecond}); !errors.Is(err, export.ErrLocked) {
		t.Fatalf("a short wait gives %v", err)
	}
	closed := make(chan error)
	time.AfterFunc(50*time.Millisecond, func() { closed <- first.Close() })
	second, err := export.Lock(t.Context(), dir, export.Access{Wait: time.Minute})
	must(t, err, <-closed)
	must(t, second.Close())
}

func TestDifferentOwnersNeverShareAnID(t *testing.T) {
	for _, owners := range [][][]string{
		{{"7"}, {"ticket:7"}, {"ticket%3A7"}, {"ticket%253A7"}},
		{{"a/b", "c"}, {"a", "b/c"}, {"a%2Fb", "c"}, {"ticket:7", "c"}, {"ticket%3A7", "c"}},
	} {
		seen := map[string]bool{}
		for _, owner := range owners {
			id := export.HistoryID(owner)
			if seen[id] || export.IsOwnerless(id) {
				t.Errorf("%q gets the id %q", owner, id)
			}
			seen[id] = true
		}
	}
}
