package export

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/ingest"
)

// Note names a file that concerns the whole archive.
type Note string

// The notes of an archive. Each may be absent.
const (
	// CommonNote holds the corpus's common words, and WeightsNote the keyword weights of --weights.
	CommonNote  Note = "common"
	WeightsNote Note = "weights"
	// ForgottenNote holds a Forgotten, PrivateNote a Private and RemovedNote a Removed.
	ForgottenNote Note = "forgotten"
	PrivateNote   Note = "private"
	RemovedNote   Note = "removed"
	// MergedNote lists the digests of the tickets that the last merge was given.
	MergedNote Note = "merged"
	// MigratedNote has fingerprints of the turns that format 1 stored.
	MigratedNote Note = "migrated"
	// OriginsNote lists the input files that gave conversations.
	OriginsNote Note = "origins"
	// RejectsNote has a RejectLine for each record that the last run rejected.
	RejectsNote Note = "rejects"
)

// Essential reports whether the archive would break a promise without the note.
func (n Note) Essential() bool {
	return n == ForgottenNote || n == PrivateNote || n == RemovedNote || n == WeightsNote
}

// Forgotten gives, under the key of what was forgotten or has expired, the time up to which its turns stay out.
type Forgotten map[Key]ingest.Time

// Private gives, under a ticket's key, the fingerprints of its internal notes.
type Private map[Key][]uint64

// Removed has the conversations that the archive no longer holds, by the SHA-256 of their ids in hex.
type Removed map[string]Removal

// Removal is what is kept of a conversation that has gone.
type Removal struct {
	// LastPage is the highest page number that it had. If it returns, its pages go on from there.
	LastPage int    `json:"last_page"`
	Run      uint32 `json:"run"`
}

// Keys gives the keys of the conversations.
func (r Removed) Keys() map[Key]bool {
	keys := make(map[Key]bool, len(r))
	for hash := range r {
		keys[KeyOfHash(hash)] = true
	}
	return keys
}

// KeyOfHash gives the Key of the id that has a HashOf.
func KeyOfHash(hash string) (key Key) {
	_, _ = hex.Decode(key[:], []byte(hash[:min(len(hash), hex.EncodedLen(len(key)))])) // HashOf wrote it
	return key
}

// HashOf gives the SHA-256 of a conversation's id, in hex.
func HashOf(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:])
}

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

// ReadNote decodes a note, or gives the zero value if there is none.
func ReadNote[T any](v *View, note Note) (value T, err error) {
	path, present := v.Manifest.Notes[note]
	if !present {
		return value, nil
	}
	data, err := v.Manifest.File(path).Read(v.Dir)
	if err != nil {
		return value, err
	}
	return value, Damaged(v.Dir, path, json.Unmarshal(data, &value))
}

// NotePath gives the file of a note in the archive in dir, or "" if there is none.
func (m *Manifest) NotePath(dir string, note Note) string {
	if path := m.Notes[note]; path != "" {
		return filepath.Join(dir, filepath.FromSlash(path))
	}
	return ""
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

// FileKey is equal for places in one file.
func (o Origin) FileKey() uint64 { return o.file }

// Origins knows the names of input files. It is for one goroutine at a time.
type Origins map[uint64]string

// Origins returns the input files that gave the archive its conversations.
func (v *View) Origins() (Origins, error) {
	files, err := ReadNote[[]string](v, OriginsNote)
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
