// Package pack turns values into compact bytes and back. An archive's checksums are taken over
// this form, so it is part of the archive format.
package pack

import (
	"encoding/binary"
	"maps"
	"slices"

	"dogear/ingest"
)

// Number appends an unsigned varint.
func Number[T ~int | ~int64 | ~uint64](dst []byte, n T) []byte {
	return binary.AppendUvarint(dst, uint64(n))
}

// Text appends a string after its length.
func Text(dst []byte, s string) []byte { return append(Number(dst, len(s)), s...) }

// Turns appends a list of turns.
func Turns(dst []byte, turns []ingest.Turn) []byte {
	dst = Number(dst, len(turns))
	for i := range turns {
		turn := &turns[i]
		dst = Number(append(dst, byte(turn.Role)), turn.Time)
		dst = Text(Text(Text(dst, turn.Speaker), turn.Text), turn.ID)
	}
	return dst
}

// Map appends the number of entries, and each key and value in order of key.
func Map(dst []byte, m map[string]string) []byte {
	dst = Number(dst, len(m))
	if len(m) > 0 {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			dst = Text(Text(dst, key), m[key])
		}
	}
	return dst
}

// Reader is bytes that this process packed. Its methods take values off the front without copying.
type Reader string

// Number takes what the function Number packed.
func (r *Reader) Number() (n uint64) {
	for i := 0; ; i++ {
		b := (*r)[i]
		n |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			*r = (*r)[i+1:]
			return n
		}
	}
}

// Int is Number for a small number.
func (r *Reader) Int() int { return int(r.Number()) }

// Text takes what the function Text packed.
func (r *Reader) Text() string {
	n := r.Number()
	s := (*r)[:n]
	*r = (*r)[n:]
	return string(s)
}

// Turns takes what the function Turns packed, and appends it to dst.
func (r *Reader) Turns(dst []ingest.Turn) []ingest.Turn {
	for range r.Number() {
		dst = append(dst, ingest.Turn{Role: ingest.Role(r.Number()), Time: ingest.Time(r.Number()), Speaker: r.Text(), Text: r.Text(), ID: r.Text()})
	}
	return dst
}

// Map takes what the function Map packed. It gives nil for an empty map.
func (r *Reader) Map() map[string]string {
	n := r.Number()
	if n == 0 {
		return nil
	}
	m := make(map[string]string, n)
	for range n {
		key := r.Text()
		m[key] = r.Text()
	}
	return m
}
