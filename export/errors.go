package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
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
	remedy := "it cannot be rebuilt: restore it from a backup, or index the input into a new archive"
	if e.Repairable() {
		remedy = "dogear verify --repair mends that"
	}
	return fmt.Sprintf("%s is damaged: %v; %s", filepath.Join(e.Archive, e.Path), e.Cause, remedy)
}

// Repairable reports whether the file can be derived from the pages, or the archive can do without it.
func (e *DamageError) Repairable() bool {
	dir, name, _ := strings.Cut(e.Path, "/")
	note, _, _ := strings.Cut(name, "-")
	return dir != manifestFile && dir != pagesDir && (dir != notesDir || !Note(note).Essential())
}

func (e *DamageError) Unwrap() error { return e.Cause }

// Damaged gives a DamageError, or nil if there is no cause.
func Damaged(dir, path string, cause error) error {
	if cause == nil {
		return nil
	}
	return &DamageError{dir, path, cause}
}
