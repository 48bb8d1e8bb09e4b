package export

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"sync"

	"dogear/ingest"
)

// rewriteParts turns a change's Drop into copies of the parts concerned.
func (w *Writer) rewriteParts(ctx context.Context, change *Change) error {
	leaving := byFamily(change.Drop)
	parts := slices.DeleteFunc(slices.Clone(w.manifest.Parts), func(p Part) bool { return leaving[p.Family] == nil })
	var decoders sync.Pool
	copies, err := inParallel(parts, func(part Part) (*Staged, error) {
		p := newPartReader(w.dir, w.manifest, part, &decoders)
		p.users.Add(1)
		defer p.release()
		staged, err := w.without(p, w.manifest, leaving[part.Family])
		return staged, cmp.Or(err, ctx.Err())
	})
	for i, staged := range copies {
		if change.retire = append(change.retire, parts[i].Family); staged != nil {
			change.Add = append(change.Add, staged)
		}
	}
	return err
}

func byFamily(conversations []Stored) map[string]map[Key]bool {
	keys := map[string]map[Key]bool{}
	for _, s := range conversations {
		if keys[s.part.Family] == nil {
			keys[s.part.Family] = map[Key]bool{}
		}
		keys[s.part.Family][s.card.key] = true
	}
	return keys
}

// without stages a copy of a part that lacks some conversations and shares its search index, or
// returns nil if none is left. Row groups that lose no row are copied undecoded.
func (w *Writer) without(p *partReader, m *Manifest, leaving map[Key]bool) (*Staged, error) {
	list, err := p.inOrder()
	if err != nil || len(leaving) == len(list) {
		return nil, err
	}
	// Damage must not pass into a file with a new checksum.
	pageData, pagesErr := m.file(p.pagesPath()).read(p.dir)
	oldLines, linesErr := m.file(p.bookmarksPath()).read(p.dir)
	if err := cmp.Or(pagesErr, linesErr); err != nil {
		return nil, err
	}
	file, err := openPageFile(bytes.NewReader(pageData), int64(len(pageData)), new(sync.Pool))
	if err != nil {
		return nil, err
	}

	staged := &Staged{Part: p.Part}
	staged.Name = newName()
	oldLines = bytes.ReplaceAll(oldLines, []byte(`"part":"`+p.Name), []byte(`"part":"`+staged.Name))
	lines, moved := make([]byte, 0, len(oldLines)), map[uint32]card{}
	var next layout
	var gone []card
	for _, s := range list {
		if c := *s.card; leaving[c.key] {
			gone = append(gone, c)
		} else {
			line := oldLines[c.lineOffset:][:c.lineSize]
			lines, moved[c.row] = append(lines, line...), next.place(c, line)
		}
	}
	old, _ := p.cards() // inOrder has read them
	pages := func(out io.Writer) error { return p.copyPages(out, file, gone, &staged.Counts) }
	return staged, w.stageAll(staged, pages, holding(lines), movedCards(old, moved))
}

// movedCards gives the catalog of a copy, in which the conversation that began at each row has the
// card in moved, or has left.
func movedCards(old []card, moved map[uint32]card) []card {
	cards := make([]card, 0, len(old))
	for _, c := range old {
		now, stays := moved[c.row]
		switch {
		case c.kind == ghostCard || c.kind == conversationCard && !stays:
			cards = append(cards, card{key: c.key, kind: ghostCard})
		case stays:
			now.key, now.kind = c.key, c.kind
			cards = append(cards, now)
		}
	}
	return cards
}

// copyPages writes all rows but those of the conversations in gone, and takes those off the counts.
func (p *partReader) copyPages(out io.Writer, file *pageFile, gone []card, counts *Counts) error {
	dropped := make([]bool, file.rows())
	for _, c := range gone {
		for row := range c.pages {
			dropped[c.row+row] = true
		}
		counts.Conversations--
		counts.FallbackPages -= int(c.fallbackPages)
	}
	w := newPageWriter(out)
	var packed []byte
	for i, group := range file.groups {
		first, end := file.start(i), file.ends[i]
		if !slices.Contains(dropped[first:end], true) {
			if err := w.copyRowGroup(group); err != nil {
				return err
			}
			continue
		}
		rows, err := file.read(first, end)
		if err != nil {
			return damaged(p.dir, p.pagesPath(), err)
		}
		packed = packed[:0]
		for j := range rows {
			if dropped[first+j] {
				counts.Add(pageCounts(rows[j].Turns, rows[j].Keywords), -1)
			} else {
				packed = appendPage(packed, &rows[j])
			}
		}
		if err := w.write(ingest.Packed(packed)); err != nil {
			return err
		}
	}
	return w.close()
}
