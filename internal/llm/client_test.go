package llm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"
	"golang.org/x/sync/errgroup"

	"dogear/internal/disk"
	"dogear/internal/llm/llmtest"
	"dogear/internal/llm/replies"
)

const testKey = "sk-test-0123456789abcdef"

func newClient(t *testing.T, config Config) *Client {
	t.Helper()
	config.Model, config.Key, config.Backoff = "m", testKey, time.Millisecond
	if config.BaseURL == "" {
		t.Fatal("a test must name its server")
	}
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func question(conversation, text string) Request {
	return Request{Conversation: conversation, Messages: []openai.ChatCompletionMessage{{Role: "user", Content: text}}, MaxTokens: 50}
}

func echo(call llmtest.Call) llmtest.Response { return llmtest.Text(call.Messages[0].Content) }

func mustChat(t *testing.T, client *Client, r Request) Reply {
	t.Helper()
	reply, err := client.Chat(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func wantCalls(t *testing.T, server *llmtest.Server, want int) {
	t.Helper()
	if got := len(server.Calls()); got != want {
		t.Errorf("the server got %d calls, want %d", got, want)
	}
}

func filesUnder(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestReplyIsPaidForOnce(t *testing.T) {
	server := llmtest.New(t, func(llmtest.Call) llmtest.Response { return llmtest.ToolCall("recall", `{"page_ids":[3]}`) })
	config := Config{BaseURL: server.URL, CacheDir: t.TempDir()}
	mustChat(t, newClient(t, config), question("c", "hello"))
	second := newClient(t, config)
	reply := mustChat(t, second, question("c", "hello"))
	wantCalls(t, server, 1)
	if calls := reply.Message.ToolCalls; len(calls) != 1 || calls[0].Function.Arguments != `{"page_ids":[3]}` || second.Usage().Cached != 1 {
		t.Errorf("from the cache: %+v, usage %v", reply, second.Usage())
	}

	other := question("c", "hello")
	other.Model = "judge"
	mustChat(t, second, other)
	wantCalls(t, server, 2)
}

func TestReplyThatCannotBeKeptIsNotUsed(t *testing.T) {
	server := llmtest.New(t, echo)
	for failing := 1; ; failing++ {
		operations := 0
		files := disk.FS{Before: func(disk.Op, ...string) error {
			if operations++; operations == failing {
				return errors.New("disk full")
			}
			return nil
		}}
		dir := t.TempDir()
		_, err := newClient(t, Config{BaseURL: server.URL, CacheDir: dir, FS: files}).Chat(t.Context(), question("c", "hello"))
		if damaged, err := replies.Verify(dir); len(damaged) > 0 || err != nil {
			t.Fatalf("failing operation %d left %v, %v", failing, damaged, err)
		}
		if (err == nil) != (operations < failing) {
			t.Fatalf("failing operation %d of %d: %v", failing, operations, err)
		}
		if err == nil {
			return
		}
	}
}

func TestReplyOutlivesAKillBeforeItsSync(t *testing.T) {
	server := llmtest.New(t, echo)
	killed := disk.FS{Before: func(op disk.Op, paths ...string) error {
		if op == disk.Sync && strings.HasSuffix(paths[0], disk.TempSuffix) {
			return errors.New("killed")
		}
		return nil
	}}
	dir, request := t.TempDir(), question("c", "hello")
	request.Tag = "t"
	if _, err := newClient(t, Config{BaseURL: server.URL, CacheDir: dir, FS: killed}).Chat(t.Context(), request); err == nil {
		t.Fatal("the write was not stopped")
	}
	stored, err := newClient(t, Config{BaseURL: server.URL, CacheDir: dir}).Stored("c")
	if files := filesUnder(t, dir); err != nil || len(stored) != 1 || stored[0].Text() != "hello" || filepath.Ext(files[0]) != ".json" {
		t.Errorf("%v in %v: %v", stored, files, err)
	}
}

func TestVerifyFindsEveryChangedByte(t *testing.T) {
	server := llmtest.New(t, echo)
	config := Config{BaseURL: server.URL, CacheDir: t.TempDir()}
	client := newClient(t, config)
	mustChat(t, client, question("c", "hello"))
	path := filesUnder(t, config.CacheDir)[0]
	content, _ := os.ReadFile(path)
	for i := range content {
		changed := []byte(string(content))
		changed[i] ^= 1
		if err := os.WriteFile(path, changed, 0o666); err != nil {
			t.Fatal(err)
		}
		if damaged, err := replies.Verify(config.CacheDir); len(damaged) != 1 || err != nil {
			t.Fatalf("byte %d: %v, %v", i, damaged, err)
		}
	}
	if reply := mustChat(t, client, question("c", "hello")); reply.Text() != "hello" {
		t.Errorf("a damaged reply was used: %q", reply.Text())
	}
	if damaged, _ := replies.Verify(config.CacheDir); len(damaged) != 0 {
		t.Errorf("asking again left %v", damaged)
	}
}

func TestForgetRemovesOneConversation(t *testing.T) {
	server := llmtest.New(t, echo)
	config := Config{BaseURL: server.URL, CacheDir: t.TempDir()}
	client := newClient(t, config)
	tagged := question("gone", "walrus too")
	tagged.Tag = "t"
	for _, r := range []Request{question("gone", "walrus"), tagged, question("stays", "otter")} {
		mustChat(t, client, r)
	}
	if removed, err := replies.Forget(disk.FS{}, config.CacheDir, "gone"); removed != 2 || err != nil {
		t.Fatalf("removed %d, %v", removed, err)
	}
	left := filesUnder(t, config.CacheDir)
	if content, _ := os.ReadFile(left[0]); len(left) != 1 || !strings.Contains(string(content), "otter") {
		t.Errorf("left %v", left)
	}
}

func TestCeilingLetsCallsInFlightFinish(t *testing.T) {
	server := llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Content: "ok", Usage: openai.Usage{PromptTokens: 10, CompletionTokens: 40}, Delay: 5 * time.Millisecond}
	})
	config := Config{BaseURL: server.URL, CacheDir: t.TempDir(), MaxTokens: 500}
	client := newClient(t, config)
	group, ctx := errgroup.WithContext(t.Context())
	for i := range 40 {
		group.Go(func() error {
			_, err := client.Chat(ctx, question("c", fmt.Sprint(i)))
			return err
		})
	}
	if err := group.Wait(); !errors.Is(err, ErrCeiling) {
		t.Fatal(err)
	}
	// Each call reserves 59 tokens and spends 50, so the tenth does not fit.
	wantCalls(t, server, 9)
	if kept := filesUnder(t, config.CacheDir); len(kept) != 9 {
		t.Errorf("%d replies were kept", len(kept))
	}
}

func TestConcurrencyIsReachedAndNotPassed(t *testing.T) {
	const limit = 4
	var inFlight, most atomic.Int64
	full := make(chan struct{})
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		defer inFlight.Add(-1)
		if n := inFlight.Add(1); n > limit {
			most.Store(n)
		}
		if call.Number == limit {
			close(full)
		}
		<-full
		return echo(call)
	})
	client := newClient(t, Config{BaseURL: server.URL, Concurrency: limit})
	var group errgroup.Group
	for i := range 10 * limit {
		group.Go(func() error {
			_, err := client.Chat(t.Context(), question("c", fmt.Sprint(i)))
			return err
		})
	}
	if err := group.Wait(); err != nil || most.Load() > 0 {
		t.Errorf("%v, %d in flight", err, most.Load())
	}
}

