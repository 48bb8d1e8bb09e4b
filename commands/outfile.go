package commands

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"

	"dogear/internal/disk"
)

// checkOutputs refuses, before any work is done, an output that would replace a source or another
// output, or that has no folder to go in. Empty paths are ignored.
func checkOutputs(sources []string, outputs ...string) error {
	for _, source := range sources {
		matches, _ := filepath.Glob(source)
		sources = append(sources, matches...)
	}
	for _, output := range outputs {
		if output == "" {
			continue
		}
		if slices.ContainsFunc(sources, func(source string) bool { return source != "" && replaces(output, source) }) {
			return usagef("writing %s would replace an input or another output; choose another name", output)
		}
		if !isFolder(filepath.Dir(output)) || isFolder(output) {
			return usagef("cannot write %s; name a file in a folder that exists", output)
		}
		sources = append(sources, output)
	}
	return nil
}

// replaces reports whether output is source, or a file that exists somewhere below it.
func replaces(output, source string) bool {
	if filepath.Clean(output) == filepath.Clean(source) {
		return true
	}
	target, err := os.Stat(source)
	path, _ := filepath.Abs(output)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		var info os.FileInfo
		if info, err = os.Stat(path); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isSpecial(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.Mode().IsRegular()
}

// writeOutput writes a file whole or not at all. A device, pipe or link is written through instead
// of being replaced. An empty path writes nothing.
func writeOutput(path string, fill func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := fill(&content); err != nil {
		return err
	}
	if isSpecial(path) {
		return os.WriteFile(path, content.Bytes(), 0o666)
	}
	return disk.FS{}.WriteFile(path, content.Bytes())
}
