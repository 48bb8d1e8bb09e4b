package ingest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// idOf gives an id exactly as the source has it, or "" for none. It refuses a number that has
// been through floating point, since different ids may have become one.
func idOf(n *node) (string, *Reject) {
	n = n.scalar()
	id := label(n)
	switch {
	case n.is(kindString):
		if strings.TrimSpace(id) == "" {
			return "", nil
		}
		return id, nil
	case n.isContainer() && !n.blank():
		return "", rejection(noID, "%s is not a string or a number; name a field inside it", n.name.shown())
	case meansNothing(id):
		return "", nil
	case isRounded(id) || len(id) > 15 && strings.HasSuffix(n.text, ".0"):
		return "", rejection("rounded id", "%s has lost digits as a floating-point number; export it as text", n.name.shown())
	}
	return id, nil
}

// isRounded reports a number such as 9.0072E+15.
func isRounded(s string) bool {
	if len(s) < 4 || !isDigit(s[0]) || s[1] != '.' && s[1] != ',' && s[1]|0x20 != 'e' {
		return false
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(s), "e+")
	return allDigits(exponent) && strings.Trim(mantissa, "0123456789.,") == ""
}

// contentID names a conversation that has no id.
func contentID(turns []Turn) string {
	var digest xxhash.Digest
	digest.Reset()
	var head [16]byte
	for i := range turns {
		turn := &turns[i]
		binary.LittleEndian.PutUint32(head[0:], uint32(len(turn.Speaker)))
		binary.LittleEndian.PutUint32(head[4:], uint32(len(turn.Text)))
		binary.LittleEndian.PutUint64(head[8:], uint64(turn.Time))
		_, _ = digest.Write(head[:]) // A hash never fails.
		_, _ = digest.WriteString(turn.Speaker)
		_, _ = digest.WriteString(turn.Text)
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

// finishWhole names a record whose turns have been read, and finishes it.
func (p *parser) finishWhole(f *fields, s scope, row bool, problem *Reject) {
	p.settleSystemOfWhole()
	id, idProblem := idOf(cmp.Or(unlessBlank(p.idField(f)), s.id))
	if id == "" && len(p.turns) == 0 {
		id = contentID(p.notes)
	} else if id == "" {
		id = contentID(p.turns)
	}
	// Tickets are put in order by their turns' times, so one without any takes the ticket's own.
	if p.rules.GroupBy != "" && problem == nil && len(p.turns) > 0 && p.turns[0].Time == 0 && p.turns[len(p.turns)-1].Time == 0 {
		p.turns[0].Time, problem = p.timeOf(f)
	}
	if p.scout != nil {
		p.scout.sawWhole(row)
	}
	p.finish(Record{ID: id, Row: row}, p.factsOf(f, s), cmp.Or(problem, idProblem))
}

// label gives an id or a speaker as a string. pandas writes whole numbers as 12.0 once a
// column has a gap, and spreadsheets pad cells.
func label(n *node) string {
	if n.is(kindString) {
		return n.text
	}
	n = n.scalar()
	text := strings.TrimSpace(n.str())
	if whole, ok := strings.CutSuffix(text, ".0"); ok && allDigits(strings.TrimPrefix(whole, "-")) {
		return whole
	}
	return text
}

func allDigits(s string) bool { return s != "" && leadingDigits(s) == len(s) }

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func (p *parser) messageID(f *fields) string {
	id := f.at[fieldMessageID]
	if id == nil && f.at[fieldOwnID] != f.at[fieldID] && p.rules.pathOf(fieldMessageID) == nil {
		id = f.at[fieldOwnID]
	}
	if id == nil {
		return ""
	}
	// An id that was rounded would make different messages one.
	text, _ := idOf(id)
	return text
}
