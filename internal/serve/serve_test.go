package serve_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/commands"
	"dogear/export"
	"dogear/internal/paging"
	"dogear/internal/serve"
)

const secret = "sk-proj-Zq81LmXv02RtYb73KdWn54HsPa96JcEf"

// oddIDs are ids that a path, or a careless client, would mangle.
var oddIDs = []string{"..", "/", "a/b c#1?x=2&y+z%41", "会話"}

func chat(id string, turns ...string) string {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	record := struct {
		ID       string    `json:"id"`
		Messages []message `json:"messages"`
	}{ID: id}
	for _, turn := range turns {
		record.Messages = append(record.Messages, message{"user", turn})
	}
	line, _ := json.Marshal(record)
	return string(line) + "\n"
}

var annTurns = []string{"My order ZX4417 is delayed.", "The kettle rejects the key " + secret, "Order ZX4417 was refunded."}

func run(t testing.TB, stdin string, args ...string) {
	t.Helper()
	var stderr bytes.Buffer
	if code := commands.Run(append([]string{"dogear"}, args...), strings.NewReader(stdin), io.Discard, &stderr); code != 0 {
		t.Fatalf("dogear %s: exit code %d: %s", args, code, &stderr)
	}
}

func openLibrary(t testing.TB, dir string) *paging.Library {
	t.Helper()
	archive, err := export.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { archive.Close() })
	return paging.NewLibrary(archive, paging.Options{})
}

// site is a server over a small archive with one turn a page.
type site struct {
	*httptest.Server
	dir     string
	library *paging.Library
}

func newSite(t *testing.T, o serve.Options) site {
	t.Helper()
	dir, input := filepath.Join(t.TempDir(), "a"), chat("ann", annTurns...)+chat("bob", "Bob's canoe leaks.")
	for i, id := range oddIDs {
		input += chat(id, fmt.Sprint("oddity number ", i))
	}
	run(t, input, "index", "-", "-o", dir, "--pages", "fixed:1")
	return siteOf(t, dir, o)
}

func siteOf(t *testing.T, dir string, o serve.Options) site {
	t.Helper()
	library := openLibrary(t, dir)
	server := httptest.NewServer(serve.Handler(library, o))
	t.Cleanup(server.Close)
	return site{server, dir, library}
}

