package ingest

import (
	"slices"
	"strings"

	"dogear/ingest/source"
)

// parties follows who speaks in one conversation, to tell whether "system" is the answering party.
type parties struct {
	// other is the first speaker who is not the system, and spelling is how the system is written.
	other, spelling string
	// asked is set once someone else has spoken, and replied once the system has spoken after that.
	asked, replied bool
	// rival is set if someone other than the system answers.
	rival bool
}

func (s *parties) hear(m source.Message) {
	switch {
	case m.Role == source.System:
		s.replied, s.spelling = s.replied || s.asked, m.Speaker
	case m.Role == source.Tool:
	case m.Role == source.Assistant, s.asked && m.Role == source.Unknown && m.Speaker != s.other:
		s.rival = true
	case !s.asked:
		s.asked, s.other = true, m.Speaker
	}
}

func isSystem(m source.Message) bool { return m.Role == source.System }

// settleSystem keeps the system's messages as answers, or treats them as prompts.
func (f *file) settleSystem(r *source.Record) {
	if !r.HasSystem {
		return
	}
	// Among people who go by their names, "developer" is one of them, and "system_" is what
	// chat rooms make of a nickname that is taken.
	named := slices.ContainsFunc(r.Messages, func(m source.Message) bool { return m.Role == source.Unknown && m.Speaker != "system" })
	var heard parties
	for i, m := range r.Messages {
		varied := len(m.Speaker) > len("system") && strings.EqualFold(strings.Trim(m.Speaker, "_-|^`"), "system")
		if isSystem(m) && (varied && (named || r.Kind == source.Row) || named && strings.EqualFold(m.Speaker, "developer")) {
			r.Messages[i].Role = source.Unknown
		}
		heard.hear(r.Messages[i])
	}
	answers := heard.replied && !heard.rival && r.Source == "" // In a named source, it always prompts.
	if r.Kind == source.Row && r.Source == "" && heard.spelling != "" {
		answers = f.answering().says(r.ID, heard.spelling)
	}
	if before := len(r.Messages); !answers && !f.input.rules.System {
		r.Messages = slices.DeleteFunc(r.Messages, isSystem)
		r.Count(source.SystemPrompt, before-len(r.Messages))
	}
	for i, m := range r.Messages {
		if isSystem(m) && answers {
			r.Messages[i].Role = source.Assistant
		}
	}
}

// answering says where, in a file of rows, "system" is the party that answers the user.
type answering struct {
	// conversations holds those for which the file's first rows settle it.
	conversations map[string]bool
	// spellings decides for the rest: "SYSTEM" answers if it nearly always does in those rows.
	spellings map[string]int
}

func (a answering) says(id, spelling string) bool {
	if answers, settled := a.conversations[id]; settled {
		return answers
	}
	return a.spellings[spelling] > 0
}

func (f *file) learnAnswering() answering {
	all := map[string]parties{}
	complete := f.visit(func(r *source.Record) {
		heard := all[r.ID]
		for _, m := range r.Messages {
			heard.hear(m)
		}
		all[r.ID] = heard
	}, func(bytes int) bool { return bytes >= longHeadBytes })
	a := answering{map[string]bool{}, map[string]int{}}
	for id, heard := range all {
		switch spelling := strings.Clone(heard.spelling); {
		case spelling != "" && heard.rival:
			a.conversations[strings.Clone(id)] = false
			a.spellings[spelling] -= 4
		case heard.replied:
			if a.spellings[spelling]++; complete {
				a.conversations[strings.Clone(id)] = true
			}
		}
	}
	return a
}
