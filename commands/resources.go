package commands

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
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

// budgetMemory lets the heap fill a fixed budget before it is collected, instead of doubling. A giant
// conversation raises the budget rather than keep the collector busy. GOGC or GOMEMLIMIT overrule it.
func budgetMemory(workers int) (restore func()) {
	const base, perWorker = 100 << 20, 110 << 20
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, done := debug.SetGCPercent(400), make(chan struct{})
	var adjusting sync.WaitGroup
	adjusting.Go(func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for tick := time.Tick(20 * time.Millisecond); ; {
			metrics.Read(live)
			debug.SetMemoryLimit(max(base+int64(workers)*perWorker, int64(live[0].Value.Uint64())*9/8+base/4))
			select {
			case <-tick:
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		adjusting.Wait()
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}
}
