package ingest

import (
	"cmp"
	"strings"
)

// assignOwner files a record under its value of Options.GroupBy. Exports often give that value on a
// customer's rows only, so a row without one takes the first that any row of its ticket has.
func (p *parser) assignOwner(record *Record, owner string) {
	if meansNothing(owner) {
		owner = ""
	}
	switch {
	case !record.Row:
	case p.scout != nil:
		p.scout.sawOwner(record.ID, owner)
	case owner == "":
		owner = p.file.input.owners()[record.ID]
	}
	record.ID, record.Ticket, record.Ungrouped = cmp.Or(owner, record.ID), record.ID, owner == ""
}

func (s *scout) sawOwner(ticket, owner string) {
	if s.owners != nil && owner != "" && s.owners[ticket] == "" {
		s.owners[strings.Clone(ticket)] = strings.Clone(owner)
	}
}

func (in *Input) owners() map[string]string { return in.learntOwners.get(in.learnOwners) }

// learnOwners reads all files of rows once more, for the owner of each ticket.
func (in *Input) learnOwners() map[string]string {
	owners := map[string]string{}
	for _, f := range in.files {
		if head := f.head(); head.hasRows {
			f.lookThrough(&scout{head: *head, owners: owners}, func(int) bool { return false })
		}
	}
	return owners
}
