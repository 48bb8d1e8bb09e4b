package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
)

const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitPartial = 3
)

// errPartial ends a command that did its work but has reported rejects or fallback bookmarks.
var errPartial = errors.New("done in part")

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitCode reports err and gives the code that goes with it.
func exitCode(err error, stderr io.Writer) int {
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errPartial):
		return exitPartial
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "dogear: interrupted")
		return exitFailed
	}
	fmt.Fprintln(stderr, "dogear:", printable(err.Error()))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}
