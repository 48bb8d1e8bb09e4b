package ingest

import (
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// assembler puts rows together again from the values of their columns.
type assembler struct {
	*builder
	// columns holds each leaf's values that are still to be used.
	columns [][]parquet.Value
	tree    []node
	// invalid is a text that is not UTF-8, and short is set if a column ran out of values.
	invalid *name
	short   bool
}

func (p *parser) readParquet(rows *parquetRows) {
	a := assembler{builder: &p.builder, columns: slices.Clone(rows.columns)}
	p.piece = piece{}
	for i := range rows.count {
		p.line = rows.first + int64(i) + 1
		p.nextRecord()
		a.tree, a.invalid = p.newTree(), nil
		a.addValue(rows.root, &unnamed)
		switch record := p.keep(a.tree); {
		case a.short:
			p.reject(rejection(damagedFile, "its columns do not agree about this row"))
		case a.invalid != nil:
			p.reject(rejection(invalidText, "%s is not UTF-8, as Parquet requires of text; --encoding does not apply", a.invalid.shown()))
		default:
			p.readRecord(record)
		}
	}
}

// addColumn adds c's node: null, its value, or the list of its values if it is repeated.
func (a *assembler) addColumn(c *column, key *name) {
	if c.from == c.to || len(a.columns[c.from]) == 0 {
		a.short = a.short || c.from != c.to
		a.tree = append(a.tree, node{name: key, size: 1})
		return
	}
	present := a.columns[c.from][0].DefinitionLevel() >= c.defined
	switch {
	case !present:
		for i := c.from; i < c.to; i++ {
			a.take(i)
		}
		absent := node{name: key, size: 1}
		if c.repeated {
			absent.kind = kindArray
		}
		a.tree = append(a.tree, absent)
	case c.repeated:
		start := a.begin(key, containerKind(c.layout == layoutEntry))
		for more := true; more; more = len(a.columns[c.from]) > 0 && a.columns[c.from][0].RepetitionLevel() >= c.depth {
			a.addValue(c, &unnamed)
		}
		a.end(start)
	default:
		a.addValue(c, key)
	}
}

func (a *assembler) addValue(c *column, key *name) {
	switch c.layout {
	case layoutLeaf:
		a.tree = append(a.tree, a.leaf(c, key))
	case layoutInner:
		a.addColumn(c.children[0], key)
	case layoutEntry:
		a.addColumn(c.children[1], a.names.lookUp(a.leaf(c.children[0], c.name).text))
	default:
		start := a.begin(key, kindObject)
		for _, child := range c.children {
			a.addColumn(child, child.name)
		}
		a.end(start)
	}
}

func (a *assembler) begin(key *name, k kind) int {
	a.tree = append(a.tree, node{name: key, kind: k})
	return len(a.tree) - 1
}

func (a *assembler) end(start int) { a.tree[start].size = int32(len(a.tree) - start) }

func (a *assembler) take(leaf int) (v parquet.Value) {
	if len(a.columns[leaf]) == 0 {
		a.short = true
		return v
	}
	v, a.columns[leaf] = a.columns[leaf][0], a.columns[leaf][1:]
	return v
}

func (a *assembler) leaf(c *column, key *name) node {
	n := node{name: key, size: 1}
	if v := a.take(c.from); !v.IsNull() {
		n.text, n.kind = c.convert(a.builder, v)
	}
	if n.kind == kindString && !utf8.ValidString(n.text) {
		switch f := key.field; {
		case hasWord("bytes data", key.folded):
			n.text = "[data]"
		case f == fieldID || f == fieldOwnID || f == fieldMessageID:
			n.text = hex.EncodeToString(asBytes(n.text))
		default:
			a.invalid = c.name
		}
	}
	return n
}

// converter gives the text and kind of a node for a value that is not null.
type converter func(b *builder, v parquet.Value) (string, kind)

func converterOf(e *format.SchemaElement, c clock) converter {
	if unit, utc := timeUnitOf(e); unit != 0 {
		return func(b *builder, v parquet.Value) (string, kind) {
			when := Time(v.Int64() * unit.Microseconds())
			if unit == time.Nanosecond {
				when = Time(v.Int64() / 1000)
			}
			if !utc && inRange(when) != 0 {
				when = c.local(when)
			}
			return b.integer(int64(when)), kindInstant
		}
	}
	integer, _ := e.LogicalType.Value.(*format.IntType)
	switch {
	case isAnnotated[*format.TimeType](e, deprecated.TimeMillis, deprecated.TimeMicros):
		return timeOfDayConverter(e)
	case isAnnotated[*format.DecimalType](e, deprecated.Decimal):
		return func(_ *builder, v parquet.Value) (string, kind) { return decimalText(v, e.Scale.V), kindNumber }
	case isAnnotated[*format.UUIDType](e) && e.TypeLength.V == 16:
		return convertUUID
	case integer != nil && !integer.IsSigned, e.ConvertedType.Valid && (e.ConvertedType.V == deprecated.Uint64 || e.ConvertedType.V == deprecated.Uint32):
		return convertUnsigned
	}
	return convertPlain
}

// timeUnitOf gives what a date or timestamp counts, or zero, and whether it counts from midnight UTC.
func timeUnitOf(e *format.SchemaElement) (unit time.Duration, utc bool) {
	if t, ok := e.LogicalType.Value.(*format.TimestampType); ok && t.Unit.Value != nil {
		return t.Unit.Value.Duration(), t.IsAdjustedToUTC
	}
	switch {
	case isAnnotated[*format.DateType](e, deprecated.Date):
		return 24 * time.Hour, false
	case isAnnotated[*format.TimestampType](e, deprecated.TimestampMillis):
		return time.Millisecond, true
	case isAnnotated[*format.TimestampType](e, deprecated.TimestampMicros):
		return time.Microsecond, true
	}
	return 0, false
}

func timeOfDayConverter(e *format.SchemaElement) converter {
	unit := time.Microsecond
	if t, ok := e.LogicalType.Value.(*format.TimeType); ok && t.Unit.Value != nil {
		unit = t.Unit.Value.Duration()
	} else if e.Type.V == format.Int32 {
		unit = time.Millisecond
	}
	return func(_ *builder, v parquet.Value) (string, kind) {
		return time.Time{}.Add(time.Duration(v.Int64()) * unit).Format("15:04:05.999999"), kindString
	}
}

func (b *builder) integer(n int64) string { return b.intern(strconv.AppendInt(b.room(20), n, 10)) }

func convertPlain(b *builder, v parquet.Value) (string, kind) {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean()), kindBool
	case parquet.Int32:
		return b.integer(int64(v.Int32())), kindNumber
	case parquet.Int64:
		return b.integer(v.Int64()), kindNumber
	case parquet.Int96:
		const julian1970 = 2440588
		words := v.Int96()
		nanos := int64(words[1])<<32 | int64(words[0])
		return b.integer((int64(words[2])-julian1970)*86400e6 + nanos/1000), kindInstant
	case parquet.Float:
		return floatText(float64(v.Float()))
	case parquet.Double:
		return floatText(v.Double())
	}
	return asString(v.ByteArray()), kindString
}

// floatText uses an exponent only where whole numbers are no longer exact.
func floatText(f float64) (string, kind) {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return "", kindNull
	case math.Abs(f) >= 1<<53:
		return strconv.FormatFloat(f, 'e', -1, 64), kindNumber
	}
	return strconv.FormatFloat(f, 'f', -1, 64), kindNumber
}

func convertUnsigned(_ *builder, v parquet.Value) (string, kind) {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10), kindNumber
	}
	return strconv.FormatUint(v.Uint64(), 10), kindNumber
}

func convertUUID(_ *builder, v parquet.Value) (string, kind) {
	h := hex.EncodeToString(v.ByteArray())
	if len(h) != 32 {
		return h, kindString
	}
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:], kindString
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
	value := new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
	if value.IsInt() {
		return value.Num().String()
	}
	return value.FloatString(int(scale))
}
