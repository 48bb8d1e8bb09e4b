package bookmarkgen_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/text"
	"dogear/segment"
)

// turnsOf gives the texts to two speakers in turn.
func turnsOf(texts ...string) []ingest.Turn {
	turns := make([]ingest.Turn, len(texts))
	for i, said := range texts {
		turns[i] = ingest.Turn{Speaker: [...]string{"Marisol", "Tobias"}[i%2], Text: said}
	}
	return turns
}

// paged makes a job of these pages of texts.
func paged(pages ...[]string) bookmarkgen.Job {
	job, first := bookmarkgen.Job{ID: "c"}, 0
	for i, texts := range pages {
		job.Pages = append(job.Pages, segment.Page{Number: i + 1, FirstTurn: first, Turns: turnsOf(texts...)})
		first += len(texts)
	}
	return job
}

func newLabeller(o bookmarkgen.Options) *bookmarkgen.Labeller {
	l, err := bookmarkgen.NewLabeller(o)
	if err != nil {
		panic(err)
	}
	return l
}

func rendered(o bookmarkgen.Options, job bookmarkgen.Job) (lines []string) {
	for i, mark := range newLabeller(o).Label(job) {
		lines = append(lines, bookmarkgen.Render(job.Pages[i].Number, mark.Keywords))
	}
	return lines
}

func firstBookmark(o bookmarkgen.Options, texts ...string) string {
	return rendered(o, paged(texts))[0]
}

// wantParts takes two lists, each with "|" between its items.
func wantParts(t *testing.T, got, has, lacks string) {
	t.Helper()
	for want := range strings.SplitSeq(has, "|") {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q", got, want)
		}
	}
	for unwanted := range strings.SplitSeq(lacks, "|") {
		if unwanted != "" && strings.Contains(got, unwanted) {
			t.Errorf("%s holds %q", got, unwanted)
		}
	}
}

func TestDistinctNamesWhatIsParticular(t *testing.T) {
	for _, c := range []struct{ texts, has, lacks string }{
		{"Today I met João about the Kraków warehouse. Maybe it floods.|Thanks! Perhaps João can check the drains.", "João|Kraków", "Maybe|Perhaps|Thanks"},
		{"Tobias, the boiler leaks.|Which boiler, Marisol?", "boiler", "Tobias|Marisol"},
		{"The order number is 5550918273.|Order 5550918273 is refunded.", "5550918273", ""},
		{"Our budget is $1,500.", "$1500", ""},
		{"It was Tulip9942x all along.|My password is Tulip9942x and the invoice is wrong.", "invoice", "Tulip"},
		{"Write to [email] about the gearbox {pause} please.", "gearbox", "email|pause"},
		{"Ich habe die Rechnung nicht und der Drucker war defekt.", "Rechnung|Drucker", " die| war,| war]| und"},
		{"The die is bent and the war film is gone.", "die|war", ""},
		{"我对花生过敏，订餐的时候请注意。|好的，已记录花生过敏，不会放花生。", "花生过敏", "的|时候"},
		{"快递包裹破损玻璃杯碎裂", "快递包裹", ""},
		{"昨日、北海道でラーメンを食べました。|ラーメンはいいですね。", "北海道|ラーメン", "まし|ですね"},
		{"ฉันแพ้ถั่วลิสงครับ", "แพ้ถั่วลิสง", "ฉัน|ครับ"},
		{"@AerlynAir I got locked out and the app won't open|Sorry for the inconvenience, Maria! ^JK", "locked|won't open", "inconvenience|Maria|JK"},
		{"@VexelSupport left stick drifts", "stick", "VexelSupport left"},
		{"ok|thanks!|👍", "[p1: turns 1-3]", ""},
	} {
		wantParts(t, firstBookmark(bookmarkgen.Options{}, strings.Split(c.texts, "|")...), c.has, c.lacks)
	}
}

