package commands

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v2"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON"}
}

// printJSON writes value as one line, with the keys of maps in order.
func printJSON[T any](w io.Writer, value T) error {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

// printable spells out the characters that a terminal would obey, so that chat text stays text.
// Line breaks and tabs pass.
func printable(s string) string {
	if !strings.ContainsFunc(s, obeyed) {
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

func obeyed(r rune) bool {
	overridesDirection := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return overridesDirection || unicode.IsControl(r) && r != '\n' && r != '\t'
}
