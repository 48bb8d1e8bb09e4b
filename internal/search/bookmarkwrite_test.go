package search

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/document"

	"dogear/export"
	"dogear/segment"
)

// plainPage is a page as a program would give it to bleve.
type plainPage struct {
	Keywords   []string          `json:"keywords"`
	Title      string            `json:"title"`
	Attributes map[string]string `json:"attributes"`
}

func frequencies(doc *document.Document) map[fieldTerm]int {
	found := map[fieldTerm]int{}
	for _, field := range doc.Fields {
		if field.Analyze(); field.Name() != termsField {
			for term, f := range field.AnalyzedTokenFrequencies() {
				found[fieldTerm{field.Name(), term}] += f.Frequency()
			}
		}
	}
	return found
}

func TestAPageHasTheTermsThatBleveItselfWouldGiveIt(t *testing.T) {
	page := export.Page{
		Keywords: []string{"Priya's allergies", "£1,499.00 refund", "refunded", "花生过敏", "ERR_42 in v2.6", "환불 요청", "iPhone修理2回", "東京タワーの人々"},
		Page:     segment.Page{Title: "The Café's  e-book\nwon't open", Attributes: map[string]string{"brand": "Oak Line", "via.channel": "Email"}},
	}
	own, stock := document.NewDocument("1:c"), document.NewDocument("1:c")
	if err := newPageMapper(export.SearchBookmarks).MapDocument(own, &page); err != nil {
		t.Fatal(err)
	}
	if err := bookmarkMapping().MapDocument(stock, plainPage{page.Keywords, page.Title, page.Attributes}); err != nil {
		t.Fatal(err)
	}
	if got, want := frequencies(own), frequencies(stock); !maps.Equal(got, want) || want[fieldTerm{keywordsField, "refund"}] != 2 {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// BenchmarkBookmarkIndex writes the index of a part, with pageMapper and with bleve's own mapping.
func BenchmarkBookmarkIndex(b *testing.B) {
	heads := make([]export.Page, 10_000)
	for i := range heads {
		heads[i].ConversationID, heads[i].Number = fmt.Sprint("conversation-", i/4), 1+i%4
		for k := range 5 {
			heads[i].Keywords = append(heads[i].Keywords, fmt.Sprintf("thing%d words%d", (i*7+k*131)%9000, (i+k*17)%400))
		}
	}
	b.Run("pageMapper", func(b *testing.B) {
		for b.Loop() {
			if err := writeBookmarkIndex(filepath.Join(b.TempDir(), "index"), heads, newPageMapper(export.SearchFull)); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("bleve", func(b *testing.B) {
		for b.Loop() {
			dir := b.TempDir()
			builder, err := bleve.NewBuilder(filepath.Join(dir, "index"), bookmarkMapping(), map[string]any{"batchSize": len(heads), "buildPathPrefix": dir})
			for i := 0; i < len(heads) && err == nil; i++ {
				err = builder.Index(documentID(heads[i].ConversationID, heads[i].Number), plainPage{Keywords: heads[i].Keywords})
			}
			if err != nil || builder.Close() != nil {
				b.Fatal(err)
			}
		}
	})
}
