package disk

import (
	"fmt"
	"runtime/debug"
)

// Guarded runs a library's reader, which may panic or fault on a damaged file.
func Guarded(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it cannot be decoded (%v)", p)
		}
	}()
	return read()
}
