package commands

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows a bar with the rate and the time left on a terminal, and nothing elsewhere.
// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
type progress struct {
	stderr   io.Writer
	terminal bool

	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newProgress(stderr io.Writer) *progress {
	file, isFile := stderr.(*os.File)
	return &progress{stderr: stderr, terminal: isFile && term.IsTerminal(int(file.Fd()))}
}

func (p *progress) Begin(stage string, totalBytes int64) {
	if p.clear(); !p.terminal {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bar = progressbar.NewOptions64(max(totalBytes, 1),
		progressbar.OptionSetWriter(p.stderr), progressbar.OptionSetDescription(stage),
		progressbar.OptionShowBytes(true), progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
}

func (p *progress) Add(bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Add64(bytes)
	}
}

// notify prints a line above the bar.
func (p *progress) notify(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	fmt.Fprintln(p.stderr, printable(message))
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
