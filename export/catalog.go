package export

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sort"

	"dogear/ingest"
)

// Key stands for a conversation's or ticket's id without holding it.
type Key [16]byte

// KeyOf gives the first half of the id's SHA-256.
func KeyOf(id string) Key {
	sum := sha256.Sum256([]byte(id))
	return Key(sum[:16])
}

// MarshalText writes the key in hex.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText reads what MarshalText writes.
func (k *Key) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(k)) {
		return errors.New("a key has 32 hex digits")
	}
	_, err := hex.Decode(k[:], text)
	return err
}

func (k Key) compare(other Key) int { return bytes.Compare(k[:], other[:]) }

// The kinds of catalog entry. Format 1 has a third, which nothing reads.
const (
	conversationEntry = iota
	// A ticket's entry is that of the history that holds it, with the ticket's key, digest and end.
	ticketEntry
)

// A catalogEntry says where a conversation is in its part. A catalog is a part's entries, sorted by
// key. An entry ends in its CRC-32, so that a lookup can trust the few that it reads.
type catalogEntry struct {
	key    Key
	digest uint64
	// source stands for the path of the input file; the origins note has the path.
	source                        uint64
	sourceLine, kind              uint32
	row, pages, lastPage          uint32
	lineOffset, lineSize, lineSum uint32
	labelling, run, settled       uint32
	fallbackPages                 uint32
	// Format 1 ends here.
	published, changed uint32
	ended              ingest.Time
}

// The bytes of an entry.
const (
	entrySize        = 100
	format1EntrySize = 84
)

func (e *catalogEntry) numbers() [14]*uint32 {
	return [...]*uint32{
		&e.sourceLine, &e.kind, &e.row, &e.pages, &e.lastPage, &e.lineOffset, &e.lineSize, &e.lineSum,
		&e.labelling, &e.run, &e.settled, &e.fallbackPages, &e.published, &e.changed,
	}
}

func (e *catalogEntry) provenance() Provenance {
	return Provenance{
		Labelling: e.labelling, Run: e.run, Published: int(e.published), Settled: int(e.settled),
		Changed: e.changed, Origin: Origin{e.source, e.sourceLine},
	}
}

func encodeCatalog(entries []catalogEntry) []byte {
	sorted := make([]*catalogEntry, len(entries))
	for i := range entries {
		sorted[i] = &entries[i]
	}
	slices.SortFunc(sorted, func(a, b *catalogEntry) int {
		if a.key != b.key {
			return a.key.compare(b.key)
		}
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.row, b.row))
	})
	data := make([]byte, 0, len(entries)*entrySize)
	for i, e := range sorted {
		data = binary.LittleEndian.AppendUint64(append(data, e.key[:]...), e.digest)
		data = binary.LittleEndian.AppendUint64(data, e.source)
		for _, n := range e.numbers() {
			data = binary.LittleEndian.AppendUint32(data, *n)
		}
		data = binary.LittleEndian.AppendUint64(data, uint64(e.ended))
		data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[i*entrySize:]))
	}
	return data
}

// decodeCatalog reads entries of the given size.
func decodeCatalog(data []byte, size int) []catalogEntry {
	entries := make([]catalogEntry, len(data)/size)
	for i := range entries {
		var raw [entrySize]byte
		copy(raw[:], data[i*size:][:size])
		e := &entries[i]
		e.key, e.digest, e.source = Key(raw[:]), binary.LittleEndian.Uint64(raw[16:]), binary.LittleEndian.Uint64(raw[24:])
		for j, n := range e.numbers() {
			*n = binary.LittleEndian.Uint32(raw[32+4*j:])
		}
		e.ended = ingest.Time(binary.LittleEndian.Uint64(raw[88:]))
		if size == format1EntrySize {
			e.lastPage, e.published, e.changed = e.pages, e.pages, e.run+1
		}
	}
	return entries
}

// withKey returns the entries of a sorted catalog that have the key.
func withKey(entries []catalogEntry, key Key) []catalogEntry {
	first := sort.Search(len(entries), func(i int) bool { return entries[i].key.compare(key) >= 0 })
	end := first
	for end < len(entries) && entries[end].key == key {
		end++
	}
	return entries[first:end]
}

// readNear reads the entries around the place where a key would be. Keys are spread evenly, so one
// short read nearly always covers it.
func readNear(catalog io.ReaderAt, fileSize, size int64, key Key) ([]catalogEntry, error) {
	count := fileSize / size
	guess := int64(binary.BigEndian.Uint32(key[:])) * count >> 32
	for reach := int64(96); ; reach *= 4 {
		first, end := max(guess-reach, 0), min(guess+reach, count)
		data := make([]byte, (end-first)*size)
		if _, err := catalog.ReadAt(data, first*size); err != nil {
			return nil, err
		}
		for raw := range slices.Chunk(data, int(size)) {
			if crc32.ChecksumIEEE(raw[:size-4]) != binary.LittleEndian.Uint32(raw[size-4:]) {
				return nil, errChecksum
			}
		}
		entries := decodeCatalog(data, int(size))
		if (first == 0 || entries[0].key.compare(key) < 0) && (end == count || entries[len(entries)-1].key.compare(key) > 0) {
			return entries, nil
		}
	}
}
