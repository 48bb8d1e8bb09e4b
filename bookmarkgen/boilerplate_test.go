package bookmarkgen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dogear/bookmarkgen"
	"dogear/ingest"
)

const boilerplate = "Zephyrine Outfitters concierge here. The Zephyrine concierge values Marisol, ticket AB12345678."

func supportSample() (sample []ingest.Conversation) {
	for i := range 40 {
		turns := turnsOf(fmt.Sprintf("my gadget%c%c broke and my password is Tulip!xyzzy9", 'a'+i/26, 'a'+i%26), boilerplate)
		sample = append(sample, ingest.Conversation{ID: fmt.Sprint(i), Turns: turns})
	}
	return sample
}

func TestCommonKeepsBoilerplateOut(t *testing.T) {
	texts := []string{"the hinge on the lid has rust and a crack, and the strap frayed", boilerplate}
	without := firstBookmark(bookmarkgen.Options{}, texts...)
	with := firstBookmark(bookmarkgen.Options{Common: bookmarkgen.Learn(supportSample())}, texts...)
	wantParts(t, without, "Zephyrine", "")
	wantParts(t, with, "hinge", "Zephyrine|AB123")
}

func TestWhatManyCustomersSayStillNamesThePage(t *testing.T) {
	turns := []ingest.Turn{{Role: ingest.User, Text: "I want a refund for my parcel."}, {Role: ingest.Assistant, Text: "Thanks for getting in touch with us!"}}
	common := bookmarkgen.Learn(slices.Repeat([]ingest.Conversation{{Turns: turns}}, 40))
	job := paged([]string{""})
	job.Pages[0].Turns = turns
	wantParts(t, rendered(bookmarkgen.Options{Common: common}, job)[0], "refund|parcel", "touch")
}

func TestCannedGivesTheSharedSentences(t *testing.T) {
	turn, got := "Hello Ann! Zephyrine Outfitters concierge here.\nYour lid ships today.", ""
	for start, end := range bookmarkgen.Learn(supportSample()).Canned(turn) {
		got += turn[start:end]
	}
	if got != " Zephyrine Outfitters concierge here." {
		t.Errorf("got %q", got)
	}
}

func TestCommonIsStableAndIdentifiesNobody(t *testing.T) {
	sample := supportSample()
	forward, _ := json.Marshal(bookmarkgen.Learn(sample))
	slices.Reverse(sample)
	backward, _ := json.Marshal(bookmarkgen.Learn(sample))
	if !bytes.Equal(forward, backward) {
		t.Errorf("got %s and %s", forward, backward)
	}
	wantParts(t, string(forward), `"outfitt":40`, "marisol|gadget|tulip|xyzzy|12345678")
	var read bookmarkgen.Common
	if err := json.Unmarshal(forward, &read); err != nil || !reflect.DeepEqual(&read, bookmarkgen.Learn(sample)) {
		t.Errorf("read back %+v, %v", read, err)
	}
}

func TestCommonOfTheFirstReleaseLoadsAndForgets(t *testing.T) {
	var common bookmarkgen.Common
	err := json.Unmarshal([]byte(`{"conversations":9,"windows":9,"unspaced_windows":0,"terms":{"kraków":5,"충전기를":5,"parcel":9}}`), &common)
	if err != nil {
		t.Fatal(err)
	}
	wantParts(t, firstBookmark(bookmarkgen.Options{Common: &common}, "My parcel is torn."), "torn", "")
	if left := common.Without(turnsOf("Kraków", "충전기를"), nil); fmt.Sprint(left.Terms) != "map[parcel:9]" || len(common.Terms) != 3 {
		t.Errorf("%v became %v", common.Terms, left.Terms)
	}
}

func TestForgettingSparesWhatStaysCommon(t *testing.T) {
	sample := supportSample()
	common, forgotten := bookmarkgen.Learn(sample), sample[0].Turns
	if left := common.Without(forgotten, nil); len(left.Terms)+len(left.Sentences) > 0 {
		t.Errorf("%+v is left", left)
	}
	if left := common.Without(forgotten, bookmarkgen.Learn(sample[1:])); !reflect.DeepEqual(left, common) {
		t.Errorf("%+v became %+v", common, left)
	}
	weights := &bookmarkgen.Weights{Words: map[string][]int16{"zephyr": {9}, "gadget": {9}, "kettl": {9}}}
	for want, staying := range map[string]*bookmarkgen.Common{"map[kettl:[9]]": nil, "map[kettl:[9] zephyr:[9]]": common} {
		if got := fmt.Sprint(weights.Without(forgotten, staying).Words); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestQuotedMailNamesNothingUnlessItIsAllThereIs(t *testing.T) {
	const quote = "\n\nOn Sun, Mar 15, 2026 at 12:58 PM Nora Veldt wrote:\n> The gearbox rattles.\n"
	const forwarded = "FYI\n\n---------- Forwarded message ---------\nFrom: Nora Veldt <nora@example.org>\nDate: Sun, Mar 15, 2026\nSubject: Hello\n\nThe gearbox rattles."
	wantParts(t, firstBookmark(bookmarkgen.Options{}, "Hello.", "We will ship a gasket."+quote), "gasket", "gearbox|Nora")
	wantParts(t, firstBookmark(bookmarkgen.Options{}, "See below."+quote), "gearbox", "Nora|12")
	wantParts(t, firstBookmark(bookmarkgen.Options{}, "The gasket split."+quote), "gasket", "gearbox|Nora")
	wantParts(t, firstBookmark(bookmarkgen.Options{}, "Hello.", forwarded), "gearbox", "Nora")
	wantParts(t, firstBookmark(bookmarkgen.Options{Strategy: "tfidf", Tokens: 60}, "Hello.", "We will ship a gasket."+quote), "gearbox", "")
}

func TestEssentialsKeepACannedFix(t *testing.T) {
	const reply = "Thank you so much for contacting us today! Please reset the router and reinstall the firmware."
	turns := []ingest.Turn{{Role: ingest.User, Text: "My wifi is down again.\n\nSent from my iPhone"}, {Role: ingest.Assistant, Text: reply}}
	job := paged([]string{""})
	job.Pages[0].Turns = turns
	common := bookmarkgen.Learn(slices.Repeat([]ingest.Conversation{{Turns: turns}}, 9))
	got := newLabeller(bookmarkgen.Options{Common: common}).Essentials(job.Pages)[0]
	if want := "My wifi is down again.|Please reset the router and reinstall the firmware."; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
