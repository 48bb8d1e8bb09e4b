package commands_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/commands"
	"dogear/export"
	"dogear/internal/llm"
	"dogear/internal/llm/llmtest"
)

const llmKey = "sk-test-0123456789abcdef"

// labelling is an input, an archive and a loopback server, for tests of the LLM strategies.
type labelling struct {
	testing.TB
	*llmtest.Server
	url, input, archive string
	// stderr, usage and labelledBy are those of the last run.
	stderr     string
	usage      llm.Usage
	labelledBy map[string]int
}

func newLabelling(t testing.TB, answer func(llmtest.Call) llmtest.Response, chats ...madeChat) *labelling {
	t.Setenv("OPENAI_API_KEY", llmKey)
	dir := t.TempDir()
	l := &labelling{TB: t, Server: llmtest.New(t, answer), input: filepath.Join(dir, "chats.jsonl"), archive: filepath.Join(dir, "archive")}
	l.url = l.URL
	l.write(chats...)
	return l
}

type madeChat struct {
	ID       string        `json:"id"`
	Messages []madeMessage `json:"messages"`
}

type madeMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// chatOf makes a chat of two turns and about 100 tokens a page. Page N of chat ID holds the word "IDxN".
func chatOf(id string, pages int) madeChat {
	const filler = " We went through it again this morning, and there is still nothing new that I could tell you about it, so let us wait for the next report."
	chat := madeChat{ID: id}
	for page := 1; page <= pages; page++ {
		chat.Messages = append(chat.Messages,
			madeMessage{"user", fmt.Sprintf("Where is my parcel %sx%d?", id, page) + filler + filler},
			madeMessage{"assistant", "It is on its way." + filler})
	}
	return chat
}

// chatsOf makes the chats c1, c2 and so on.
func chatsOf(count, pages int) (chats []madeChat) {
	for i := 1; i <= count; i++ {
		chats = append(chats, chatOf(fmt.Sprintf("c%d", i), pages))
	}
	return chats
}

func (l *labelling) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *labelling) write(chats ...madeChat) {
	var lines bytes.Buffer
	for _, chat := range chats {
		l.must(json.MarshalWrite(&lines, chat))
		lines.WriteByte('\n')
	}
	l.must(os.WriteFile(l.input, lines.Bytes(), 0o666))
}

// index runs llm-batch, or what later flags say, and wants an exit code and no trace of the key.
func (l *labelling) index(wantCode int, flags ...string) {
	l.Helper()
	args := []string{"dogear", "index", l.input, "-o", l.archive, "--json", "--pages", "fixed:2", "--strategy", "llm-batch", "--model", "m", "--base-url", l.url}
	var stdout, stderr bytes.Buffer
	code := commands.Run(append(args, flags...), strings.NewReader(""), &stdout, &stderr)
	if l.stderr = stderr.String(); code != wantCode {
		l.Fatalf("exit code %d, want %d\n%s%s", code, wantCode, &stdout, &stderr)
	}
	var summary struct {
		LLM        llm.Usage      `json:"llm"`
		LabelledBy map[string]int `json:"labelled_by"`
	}
	if stdout.Len() > 0 {
		l.must(json.Unmarshal(stdout.Bytes(), &summary))
	}
	l.usage, l.labelledBy = summary.LLM, summary.LabelledBy
	if strings.Contains(stdout.String()+l.stderr, llmKey) || l.archiveHolds(llmKey) {
		l.Error("the key has leaked")
	}
}

func (l *labelling) archiveHolds(s string) (found bool) {
	_ = filepath.WalkDir(l.archive, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		found = found || bytes.Contains(content, []byte(s))
		return nil
	})
	return found
}

// bookmarks reads the archive as another program would.
func (l *labelling) bookmarks() map[string][]export.Entry {
	parts, _ := filepath.Glob(filepath.Join(l.archive, "bookmarks", "*.jsonl"))
	all := map[string][]export.Entry{}
	for _, part := range parts {
		content, err := os.ReadFile(part)
		l.must(err)
		for raw := range bytes.Lines(content) {
			var line export.Line
			l.must(json.Unmarshal(raw, &line))
			all[line.ConversationID] = line.Pages
		}
	}
	return all
}

// wantPages takes a letter a page: m for the keyword that llmtest.Label gives, f for a fallback, o for any other.
func (l *labelling) wantPages(id, want string) {
	l.Helper()
	got, pages := "", l.bookmarks()[id]
	for _, page := range pages {
		switch {
		case page.Fallback && page.Strategy == "distinct" && len(page.Keywords) > 0:
			got += "f"
		case !page.Fallback && page.Keywords[0] == fmt.Sprintf("model p%d", page.Page):
			got += "m"
		default:
			got += "o"
		}
	}
	if got != want {
		l.Errorf("%s has pages %s, want %s: %v", id, got, want, pages)
	}
}

// wantAll wants the model's keywords on every page of count conversations, in an archive that verifies.
func (l *labelling) wantAll(count, pages int) {
	l.Helper()
	all := l.bookmarks()
	if len(all) != count {
		l.Errorf("the archive has %d conversations, want %d", len(all), count)
	}
	for id := range all {
		l.wantPages(id, strings.Repeat("m", pages))
	}
	l.run("verify", l.archive)
}

func (l *labelling) run(args ...string) {
	l.Helper()
	var output bytes.Buffer
	if commands.Run(append([]string{"dogear"}, args...), strings.NewReader(""), &output, &output) != 0 {
		l.Errorf("%v: %s", args, &output)
	}
}

func (l *labelling) wantCalls(want int) {
	l.Helper()
	if got := len(l.Calls()); got != want {
		l.Errorf("the server got %d calls, want %d: %s", got, want, l.asked())
	}
}

// asked gives the first and last page of each call, like "p1-p4 p5".
func (l *labelling) asked() string {
	var ranges []string
	for _, call := range l.Calls() {
		pages := call.Pages()
		ranges = append(ranges, strings.TrimSuffix(pages[0]+"-"+pages[len(pages)-1], "-"+pages[0]))
	}
	return strings.Join(ranges, " ")
}

func (l *labelling) wantAsked(want string) {
	l.Helper()
	if got := l.asked(); got != want {
		l.Errorf("the calls asked for %s, want %s", cmp.Or(got, "nothing"), cmp.Or(want, "nothing"))
	}
}

func (l *labelling) wantSaid(message string) {
	l.Helper()
	if strings.Count(l.stderr, message) != 1 {
		l.Errorf("want %q once in:\n%s", message, l.stderr)
	}
}

// when answers the calls that match with fault, and the others well.
func when(matches func(llmtest.Call) bool, fault llmtest.Response) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		if matches(call) {
			return fault
		}
		return llmtest.Label(call)
	}
}

func callsAfter(n int) func(llmtest.Call) bool {
	return func(call llmtest.Call) bool { return call.Number > n }
}

func firstCall(call llmtest.Call) bool { return call.Number == 1 }

func callsWith(s string) func(llmtest.Call) bool {
	return func(call llmtest.Call) bool { return strings.Contains(call.Prompt(), s) }
}
