// Rebuild prints the built-in weights, learned from bookmarkgen/learn/lessons and from the public
// corpora that its arguments name. The README in that folder has the command.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"dogear/bookmarkgen"
	"dogear/bookmarkgen/learn"
	"dogear/ingest"
	"dogear/segment"
)

const lessons = "bookmarkgen/learn/lessons"

func main() {
	if err := rebuild(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1) //nolint:forbidigo // this is a main too
	}
}

func rebuild(public []string) error {
	written, _ := filepath.Glob(lessons + "/written-*.jsonl.gz") // the pattern is valid
	if len(written) == 0 {
		return fmt.Errorf("no lessons in %s; run this at the top of the repository", lessons)
	}
	corpora := make([]learn.Corpus, len(written)+len(public))
	for i, path := range append(written, public...) {
		read := readLabelled
		if i < len(written) {
			read = readWritten
		}
		var err error
		if corpora[i], err = read(path); err != nil {
			return err
		}
	}
	return json.MarshalWrite(os.Stdout, learn.FromScratch(corpora...))
}

// readWritten keeps only the questions of personal chats, where a fact said in passing is asked for
// more often than a model names it.
func readWritten(path string) (learn.Corpus, error) {
	corpus, err := learn.ReadFile(path)
	for i := 0; i < len(corpus) && !strings.Contains(path, "personal"); i++ {
		corpus[i].Questions = nil
	}
	return corpus, err
}

// byPage has keywords or questions, by conversation and page.
type byPage map[string]map[int][]string

func readByPage(name string) (lists byPage, err error) {
	data, err := os.ReadFile(filepath.Join(lessons, name))
	if err == nil {
		err = json.Unmarshal(data, &lists)
	}
	return lists, err
}

// readLabelled reads the corpus NAME.jsonl, and gives its pages the keywords in NAME.labels.json and
// any questions in NAME.questions.json.
func readLabelled(path string) (corpus learn.Corpus, err error) {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	labels, err := readByPage(name + ".labels.json")
	if err != nil {
		return nil, err
	}
	questions, err := readByPage(name + ".questions.json")
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	if corpus, err = readPages(path); err != nil {
		return nil, err
	}
	for i, job := range corpus {
		corpus[i].Questions = map[int][]string{}
		for at, page := range job.Pages {
			corpus[i].Questions[at] = questions[job.ID][page.Number]
			keywords, labelled := labels[job.ID][page.Number]
			if labelled && len(keywords) == 0 {
				keywords = []string{bookmarkgen.TurnRange(page)}
			}
			corpus[i].Kept = append(corpus[i].Kept, bookmarkgen.Bookmark{Keywords: keywords})
		}
		delete(labels, job.ID)
	}
	if len(labels) > 0 {
		return nil, fmt.Errorf("%s lacks %d of the labelled conversations", path, len(labels))
	}
	return corpus, nil
}

func readPages(path string) (corpus learn.Corpus, err error) {
	boundary, err := segment.Parse("fixed:20")
	if err != nil {
		return nil, err
	}
	input, err := ingest.Open(context.Background(), []string{path}, ingest.Options{})
	if err != nil {
		return nil, err
	}
	defer input.Close()
	for chunk, err := range input.Chunks(context.Background()) {
		if err != nil {
			return nil, err
		}
		for _, record := range chunk.Parse().Records {
			corpus = append(corpus, learn.Labelled{Job: bookmarkgen.Job{ID: record.ID, Pages: boundary.Cut(ingest.Conversation{Turns: record.Turns})}})
		}
	}
	return corpus, nil
}
