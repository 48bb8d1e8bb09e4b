package bookmarkgen

import (
	"cmp"
	"strings"

	"dogear/bookmarkgen/internal/offline"
)

// proposal is a keyword that someone wants for a page.
type proposal struct {
	page, rank int
	keyword    string
	key        uint64
	claim      int // the page's uses of the keyword's words
}

// Enforce turns proposed keywords, best first for each page, into bookmarks that keep the rules.
// A keyword that breaks one is dropped and the next is tried. One that several pages want goes to
// the page that uses its words most, then to the one that ranks it higher, then to the earlier.
func (l *Labeller) Enforce(job Job, proposed [][]string) [][]string {
	l.read(job, l.strategy.overlaps)
	first, rest := l.proposals(proposed), []proposal(nil)
	if !l.strategy.overlaps {
		first, rest = splitByClaim(first)
	}
	// The rest get a keyword only where its claimant had no room for it.
	for _, p := range append(first, rest...) {
		_ = l.ledger.Admit(p.page, p.keyword)
	}
	keywords := make([][]string, len(job.Pages))
	for i := range keywords {
		keywords[i] = l.ledger.close(i)
	}
	return keywords
}

func (l *Labeller) proposals(proposed [][]string) []proposal {
	var all []proposal
	for page, keywords := range proposed[:min(len(proposed), len(l.ledger.job.Pages))] {
		if l.ledger.job.Keeps(page) {
			continue
		}
		uses := l.chooser.Uses(page, keywords)
		for rank, keyword := range keywords {
			keyword = offline.DropThousandsCommas(strings.Join(strings.Fields(keyword), " "))
			all = append(all, proposal{page: page, rank: rank, keyword: keyword, key: l.ledger.keyOf(keyword), claim: uses[rank]})
		}
	}
	return all
}

// splitByClaim parts the strongest proposal of each keyword from the others, and keeps their order.
func splitByClaim(all []proposal) (strongest, others []proposal) {
	best := make(map[uint64]proposal, len(all))
	for _, p := range all {
		if rival, ok := best[p.key]; !ok || cmp.Or(p.claim-rival.claim, rival.rank-p.rank) > 0 {
			best[p.key] = p
		}
	}
	for _, p := range all {
		if best[p.key] == p {
			strongest = append(strongest, p)
		} else {
			others = append(others, p)
		}
	}
	return strongest, others
}
