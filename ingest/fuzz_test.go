package ingest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzRecords checks that no input panics, yields a broken turn, or is passed over in silence.
func FuzzRecords(f *testing.F) {
	for _, e := range slices.Concat(shapeExamples(), jsonExamples(), tableExamples()) {
		if len(e.text) < 1000 {
			f.Add(e.content(), false)
		}
	}
	f.Add(`{"current_node":"b","mapping":{"a":{"parent":"b"},"b":{"parent":"a","message":{"author":{"role":"user"},"content":{"parts":["x"]}}}}}`, true)
	f.Add(`{"source":{"body":"<a href='http://x'>y</a>"},"conversation_parts":{"conversation_parts":[{"part_type":"note","body":"x"}]}}`, true)
	samples, _ := filepath.Glob("../testdata/cases/source-*/in.*")
	for _, name := range samples {
		f.Add(string(must(os.ReadFile(name))), false)
	}
	f.Add(asParquet(testChats(2)), false)
	f.Fuzz(func(t *testing.T, content string, flags bool) {
		o := Options{}
		if flags {
			o = mapping("speaker=author.role")
			o.GroupBy, o.Private, o.System = "id", true, true
		}
		o.Stdin = strings.NewReader(content)
		b := readAll(t, o, "-")
		if b.Read < len(b.Records)+len(b.Rejects) || b.Read+len(b.Skipped) == 0 {
			t.Errorf("read %d, but got %s", b.Read, outcome(b))
		}
		for _, record := range b.Records {
			for _, turn := range record.Turns {
				if record.ID == "" || turn.Role > Tool || turn.Text == "" || !utf8.ValidString(record.ID+" "+turn.Speaker+" "+turn.Text+" "+turn.ID) {
					t.Errorf("%q has the turn %#v", record.ID, turn)
				}
			}
		}
	})
}
