// Package export is the archive: it writes, commits, opens, searches and verifies one.
//
// Files never change once written, and replacing the manifest is the only commit, so a reader that
// follows the manifest always sees a whole state. Each conversation lies whole in one part, and
// every page and bookmark is checked against a checksum before it is returned.
// docs/format.md describes the files.
package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// FormatVersion is the version of the files that this release writes. It changes with their layout,
// and with the terms of the search index; not with how keywords are chosen.
const FormatVersion = 1

const (
	manifestFile = "manifest.json"
	lockFile     = "lock"
	stagingDir   = "staging"
	pagesDir     = "pages"
	bookmarksDir = "bookmarks"
	catalogDir   = "catalog"
	searchDir    = "search"
	notesDir     = "notes"
	cacheDir     = "llm"
	// formatName tells an archive's manifest from any other file of that name.
	formatName = "dogear"
)

// Manifest is one committed state of an archive.
type Manifest struct {
	Format  string `json:"format"`
	Version int    `json:"format_version"`
	// Finished is false from a run's first change to its last.
	Finished bool `json:"finished"`
	// Run counts the finished runs that changed something.
	Run     uint32  `json:"run"`
	Options Options `json:"options"`
	// Shard is "I/N" for an archive that holds one share of its input.
	Shard       string `json:"shard,omitzero"`
	Instruction string `json:"instruction"`
	Tool        Tool   `json:"tool"`
	Parts       []Part `json:"parts"`
	// Notes gives the file that holds each note.
	Notes map[Note]string `json:"notes"`
	Files []File          `json:"files"`
	// Checksum is the SHA-256 of the manifest's bytes before this value.
	Checksum string `json:"checksum"`
}

// Part is a set of whole conversations, in order of id, in one file of each kind.
type Part struct {
	Name string `json:"name"`
	// Family names the part's search folder. It stays when the part is copied without some of its
	// conversations, whose pages remain in the index and are passed over.
	Family string `json:"family"`
	Search string `json:"search"`
	// Indexed is the number of pages that the family began with.
	Indexed int `json:"indexed"`
	Counts
}

func (p Part) pagesPath() string     { return pagesDir + "/" + p.Name + ".parquet" }
func (p Part) bookmarksPath() string { return bookmarksDir + "/" + p.Name + ".jsonl" }
func (p Part) catalogPath() string   { return catalogDir + "/" + p.Name + ".bin" }
func (p Part) searchPath() string    { return searchDir + "/" + p.Family }

// paths lists the part's files.
func (p Part) paths() []string {
	return append([]string{p.pagesPath(), p.bookmarksPath(), p.catalogPath()}, p.searchPaths()...)
}

// searchPaths lists the files that bleve's builder makes.
func (p Part) searchPaths() []string {
	if p.Search == SearchNone {
		return nil
	}
	return []string{p.searchPath() + "/root.bolt", p.searchPath() + "/000000000002.zap"}
}

// File is a file of the archive. Its path is relative, with forward slashes.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// paths lists the files that the parts and notes need.
func (m *Manifest) paths() []string {
	var paths []string
	for _, part := range m.Parts {
		paths = append(paths, part.paths()...)
	}
	for _, path := range m.Notes {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

func (m *Manifest) file(path string) File {
	i, found := slices.BinarySearchFunc(m.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{Path: path}
	}
	return m.Files[i]
}

// Totals adds up the parts.
func (m *Manifest) Totals() (total Counts) {
	for _, part := range m.Parts {
		total.Add(part.Counts, 1)
	}
	return total
}

const checksumKey = `"checksum": "`

func (m Manifest) encode() ([]byte, error) {
	m.Checksum = ""
	data, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return sealed(data), nil
}

// sealed ends a manifest with the checksum of all before it.
func sealed(data []byte) []byte {
	body := data[:min(max(bytes.LastIndex(data, []byte(checksumKey)), 0)+len(checksumKey), len(data))]
	sum := sha256.Sum256(body)
	return append(hex.AppendEncode(slices.Clip(body), sum[:]), "\"\n}\n"...)
}

// IsArchive reports whether dir has an archive's manifest, sound or not.
func IsArchive(dir string) bool {
	_, err := readManifest(dir)
	return err == nil || !errors.Is(err, ErrNotArchive)
}

func readManifest(dir string) (*Manifest, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is %w: there is no such folder; dogear index INPUT -o %s makes one", dir, ErrNotArchive, dir)
	}
	data, err := readFile(dir, manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is %w: it has no %s", dir, ErrNotArchive, manifestFile)
	}
	if err != nil {
		return nil, err
	}
	return decodeManifest(dir, data)
}

func decodeManifest(dir string, data []byte) (*Manifest, error) {
	var m Manifest
	err := json.Unmarshal(data, &m)
	switch {
	case m.Format != formatName && !exists(filepath.Join(dir, catalogDir)):
		return nil, fmt.Errorf("%s is %w: its %s is another program's", dir, ErrNotArchive, manifestFile)
	case m.Version > FormatVersion:
		return nil, fmt.Errorf("%s is too new: it has format %d, and this dogear reads up to format %d; upgrade dogear", dir, m.Version, FormatVersion)
	case err == nil && m.Version < 1 && bytes.Contains(data, []byte(`"format_version"`)):
		return nil, fmt.Errorf("%s is too old: format %d is from before any release; index its input again into a new archive", dir, m.Version)
	case err != nil:
		return nil, damaged(dir, manifestFile, err)
	case !bytes.Equal(sealed(data), data):
		return nil, damaged(dir, manifestFile, errChecksum)
	}
	for _, path := range m.paths() {
		if !fs.ValidPath(path) || !filepath.IsLocal(path) || m.file(path).SHA256 == "" {
			return nil, damaged(dir, manifestFile, fmt.Errorf("it does not list %q as a file of the archive", path))
		}
	}
	return &m, nil
}
