package export

import (
	"container/heap"
	"iter"
	"slices"
	"sort"
)

// Stored is a conversation's place in a view.
type Stored struct {
	part *partReader
	card *card
}

// Digest is the Digest of the stored conversation.
func (s Stored) Digest() uint64 { return s.card.digest }

// Labelling is Options.Labelling when the conversation's bookmarks were made.
func (s Stored) Labelling() uint32 { return s.card.labelling }

// HasFallback reports whether any of its pages has a fallback bookmark.
func (s Stored) HasFallback() bool { return s.card.fallbackPages > 0 }

// Key stands for the conversation's id.
func (s Stored) Key() Key { return s.card.key }

// stretchRows is about the pages of a stretch: conversations that are cheap to read together.
const stretchRows = 1024

// Home names the conversation's stretch.
func (s Stored) Home() string { return s.part.Name + string(rune(s.card.row/stretchRows)) }

// A Loader reads stored conversations. It is quickest when they come in order of id.
// It is for one goroutine, and its zero value is ready to use.
type Loader struct{ cursors map[*partReader]*cursor }

// Load reads a conversation.
func (l *Loader) Load(s Stored) (*Labelled, error) { return s.part.load(*s.card, l.cursor(s.part)) }

func (l *Loader) cursor(p *partReader) *cursor {
	if l.cursors[p] == nil {
		if l.cursors == nil {
			l.cursors = map[*partReader]*cursor{}
		}
		l.cursors[p] = new(cursor)
	}
	return l.cursors[p]
}

// Catalog finds any conversation of a view by its key.
type Catalog struct {
	// byKey holds each conversation under the first half of its key.
	byKey map[[8]byte]Stored
	// others are the very few whose half was taken.
	others []Stored
	parts  [][]Stored
}

// Catalog reads the catalogs of all parts.
func (v *View) Catalog() (*Catalog, error) {
	all := &Catalog{byKey: make(map[[8]byte]Stored, v.Manifest.Totals().Conversations)}
	for _, p := range v.parts {
		list, err := p.inOrder()
		if err != nil {
			return nil, err
		}
		all.parts = append(all.parts, list)
		for _, s := range list {
			if _, taken := all.byKey[[8]byte(s.card.key[:])]; taken {
				all.others = append(all.others, s)
			} else {
				all.byKey[[8]byte(s.card.key[:])] = s
			}
		}
	}
	return all, nil
}

// Stretches lists all conversations, a stretch at a time.
func (c *Catalog) Stretches() (stretches [][]Stored) {
	for _, rest := range c.parts {
		for len(rest) > 0 {
			n := sort.Search(len(rest), func(i int) bool { return rest[i].card.row/stretchRows > rest[0].card.row/stretchRows })
			stretches, rest = append(stretches, rest[:n]), rest[n:]
		}
	}
	return stretches
}

// Find looks a conversation up.
func (c *Catalog) Find(key Key) (Stored, bool) {
	if s, found := c.byKey[[8]byte(key[:])]; !found || s.card.key == key {
		return s, found
	}
	if i := slices.IndexFunc(c.others, func(s Stored) bool { return s.card.key == key }); i >= 0 {
		return c.others[i], true
	}
	return Stored{}, false
}

// HistoryWith gives the id of the history that holds a ticket, or "".
func (v *View) HistoryWith(ticket string) (string, error) {
	key := KeyOf(ticket)
	for _, p := range v.parts {
		cards, err := p.find(key)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(cards, func(c card) bool { return c.kind == ticketCard }); i >= 0 {
			line, err := p.line(cards[i])
			return line.ConversationID, err
		}
	}
	return "", nil
}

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

// byID visits the conversations whose id is greater than after, in order, until visit returns false.
func (v *View) byID(after string, visit func(Stored, Line) bool) error {
	var parts heads
	for _, p := range v.parts {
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
		if h.line, err = h.rest[0].line(); err != nil {
			return err
		}
		heap.Fix(&parts, 0)
	}
	return nil
}

func (s Stored) line() (Line, error) { return s.part.line(*s.card) }

func (p *partReader) headAfter(id string) (*head, error) {
	list, err := p.inOrder()
	if id != "" {
		list = list[sort.Search(len(list), func(i int) bool {
			line, lineErr := list[i].line()
			return lineErr != nil || line.ConversationID > id
		}):]
	}
	if err != nil || len(list) == 0 {
		return nil, err
	}
	line, err := list[0].line()
	return &head{list, line}, err
}

// scan yields something of each conversation of one committed state, in order of id.
func scan[T any](a *Archive, after string, read func(Stored, Line) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		view, err := a.View()
		if err == nil {
			defer view.Close()
			err = view.byID(after, func(s Stored, line Line) bool {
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

// Conversations yields the pages of each conversation, in order of id.
func (a *Archive) Conversations() iter.Seq2[[]Page, error] {
	var loader Loader
	return scan(a, "", func(s Stored, _ Line) ([]Page, error) {
		return s.part.pages(*s.card, 0, int(s.card.pages), loader.cursor(s.part))
	})
}
