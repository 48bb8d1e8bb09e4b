package container

import (
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"dogear/ingest/internal/timeparse"
	"dogear/ingest/internal/value"
)

// assembler puts rows together again from the values of their columns.
type assembler struct {
	*value.Builder
	clock timeparse.Clock
	// columns holds each leaf's values that are still to be used.
	columns [][]parquet.Value
	// short is set if a column ran out of values.
	short bool
}

func (rows *parquetRows) assemble(b *value.Builder, clock timeparse.Clock, yield func(Item) bool) {
	a := assembler{Builder: b, clock: clock, columns: make([][]parquet.Value, len(rows.leaves))}
	for i, row := range rows.rows {
		for at, leaf := range rows.leaves {
			n := 0
			for n < len(row) && row[n].Column() == leaf.Index() {
				n++
			}
			a.columns[at], row = row[:n], row[n:]
		}
		b.Reset()
		item := Item{Line: rows.first + int64(i) + 1, Value: a.value(rows.root, b.Name(""))}
		if a.short {
			item.Problem = value.Problemf(damagedFile, "its columns do not agree about this row")
		}
		if !yield(item) {
			return
		}
	}
}

// column gives c's node: null, its value, or the list of its values if it is repeated.
func (a *assembler) column(c *column, key *value.Name) *value.Node {
	if c.from == c.to || len(a.columns[c.from]) == 0 {
		a.short = a.short || c.from != c.to
		return a.New(value.Null, key, "")
	}
	present := a.columns[c.from][0].DefinitionLevel() >= c.MaxDefinitionLevel()
	if present && !c.repeated {
		return a.value(c, key)
	}
	n := a.New(value.Null, key, "")
	if c.layout == layoutEntry {
		n.Kind = value.Object
	} else if c.repeated {
		n.Kind = value.Array
	}
	for i := c.from; i < c.to && !present; i++ {
		a.take(i)
	}
	for elements, more := n.Tail(), present; more; more = len(a.columns[c.from]) > 0 && a.columns[c.from][0].RepetitionLevel() >= c.MaxRepetitionLevel() {
		elements.Add(a.value(c, a.Name("")))
	}
	return n
}

func (a *assembler) value(c *column, key *value.Name) *value.Node {
	switch c.layout {
	case layoutLeaf:
		return a.leaf(c, key)
	case layoutInner:
		return a.column(c.children[0], key)
	case layoutEntry:
		return a.column(c.children[1], a.Name(a.leaf(c.children[0], key).Text))
	}
	n := a.New(value.Object, key, "")
	members := n.Tail()
	for _, child := range c.children {
		members.Add(a.column(child, a.Name(child.name)))
	}
	return n
}

func (a *assembler) take(leaf int) (v parquet.Value) {
	if len(a.columns[leaf]) == 0 {
		a.short = true
		return v
	}
	v, a.columns[leaf] = a.columns[leaf][0], a.columns[leaf][1:]
	return v
}

func (a *assembler) leaf(c *column, key *value.Name) *value.Node {
	v := a.take(c.from)
	if v.IsNull() {
		return a.New(value.Null, key, "")
	}
	switch t := c.annotation.(type) {
	case *format.TimestampType:
		return a.instant(key, v, t.Unit.Value.Duration(), t.IsAdjustedToUTC)
	case *format.DateType:
		return a.instant(key, v, 24*time.Hour, false)
	case *format.TimeType:
		return a.New(value.String, key, time.Time{}.Add(time.Duration(v.Int64())*t.Unit.Value.Duration()).Format("15:04:05.999999"))
	case *format.DecimalType:
		return a.New(value.Number, key, decimalText(v, t.Scale))
	case *format.UUIDType:
		if id, err := uuid.FromBytes(v.ByteArray()); err == nil {
			return a.New(value.String, key, id.String())
		}
	case *format.IntType:
		if !t.IsSigned && t.BitWidth > 0 {
			return a.New(value.Number, key, strconv.FormatUint(v.Uint64()&(1<<t.BitWidth-1), 10))
		}
	}
	return a.plain(key, v)
}

// instant reads a count of units from midnight, which is in the user's zone unless it is UTC.
func (a *assembler) instant(key *value.Name, v parquet.Value, unit time.Duration, utc bool) *value.Node {
	when := v.Int64() * unit.Microseconds()
	if unit == time.Nanosecond {
		when = v.Int64() / 1000
	}
	if !utc && timeparse.InRange(when) != 0 {
		when = a.clock.Local(when)
	}
	return a.New(value.Instant, key, strconv.FormatInt(when, 10))
}

func (a *assembler) plain(key *value.Name, v parquet.Value) *value.Node {
	switch v.Kind() {
	case parquet.Boolean:
		return a.New(value.Bool, key, strconv.FormatBool(v.Boolean()))
	case parquet.Int32:
		return a.New(value.Number, key, strconv.Itoa(int(v.Int32())))
	case parquet.Int64:
		return a.New(value.Number, key, strconv.FormatInt(v.Int64(), 10))
	case parquet.Int96:
		const julian1970 = 2440588
		words := v.Int96()
		nanos := int64(words[1])<<32 | int64(words[0])
		return a.New(value.Instant, key, strconv.FormatInt((int64(words[2])-julian1970)*86400e6+nanos/1000, 10))
	case parquet.Float:
		return a.float(key, float64(v.Float()))
	case parquet.Double:
		return a.float(key, v.Double())
	}
	return a.Bytes(key, v.ByteArray())
}

// float uses an exponent only where whole numbers are no longer exact.
func (a *assembler) float(key *value.Name, f float64) *value.Node {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return a.New(value.Null, key, "")
	case math.Abs(f) >= 1<<53:
		return a.New(value.Number, key, strconv.FormatFloat(f, 'e', -1, 64))
	}
	return a.New(value.Number, key, strconv.FormatFloat(f, 'f', -1, 64))
}

// decimalText reads the type that warehouses give to every number, ids included.
func decimalText(v parquet.Value, scale int32) string {
	n := big.NewInt(v.Int64())
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
		bytes := v.ByteArray()
		if n.SetBytes(bytes); len(bytes) > 0 && bytes[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(len(bytes))*8))
		}
	}
	scale = min(max(scale, 0), 76)
	exact := new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
	if exact.IsInt() {
		return exact.Num().String()
	}
	return exact.FloatString(int(scale))
}
