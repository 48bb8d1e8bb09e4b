package serve_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"dogear/internal/serve"
)

type accessLog struct {
	mu    sync.Mutex
	lines strings.Builder
}

func (l *accessLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.Write(line)
}

func (l *accessLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.String()
}

func TestLogAndMetricsCountRequestsAndHoldNoText(t *testing.T) {
	log := &accessLog{}
	s := newSite(t, serve.Options{Log: log})
	s.expect(t, "/v1/recall?conversation=ann", `{"query":"kettle"}`, 200, "kettle")
	s.expect(t, "/v1/recall?conversation=a%0Ab", `{"query":"kettle"}`, 404, "")
	s.expect(t, "/v1/search?query=kettle", "", 200, "kettle")
	s.expect(t, "/v1/search?query=kettle", "", 403, "", "Host", "other.example")
	s.expect(t, "/kettle", "", 404, "")
	metrics := s.expect(t, "/metrics", "", 200, `dogear_http_request_duration_seconds_count{route="/v1/recall"} 2`)
	s.Close()

	var got []string
	for line := range strings.Lines(log.String()) {
		var entry struct {
			Time                time.Time
			Route, Conversation string
			Status              int
			Duration            *float64 `json:"duration_ms"`
		}
		if err := json.Unmarshal([]byte(line), &entry, json.MatchCaseInsensitiveNames(true)); err != nil || entry.Time.IsZero() || entry.Duration == nil {
			t.Fatalf("%s: %v", line, err)
		}
		got = append(got, fmt.Sprintf("%s %q %d", entry.Route, entry.Conversation, entry.Status))
		counter := fmt.Sprintf(`dogear_http_requests_total{route=%q,status="%d"} 1`, entry.Route, entry.Status)
		if entry.Route != "/metrics" && !strings.Contains(metrics, counter) {
			t.Errorf("the metrics lack %s", counter)
		}
	}
	want := []string{`/v1/recall "ann" 200`, `/v1/recall "a\nb" 404`, `/v1/search "" 200`, `/v1/search "" 403`, `other "" 404`, `/metrics "" 200`}
	if !slices.Equal(got, want) {
		t.Errorf("logged %q", got)
	}
	if strings.Contains(log.String()+metrics, "kettle") || strings.Contains(metrics, `"ann"`) {
		t.Errorf("text, a query or an id shows in\n%s%s", log, metrics)
	}
}
