package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dogear/ingest"
)

// resolved reads content against one conversation of three turns, and describes what became of it.
func resolved(t *testing.T, id, content string) (described []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "probes")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	set = set.Resolve([]ingest.Conversation{{ID: id, Turns: []ingest.Turn{{ID: "D1:1"}, {ID: "D1:2"}, {ID: "7"}}}})
	for _, p := range set.Probes {
		described = append(described, fmt.Sprintf("%v %s/%s", p.EvidenceTurns, p.Answer, p.Category))
	}
	for _, p := range set.Problems {
		described = append(described, fmt.Sprintf("%s %s %s", strings.TrimPrefix(p.Place, path), p.Effect, p.Reason))
	}
	return described
}

func TestEveryLineIsUsedOrNamed(t *testing.T) {
	const id = `"conversation_id": 9007199254740993, `
	got := resolved(t, "9007199254740993", "\ufeff"+strings.Join([]string{
		`{` + id + `"question": "q", "evidence_turns": [2, 0, 2], "answer": 2022, "category": 1, "extra": {}}`,
		`{` + id + `"question": "q", "evidence_ids": [7, "gone"]}`,
		``,
		`{` + id + `"question": "q", "evidence_turns": [], "answer": "no"}`,
		`{` + id + `"question": "q", "evidence_turns": [3]}`,
		`{` + id + `"question": "q", "evidence_turns": [-1]}`,
		`{` + id + `"question": "q", "evidence_ids": ["gone"]}`,
		`{` + id + `"question": "q", "evidence_turns": [2], "after_turn": 1}`,
		`{` + id + `"evidence_turns": [0]}`,
		`{"conversation_id": "other", "question": "q", "evidence_turns": [0]}`,
		`{` + id + `"question": "q", "evidence": [0], "answer": "a"}`,
		`{` + id + `"question": "q", "evidence_tu`,
	}, "\r\n"))
	want := []string{
		"[0 2] 2022/1", "[2] /", "[] no/",
		":11 rejected not a probe", ":12 rejected not a probe", ":2 trimmed unknown evidence id", ":4 skipped no evidence",
		":5 rejected evidence out of range", ":6 rejected evidence out of range", ":7 rejected unknown evidence id",
		":8 rejected asked before its evidence", ":9 rejected no question", ":10 rejected unknown conversation",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestLoCoMo(t *testing.T) {
	got := resolved(t, "conv-1", `[{"conversation": {}, "qa": [
		{"question": "q", "answer": 2022, "evidence": ["D1:02; D:1:1"], "category": 2},
		{"question": "q", "answer": "a", "evidence": ["D", "D1:2"], "category": 4},
		{"question": "q", "adversarial_answer": "trap", "evidence": ["D1:1"], "category": 5}
	], "sample_id": "conv-1"}]`)
	want := []string{
		"[0 1] 2022/2", "[1] a/4", "[] The conversation does not say./5",
		": conv-1 qa[1] trimmed unknown evidence id", ": conv-1 qa[2] skipped unanswerable",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
