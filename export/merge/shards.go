package merge

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/update"
)

// checkShards refuses a set of shards that would not merge into the archive of one run. Archives
// with no shard mark, such as those of a Spark job over rows, need only be finished and alike.
func checkShards(shards []*update.State, target string) error {
	first := shards[0]
	for i, shard := range shards {
		if sameDir(shard.Dir, target) {
			return fmt.Errorf("%s is both a shard and the archive to merge into; leave it out of the shards", target)
		}
		for _, earlier := range shards[:i] {
			if mark := shard.Manifest.Shard; sameDir(shard.Dir, earlier.Dir) || mark != "" && mark == earlier.Manifest.Shard {
				return fmt.Errorf("%s repeats %s: both are shard %s; name each shard once", shard.Dir, earlier.Dir, cmp.Or(mark, "the same"))
			}
		}
		if !shard.Manifest.Finished {
			return fmt.Errorf("%s is unfinished; run its index command again", shard.Dir)
		}
		if err := checkAlike(first, shard); err != nil {
			return err
		}
	}
	return checkComplete(shards)
}

func checkTarget(target, shard *update.State) error {
	if target.IsEmpty() && target.Manifest.Run == 0 {
		return nil
	}
	if !target.Manifest.Finished {
		return fmt.Errorf("%s is unfinished; run its index command again, or merge into a new folder", target.Dir)
	}
	return checkAlike(target, shard)
}

func sameDir(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func checkAlike(a, b *update.State) error {
	mine, theirs := a.Manifest.Options, b.Manifest.Options
	if flag := mine.Unlike(theirs); flag != "" {
		return fmt.Errorf("%s has %s and %s has %s; index every shard with the same options", a.Dir, flag, b.Dir, theirs.Unlike(mine))
	}
	return nil
}

// checkComplete requires that the marked shards are all the shares of one input.
func checkComplete(shards []*update.State) error {
	var first *update.State
	var count int
	have := map[int]bool{}
	for _, view := range shards {
		m := view.Manifest
		if m.Shard == "" {
			continue
		}
		shard, err := ingest.ParseShard(m.Shard)
		if err != nil {
			return fmt.Errorf("%s: %w", view.Dir, err)
		}
		if first == nil {
			first, count = view, shard.Count
		}
		if shard.Count != count {
			return fmt.Errorf("%s is shard %s and %s is shard %s; they come from different divisions", first.Dir, first.Manifest.Shard, view.Dir, m.Shard)
		}
		// What is erased leaves the common words of the shard that held it.
		if view.Gone.IsEmpty() && first.Gone.IsEmpty() && m.Run <= 1 && first.Manifest.Run <= 1 && m.Notes[export.CommonNote] != first.Manifest.Notes[export.CommonNote] {
			return fmt.Errorf("%s and %s learnt different common words; give every shard the same inputs, or the same --common-from", first.Dir, view.Dir)
		}
		have[shard.Index] = true
	}
	return checkNoneMissing(have, count)
}

func checkNoneMissing(have map[int]bool, count int) error {
	const named = 8
	var missing []string
	for i := 0; i < count && len(missing) < named; i++ {
		if !have[i] {
			missing = append(missing, fmt.Sprintf("%d/%d", i, count))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%d of %d shards are missing, such as %s; name every shard", count-len(have), count, strings.Join(missing, ", "))
	}
	return nil
}
