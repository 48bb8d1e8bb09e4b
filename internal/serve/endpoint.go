package serve

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// endpoint is a handler whose error becomes a JSON reply.
type endpoint func(http.ResponseWriter, *http.Request) error

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := e(w, r)
	if err == nil {
		return
	}
	refused := forClient(err)
	if watched, ok := w.(*watchedReply); ok && refused.status == http.StatusInternalServerError {
		watched.fault = err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(refused.status)
	_ = writeJSON(w, map[string]string{"error": refused.message})
}

// taking refuses a query string that the endpoint would misread: a broken one, or one with a
// parameter that is not among names. A second value for a parameter would come from a client that
// pasted an id into a URL unescaped, so only ticket and where may have one.
func (e endpoint) taking(names ...string) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		query, err := url.ParseQuery(r.URL.RawQuery)
		if err != nil {
			return badRequest("the query string is malformed; percent-encode each value")
		}
		for name, values := range query {
			if !slices.Contains(names, name) {
				return badRequest("there is no parameter %.40q; this route takes %s", name, cmp.Or(strings.Join(names, ", "), "none"))
			}
			if len(values) > 1 && name != "ticket" && name != "where" {
				return badRequest("give one %s, percent-encoded", name)
			}
		}
		return e(w, r)
	}
}

func writeJSON[T any](w http.ResponseWriter, value T) error {
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		write(w, "application/json", append(body, '\n'))
	}
	return err
}

// setJSONHeader escapes all but printable ASCII, which is what every proxy and client passes unchanged.
func setJSONHeader[T any](w http.ResponseWriter, name string, value T) error {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(string(encoded))) {
		if unit <= '~' {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	w.Header().Set(name, string(ascii))
	return err
}

// write ignores failure, which means that the client has gone.
func write(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body)
}

// conversationOf reads the id from the query string, since no path can hold an id such as "..".
func conversationOf(r *http.Request) (string, error) {
	id := r.URL.Query().Get("conversation")
	if id == "" {
		return "", badRequest("give one conversation, percent-encoded, as in ?conversation=c7")
	}
	return id, nil
}

// optionalInt gives nil for a parameter that is absent or empty.
func optionalInt(query url.Values, name string) (*int, error) {
	if query.Get(name) == "" {
		return nil, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil {
		return nil, badRequest("%s must be a whole number", name)
	}
	return &n, nil
}

// count reads a parameter from 1 to most.
func count(query url.Values, name string, preset, most int) (int, error) {
	n, err := optionalInt(query, name)
	switch {
	case n == nil:
		return preset, err
	case *n < 1 || *n > most:
		return 0, badRequest("%s must be from 1 to %d", name, most)
	}
	return *n, nil
}