// expect sends a GET, or a POST if there is a body, and checks the status and some of the reply.
// header holds names and values in turn.
func (s site) expect(t *testing.T, path, body string, status int, holds string, header ...string) string {
	t.Helper()
	request := httptest.NewRequest(http.MethodGet, s.URL+path, strings.NewReader(body))
	request.RequestURI = ""
	if body != "" {
		request.Method = http.MethodPost
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := s.Client().Do(request)
	if err != nil {
		t.Errorf("%s: %v", path, err)
		return ""
	}
	defer reply.Body.Close()
	got, _ := io.ReadAll(reply.Body)
	if reply.StatusCode != status || !bytes.Contains(got, []byte(holds)) {
		t.Errorf("%s %v: got %d %s\nwant %d and %q", path, header, reply.StatusCode, got, status, holds)
	}
	return string(got)
}

func TestAPI(t *testing.T) {
	s := newSite(t, serve.Options{})
	for _, c := range []struct {
		path, body string
		status     int
		holds      string
	}{
		{"/healthz", "", 200, `"ok"`},
		{"/", "", 200, "<title>dogear</title>"},
		{"/v1/conversations?after=ann&limit=1", "", 200, `{"conversations":[{"conversation_id":"bob","pages":1,"turns":1,`},
		{"/v1/conversations?limit=5", "", 200, `"more":true`},
		{"/v1/conversations?limit=6", "", 200, `"more":false`},
		{"/v1/conversations?limit=0", "", 400, "limit must be"},
		{"/v1/bookmarks?conversation=ann", "", 200, `"page":3`},
		{"/v1/bookmarks?conversation=nobody", "", 404, "no conversation"},
		{"/v1/bookmarks", "", 400, "give one conversation"},
		{"/v1/bookmarks?conversation=ann&conversation=bob", "", 400, "give one conversation"},
		{"/v1/pages?conversation=ann", "", 200, `"later":[{"page":3,`},
		{"/v1/pages?conversation=ann&from=9", "", 200, `{"pages":[],"last_page":3}`},
		{"/v1/context?conversation=ann&for=gemini", "", 200, "The kettle rejects"},
		{"/v1/context?conversation=ann&active=0&for=text", "", 200, "\n[p3: "},
		{"/v1/context?conversation=nobody&missing_ok=true", "", 200, "no earlier conversation"},
		{"/v1/context?conversation=ann&budget=9", "", 400, "at least"},
		{"/v1/context?conversation=ann&for=fax", "", 400, "openai"},
		{"/v1/recall?conversation=ann", `{"page_ids":[2],"query":"refunded"}`, 200, `"pages":[2],"suggested":[3],"failed":false`},
		{"/v1/recall?conversation=ann", `{"page_ids":[9]}`, 200, `"failed":true`},
		{"/v1/recall?conversation=ann", strings.Repeat(" ", 1<<20+1), 413, "too large"},
		{"/v1/search?query=kettle", "", 200, `"snippet":"The kettle rejects`},
		{"/v1/search?query=canoe&conversation=ann", "", 200, `{"hits":[],"more":false}`},
		{"/v1/search?query=canoe&conversation=", "", 400, "conversation is empty"},
		{"/v1/search?query=canoe&conversation=ann;x", "", 400, "malformed"},
		{"/v1/search?query=canoe&conversation_id=ann", "", 400, "takes query, conversation, limit"},
		{"/v1/context?conversation=ann&missing_ok=yes", "", 400, "true or false"},
		{"/v1/search?query=order&limit=1", "", 200, `]}],"more":true`},
		{"/v1/search?query=order&limit=2", "", 200, `"more":false`},
		{"/v1/search?query=order&where=brand=Acme", "", 400, "has no attributes"},
		{"/v1/attributes", "", 200, `{"fields":[]}`},
		{"/v1/search", "", 400, "give a query"},
	} {
		if got := s.expect(t, c.path, c.body, c.status, c.holds); strings.Contains(got, secret) {
			t.Errorf("%s gave the secret away", c.path)
		}
	}
	for i, id := range oddIDs {
		s.expect(t, "/v1/recall?conversation="+url.QueryEscape(id), `{"page_ids":[1]}`, 200, fmt.Sprint("oddity number ", i))
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := newSite(t, serve.Options{})
	const path = "/v1/conversations"
	for _, host := range []string{"other.example", "localhost.other.example", "127.0.0.1.other.example:80"} {
		s.expect(t, path, "", 403, "Host", "Host", host)
	}
	for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:1"} {
		s.expect(t, path, "", 403, "Origin", "Origin", origin)
	}
	s.expect(t, path, "", 200, "ann", "Origin", s.URL)
	s.expect(t, path, "", 200, "ann", "Host", "localhost:7433")
	s.expect(t, path, "", 200, "ann", "Host", "[::1]:7433")
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := serve.Listen(address, serve.Options{}); !errors.Is(err, serve.ErrNeedsToken) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestUpdatesAndForgetShowAtOnceWithNoError(t *testing.T) {
	s := newSite(t, serve.Options{})
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	readers.Go(func() {
		for ctx.Err() == nil && !t.Failed() {
			s.expect(t, "/v1/recall?conversation=ann", `{"page_ids":[1]}`, 200, "is delayed")
			s.expect(t, "/v1/search?query=kettle", "", 200, "The kettle rejects")
		}
	})
	turns := []string{"Bob's canoe leaks."}
	for page := 2; page <= 5; page++ {
		turns = append(turns, fmt.Sprint("Patch number ", page))
		run(t, chat("bob", turns...), "index", "-", "-o", s.dir)
		s.expect(t, "/v1/recall?conversation=bob", fmt.Sprintf(`{"page_ids":[%d]}`, page), 200, turns[page-1])
	}
	s.expect(t, "/v1/conversations?id_contains=OB", "", 200, `"bob"`)
	run(t, "", "forget", s.dir, "bob")
	run(t, chat("Toby", "Hello")+chat("İZMİR-ΟΔΟΣ", "Merhaba"), "index", "-", "-o", s.dir)
	s.expect(t, "/v1/conversations?id_contains=izmir-οδος", "", 200, "İZMİR")
	if got := s.expect(t, "/v1/conversations?id_contains=OB", "", 200, `"Toby"`); strings.Contains(got, "bob") {
		t.Errorf("a forgotten id is listed: %s", got)
	}
	s.expect(t, "/v1/recall?conversation=bob", `{"page_ids":[1]}`, 404, "no conversation")
	s.expect(t, "/v1/search?query=canoe", "", 200, `{"hits":[],"more":false}`)
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	listener, err := serve.Listen("127.0.0.1:0", serve.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended, closed := make(chan error), make(chan struct{})
	go func() {
		ended <- serve.Run(ctx, watchedListener{listener, sync.OnceFunc(func() { close(closed) })}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			stop()
			<-closed
			fmt.Fprint(w, "finished")
		}))
	}()
	reply, err := http.Get("http://" + listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if body, _ := io.ReadAll(reply.Body); string(body) != "finished" || <-ended != nil {
		t.Errorf("got %q, or Run failed", body)
	}
}

type watchedListener struct {
	net.Listener
	onClose func()
}

func (l watchedListener) Close() error {
	defer l.onClose()
	return l.Listener.Close()
}
