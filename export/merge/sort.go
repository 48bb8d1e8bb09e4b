package merge

import (
	"slices"

	"dogear/export"
	"dogear/internal/update"
)

// copied is a shard's copy of a conversation.
type copied struct {
	export.Stored
	shard *update.State
}

// A sortedPart is a shard's part with what becomes of its conversations.
type sortedPart struct {
	*export.PartReader
	// leaving are those that are not taken over as they are, and news those of them that must be joined.
	leaving map[export.Key]bool
	news    []copied
}

// verdict is what a conversation's tickets say of it.
type verdict struct {
	// news is set if a ticket has changed since the last merge, and entangled if more than this copy bears on one.
	news, entangled bool
}

func (g *merging) sort(shard *update.State) (sorted []sortedPart, err error) {
	verdicts, err := g.judge(shard)
	for i := 0; i < len(shard.Parts) && err == nil; i++ {
		p := sortedPart{PartReader: shard.Parts[i], leaving: map[export.Key]bool{}}
		list, _ := p.List() // OpenState has read it
		for _, s := range list {
			v := verdicts[s]
			if shard.Manifest.Version == 1 {
				v = verdict{true, true}
			}
			held, inTarget := g.target.Catalog.Conversation(s.Key())
			if p.leaving[s.Key()] = true; v.news && (v.entangled || inTarget || g.isElsewhere(shard, s)) {
				p.news = append(p.news, copied{s, shard})
			} else if v.news {
				delete(p.leaving, s.Key())
			} else if g.report.Repeated++; inTarget && s.FallbackPages() < held.FallbackPages() && err == nil {
				err = g.joiner.Revisit(held)
			}
		}
		sorted = append(sorted, p)
	}
	return sorted, err
}

func (g *merging) judge(shard *update.State) (map[export.Stored]verdict, error) {
	verdicts := make(map[export.Stored]verdict, shard.Manifest.Totals().Conversations)
	for s := range shard.Catalog.AllTickets() {
		v, news := verdicts[s.Conversation()], g.isNews(s.Key(), s.Digest())
		verdicts[s.Conversation()] = verdict{v.news || news, v.entangled || !news || g.inOtherShard(shard, s.Key()) || len(g.target.Catalog.Tickets(s.Key())) > 0}
	}
	// What the shard itself keeps out is no longer in it.
	rules, own := g.joiner.Rules, shard.Gone.Clone()
	rules.Gone = own.Add(g.joiner.Gone)
	for _, p := range shard.Parts {
		err := update.Touched(rules, shard.Catalog, p, func(s export.Stored, _ string) error {
			verdicts[s] = verdict{verdicts[s].news, true}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// isNews reports whether a ticket is neither as the last merge was given it nor as the archive has it.
func (g *merging) isNews(key export.Key, digest uint64) bool {
	for _, s := range g.target.Catalog.Tickets(key) {
		if s.Digest() == digest {
			return false
		}
	}
	return !g.seen[digest]
}

func (g *merging) inOtherShard(own *update.State, key export.Key) bool {
	return slices.ContainsFunc(g.shards, func(shard *update.State) bool { return shard != own && len(shard.Catalog.Tickets(key)) > 0 })
}

// isElsewhere reports whether another shard has the conversation, or the archive has had it.
func (g *merging) isElsewhere(own *update.State, s export.Stored) bool {
	for _, shard := range g.shards {
		if _, found := shard.Catalog.Conversation(s.Key()); found && shard != own {
			return true
		}
	}
	return g.hadKey[s.Key()]
}
