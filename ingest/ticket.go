package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"dogear/ingest/internal/value"
	"dogear/ingest/source"
)

// selector is a field that --group-by, --where or --keep names.
type selector struct {
	flag, written, path string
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
		if all[i].path = value.CleanPath(s.written); all[i].path == "" {
			return nil, fmt.Errorf("--%s needs the name of a field", s.flag)
		}
	}
	return all, nil
}

// facts holds a record's values for each selector.
type facts [][]string

// factsOf copies the values out of the record, which it rejects if an owner's id has lost digits.
func (in *Input) factsOf(r *source.Record) (found facts) {
	for _, s := range in.rules.selected {
		field := r.Field(s.path).Unpack()
		elements := []*value.Node{field}
		if s.flag == "group-by" {
			_, problem := field.ID()
			r.Problem = cmp.Or(r.Problem, problem)
		} else if field.Is(value.Array) {
			elements = slices.Collect(field.Children())
		}
		var values []string
		for _, element := range elements {
			if text := element.Label(); strings.TrimSpace(text) != "" && (s.flag != "group-by" || !value.MeansNothing(text)) {
				values = append(values, strings.Clone(text))
			}
		}
		found = append(found, values)
	}
	return found
}

// ownerOf gives Record.Owner.
func (in *Input) ownerOf(found facts) (owner []string) {
	for i, s := range in.rules.selected {
		if s.flag == "group-by" {
			owner = append(owner, strings.Join(found[i], ""))
		}
	}
	if strings.Join(owner, "") == "" {
		return nil
	}
	return owner
}

// apply gives the record its owner and attributes, and reports whether --where accepts it.
func (in *Input) apply(found facts, record *Record) (matches bool) {
	matches, record.Owner = true, in.ownerOf(found)
	for i, values := range found {
		switch s := in.rules.selected[i]; {
		case s.flag == "where" && !record.Row:
			matches = matches && s.accepts(values)
		case s.flag == "where":
			matches = matches && in.acceptsRow(i, record)
		case s.flag == "keep" && values != nil:
			if record.Attributes == nil {
				record.Attributes = map[string]string{}
			}
			record.Attributes[s.written] = strings.Join(values, ", ")
		}
	}
	return matches
}

func (s selector) accepts(values []string) bool {
	return slices.ContainsFunc(values, func(v string) bool { return slices.Contains(s.wanted, v) })
}

// ticketKey is a --where and a ticket. The owner is part of it, since two brands may each have a ticket 1.
type ticketKey struct {
	selector      int
	ticket, owner string
}

// verdict is what the latest row that has the field of a --where says.
type verdict struct {
	time     int64
	accepted bool
}

// ownerKeys gives the owners under which a verdict is kept: the row's own, and then none.
func ownerKeys(owner []string) [2]string { return [2]string{strings.Join(owner, "\x00"), ""} }

// acceptsRow judges all rows of a ticket alike, so that none is half read.
func (in *Input) acceptsRow(selector int, row *Record) bool {
	for _, owner := range ownerKeys(row.Owner) {
		if v, known := in.verdicts()[ticketKey{selector, row.ID, owner}]; known {
			return v.accepted
		}
	}
	return in.rules.Stored != nil && in.rules.Stored(row.ID)
}

// learnVerdicts reads the input once more.
func (in *Input) learnVerdicts() map[ticketKey]verdict {
	verdicts := map[ticketKey]verdict{}
	for _, f := range in.files {
		f.visit(func(r *source.Record) {
			found, latest := in.factsOf(r), int64(0)
			for _, m := range slices.Concat(r.Messages, r.Notes) {
				latest = max(latest, m.Time)
			}
			id, owners := strings.Clone(r.ID), ownerKeys(in.ownerOf(found))
			for i, s := range in.rules.selected {
				if s.flag != "where" || found[i] == nil {
					continue
				}
				for _, owner := range owners {
					if key := (ticketKey{i, id, owner}); latest >= verdicts[key].time {
						verdicts[key] = verdict{latest, s.accepts(found[i])}
					}
				}
			}
		}, never)
	}
	return verdicts
}

// CheckFields reports a field of Options.GroupBy, Where or Keep that no record has, not even empty.
// It reads only as far as the first records that have them.
func (in *Input) CheckFields(ctx context.Context) error {
	missing, names, outlined := slices.Clone(in.rules.selected), map[string]bool{}, 0
	done := func(int) bool { return len(missing) == 0 || ctx.Err() != nil }
	for i := 0; i < len(in.files) && !done(0); i++ {
		in.files[i].visit(func(r *source.Record) {
			missing = slices.DeleteFunc(missing, func(s selector) bool { return r.Field(s.path) != nil || s.path == source.Owner && r.HasOwner() })
			if len(missing) > 0 && len(r.Messages) > 0 && outlined < 1000 {
				outlined++
				for _, name := range r.Value.Paths("", 2) {
					names[name] = true
				}
			}
		}, done)
	}
	if done(0) || len(names) == 0 {
		return ctx.Err()
	}
	s, known := missing[0], slices.Sorted(maps.Keys(names))
	distance := func(name string) int { return smetrics.WagnerFischer(value.Fold(name), value.Fold(s.written), 1, 1, 1) }
	hint := "."
	if nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) }); 2*distance(nearest) <= max(len(nearest), len(s.written)) {
		hint = "; did you mean " + nearest + "?"
	}
	return fmt.Errorf("--%s %s: no record has that field%s The fields are %s", s.flag, s.written, hint, strings.Join(known[:min(len(known), 60)], ", "))
}
