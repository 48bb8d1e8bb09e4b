package offline

import "dogear/internal/text"

// store is the memory that the slices of a conversation's pages are cut from. It is used again for
// the next conversation, so reading a short one allocates nothing.
type store struct {
	words     block[text.Word]
	turnEnds  block[uint32]
	refs      block[int32]
	postings  block[posting]
	sentences block[sentence]
}

func (s *store) reset() {
	*s = store{s.words[:0], s.turnEnds[:0], s.refs[:0], s.postings[:0], s.sentences[:0]}
}

func (s *store) keep(p *page) {
	s.words.keep(p.words)
	s.turnEnds.keep(p.turnEnds)
	s.refs.keep(p.refs)
	s.postings.keep(p.postings)
	s.sentences.keep(p.sentences)
}

// block hands out slices one after another. When it is full it starts afresh: growing it would
// leave a copy of it behind with every slice already handed out.
type block[T any] []T

const maxBlock = 1 << 16

// room gives an empty slice to append up to size items to. A giant one outgrows the block by itself.
func (b *block[T]) room(size int) []T {
	if size = min(size, maxBlock); cap(*b)-len(*b) < size {
		*b = make([]T, 0, min(max(4*size, 2*cap(*b)), 2*maxBlock))
	}
	return (*b)[len(*b):]
}

// keep ends the use of the slice that room gave last.
func (b *block[T]) keep(filled []T) {
	if size := len(*b) + len(filled); size <= cap(*b) {
		*b = (*b)[:size]
	}
}
