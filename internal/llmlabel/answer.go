package llmlabel

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/bookmarkgen"
)

// answer is a model's keywords by page number. A page that it found nothing on has an empty list.
type answer map[int][]string

// keywords counts those of all pages.
func (a answer) keywords() (count int) {
	for _, keywords := range a {
		count += len(keywords)
	}
	return count
}

// pageMember matches the key of a page, such as "p3", "P3", "page 3" or "3", and a value that is a
// flat list or a string. A value that breaks off does not match.
var pageMember = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `"(?:[^"\\]|\\.)*"`
	return regexp.MustCompile(`(?i)"(?:page|p)?[ _]?(-?\d{1,9})"\s*:\s*(\[(?:` + quoted + `|[^"\[\]{}])*\]|` + quoted + `)`)
})

// parseAnswer takes each page's member from wherever it stands, so that fences, prose, a wrapping
// object or a flaw elsewhere in the JSON cost nothing. Of two for one page the later wins: a model
// that corrects itself does so afterwards.
func parseAnswer(reply string) answer {
	found := answer{}
	for _, member := range pageMember().FindAllStringSubmatch(reply, -1) {
		page, _ := strconv.Atoi(member[1])
		if keywords, ok := readKeywords(member[2]); ok {
			found[page] = keywords
		}
	}
	return found
}

// readKeywords takes a list of strings and numbers, or one string with commas.
func readKeywords(value string) (keywords []string, ok bool) {
	list := strings.TrimRight(strings.Trim(value, "[]"), ", \t\r\n")
	var items []jsontext.Value
	if json.Unmarshal([]byte("["+list+"]"), &items) != nil {
		return nil, false
	}
	ok = len(items) == 0
	for _, item := range items {
		if item.Kind() != '"' && item.Kind() != '0' {
			continue
		}
		ok = true
		if unquoted, err := jsontext.AppendUnquote(nil, item); err == nil {
			item = unquoted
		}
		for keyword := range strings.SplitSeq(strings.NewReplacer("，", ", ", "、", ", ").Replace(string(item)), ", ") {
			if keyword = strings.TrimSpace(maskLabel().ReplaceAllString(keyword, "")); keyword != "" {
				keywords = append(keywords, keyword)
			}
		}
	}
	return keywords, ok
}

// maskLabel matches what masking left in the prompt, which a model may copy.
var maskLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[[a-z]+(-[a-z]+)?\]`)
})

// shorten saves a keyword that is too long only by its function words: "trip to Grand Canyon".
func shorten(lex bookmarkgen.Lexicon, keyword string) string {
	words := strings.Fields(keyword)
	if len(words) <= bookmarkgen.MaxWords {
		return keyword
	}
	isFunction := func(word string) bool {
		return len(lex.AppendTerms(nil, word)) == 0 && !slices.Contains([]string{"no", "not", "never", "without"}, strings.ToLower(word))
	}
	return strings.Join(slices.DeleteFunc(words, isFunction), " ")
}
