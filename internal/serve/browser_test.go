//go:build integration

package serve_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dogear/internal/serve"
)

// TestPageInChromium runs the tests in testdata/browser. They save screenshots in the folder that
// DOGEAR_SCREENSHOTS names, if it is set.
func TestPageInChromium(t *testing.T) {
	sample, scripts := filepath.Join(t.TempDir(), "sample"), t.TempDir()
	run(t, "", "index", "../../testdata/support.jsonl", "-o", sample)
	expired := indexTickets(t)
	run(t, "", "forget", expired, "--before", "2026-02-01")
	run(t, "", "forget", expired, "c-2210")
	awkward := indexAwkwardChats(t)

	chromium, err := exec.LookPath("chromium")
	if err == nil {
		err = os.CopyFS(scripts, os.DirFS("testdata/browser"))
	}
	if err != nil {
		t.Fatal(err)
	}
	drive := exec.Command("node", filepath.Join(scripts, "page.test.mjs"))
	drive.Env = append(os.Environ(), "CHROMIUM="+chromium,
		"SAMPLE="+siteOf(t, sample, serve.Options{}).URL,
		"TICKETS="+siteOf(t, indexTickets(t), serve.Options{}).URL,
		"EXPIRED="+siteOf(t, expired, serve.Options{}).URL,
		"AWKWARD="+siteOf(t, awkward, serve.Options{}).URL,
		"LOCKED="+siteOf(t, sample, serve.Options{Token: "open-sésame"}).URL)
	for _, command := range []*exec.Cmd{exec.Command("npm", "ci", "--no-audit", "--prefix", scripts), drive} {
		out, err := command.CombinedOutput()
		if t.Logf("%s", out); err != nil {
			t.Fatalf("%s: %v", command, err)
		}
	}
}

// indexAwkwardChats makes an archive with markup in every field, a long history, a pasted log, and many like chats.
func indexAwkwardChats(t *testing.T) string {
	t.Helper()
	long := make([]string, 2400)
	for i := range long {
		long[i] = fmt.Sprint("Parcel K", i, " has arrived.")
	}
	input := chat(`<b>a/b #1</b>`, `<img src=x onerror="window.ran=true"> zeppelin <script>window.ran=true</script></pre>`, "The key is "+secret)
	input = strings.Replace(input, "{", `{"subject": "<img src=y> & co", "brand": "<img src=z>=&",`, 1)
	input += chat("long", long...) + chat("log", "Here is the log.", strings.Repeat("WARN gateway timeout after 30 s in worker 17\n", 20_000)+"FATAL walrus")
	for i := range 70 {
		input += chat(fmt.Sprint("Case-", i), fmt.Sprint("The kettle of room ", i, " leaks."))
	}
	dir := filepath.Join(t.TempDir(), "awkward")
	run(t, input+chat("e", "An id that is part of many others."), "index", "-", "-o", dir, "--keep", "brand")
	return dir
}