func TestWhatMayBePrivateIsNoKeywordThoughItIsNotMasked(t *testing.T) {
	for _, c := range []struct{ texts, has, lacks string }{
		{"My kettle leaks.|Security question: where were you born?|that'd be Thornwick", "kettle", "Thornwick"},
		{"My kettle leaks.|What is your address?|Rosemary Cottage near Thornwick", "kettle", "Rosemary|Thornwick"},
		{"My kettle leaks.|What is your date of birth?|why? the kettle is broken", "kettle", ""},
		{"My kettle leaks.|What is your order number and postcode?|order 5550918273", "5550918273", ""},
		{"the password is quincejelly all lowercase", "password", "quincejelly"},
		{"mine says 3058 2014 1967 on the kettle", "kettle", "3058|2014|1967"},
		{"Marzipan_2014 opens the kettle app", "kettle", "Marzipan"},
		{"write to thornwick at example dot org", "", "thornwick"},
		{"Name of your first pet?|Thornwick. Now please sort out the kettle, which has leaked since Monday", "kettle", "Thornwick"},
		{"It wants my maiden name, so I put Thornwick, and it crashes", "", "Thornwick"},
		{"Did the temporary password arrive?|yes, Tmp-5517-qua, but I get error E-4021", "E-4021", "5517"},
		{"the kettle app rejects Marzipan#72 today", "kettle", "Marzipan|72"},
		{"Please tell me your PIN.|nine seven nine two", "", "nine|seven"},
		{"I changed my password to green walrus eats plums and the kettle app crashed", "kettle", "walrus|plums"},
		{"Put the kettle on 4111 1111 1111 1111, and the three behind are 517", "kettle", "517"},
		{"The kettle shop has my birthday wrong. It should be March 21, 1984.", "kettle", "March|1984"},
		{"My kettle leaks.|quincejelly|oops, that was my password", "kettle", "quincejelly"},
		{"my address is 6 tansy walk thirsk, the kettle is late", "kettle", "tansy|thirsk"},
		{"the kettle goes to yo7 1qb", "kettle", "yo7|1qb"},
		{"Karte gesperrt, obwohl ich 5517 eingetippt habe", "gesperrt", "5517"},
		{"The kettle app texted me and it says 572 318", "kettle", "572|318"},
		{"Die SIM streikt, 5283 nimmt sie nicht.|Die PIN steht auf dem Träger.", "SIM", "5283"},
		{"The kettle says wrong passcode. I use seven three nine five", "kettle", "seven|nine"},
		{"The kettle portal is down.|Use Plover-41-Desk for now.", "kettle", "Plover"},
		{"What is your order number?|5550918273|Do you have your PIN at hand?", "5550918273", ""},
		{"登录时提示密码错误，我输的就是530718啊", "", "530718"},
		{"The kettle app locked me out.|Sign in with Otter-Fern-2261 for now.", "kettle", "Otter|2261"},
		{"The kettle asks for a PIN.|Did you set one?|yes 1993, it works", "kettle", "1993"},
		{"kettle portal: ann / Heron$Lake7, port 21", "kettle", "Heron|Lake7"},
		{"The kettle plan says K4471 90218 on it", "kettle", "K4471|90218"},
		{"My kettle is offline.|What are you typing when it wants the password?|quincejelly in small letters, as on my phone", "kettle", "quincejelly"},
		{"The kettle portal refuses the one from your mail (kP4#wQn8$z) today", "kettle", "wQn8|kP4"},
		{"The kettle goes to 12 alder road thornwick", "kettle", "thornwick"},
		{"I put Cl4rinet!Walrus into the kettle app and it reloads", "kettle", "Walrus|Cl4rinet"},
		{"The kettle goes to 12 alder rd, thornwick falls", "kettle", "thornwick"},
		{"The kettle goes to 12 Alder Road, but the handle is cracked", "cracked", ""},
	} {
		wantParts(t, firstBookmark(bookmarkgen.Options{}, strings.Split(c.texts, "|")...), c.has, c.lacks)
	}
}

