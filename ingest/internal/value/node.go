// Package value holds a record as a tree, the same whichever container it came from.
// Numbers keep their digits, and members keep their order and their repeats.
package value

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Node is one value of a record. Its methods take nil for a value that is absent.
type Node struct {
	// Text is a scalar's value.
	Text string
	Name *Name
	// first is a container's first child, or the value inside a string that has been unpacked.
	first, next *Node
	// Line counts the line breaks before the value in its record's text.
	Line int32
	Kind Kind
	// Used is set by whoever has read the value, or counted it as skipped.
	Used bool
	// spelled is set if the value came from JSON, and broken if a string could not be unpacked.
	spelled, broken bool
}

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	Instant // a Parquet time, as decimal microseconds since 1970
	Binary  // Parquet bytes that are not UTF-8; Text has a short run in hexadecimal
	String
	Cell // a CSV cell, which may stand for a string, a number or a boolean
	Object
	Array
)

// Problem is why a record or a file cannot be read. It never quotes chat text or an id.
type Problem struct {
	// Reason is a short fixed phrase to count by, and Detail gives the cause and the remedy.
	Reason, Detail string
	// Line is set where the problem is not that of one record.
	Line int64
}

// The reasons that arise in several packages.
const (
	InvalidJSON  = "invalid JSON"
	InvalidText  = "invalid encoding"
	UnknownShape = "unknown shape"
	NoID         = "no conversation id"
	TooLarge     = "record too large"
)

// Problemf makes a Problem.
func Problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

// Is reports whether n is present and of kind k.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// IsString reports a string or a cell.
func (n *Node) IsString() bool { return n != nil && (n.Kind == String || n.Kind == Cell) }

// IsContainer reports an object or an array.
func (n *Node) IsContainer() bool { return n != nil && n.Kind >= Object }

// Blank reports a value that is absent, null or empty.
func (n *Node) Blank() bool { return n == nil || n.Text == "" && n.first == nil }

// Use sets Used, and gives n back.
func (n *Node) Use() *Node {
	if n != nil {
		n.Used = true
	}
	return n
}

// First gives a container's first child.
func (n *Node) First() *Node {
	if !n.IsContainer() {
		return nil
	}
	return n.first
}

// Children yields an object's members or an array's elements.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.First(); child != nil && yield(child); {
			child = child.next
		}
	}
}

// Count gives the number of children.
func (n *Node) Count() (count int) {
	for range n.Children() {
		count++
	}
	return count
}

// At gives the child at index.
func (n *Node) At(index int) *Node {
	for child := range n.Children() {
		if index--; index == -1 {
			return child
		}
	}
	return nil
}

// Find gives the value, blank or not, at a dotted path. A number is a position in a list, a step
// may lead into a string of JSON, and a table's column may be named by the whole path.
func (n *Node) Find(path string) *Node {
	step, rest, deeper := strings.Cut(path, ".")
	if !deeper || n == nil {
		return n.child(path)
	}
	if found := n.child(step).Unpack().Find(rest); found != nil {
		return found
	}
	return n.child(path)
}

// Follow is Find for a path that the user wrote. One that meets a blank value ends there.
func (n *Node) Follow(path string) *Node {
	found := n.Find(path)
	if i := strings.LastIndexByte(path, '.'); found == nil && i > 0 {
		if holder := n.Follow(path[:i]); holder.Blank() {
			return holder
		}
	}
	return found
}

// child gives the member called exactly step, or else the first one spelled like it.
func (n *Node) child(step string) (alike *Node) {
	if n.Is(Array) { // Its elements have no names, and a long one must not be searched for each message.
		if !AllDigits(step) {
			return nil
		}
		index, _ := strconv.Atoi(step)
		return n.At(index)
	}
	for child := range n.Children() {
		if child.Name.Text == step {
			return child
		}
		if alike == nil && child.Name.Is(step) {
			alike = child
		}
	}
	return alike
}

// Get gives the first value that is not blank, of paths that are separated by "|".
func (n *Node) Get(paths string) *Node {
	for n != nil && paths != "" {
		var path string
		if path, paths, _ = strings.Cut(paths, "|"); path == "" {
			continue
		}
		if found := n.Find(path); !found.Blank() {
			return found
		}
	}
	return nil
}

// Scalar looks through the wrappers of MongoDB's exports, such as {"$oid": "..."}.
func (n *Node) Scalar() *Node {
	for n.Is(Object) && n.first != nil && strings.HasPrefix(n.first.Name.Text, "$") {
		n = n.first
	}
	return n
}

// Str gives a scalar's text, and "" for anything else.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Label gives an id or a name as a string. pandas writes whole numbers as 12.0 once a column has
// a gap, and spreadsheets pad cells.
func (n *Node) Label() string {
	if n == nil || n.Kind == String {
		return n.Str()
	}
	text := strings.TrimSpace(n.Scalar().Str())
	if whole, ok := strings.CutSuffix(text, ".0"); ok && AllDigits(strings.TrimPrefix(whole, "-")) {
		return whole
	}
	return text
}

// AllDigits reports a string of one or more digits.
func AllDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// MeansNothing reports the ways in which tables spell a missing value.
func MeansNothing(text string) bool {
	switch text {
	case "", "-", "--", "—", `\N`, "NaT", "NaN", "nan", "NULL", "null", "Null", "None", "none", "nil",
		"NA", "N/A", "n/a", "<NA>", "#N/A", "undefined", "(null)":
		return true
	}
	return false
}

// ID gives an id exactly as the source has it, or "" for none. It refuses a number that has been
// through floating point, since different ids may have become one.
func (n *Node) ID() (string, *Problem) {
	n = n.Scalar()
	switch id := n.Label(); {
	case n.IsContainer() && !n.Blank():
		return "", Problemf(NoID, "%s is not a string or a number; name a field inside it", n.Name.Shown())
	case strings.TrimSpace(id) == "", n.Kind != String && id != "NA" && MeansNothing(id):
		return "", nil
	case n.Kind != String && (isRounded(id) || len(id) > 15 && strings.HasSuffix(n.Text, ".0")):
		return "", Problemf("rounded id", "%s has lost digits as a floating-point number; export it as text", n.Name.Shown())
	case n.Kind == Binary && id == dataMark:
		return "", Problemf(InvalidText, "%s is not UTF-8", n.Name.Shown())
	default:
		return id, nil
	}
}

// isRounded reports a number such as 9.0072E+15.
func isRounded(s string) bool {
	if len(s) < 4 || !AllDigits(s[:1]) || s[1] != '.' && s[1] != ',' && s[1]|0x20 != 'e' {
		return false
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(s), "e+")
	return AllDigits(exponent) && strings.Trim(mantissa, "0123456789.,") == ""
}
