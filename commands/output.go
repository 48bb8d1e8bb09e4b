package commands

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v2"
)

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print JSON") }

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "the `ARCHIVE` to write, a folder"}
}

// printJSON writes value as one line, with the keys of maps in order.
func printJSON[T any](w io.Writer, value T) error {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// JSON leaves some control characters raw, and printable spells those as JSON escapes.
	_, err = io.WriteString(w, printable(string(append(line, '\n'))))
	return err
}

// printable spells out the characters that a terminal would obey, so that chat text stays text.
// Line breaks and tabs pass.
func printable(s string) string {
	if !mayBeObeyed(s) {
		return s
	}
	var shown strings.Builder
	for i, r := range s {
		if obeyed(r) && !strings.HasPrefix(s[i:], "\r\n") {
			fmt.Fprintf(&shown, `\u%04x`, r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// mayBeObeyed is a cheap test, on the first byte of each character that obeyed knows.
func mayBeObeyed(s string) bool {
	for i := range len(s) {
		if b := s[i]; b < ' ' && b != '\n' || b == 0x7f || b == 0xc2 || b == 0xe2 {
			if r, _ := utf8.DecodeRuneInString(s[i:]); obeyed(r) {
				return true
			}
		}
	}
	return false
}

func obeyed(r rune) bool {
	overridesDirection := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return overridesDirection || unicode.IsControl(r) && r != '\n' && r != '\t'
}

// oneLine is printable for a name, which may not begin another line either.
func oneLine(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(printable(s), "\r", `\u000d`), "\n", `\u000a`)
}

// printEach writes every item through show, buffered, and stops at the first error or at Ctrl-C.
func printEach[T any](c *cli.Context, items iter.Seq2[T, error], show func(io.Writer, T) error) error {
	out := bufio.NewWriterSize(c.App.Writer, 256<<10)
	for item, err := range items {
		if err = cmp.Or(err, c.Err()); err == nil {
			err = show(out, item)
		}
		if err != nil {
			return cmp.Or(out.Flush(), err)
		}
	}
	return out.Flush()
}
