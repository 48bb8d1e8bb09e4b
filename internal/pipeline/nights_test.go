package pipeline

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/export"
	"dogear/export/forget"
	"dogear/export/merge"
	"dogear/ingest"
	"dogear/internal/paging"
)

var seeds = flag.Int("seeds", 6, "how many random sequences TestRandomNights plays")

// TestRandomNights plays random logs, replays, moves, notes made private, forgets and retention
// against a model, on one archive and on shards that are merged. A reader follows the feed meanwhile.
func TestRandomNights(t *testing.T) {
	for seed := range *seeds {
		for _, shards := range []int{0, 2} {
			t.Run(fmt.Sprintf("seed %d with %d shards", seed, shards), func(t *testing.T) {
				t.Parallel()
				d := &desk{T: t, dice: rand.New(rand.NewPCG(uint64(seed), 0)), model: newModel(), dir: newArchive(t), pages: map[string]pageSeen{}}
				for range shards {
					d.shards = append(d.shards, newArchive(t))
				}
				d.night()
				for range 16 {
					[]func(){d.night, d.night, d.night, d.night, d.replay, d.replay, d.forget, d.expire}[d.dice.IntN(8)]()
					d.check()
				}
				mustBeSound(t, d.dir)
			})
		}
	}
}

// A desk is a made-up helpdesk with its archive.
type desk struct {
	*testing.T
	dice    *rand.Rand
	now     int
	tickets []entry
	logs    [][]entry
	model   *model

	dir    string
	shards []string
	// pages has every page that the archive has ever shown.
	pages map[string]pageSeen
	// followed is what a reader of the feed holds, as of cursor.
	followed map[string]paging.FeedLine
	cursor   uint32
}

type pageSeen struct {
	comments []int
	keywords []string
	gone     bool
}

const epoch = 1_700_000_000

func timeOf(number int) ingest.Time { return ingest.Time(epoch+60*number) * 1e6 }

func (d *desk) customer() string { return "buyer" + strconv.Itoa(d.dice.IntN(4)) }

// night lets things happen, and indexes their rows or an export of all tickets.
func (d *desk) night() {
	var rows []entry
	for range 2 + d.dice.IntN(5) {
		if len(d.tickets) == 0 || d.dice.IntN(4) == 0 {
			id := "T" + strconv.Itoa(len(d.tickets))
			d.tickets = append(d.tickets, entry{ticket: id, owner: []string{d.customer(), d.customer(), ""}[d.dice.IntN(3)], subject: "topic" + id})
			rows = append(rows, d.reply(&d.tickets[len(d.tickets)-1], true))
			continue
		}
		switch t := &d.tickets[d.dice.IntN(len(d.tickets))]; d.dice.IntN(6) {
		case 0:
			t.owner = d.customer()
			rows = append(rows, d.reply(t, true))
		case 1:
			t.comments = slices.Clone(t.comments)
			c := &t.comments[d.dice.IntN(len(t.comments))]
			c.private = true
			rows = append(rows, entry{ticket: t.ticket, comments: []comment{*c}})
		default:
			rows = append(rows, d.reply(t, d.dice.IntN(2) == 0))
		}
	}
	if d.dice.IntN(3) == 0 {
		rows = slices.Clone(d.tickets)
	}
	d.logs = append(d.logs, rows)
	d.index(rows)
}

func (d *desk) reply(t *entry, withOwner bool) entry {
	d.now++
	t.comments = append(slices.Clip(t.comments), comment{number: d.now})
	row := entry{ticket: t.ticket, comments: t.comments[len(t.comments)-1:]}
	if withOwner {
		row.owner = t.owner
	}
	return row
}

func (d *desk) replay() { d.index(d.logs[d.dice.IntN(len(d.logs))]) }

func (e entry) json() string {
	var messages []string
	for _, c := range e.comments {
		messages = append(messages, fmt.Sprintf(`"comment_id":%d,"sender":"agent","public":%t,"created_at":%d,"body":"about widget%dx"`, c.number, !c.private, epoch+60*c.number, c.number))
	}
	if e.subject == "" {
		return fmt.Sprintf(`{"ticket_id":%q,"customer":%q,%s}`, e.ticket, e.owner, messages[0])
	}
	return fmt.Sprintf(`{"ticket_id":%q,"customer":%q,"subject":%q,"messages":[{%s}]}`, e.ticket, e.owner, e.subject, strings.Join(messages, "},{"))
}

func (d *desk) index(log []entry) {
	var lines string
	for _, e := range log {
		lines += e.json() + "\n"
	}
	d.Logf("index\n%s", lines)
	d.model.index(log)
	o := small(d.dir, file(d, lines))
	o.Workers, o.Choose = 2, func(o *export.Options) { o.Pages, o.GroupBy = "fixed:2", "customer" }
	if len(d.shards) == 0 {
		d.mustAccept(index(d, o))
		return
	}
	for i, shard := range d.shards {
		o.Archive, o.Shard = shard, ingest.Shard{Index: i, Count: len(d.shards)}
		d.mustAccept(index(d, o))
	}
	if _, err := merge.Run(context.Background(), d.shards, d.dir, export.Access{}); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) mustAccept(s Summary) {
	if s.Rejected > 0 {
		d.Fatalf("rejected: %v", s.Rejects)
	}
}

