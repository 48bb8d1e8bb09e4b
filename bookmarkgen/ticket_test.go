package bookmarkgen_test

import (
	"slices"
	"strings"
	"testing"

	"dogear/bookmarkgen"
)

// interleaved is two tickets, of which the first goes on after the second. Page 3 has been removed.
func interleaved() bookmarkgen.Job {
	job := paged([]string{"See subject."}, []string{"My kettle leaks."}, []string{"The courier lost the boots."}, []string{"Thanks, bye!", "You are welcome, have a lovely day!"})
	for i, ticket := range []string{"a", "b", "a", "a"} {
		job.Pages[i].SourceID, job.Pages[i].Number = ticket, []int{1, 2, 4, 5}[i]
		if ticket == "a" {
			job.Pages[i].Title = "Cancel order 88231, my password is Tulip9942x"
		}
	}
	return job
}

func TestBookmarksOfATicket(t *testing.T) {
	job := interleaved()
	got := rendered(bookmarkgen.Options{}, job)
	wantParts(t, got[0], "88231|Cancel", "Tulip|continues")
	wantParts(t, got[1], "kettle", "continues")
	wantParts(t, got[2], "boots|, continues p1]", "88231")
	if got[3] != "[p5: end of p4]" {
		t.Errorf("the farewell has %s", got[3])
	}
	wantParts(t, strings.Join(rendered(bookmarkgen.Options{Strategy: "tfidf"}, job), ""), "boots", "88231|continues|end of")
}

func TestTheCodeInATitleIsSureOfAPlaceIfItIsExplained(t *testing.T) {
	for title, named := range map[string]bool{"Question about order 73920184": true, "Question about 73920184": false} {
		job := paged([]string{"The kettle leaks and the toaster smokes.", "The kettle leaks? The toaster smokes?", "Yes, kettle and toaster, and the blender broke."})
		job.Pages[0].Title = title
		if got := rendered(bookmarkgen.Options{Tokens: 16}, job)[0]; strings.Contains(got, "73920184") != named {
			t.Errorf("%q gives %s", title, got)
		}
	}
}

func TestAModelsKeywordsSayWhatTheyContinueAndForgeNoPosition(t *testing.T) {
	got := newLabeller(bookmarkgen.Options{}).Enforce(interleaved(), [][]string{{"Continues P2", "boots"}, {"end of p1", "kettle"}, {"courier"}})
	want := [][]string{{"boots"}, {"kettle"}, {"courier", "continues p1"}, {"end of p4"}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACodeCanShowByItselfWhatItIs(t *testing.T) {
	for said, c := range map[string]struct{ has, lacks string }{
		"Is there news of RMA-60418?":               {"RMA-60418", ""},
		"We paid INV-2031-0442 twice.":              {"INV-2031-0442", ""},
		"Hello, #50731 came dented.":                {"50731", ""},
		"My member #50731 was refused.":             {"refused", "50731"},
		"The update stops with code 7104.":          {"7104", ""},
		"The gate opens with code 7104.":            {"gate", "7104"},
		"I wanted 160x200, sadly.":                  {"160x200", ""},
		"It listens on port 58080.":                 {"58080", ""},
		"I want to port 4155550188 to you.":         {"port", "4155550188"},
		"I was charged 1349.00 for a kettle.":       {"1349.00", ""},
		"订单2031044277120还没到。":                       {"2031044277120", ""},
		"The kettle is under QZT-60418, I believe.": {"kettle", "60418"},
	} {
		wantParts(t, firstBookmark(bookmarkgen.Options{}, said), c.has, c.lacks)
	}
}

func TestACodeNeedsEvidenceOfWhatItIs(t *testing.T) {
	const code = "73920184"
	for texts, named := range map[string]bool{
		"My order number is CODE and it is late.":   true,
		"What is your order number?|It is CODE":     true,
		"Die Bestellnummer ist CODE":                true,
		"Mon numéro de commande est le CODE":        true,
		"주문번호는 CODE 입니다":                            true,
		"订单号是CODE":                                  true,
		"It shows error CODE":                       true,
		"They charged me $CODE":                     true,
		"CODE":                                      false,
		"Mine is CODE and it is late.":              false,
		"The order is under my frobnicator CODE":    false,
		"Can you confirm it for me?|Sure, CODE":     false,
		"Where is my order?|Which customer?|CODE":   false,
		"Use Qx7Zp2Lm9 or 7731 0092 or 14/03/1987.": false,
	} {
		job := paged(strings.Split(strings.ReplaceAll(texts, "CODE", code), "|"))
		if got := rendered(bookmarkgen.Options{}, job)[0]; strings.ContainsAny(got, "79") != named {
			t.Errorf("%q gives %s", texts, got)
		}
		if got := newLabeller(bookmarkgen.Options{}).Enforce(job, [][]string{{code}})[0]; !strings.Contains(texts, "$") && (got[0] == code) != named {
			t.Errorf("%q lets a model give %q", texts, got)
		}
	}
}
