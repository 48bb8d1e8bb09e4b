package probe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dogear/ingest"
)

// history has a ticket for each "title|turn|turn", whose turns are the customer's but for one that begins "Bot".
func history(id string, tickets ...string) ingest.Conversation {
	c := ingest.Conversation{ID: id}
	for i, written := range tickets {
		parts := strings.Split(written, "|")
		c.Tickets = append(c.Tickets, ingest.Ticket{ID: fmt.Sprint(i), FirstTurn: len(c.Turns), Title: parts[0]})
		for _, said := range parts[1:] {
			turn := ingest.Turn{Role: ingest.User, Text: said}
			if strings.HasPrefix(said, "Bot") {
				turn.Role = ingest.Assistant
			}
			c.Turns = append(c.Turns, turn)
		}
	}
	return c
}

func TestOnlyFairTitlesAreAsked(t *testing.T) {
	const copied, boilerplate = "title copies the text", "boilerplate title"
	for ticket, want := range map[string]string{
		"Re: [#42] Fwd: Torn tent|My tent has a rip.":                 "",
		"Refund|I would like a refund.":                               "",
		"帐篷破了|我的帐篷有个洞":                                                "",
		"Hi, my tent has a ri...|Hi,\nmy tent has a rip in it.":       copied,
		"Torn tent|Bot: Welcome.|Torn tent, again!":                   copied,
		"Torn tent|Look.|> From: Ana\n> Subject: RE: Torn tent":       copied,
		"The zip is stuck again|Hello.|Well, the zip is stuck again.": copied,
		"我的帐篷…|我的帐篷有个洞":                                               copied,
		"RE: late parcel|Still nothing.":                              "title repeated in its history",
		"(no subject)|My tent has a rip.":                             boilerplate,
		"???|My tent has a rip.":                                      boilerplate,
	} {
		set, got := FromTitles([]ingest.Conversation{history("c", ticket, "Late parcel|Where is it?")}), ""
		if len(set.Problems) > 0 {
			got = set.Problems[0].Reason
		}
		if got != want || set.Count(Skipped)+len(set.Probes) != 2 {
			t.Errorf("%q: got %+v, want %q", ticket, set, want)
		}
	}
}

func TestAFormulaOfManyCustomersIsBoilerplate(t *testing.T) {
	set := FromTitles([]ingest.Conversation{
		history("a", "Chat with Ana Lima|Hi", "Contact form|Hi", "Torn tent|Hi"),
		history("b", "Chat with Web User 65ab|Hi", "Contact form|Hi", "Torn tent|Hi"),
		history("c", "Chat with bo@example.org|Hi", "Contact form|Hi", "|Hi"),
		history("d", "Lonely ticket|Hi"),
	})
	if len(set.Probes) != 2 || set.Probes[0].Question != "Torn tent" || set.Count(Skipped) != 7 {
		t.Errorf("got %+v", set)
	}
}

func TestEvidenceIsEveryRunOfTheTicket(t *testing.T) {
	c := history("c", "Fwd: Torn tent|a|b", "Late parcel|c", "Fwd: Torn tent|d")
	c.Tickets[2].ID = c.Tickets[0].ID
	if got := FromTitles([]ingest.Conversation{c}).Probes; len(got) != 2 || got[0].Question != "Torn tent" || !slices.Equal(got[0].EvidenceTurns, []int{0, 1, 3}) {
		t.Errorf("got %+v", got)
	}
}