func TestAKeywordKeepsItsNegation(t *testing.T) {
	for said, c := range map[string]struct{ has, lacks string }{
		"Please don't delete my playlist.":         {"don't delete", "delete my playlist"},
		"I did not approve this transfer.":         {"not approve", "approve this transfer"},
		"The voucher is not being recognised.":     {"not being recognised", ""},
		"Mijn vaatwasser start niet.":              {"start niet", ""},
		"Please delete my playlist, not my album.": {"delete", "not delete"},
	} {
		wantParts(t, firstBookmark(bookmarkgen.Options{}, said), c.has, c.lacks)
	}
}

func TestAFactSaidOnceOutweighsLesserTopics(t *testing.T) {
	var texts []string
	for topic := range strings.FieldsSeq("kayak paddle harbour tide compass anchor rudder mast cabin lantern") {
		texts = append(texts, "What about the "+topic+"?", "That "+topic+" looks great!")
	}
	texts[10] += " i'm allergic to cashews."
	if got := firstBookmark(bookmarkgen.Options{}, texts...); !strings.Contains(got, "allergic to cashews") {
		t.Error(got)
	}
}

func TestALaterPageThatSaysMuchIsNamedThoughNoWordScoresWell(t *testing.T) {
	doubting := &bookmarkgen.Weights{Features: map[string][]int16{"sentence: kinds of word": slices.Repeat([]int16{-2000}, 16)}}
	var texts []string
	for i := range 45 {
		texts = append(texts, fmt.Sprintf("It was the quo%c%cle.", 'a'+i%26, 'a'+i/26))
	}
	marks := rendered(bookmarkgen.Options{Weights: doubting}, paged([]string{"My kayak leaks."}, texts, texts[:2]))
	wantParts(t, marks[1], "quo", "")
	wantParts(t, marks[2], "[p3: ", "quo")
	marks = rendered(bookmarkgen.Options{Weights: doubting}, paged([]string{"My kayak leaks."}, []string{"Glue canvas over the hull and the bow, then varnish the keel, the mast and the rudder."}))
	wantParts(t, marks[1], "[p2: ", "end of")
}

func TestTheNameAfterAnHonorificGivesWayToTheSubject(t *testing.T) {
	got := firstBookmark(bookmarkgen.Options{Tokens: 10}, "Dear Mrs Pellow, your boiler is due for descaling.")
	wantParts(t, got, "boiler", "Pellow")
}

func TestANicknameThatOnlyCallsSomeoneIsNoKeyword(t *testing.T) {
	for _, mark := range []string{": ", ", ", " : ", "^^: "} {
		got := firstBookmark(bookmarkgen.Options{}, "my scanner jams", "zorblat"+mark+"clean the roller", "still jams", "zorblat"+mark+"swap the tray")
		wantParts(t, got, "scanner", "zorblat")
	}
	wantParts(t, firstBookmark(bookmarkgen.Options{}, "my scanner jams", "kevin: clean it", "it jams", "kevin, swap it"), "scanner", "kevin")
	got := firstBookmark(bookmarkgen.Options{}, "zorblat: cannot open display", "Is zorblat installed?", "I built zorblat myself.")
	wantParts(t, got, "zorblat", "")
}

func TestAnAcronymIsNotTakenForAnotherLanguagesShorthand(t *testing.T) {
	wantParts(t, firstBookmark(bookmarkgen.Options{}, "The DMV lost my licence.", "Which DMV was that?"), "DMV", "")
}

func TestTheOpeningRequestOutweighsLaterTopics(t *testing.T) {
	job := paged([]string{"Hello!", "Do you hire out canoes?"})
	for topic := range strings.FieldsSeq("Coniston Windermere Keswick Ambleside Grasmere Ullswater Kendal Penrith Hawkshead Langdale Borrowdale Eskdale Wasdale Buttermere Ennerdale") {
		job.Pages[0].Turns = append(job.Pages[0].Turns, turnsOf("Is there one at "+topic+"?", "Yes, "+topic+" has one!")...)
	}
	for i := range job.Pages[0].Turns {
		job.Pages[0].Turns[i].Role = []ingest.Role{ingest.Assistant, ingest.User}[i%2]
	}
	wantParts(t, rendered(bookmarkgen.Options{}, job)[0], "canoes", "")
}

