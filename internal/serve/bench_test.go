package serve_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dogear/export"
	"dogear/internal/serve"
)

const benchClients = 8

// BenchmarkRecall times recalls over HTTP, with the access log going to a file and the clients in the
// same process. It reads the archive that DOGEAR_BENCH_ARCHIVE names, or else the sample.
func BenchmarkRecall(b *testing.B) {
	dir := os.Getenv("DOGEAR_BENCH_ARCHIVE")
	if dir == "" {
		dir = filepath.Join(b.TempDir(), "a")
		run(b, "", "index", "../../testdata/support.jsonl", "-o", dir)
	}
	byConversation, byPage := benchCalls(b, openLibrary(b, dir).Archive())
	b.Run("any-conversation", func(b *testing.B) { benchRecall(b, dir, byConversation, false) })
	b.Run("any-conversation-with-query", func(b *testing.B) { benchRecall(b, dir, byConversation, true) })
	b.Run("any-page", func(b *testing.B) { benchRecall(b, dir, byPage, false) })
}

type benchCall struct {
	id      string
	page    int
	keyword string
}

// benchCalls lists one page of each conversation, and every page, which favours long conversations.
func benchCalls(b *testing.B, archive *export.Archive) (byConversation, byPage []benchCall) {
	dice := rand.New(rand.NewPCG(1, 1))
	for line, err := range archive.Lines("") {
		if err != nil {
			b.Fatal(err)
		}
		for _, entry := range line.Pages {
			byPage = append(byPage, benchCall{line.ConversationID, entry.Page, entry.Keywords[0]})
		}
		byConversation = append(byConversation, byPage[len(byPage)-1-dice.IntN(len(line.Pages))])
	}
	return byConversation, byPage
}

func benchRecall(b *testing.B, dir string, calls []benchCall, withQuery bool) {
	log, err := os.Create(filepath.Join(b.TempDir(), "access.log"))
	if err != nil {
		b.Fatal(err)
	}
	defer log.Close()
	server := httptest.NewServer(serve.Handler(openLibrary(b, dir), serve.Options{Log: log}))
	defer server.Close()
	server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = benchClients
	waits := make([]time.Duration, b.N)
	var clients sync.WaitGroup
	b.ResetTimer()
	for client := range benchClients {
		clients.Go(func() {
			dice := rand.New(rand.NewPCG(2, uint64(client)))
			for i := client; i < b.N; i += benchClients {
				start := time.Now()
				if err := calls[dice.IntN(len(calls))].send(server, withQuery); err != nil {
					b.Error(err)
					return
				}
				waits[i] = time.Since(start)
			}
		})
	}
	clients.Wait()
	slices.Sort(waits)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "recalls/s")
	b.ReportMetric(waits[b.N*99/100].Seconds()*1000, "p99-ms")
}

func (c benchCall) send(server *httptest.Server, withQuery bool) error {
	if !withQuery {
		c.keyword = ""
	}
	arguments := fmt.Sprintf(`{"page_ids": [%d], "query": %q}`, c.page, c.keyword)
	reply, err := server.Client().Post(server.URL+"/v1/recall?conversation="+url.QueryEscape(c.id), "application/json", strings.NewReader(arguments))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if !strings.Contains(string(body), `"failed":false`) {
		return fmt.Errorf("got %s %s", reply.Status, body)
	}
	return err
}
