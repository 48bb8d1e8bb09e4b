//go:build !unix

package main

import "os"

// peakMemory is not known here, and its column stays empty.
func peakMemory(*os.ProcessState) int64 { return 0 }
