package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
)

// Inputs are made by a child process. A child's peak memory starts from its parent's, so this
// process has to stay small.
//
//go:embed *.py
var scripts embed.FS

type bench struct {
	binary, python, dir, only string
	runs, copies              int
	inputs                    []string
	stdout, stderr            io.Writer
}

// setUp makes the working folder, with the scripts and a static binary in it.
func (b *bench) setUp(ctx context.Context) (cleanUp func(), err error) {
	dir, err := os.MkdirTemp(b.dir, "dogear-bench-")
	if err != nil {
		return func() {}, err
	}
	b.dir, cleanUp = dir, func() { os.RemoveAll(dir) }
	if err := os.CopyFS(dir, scripts); err != nil || b.binary != "" {
		return cleanUp, err
	}
	b.binary = b.path("dogear.exe")
	build := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "dogear")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), b.stderr
	return cleanUp, build.Run()
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) dogear(args ...string) []string { return append([]string{b.binary}, args...) }

// index is the job of making a new archive of input.
func (b *bench) index(name, input string, flags ...string) job {
	out := b.path("out")
	return job{name: name, output: out, command: b.dogear(append([]string{"index", input, "-o", out}, flags...)...)}
}

// makeInputs runs a task of inputs.py on the corpus, which writes into the working folder.
func (b *bench) makeInputs(ctx context.Context, task string) error {
	_, err := execute(ctx, io.Discard, b.python, b.path("inputs.py"), task, b.inputs[0], b.dir)
	return err
}

// corpus lets dogear read the inputs, and turns its export into conversations again.
func (b *bench) corpus(ctx context.Context) error {
	archive := b.path("corpus.dogear")
	if _, err := execute(ctx, io.Discard, b.dogear(append([]string{"index", "--search", "none", "-o", archive, "--"}, b.inputs...)...)...); err != nil {
		return err
	}
	pages, err := os.Create(b.path("pages.jsonl"))
	if err != nil {
		return err
	}
	defer pages.Close()
	if _, err := execute(ctx, pages, b.dogear("export", archive)...); err != nil {
		return err
	}
	_, err = execute(ctx, b.stdout, b.python, b.path("inputs.py"), "scale", pages.Name(), strconv.Itoa(b.copies))
	return err
}

func (b *bench) printSetting() {
	fmt.Fprintf(b.stdout, "%s, %s; %d cores, %s/%s; median of %d runs.\n\n",
		filepath.Base(b.inputs[0]), megabytes(sizeOf(b.inputs[0])), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, b.runs)
}

// printTable shows results, with one more column if extra is not nil.
func (b *bench) printTable(title string, results []result, heading string, extra func(result) string) {
	t := table.NewWriter()
	header := table.Row{title, "Time", "CPU", "Peak memory", "Output"}
	if extra != nil {
		header = append(header, heading)
	}
	t.AppendHeader(header)
	for _, r := range results {
		row := table.Row{r.name, seconds(r.wall), seconds(r.cpu), megabytes(r.peak), megabytes(r.output)}
		if extra != nil {
			row = append(row, extra(r))
		}
		t.AppendRow(row)
	}
	fmt.Fprint(b.stdout, t.RenderMarkdown(), "\n\n")
}

func seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.0f ms", 1000*s)
	}
	return fmt.Sprintf("%.2f s", s)
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(bytes)/1e6), ".0") + " MB"
}
