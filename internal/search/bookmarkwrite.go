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
	defer clear(m.fields)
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

// A pageMapper makes the documents that bookmarkMapping would, but analyses each word, title and
// attribute only once. BenchmarkBookmarkIndex compares the two.
type pageMapper struct {
	*mapping.IndexMappingImpl
	english analysis.Analyzer
	// lex is nil unless termsField is wanted.
	lex *text.Lexicon
	// words has the terms of a word, each followed by a space.
	words map[string]string
	// fields has those that many pages share, by name and text.
	fields map[[2]string]*analysedField
	// keywords has the name and options of every page's keywords field.
	keywords *document.TextField
	terms    []string
}

// maxAnalysed bounds the words that a pageMapper remembers.
const maxAnalysed = 30_000

// newPageMapper serves the parts whose search files cover what covers names.
func newPageMapper(covers string) *pageMapper {
	stock := bookmarkMapping()
	m := &pageMapper{
		IndexMappingImpl: stock, english: stock.AnalyzerNamed(en.AnalyzerName), keywords: indexed(keywordsField),
		words: map[string]string{}, fields: map[[2]string]*analysedField{},
	}
	if covers == export.SearchBookmarks {
		m.lex = text.NewLexicon()
	}
	return m
}

// MapDocument takes an *export.Page.
func (m *pageMapper) MapDocument(doc *document.Document, data any) error {
	page := data.(*export.Page)
	doc.Fields = make([]document.Field, 0, 2+min(len(page.Title), 1)+len(page.Attributes)) // bleve adds the id
	m.terms = m.terms[:0]
	for _, phrase := range page.Keywords {
		if !bookmarkgen.IsPosition(phrase) {
			m.terms = m.analyse(m.terms, phrase)
		}
	}
	doc.AddField(newField(m.keywords, m.terms))
	if page.Title != "" {
		doc.AddField(m.shared(titleField, page.Title))
	}
	for name, value := range page.Attributes {
		doc.AddField(m.shared(attributesField+"."+name, value))
	}
	if m.lex != nil {
		m.terms = m.analyse(m.terms, page.Title)
		own := termsOf(m.lex, topics(page.Keywords)+"\n"+page.Title)
		doc.AddField(newField(indexed(termsField), slices.DeleteFunc(own, func(term string) bool { return slices.Contains(m.terms, term) })))
	}
	return nil
}

// shared gives the field of a title or an attribute.
func (m *pageMapper) shared(name, value string) *analysedField {
	field := m.fields[[2]string{name, value}]
	if field == nil {
		terms := []string{value}
		if name == titleField {
			terms = m.analyse(nil, value)
		}
		field = newField(indexed(name), terms)
		m.fields[[2]string{name, value}] = field
	}
	return field
}

// analyse appends the analyser's terms for s. It never joins letters across a space, and a Chinese character is a term as it is.
func (m *pageMapper) analyse(terms []string, s string) []string {
	start := 0
	for at, r := range s {
		if isHan := text.IsCommonHan(r); r == ' ' || isHan {
			terms, start = m.analyseWord(terms, s[start:at]), at+utf8.RuneLen(r)
			if isHan {
				terms = append(terms, s[at:start])
			}
		}
	}
	return m.analyseWord(terms, s[start:])
}

func (m *pageMapper) analyseWord(terms []string, word string) []string {
	if word == "" {
		return terms
	}
	joined, known := m.words[word]
	if !known {
		entry := []byte(word) // with its terms in one string, which spares the collector
		for _, token := range m.english.Analyze([]byte(word)) {
			entry = append(append(entry, token.Term...), ' ')
		}
		if len(m.words) == maxAnalysed {
			clear(m.words)
		}
		both := string(entry)
		joined = both[len(word):]
		m.words[both[:len(word)]] = joined
	}
	for joined != "" {
		term, rest, _ := strings.Cut(joined, " ")
		terms, joined = append(terms, term), rest
	}
	return terms
}

// analysedField is a field whose terms are known. bleve only reads it.
type analysedField struct {
	*document.TextField
	terms  index.TokenFrequencies
	length int
}

func indexed(name string) *document.TextField {
	return document.NewTextFieldWithIndexingOptions(name, nil, nil, index.IndexField)
}

// once is the frequency of nearly every term.
var once = frequency(1)

func frequency(n int) *index.TokenFreq {
	f := new(index.TokenFreq)
	f.SetFrequency(n)
	return f
}

func newField(name *document.TextField, terms []string) *analysedField {
	frequencies := make(index.TokenFrequencies, len(terms))
	for _, term := range terms {
		if earlier := frequencies[term]; earlier != nil {
			frequencies[term] = frequency(earlier.Frequency() + 1)
		} else {
			frequencies[term] = once
		}
	}
	return &analysedField{name, frequencies, len(terms)}
}

func (*analysedField) Analyze()                                           {}
func (f *analysedField) AnalyzedLength() int                              { return f.length }
func (f *analysedField) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }
