package export

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"
)

// bleve's cost follows the number of its terms and of its postings, and chats have very many rare
// words. So a part is one document, and a term is a bucket of words. The bucket's words and their
// pages are the array positions of the term's one location, so hits stay exact to the page.
// docs/performance.md compares this with a document for each run of pages.
const wordsField = "words"

func init() {
	// bleve would reserve room for a hundred more documents as large as the last, and ours is a whole part.
	zap.NewSegmentBufferNumResultsBump = 0
}

// analysedField is a field whose terms are known.
type analysedField struct {
	*document.TextField
	terms index.TokenFrequencies
}

func (analysedField) Analyze()            {}
func (analysedField) AnalyzedLength() int { return 1 }

func (f analysedField) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }

func (p *postings) document() *document.Document {
	buckets := p.invert()
	buckets[lengthsBucket] = p.lengths
	terms := make(index.TokenFrequencies, len(buckets))
	for name, words := range buckets {
		term := &index.TokenFreq{Locations: []*index.TokenLocation{{ArrayPositions: words}}}
		term.SetFrequency(1)
		terms[string(name)] = term
	}
	field := document.NewTextFieldWithIndexingOptions(wordsField, nil, nil, index.IndexField|index.IncludeTermVectors)
	return document.NewDocument("part").AddField(analysedField{field, terms})
}

// stageIndex has bleve write the postings as one segment, which needs no merge.
func (w *Writer) stageIndex(part Part, p *postings) (files []stagedFile, err error) {
	staging, err := w.Scratch()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(staging, newName())
	builder, err := scorch.NewBuilder(map[string]any{"path": dir, "buildPathPrefix": staging})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(builder.Index(p.document()), builder.Close()); err != nil {
		return nil, err
	}
	for _, name := range part.searchPaths() {
		file, err := w.adopt(name, filepath.Join(dir, path.Base(name)))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// adopt stages a file that bleve wrote, giving it the mode of the archive's other files.
func (w *Writer) adopt(name, written string) (stagedFile, error) {
	like, err := os.Stat(filepath.Join(w.dir, manifestFile))
	if err == nil {
		err = errors.Join(os.Chmod(written, like.Mode()), w.fs.Sync(written))
	}
	if err != nil {
		return stagedFile{}, err
	}
	file, err := measure(name, io.Discard, from(filepath.Split(written)))
	return stagedFile{file, written}, err
}
