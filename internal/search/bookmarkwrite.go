package search

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
// analyser gives, so that any program can search them. A part without a words file also has termsField:
// dogear's own terms for those words where they differ, such as "cafe" for "café".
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

func writeBookmarkIndex(dir string, heads []export.Page, m *pageMapper) error {
	if err := os.MkdirAll(filepath.Join(dir, "store"), 0o777); err != nil {
		return err
	}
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
	// lex is nil unless termsField is wanted.
	lex   *text.Lexicon
	words map[string][]string
	terms []string
}

// maxAnalysedWords bounds the words that a pageMapper remembers.
const maxAnalysedWords = 50_000

// newPageMapper serves the parts whose search files cover what covers names.
func newPageMapper(covers string) *pageMapper {
	stock := bookmarkMapping()
	m := &pageMapper{IndexMappingImpl: stock, english: stock.AnalyzerNamed(en.AnalyzerName), words: map[string][]string{}}
	if covers == export.SearchBookmarks {
		m.lex = text.NewLexicon()
	}
	return m
}

// MapDocument takes an *export.Page.
func (m *pageMapper) MapDocument(doc *document.Document, data any) error {
	page := data.(*export.Page)
	m.terms = m.terms[:0]
	for _, phrase := range page.Keywords {
		if !bookmarkgen.IsPosition(phrase) {
			m.analyse(phrase)
		}
	}
	keywords := len(m.terms)
	m.analyse(page.Title)
	addField(doc, keywordsField, m.terms[:keywords])
	addField(doc, titleField, m.terms[keywords:])
	if m.lex != nil {
		own := termsOf(m.lex, topics(page.Keywords)+"\n"+page.Title)
		addField(doc, termsField, slices.DeleteFunc(own, func(term string) bool { return slices.Contains(m.terms, term) }))
	}
	for name, value := range page.Attributes {
		addField(doc, attributesField+"."+name, []string{value})
	}
	return nil
}

// analyse appends the analyser's terms for s. It never joins letters across a space or a Chinese character.
func (m *pageMapper) analyse(s string) {
	for s != "" {
		end := strings.IndexFunc(s, func(r rune) bool { return r == ' ' || text.ScriptOf(r) == text.Han })
		if end < 0 {
			end = len(s)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(s)
		}
		if word := s[:end]; word != " " {
			m.terms = append(m.terms, m.analyseWord(word)...)
		}
		s = s[end:]
	}
}

func (m *pageMapper) analyseWord(word string) []string {
	terms, known := m.words[word]
	if known {
		return terms
	}
	for _, token := range m.english.Analyze([]byte(word)) {
		terms = append(terms, string(token.Term))
	}
	if len(m.words) == maxAnalysedWords {
		clear(m.words)
	}
	m.words[strings.Clone(word)] = terms
	return terms
}

// analysedField is a field whose terms are known.
type analysedField struct {
	*document.TextField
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

func addField(doc *document.Document, name string, terms []string) {
	if len(terms) == 0 {
		return
	}
	frequencies := make(index.TokenFrequencies, len(terms))
	for _, term := range terms {
		if earlier := frequencies[term]; earlier != nil {
			frequencies[term] = frequency(earlier.Frequency() + 1)
		} else {
			frequencies[term] = once
		}
	}
	doc.AddField(&analysedField{document.NewTextFieldWithIndexingOptions(name, nil, nil, index.IndexField), frequencies, len(terms)})
}

func (*analysedField) Analyze()                                           {}
func (f *analysedField) AnalyzedLength() int                              { return f.length }
func (f *analysedField) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }
