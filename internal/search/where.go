package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dogear/export"
)

// Where selects pages by their attributes: each field must have one of its values. Nil selects all.
type Where map[string][]string

// ParseWhere reads conditions such as "brand=Pagely". kept lists the fields that the archive keeps.
func ParseWhere(conditions, kept []string) (Where, error) {
	var where Where
	for _, condition := range conditions {
		field, value, found := strings.Cut(condition, "=")
		switch {
		case !found || field == "":
			return nil, fmt.Errorf("a condition is FIELD=VALUE, such as brand=Pagely, not %q", condition)
		case len(kept) == 0:
			return nil, fmt.Errorf("the archive has no attributes; index its logs again with --keep %s", field)
		case !slices.Contains(kept, field):
			return nil, fmt.Errorf("the archive has no attribute %q; it keeps %s", field, strings.Join(kept, ", "))
		case value == "":
			return nil, fmt.Errorf("the condition %q has no value", condition)
		case where == nil:
			where = Where{}
		}
		where[field] = append(where[field], value)
	}
	return where, nil
}

// Selects reports whether a page with these attributes meets the conditions.
func (w Where) Selects(attributes map[string]string) bool {
	for field, values := range w {
		if !slices.Contains(values, attributes[field]) {
			return false
		}
	}
	return true
}

// Pages gives those of some pages that meet the conditions.
func (w Where) Pages(pages []export.Page) []export.Page {
	if len(w) == 0 {
		return pages
	}
	return slices.DeleteFunc(slices.Clone(pages), func(p export.Page) bool { return !w.Selects(p.Attributes) })
}

// Line gives a conversation's bookmarks less those whose pages do not meet the conditions.
func (w Where) Line(line export.Line) export.Line {
	if len(w) == 0 {
		return line
	}
	line.Pages = slices.DeleteFunc(slices.Clone(line.Pages), func(e export.Entry) bool { return !w.Selects(e.Attributes) })
	return line
}

func (w Where) fields() []string { return slices.Sorted(maps.Keys(w)) }
