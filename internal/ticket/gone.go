package ticket

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"dogear/export"
	"dogear/ingest"
)

// Gone is what an archive keeps out, whatever logs it is given. It holds hashes and times only.
// The zero value is ready to use.
type Gone struct {
	Forgotten export.Forgotten
	Private   export.Private
}

// IsEmpty reports whether everything may be stored.
func (g Gone) IsEmpty() bool { return len(g.Forgotten)+len(g.Private) == 0 }

// Add takes in another list, and returns what was new in it.
func (g *Gone) Add(other Gone) (news Gone) {
	for key, at := range other.Forgotten {
		if at > g.Forgotten[key] {
			g.forget(key, at)
			news.forget(key, at)
		}
	}
	for key, notes := range other.Private {
		if unknown := slices.DeleteFunc(slices.Clone(notes), func(note uint64) bool { return g.isPrivate(key, note) }); len(unknown) > 0 {
			g.withdraw(key, unknown)
			news.withdraw(key, unknown)
		}
	}
	return news
}

// Clone returns a copy that can be added to.
func (g Gone) Clone() Gone { return Gone{maps.Clone(g.Forgotten), maps.Clone(g.Private)} }

func (g *Gone) forget(key export.Key, at ingest.Time) {
	if g.Forgotten == nil {
		g.Forgotten = export.Forgotten{}
	}
	g.Forgotten[key] = max(g.Forgotten[key], at)
}

func (g *Gone) withdraw(key export.Key, notes []uint64) {
	if g.Private == nil {
		g.Private = export.Private{}
	}
	all := slices.Concat(g.Private[key], notes)
	slices.Sort(all)
	g.Private[key] = slices.Compact(all)
}

func (g Gone) isPrivate(key export.Key, note uint64) bool {
	_, found := slices.BinarySearch(g.Private[key], note)
	return found
}

// historyKey keeps customers apart from tickets, which may count from the same number.
func historyKey(id string) export.Key { return export.KeyOf("history\x00" + id) }

// formerKey stands for a ticket that went with its history, or expired. within is empty, or confines
// the key to the scope or the owner that has a ticket with that id.
func formerKey(within, id string) export.Key {
	if within != "" {
		within += "\x00"
	}
	return export.KeyOf("former\x00" + within + id)
}

// horizonKey has the time before which tickets have expired.
func horizonKey() export.Key { return export.KeyOf("expired\x00") }

// ForgetTicket keeps out the turns up to a time of every ticket with an id. Without --group-by, that
// is the conversation.
func (g *Gone) ForgetTicket(id string, upTo ingest.Time) { g.forget(export.KeyOf(id), upTo) }

// ForgetHistory keeps out a customer's turns up to a time.
func (g *Gone) ForgetHistory(id string, upTo ingest.Time) { g.forget(historyKey(id), upTo) }

// Expire keeps out the tickets that ended before a time.
func (g *Gone) Expire(before ingest.Time) {
	if before != 0 {
		g.forget(horizonKey(), before)
	}
}

// Horizon is the time before which tickets have expired, or 0.
func (g Gone) Horizon() ingest.Time { return g.Forgotten[horizonKey()] }

// Knows reports whether a ticket or history with the id has been forgotten.
func (g Gone) Knows(id string) bool {
	return g.Forgotten[export.KeyOf(id)]+g.Forgotten[historyKey(id)]+g.Forgotten[formerKey("", id)] != 0
}

// KnowsHistory is Knows for a history alone.
func (g Gone) KnowsHistory(id string) bool { return g.Forgotten[historyKey(id)] != 0 }

// MayTouch reports whether Join could take something from a ticket with this id, home and end.
func (r Rules) MayTouch(id, home string, ended ingest.Time) bool {
	key, forgotten := export.KeyOf(id), r.Gone.Forgotten
	return len(r.Gone.Private[key]) > 0 || ended != 0 && ended < r.Gone.Horizon() ||
		forgotten[key]+forgotten[historyKey(home)]+forgotten[formerKey("", id)]+forgotten[formerKey(home, id)] != 0
}

// after gives the turns that came after a time. A turn without a time counts only behind one that does.
func after(turns []ingest.Turn, cutoff ingest.Time) (kept, dropped []ingest.Turn) {
	var last ingest.Time
	return partition(turns, func(turn *ingest.Turn) bool {
		last = cmp.Or(turn.Time, last)
		return cutoff != 0 && last <= cutoff
	})
}

// partition copies the turns only if it drops one.
func partition(turns []ingest.Turn, drops func(*ingest.Turn) bool) (kept, dropped []ingest.Turn) {
	kept = turns
	for i := range turns {
		if drops(&turns[i]) {
			if dropped = append(dropped, turns[i]); len(dropped) == 1 {
				kept = slices.Clone(turns[:i])
			}
		} else if len(dropped) > 0 {
			kept = append(kept, turns[i])
		}
	}
	return kept, dropped
}

