package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// readAll reads the inputs as the pipeline does, and adds the batches up.
func readAll(t testing.TB, o Options, inputs ...string) Batch {
	t.Helper()
	in, err := Open(t.Context(), inputs, o)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	all := Batch{Skipped: map[string]int{}}
	for chunk, err := range in.Chunks(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		addBatch(&all, chunk.Parse())
	}
	if all.Bytes != in.Size() {
		t.Errorf("progress ends at %d of %d bytes", all.Bytes, in.Size())
	}
	return all
}

func addBatch(all *Batch, b Batch) {
	all.Records, all.Rejects = append(all.Records, b.Records...), append(all.Rejects, b.Rejects...)
	all.SkippedFiles = append(all.SkippedFiles, b.SkippedFiles...)
	all.Read, all.Bytes = all.Read+b.Read, all.Bytes+b.Bytes
	for reason, n := range b.Skipped {
		all.Skipped[reason] += n
	}
}

// inFolder writes files to a new folder and makes it the current one.
func inFolder(t testing.TB, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// outcome writes a batch as "id<title>[speaker:text (note) ...]", "!line reason" and "-skip count".
// A row's id ends in "+", an id that is a hash shows as "#", and a role that differs from the speaker follows it.
func outcome(b Batch) string {
	var items []string
	for _, record := range b.Records {
		var turns []string
		for _, turn := range record.Turns {
			speaker := turn.Speaker
			if turn.Role != Unknown && turn.Role.String() != speaker {
				speaker += "/" + turn.Role.String()[:1]
			}
			if turn.Time != 0 {
				speaker += turn.Time.UTC().Format("@01-02T15.04")
			}
			turns = append(turns, speaker+":"+turn.Text)
		}
		for _, note := range record.Notes {
			turns = append(turns, "("+cmp.Or(note.Text, "id "+note.ID)+")")
		}
		id := record.ID
		if id == contentID(record.Turns) || id == contentID(record.Notes) {
			id = "#"
		}
		if record.Row {
			id += "+"
		}
		if record.Title != "" {
			id += "<" + record.Title + ">"
		}
		items = append(items, id+"["+strings.Join(turns, " ")+"]")
	}
	for _, reject := range b.Rejects {
		items = append(items, fmt.Sprintf("!%d %s", reject.Place.Line, reject.Reason))
	}
	for _, reason := range slices.Sorted(maps.Keys(b.Skipped)) {
		items = append(items, fmt.Sprintf("-%s %d", reason, b.Skipped[reason]))
	}
	return strings.Join(items, " ")
}

// example is a file and what reading it gives. In text, $U and $A stand for a user's "hi" and an assistant's "yo".
type example struct {
	name, text, want string
	options          Options
}

func (e example) content() string {
	return strings.NewReplacer("$U", `{"role":"user","content":"hi"}`, "$A", `{"role":"assistant","content":"yo"}`).Replace(e.text)
}

func checkExamples(t *testing.T, file string, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			inFolder(t, map[string]string{file: e.content()})
			batch := readAll(t, e.options, file)
			want := strings.ReplaceAll(e.want, "$T", "user:hi assistant:yo")
			if got := outcome(batch); got != want {
				t.Errorf("\n got %q\nwant %q\n%v", got, want, batch.Rejects)
			}
		})
	}
}

func mapping(pairs ...string) Options {
	o := Options{Fields: map[string]string{}}
	for _, pair := range pairs {
		role, path, _ := strings.Cut(pair, "=")
		o.Fields[role] = path
	}
	return o
}
