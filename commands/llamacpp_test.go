//go:build integration

package commands_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dogear/internal/llm/llmtest"
)

// startLlamaCpp serves a toy model with a context of 6144 tokens, which for it are characters.
func startLlamaCpp(l *labelling) *url.URL {
	model := filepath.Join(l.TempDir(), "tiny.gguf")
	if output, err := exec.Command("python3", "../testdata/tiny_model.py", model).CombinedOutput(); err != nil {
		l.Fatalf("making the model: %v\n%s", err, output)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	l.must(err)
	address := listener.Addr().(*net.TCPAddr)
	l.must(listener.Close())

	server := exec.CommandContext(l.Context(), "llama-server", "-m", model, "--host", "127.0.0.1", "--port", fmt.Sprint(address.Port),
		"--ctx-size", "6144", "--parallel", "1", "--threads", "1", "--seed", "1")
	l.must(server.Start())
	l.Cleanup(func() { _ = server.Wait() })
	base := &url.URL{Scheme: "http", Host: address.String()}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get(base.String() + "/health"); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return base
		}
	}
	l.Fatal("llama-server did not come up")
	return nil
}

func TestLlamaCpp(t *testing.T) {
	l := newLabelling(t, llmtest.Label, chatOf("short", 3))
	statuses := make(chan int, 100)
	proxy := httputil.NewSingleHostReverseProxy(startLlamaCpp(l))
	proxy.ModifyResponse = func(response *http.Response) error {
		statuses <- response.StatusCode
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	l.url = front.URL + "/v1"

	l.index(0)
	if len(statuses) != 1 || <-statuses != http.StatusOK || l.usage.CompletionTokens == 0 {
		t.Errorf("a short conversation: usage %v", l.usage)
	}

	l.write(chatOf("long", 20))
	l.index(0)
	if first := <-statuses; first != http.StatusBadRequest || len(statuses) != l.usage.Calls || l.usage.Calls < 2 {
		t.Errorf("a long conversation: status %d, then %d calls; usage %v", first, len(statuses), l.usage)
	}

	l.wantPages("short", "ooo")
	l.wantPages("long", strings.Repeat("o", 20))
	l.run("verify", l.archive)
	// A page gets offline keywords, which name its parcel, where none of the model's noise fits the budget.
	if long := fmt.Sprint(l.bookmarks()["long"]); strings.Count(long, "longx") > 10 {
		t.Errorf("most keywords are not the model's: %s", long)
	}
}
