package export

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"dogear/bookmarkgen"
)

// What the search index covers.
const (
	SearchFull      = "full"
	SearchBookmarks = "bookmarks"
	SearchNone      = "none"
)

// Options are the choices that shape an archive. An update uses them unless told otherwise.
type Options struct {
	Strategy       string `json:"strategy"`
	BookmarkTokens int    `json:"bookmark_tokens"`
	Search         string `json:"search"`
	Model          string `json:"model,omitzero"`
	Instructions   string `json:"instructions,omitzero"`
	Fixed
	// How the input was last read. The encoding is not kept: it would garble a later file in UTF-8.
	Fields     map[string]string `json:"fields,omitempty"`
	TimeFormat string            `json:"time_format,omitzero"`
	Timezone   string            `json:"timezone,omitzero"`
}

// Fixed are the options that cannot change once an archive holds pages.
type Fixed struct {
	Pages   string `json:"pages"`
	GroupBy string `json:"group_by"`
	Private bool   `json:"include_private"`
	System  bool   `json:"include_system"`
	Redact  bool   `json:"redact"`
}

// Differs names the first flag on which two sets of options disagree, with this one's value.
func (f Fixed) Differs(other Fixed) (flag string) {
	switch {
	case f.Pages != other.Pages:
		return "--pages " + f.Pages
	case f.GroupBy != other.GroupBy:
		return fmt.Sprintf("--group-by %q", f.GroupBy)
	case f.Private != other.Private || f.System != other.System:
		return fmt.Sprintf("--include %q", f.Include())
	case f.Redact != other.Redact:
		return fmt.Sprintf("--redact=%t", f.Redact)
	}
	return ""
}

// Include spells the value of --include.
func (f Fixed) Include() string {
	var kinds []string
	if f.Private {
		kinds = append(kinds, "private")
	}
	if f.System {
		kinds = append(kinds, "system")
	}
	return strings.Join(kinds, ",")
}

// Labelling is a hash of the options whose change calls for new bookmarks.
func (o Options) Labelling() uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%s/%d", o.Strategy, o.BookmarkTokens))
}

func (o Options) differs(other Options) (flag string) {
	switch {
	case o.Strategy != other.Strategy:
		return "--strategy " + o.Strategy
	case o.BookmarkTokens != other.BookmarkTokens:
		return fmt.Sprint("--bookmark-tokens ", o.BookmarkTokens)
	case o.Search != other.Search:
		return "--search " + o.Search
	}
	return o.Differs(other.Fixed)
}

// offlineLabeller labels by the options' strategy or, where that needs a model, by its fallback.
func (o Options) offlineLabeller(common *bookmarkgen.Common) (*bookmarkgen.Labeller, error) {
	if bookmarkgen.UsesLLM(o.Strategy) {
		o.Strategy = bookmarkgen.DefaultStrategy
	}
	return bookmarkgen.NewLabeller(bookmarkgen.Options{Strategy: o.Strategy, Tokens: o.BookmarkTokens, Common: common})
}

// String spells the options as flags.
func (o Options) String() string {
	if o.Strategy == "" {
		return ""
	}
	flags := fmt.Sprintf("--strategy %s --pages %s --bookmark-tokens %d --search %s", o.Strategy, o.Pages, o.BookmarkTokens, o.Search)
	named := [][2]string{{"model", o.Model}, {"group-by", o.GroupBy}, {"include", o.Include()}, {"time-format", o.TimeFormat}, {"timezone", o.Timezone}}
	for _, role := range slices.Sorted(maps.Keys(o.Fields)) {
		named = append(named, [2]string{"field", role + "=" + o.Fields[role]})
	}
	for _, flag := range named {
		if flag[1] != "" {
			flags += fmt.Sprintf(" --%s %q", flag[0], flag[1])
		}
	}
	if o.Redact {
		flags += " --redact"
	}
	return flags
}
