package export

import (
	"cmp"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/bookmarkgen"
	"dogear/ingest"
)

// Note names a file that concerns the whole archive.
type Note string

// The notes of an archive. Each may be absent.
const (
	// CommonNote holds a Common.
	CommonNote Note = "common"
	// ForgottenNote holds a Forgotten.
	ForgottenNote Note = "forgotten"
	// OriginsNote lists the input files that gave conversations.
	OriginsNote Note = "origins"
	// RejectsNote has a RejectLine for each record that the last run rejected.
	RejectsNote Note = "rejects"
)

// StagedNote is a note that is written and not yet committed.
type StagedNote stagedFile

// StageNoteFrom stages a note under a name made from its content, so that the same note again is no change.
func (w *Writer) StageNoteFrom(note Note, fill func(io.Writer) error) (StagedNote, error) {
	staged, err := w.stage("", fill)
	if err != nil {
		return StagedNote{}, err
	}
	staged.Path = notesDir + "/" + string(note) + "-" + staged.SHA256[:12] + ".json"
	if note == RejectsNote {
		staged.Path += "l"
	}
	return StagedNote(staged), nil
}

// SetNote stages value as a note of the change.
func SetNote[T any](w *Writer, change *Change, note Note, value T) error {
	staged, err := w.StageNoteFrom(note, func(out io.Writer) error {
		return json.MarshalWrite(out, value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	})
	change.PutNote(note, staged)
	return err
}

// PutNote replaces a note, or with a zero value removes it.
func (c *Change) PutNote(note Note, staged StagedNote) {
	if c.Notes == nil {
		c.Notes = map[Note]StagedNote{}
	}
	c.Notes[note] = staged
}

// readNote decodes a note, or gives the zero value if there is none.
func readNote[T any](v *View, note Note) (value T, err error) {
	path, present := v.Manifest.Notes[note]
	if !present {
		return value, nil
	}
	data, err := v.Manifest.file(path).read(v.dir)
	if err != nil {
		return value, err
	}
	return value, damaged(v.dir, path, json.Unmarshal(data, &value))
}

// NotePath gives the file of a note in the archive in dir, or "" if there is none.
func (m *Manifest) NotePath(dir string, note Note) string {
	if path := m.Notes[note]; path != "" {
		return filepath.Join(dir, filepath.FromSlash(path))
	}
	return ""
}

// SampleBytes is how much of a corpus's text Common is learnt from.
const SampleBytes = 8 << 20

// Common is what an archive has learnt to be common in its corpus.
type Common struct {
	// Full is set once it comes from a whole sample. Until then, updates learn it again.
	Full  bool                `json:"full"`
	Words *bookmarkgen.Common `json:"common"`
}

// Common returns the zero value if nothing was learnt.
func (v *View) Common() (Common, error) { return readNote[Common](v, CommonNote) }

// Sample returns the first conversations in order of id, up to about SampleBytes.
func (v *View) Sample() (sample []ingest.Conversation, err error) {
	var loader Loader
	var loadErr error
	size := 0
	err = v.byID("", func(s Stored, _ Line) bool {
		var c *Labelled
		if c, loadErr = loader.Load(s); loadErr == nil {
			sample, size = append(sample, c.Conversation), size+c.Counts().Bytes
		}
		return loadErr == nil && size < SampleBytes
	})
	return sample, cmp.Or(err, loadErr)
}

// RejectLine is a line of the rejects note.
type RejectLine struct {
	File   string `json:"file"`
	Line   int64  `json:"line"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

// Write writes the line.
func (l RejectLine) Write(w io.Writer) error {
	data, err := json.Marshal(l, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// Origin is the place in the input that a conversation came from, without the file's name.
type Origin struct {
	file uint64
	line uint32
}

// OriginOf stands for a place.
func OriginOf(place ingest.Place) Origin {
	return Origin{xxhash.Sum64String(place.File), uint32(min(place.Line, math.MaxUint32))}
}

// Origins knows the names of input files. It is for one goroutine at a time.
type Origins map[uint64]string

// Origins returns the input files that gave the archive its conversations.
func (v *View) Origins() (Origins, error) {
	files, err := readNote[[]string](v, OriginsNote)
	origins := Origins{}
	for _, file := range files {
		origins.Add(file)
	}
	return origins, err
}

// Add remembers a file.
func (o Origins) Add(file string) { o[xxhash.Sum64String(file)] = file }

// Place is the inverse of OriginOf. Its File is empty if the name is not known.
func (o Origins) Place(origin Origin) ingest.Place {
	return ingest.Place{File: o[origin.file], Line: int64(origin.line)}
}

// Files lists the names in order, as the origins note holds them.
func (o Origins) Files() []string { return slices.Sorted(maps.Values(o)) }
