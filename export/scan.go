package export

import (
	"container/heap"
	"iter"
	"sort"
)

// A head is what is left of one part in a merge of all.
type head struct {
	rest []Stored
	line Line // of rest[0]
}

type heads []*head

func (h heads) Len() int           { return len(h) }
func (h heads) Less(i, j int) bool { return h[i].line.ConversationID < h[j].line.ConversationID }
func (h heads) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *heads) Push(x any)        { *h = append(*h, x.(*head)) }
func (h *heads) Pop() (last any) {
	last, *h = (*h)[len(*h)-1], (*h)[:len(*h)-1]
	return last
}

// ByID visits the conversations whose id is greater than after, in order, until visit returns false.
func (v *View) ByID(after string, visit func(Stored, Line) bool) error {
	var parts heads
	for _, p := range v.Parts {
		h, err := p.headAfter(after)
		if err != nil {
			return err
		}
		if h != nil {
			heap.Push(&parts, h)
		}
	}
	for len(parts) > 0 && visit(parts[0].rest[0], parts[0].line) {
		h := parts[0]
		if h.rest = h.rest[1:]; len(h.rest) == 0 {
			heap.Pop(&parts)
			continue
		}
		var err error
		if h.line, err = h.rest[0].Line(); err != nil {
			return err
		}
		heap.Fix(&parts, 0)
	}
	return nil
}

func (p *PartReader) headAfter(id string) (*head, error) {
	list, err := p.List()
	if id != "" {
		list = list[sort.Search(len(list), func(i int) bool {
			line, lineErr := list[i].Line()
			return lineErr != nil || line.ConversationID > id
		}):]
	}
	if err != nil || len(list) == 0 {
		return nil, err
	}
	line, err := list[0].Line()
	return &head{list, line}, err
}

// scan yields something of each conversation of one committed state, in order of id.
func scan[T any](a *Archive, after string, read func(Stored, Line) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		view, err := a.View()
		if err == nil {
			defer view.Close()
			err = view.ByID(after, func(s Stored, line Line) bool {
				item, err := read(s, line)
				return yield(item, err) && err == nil
			})
		}
		if err != nil {
			var none T
			yield(none, err)
		}
	}
}

// Lines yields the bookmarks of the conversations whose id is greater than after, in order of id.
func (a *Archive) Lines(after string) iter.Seq2[Line, error] {
	return scan(a, after, func(_ Stored, line Line) (Line, error) { return line, nil })
}

// Conversations yields the pages of each conversation, in order of id. If wanted is not nil, it reads
// only the conversations whose bookmarks that accepts, and yields no pages for the others.
func (a *Archive) Conversations(wanted func(Line) bool) iter.Seq2[[]Page, error] {
	var loader Loader
	return scan(a, "", func(s Stored, line Line) ([]Page, error) {
		if wanted != nil && !wanted(line) {
			return nil, nil
		}
		return loader.Pages(s)
	})
}
