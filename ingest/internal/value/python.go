package value

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// strictJSON respells as JSON what Python writes in its place: NaN from json.dumps, and the
// single quotes and None of a list that pandas has put in a cell. It also drops trailing commas.
// Anything else is left for the decoder to refuse.
func strictJSON(src string) string {
	out := make([]byte, 0, len(src))
	for src != "" {
		n := 1
		switch c := src[0]; {
		case c == '"' || c == '\'':
			n = cmp.Or(ClosingQuote(src, 0)+1, len(src))
			out = appendRequoted(out, src[:n])
		case isLetter(c) || strings.HasPrefix(src, "-Inf"):
			for n < len(src) && isLetter(src[n]) {
				n++
			}
			out = append(out, strictWord(src[:n])...)
		case strings.HasPrefix(src, "}\n {'"):
			out = append(out, "},"...) // NumPy writes no commas between elements.
		case c != ',' || !StartsWithAny(TrimLeftSpace(src[1:]), "]}"):
			out = append(out, c)
		}
		src = src[n:]
	}
	return string(out)
}

func strictWord(word string) string {
	switch word {
	case "NaN", "nan", "NaT", "Infinity", "-Infinity", "None":
		return "null"
	case "True", "False":
		return strings.ToLower(word)
	}
	return word
}

// appendRequoted writes a Python string as JSON, and anything else as it stands.
func appendRequoted(dst []byte, quoted string) []byte {
	if len(quoted) < 2 || quoted[len(quoted)-1] != quoted[0] || jsontext.Value(quoted).IsValid() {
		return append(dst, quoted...)
	}
	var text []rune
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, quoted[0])
		if err != nil || rest[0] < ' ' {
			return append(dst, quoted...)
		}
		text, rest = append(text, r), tail
	}
	dst, _ = jsontext.AppendQuote(dst, string(text))
	return dst
}
