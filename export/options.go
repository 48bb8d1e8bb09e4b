package export

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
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
	// Weights is a hash of the weights note, if the archive labels with weights of its own.
	Weights string `json:"weights,omitzero"`
	Fixed
	// How the input was last read. The encoding is not kept: it would garble a later file in UTF-8.
	Source     string            `json:"source,omitzero"`
	Keep       []string          `json:"keep,omitempty"`
	Where      []string          `json:"where,omitempty"`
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
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%s/%d%s", o.Strategy, o.BookmarkTokens, o.Weights))
}

// Unlike is Differs for all options that shards must share.
func (o Options) Unlike(other Options) (flag string) {
	switch {
	case o.Strategy != other.Strategy:
		return "--strategy " + o.Strategy
	case o.BookmarkTokens != other.BookmarkTokens:
		return fmt.Sprint("--bookmark-tokens ", o.BookmarkTokens)
	case o.Search != other.Search:
		return "--search " + o.Search
	case o.Weights != other.Weights:
		return "--weights " + cmp.Or(o.Weights, "built-in")
	}
	return o.Differs(other.Fixed)
}

// String spells the options as flags.
func (o Options) String() string {
	if o.Strategy == "" {
		return ""
	}
	flags := fmt.Sprintf("--strategy %s --pages %s --bookmark-tokens %d --search %s", o.Strategy, o.Pages, o.BookmarkTokens, o.Search)
	named := [][2]string{{"model", o.Model}, {"group-by", o.GroupBy}, {"include", o.Include()}, {"time-format", o.TimeFormat}, {"timezone", o.Timezone}}
	named = append(named, [2]string{"source", o.Source}, [2]string{"keep", strings.Join(o.Keep, ",")}, [2]string{"weights", o.Weights})
	for _, condition := range o.Where {
		named = append(named, [2]string{"where", condition})
	}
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
