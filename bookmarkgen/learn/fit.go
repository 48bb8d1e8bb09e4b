package learn

import (
	"math"

	"dogear/bookmarkgen"
	"dogear/bookmarkgen/internal/offline"
	"dogear/internal/text"
)

// rounds is how often the examples are made. A phrase is judged by the scores of its terms, which
// depend on the weights so far.
const rounds = 2

func builtIn() *bookmarkgen.Weights { return (*bookmarkgen.Weights)(offline.BuiltIn()) }

// fit learns what to add to base, for the words that this many conversations share.
func fit(lessons []lesson, base *bookmarkgen.Weights, sharers int) *bookmarkgen.Weights {
	added := &bookmarkgen.Weights{}
	for range rounds {
		set := collect(lessons, base, offline.NewModel((*offline.Weights)(base), (*offline.Weights)(added)))
		for i, weight := range set.weights {
			if word := set.words[weight.Name]; weight.IsWord && (word.sharers < sharers || word.isName) {
				set.problem.stiffness[i] = fixed
			}
		}
		added = set.weightsOf(set.problem.solve())
	}
	return added
}

// exampleSet is a regression problem, and the meaning of its variables.
type exampleSet struct {
	problem problem
	base    *bookmarkgen.Weights
	// weights names the variables, and variables is its inverse. Neither has a Share.
	weights   []offline.Feature
	variables map[offline.Feature]int32
	words     map[string]wordUse
	lesson    int // counts from 1
	// namesNothing is true while a page without keywords is taught.
	namesNothing bool
}

// wordUse decides whether a word may get a weight.
type wordUse struct {
	sharers, lastLesson int
	isName              bool
}

func collect(lessons []lesson, base *bookmarkgen.Weights, model *offline.Model) *exampleSet {
	set := &exampleSet{base: base, variables: map[offline.Feature]int32{}, words: map[string]wordUse{}}
	teachers := map[*bookmarkgen.Common]*offline.Teacher{}
	for i, l := range lessons {
		if i == 0 || l.ID != lessons[i-1].ID { // a conversation that two inputs hold counts once
			set.lesson++
		}
		// Some are taught without common words, as a small input has none.
		if set.lesson%8 == 0 {
			l.common = nil
		}
		if teachers[l.common] == nil {
			teachers[l.common] = &offline.Teacher{Conversation: offline.NewConversation(text.NewLexicon(), (*offline.Common)(l.common), model), Learn: set.add}
		}
		teacher := teachers[l.common]
		teacher.Read(l.Pages, false)
		for page := range l.Pages {
			if l.Keeps(page) {
				keywords := bookmarkgen.Topical(l.Kept[page].Keywords)
				set.namesNothing = len(keywords) == 0
				teacher.Teach(page, keywords, l.Questions[page])
			}
		}
		for _, name := range teacher.Speakers() {
			set.words[name] = wordUse{isName: true}
		}
	}
	return set
}

// stiffnessOf says how much evidence a weight needs to move from where it starts.
func stiffnessOf(f offline.Feature) float32 {
	if !f.IsWord {
		return 20
	}
	return [...]float32{3, 7, 7, 2, 5, 5, 5}[f.Index]
}

// add makes a word of an early keyword count more, since a model names the problem first. So does
// a word of a page with nothing to name, since one that scores too well spoils the whole page.
func (s *exampleSet) add(e offline.Example) {
	row := row{positive: e.Positive, importance: 1}
	switch {
	case s.namesNothing:
		row.importance = 6
	case e.Rank == offline.Asked:
		row.importance = 2
	case e.Rank >= 0:
		row.importance += 6 / float32(1+e.Rank)
	}
	for _, f := range e.Features {
		share := f.Share
		f.Share = 0
		if known := listOf(s.base, f)[f.Name]; int(f.Index) < len(known) {
			row.offset += share * float32(known[f.Index]) / offline.Unit
		}
		s.problem.terms = append(s.problem.terms, term{s.variableOf(f), share})
	}
	s.problem.endRow(row)
}

func (s *exampleSet) variableOf(f offline.Feature) int32 {
	if f.IsWord {
		if use := s.words[f.Name]; use.lastLesson != s.lesson {
			s.words[f.Name] = wordUse{use.sharers + 1, s.lesson, use.isName}
		}
	}
	variable, known := s.variables[f]
	if !known {
		variable = int32(len(s.weights))
		s.variables[f], s.weights = variable, append(s.weights, f)
		s.problem.stiffness = append(s.problem.stiffness, stiffnessOf(f))
	}
	return variable
}

func listOf(w *bookmarkgen.Weights, f offline.Feature) map[string][]int16 {
	if f.IsWord {
		return w.Words
	}
	return w.Features
}

// weightsOf rounds a solution, and leaves out the weights of words that are too small to matter.
func (s *exampleSet) weightsOf(solution []float32) *bookmarkgen.Weights {
	const negligible = 15
	w := &bookmarkgen.Weights{Format: bookmarkgen.WeightsFormat, Features: map[string][]int16{}, Words: map[string][]int16{}}
	for variable, f := range s.weights {
		weight := int16(math.Round(float64(solution[variable] * offline.Unit)))
		if weight == 0 || f.IsWord && max(weight, -weight) < negligible {
			continue
		}
		lists := listOf(w, f)
		list := append(lists[f.Name], make([]int16, max(0, int(f.Index)+1-len(lists[f.Name])))...)
		list[f.Index], lists[f.Name] = weight, list
	}
	return w
}
