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

// The kinds of card.
const (
	conversationCard = iota
	// A ticket's card is a copy of the card of the history that holds it, under the ticket's key.
	ticketCard
	// A ghost is a conversation that has left the part but whose words are still in its search index.
	ghostCard
)

// A card is a catalog's entry. A catalog is a part's cards, sorted by key, cardSize bytes each.
// A card ends in its CRC-32, so that a lookup can trust the few that it reads.
type card struct {
	key    Key
	digest uint64
	// source stands for the path of the input file; the origins note has the path.
	source                        uint64
	sourceLine                    uint32
	kind                          uint32
	row, pages, indexRow          uint32
	lineOffset, lineSize, lineSum uint32
	labelling, run, settled       uint32
	fallbackPages                 uint32
}

const cardSize = 84

func (c *card) numbers() [12]*uint32 {
	return [...]*uint32{
		&c.sourceLine, &c.kind, &c.row, &c.pages, &c.indexRow, &c.lineOffset, &c.lineSize, &c.lineSum,
		&c.labelling, &c.run, &c.settled, &c.fallbackPages,
	}
}

func encodeCatalog(cards []card) []byte {
	slices.SortFunc(cards, func(a, b card) int {
		return cmp.Or(a.key.compare(b.key), cmp.Compare(a.kind, b.kind), cmp.Compare(a.row, b.row))
	})
	data := make([]byte, 0, len(cards)*cardSize)
	for i := range cards {
		c := &cards[i]
		data = binary.LittleEndian.AppendUint64(append(data, c.key[:]...), c.digest)
		data = binary.LittleEndian.AppendUint64(data, c.source)
		for _, n := range c.numbers() {
			data = binary.LittleEndian.AppendUint32(data, *n)
		}
		data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[i*cardSize:]))
	}
	return data
}

func decodeCatalog(data []byte) []card {
	cards := make([]card, len(data)/cardSize)
	for i := range cards {
		c, b := &cards[i], data[i*cardSize:]
		c.key, c.digest, c.source = Key(b), binary.LittleEndian.Uint64(b[16:]), binary.LittleEndian.Uint64(b[24:])
		for j, n := range c.numbers() {
			*n = binary.LittleEndian.Uint32(b[32+4*j:])
		}
	}
	return cards
}

// withKey returns the cards of a sorted catalog that have the key.
func withKey(cards []card, key Key) []card {
	first := sort.Search(len(cards), func(i int) bool { return cards[i].key.compare(key) >= 0 })
	end := first
	for end < len(cards) && cards[end].key == key {
		end++
	}
	return cards[first:end]
}

// readNear reads the stretch of a catalog where a key would be. Keys are spread evenly, so one short
// read nearly always covers it.
func readNear(catalog io.ReaderAt, size int64, key Key) ([]card, error) {
	count := size / cardSize
	guess := int64(binary.BigEndian.Uint32(key[:])) * count >> 32
	for reach := int64(96); ; reach *= 4 {
		first, end := max(guess-reach, 0), min(guess+reach, count)
		data := make([]byte, (end-first)*cardSize)
		if _, err := catalog.ReadAt(data, first*cardSize); err != nil {
			return nil, err
		}
		for raw := range slices.Chunk(data, cardSize) {
			if crc32.ChecksumIEEE(raw[:cardSize-4]) != binary.LittleEndian.Uint32(raw[cardSize-4:]) {
				return nil, errChecksum
			}
		}
		cards := decodeCatalog(data)
		if (first == 0 || cards[0].key.compare(key) < 0) && (end == count || cards[len(cards)-1].key.compare(key) > 0) {
			return cards, nil
		}
	}
}
