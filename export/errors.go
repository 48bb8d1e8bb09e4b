package export

import (
	"errors"
	"fmt"
	"path/filepath"
)

// Errors that callers tell apart with errors.Is.
var (
	ErrNotArchive          = errors.New("not a dogear archive")
	ErrUnknownConversation = errors.New("no conversation")
	ErrUnknownPage         = errors.New("no page")
	ErrLocked              = errors.New("another dogear is writing to it")
)

var (
	errChecksum  = errors.New("its checksum does not match")
	errMisplaced = errors.New("it does not match the part's other files")
	errNotLocal  = errors.New("not a folder")
)

// UnknownConversationError is an ErrUnknownConversation. It names no other conversation;
// Archive.Hint does, for a person who may see them all.
type UnknownConversationError struct{ Archive, ID string }

func (e *UnknownConversationError) Error() string {
	return fmt.Sprintf("%v %q in %s", ErrUnknownConversation, e.ID, e.Archive)
}

func (e *UnknownConversationError) Unwrap() error { return ErrUnknownConversation }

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

// Damaged gives a DamageError, or nil if there is no cause.
func Damaged(dir, path string, cause error) error {
	if cause == nil {
		return nil
	}
	return &DamageError{dir, path, cause}
}
