package serve_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dogear/internal/serve"
)

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func (s site) connect(t *testing.T, id string) *mcp.ClientSession {
	t.Helper()
	return connect(t, &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp?conversation=" + url.QueryEscape(id)})
}

func (s site) connectToAll(t *testing.T) *mcp.ClientSession {
	t.Helper()
	serverSide, clientSide := mcp.NewInMemoryTransports()
	if _, err := serve.ArchiveMCP(s.library, "test").Connect(t.Context(), serverSide, nil); err != nil {
		t.Fatal(err)
	}
	return connect(t, clientSide)
}

func wantTools(t *testing.T, session *mcp.ClientSession, want string) {
	t.Helper()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatalf("got %+v, %v; want a read-only tool", tool, err)
		}
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got the tools %q, want %q", got, want)
	}
}

func wantResult(t *testing.T, session *mcp.ClientSession, tool, arguments string, failed bool, holds string) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: jsontext.Value(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	got := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != failed || !strings.Contains(got, holds) || strings.Contains(got, secret) {
		t.Errorf("%s(%s): got error = %v and %q; want %v and %q, and no secret", tool, arguments, result.IsError, got, failed, holds)
	}
	return got
}

func TestMCPStaysInTheConversationOfItsURL(t *testing.T) {
	s := newSite(t, serve.Options{})
	ann, stranger := s.connect(t, "ann"), s.connect(t, "nobody")
	wantTools(t, ann, "bookmarks recall")
	for _, got := range []string{
		wantResult(t, ann, "bookmarks", `{"conversation": "bob"}`, false, "[p3: "),
		wantResult(t, ann, "recall", `{"page_ids": [1, 2], "conversation": "bob", "conversation_id": "bob"}`, false, "may update it: p3"),
		wantResult(t, ann, "recall", `{"query": "canoe"}`, false, "No page matches"),
		wantResult(t, ann, "recall", `{"page_ids": [4]}`, true, "pages 1 to 3"),
		wantResult(t, stranger, "recall", `{"page_ids": [1]}`, true, "no earlier conversation"),
	} {
		if strings.Contains(strings.ToLower(got), "bob") || strings.Contains(got, "canoe") {
			t.Errorf("another conversation shows in %q", got)
		}
	}
	wantResult(t, s.connect(t, oddIDs[2]), "recall", `{"page_ids": [1]}`, false, "oddity number 2")
	run(t, "", "forget", s.dir, "ann")
	wantResult(t, ann, "recall", `{"page_ids": [1]}`, true, "no earlier conversation")
}

func TestMCPOverTheWholeArchive(t *testing.T) {
	session := newSite(t, serve.Options{}).connectToAll(t)
	wantTools(t, session, "bookmarks recall search")
	wantResult(t, session, "search", `{"query": "kettle"}`, false, `Conversation "ann" [p2: `)
	wantResult(t, session, "search", `{"query": "kettle", "limit": -1}`, true, "give arguments")
	wantResult(t, session, "recall", `{"conversation": "bob", "page_ids": [1]}`, false, "canoe leaks")
	wantResult(t, session, "recall", `{"page_ids": [1]}`, true, "give conversation")
	wantResult(t, session, "bookmarks", `{"conversation": "nobody"}`, true, "no conversation")
}

func TestStdioOutlivesLinesThatAreNoMessages(t *testing.T) {
	const ping = `{"jsonrpc": "2.0", "id": 7, "method": "ping"}`
	lines := strings.Join([]string{"garbage", "", `{"id": 1`, `{"id": 1}`, "[]", " [1]", "[" + ping + "," + ping + "]", ping}, "\n")
	var out strings.Builder
	if err := serve.Stdio(t.Context(), mcp.NewServer(&mcp.Implementation{Name: "test"}, nil), strings.NewReader(lines), &out); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{"-32700": 2, "-32600": 4, `"id":7,"result"`: 1, "\n": 7} {
		if strings.Count(out.String(), part) != want {
			t.Errorf("want %q %d times in %s", part, want, &out)
		}
	}
}