// admit takes from a ticket and its records the turns that are forgotten. It reports whether any
// turns of the ticket ever were.
func (j *joiner) admit(t *thread) (erased bool) {
	t.reached = lastMoment(t.Turns, nil)
	if len(j.Rules.Gone.Forgotten) == 0 {
		return false
	}
	own, ofOwners := j.cutoff(t), ingest.Time(0)
	if t.held == nil {
		// A ticket that the archive has given to someone else is theirs, whoever old logs name.
		for _, owner := range t.owners {
			ofOwners = max(ofOwners, j.Rules.Gone.Forgotten[historyKey(owner)])
		}
	}
	erased = own != 0
	j.erase(t, own)
	for _, r := range t.records {
		kept, dropped := after(r.Turns, max(own, ofOwners))
		if r.Notes, _ = after(r.Notes, max(own, ofOwners)); r.State.Owned.Time != 0 && r.State.Owned.Time <= max(own, ofOwners) {
			r.Home = "" // it was given with a turn that is gone
		}
		if r.Turns, r.complete = kept, !r.Row && len(dropped) == 0; len(dropped) > 0 {
			j.Skipped.Forgotten++
			if erased = true; ofOwners > own {
				j.noteFormer(t, dropped, ofOwners)
			}
		}
	}
	return erased
}

// cutoff gives the time up to which the ticket itself is forgotten.
func (j *joiner) cutoff(t *thread) ingest.Time {
	forgotten := j.Rules.Gone.Forgotten
	cutoff := forgotten[export.KeyOf(j.id)]
	if j.GroupFields == 0 {
		return cutoff
	}
	for _, owner := range t.owners {
		cutoff = max(cutoff, forgotten[formerKey(owner, j.id)])
	}
	former := forgotten[formerKey(t.scope, j.id)]
	// Where a few customers had the id, only its beginning knows a forgotten ticket under a new owner.
	for _, r := range t.records {
		if t.held == nil && t.scope == "" && !j.many && len(r.Turns) > 0 && r.Turns[0].Time != 0 {
			cutoff = max(cutoff, forgotten[beginningKey(j.id, r.Turns)])
		}
	}
	// A stored ticket from before that time is another customer's with the same id, unless it began when the former did.
	if t.held != nil && len(t.owners) > 0 && t.held.Turns[0].Time <= former && forgotten[beginningKey(j.id, t.held.Turns)] == 0 {
		return cutoff
	}
	return max(cutoff, former)
}

// beginningKey tells a ticket that went with its history from others with its id.
func beginningKey(id string, turns []ingest.Turn) export.Key {
	return export.KeyOf("began\x00" + strconv.FormatInt(int64(turns[0].Time/second), 10) + "\x00" + id)
}

// wordsKeys gives, for each turn, a key that stands for the ticket up to there.
func wordsKeys(id string, turns []ingest.Turn) (keys []export.Key) {
	key := export.KeyOf("said\x00" + id)
	for _, turn := range turns {
		key = export.KeyOf(string(key[:]) + strconv.FormatInt(int64(turn.Time/second), 10) + "\x00" + turn.Text)
		keys = append(keys, key)
	}
	return keys
}

// byWords gives the time up to which a new ticket is forgotten because it repeats one that shared its id.
func (j *joiner) byWords(t *thread) (upTo ingest.Time) {
	forgotten := j.Rules.Gone.Forgotten
	if t.held != nil || j.GroupFields == 0 {
		return 0
	}
	keys := wordsKeys(j.id, t.Turns)
	if j.many && t.Turns[0].Time == 0 {
		keys = keys[len(keys)-1:] // everyone's may begin with the greeting that was all of a forgotten one
	}
	for _, key := range keys {
		upTo = max(upTo, forgotten[key])
	}
	return upTo
}

// noteFormer keeps a ticket's turns up to a time out, under whichever owner they come.
func (j *joiner) noteFormer(t *thread, turns []ingest.Turn, upTo ingest.Time) {
	switch gone := &j.Outcome.Gone; {
	case j.GroupFields == 0:
		gone.ForgetTicket(j.id, upTo)
	case j.shared && t.scope == "" && len(t.owners) > 0:
		for _, owner := range t.owners {
			gone.forget(formerKey(owner, j.id), upTo)
		}
		gone.forget(wordsKeys(j.id, turns)[len(turns)-1], upTo)
	default:
		gone.forget(formerKey("", j.id), upTo)
		gone.forget(formerKey(t.scope, j.id), upTo)
	}
}

// erase takes away the ticket's turns up to a time, and with them its title. It reports whether there were any.
func (j *joiner) erase(t *thread, upTo ingest.Time) bool {
	kept, dropped := after(t.Turns, upTo)
	if len(dropped) == 0 {
		return false
	}
	if t.held != nil {
		j.Erased = append(append(j.Erased, dropped...), ingest.Turn{Text: t.Title})
	}
	t.Turns, t.Title, t.removed = kept, "", t.removed+len(dropped)
	return true
}

// admitToHome applies what depends on the joined ticket: its owner may be forgotten, or it may have expired.
func (j *joiner) admitToHome(t *thread) {
	if len(j.Rules.Gone.Forgotten) == 0 || len(t.Turns) == 0 {
		return
	}
	turns := t.Turns
	if upTo := max(j.Rules.Gone.Forgotten[historyKey(t.Home)], j.byWords(t)); j.erase(t, upTo) {
		j.Skipped.Forgotten += len(t.records)
		j.noteFormer(t, turns, upTo)
		j.Outcome.Gone.forget(beginningKey(j.id, turns), upTo)
		if t.Owned.Time != 0 && t.Owned.Time <= upTo {
			t.Home = export.OwnerlessID(j.id)
		}
		t.Owned = export.Moment{}
	}
	if ended := t.Ended(); ended != 0 && ended < j.Rules.Gone.Horizon() {
		j.Skipped.Expired += len(t.records)
		j.noteFormer(t, t.Turns, ended)
		if t.Turns = nil; t.held != nil {
			j.Erased = append(append(j.Erased, t.held.Turns...), ingest.Turn{Text: t.held.Title})
		}
	}
}
