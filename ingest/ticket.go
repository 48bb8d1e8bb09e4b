package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// selector is a field that --group-by, --where or --keep names.
type selector struct {
	flag, written string
	path          fieldPath
	// wanted holds the values that --where accepts.
	wanted []string
}

func (o Options) selectors() (all []selector, err error) {
	for written := range strings.SplitSeq(o.GroupBy, ",") {
		if o.GroupBy != "" {
			all = append(all, selector{flag: "group-by", written: strings.TrimSpace(written)})
		}
	}
	for _, written := range o.Keep {
		all = append(all, selector{flag: "keep", written: written})
	}
	for _, condition := range o.Where {
		written, value, ok := strings.Cut(condition, "=")
		if !ok || value == "" {
			return nil, fmt.Errorf("--where takes FIELD=VALUE, as in --where brand=Oakline, not %q", condition)
		}
		i := slices.IndexFunc(all, func(s selector) bool { return s.flag == "where" && s.written == written })
		if i < 0 {
			i, all = len(all), append(all, selector{flag: "where", written: written})
		}
		all[i].wanted = append(all[i].wanted, value)
	}
	for i, s := range all {
		if all[i].path = parsePath(s.written); all[i].path == nil {
			return nil, fmt.Errorf("--%s needs the name of a field", s.flag)
		}
	}
	return all, nil
}

// facts is what a record says about its ticket.
type facts struct {
	title string
	// values holds the values of each selector.
	values  [][]string
	problem *Reject
}

func (p *parser) factsOf(f *fields, s scope) (found facts) {
	if title := f.at[fieldTitle]; title != f.text() {
		found.title = strings.TrimSpace(title.str())
	}
	if p.scout != nil && p.scout.names != nil && f.of != nil {
		for _, name := range appendFieldNames(nil, f.of, "", 2) {
			p.scout.names[name] = true
		}
	}
	for i, selected := range p.rules.selected {
		value := p.selectedField(f, s, selected.path)
		if value != nil && p.scout != nil && p.scout.met != nil {
			p.scout.met[i] = true
		}
		values, problem := p.valuesOf(value, selected)
		if found.values = append(found.values, values); problem != nil {
			found.problem = problem
		}
	}
	return found
}

func (p *parser) valuesOf(value *node, selected selector) (values []string, problem *Reject) {
	if selected.flag == "group-by" {
		owner, problem := idOf(value)
		if meansNothing(owner) {
			return nil, problem
		}
		return []string{owner}, problem
	}
	value, _ = p.unpack(value)
	elements := []*node{value}
	if value.is(kindArray) {
		elements = slices.Collect(value.children())
	}
	for _, element := range elements {
		if text := strings.TrimSpace(label(element)); text != "" {
			values = append(values, text)
		}
	}
	return values, nil
}

// selectedField gives the value at path in the record, around it, or in one of its messages.
func (p *parser) selectedField(f *fields, s scope, path fieldPath) (found *node) {
	places := append([]*node{f.of}, s.outer...)
	if list := f.at[fieldMessages]; list.is(kindArray) && !p.idField(f).blank() {
		places = slices.AppendSeq(places, list.children())
	}
	for _, place := range places {
		if value := p.follow(place, path); !value.blank() {
			return value
		} else if value != nil {
			found = value
		}
	}
	return found
}

// describeTicket fills the record's title, owner and attributes, and reports whether --where accepts it.
func (p *parser) describeTicket(record *Record, found facts) (matches bool) {
	record.Title, matches = found.title, true
	owned := true
	for i, values := range found.values {
		switch selected := p.rules.selected[i]; {
		case selected.flag == "group-by":
			record.Owner, owned = append(record.Owner, values...), owned && values != nil
		case selected.flag == "where":
			matches = p.accepts(record, i, values) && matches
		case values != nil:
			if record.Attributes == nil {
				record.Attributes = map[string]string{}
			}
			record.Attributes[selected.written] = strings.Join(values, ", ")
		}
	}
	if !owned {
		record.Owner = nil
	}
	return matches
}

// verdicts says, for a --where and a ticket whose rows have that field, whether one of them matches.
type verdicts map[verdictKey]bool

type verdictKey struct {
	selector int
	ticket   string
}

func (p *parser) accepts(record *Record, i int, values []string) bool {
	matches := slices.ContainsFunc(values, func(v string) bool { return slices.Contains(p.rules.selected[i].wanted, v) })
	if p.scout != nil {
		if key := (verdictKey{i, strings.Clone(record.ID)}); p.scout.verdicts != nil && values != nil {
			p.scout.verdicts[key] = p.scout.verdicts[key] || matches
		}
		return true
	}
	if values != nil || !record.Row {
		return matches
	}
	in := p.file.input
	if matches, known := in.learntVerdicts.get(in.learnVerdicts)[verdictKey{i, record.ID}]; known {
		return matches
	}
	return p.rules.Stored != nil && p.rules.Stored(record.ID)
}

func (in *Input) learnVerdicts() verdicts {
	found := verdicts{}
	for _, f := range in.files {
		f.lookThrough(&scout{head: *f.head(), verdicts: found}, func(int) bool { return false })
	}
	return found
}

// CheckFields reports a field of Options.GroupBy, Where or Keep that no record has, not even empty.
// It reads only as far as the first records that have them.
func (in *Input) CheckFields(ctx context.Context) error {
	met, names := make([]bool, len(in.rules.selected)), map[string]bool{}
	done := func(int) bool { return ctx.Err() != nil || !slices.Contains(met, false) }
	for _, f := range in.files {
		if !done(0) {
			f.lookThrough(&scout{head: *f.head(), met: met, names: names}, done)
		}
	}
	if done(0) || len(names) == 0 {
		return ctx.Err()
	}
	missing, known := in.rules.selected[slices.Index(met, false)], slices.Sorted(maps.Keys(names))
	nearest := slices.MinFunc(known, func(a, b string) int {
		return editDistance(fold(a), fold(missing.written)) - editDistance(fold(b), fold(missing.written))
	})
	return fmt.Errorf("--%s %s: no record has that field; did you mean %s? The fields are %s",
		missing.flag, missing.written, nearest, strings.Join(known[:min(len(known), 60)], ", "))
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// readNote counts an internal note, and keeps it among the record's notes as it would stand if it were public.
func (p *parser) readNote(read func()) {
	turns, pairs, skips, texts := p.turns, p.pairs, p.skips, p.texts
	p.turns, p.pairs, p.inNote = nil, nil, true
	read()
	for _, note := range p.turns {
		if isSystem(note) {
			note.Role = Unknown
		}
		p.notes = append(p.notes, note)
	}
	p.turns, p.pairs, p.skips, p.texts, p.inNote = turns, pairs, skips, texts, false
	p.skips[skipNote]++
}

func (p *parser) keepsNotes() bool { return p.rules.Private || p.inNote }
