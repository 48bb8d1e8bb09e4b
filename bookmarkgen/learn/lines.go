package learn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"dogear/bookmarkgen"
	"dogear/segment"
)

// line is a page with a model's keywords, in the form that dogear export prints.
type line struct {
	ConversationID string `json:"conversation_id"`
	segment.Page
	Keywords  []string `json:"keywords"`
	Questions []string `json:"questions"`
}

// ReadFile is ReadLines for a file, which is compressed if its name ends in ".gz".
func ReadFile(path string) (Corpus, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !strings.HasSuffix(path, ".gz") {
		return ReadLines(file, path)
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return ReadLines(unzipped, path)
}

// ReadLines reads pages as dogear export prints them, in any order. name is for errors.
func ReadLines(in io.Reader, name string) (Corpus, error) {
	const remedy = "give an archive, or lines as dogear export prints them"
	var lines []line
	for decoder := jsontext.NewDecoder(in); ; {
		var next line
		switch err := json.UnmarshalDecode(decoder, &next); {
		case errors.Is(err, io.EOF):
			return join(lines), nil
		case err != nil:
			return nil, fmt.Errorf("%s:%d: %w; %s", name, len(lines)+1, err, remedy)
		case next.ConversationID == "" || len(next.Turns) == 0:
			return nil, fmt.Errorf("%s:%d: no conversation_id or no turns; %s", name, len(lines)+1, remedy)
		}
		lines = append(lines, next)
	}
}

func join(lines []line) (corpus Corpus) {
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Or(cmp.Compare(a.ConversationID, b.ConversationID), a.Number-b.Number) })
	for i, l := range lines {
		if i == 0 || l.ConversationID != lines[i-1].ConversationID {
			corpus = append(corpus, Labelled{bookmarkgen.Job{ID: l.ConversationID}, map[int][]string{}})
		}
		job := &corpus[len(corpus)-1]
		job.Questions[len(job.Pages)] = l.Questions
		job.Pages, job.Kept = append(job.Pages, l.Page), append(job.Kept, bookmarkgen.Bookmark{Keywords: l.Keywords})
	}
	return corpus
}
