//go:build integration

package serve_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"dogear/internal/serve"
)

// TestPageInChromium runs testdata/browser/drive.mjs, which saves screenshots in the folder that
// DOGEAR_SCREENSHOTS names, if it is set.
func TestPageInChromium(t *testing.T) {
	archive, scripts := filepath.Join(t.TempDir(), "a"), t.TempDir()
	long := make([]string, 2400)
	for i := range long {
		long[i] = fmt.Sprint("Parcel K", i, " has arrived.")
	}
	markup := chat(`<b>a/b #1</b>`, `<img src=x onerror="window.ran=true"> zeppelin <script>window.ran=true</script></pre>`, "The key is "+secret)
	run(t, "", "index", "../../testdata/support.jsonl", "-o", archive)
	open := httptest.NewServer(serve.Handler(openLibrary(t, archive), serve.Options{}))
	defer open.Close()

	other := filepath.Join(t.TempDir(), "b")
	run(t, markup+chat("long", long...), "index", "-", "-o", other)
	locked := httptest.NewServer(serve.Handler(openLibrary(t, other), serve.Options{Token: "open-sesame"}))
	defer locked.Close()

	chromium, err := exec.LookPath("chromium")
	if err == nil {
		err = os.CopyFS(scripts, os.DirFS("testdata/browser"))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range []*exec.Cmd{
		exec.Command("npm", "ci", "--no-audit", "--prefix", scripts),
		exec.Command("node", filepath.Join(scripts, "drive.mjs"), chromium, open.URL, locked.URL),
	} {
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
}
