package update

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/export"
)

// CopyRejects copies the lines of a rejects note without some ids.
func CopyRejects(out io.Writer, in io.Reader, ids []string) error {
	for lines := jsontext.NewDecoder(in); ; {
		var line export.RejectLine
		if err := json.UnmarshalDecode(lines, &line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line.File, line.Detail = Scrub(line.File, ids), Scrub(line.Detail, ids)
		if err := line.Write(out); err != nil {
			return err
		}
	}
}

// Scrub replaces forgotten ids in s. A short id counts only where it is a word of its own.
func Scrub(s string, ids []string) string {
	const shortID, mark = 5, "[forgotten]"
	for _, id := range ids {
		if id == "" || !strings.Contains(s, id) {
			continue
		}
		pieces := strings.Split(s, id)
		s = pieces[0]
		for _, rest := range pieces[1:] {
			before, _ := utf8.DecodeLastRuneInString(s)
			after, _ := utf8.DecodeRuneInString(rest)
			if len(id) <= shortID && (inWord(before) || inWord(after)) {
				s += id + rest
			} else {
				s += mark + rest
			}
		}
	}
	return s
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
