package paging

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxQueryBytes bounds the text of a query.
const MaxQueryBytes = 8 << 10

// Call is the arguments of the recall tool.
type Call struct {
	PageIDs PageIDs `json:"page_ids"`
	Query   string  `json:"query"`
}

// ParseCall reads a model's arguments. Its error is written for the model.
func ParseCall(arguments []byte) (Call, error) {
	var call Call
	if len(arguments) > 0 && json.Unmarshal(arguments, &call, jsontext.AllowInvalidUTF8(true)) != nil {
		return Call{}, errors.New(`the arguments must be a JSON object such as {"page_ids": [3, 5], "query": "refund"}`)
	}
	return call, nil
}

// PageIDs is the ids in a call, as they were written.
type PageIDs []string

// UnmarshalJSON takes what models send for a list: [3, "p5"], a lone 3, or the string "[3, 5]".
func (ids *PageIDs) UnmarshalJSON(value []byte) error {
	if kind := jsontext.Value(value).Kind(); kind != 'n' {
		*ids = strings.FieldsFunc(string(value), func(r rune) bool { return strings.ContainsRune("[]\"', \t\r\n\\", r) })
	}
	return nil
}

// PageID names a page, a range of pages, or the rest of a page that one reply could not hold.
type PageID struct {
	First int
	// Last is zero unless the id is a range.
	Last int
	// Offset is where to go on in the page's quotation, in bytes.
	Offset int
}

// ParsePageID reads 3, p3, p1-40 or p3@1800.
func ParsePageID(s string) (PageID, error) {
	var id PageID
	var err error
	number := func(digits string) int {
		digits = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(digits), "p"), ".0")
		n, bad := strconv.ParseUint(digits, 10, 31)
		err = errors.Join(err, bad)
		return int(n)
	}
	if first, last, ok := strings.Cut(s, "-"); ok {
		id = PageID{First: number(first), Last: number(last)}
		if id.Last < max(id.First, 1) {
			err = strconv.ErrRange
		}
	} else if page, offset, ok := strings.Cut(s, "@"); ok {
		id = PageID{First: number(page), Offset: number(offset)}
	} else {
		id.First = number(s)
	}
	if err != nil {
		return PageID{}, fmt.Errorf("%.20q is not a page; write 3 or p3, or 1-40 for the bookmarks of a range", s)
	}
	return id, nil
}

// String writes the id as a model should put it in page_ids.
func (id PageID) String() string {
	switch {
	case id.Last != 0:
		return fmt.Sprintf(`"%d-%d"`, id.First, id.Last)
	case id.Offset != 0:
		return fmt.Sprintf(`"%d@%d"`, id.First, id.Offset)
	}
	return strconv.Itoa(id.First)
}
