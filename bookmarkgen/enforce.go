package bookmarkgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dogear/internal/text"
	"dogear/segment"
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
	l.read(job)
	l.ledger.open(l.strategy.overlaps)
	first, rest := l.proposals(proposed), []proposal(nil)
	if !l.strategy.overlaps {
		first, rest = splitByClaim(first)
	}
	// The rest get a keyword only where its claimant had no room for it.
	for _, p := range append(first, rest...) {
		_ = l.ledger.admit(p.page, p.keyword)
	}
	keywords := make([][]string, len(job.Pages))
	for i := range keywords {
		keywords[i] = l.ledger.keywords(i)
	}
	return keywords
}

func (l *Labeller) proposals(proposed [][]string) []proposal {
	var all []proposal
	for page, keywords := range proposed[:min(len(proposed), len(l.pages))] {
		if l.job.keeps(page) {
			continue
		}
		l.focus(page)
		for rank, keyword := range keywords {
			keyword = dropThousandsCommas(strings.Join(strings.Fields(keyword), " "))
			p := proposal{page: page, rank: rank, keyword: keyword, key: l.ledger.keyOf(keyword)}
			for _, use := range l.postingsOf(keyword) {
				p.claim += int(use.uses)
			}
			all = append(all, p)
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

// Check reports the first rule that the bookmarks of a conversation break. Baselines may overlap.
func (l *Labeller) Check(pages []segment.Page, marks []Bookmark) error {
	if len(marks) != len(pages) {
		return fmt.Errorf("%d pages have %d bookmarks", len(pages), len(marks))
	}
	l.read(Job{Pages: pages})
	l.ledger.open(false)
	for _, overlaps := range []bool{false, true} {
		l.ledger.overlaps = overlaps
		for i, mark := range marks {
			if s, _ := strategyNamed(mark.Strategy); s.overlaps != overlaps {
				continue
			}
			if err := l.checkBookmark(i, mark.Keywords); err != nil {
				return fmt.Errorf("page %d: %w", pages[i].Number, err)
			}
		}
	}
	return nil
}

func (l *Labeller) checkBookmark(page int, keywords []string) error {
	p := l.job.Pages[page]
	if len(keywords) == 0 {
		return errEmpty
	}
	if len(keywords) == 1 && slices.Contains(placeholders(p), keywords[0]) &&
		text.CountTokens(Render(p.Number, keywords)) <= l.options.Tokens {
		return nil
	}
	// A bookmark is not at fault for sharing a word with a secret that an update brought later.
	l.ledger.secretsUpTo = l.firstSerial + uint32(page)
	for i, keyword := range keywords {
		if err := l.ledger.admit(page, keyword); err != nil {
			return fmt.Errorf("keyword %d %w", i+1, err)
		}
	}
	return nil
}
