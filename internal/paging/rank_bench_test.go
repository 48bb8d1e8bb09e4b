package paging

import (
	"cmp"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/compare/probe"
	"dogear/internal/search"
)

// BenchmarkQuery reports how often a query alone finds a page with evidence, beside textbook BM25.
// DOGEAR_BENCH_ARCHIVE names an archive, and DOGEAR_BENCH_PROBES its probes.
func BenchmarkQuery(b *testing.B) {
	dir, path := os.Getenv("DOGEAR_BENCH_ARCHIVE"), os.Getenv("DOGEAR_BENCH_PROBES")
	if dir == "" || path == "" {
		b.Skip("set DOGEAR_BENCH_ARCHIVE and DOGEAR_BENCH_PROBES")
	}
	archive, err := export.Open(dir)
	if err != nil {
		b.Fatal(err)
	}
	defer archive.Close()
	library, rankers := NewLibrary(archive, Options{}), map[probe.Text]*search.Ranker{}
	var probes []probe.Probe
	err = probe.EachLine(path, func(_ ingest.Place, line []byte) error {
		var p probe.Probe
		unreadable := json.Unmarshal(line, &p)
		memory, unknown := library.Memory(string(p.ConversationID))
		if err := cmp.Or(unreadable, unknown); err != nil {
			return err
		}
		probes, rankers[p.ConversationID] = append(probes, p), memory.Ranker()
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Run("recall", func(b *testing.B) { reportHits(b, probes, rankers, (*search.Ranker).Rank) })
	b.Run("bm25", func(b *testing.B) { reportHits(b, probes, rankers, (*search.Ranker).BM25) })
}

func reportHits(b *testing.B, probes []probe.Probe, rankers map[probe.Text]*search.Ranker, rank func(*search.Ranker, string, int) []search.Hit) {
	var atPlace [searchedPages]float64
	for b.Loop() {
		clear(atPlace[:])
		for _, p := range probes {
			place := slices.IndexFunc(rank(rankers[p.ConversationID], p.Question, searchedPages), func(hit search.Hit) bool {
				return slices.ContainsFunc(p.EvidenceTurns, func(turn int) bool { return hit.FirstTurn <= turn && turn < hit.End() })
			})
			if place >= 0 {
				atPlace[place] += 100 / float64(len(probes))
			}
		}
	}
	b.ReportMetric(atPlace[0], "hit@1")
	b.ReportMetric(atPlace[0]+atPlace[1]+atPlace[2], "hit@3")
}
