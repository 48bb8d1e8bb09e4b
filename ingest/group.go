package ingest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"os"
	"slices"
	"strings"
)

const (
	// groupMemory bounds the records that a Grouper holds before it spills.
	groupMemory = 32 << 20
	// bucketBytes is the size that a bucket is meant to reach.
	bucketBytes = 2 << 20
	// passBytes bounds the records loaded at once. A larger bucket is read in several passes.
	passBytes = 16 << 20
)

const (
	packedRow = 1 << iota
	packedUngrouped
)

// Grouper brings together the records of each conversation, in bounded memory however they are
// shuffled. It deals them into buckets by id, spills the buckets to one file, and groups each
// bucket on its own. Add is for one goroutine; after the last Add, buckets can be read in parallel.
type Grouper struct {
	scratch func() (string, error)
	seed    maphash.Seed
	buckets []bucket
	limit   int // bytes that one bucket holds in memory
	files   []string
	spill   *os.File
	spilled int64
	packing []byte
}

type bucket struct {
	held   []byte
	blocks []block
	size   int64
}

type block struct{ offset, length int64 }

// NewGrouper prepares for about inputBytes of records. It asks for a scratch folder only if it spills.
func NewGrouper(inputBytes int64, scratch func() (string, error)) *Grouper {
	n := int(min(max(inputBytes/bucketBytes, 64), 4096))
	return &Grouper{scratch: scratch, seed: maphash.MakeSeed(), buckets: make([]bucket, n), limit: groupMemory / n}
}

// Add keeps a copy of a record. Records with the same home land in one bucket, so all records of
// an id need the same one: the id itself, or the name of a place that they should be read with.
func (g *Grouper) Add(home string, r Record) error {
	b := &g.buckets[maphash.String(g.seed, home)%uint64(len(g.buckets))]
	g.packing = g.pack(g.packing[:0], r)
	if len(b.held)+len(g.packing) > g.limit {
		if err := g.flush(b); err != nil {
			return fmt.Errorf("setting rows aside: %w", err)
		}
	}
	before := len(b.held)
	b.held = AppendString(b.held, r.ID)
	b.held = append(binary.AppendUvarint(b.held, uint64(len(g.packing))), g.packing...)
	b.size += int64(len(b.held) - before)
	return nil
}

func (g *Grouper) pack(dst []byte, r Record) []byte {
	if n := len(g.files); n == 0 || g.files[n-1] != r.Place.File {
		g.files = append(g.files, r.Place.File)
	}
	var flags byte
	if r.Row {
		flags |= packedRow
	}
	if r.Ungrouped {
		flags |= packedUngrouped
	}
	dst = binary.AppendUvarint(append(dst, flags), uint64(len(g.files)-1))
	dst = binary.AppendUvarint(dst, uint64(r.Place.Line))
	dst = binary.AppendUvarint(AppendString(dst, r.Ticket), uint64(len(r.Tickets)))
	for _, ticket := range r.Tickets {
		dst = binary.AppendUvarint(AppendString(dst, ticket.ID), uint64(ticket.FirstTurn))
	}
	return AppendTurns(dst, r.Turns)
}

// unpack appends the record's turns to turns, which saves an allocation a row.
func (g *Grouper) unpack(id string, p Packed, turns []Turn) (Record, []Turn) {
	flags := p.Number()
	r := Record{ID: id, Row: flags&packedRow != 0, Ungrouped: flags&packedUngrouped != 0}
	r.Place = Place{g.files[p.Number()], int64(p.Number())}
	r.Ticket = p.Text()
	for range p.Number() {
		r.Tickets = append(r.Tickets, Ticket{ID: p.Text(), FirstTurn: int(p.Number())})
	}
	first := len(turns)
	turns = p.Turns(turns)
	r.Turns = slices.Clip(turns[first:])
	return r, turns
}

func (g *Grouper) flush(b *bucket) error {
	if g.spill == nil {
		dir, err := g.scratch()
		if err != nil {
			return err
		}
		if g.spill, err = os.CreateTemp(dir, "rows"); err != nil {
			return err
		}
	}
	if _, err := g.spill.Write(b.held); err != nil {
		return err
	}
	b.blocks = append(b.blocks, block{g.spilled, int64(len(b.held))})
	g.spilled += int64(len(b.held))
	if b.held = b.held[:0]; cap(b.held) > 2*g.limit {
		b.held = nil
	}
	return nil
}

// Size is the bytes of all records added.
func (g *Grouper) Size() (total int64) {
	for _, b := range g.buckets {
		total += b.size
	}
	return total
}

// Share is a set of conversations whose records fit in memory together.
type Share struct {
	// Bytes is its part of Grouper.Size.
	Bytes        int64
	grouper      *Grouper
	bucket       *bucket
	pass, passes uint64
}

// Shares divides all the conversations among shares.
func (g *Grouper) Shares() (shares []Share) {
	for i := range g.buckets {
		b := &g.buckets[i]
		passes := (b.size + passBytes - 1) / passBytes
		for pass := range passes {
			shares = append(shares, Share{b.size / passes, g, b, uint64(pass), uint64(passes)})
		}
	}
	return shares
}

// Groups yields the records of each conversation in input order, and the conversations in order of id.
func (s Share) Groups() iter.Seq2[[]Record, error] {
	return func(yield func([]Record, error) bool) {
		byID, err := s.load()
		if err != nil {
			yield(nil, fmt.Errorf("reading rows set aside: %w", err))
			return
		}
		slices.SortFunc(byID, func(a, b group) int { return strings.Compare(a.id, b.id) })
		for i, group := range byID {
			records, turns := make([]Record, len(group.records)), make([]Turn, 0, len(group.records))
			for j, packed := range group.records {
				records[j], turns = s.grouper.unpack(group.id, packed, turns)
			}
			byID[i].records = nil
			if !yield(records, nil) {
				return
			}
		}
	}
}

type group struct {
	id      string
	records []Packed
}

func (s Share) load() (groups []group, err error) {
	index := map[string]int{}
	deal := func(p Packed) {
		for len(p) > 0 {
			id, record := p.Text(), p.Text()
			if s.passes > 1 {
				if maphash.String(s.grouper.seed, id)>>32%s.passes != s.pass {
					continue
				}
				id, record = strings.Clone(id), strings.Clone(record) // lets the rest of the block go
			}
			i, known := index[id]
			if !known {
				i, index[id] = len(groups), len(groups)
				groups = append(groups, group{id: id})
			}
			groups[i].records = append(groups[i].records, Packed(record))
		}
	}
	var buffer []byte
	for _, b := range s.bucket.blocks {
		buffer = slices.Grow(buffer[:0], int(b.length))[:b.length]
		if _, err := s.grouper.spill.ReadAt(buffer, b.offset); err != nil {
			return nil, err
		}
		deal(Packed(buffer))
	}
	deal(Packed(s.bucket.held))
	return groups, nil
}

// Close deletes what was spilled.
func (g *Grouper) Close() error {
	spill := g.spill
	g.spill, g.buckets = nil, nil
	if spill == nil {
		return nil
	}
	return errors.Join(spill.Close(), os.Remove(spill.Name()))
}
