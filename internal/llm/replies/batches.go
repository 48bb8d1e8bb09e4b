package replies

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Batch is the record of a batch that is out. It is saved before the batch is created, so that a
// run which dies at any point finds the batch again rather than paying for a second.
type Batch struct {
	FileID string `json:"input_file_id"`
	// BatchID is empty until the server has confirmed the batch.
	BatchID string `json:"batch_id"`
	// Conversations has the keys, in order, of those whose results are wanted.
	Conversations []string `json:"conversations"`
	// Path is the record's file.
	Path string `json:"-"`
}

// NewBatch makes the record for an uploaded file of the requests with these ids.
func (s *Store) NewBatch(fileID string, ids []string) Batch {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = id[:keyLength]
	}
	slices.Sort(keys)
	path := filepath.Join(s.Dir, batchesDir, digest([]byte(fileID))[:16]+extension)
	return Batch{FileID: fileID, Conversations: slices.Compact(keys), Path: path}
}

// Wants is false for a request whose conversation was forgotten while the batch was out.
func (b Batch) Wants(id string) bool {
	_, listed := slices.BinarySearch(b.Conversations, id[:keyLength])
	return listed
}

// SaveBatch makes a record durable.
func (s *Store) SaveBatch(b Batch) error { return writeSealed(s.FS, b.Path, b) }

// RemoveBatch drops the record of a batch that has nothing more to give.
func (s *Store) RemoveBatch(b Batch) error { return s.FS.RemoveAll(b.Path) }

// Batches lists the batches that are out.
func (s *Store) Batches() ([]Batch, error) {
	if s.Dir == "" {
		return nil, nil
	}
	dir := filepath.Join(s.Dir, batchesDir)
	names, err := namesIn(dir, func(name string) bool { return strings.HasSuffix(name, extension) })
	var all []Batch
	for _, name := range names {
		b, err := readSealed[Batch](filepath.Join(dir, name))
		if err != nil {
			return nil, fmt.Errorf("reading the record of a batch: %w; delete it to give that batch up", err)
		}
		b.Path = filepath.Join(dir, name)
		all = append(all, b)
	}
	return all, err
}

func (s *Store) strikeFromBatches(key string) error {
	all, err := s.Batches()
	for _, b := range all {
		if i, listed := slices.BinarySearch(b.Conversations, key); listed {
			b.Conversations = slices.Delete(b.Conversations, i, i+1)
			err = errors.Join(err, s.SaveBatch(b))
		}
	}
	return err
}
