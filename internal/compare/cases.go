package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"dogear/ingest"
	"dogear/internal/compare/probe"
	"dogear/internal/compare/synth"
	"dogear/internal/compare/terms"
	"dogear/internal/text"
)

// Where probes come from.
const (
	fileQuestions    = "file"
	titleQuestions   = "titles"
	plantedQuestions = "planted"
	buriedQuestions  = "buried"
	writtenQuestions = "llm"
)

const (
	// The most probes of each kind that are made when Options.Sample is zero.
	defaultWritten = 100
	defaultTitles  = 1000
	// fewestTitles makes titles the default.
	fewestTitles = 20
	// titleLead turns a title into a question for a model, which need not recall for a bare heading.
	titleLead = "What did we say in the earlier conversation about this? "
)

// QuestionKinds lists the ways to make probes.
func QuestionKinds() []string {
	return []string{titleQuestions, plantedQuestions, buriedQuestions, writtenQuestions}
}

// testCase is a conversation with its probes.
type testCase struct {
	ingest.Conversation
	// questions holds every probe in the order asked, and withEvidence those that have a right page.
	questions, withEvidence []question
	// tokensBefore gives the tokens of text before each turn, and before the end.
	tokensBefore func() []int
	// scrubbed gives the turns without secrets and contact details.
	scrubbed func() []ingest.Turn
}

type question struct {
	probe.Probe
	terms []string
	// asked and expected are the question and the answer as a model may see them.
	asked, expected string
	// group is that of stats.Observation.
	group int
}

// gatherProbes reads or makes the probes, and fills s.cases.
func (s *comparison) gatherProbes(ctx context.Context, conversations []ingest.Conversation) (Probes, error) {
	if len(conversations) == 0 {
		return Probes{}, errors.New("the input holds no conversation")
	}
	set, conversations, err := s.makeProbes(ctx, conversations)
	if err != nil {
		return Probes{}, err
	}
	set = set.Resolve(conversations)
	sample := s.sample(slices.DeleteFunc(slices.Clone(set.Probes), func(p probe.Probe) bool { return !s.Answers && pageless(p) }))
	if len(sample) == 0 {
		return Probes{}, s.noProbes(set)
	}
	s.cases = s.newCases(conversations, sample)
	s.planted = slices.ContainsFunc(sample, func(p probe.Probe) bool { return p.Planted })
	summary := Probes{Source: s.source, File: s.Probes}
	summary.count(set, s.cases)
	return summary, nil
}

// makeProbes chooses the source, and gives its probes with the conversations to ask them of.
func (s *comparison) makeProbes(ctx context.Context, conversations []ingest.Conversation) (set probe.Set, asked []ingest.Conversation, err error) {
	switch s.source = s.Questions; {
	case s.Probes != "":
		s.source = fileQuestions
		set, err = probe.Read(s.Probes)
		return set, conversations, err
	case s.source == writtenQuestions:
		set, err = s.writeQuestions(ctx, conversations, cmp.Or(s.Sample, defaultWritten))
		return set, conversations, err
	case s.source == "" || s.source == titleQuestions:
		if set = probe.FromTitles(conversations); s.source == titleQuestions || len(set.Probes) >= fewestTitles {
			s.source, s.Sample = titleQuestions, cmp.Or(s.Sample, defaultTitles)
			return set, probe.HideTitles(conversations), nil
		}
		s.source, s.tooFewTitles = plantedQuestions, len(set.Probes)
	}
	planted := synth.Plant(conversations, synth.Planting{Facts: cmp.Or(s.Sample, synth.DefaultFacts), Buried: s.source == buriedQuestions, Seed: s.Seed})
	return probe.Set{Probes: planted.Probes}, planted.Conversations, nil
}

// pageless probes can be answered, but have no right page to pick.
func pageless(p probe.Probe) bool { return len(p.EvidenceTurns) == 0 }

func (s *comparison) noProbes(set probe.Set) error {
	if s.source == titleQuestions {
		return fmt.Errorf("no title can be asked (%d skipped): a history needs several tickets with titles of their own; try --group-by FIELD or --field title=PATH", len(set.Problems))
	}
	if len(set.Problems) == 0 {
		return errors.New("there is no probe to ask; give some with --probes")
	}
	return fmt.Errorf("none of the %d probes can be used; the first: %s", len(set.Problems), set.Problems[0])
}

func (p *Probes) count(set probe.Set, cases []testCase) {
	p.Conversations, p.Problems = len(cases), set.Problems
	p.Rejected, p.Skipped = set.Count(probe.Rejected), set.Count(probe.Skipped)
	for _, c := range cases {
		p.Used += len(c.withEvidence)
	}
	p.Unsampled = len(slices.DeleteFunc(slices.Clone(set.Probes), pageless)) - p.Used
}

// sample draws up to s.Sample probes and keeps their order.
func (s *comparison) sample(probes []probe.Probe) []probe.Probe {
	if s.Sample == 0 || s.Sample >= len(probes) {
		return probes
	}
	var drawn []probe.Probe
	for _, i := range slices.Sorted(slices.Values(s.random("sample").Perm(len(probes))[:s.Sample])) {
		drawn = append(drawn, probes[i])
	}
	return drawn
}

// random gives numbers that depend only on the seed and the purpose.
func (s *comparison) random(purpose string) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(s.Seed), text.HashTerm(purpose)))
}

func (s *comparison) newCases(conversations []ingest.Conversation, probes []probe.Probe) (cases []testCase) {
	byID, groups := map[probe.Text][]question{}, map[string]int{}
	for i, p := range probes {
		key := fmt.Sprint(i)
		if len(p.EvidenceTurns) > 0 {
			key = fmt.Sprint(p.EvidenceTurns[0], ":", p.ConversationID)
		}
		if _, ok := groups[key]; !ok {
			groups[key] = len(groups)
		}
		byID[p.ConversationID] = append(byID[p.ConversationID], question{Probe: p, terms: terms.Set(p.Question), group: groups[key]})
	}
	for _, c := range conversations {
		if questions := byID[probe.Text(c.ID)]; len(questions) > 0 {
			mask := s.maskForModel(c.Turns)
			for i, q := range questions {
				questions[i].asked, questions[i].expected = mask(q.Question), mask(string(q.Answer))
				if s.source == titleQuestions {
					questions[i].asked = titleLead + questions[i].asked
				}
			}
			cases = append(cases, newCase(c, questions))
		}
	}
	return cases
}

func newCase(c ingest.Conversation, questions []question) testCase {
	slices.SortStableFunc(questions, func(a, b question) int { return cmp.Compare(a.AskedAt(len(c.Turns)), b.AskedAt(len(c.Turns))) })
	return testCase{
		Conversation: c,
		questions:    questions,
		withEvidence: slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return pageless(q.Probe) }),
		scrubbed:     sync.OnceValue(func() []ingest.Turn { return scrub(c.Turns) }),
		tokensBefore: sync.OnceValue(func() []int {
			before := make([]int, len(c.Turns)+1)
			for i, turn := range c.Turns {
				before[i+1] = before[i] + text.CountTokens(turn.Text)
			}
			return before
		}),
	}
}