func TestBaselines(t *testing.T) {
	job := paged(
		[]string{"we flew to Oslo", "it cost $420", "ferry ferry ferry", "on 12/05", "then Bergen"},
		[]string{"back in Oslo"},
	)
	for name, want := range map[string]string{
		"heuristic": "[[Oslo $420 12/05] [Oslo]]",
		"tfidf":     "[[ferry flew cost $420 12/05 Bergen Oslo] [back Oslo]]",
	} {
		marks := newLabeller(bookmarkgen.Options{Strategy: name}).Label(job)
		if got := fmt.Sprint([][]string{marks[0].Keywords, marks[1].Keywords}); got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
	draw := func(seed int64) []string {
		return newLabeller(bookmarkgen.Options{Strategy: "random", Seed: seed}).Label(job)[0].Keywords
	}
	if len(draw(1)) != 4 || !slices.Equal(draw(1), draw(1)) || slices.Equal(draw(1), draw(2)) {
		t.Errorf("seeds 1 and 2 gave %q and %q", draw(1), draw(2))
	}
}

func TestEnforce(t *testing.T) {
	job := paged([]string{"a dog barked; my password is Tulip9942x"}, []string{"dog training for dogs"}, []string{"hm"})
	got := newLabeller(bookmarkgen.Options{}).Enforce(job, [][]string{
		{"Dogs", "barking", "tulip9942x", "ann@example.org", "x] [p9: y", "one two three four", " loud\nnoise "},
		{"training", "dog", "dog training", "turns 3-3"},
		{"trained"},
	})
	want := [][]string{{"barking", "loud noise"}, {"training", "dog", "dog training"}, {"end of p2"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckNamesTheBrokenRule(t *testing.T) {
	job := paged([]string{"my password is Tulip9942x"}, []string{"dogs"})
	for keyword, want := range map[string]string{
		"Dog":                     "page 2: keyword 1 is in another bookmark",
		"Tulip9942x":              "page 1: keyword 1 holds a secret",
		"a, b":                    "holds a bracket, a comma",
		"one two three four":      "one to three words",
		strings.Repeat("zq7", 20): "token budget",
		"":                        "is empty",
	} {
		marks := []bookmarkgen.Bookmark{{Keywords: slices.DeleteFunc([]string{keyword}, func(k string) bool { return k == "" })}, {Keywords: []string{"dogs"}}}
		if err := newLabeller(bookmarkgen.Options{}).Check(job.Pages, marks, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", keyword, err, want)
		}
	}
}

func TestALatePageFitsTheLeastBudget(t *testing.T) {
	job := bookmarkgen.Job{Pages: []segment.Page{{Number: 50_000, FirstTurn: 999_980, Turns: turnsOf("ok", "ok")}}}
	for budget, want := range map[int]string{bookmarkgen.MinTokens: "50000", 10: "turn 999981", 24: "turns 999981-999982"} {
		got := newLabeller(bookmarkgen.Options{Tokens: budget}).Label(job)[0].Keywords
		if !slices.Equal(got, []string{want}) || text.CountTokens(bookmarkgen.Render(50_000, got)) > budget {
			t.Errorf("%d tokens gave %q, want %q", budget, got, want)
		}
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	for _, o := range []bookmarkgen.Options{{Strategy: "best"}, {Tokens: bookmarkgen.MinTokens - 1}} {
		if _, err := bookmarkgen.NewLabeller(o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestCheckHoldsOlderBookmarksOnlyToLastingRules(t *testing.T) {
	job := paged([]string{"my password is Tulip9942x"}, []string{"dogs"})
	check := func(first string, older int) error {
		return newLabeller(bookmarkgen.Options{}).Check(job.Pages, []bookmarkgen.Bookmark{{Keywords: []string{first}}, {Keywords: []string{"dogs"}}}, older)
	}
	for _, keyword := range []string{"Dog", "Tulip9942x"} {
		if err := check(keyword, 2); err != nil {
			t.Errorf("%q gave %v", keyword, err)
		}
	}
	if check("dogs", 2) == nil || check("a] [p7: b", 2) == nil || check("Dog", 1) == nil {
		t.Error("a repeated or forged keyword passed")
	}
}
