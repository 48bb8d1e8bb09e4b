package serve

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/export"
)

// endpoint is a handler whose error becomes a JSON reply.
type endpoint func(http.ResponseWriter, *http.Request) error

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := e(w, r); err != nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(statusOf(err))
		_ = writeJSON(w, map[string]string{"error": err.Error()})
	}
}

// refusal is an error with its own status.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func badRequest(err error) error { return refusal{err, http.StatusBadRequest} }

func statusOf(err error) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.status
	}
	switch {
	case errors.Is(err, export.ErrUnknownConversation):
		return http.StatusNotFound
	case errors.Is(err, export.ErrNoSearchIndex):
		return http.StatusConflict
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusInternalServerError
}

func writeJSON[T any](w http.ResponseWriter, value T) error {
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		write(w, "application/json", append(body, '\n'))
	}
	return err
}

// write ignores failure, which means that the client has gone.
func write(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body)
}

// conversationOf reads the id from the query string, since no path can hold an id such as "..".
// A second id is refused: it would come from a client that pasted an id into a URL unescaped.
func conversationOf(r *http.Request) (string, error) {
	ids := r.URL.Query()["conversation"]
	if len(ids) != 1 || ids[0] == "" {
		return "", badRequest(errors.New("give one conversation, percent-encoded, as in ?conversation=c7"))
	}
	return ids[0], nil
}

// optionalInt gives nil for a parameter that is absent or empty.
func optionalInt(query url.Values, name string) (*int, error) {
	if query.Get(name) == "" {
		return nil, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "%s must be a whole number", name)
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
		return 0, refuse(http.StatusBadRequest, "%s must be from 1 to %d", name, most)
	}
	return *n, nil
}
