package bookmarkgen

import (
	"fmt"
	"strconv"

	"dogear/internal/text"
	"dogear/segment"
)

// Check reports the first rule that the bookmarks of a conversation break. Baselines may overlap.
//
// The first older pages may have been labelled by an earlier version, which told words and secrets
// apart in other ways. Their bookmarks are held only to what cannot have changed: the form, the
// budget, and no keyword spelled exactly like another.
func (l *Labeller) Check(pages []segment.Page, marks []Bookmark, older int) error {
	if len(marks) != len(pages) {
		return fmt.Errorf("%d pages have %d bookmarks", len(pages), len(marks))
	}
	older = min(older, len(pages))
	if err := l.checkLasting(pages, marks); err != nil || older == len(pages) {
		return err
	}
	l.chooser.Read(pages, false)
	l.ledger.open(Job{Pages: pages, Kept: marks[:older]}, false)
	l.ledger.stored = true
	for _, overlaps := range []bool{false, true} {
		l.ledger.overlaps = overlaps
		for i := older; i < len(pages); i++ {
			if mayOverlap(marks[i]) != overlaps {
				continue
			}
			if err := l.readmit(i, marks[i].Keywords); err != nil {
				return fmt.Errorf("page %d: %w", pages[i].Number, err)
			}
		}
	}
	return nil
}

func mayOverlap(mark Bookmark) bool {
	s, _ := strategyNamed(mark.Strategy)
	return s.overlaps
}

// checkLasting checks the rules that do not depend on how text is analysed.
func (l *Labeller) checkLasting(pages []segment.Page, marks []Bookmark) error {
	taken := map[string]bool{}
	for i, mark := range marks {
		number := pages[i].Number
		if len(mark.Keywords) == 0 {
			return fmt.Errorf("page %d: %w", number, errEmpty)
		}
		for k, keyword := range mark.Keywords {
			err := checkForm(keyword)
			if err == nil && taken[keyword] && !mayOverlap(mark) {
				err = errOverlap
			}
			if err != nil {
				return fmt.Errorf("page %d: keyword %d %w", number, k+1, err)
			}
			taken[keyword] = taken[keyword] || !mayOverlap(mark)
		}
		if text.CountTokens(Render(number, mark.Keywords)) > l.ledger.budget {
			return fmt.Errorf("page %d: the bookmark %w", number, errBudget)
		}
	}
	return nil
}

// readmit puts a stored bookmark through the rules again.
func (l *Labeller) readmit(page int, keywords []string) error {
	if len(keywords) == 1 && keywords[0] == strconv.Itoa(l.ledger.job.Pages[page].Number) {
		return nil
	}
	// A bookmark is not at fault for sharing a word with a secret that an update brought later.
	l.ledger.secretPages = page + 1
	for i, keyword := range keywords {
		if IsPosition(keyword) {
			continue
		}
		if err := l.ledger.Admit(page, keyword); err != nil {
			return fmt.Errorf("keyword %d %w", i+1, err)
		}
	}
	return nil
}
