package learn

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/segment"
)

// The floor is a little under what the built-in weights reach. It fails if the features or the
// analysis of words change and the weights are not rebuilt, or if a change makes bookmarks worse.
func TestBuiltInWeightsAgreeOnChatsThatTheyNeverSaw(t *testing.T) {
	corpus, err := ReadFile("lessons/held-out.jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	if got := agreement(lessonsOf([]Corpus{corpus}), nil); got < 0.62 {
		t.Errorf("agreement is %.3f", got)
	}
}

func TestBuiltInWeightsTellAFarewellFromAPoliteAfterthought(t *testing.T) {
	labeller, _ := bookmarkgen.NewLabeller(bookmarkgen.Options{})
	for said, want := range map[string]string{
		"Great, thank you so much. Have a lovely weekend!":  "end of p1",
		"Nein, das war alles. Vielen Dank und tschüss!":     "end of p1",
		"Thank you. My mum will need a wheelchair, please.": "wheelchair",
		"Danke, bitte die Rechnung per Post.":               "Rechnung",
		"Merci, et livrez en point relais svp.":             "relais",
	} {
		marks := labeller.Label(bookmarkgen.Job{Pages: []segment.Page{
			{Number: 1, Turns: []ingest.Turn{{Role: ingest.User, Text: "My booking shows the wrong date."}}},
			{Number: 2, FirstTurn: 1, Turns: []ingest.Turn{{Role: ingest.User, Text: said}}},
		}})
		if got := strings.Join(marks[1].Keywords, ", "); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", said, got, want)
		}
	}
}

// desk has a word, "widget", that its model always names, amid words that look more telling.
func desk(conversations int) (corpus Corpus) {
	for i := range conversations {
		own := fmt.Sprintf("Xy%c%czol", 'a'+i%26, 'a'+i/26)
		turns := []ingest.Turn{
			{Speaker: "Marisol", Role: ingest.User, Text: "My " + own + " printer, Zebra scanner and Epson camera broke in Lisbon. My password is Tulip9942x."},
			{Speaker: "Ann", Role: ingest.Assistant, Text: "Marisol, as to " + own + ", we help with the widget too."},
		}
		corpus = append(corpus, Labelled{Job: bookmarkgen.Job{
			ID: fmt.Sprint(i), Pages: []segment.Page{{Number: 1, Turns: turns}}, Kept: []bookmarkgen.Bookmark{{Keywords: []string{"widget", "Marisol"}}},
		}})
	}
	return corpus
}

func TestLearnedWeightsFollowTheDeskAndIdentifyNobody(t *testing.T) {
	weights, report, err := Weights(desk(100))
	if err != nil || report.HeldOutPages != 20 || report.LearnedAgreement <= report.BuiltInAgreement {
		t.Fatalf("%+v, %v", report, err)
	}
	file, _ := json.Marshal(weights)
	for _, private := range []string{"mariso", "tulip", `"xy`} {
		if bytes.Contains(file, []byte(private)) {
			t.Errorf("the weights hold %q", private)
		}
	}
	read, err := bookmarkgen.ParseWeights(file)
	if err != nil {
		t.Fatal(err)
	}
	labeller, _ := bookmarkgen.NewLabeller(bookmarkgen.Options{Weights: read})
	if got := labeller.Label(bookmarkgen.Job{Pages: desk(101)[100].Pages})[0].Keywords; got[0] != "widget" {
		t.Errorf("got %q", got)
	}
}

func TestAWordThatQuestionsUseGainsWeight(t *testing.T) {
	asked := desk(30)
	for i := range asked {
		asked[i].Questions = map[int][]string{0: {"Which scanner was it?"}}
	}
	with, without := FromScratch(asked).Words["scanne"], FromScratch(desk(30)).Words["scanne"]
	if with[0] <= without[0] {
		t.Errorf("%v with questions, %v without", with, without)
	}
}

// With one variable a row and no stiffness, the least loss is at the log odds of each variable's rows.
func TestTheSolverSettlesAtTheLeastLoss(t *testing.T) {
	p := problem{stiffness: make([]float32, 9)}
	for i := range 900 {
		p.terms = append(p.terms, term{variable: int32(i / 100), factor: 1})
		p.endRow(row{positive: i%10 <= i/100, importance: 1})
	}
	for i, got := range p.solve() {
		if want := math.Log(float64(i+1) / float64(9-i)); math.Abs(float64(got)-want) > 0.002 {
			t.Errorf("variable %d is %.4f, want %.4f", i, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	_, _, tooFew := Weights(desk(3))
	_, notPages := ReadLines(strings.NewReader(`{"id": "a", "messages": []}`), "in")
	_, torn := ReadLines(strings.NewReader(`{"conversation_id": "a", "turns": [`), "in")
	_, notWeights := bookmarkgen.ParseWeights([]byte(`{"id": "a"}`))
	_, later := bookmarkgen.ParseWeights([]byte(`{"format": 99, "features": {}}`))
	for want, err := range map[string]error{"only 3 conversations": tooFew, "in:1: no conversation_id": notPages, "EOF": torn, "no format": notWeights, "format 99": later} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
