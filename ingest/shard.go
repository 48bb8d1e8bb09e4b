package ingest

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dogear/ingest/internal/container"
	"dogear/ingest/source"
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

// share gives this shard's share of the file, or false if it has none. Whole conversations are shared
// by their position, so that no shard parses another's; rows and tickets are shared by id.
func (f *file) share() (container.Share, sharing, bool) {
	in, all := f.input, container.Everything()
	switch shard := in.rules.Shard; {
	case shard.Count <= 1:
		return all, unshared, true
	case f.companion || f.refusal() != nil:
		return all, unshared, shard.Index == 0
	case f.head().hasRows || in.rules.GroupBy != "" || f.endsWithRows():
		return all, byID, true
	case f.head().Wholes == 0 && (f.head().oneConversation || f.head().Singles == 0):
		return all, unshared, shard.ownerOf(f.start, in.size) == int64(shard.Index)
	default:
		share, mine := shard.shareOf(f.start, f.Weight(), in.size)
		return share, byPosition, mine
	}
}

// endsWithRows looks at the end of a file that starts with whole conversations, if it can be reached cheaply.
func (f *file) endsWithRows() (found bool) {
	const end = 4 * container.SniffBytes
	if f.Size <= end || f.Places(2) > 1 {
		(&look{file: f, known: f.head()}).through(container.Share{From: max(0, f.Size-end), To: math.MaxInt64, Jump: true},
			func(r *source.Record) { found = found || r.Kind == source.Row }, func(bytes int) bool { return bytes > longHeadBytes })
	}
	return found
}

// shareOf lays the files end to end, total bytes in all, and gives each shard an equal range.
// It reports false if this shard has nothing of the size bytes at start.
func (s Shard) shareOf(start, size, total int64) (container.Share, bool) {
	first, last := s.ownerOf(start, total), s.ownerOf(start+size-1, total)
	index := int64(s.Index)
	if index < first || index > last {
		return container.Share{}, false
	}
	sh := container.Share{From: s.startOf(index, total) - start, To: math.MaxInt64, Turn: index - first, Turns: last - first + 1}
	if index < last {
		sh.To = s.startOf(index+1, total) - start
	}
	return sh, true
}

func (s Shard) ownerOf(offset, total int64) int64 {
	return container.Scale(offset, int64(s.Count), total)
}

// startOf gives the first offset that ownerOf assigns to the shard at index or to a later one.
func (s Shard) startOf(index, total int64) int64 {
	return total - container.Scale(int64(s.Count)-index, total, int64(s.Count))
}