func TestEndpoints(t *testing.T) {
	server := llmtest.New(t, echo)
	root := strings.TrimSuffix(server.URL, "/v1")
	for base, want := range map[string][3]string{
		"/v1/":                     {"/v1/chat/completions", "Authorization", "Bearer " + testKey},
		"/v1/chat/completions":     {"/v1/chat/completions", "Authorization", "Bearer " + testKey},
		"/?api-version=2024-10-21": {"/openai/deployments/m/chat/completions?api-version=2024-10-21", "Api-Key", testKey},
		"/openai/deployments/d/chat/completions?api-version=v": {"/openai/deployments/d/chat/completions?api-version=v", "Api-Key", testKey},
	} {
		server.Reset(echo)
		mustChat(t, newClient(t, Config{BaseURL: root + base}), question("c", "hello"))
		if call := server.Calls()[0]; call.Target != want[0] || call.Header.Get(want[1]) != want[2] {
			t.Errorf("%s went to %s with %v", base, call.Target, call.Header)
		}
	}
}

// This test only reads settings, and connects nowhere.
func TestSettings(t *testing.T) {
	for _, test := range []struct {
		config Config
		want   string
	}{
		{Config{Model: "m"}, "no LLM server is named"},
		{Config{BaseURL: "http://127.0.0.1/v1"}, "give --model"},
		{Config{Model: "m", BaseURL: "127.0.0.1:8080"}, "http or https URL"},
		{Config{Model: "m", BaseURL: "http://127.0.0.1", BatchAPI: true, RequestsDir: "d"}, "one of the two"},
		{Config{Model: "m", Key: "k"}, "server https://api.openai.com/v1"},
		{Config{Model: "m", BaseURL: "https://r.openai.azure.com/"}, "server https://r.openai.azure.com/openai/v1"},
		{Config{Model: "m", BaseURL: "http://me:hunter2@127.0.0.1/v1"}, "server http://127.0.0.1/v1"},
		{Config{Model: "m", RequestsDir: "d"}, "server "},
		{Config{DryRun: true}, "server "},
	} {
		client, err := New(test.config)
		got := fmt.Sprint(err)
		if err == nil {
			got = "server " + client.server
		}
		if !strings.Contains(got, test.want) || err != nil && test.want == "server " {
			t.Errorf("%+v: %s", test.config, got)
		}
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := llmtest.New(t, echo)
	server := llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL + "/chat/completions"}}}
	})
	_, err := newClient(t, Config{BaseURL: server.URL}).Chat(t.Context(), question("c", "hello"))
	if err == nil || !strings.Contains(err.Error(), "moved to "+elsewhere.URL) {
		t.Error(err)
	}
	wantCalls(t, elsewhere, 0)
}

func TestCancellingEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, func(llmtest.Call) llmtest.Response {
		time.AfterFunc(5*time.Millisecond, cancel)
		return llmtest.Response{Status: http.StatusTooManyRequests, Body: "{}", Header: http.Header{"Retry-After": {"600"}}}
	})
	if _, err := newClient(t, Config{BaseURL: server.URL, Retries: 3}).Chat(ctx, question("c", "hello")); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	wantCalls(t, server, 1)
}

func TestUsageWithAPrice(t *testing.T) {
	price, err := ParsePrice("0.15, 0.60")
	if err != nil {
		t.Fatal(err)
	}
	server := llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Content: "ok", Usage: openai.Usage{PromptTokens: 20_000, CompletionTokens: 1_000}}
	})
	client := newClient(t, Config{BaseURL: server.URL, Price: price})
	mustChat(t, client, question("c", "hello"))
	if got, want := client.Usage().String(), "1 call, 20000 prompt and 1000 completion tokens, costing 0.0036"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, bad := range []string{"", "$1", "1,2,3", "-1", "NaN"} {
		if _, err := ParsePrice(bad); err == nil {
			t.Errorf("%q is taken for a price", bad)
		}
	}
}

func TestCeilingCountsSchemaAndTools(t *testing.T) {
	words := strings.Repeat("word ", 200)
	withSchema, withTool := question("c", "hi"), question("c", "hi")
	withSchema.Schema = &Schema{Name: "s", Bounded: []byte(`{"description": "` + words + `"}`), Plain: []byte(`{}`)}
	withTool.Tools = []openai.Tool{{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: "f", Description: words}}}
	for _, request := range []Request{withSchema, withTool} {
		server := llmtest.New(t, func(llmtest.Call) llmtest.Response { return llmtest.Response{Content: "ok"} })
		_, err := newClient(t, Config{BaseURL: server.URL, MaxTokens: 200}).Chat(t.Context(), request)
		// The same command would stop at the same request.
		if !errors.Is(err, ErrCeiling) || strings.Contains(err.Error(), "same command") {
			t.Errorf("got %v", err)
		}
		wantCalls(t, server, 0)
	}
}
