package value

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Name is the name of a member. A Builder makes one Name for each spelling.
type Name struct {
	Text, Folded string
	// Meaning and Forms let readers remember what they made of the name. Both start at zero.
	Meaning, Forms uint16
	builder        *Builder
}

// Fold keeps a name's letters and digits, in lower case. "#" is a word for number.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(s, "#", "no"))
}

// Is reports whether written folds to the same as the name.
func (n *Name) Is(written string) bool {
	rest := n.Folded
	for i := range len(written) {
		switch c := written[i]; {
		case c >= utf8.RuneSelf || c == '#':
			return n.Folded != "" && n.Folded == Fold(written)
		case !isLetter(c) && c-'0' >= 10:
		case rest == "" || rest[0] != c|0x20:
			return false
		default:
			rest = rest[1:]
		}
	}
	return rest == "" && n.Folded != ""
}

// In reports whether word is in a list separated by spaces.
func In(list, word string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}

// IsData reports a key that is more likely an id or chat text than the name of a field.
func (n *Name) IsData() bool {
	return len(n.Text) > 40 || strings.ContainsAny(n.Text, "0123456789@") || strings.Count(n.Text, " ") > 2
}

// Shown gives the name for a Problem, which may hold no id or chat text.
func (n *Name) Shown() string {
	// "speaker_1" is a name, where "c17" may be an id.
	stem := strings.TrimRight(n.Text, "0123456789")
	if n.IsData() && (len(stem) < 5 || len(n.Text)-len(stem) > 1 || (&Name{Text: stem}).IsData()) {
		return "*"
	}
	return strings.ToValidUTF8(n.Text, "?")
}

// Outline names n's fields for a Problem.
func (n *Node) Outline() string {
	const most = 16
	paths := n.Paths("", 3)
	if len(paths) == 0 {
		return "no fields"
	}
	if len(paths) > most {
		paths = append(paths[:most], "...")
	}
	return "fields: " + strings.Join(paths, ", ")
}

// Paths gives some hundreds of n's fields, and then those of the objects and lists inside it, to a depth.
func (n *Node) Paths(prefix string, depth int) (paths []string) {
	for n.Is(Array) {
		n = n.first
	}
	var deeper []string
	for c := range n.Children() {
		if path := prefix + c.Name.Shown(); len(paths)+len(deeper) < 300 && !slices.Contains(paths, path) {
			if paths = append(paths, path); depth > 1 {
				deeper = append(deeper, c.Paths(path+".", depth-1)...)
			}
		}
	}
	return append(paths, deeper...)
}

// CleanPath respells a path such as $.a[0].b as a.0.b.
func CleanPath(written string) string {
	steps := strings.FieldsFunc(strings.TrimPrefix(written, "$."), func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	return strings.Join(steps, ".")
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
