// This program searches an archive's bookmark index with stock bleve, and without dogear.
//
//	go run ./docs/examples/bleve ARCHIVE keywords|title WORDS
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/blevesearch/bleve/v2"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: bleve ARCHIVE keywords|title WORDS") //nolint:forbidigo // this is a main
	}
	if err := search(os.Stdout, os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err) //nolint:forbidigo // this is a main
	}
}

// search opens the indexes of all parts as one.
func search(out io.Writer, archive, field, words string) (err error) {
	metas, err := fs.Glob(os.DirFS(archive), "search/*/index_meta.json")
	if err != nil || len(metas) == 0 {
		return errors.Join(err, fmt.Errorf("%s has no bookmark index", archive))
	}
	all := bleve.NewIndexAlias()
	for _, meta := range metas {
		part, openErr := bleve.OpenUsing(filepath.Join(archive, path.Dir(meta)), map[string]any{"read_only": true})
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, part.Close()) }()
		all.Add(part)
	}
	return report(out, all, field, words)
}

func report(out io.Writer, index bleve.Index, field, words string) error {
	pages, err := index.DocCount()
	if err != nil {
		return err
	}
	query := bleve.NewMatchQuery(words)
	query.SetField(field)
	result, err := index.Search(bleve.NewSearchRequest(query))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d of %d pages match\n", result.Total, pages)
	for _, hit := range result.Hits {
		page, conversation, _ := strings.Cut(hit.ID, ":")
		fmt.Fprintf(out, "page %s of %q\n", page, conversation)
	}
	return nil
}
