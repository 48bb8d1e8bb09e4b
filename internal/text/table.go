package text

// table maps non-zero keys to values by open addressing. It is looked up once for every word read,
// where a Go map would take several times as long.
type table[V any] struct {
	slots []slot[V]
	shift uint // 64 less the bits of an index
	used  int
}

type slot[V any] struct {
	key   uint64
	value V
}

const (
	firstTableBits = 8
	golden         = 0x9E3779B97F4A7C15
)

func newTable[V any]() table[V] {
	return table[V]{slots: make([]slot[V], 1<<firstTableBits), shift: 64 - firstTableBits}
}

// home is the slot at which a probe begins.
func (t *table[V]) home(key uint64) *slot[V] { return &t.slots[key*golden>>(t.shift&63)] }

// probe returns the slot that holds key, or the empty one where it belongs.
func (t *table[V]) probe(key uint64) *slot[V] {
	for i := key * golden >> (t.shift & 63); ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.key == key || s.key == 0 {
			return s
		}
	}
}

func (t *table[V]) find(key uint64) *V {
	if s := t.probe(key); s.key != 0 {
		return &s.value
	}
	return nil
}

// add stores a key that is not yet in the table.
func (t *table[V]) add(key uint64, value V) *V {
	if t.used++; 3*t.used > 2*len(t.slots) {
		t.grow()
	}
	s := t.probe(key)
	*s = slot[V]{key, value}
	return &s.value
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots, t.shift = make([]slot[V], 2*len(old)), t.shift-1
	clear(t.slots) // new memory that is read before it is written costs two page faults, and stalls every core
	for _, s := range old {
		if s.key != 0 {
			*t.probe(s.key) = s
		}
	}
}
