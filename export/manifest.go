// Package export is the archive's format: it writes parts, commits them and reads them back.
//
// Files never change once written, and replacing the manifest is the only commit, so a reader that
// follows the manifest always sees a whole state. Each conversation lies whole in one part, and
// every page and bookmark is checked against a checksum before it is returned.
// docs/format.md describes the files. The packages below this one forget, merge and verify.
package export

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/ingest"
)

// FormatVersion is the version of the files that this release writes. It changes with their layout,
// and with the terms of the search index; not with how keywords are chosen.
const FormatVersion = 2

const (
	manifestFile = "manifest.json"
	lockFile     = "lock"
	stagingDir   = "staging"
	pagesDir     = "pages"
	bookmarksDir = "bookmarks"
	catalogDir   = "catalog"
	searchDir    = "search"
	wordsDir     = "words"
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
	// Run counts the finished commands that changed something.
	Run     uint32  `json:"run"`
	Options Options `json:"options"`
	// Shard is "I/N" for an archive that holds one share of its input.
	Shard string `json:"shard,omitzero"`
	// Replaces is set once a run has been given --replace. A merge then takes this archive's edits.
	Replaces bool `json:"replaces,omitzero"`
	// MigratedUpTo is the latest time among the fingerprints of MigratedNote.
	MigratedUpTo ingest.Time `json:"migrated_up_to,omitzero"`
	// Instruction and Tool are what to give a model, for runtimes that read the archive by themselves.
	Instruction string         `json:"instruction"`
	Tool        jsontext.Value `json:"tool,omitzero"`
	Parts       []Part         `json:"parts"`
	// Notes gives the file that holds each note.
	Notes map[Note]string `json:"notes"`
	Files []File          `json:"files"`
	// Checksum is the SHA-256 of the manifest's bytes before this value.
	Checksum string `json:"checksum"`
}

// Part is a set of whole conversations, in order of id, in one file of each kind.
type Part struct {
	Name string `json:"name"`
	// Family names the part's search folder in format 1.
	Family string `json:"family,omitzero"`
	Search string `json:"search"`
	// Changed is the last run in which one of the part's conversations changed.
	Changed uint32 `json:"changed"`
	Counts
}

// PagesPath gives the path of the part's pages file inside the archive.
func (p Part) PagesPath() string { return pagesDir + "/" + p.Name + ".parquet" }

// WordsPath gives the path of the words file that the part has under SearchFull.
func (p Part) WordsPath() string { return wordsDir + "/" + p.Name + ".parquet" }

// SearchPath gives the folder of the part's bleve index, which it has unless under SearchNone.
func (p Part) SearchPath() string { return searchDir + "/" + cmp.Or(p.Family, p.Name) }

func (p Part) bookmarksPath() string { return bookmarksDir + "/" + p.Name + ".jsonl" }

// CatalogPath gives the path of the part's catalog.
func (p Part) CatalogPath() string { return catalogDir + "/" + p.Name + ".bin" }

// paths lists the files that every part has.
func (p Part) paths() []string { return []string{p.PagesPath(), p.bookmarksPath(), p.CatalogPath()} }

// File is a file of the archive. Its path is relative, with forward slashes.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// FilesOf lists a part's files.
func (m *Manifest) FilesOf(p Part) (files []File) {
	for _, prefix := range append(p.paths(), p.WordsPath(), p.SearchPath()+"/") {
		for i := m.position(prefix); i < len(m.Files) && strings.HasPrefix(m.Files[i].Path, prefix); i++ {
			files = append(files, m.Files[i])
		}
	}
	return files
}

// File describes the file at a path. Of one that the manifest does not list it gives only the path.
func (m *Manifest) File(path string) File {
	if i := m.position(path); i < len(m.Files) && m.Files[i].Path == path {
		return m.Files[i]
	}
	return File{Path: path}
}

func (m *Manifest) position(path string) int {
	return sort.Search(len(m.Files), func(i int) bool { return m.Files[i].Path >= path })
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
	return !errors.Is(err, ErrNotArchive) && !errors.Is(err, errNotLocal)
}

func readManifest(dir string) (*Manifest, error) {
	if err := checkLocal(dir); err != nil {
		return nil, err
	}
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

// checkLocal refuses an address such as s3://bucket/a, which would be taken for a folder named "s3:".
func checkLocal(dir string) error {
	if scheme, _, found := strings.Cut(dir, "://"); found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`) {
		return fmt.Errorf("%s is %w: an archive needs a file system with locks and renames, not an object store or URL; "+
			"name a local or mounted folder, and copy that (aws s3 sync, gsutil rsync)", dir, errNotLocal)
	}
	return nil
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
		return nil, Damaged(dir, manifestFile, err)
	case !bytes.Equal(sealed(data), data):
		return nil, Damaged(dir, manifestFile, errChecksum)
	}
	return &m, Damaged(dir, manifestFile, m.checkPaths())
}

// checkPaths makes sure that the manifest lists what it needs, and points nowhere outside the archive.
func (m *Manifest) checkPaths() error {
	paths := slices.Collect(maps.Values(m.Notes))
	for _, part := range m.Parts {
		paths = append(paths, part.paths()...)
	}
	for _, file := range m.Files {
		paths = append(paths, file.Path)
	}
	for _, path := range paths {
		if !fs.ValidPath(path) || !filepath.IsLocal(path) || m.File(path).SHA256 == "" {
			return fmt.Errorf("it does not list %q as a file of the archive", path)
		}
	}
	return nil
}
