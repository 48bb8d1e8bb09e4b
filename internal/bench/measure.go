package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// job is one command to time.
type job struct {
	name    string
	command []string
	output  string // a folder that it writes, removed before each run
	from    string // an archive that output starts as
}

type result struct {
	name      string
	wall, cpu float64 // seconds
	peak      int64   // resident bytes of the largest process
	output    int64   // bytes
}

// measure runs the jobs in turn, round after round, so that a drift in the machine's speed falls on
// all alike. It gives each job's run of median time, with the highest peak of any run.
func (b *bench) measure(ctx context.Context, jobs ...job) ([]result, error) {
	runs := make([][]result, len(jobs))
	for round := range b.runs {
		for i, j := range jobs {
			r, err := j.run(ctx)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", j.name, err)
			}
			fmt.Fprintf(b.stderr, "%d/%d %s: %s\n", round+1, b.runs, j.name, seconds(r.wall))
			runs[i] = append(runs[i], r)
		}
	}
	medians := make([]result, len(jobs))
	for i := range jobs {
		medians[i] = median(runs[i])
	}
	return medians, nil
}

func median(runs []result) result {
	slices.SortFunc(runs, func(a, b result) int { return cmp.Compare(a.wall, b.wall) })
	middle := runs[len(runs)/2]
	for _, r := range runs {
		middle.peak = max(middle.peak, r.peak)
	}
	return middle
}

func (j job) run(ctx context.Context) (result, error) {
	if err := os.RemoveAll(j.output); err != nil {
		return result{}, err
	}
	if j.from != "" {
		if err := linkTree(j.from, j.output); err != nil {
			return result{}, err
		}
	}
	r, err := execute(ctx, nil, j.command...)
	r.name, r.output = j.name, sizeOf(j.output)
	return r, err
}

// execute runs a command to its end. Any exit code but 0 is an error: a run that rejected its input
// would look fast. A nil stdout is the null device.
func execute(ctx context.Context, stdout io.Writer, command ...string) (result, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return result{}, fmt.Errorf("%.200s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	state := cmd.ProcessState
	return result{wall: time.Since(start).Seconds(), cpu: (state.UserTime() + state.SystemTime()).Seconds(), peak: peakMemory(state)}, nil
}

// linkTree copies an archive by hard links, which is safe as its files never change, and leaves no
// unwritten data for the timed command's first sync to wait on.
func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}

// sizeOf is the size of a file or of all that a folder holds, and 0 if there is none.
func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size
}
