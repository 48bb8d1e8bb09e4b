package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
)

// Errors that callers tell apart with errors.Is.
var (
	ErrNotArchive          = errors.New("not a dogear archive")
	ErrUnknownConversation = errors.New("no conversation")
	ErrUnknownPage         = errors.New("no page")
	ErrNoSearchIndex       = errors.New("no search index")
	ErrLocked              = errors.New("another dogear is writing to it")
)

var errChecksum = errors.New("its checksum does not match")

// DamageError names a file that is missing or is not as it was written.
type DamageError struct {
	Archive string
	// Path is the file's path inside the archive.
	Path  string
	Cause error
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged: %v; dogear verify --repair rebuilds what can be derived", filepath.Join(e.Archive, e.Path), e.Cause)
}

func (e *DamageError) Unwrap() error { return e.Cause }

func damaged(dir, path string, cause error) error {
	if cause == nil {
		return nil
	}
	return &DamageError{dir, path, cause}
}

// guarded runs a library's reader, which may panic or fault on a damaged file.
func guarded(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it cannot be decoded (%v)", p)
		}
	}()
	return read()
}
