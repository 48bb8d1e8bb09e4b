package search

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/keyword"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/mapping"
	index "github.com/blevesearch/bleve_index_api"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/text"
)

// The fields of a page in the bookmark index. The first two have the words that bleve's English
// analyser gives, so that any program can search them. termsField has dogear's own terms for those
// words where they differ, such as "cafe" for "café".
const (
	keywordsField   = "keywords"
	titleField      = "title"
	termsField      = "terms"
	attributesField = "attributes"
)

func documentID(conversation string, page int) string { return strconv.Itoa(page) + ":" + conversation }

func parseDocumentID(id string) (conversation string, page int) {
	number, conversation, _ := strings.Cut(id, ":")
	page, _ = strconv.Atoi(number) // no page has the number 0
	return conversation, page
}

func bookmarkMapping() *mapping.IndexMappingImpl {
	page := bleve.NewDocumentStaticMapping()
	for name, analyser := range map[string]string{keywordsField: en.AnalyzerName, titleField: en.AnalyzerName, termsField: keyword.Name} {
		page.AddFieldMappingsAt(name, &mapping.FieldMapping{Type: "text", Analyzer: analyser, Index: true})
	}
	attributes := bleve.NewDocumentMapping()
	attributes.DefaultAnalyzer = keyword.Name
	page.AddSubDocumentMapping(attributesField, attributes)
	page.AddSubDocumentMapping("_all", bleve.NewDocumentDisabledMapping())

	m := bleve.NewIndexMapping()
	m.DefaultMapping, m.DefaultField, m.StoreDynamic, m.DocValuesDynamic = page, keywordsField, false, false
	return m
}

func writeBookmarkIndex(dir string, heads []export.Page) error {
	if err := os.MkdirAll(filepath.Join(dir, "store"), 0o777); err != nil {
		return err
	}
	m := newPageMapper()
	defer m.reader.release()
	// One batch makes one segment, which needs no merge. bleve moves it from its build folder, so that lies beside dir.
	builder, err := bleve.NewBuilder(dir, m, map[string]any{"batchSize": len(heads), "buildPathPrefix": filepath.Dir(dir)})
	if err != nil {
		return err
	}
	for i := 0; i < len(heads) && err == nil; i++ {
		err = builder.Index(documentID(heads[i].ConversationID, heads[i].Number), &heads[i])
	}
	if err != nil {
		return err
	}
	return builder.Close()
}

// A pageMapper makes the documents that bookmarkMapping would, but analyses each word only once.
// BenchmarkBookmarkIndex compares the two.
type pageMapper struct {
	*mapping.IndexMappingImpl
	english analysis.Analyzer
	reader  *termReader
	words   map[string]analysedWord
}

type analysedWord struct{ stock, own []string }

func newPageMapper() *pageMapper {
	m := bookmarkMapping()
	return &pageMapper{m, m.AnalyzerNamed(en.AnalyzerName), takeTermReader(), map[string]analysedWord{}}
}

// MapDocument takes an *export.Page.
func (m *pageMapper) MapDocument(doc *document.Document, data any) error {
	page := data.(*export.Page)
	keywords, title, own := analysedField{name: keywordsField}, analysedField{name: titleField}, analysedField{name: termsField}
	for _, phrase := range page.Keywords {
		if !bookmarkgen.IsPosition(phrase) {
			m.analyse(phrase, &keywords, &own)
		}
	}
	m.analyse(page.Title, &title, &own)
	fields := []analysedField{keywords, title, own}
	for _, name := range slices.Sorted(maps.Keys(page.Attributes)) {
		fields = append(fields, analysedField{name: attributesField + "." + name})
		fields[len(fields)-1].add(page.Attributes[name])
	}
	for i := range fields {
		if field := &fields[i]; field.length > 0 {
			field.TextField = document.NewTextFieldWithIndexingOptions(field.name, nil, nil, index.IndexField)
			doc.AddField(field)
		}
	}
	return nil
}

func (m *pageMapper) analyse(s string, stock, own *analysedField) {
	for word := range strings.FieldsSeq(s) {
		analysed, known := m.words[word]
		if !known {
			analysed = analyseWord(word, m.english, m.reader.lex)
			m.words[word] = analysed
		}
		stock.add(analysed.stock...)
		own.add(analysed.own...)
	}
}

func analyseWord(word string, english analysis.Analyzer, lex *text.Lexicon) (a analysedWord) {
	for _, token := range english.Analyze([]byte(word)) {
		a.stock = append(a.stock, string(token.Term))
	}
	for _, term := range lex.AppendTerms(nil, word) {
		if spelled := lex.TermText(term); !slices.Contains(a.stock, spelled) {
			a.own = append(a.own, spelled)
		}
	}
	return a
}

// analysedField is a field whose terms are known.
type analysedField struct {
	*document.TextField
	name   string
	terms  index.TokenFrequencies
	length int
}

// once is the frequency of nearly every term. bleve only reads it.
var once = frequency(1)

func frequency(n int) *index.TokenFreq {
	f := new(index.TokenFreq)
	f.SetFrequency(n)
	return f
}

func (f *analysedField) add(terms ...string) {
	for _, term := range terms {
		if f.length++; f.terms == nil {
			f.terms = index.TokenFrequencies{}
		}
		if earlier := f.terms[term]; earlier != nil {
			f.terms[term] = frequency(earlier.Frequency() + 1)
		} else {
			f.terms[term] = once
		}
	}
}

func (*analysedField) Analyze()                                           {}
func (f *analysedField) AnalyzedLength() int                              { return f.length }
func (f *analysedField) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }
