package segment

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"dogear/ingest"
)

// Default is the boundary of a new archive.
const Default = "fixed:20"

// A rule gives the length of the page that begins with turns[0]. It looks no further than the turn
// after that page, so that a conversation which grows is cut as if it had been whole.
type rule func(turns []ingest.Turn) int

// A kind of boundary reads its argument and returns it in a standard spelling.
type kind struct {
	name, usual string
	parse       func(argument string) (rule, string, error)
}

func kinds() []kind {
	return []kind{
		{"fixed", "20", counted(fixed)},
		{"exchange", "5", counted(exchange)},
		{"topic-shift", "0.15", parseTopicShift},
		{"gap", "30m", parseGap},
		{"tokens", "800", counted(tokens)},
	}
}

// Examples lists each kind of boundary with its usual argument.
func Examples() []string {
	var examples []string
	for _, k := range kinds() {
		examples = append(examples, k.name+":"+k.usual)
	}
	return examples
}

// Boundary decides where pages end. It is safe for concurrent use.
type Boundary struct {
	spec   string
	length rule
}

// Parse reads a boundary such as "fixed:20". A kind alone takes its usual argument.
func Parse(spec string) (Boundary, error) {
	name, argument, given := strings.Cut(strings.TrimSpace(spec), ":")
	for _, k := range kinds() {
		if k.name != name {
			continue
		}
		if !given {
			argument = k.usual
		}
		length, argument, err := k.parse(argument)
		if err != nil {
			return Boundary{}, fmt.Errorf("page boundary %q: %w, as in %s:%s", spec, err, k.name, k.usual)
		}
		return Boundary{k.name + ":" + argument, length}, nil
	}
	return Boundary{}, fmt.Errorf("there is no page boundary %q; choose from %s", spec, strings.Join(Examples(), ", "))
}

func counted(build func(n int) rule) func(string) (rule, string, error) {
	return func(argument string) (rule, string, error) {
		n, err := strconv.Atoi(argument)
		if err != nil || n < 1 {
			return nil, "", errors.New("it needs a whole number from 1")
		}
		return build(n), strconv.Itoa(n), nil
	}
}

// String gives the boundary in the one spelling that an archive records.
func (b Boundary) String() string { return b.spec }

// Length gives the number of turns on the page that begins with turns[0].
func (b Boundary) Length(turns []ingest.Turn) int { return b.length(turns) }

// Count gives the number of pages that some turns make.
func (b Boundary) Count(turns []ingest.Turn) (pages int) {
	for ; len(turns) > 0; pages++ {
		turns = turns[b.length(turns):]
	}
	return pages
}

// FixedLength gives the turns of a page if they are the same for all, and else 0.
func (b Boundary) FixedLength() int {
	turns, _ := strconv.Atoi(strings.TrimPrefix(b.spec, "fixed:"))
	return turns
}

// Cut divides a conversation into pages, which share its turns.
func (b Boundary) Cut(c ingest.Conversation) (pages []Page) {
	for ticket, turns := range c.Runs() {
		for start := 0; start < len(turns); {
			end := start + b.length(turns[start:])
			pages = append(pages, Page{
				Number: len(pages) + 1, FirstTurn: ticket.FirstTurn + start, SourceID: ticket.ID,
				Title: ticket.Title, Attributes: ticket.Attributes, Turns: turns[start:end:end],
			})
			start = end
		}
	}
	return pages
}
