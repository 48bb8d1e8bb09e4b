package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"dogear/export"
	"dogear/internal/text"
)

const (
	snippetBytes = 200
	// snippetLead is how much of a snippet may come before its first match.
	snippetLead = 50
	maxMatches  = 100
)

// Snippet gives, on one line, the passage of a turn that holds most of the query's terms.
// Where only the bookmark matches, it gives the start of the page.
func Snippet(page export.Page, query string) string {
	terms, reader := wantAll(query), takeTermReader()
	defer reader.release()
	var bestText string
	bestAt, bestCount := 0, -1
	for _, turn := range page.Turns {
		at, count := densest(locateTerms(reader.lex, turn.Text, terms))
		if count > bestCount {
			bestText, bestAt, bestCount = turn.Text, at, count
		}
	}
	return excerpt(bestText, bestAt)
}

// Matches gives the different words of a page that match a query, as the page spells them.
func Matches(page export.Page, query string) (words []string) {
	terms, reader := wantAll(query), takeTermReader()
	defer reader.release()
	if len(terms) == 0 {
		return nil
	}
	collect := func(s string) {
		places := locateTerms(reader.lex, s, terms)
		for i := 0; i < len(places) && len(words) < maxMatches; i++ {
			start := places[i].at
			// In a script without spaces, the terms of one word overlap.
			for i+1 < len(places) && places[i+1].at < places[i].end {
				i++
			}
			if word := s[start:places[i].end]; !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	collect(page.Title)
	for _, turn := range page.Turns {
		collect(turn.Text)
	}
	return words
}

// place is where the wanted term of some index begins and ends.
type place struct{ at, end, term int }

func locateTerms(lex *text.Lexicon, s string, terms []wanted) []place {
	var places []place
	for found := range lex.Locate(s) {
		spelled := lex.TermText(found.Term)
		term := slices.IndexFunc(terms, func(w wanted) bool { return w.matches(spelled) })
		if term < 0 {
			continue
		}
		if terms[term].opening { // only the first character of the pair was asked for
			_, size := utf8.DecodeRuneInString(s[found.Start:])
			found.End = found.Start + size
		}
		places = append(places, place{found.Start, found.End, term})
	}
	return places
}

// densest finds the place from which a snippet shows the most different terms.
func densest(places []place) (at, count int) {
	var seen []int
	for i, first := range places {
		seen = seen[:0]
		for _, next := range places[i:] {
			if next.at >= first.at+snippetBytes-snippetLead {
				break
			}
			if !slices.Contains(seen, next.term) {
				seen = append(seen, next.term)
			}
		}
		if len(seen) > count {
			at, count = first.at, len(seen)
		}
	}
	return at, count
}

// excerpt cuts s around the offset at, between words where s has spaces.
func excerpt(s string, at int) string {
	start := max(0, min(at-snippetLead, len(s)-snippetBytes))
	end := min(len(s), start+snippetBytes)
	before, after := "", ""
	if start > 0 {
		before = "…"
		start += strings.IndexByte(s[start:at], ' ') + 1
		for !utf8.RuneStart(s[start]) {
			start++
		}
	}
	if end < len(s) {
		after = "…"
		if space := strings.LastIndexByte(s[at:end], ' '); space > snippetBytes/2 {
			end = at + space
		}
		for !utf8.RuneStart(s[end]) {
			end--
		}
	}
	return before + strings.Join(strings.Fields(s[start:end]), " ") + after
}
