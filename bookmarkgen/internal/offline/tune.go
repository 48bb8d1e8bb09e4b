package offline

import (
	"os"
	"strconv"
)

func tune(name string, value int32) int32 {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return int32(n)
	}
	return value
}
