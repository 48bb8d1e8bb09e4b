package export

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"dogear/ingest"
)

// checkShards refuses a set of shards that would not merge into the archive of one run. Archives
// with no shard mark, such as those of a Spark job over rows, need only be finished and alike.
func checkShards(shards []*View, target string) error {
	first := shards[0]
	for i, shard := range shards {
		if sameDir(shard.dir, target) {
			return fmt.Errorf("%s is both a shard and the archive to merge into; leave it out of the shards", target)
		}
		for _, earlier := range shards[:i] {
			if mark := shard.Manifest.Shard; sameDir(shard.dir, earlier.dir) || mark != "" && mark == earlier.Manifest.Shard {
				return fmt.Errorf("%s repeats %s: both are shard %s; name each shard once", shard.dir, earlier.dir, cmp.Or(mark, "the same"))
			}
		}
		if !shard.Manifest.Finished {
			return fmt.Errorf("%s is unfinished; run its index command again", shard.dir)
		}
		if err := checkAlike(first, shard); err != nil {
			return err
		}
	}
	return checkComplete(shards)
}

func checkTarget(target, shard *View) error {
	if !target.Manifest.Finished {
		return fmt.Errorf("%s is unfinished; run its index command again, or merge into a new folder", target.dir)
	}
	return checkAlike(target, shard)
}

func sameDir(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func checkAlike(a, b *View) error {
	mine, theirs := a.Manifest.Options, b.Manifest.Options
	if flag := mine.differs(theirs); flag != "" {
		return fmt.Errorf("%s has %s and %s has %s; index every shard with the same options", a.dir, flag, b.dir, theirs.differs(mine))
	}
	return nil
}

// checkComplete requires that the marked shards are all the shares of one input.
func checkComplete(shards []*View) error {
	var first *View
	var count int
	have := map[int]bool{}
	for _, view := range shards {
		m := view.Manifest
		if m.Shard == "" {
			continue
		}
		shard, err := ingest.ParseShard(m.Shard)
		if err != nil {
			return damaged(view.dir, manifestFile, err)
		}
		if first == nil {
			first, count = view, shard.Count
		}
		if shard.Count != count {
			return fmt.Errorf("%s is shard %s and %s is shard %s; they come from different divisions", first.dir, first.Manifest.Shard, view.dir, m.Shard)
		}
		// Forgetting may change what an archive holds to be common.
		neverForgot := m.Notes[ForgottenNote] == "" && first.Manifest.Notes[ForgottenNote] == ""
		if neverForgot && m.Notes[CommonNote] != first.Manifest.Notes[CommonNote] {
			return fmt.Errorf("%s and %s learnt different common words; give every shard the same inputs, or the same --common-from", first.dir, view.dir)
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
