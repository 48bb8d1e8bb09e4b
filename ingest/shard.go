package ingest

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Shard is share Index, from 0, of Count. The zero value is everything.
type Shard struct{ Index, Count int }

// ParseShard reads "1/4".
func ParseShard(spec string) (Shard, error) {
	left, right, _ := strings.Cut(spec, "/")
	index, indexErr := strconv.Atoi(left)
	count, countErr := strconv.Atoi(right)
	if indexErr != nil || countErr != nil || count < 1 {
		return Shard{}, fmt.Errorf("--shard %q is not I/N, as in 0/4", spec)
	}
	s := Shard{index, count}
	return s, s.validate()
}

func (s Shard) validate() error {
	if s != (Shard{}) && (s.Index < 0 || s.Index >= s.Count) {
		return fmt.Errorf("--shard %d/%d is out of range: I counts from 0 to N-1", s.Index, s.Count)
	}
	return nil
}

// String gives what ParseShard reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, max(s.Count, 1)) }

// Owns reports whether the conversation falls to this shard when the input is shared by id.
func (s Shard) Owns(id string) bool {
	return s.Count <= 1 || xxhash.Sum64String(id)%uint64(s.Count) == uint64(s.Index)
}

// sharing is how the shards divide a file.
type sharing uint8

const (
	unshared   sharing = iota
	byID               // every shard parses all of it, and keeps the conversations that it owns
	byPosition         // each shard parses its own share
)

// share is the records of one file that a reader takes, by their position.
type share struct {
	// from and to bound the offsets in the stored file.
	from, to int64
	// Offsets in a compressed file say nothing about its records, so the shards whose ranges
	// touch such a file take its records in turn. This one's is turn, of turns.
	turn, turns int64
}

var everything = share{to: math.MaxInt64, turns: 1}

// shareOf lays the files end to end, total bytes in all, and gives each shard an equal range.
// It reports false if this shard has nothing of the size bytes at start.
func (s Shard) shareOf(start, size, total int64) (share, bool) {
	first, last := s.ownerOf(start, total), s.ownerOf(start+size-1, total)
	index := int64(s.Index)
	if index < first || index > last {
		return share{}, false
	}
	sh := share{from: s.startOf(index, total) - start, to: math.MaxInt64, turn: index - first, turns: last - first + 1}
	if index < last {
		sh.to = s.startOf(index+1, total) - start
	}
	return sh, true
}

func (s Shard) ownerOf(offset, total int64) int64 { return scale(offset, int64(s.Count), total) }

// startOf gives the first offset that ownerOf assigns to the shard at index or to a later one.
func (s Shard) startOf(index, total int64) int64 {
	return total - scale(int64(s.Count)-index, total, int64(s.Count))
}

// scale gives n*times/over, rounded down, without overflow. n is at most over.
func scale(n, times, over int64) int64 {
	high, low := bits.Mul64(uint64(n), uint64(times))
	quotient, _ := bits.Div64(high, low, uint64(over))
	return int64(quotient)
}
