package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"dogear/export"
	"dogear/internal/search"
)

// statusClientLeft is nginx's status for a request that its client gave up. Only the log sees it.
const statusClientLeft = 499

// refusal is an error that was worded for the client.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

// forClient words an error by its kind alone. The archive's own errors are for its owner, and name
// paths and other conversations.
func forClient(err error) refusal {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	switch {
	case errors.Is(err, export.ErrUnknownConversation):
		return refusal{http.StatusNotFound, "there is no conversation with this id"}
	case errors.Is(err, search.ErrNoIndex):
		return refusal{http.StatusConflict, "the archive has no search index; finish a run of dogear index with --search, or name a conversation"}
	case errors.As(err, new(*http.MaxBytesError)):
		return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is too large; send at most %d bytes", maxBodyBytes)}
	case errors.Is(err, context.Canceled):
		return refusal{statusClientLeft, "the request was cancelled"}
	}
	return refusal{http.StatusInternalServerError, unreadable}
}

const unreadable = "the archive cannot be read; dogear verify says why"
