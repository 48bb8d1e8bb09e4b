package synth

import (
	"fmt"
	"slices"
	"strings"

	"dogear/ingest"
	"dogear/internal/compare/probe"
)

const (
	// DefaultFacts puts a share within about three points.
	DefaultFacts = 1000
	// turnsPerFact spaces planted facts about a default page apart.
	turnsPerFact = 20
	// mostCopies bounds how often one conversation is labelled for the sake of more probes.
	mostCopies = 4
)

// Corpus is conversations and the probes about them.
type Corpus struct {
	Conversations []ingest.Conversation
	Probes        []probe.Probe
}

// Planting says how facts go into real conversations.
type Planting struct {
	// Facts is the most that are planted in all.
	Facts int
	// Buried puts every fact in lower case, in the middle half of a run of 20 turns.
	// Otherwise half are in lower case, and they stand anywhere.
	Buried bool
	Seed   int64
}

// Plant copies conversations drawn at random and adds facts to the copies: one for every 20 turns,
// and at most one of each kind. A fact is one sentence at the end of a turn, and is said once.
// While facts are left, long conversations are copied again, under ids such as "c7#2".
func Plant(conversations []ingest.Conversation, p Planting) Corpus {
	w, taken := newWriter(p.Seed), map[string]bool{}
	for _, c := range conversations {
		taken[c.ID] = true
	}
	var corpus Corpus
	for round := range mostCopies {
		for _, i := range w.random.Perm(len(conversations)) {
			c := conversations[i]
			if round > 0 {
				c.ID = fmt.Sprint(c.ID, "#", round+1)
			}
			room := max(1, len(c.Turns)/turnsPerFact) - round*len(w.Kinds)
			if n := min(room, p.Facts-len(corpus.Probes)); n > 0 && (round == 0 || !taken[c.ID]) {
				w.addCopy(&corpus, c, n, p.Buried)
			}
		}
	}
	return corpus
}

func (w writer) addCopy(corpus *Corpus, c ingest.Conversation, facts int, buried bool) {
	c.Turns = slices.Clone(c.Turns)
	if probes := w.plant(c, w.spots(c.Turns, facts, buried), buried); len(probes) > 0 {
		corpus.Conversations = append(corpus.Conversations, c)
		corpus.Probes = append(corpus.Probes, probes...)
	}
}

// spots chooses up to n turns, in order, each from another run of 20.
func (w writer) spots(turns []ingest.Turn, n int, middle bool) []int {
	var spots []int
	for _, run := range w.random.Perm((len(turns) + turnsPerFact - 1) / turnsPerFact) {
		from, to := run*turnsPerFact, min((run+1)*turnsPerFact, len(turns))
		if margin := (to - from) / 4; middle {
			from, to = from+margin, to-margin
		}
		if own := userTurns(turns, from, to); len(own) > 0 && len(spots) < min(n, len(w.Kinds)) {
			spots = append(spots, oneOf(w, own))
		}
	}
	slices.Sort(spots)
	return spots
}

// userTurns lists the turns in a range that may state a personal fact.
func userTurns(turns []ingest.Turn, from, to int) (found []int) {
	for i := from; i < to; i++ {
		if role := turns[i].Role; role == ingest.User || role == ingest.Unknown {
			found = append(found, i)
		}
	}
	return found
}

// plant adds a fact of another kind to each of the given turns of c, and returns their probes.
func (w writer) plant(c ingest.Conversation, spots []int, allLower bool) (probes []probe.Probe) {
	var said strings.Builder
	for _, turn := range c.Turns {
		said.WriteString(strings.ToLower(turn.Text) + "\n")
	}
	kinds := w.random.Perm(len(w.Kinds))
	for i, at := range spots {
		sentence, p, ok := w.freshFact(w.Kinds[kinds[i]], said.String(), probes)
		if !ok {
			continue
		}
		said.WriteString(strings.ToLower(sentence) + "\n")
		if allLower || w.random.IntN(2) == 0 {
			sentence = strings.ToLower(sentence)
		}
		c.Turns[at].Text += " " + sentence
		p.ConversationID, p.EvidenceTurns = probe.Text(c.ID), []int{at}
		probes = append(probes, p)
	}
	return probes
}

// freshFact draws a fact that said does not mention and that mentions no earlier fact, so that one
// turn alone is the evidence for each. It gives up on a conversation that mentions all it draws.
func (w writer) freshFact(kind factKind, said string, earlier []probe.Probe) (sentence string, p probe.Probe, ok bool) {
	const tries = 20
	for range tries {
		chosen := map[string]string{}
		chosen["value"] = w.fill(oneOf(w, kind.Values), chosen)
		words := oneOf(w, kind.Wordings)
		sentence, p = w.fill(words.Say, chosen), probe.Probe{
			Question: w.fill(words.Ask, chosen), Subject: w.fill(words.Subject, chosen),
			Answer: probe.Text(chosen["value"]), Category: probe.Text(kind.Kind), Planted: true,
		}
		if !mentions(said, p) && !slices.ContainsFunc(earlier, func(e probe.Probe) bool { return mentions(strings.ToLower(sentence), e) }) {
			return sentence, p, true
		}
	}
	return "", p, false
}

func mentions(lowered string, p probe.Probe) bool {
	return strings.Contains(lowered, strings.ToLower(p.Subject)) || strings.Contains(lowered, strings.ToLower(string(p.Answer)))
}
