package commands

import "runtime"

const maxWorkers = 1024

// useCores confines the process to as many cores as it has workers, and returns a func that undoes that.
func useCores(workers int) (restore func()) {
	before := runtime.GOMAXPROCS(0)
	if workers >= before {
		return func() {}
	}
	runtime.GOMAXPROCS(workers)
	return func() { runtime.GOMAXPROCS(before) }
}
