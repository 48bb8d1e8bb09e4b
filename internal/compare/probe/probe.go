// Package probe reads questions about conversations, with the turns that answer them. Every probe
// in a file is accounted for: it is used, or it is named with the reason why not.
package probe

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"dogear/ingest"
)

// Probe is a question about one conversation, as a line of a probes file holds it.
type Probe struct {
	ConversationID Text   `json:"conversation_id"`
	Question       string `json:"question"`
	// EvidenceTurns are positions from 0 among the kept turns.
	EvidenceTurns []int `json:"evidence_turns"`
	// EvidenceIDs names turns by the source's ids. Resolve turns them into EvidenceTurns.
	EvidenceIDs []Text `json:"evidence_ids,omitempty"`
	Answer      Text   `json:"answer,omitempty"`
	Category    Text   `json:"category,omitempty"`
	// AfterTurn is the last turn that has arrived when the question is asked. Nil means the end.
	AfterTurn *int `json:"after_turn,omitempty"`
	// Subject is what the fact is about, in the words of its turn. With it, a report says how often
	// a bookmark names the subject or the answer.
	Subject string `json:"subject,omitempty"`
	// Planted marks a question about a fact that synth put there, which cannot rank strategies.
	Planted bool `json:"planted,omitzero"`

	// Place is where the probe was read.
	Place string `json:"-"`
	// Unanswerable marks a question whose premise is false, so that no page is the right one.
	Unanswerable bool `json:"-"`
}

// Text is a string that JSON may also give as a number or a boolean. Its digits are kept exactly.
type Text string

// UnmarshalJSONFrom reads a scalar, and null as the empty string.
func (t *Text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '{', '[':
		return fmt.Errorf("want a string or a number, not %s", token)
	case 'n':
		*t = ""
	default:
		*t = Text(token.String())
	}
	return nil
}

// Problem names a probe that could not be used as it stands.
type Problem struct {
	Place string `json:"place"`
	// Reason is a short fixed phrase to count by.
	Reason string  `json:"reason"`
	Detail string  `json:"detail,omitempty"`
	Effect Outcome `json:"effect"`
}

// Outcome is what became of a probe with a problem.
type Outcome string

// The outcomes of a problem.
const (
	// Rejected probes are faulty.
	Rejected Outcome = "rejected"
	// Skipped probes are sound but have no right page. They can still be answered and judged.
	Skipped Outcome = "skipped"
	// Trimmed probes are used without the evidence ids that name no turn.
	Trimmed Outcome = "trimmed"
)

// String gives the place, the effect, the reason and the detail on one line.
func (p Problem) String() string {
	line := fmt.Sprintf("%s: probe %s: %s", p.Place, p.Effect, p.Reason)
	if p.Detail != "" {
		line += ": " + p.Detail
	}
	return line
}

// Set is probes, and what went wrong in getting them.
type Set struct {
	Probes   []Probe
	Problems []Problem
}

// Count gives the number of problems with an effect.
func (s Set) Count(effect Outcome) (n int) {
	for _, problem := range s.Problems {
		if problem.Effect == effect {
			n++
		}
	}
	return n
}

func (s *Set) note(p Probe, effect Outcome, reason, detail string) {
	s.Problems = append(s.Problems, Problem{Place: p.Place, Reason: reason, Detail: detail, Effect: effect})
}

// Resolve checks the probes against their conversations. Those that it returns have sorted
// EvidenceTurns, which are empty only for a skipped probe that has an answer.
func (s Set) Resolve(conversations []ingest.Conversation) Set {
	byID := make(map[Text][]ingest.Turn, len(conversations))
	for _, c := range conversations {
		byID[Text(c.ID)] = c.Turns
	}
	resolved := Set{Problems: slices.Clone(s.Problems)}
	for _, p := range s.Probes {
		if turns, ok := byID[p.ConversationID]; ok {
			resolved.add(p, turns)
		} else {
			resolved.note(p, Rejected, "unknown conversation", fmt.Sprintf("the input has no conversation_id %q", p.ConversationID))
		}
	}
	return resolved
}

func (s *Set) add(p Probe, turns []ingest.Turn) {
	unknown := p.locate(turns)
	if reason, detail := p.fault(len(turns), unknown); reason != "" {
		s.note(p, Rejected, reason, detail)
		return
	}
	switch {
	case p.Unanswerable:
		s.note(p, Skipped, "unanswerable", "")
	case len(p.EvidenceTurns) == 0:
		s.note(p, Skipped, "no evidence", "")
	case len(unknown) > 0:
		s.note(p, Trimmed, "unknown evidence id", fmt.Sprintf("no turn has the id %q", unknown[0]))
	}
	if len(p.EvidenceTurns) > 0 || p.Answer != "" {
		s.Probes = append(s.Probes, p)
	}
}

// locate moves EvidenceIDs into EvidenceTurns, and returns the ids that name no turn.
func (p *Probe) locate(turns []ingest.Turn) (unknown []Text) {
	found := slices.Clone(p.EvidenceTurns)
	for _, id := range p.EvidenceIDs {
		if at := slices.IndexFunc(turns, func(t ingest.Turn) bool { return id != "" && t.ID == string(id) }); at >= 0 {
			found = append(found, at)
		} else {
			unknown = append(unknown, id)
		}
	}
	slices.Sort(found)
	p.EvidenceTurns, p.EvidenceIDs = slices.Compact(found), nil
	return unknown
}

func (p Probe) fault(turns int, unknown []Text) (reason, detail string) {
	evidence := p.EvidenceTurns
	switch {
	case p.Question == "":
		return "no question", ""
	case len(evidence) == 0 && len(unknown) > 0:
		return "unknown evidence id", fmt.Sprintf("no turn has the id %q", unknown[0])
	case len(evidence) == 0:
		return "", ""
	case evidence[0] < 0 || evidence[len(evidence)-1] >= turns:
		return "evidence out of range", fmt.Sprintf("evidence_turns %v, but the kept turns are 0 to %d", evidence, turns-1)
	case p.AfterTurn != nil && *p.AfterTurn < evidence[0]:
		return "asked before its evidence", fmt.Sprintf("after_turn is %d and the first evidence is turn %d", *p.AfterTurn, evidence[0])
	}
	return "", ""
}

// AskedAt gives the last turn that has arrived when the probe is asked of a conversation this long.
func (p Probe) AskedAt(turns int) int {
	if p.AfterTurn == nil {
		return turns - 1
	}
	return min(*p.AfterTurn, turns-1)
}
