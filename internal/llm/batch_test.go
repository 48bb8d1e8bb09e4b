package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dogear/internal/disk"
	"dogear/internal/llm/llmtest"
	"dogear/internal/llm/replies"
)

func putOff(t *testing.T, client *Client, conversations ...string) {
	t.Helper()
	for _, id := range conversations {
		if _, err := client.Chat(t.Context(), question(id, "about "+id)); !errors.Is(err, ErrPutOff) {
			t.Fatal(err)
		}
	}
}

func TestSplitKeepsBothLimits(t *testing.T) {
	var s spool
	for i, size := range []int64{10, 10, 10, 10, 95, 5, 1} {
		s.lines = append([]spooled{{id: fmt.Sprint(i), size: size}}, s.lines...)
	}
	var got []string
	for _, file := range split(s.sorted(), 3, 100) {
		ids := ""
		for _, line := range file {
			ids += line.id
		}
		got = append(got, ids)
	}
	if want := "[012 3 45 6]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// interruptedBatch submits a batch and stops before the server has confirmed it.
func interruptedBatch(t *testing.T, conversations ...string) (*llmtest.Server, Config) {
	t.Helper()
	server := llmtest.New(t, echo)
	config := Config{BaseURL: server.URL, CacheDir: t.TempDir(), BatchAPI: true, Retries: 1}
	ctx, cancel := context.WithCancel(t.Context())
	server.OnBatch(func(llmtest.BatchEvent) bool { cancel(); return false })
	client := newClient(t, config)
	putOff(t, client, conversations...)
	if _, err := client.Settle(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	server.OnBatch(nil)
	return server, config
}

func TestUnconfirmedBatchIsFoundAgain(t *testing.T) {
	server, config := interruptedBatch(t, "a", "b")
	config.BatchAPI = false
	client := newClient(t, config)
	if err := client.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	if reply := mustChat(t, client, question("b", "about b")); reply.Text() != "about b" {
		t.Errorf("got %q", reply.Text())
	}
	wantCalls(t, server, 2)
	if created, files := server.Batches(); created != 1 || files != 0 {
		t.Errorf("%d batches, %d files left", created, files)
	}
}

func TestForgottenConversationDoesNotReturnWithItsBatch(t *testing.T) {
	_, config := interruptedBatch(t, "a", "b")
	if _, err := replies.Forget(disk.FS{}, config.CacheDir, "a"); err != nil {
		t.Fatal(err)
	}
	if err := newClient(t, config).Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	kept, _ := replies.Has(config.CacheDir, "b")
	if files := filesUnder(t, config.CacheDir); len(files) != 1 || !kept {
		t.Errorf("the cache holds %v", files)
	}
}

func TestResultFilesAreReadWithCare(t *testing.T) {
	id := replies.ID("c", "t", nil)
	good := `{"custom_id":"` + id + `","response":{"status_code":200,"body":{"choices":[{"message":{"content":"fine"}}]}}}`
	for name, test := range map[string]struct {
		content, notice, err string
	}{
		"broken line":  {content: "{oops\n\n" + good, notice: "results.jsonl:1: not a result"},
		"id is a path": {content: good + "\n" + strings.Replace(good, id, "../../"+id, 1), notice: "results.jsonl:2: not a result"},
		"requests":     {content: `{"custom_id":"` + id + `","method":"POST"}`, err: "holds no result"},
	} {
		t.Run(name, func(t *testing.T) {
			path, notices := filepath.Join(t.TempDir(), "results.jsonl"), ""
			if err := os.WriteFile(path, []byte(test.content), 0o666); err != nil {
				t.Fatal(err)
			}
			client, err := New(Config{Model: "m", CacheDir: t.TempDir(), Results: []string{path}, Notify: func(s string) { notices += s }})
			if err != nil {
				t.Fatal(err)
			}
			err = client.Start(t.Context())
			stored, _ := client.Stored("c")
			if test.err == "" && (err != nil || len(stored) != 1) || !strings.Contains(fmt.Sprint(err), test.err) || !strings.Contains(notices, test.notice) {
				t.Errorf("error %v, notices %q, stored %v", err, notices, stored)
			}
		})
	}
}

func TestFullQueueStopsTheRunOnceOneRequestDoesNotFit(t *testing.T) {
	server := llmtest.New(t, echo)
	server.OnBatch(func(event llmtest.BatchEvent) bool {
		const full = `{"status":"failed","output_file_id":null,"errors":{"data":[{"code":"token_limit_exceeded"}]}}`
		return json.Unmarshal([]byte(full), event.Batch) == nil
	})
	client := newClient(t, Config{BaseURL: server.URL, CacheDir: t.TempDir(), BatchAPI: true})
	putOff(t, client, "a", "b", "c", "d")
	_, err := client.Settle(t.Context())
	if created, _ := server.Batches(); created != 3 || !strings.Contains(fmt.Sprint(err), "even for one request") || client.Usage().Pending != 4 {
		t.Errorf("after %d batches: %v; usage %v", created, err, client.Usage())
	}
}

func TestDiscardedResultIsGoneAndAskedForAgain(t *testing.T) {
	server := llmtest.New(t, echo)
	client := newClient(t, Config{BaseURL: server.URL, CacheDir: t.TempDir(), BatchAPI: true})
	request := question("c", "no keywords")
	request.Tag = "t"
	_, err := client.Chat(t.Context(), request)
	for ; errors.Is(err, ErrPutOff); _, err = client.Chat(t.Context(), request) {
		_, settling := client.Settle(t.Context())
		stored, listing := client.Stored("c")
		if len(stored) != 1 || settling != nil || listing != nil {
			t.Fatal(stored, settling, listing)
		}
		if err := client.Discard(stored[0]); err != nil {
			t.Fatal(err)
		}
	}
	wantCalls(t, server, batchTries)
	if left := filesUnder(t, client.config.CacheDir); len(left) > 0 || !errors.As(err, new(*Failure)) {
		t.Errorf("the cache holds %v, after %v", left, err)
	}
}
