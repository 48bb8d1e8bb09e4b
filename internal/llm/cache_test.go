package llm

import (
	"os"
	"testing"

	"dogear/internal/disk"
	"dogear/internal/llm/llmtest"
	"dogear/internal/llm/replies"
)

// testdata/format1 was written by the first release: two replies for c, and a batch for a and b.
func TestCacheOfTheFirstReleaseIsRead(t *testing.T) {
	server, dir := llmtest.New(t, echo), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	client := newClient(t, Config{BaseURL: server.URL, CacheDir: dir})
	if calls := mustChat(t, client, question("c", "hello")).Message.ToolCalls; len(calls) != 1 || calls[0].Function.Arguments != `{"page_ids":[3]}` {
		t.Errorf("the tool calls are %+v", calls)
	}
	if stored, err := client.Stored("c"); err != nil || len(stored) != 1 || stored[0].Tag != "t" || stored[0].Text() != "hello" {
		t.Errorf("stored are %+v, %v", stored, err)
	}
	wantCalls(t, server, 0)
	if _, err := replies.Forget(disk.FS{}, dir, "a"); err != nil {
		t.Fatal(err)
	}
	batches, err := client.cache.Batches()
	if err != nil || len(batches) != 1 || batches[0].Wants(replies.ID("a", "", nil)) || !batches[0].Wants(replies.ID("b", "", nil)) {
		t.Errorf("the batches are %+v, %v", batches, err)
	}
}
