package export

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"
)

// An indexReader reads a part's search index. It is safe for concurrent use.
type indexReader struct {
	index  index.Index
	reader index.IndexReader
}

func openIndex(dir, path string) (*indexReader, error) {
	path = filepath.Join(dir, filepath.FromSlash(path))
	if _, err := os.Stat(filepath.Join(path, "root.bolt")); err != nil {
		return nil, err // bolt would make the file
	}
	r := new(indexReader)
	return r, guarded(func() (err error) {
		config := map[string]any{"path": path, "read_only": true, "bolt_timeout": "5s"}
		if r.index, err = scorch.NewScorch(scorch.Name, config, nil); err != nil {
			return err
		}
		if err = r.index.Open(); err != nil {
			return err
		}
		if r.reader, err = r.index.Reader(); err != nil {
			return err
		}
		// bleve opens a segment that it cannot read as an empty one.
		if count, err := r.reader.DocCount(); count != 1 {
			return errors.Join(errors.New("its segment cannot be read"), err, r.Close())
		}
		return nil
	})
}

func (r *indexReader) Close() error { return errors.Join(r.reader.Close(), r.index.Close()) }

// bucket returns nil for a bucket that the part does not have.
func (r *indexReader) bucket(ctx context.Context, name rune) (found bucket, err error) {
	err = guarded(func() error {
		postings, err := r.reader.TermFieldReader(ctx, []byte(string(name)), wordsField, true, false, true)
		if err != nil {
			return err
		}
		defer postings.Close()
		doc, err := postings.Next(nil)
		if doc != nil {
			found = slices.Clone(doc.Vectors[0].ArrayPositions) // the next reader takes over this one's memory
		}
		return err
	})
	return found, err
}

// holders returns the pages that hold a term. A lone character of a script without spaces stands
// for every pair that it begins, so a page may be in several lists.
func (r *indexReader) holders(ctx context.Context, term string) (lists []pageList, err error) {
	name, wanted := address(term)
	all := loneCharacter(term)
	err = guarded(func() error {
		found, err := r.bucket(ctx, name)
		for fingerprint, pages := range found.words() {
			if all || fingerprint == uint64(wanted) {
				lists = append(lists, pages)
			}
		}
		return err
	})
	return lists, err
}
