package llm

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dogear/internal/disk"
)

// The Batch API's limits on one file.
const (
	batchRequests = 50_000
	batchBytes    = 200_000_000
)

// spool keeps request lines in a temporary file, so that memory does not grow with their text.
type spool struct {
	file  *os.File
	size  int64
	lines []spooled
}

type spooled struct {
	id           string
	offset, size int64
}

func idsOf(lines []spooled) []string {
	ids := make([]string, len(lines))
	for i, line := range lines {
		ids[i] = line.id
	}
	return ids
}

func (s *spool) add(files disk.FS, dir, id string, line []byte) (err error) {
	if s.file == nil {
		if err := files.MkdirAll(dir); err != nil {
			return err
		}
		if s.file, err = os.CreateTemp(dir, "spool-*"+disk.TempSuffix); err != nil {
			return err
		}
		// Where an open file can lose its name, a kill then leaves no chat text behind.
		_ = os.Remove(s.file.Name())
	}
	if _, err := s.file.Write(line); err != nil {
		return fmt.Errorf("keeping a request for its batch: %w", err)
	}
	s.lines = append(s.lines, spooled{id, s.size, int64(len(line))})
	s.size += int64(len(line))
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

func sizeOf(lines []spooled) (size int64) {
	for _, line := range lines {
		size += line.size
	}
	return size
}

// sorted gives each line once, in the order of ids, so that files do not depend on timing.
func (s *spool) sorted() []spooled {
	slices.SortFunc(s.lines, func(a, b spooled) int { return strings.Compare(a.id, b.id) })
	s.lines = slices.CompactFunc(s.lines, func(a, b spooled) bool { return a.id == b.id })
	return s.lines
}

// split deals lines into files within the limits.
func split(lines []spooled, mostLines int, mostBytes int64) (files [][]spooled) {
	for len(lines) > 0 {
		file := firstFile(lines, mostLines, mostBytes)
		files, lines = append(files, file), lines[len(file):]
	}
	return files
}

// firstFile takes as many lines as fit the limits, and at least one.
func firstFile(lines []spooled, mostLines int, mostBytes int64) []spooled {
	taken, size := 1, lines[0].size
	for taken < min(len(lines), mostLines) && size+lines[taken].size <= mostBytes {
		size += lines[taken].size
		taken++
	}
	return lines[:taken]
}

// content reads the lines of one file.
func (s *spool) content(lines []spooled) ([]byte, error) {
	content := make([]byte, sizeOf(lines))
	rest := content
	for _, line := range lines {
		if _, err := io.ReadFull(io.NewSectionReader(s.file, line.offset, line.size), rest[:line.size]); err != nil {
			return nil, err
		}
		rest = rest[line.size:]
	}
	return content, nil
}

func requestFileName(index int) string { return fmt.Sprintf("requests-%04d.jsonl", index+1) }

// writeRequests leaves the pending requests in RequestsDir, and none of an earlier run's.
func (c *Client) writeRequests(requests *spool) error {
	dir, files := c.config.RequestsDir, split(requests.sorted(), batchRequests, batchBytes)
	for i, lines := range files {
		content, err := requests.content(lines)
		if err == nil {
			err = c.config.FS.WriteFile(filepath.Join(dir, requestFileName(i)), content)
		}
		if err != nil {
			return fmt.Errorf("writing requests: %w", err)
		}
	}
	if len(files) > 0 {
		c.notify("wrote %s to %s in %s; give their results to --llm-results", count(len(requests.lines), "request"), count(len(files), "file"), dir)
	}
	for i := len(files); ; i++ {
		stale := filepath.Join(dir, requestFileName(i))
		if !exists(stale) {
			return nil
		}
		if err := c.config.FS.RemoveAll(stale); err != nil {
			return err
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
