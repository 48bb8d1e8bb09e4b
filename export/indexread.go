package export

import (
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"
)

// An indexReader reads a part's search index. It is safe for concurrent use.
type indexReader struct {
	index  index.Index
	reader index.IndexReader
	// blocks gives the block of each of bleve's document numbers, plus one, once it is known.
	blocks []atomic.Int32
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
		count, err := r.reader.DocCount()
		r.blocks = make([]atomic.Int32, min(count, 1<<24))
		return err
	})
}

func (r *indexReader) Close() error { return errors.Join(r.reader.Close(), r.index.Close()) }

// holders returns, for each block, the mask of the pages whose field holds a term.
// A lone character of a script without spaces stands for every pair that it begins.
func (r *indexReader) holders(ctx context.Context, field, term string) (masks []uint64, err error) {
	masks = make([]uint64, len(r.blocks))
	return masks, guarded(func() error {
		terms := []string{term}
		if loneCharacter(term) {
			if terms, err = r.termsFrom(field, term); err != nil {
				return err
			}
		}
		for _, term := range terms {
			if err := r.addHolders(ctx, masks, field, term); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *indexReader) addHolders(ctx context.Context, masks []uint64, field, term string) error {
	postings, err := r.reader.TermFieldReader(ctx, []byte(term), field, true, false, false)
	if err != nil {
		return err
	}
	defer postings.Close()
	for doc := new(index.TermFieldDoc); ; {
		if doc, err = postings.Next(doc.Reset()); err != nil || doc == nil {
			return err
		}
		block, err := r.blockOf(doc.ID)
		if err != nil {
			return err
		}
		masks[block] |= doc.Freq
	}
}

func (r *indexReader) blockOf(id index.IndexInternalID) (int, error) {
	known := &r.blocks[binary.BigEndian.Uint64(id)]
	if known.Load() == 0 {
		name, err := r.reader.ExternalID(id)
		if err != nil {
			return 0, err
		}
		block, err := strconv.ParseInt(name, 10, 32)
		if err != nil {
			return 0, err
		}
		known.Store(int32(block) + 1)
	}
	return int(known.Load()) - 1, nil
}

// termsFrom lists the terms of a field that begin with prefix.
func (r *indexReader) termsFrom(field, prefix string) (terms []string, err error) {
	dictionary, err := r.reader.FieldDictRange(field, []byte(prefix), []byte(prefix+"\xff"))
	if err != nil {
		return nil, err
	}
	defer dictionary.Close()
	for {
		entry, err := dictionary.Next()
		if err != nil || entry == nil {
			return slices.Clip(terms), err
		}
		terms = append(terms, entry.Term)
	}
}

// blocks is the number of documents in the part's index.
func (p Part) blocks() int { return (p.Indexed + blockPages - 1) / blockPages }

// eachPage calls visit with the place in the index of each page in the masks.
func eachPage(masks []uint64, visit func(indexRow int)) {
	for block, mask := range masks {
		for ; mask != 0; mask &= mask - 1 {
			visit(block*blockPages + bits.TrailingZeros64(mask))
		}
	}
}
