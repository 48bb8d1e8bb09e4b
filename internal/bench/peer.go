package main

import (
	"context"
	"fmt"
)

// peer times dogear and peer.py on the same corpus.
func (b *bench) peer(ctx context.Context) error {
	corpus, out := b.inputs[0], b.path("out")
	peer := func(name string, flags ...string) job {
		return job{name: name, output: out, command: append([]string{b.python, b.path("peer.py"), corpus, out}, flags...)}
	}
	r, err := b.measure(ctx,
		peer("peer without search"), b.index("dogear --search none", corpus, "--search", "none"),
		peer("peer with search", "--search"), b.index("dogear", corpus),
		b.index("dogear --workers 1", corpus, "--workers", "1"), b.index("dogear --workers 2", corpus, "--workers", "2"))
	if err != nil {
		return err
	}
	b.printSetting()
	size := float64(sizeOf(corpus))
	b.printTable("Run", r, "MB/s", func(r result) string { return fmt.Sprintf("%.0f", size/1e6/r.wall) })
	fmt.Fprintf(b.stdout, `- Without search: %.2f times the peer's speed, and %.0f%% of its output.
- With search: %.2f times the peer's speed, and %.0f%% of its output.
- Two workers: %.2f times the speed of one.
- The peer runs one process a core; its peak memory is that of the largest.
`, r[0].wall/r[1].wall, percent(r[1].output, r[0].output), r[2].wall/r[3].wall, percent(r[3].output, r[2].output), r[4].wall/r[5].wall)
	return nil
}

func percent[N int64 | float64](part, whole N) float64 { return 100 * float64(part) / float64(whole) }
