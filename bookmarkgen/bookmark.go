// Package bookmarkgen gives each page of a conversation a bookmark of a few keywords.
//
// Every keyword of every strategy passes through ledger.Admit, so a bookmark fits its token budget,
// is never empty, holds no secret or contact detail and nothing that could forge another bookmark.
// Except in the baselines, no keyword is in two bookmarks of one conversation.
//
// An offline bookmark depends only on the conversation, the options and the kept bookmarks.
package bookmarkgen

import (
	"strconv"
	"strings"

	"dogear/segment"
)

// Bookmark is what stays in a model's context when a page has left it.
type Bookmark struct {
	Keywords []string
	// Strategy names what made the keywords.
	Strategy string
	// Fallback marks offline keywords that stand in for a model's.
	Fallback bool
}

// Job is all the pages of one conversation.
type Job struct {
	ID    string
	Pages []segment.Page
	// Kept[i], if it has keywords, stays the bookmark of Pages[i], and no other page takes them.
	Kept []Bookmark
}

// Keeps reports whether the page at this index already has its bookmark.
func (j Job) Keeps(page int) bool { return page < len(j.Kept) && len(j.Kept[page].Keywords) > 0 }

// Render writes a bookmark as a model sees it: "[p3: peanut allergy, budget]".
func Render(page int, keywords []string) string {
	return "[p" + strconv.Itoa(page) + ": " + strings.Join(keywords, ", ") + "]"
}