func (d *desk) forget() {
	o := forget.Options{IDs: []string{d.customer()}, Only: forget.OnlyConversations}
	if d.dice.IntN(2) == 0 {
		o.IDs[0], o.Only = "T"+strconv.Itoa(d.dice.IntN(len(d.tickets))), forget.OnlyTickets
		d.model.ticketGone[o.IDs[0]] = d.now
	} else {
		d.model.customerGone[o.IDs[0]] = d.now
	}
	d.run(o)
}

func (d *desk) expire() {
	before := 1 + d.dice.IntN(d.now)
	d.model.horizon = max(d.model.horizon, before)
	d.run(forget.Options{Before: timeOf(before)})
}

func (d *desk) run(o forget.Options) {
	d.Logf("forget %q, before %d", o.IDs, (int(o.Before/1e6)-epoch)/60)
	d.model.settleAll()
	o.IgnoreMissing, o.Now = true, timeOf(d.now)
	for _, dir := range append([]string{d.dir}, d.shards...) {
		// Only the merged archive is told of an id; the next merge must not bring it back.
		if _, err := forget.Run(context.Background(), dir, o); err != nil {
			d.Fatal(err)
		} else if o.Before == 0 {
			return
		}
	}
}

func (d *desk) check() {
	archive, err := export.Open(d.dir)
	if err != nil {
		d.Fatal(err)
	}
	defer archive.Close()
	homes, shown := map[string]map[string][]int{}, map[string]bool{}
	for pages, err := range archive.Conversations(nil) {
		if err != nil {
			d.Fatal(err)
		}
		homes[pages[0].ConversationID] = map[string][]int{}
		for i, page := range pages {
			name, comments := fmt.Sprint(page.ConversationID, " p", page.Number), commentsOf(page)
			homes[page.ConversationID][page.SourceID] = append(homes[page.ConversationID][page.SourceID], comments...)
			d.checkPage(name, comments, page.Keywords, i == len(pages)-1)
			shown[name] = true
		}
	}
	if want := d.model.homes(); !reflect.DeepEqual(homes, want) {
		d.Fatalf("the archive has\n%v\nand the model\n%v", homes, want)
	}
	for name := range d.pages {
		if !shown[name] {
			d.pages[name] = pageSeen{gone: true}
		}
	}
	d.checkNothingIsLeft()
	d.follow(archive)
}

func commentsOf(page export.Page) (numbers []int) {
	for _, turn := range page.Turns {
		n, _ := strconv.Atoi(turn.ID)
		numbers = append(numbers, n)
	}
	return numbers
}

func (d *desk) checkPage(name string, comments []int, keywords []string, last bool) {
	before, seen := d.pages[name]
	d.pages[name] = pageSeen{comments: comments, keywords: keywords}
	switch {
	case !seen:
	case before.gone || !slices.Contains(before.comments, comments[0]):
		d.Fatalf("%s was %v and is now %v", name, before, comments)
	case !last && slices.Equal(before.comments, comments) && !slices.Equal(before.keywords, keywords) && !strings.HasPrefix(keywords[0], "turns "):
		d.Fatalf("%s had the keywords %q and now has %q", name, before.keywords, keywords)
	}
}

// checkNothingIsLeft looks in every file for the comments that the model does not have.
func (d *desk) checkNothingIsLeft() {
	all := bytes.Join(slices.Collect(maps.Values(filesOf(d, d.dir))), nil)
	for n := 1; n <= d.now; n++ {
		stored := slices.ContainsFunc(slices.Collect(maps.Values(d.model.tickets)), func(t *modelTicket) bool { return slices.Contains(t.comments, n) })
		if word := fmt.Sprintf("widget%dx", n); !stored && bytes.Contains(all, []byte(word)) {
			d.Fatalf("the archive still has %s", word)
		}
	}
}

// follow applies the feed, on most nights, and compares what it then holds with a fresh load.
func (d *desk) follow(archive *export.Archive) {
	if d.dice.IntN(4) == 0 {
		return
	}
	view, err := archive.View()
	if err != nil {
		d.Fatal(err)
	}
	defer view.Close()
	apply := func(held map[string]paging.FeedLine, since uint32) map[string]paging.FeedLine {
		given := map[string]int{}
		for line, err := range (paging.Feed{Since: since}).Lines(context.Background(), view) {
			encoded, _ := json.Marshal(line)
			if err != nil || line.Removed && len(encoded) != len(`{"key":"","removed":true}`)+64 {
				d.Fatalf("the feed gave %s, %v", encoded, err)
			}
			if given[line.Key]++; given[line.Key] > 1 {
				d.Fatalf("the feed has a second line for one conversation: %s", encoded)
			}
			if held[line.Key] = line; line.Removed {
				delete(held, line.Key)
			}
		}
		return held
	}
	if d.followed == nil {
		d.followed = map[string]paging.FeedLine{}
	}
	fresh := apply(map[string]paging.FeedLine{}, 0)
	if !reflect.DeepEqual(apply(d.followed, d.cursor), fresh) || len(fresh) != len(d.model.homes()) {
		d.Fatalf("the feed since %d leaves\n%v\nand a fresh load gives\n%v", d.cursor, d.followed, fresh)
	}
	if d.cursor = view.Manifest.Run; len(apply(map[string]paging.FeedLine{}, d.cursor)) > 0 {
		d.Fatal("the feed repeats itself")
	}
}
