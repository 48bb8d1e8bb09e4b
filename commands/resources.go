package commands

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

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

// budgetMemory lets the heap fill a fixed budget before it is collected, instead of doubling. The limit
// is soft, so a giant conversation goes past it. GOGC or GOMEMLIMIT overrule it.
func budgetMemory(workers int) (restore func()) {
	const base, perWorker = 100 << 20, 112 << 20
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent := debug.SetGCPercent(400)
	debug.SetMemoryLimit(base + int64(workers)*perWorker)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}
}
