//go:build integration && unix

package examples_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/llmtest"
)

func loader(args ...string) *exec.Cmd {
	return exec.Command("python3", append([]string{"postgres/load.py"}, args...)...)
}

// loaderWith gives the loader a shell script in place of dogear, to play a feed that goes wrong.
func loaderWith(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "dogear"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	command := loader("unused")
	command.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
	return command
}

// printing is a script that prints lines.
func printing(lines ...string) string { return "cat <<'END'\n" + strings.Join(lines, "\n") + "\nEND\n" }

func tables(t *testing.T) string {
	t.Helper()
	return query(t, "SELECT * FROM dogear_pages ORDER BY key, page") + query(t, "SELECT * FROM dogear_conversations ORDER BY key") +
		"\nrun " + query(t, "SELECT * FROM dogear_cursor")
}

// botAsks has the bot's model make these calls of recall, and gives the context and their results.
func botAsks(t *testing.T, id string, calls ...string) (context string, results []string) {
	t.Helper()
	model := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if call.Number > 1 {
			return llmtest.Text("Done.")
		}
		var response llmtest.Response
		for i, arguments := range calls {
			function := openai.FunctionCall{Name: "recall", Arguments: arguments}
			response.ToolCalls = append(response.ToolCalls, openai.ToolCall{ID: fmt.Sprint(i), Type: openai.ToolTypeFunction, Function: function})
		}
		return response
	})
	t.Setenv("OPENAI_BASE_URL", model.URL)
	t.Setenv("OPENAI_API_KEY", "unused")
	wantAll(t, output(t, exec.Command("python3", "postgres/bot.py", id, "a-model", "What breed is my dog?")), "Done.")
	messages := model.Calls()[1].Messages
	for _, message := range messages[3:] {
		results = append(results, message.Content)
	}
	return messages[0].Content, results
}

func TestPostgresFollowsTheArchive(t *testing.T) {
	startPostgres(t)
	archive := sampleArchive(t)
	wantAll(t, output(t, loader(archive)), "13 changed")
	context, results := botAsks(t, "maya", `{"page_ids": [1]}`)
	wantAll(t, context, strings.TrimSpace(mayaBookmarks(t, archive)), "The pages end at 20")
	wantAll(t, results[0], "Juniper is a border collie")

	const chat = `{"id": "new", "messages": [{"role": "user", "content": "A stray \u0000 here. My card is 4111 1111 1111 1111."}]}`
	dogear(t, "index", writeFile(t, filepath.Join(t.TempDir(), "more.jsonl"), chat+"\n"), "-o", archive)
	dogear(t, "forget", archive, "maya")
	wantAll(t, output(t, loader(archive)), " 2 changed")
	followed := tables(t)
	if !strings.Contains(followed, "A stray") || strings.Contains(followed, "Juniper") || strings.Contains(followed, "4111 1111") {
		t.Errorf("the tables hold\n%s", followed)
	}
	wantAll(t, output(t, loader(archive)), " 0 changed")

	query(t, "INSERT INTO dogear_pages VALUES ('left over', 1, '', '')")
	output(t, loader(archive, "--full"))
	if fresh := tables(t); fresh != followed {
		t.Errorf("a fresh load gives\n%s\nbut following the feed gave\n%s", fresh, followed)
	}
}

// The keys are the SHA-256 of ann and of bob. Ann's second and fourth pages have been removed.
const (
	annKey  = `{"key": "49915e0d7d4b402e3017d010bc1c0e83cac6c797d6c16e66340fe3268693a6a1", `
	bobKey  = `{"key": "81b637d8fcd2c6da6359e6963113a1170de795e4b725b84d1e0b4cfd9ec58ce9", `
	reach   = `"reach": {"turns": 2, "last_message_id": "m\u0000", "last_time": "2026-03-02T09:00:00Z"}, `
	annLine = annKey + reach + `"last_page": 4, "pages": [{"page": 1, "bookmark": "[p1: kettle]", "text": "Ann's \u0000 kettle"}, {"page": 3, "bookmark": "[p3: gasket]", "text": "Ann's gasket"}]}`
	bobLine = bobKey + reach + `"last_page": 2, "pages": [{"page": 2, "bookmark": "[p2: canoe]", "text": "Bob's canoe"}]}`
	bobGone = bobKey + `"removed": true}`
)

