package update

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"slices"
	"strings"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/pack"
	"dogear/internal/ticket"
)

const (
	// groupMemory bounds the records that a grouper holds before it spills.
	groupMemory = 32 << 20
	// bucketBytes is the size that a bucket is meant to reach.
	bucketBytes = 2 << 20
	// passBytes bounds the records loaded at once. A larger bucket is read in several passes.
	passBytes = 16 << 20
)

const (
	packedRow = 1 << iota
	packedReplace
	packedRows
	packedOwnID
)

// A grouper brings together the records with one id, in bounded memory however they are shuffled.
// It deals them into buckets, spills the buckets to one file, and groups each bucket on its own.
// That needs no order across ids, so buckets can be read in parallel after the last add.
type grouper struct {
	scratch func() (string, error)
	seed    maphash.Seed
	buckets []bucket
	limit   int // bytes that one bucket holds in memory
	// files are the names of the records' files, and numbers gives each one's index.
	files   []string
	numbers map[string]int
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

func newGrouper(inputBytes int64, scratch func() (string, error)) *grouper {
	n := int(min(max(inputBytes/bucketBytes, 64), 4096))
	return &grouper{scratch: scratch, seed: maphash.MakeSeed(), buckets: make([]bucket, n), limit: groupMemory / n, numbers: map[string]int{}}
}

// add keeps a copy of a record under an id. Records that are near the same thing land in one bucket,
// so all records of an id must be: near the id itself, or a place that they should be read with.
func (g *grouper) add(near, id string, r *ticket.Record) error {
	place := maphash.String(g.seed, near) >> 36
	b := &g.buckets[place%uint64(len(g.buckets))]
	g.packing = g.pack(g.packing[:0], id, r)
	if len(b.held)+len(g.packing) > g.limit {
		if err := g.flush(b); err != nil {
			return err
		}
	}
	before := len(b.held)
	b.held = append(pack.Number(pack.Text(pack.Number(b.held, place), id), len(g.packing)), g.packing...)
	b.size += int64(len(b.held) - before)
	return nil
}

func (g *grouper) pack(dst []byte, id string, r *ticket.Record) []byte {
	file, known := g.numbers[r.Place.File]
	if !known {
		file, g.numbers[r.Place.File], g.files = len(g.files), len(g.files), append(g.files, r.Place.File)
	}
	dst = append(dst, flag(r.Row, packedRow)|flag(r.Replace, packedReplace)|flag(r.State.Rows, packedRows)|flag(r.ID != id, packedOwnID))
	if r.ID != id {
		dst = pack.Text(dst, r.ID)
	}
	dst = pack.Number(pack.Number(pack.Number(dst, file), r.Place.Line), r.Order)
	dst = pack.Map(pack.Text(pack.Text(dst, r.Home), r.Title), r.Attributes)
	dst = pack.Text(pack.Number(pack.Number(dst, r.State.Owned.Time), r.State.Owned.Turns), r.State.Scope)
	dst = pack.Number(dst, len(r.State.Pieces))
	for _, piece := range r.State.Pieces {
		dst = pack.Number(pack.Number(dst, piece.Rows), piece.Sum)
	}
	return pack.Turns(pack.Turns(dst, r.Notes), r.Turns)
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// unpack appends the record's turns to turns, which saves an allocation a row.
func (g *grouper) unpack(r *ticket.Record, id string, p pack.Reader, turns []ingest.Turn) []ingest.Turn {
	flags := p.Number()
	r.ID, r.Row, r.Replace, r.State.Rows = id, flags&packedRow != 0, flags&packedReplace != 0, flags&packedRows != 0
	if flags&packedOwnID != 0 {
		r.ID = p.Text()
	}
	r.Place, r.Order = ingest.Place{File: g.files[p.Number()], Line: int64(p.Number())}, int64(p.Number())
	r.Home, r.Title, r.Attributes = p.Text(), p.Text(), p.Map()
	r.State.Owned, r.State.Scope = export.Moment{Time: ingest.Time(p.Number()), Turns: p.Int()}, p.Text()
	for range p.Number() {
		r.State.Pieces = append(r.State.Pieces, export.Piece{Rows: p.Int(), Sum: p.Number()})
	}
	first := len(turns)
	r.Notes, turns = p.Turns(nil), p.Turns(turns)
	r.Turns = slices.Clip(turns[first:])
	return turns
}

func (g *grouper) flush(b *bucket) error {
	if err := g.write(b); err != nil {
		return fmt.Errorf("setting rows aside: %w", err)
	}
	return nil
}

func (g *grouper) write(b *bucket) error {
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

// size is the bytes of all records added.
func (g *grouper) size() (total int64) {
	for _, b := range g.buckets {
		total += b.size
	}
	return total
}

// A share is a set of ids whose records fit in memory together.
type share struct {
	// bytes is its part of the grouper's size.
	bytes        int64
	grouper      *grouper
	bucket       *bucket
	pass, passes uint64
}

// shares divides all the ids among shares. A grouper that has spilled lets go of its memory, which their readers need.
func (g *grouper) shares() (shares []share, _ error) {
	for i := range g.buckets {
		b := &g.buckets[i]
		if g.spill != nil && len(b.held) > 0 {
			if err := g.flush(b); err != nil {
				return nil, err
			}
			b.held = nil
		}
		passes := (b.size + passBytes - 1) / passBytes
		for pass := range passes {
			shares = append(shares, share{b.size / passes, g, b, uint64(pass), uint64(passes)})
		}
	}
	return shares, nil
}

// each visits the ids, those that are near one thing together and in order, each with its records as they were added.
func (s share) each(visit func(id string, records []ticket.Record) error) error {
	byID, err := s.load()
	if err != nil {
		return fmt.Errorf("reading rows set aside: %w", err)
	}
	slices.SortFunc(byID, func(a, b group) int { return cmp.Or(cmp.Compare(a.near, b.near), strings.Compare(a.id, b.id)) })
	for i, group := range byID {
		records, turns := make([]ticket.Record, len(group.records)), make([]ingest.Turn, 0, len(group.records))
		for j, packed := range group.records {
			turns = s.grouper.unpack(&records[j], group.id, packed, turns)
		}
		byID[i].records = nil
		if err := visit(group.id, records); err != nil {
			return err
		}
	}
	return nil
}

type group struct {
	id      string
	near    uint64
	records []pack.Reader
}

func (s share) load() (groups []group, err error) {
	index := map[string]int{}
	deal := func(p pack.Reader) {
		for len(p) > 0 {
			near, id, record := p.Number(), p.Text(), p.Text()
			if s.passes > 1 {
				if maphash.String(s.grouper.seed, id)>>32%s.passes != s.pass {
					continue
				}
				id, record = strings.Clone(id), strings.Clone(record) // lets the rest of the block go
			}
			i, known := index[id]
			if !known {
				i, index[id] = len(groups), len(groups)
				groups = append(groups, group{id: id, near: near})
			}
			groups[i].records = append(groups[i].records, pack.Reader(record))
		}
	}
	var buffer []byte
	for _, b := range s.bucket.blocks {
		buffer = slices.Grow(buffer[:0], int(b.length))[:b.length]
		if _, err := s.grouper.spill.ReadAt(buffer, b.offset); err != nil {
			return nil, err
		}
		deal(pack.Reader(buffer))
	}
	deal(pack.Reader(s.bucket.held))
	return groups, nil
}

// close deletes what was spilled.
func (g *grouper) close() error {
	spill := g.spill
	g.spill, g.buckets = nil, nil
	if spill == nil {
		return nil
	}
	return errors.Join(spill.Close(), os.Remove(spill.Name()))
}
