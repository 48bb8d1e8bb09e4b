package pipeline

import (
	"os"
	"runtime"
	"testing"

	"dogear/export"
)

// BenchmarkIndex indexes the file that DOGEAR_CORPUS names, or else a small generated one.
func BenchmarkIndex(b *testing.B) {
	corpus := os.Getenv("DOGEAR_CORPUS")
	if corpus == "" {
		corpus = file(b, chats(0, 20_000, 10))
	}
	info, err := os.Stat(corpus)
	if err != nil {
		b.Fatal(err)
	}
	for _, search := range []string{export.SearchNone, export.SearchFull} {
		b.Run(search, func(b *testing.B) {
			b.SetBytes(info.Size())
			for b.Loop() {
				index(b, Options{
					Inputs: []string{corpus}, Archive: newArchive(b), Workers: runtime.GOMAXPROCS(0), Progress: quiet{},
					Choose: func(o *export.Options) { o.Search = search },
				})
			}
		})
	}
}