func TestPostgresTakesAFeedWholeOrNotAtAll(t *testing.T) {
	startPostgres(t)
	output(t, loaderWith(t, printing(annLine, bobLine, `{"run": 1}`)))
	before := tables(t)
	wantAll(t, before, "Ann's \ufffd kettle", "Bob's canoe", "run 1")
	for name, script := range map[string]string{
		"no output":    "",
		"no cursor":    printing(bobGone),
		"torn line":    printing(bobGone, `{"run": 2`),
		"dogear fails": printing(bobGone, `{"run": 2}`) + "exit 1",
	} {
		said, err := loaderWith(t, script).CombinedOutput()
		if err == nil || !bytes.Contains(said, []byte("nothing was changed")) || tables(t) != before {
			t.Errorf("%s: the loader ended with %v, said %s and left\n%s", name, err, said, tables(t))
		}
	}
}

func TestPostgresLoadersTakeTurns(t *testing.T) {
	startPostgres(t)
	// The first loader's feed stays open until the test closes its input.
	first, second := loaderWith(t, printing(bobLine)+"cat\n"+printing(`{"run": 1}`)), loaderWith(t, printing(bobGone, `{"run": 2}`))
	hold, err := first.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	defer hold.Close()
	var said bytes.Buffer
	second.Stdout = &said
	for i, command := range []*exec.Cmd{first, second} {
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		for tries := 0; query(t, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") != fmt.Sprint(i+1); tries++ {
			if time.Sleep(100 * time.Millisecond); tries == 300 {
				t.Fatalf("loader %d did not ask for the lock", i+1)
			}
		}
	}
	hold.Close()
	if a, b := first.Wait(), second.Wait(); a != nil || b != nil || tables(t) != "\nrun 2" || !strings.Contains(said.String(), "from run 1 ") {
		t.Errorf("the loaders ended with %v and %v, the second said %q, and they left %s", a, b, &said, tables(t))
	}
}

func TestPostgresBotStaysInItsConversation(t *testing.T) {
	startPostgres(t)
	output(t, loaderWith(t, printing(annLine, bobLine, `{"run": 1}`)))
	calls := [][2]string{
		{`{"page_ids": [3, 1]}`, "Ann's gasket\nAnn's \ufffd kettle"},
		{`{"page_ids": [2], "conversation": "bob"}`, "Page 2 was removed"},
		{`{"page_ids": [3, 100000000000000000000]}`, "Ann's gasket\nPage 100000000000000000000 does not exist"},
		{`{"page_ids": [4, 5]}`, "Page 4 was removed. Choose from the bookmarks.\n\nPage 5 does not exist"},
		{`{"page_ids": ["two"]}`, "page numbers"},
		{`{"query": "canoe"}`, "page numbers"},
		{`[`, "page numbers"},
	}
	var arguments []string
	for _, call := range calls {
		arguments = append(arguments, call[0])
	}
	context, results := botAsks(t, "ann", arguments...)
	wantAll(t, context, "[p1: kettle]\n[p3: gasket]", "end at 2026-03-02T09:00:00Z")
	for i, call := range calls {
		wantAll(t, results[i], call[1])
	}
	stranger, _ := botAsks(t, "nobody", `{"page_ids": [2]}`)
	wantAll(t, stranger, "no earlier conversation")
	if all := context + stranger + strings.Join(results, ""); strings.Contains(all, "canoe") {
		t.Errorf("Bob's page shows in %s", all)
	}
}
