//go:build integration

package commands_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// TestKillsAtRandomMoments kills a first run or an update 200 times. Each time the archive must be
// sound, and the same command must end in the pages of an undisturbed run.
func TestKillsAtRandomMoments(t *testing.T) {
	dir := t.TempDir()
	sample, err := os.ReadFile("../testdata/support.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	// The second night has every conversation of the first, a turn longer, and as many new ones.
	var nights [2][]byte
	for n := range 60 {
		copied := bytes.ReplaceAll(sample, []byte(`{"id": "`), fmt.Appendf(nil, `{"id": "%d-`, n))
		if n%2 == 0 {
			nights[0] = append(nights[0], copied...)
		}
		nights[1] = append(nights[1], bytes.ReplaceAll(copied, []byte("}]}\n"), []byte(`}, {"role": "user", "content": "One more thing."}]}`+"\n"))...)
	}
	dogear := func(args ...string) []byte {
		out, err := exec.Command("dogear", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("dogear %v: %v\n%s", args, err, out)
		}
		return out
	}

	dice, undisturbed := rand.New(rand.NewPCG(1, 1)), filepath.Join(dir, "undisturbed")
	for night, lines := range nights {
		input, before, archive := filepath.Join(dir, fmt.Sprint(night, ".jsonl")), filepath.Join(dir, fmt.Sprint("before", night)), filepath.Join(dir, "archive")
		if err := os.WriteFile(input, lines, 0o644); err != nil {
			t.Fatal(err)
		}
		_ = os.CopyFS(before, os.DirFS(undisturbed)) // there is none on the first night
		start := time.Now()
		summary := dogear("index", input, "-o", undisturbed)
		length, want := time.Since(start), dogear("export", undisturbed)
		if night == 1 && !bytes.Contains(summary, []byte("390 added, 390 grown")) {
			t.Fatalf("the update is not as meant: %s", summary)
		}

		for kills := 0; kills < 100; {
			if err := os.RemoveAll(archive); err != nil {
				t.Fatal(err)
			}
			_ = os.CopyFS(archive, os.DirFS(before))
			run := exec.Command("dogear", "index", input, "-o", archive)
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Duration(dice.Int64N(int64(length))))
			_ = run.Process.Kill()
			if run.Wait() == nil {
				continue // it had finished
			}
			kills++
			if _, err := os.Stat(filepath.Join(archive, "manifest.json")); err == nil {
				dogear("verify", archive)
			}
			if dogear("index", input, "-o", archive); !bytes.Equal(dogear("export", archive), want) {
				t.Fatalf("kill %d of night %d ended in other pages", kills, night)
			}
		}
	}
}
