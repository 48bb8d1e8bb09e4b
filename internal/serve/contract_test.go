package serve_test

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/internal/serve"
)

type operation struct {
	Parameters []struct {
		Name string `json:"name"`
		Ref  string `json:"$ref"`
	} `json:"parameters"`
}

func TestEveryDescribedRouteIsGuardedAndTakesItsParametersAlone(t *testing.T) {
	s := siteOf(t, indexTickets(t), serve.Options{Token: "open-sesame"})
	var description struct {
		Paths map[string]map[string]operation `json:"paths"`
	}
	if err := json.Unmarshal([]byte(s.expect(t, "/openapi.json", "", 200, "/metrics")), &description); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{"conversation": "c-1042", "query": "stove", "where": "brand=Larkspur", "for": "responses", "budget": "900"}
	header := []string{"Authorization", "Bearer open-sesame", "Host", "memory.example", "Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
	for route, methods := range description.Paths {
		body, query := "", url.Values{}
		if _, posted := methods["post"]; posted {
			body = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
		}
		for _, parameter := range append(methods["get"].Parameters, methods["post"].Parameters...) {
			name := cmp.Or(parameter.Name, path.Base(parameter.Ref))
			query.Set(name, cmp.Or(values[name], "1"))
		}
		target := route + "?" + query.Encode()
		s.expect(t, target, body, 200, "{", header...)
		_, taken, _ := strings.Cut(s.expect(t, target+"&colour=red", body, 400, "colour", header...), "takes ")
		if len(strings.Split(taken, ",")) != max(len(query), 1) {
			t.Errorf("%s takes %s, but is described with %v", route, taken, query)
		}
		if route == "/healthz" {
			s.expect(t, target, "", 200, "ok")
			continue
		}
		s.expect(t, target, body, 401, "Bearer")
		s.expect(t, target, body, 401, "Bearer", "Authorization", "Bearer open-sesam")
	}
}

func TestErrorsNameNoPathAndNoOtherConversation(t *testing.T) {
	log := &accessLog{}
	s := newSite(t, serve.Options{Log: log})
	all, ann := s.connectToAll(t), s.connect(t, "ann")
	said := []string{
		s.expect(t, "/v1/bookmarks?conversation=nobody", "", 404, "no conversation"),
		s.expect(t, "/v1/search?query=x&conversation=nobody", "", 404, "no conversation"),
		wantResult(t, all, "recall", `{"conversation": "nobody"}`, true, "no conversation"),
	}
	run(t, "", "index", "-o", s.dir, "--search", "none")
	said = append(said, s.expect(t, "/v1/search?query=kettle", "", 409, "no search index"), wantResult(t, all, "search", `{"query": "kettle"}`, true, "no search index"))
	s.expect(t, "/v1/search?query=kettle&conversation=ann", "", 200, "The kettle")
	if err := os.WriteFile(filepath.Join(s.dir, "manifest.json"), []byte("torn"), 0o666); err != nil {
		t.Fatal(err)
	}
	said = append(said, s.expect(t, "/v1/context?conversation=ann", "", 500, "dogear verify"), wantResult(t, ann, "bookmarks", `{}`, true, "dogear verify"))
	for _, message := range said {
		if strings.Contains(message, s.dir) || strings.Contains(message, "bob") {
			t.Errorf("a client was told %s", message)
		}
	}
	if !strings.Contains(log.String(), "manifest.json") {
		t.Errorf("the log lacks the cause of the 500:\n%s", log)
	}
}

func TestReachIsAHeaderOfPlainASCII(t *testing.T) {
	s := newSite(t, serve.Options{})
	run(t, `{"id": "cy", "messages": [{"id": "é\n🛶", "role": "user", "content": "Hello", "timestamp": "2026-03-02T09:00:00Z"}]}`, "index", "-", "-o", s.dir)
	reply, err := s.Client().Get(s.URL + "/v1/context?conversation=cy&ticket=a&ticket=b")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	const none = `{"turns":0,"last_message_id":"","last_time":null}`
	const want = `{"turns":1,"last_message_id":"\u00e9\n\ud83d\udef6","last_time":"2026-03-02T09:00:00Z","tickets":{"a":` + none + `,"b":` + none + `}}`
	if got := reply.Header.Get("Dogear-Reach"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
