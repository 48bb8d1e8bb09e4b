package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// How much of a file is looked through to learn its shape, and who answers in its rows.
const (
	headBytes    = 128 << 10
	partiesBytes = 8 << 20
)

// head is what the first records of a file say about all of it. It is learnt from the file
// itself, and only when needed, so every worker and every shard comes to the same view.
type head struct {
	// messages counts the records that are one message or pair, and wholes the conversations.
	messages, wholes int
	hasRows          bool
	// slashDates is set if there is a date whose day and month might be either way round.
	slashDates bool
	// oneConversation is set for a file of messages that name no conversation.
	oneConversation bool
	// doubt is set if such a file may well be several conversations.
	doubt *Reject
	// plainIDNames is set if the messages' "id" repeats, and so names their conversation.
	plainIDNames bool
	// messageIDsRepeat is set if the rows' "id" is only a copy of their conversation's.
	messageIDsRepeat bool
	// extras holds the unknown names in messages that have a text.
	extras map[string]bool
	// found says which of the user's paths were met, and fields lists what the first record has.
	found  [len(mappedFields)]bool
	fields string
}

// scout collects what a parser meets while it looks through a file.
type scout struct {
	head
	unnamed        int
	plainIDRepeats bool
	// plainIDs holds the first text under each "id" of unnamed messages, and candidates follows their other ids by name.
	plainIDs   map[string]string
	candidates map[string]*candidate
	messageIDs map[[2]string]bool
	// parties and spellings are by conversation, and nil unless they are wanted.
	parties   map[string]*parties
	spellings map[string]string
	dates     dateEvidence
	// verdicts, met (by selector) and names are nil unless they are wanted.
	verdicts verdicts
	met      []bool
	names    map[string]bool
}

// candidate is a field that may name the conversation.
type candidate struct {
	// speakers holds the first speaker seen with each value; shared is set once a value has two.
	speakers map[string]string
	shared   bool
}

// lookThrough parses a file from its start until enough says so, and reports whether it reached the end.
func (f *file) lookThrough(s *scout, enough func(bytes int) bool) bool {
	return f.lookAt(everything, s, enough)
}

// endsWithRows looks at the end of a file that starts with whole conversations, if it can be reached cheaply.
func (f *file) endsWithRows() bool {
	var s scout
	if f.excerptCount(2) > 1 || f.size <= 4*sniffBytes {
		f.lookAt(share{max(0, f.size-4*sniffBytes), everything.to, 0, sampling}, &s, func(bytes int) bool { return bytes > partiesBytes })
	}
	return s.hasRows
}

func (f *file) lookAt(records share, s *scout, enough func(bytes int) bool) bool {
	p := f.input.newParser()
	defer f.input.release(p)
	p.scout = s
	bytes := 0
	for part := range f.parts(reading{records, headBytes, unshared}) {
		if bytes > 0 && enough(bytes) || f.input.stopped() != nil {
			return false
		}
		p.readPart(&part)
		p.batch, s.found = Batch{}, p.found
		bytes += part.size
	}
	return true
}

func (p *parser) fileHead() *head {
	if p.scout != nil {
		return &p.scout.head
	}
	return p.file.head()
}

func (f *file) learnHead() *head {
	s := &scout{plainIDs: map[string]string{}, candidates: map[string]*candidate{}, messageIDs: map[[2]string]bool{}}
	// In shuffled rows an id repeats only after a while, so messages without one get a longer look.
	f.lookThrough(s, func(bytes int) bool {
		unsure := s.wholes == 0 && !s.hasRows && !s.plainIDRepeats && (s.messages == 0 || len(s.plainIDs)+len(s.candidates) > 0)
		return !unsure || bytes > partiesBytes
	})
	h, rules := s.head, f.input.rules
	h.plainIDNames = s.plainIDRepeats && !h.hasRows && !rules.fileIsID && rules.pathOf(fieldID) == nil
	h.hasRows = h.hasRows || h.plainIDNames
	h.oneConversation = s.unnamed > 0 && !h.hasRows && h.wholes == 0 && rules.pathOf(fieldID) == nil
	if !rules.fileIsID {
		h.doubt = s.doubtOneConversation()
	}
	return &h
}

// doubtOneConversation looks for an id that has several values and is not the speaker's.
func (s *scout) doubtOneConversation() *Reject {
	for _, name := range slices.Sorted(maps.Keys(s.candidates)) {
		if c := s.candidates[name]; c.shared && len(c.speakers) > 1 {
			return rejection(noID, "the messages name no conversation, but %s may tell several apart; try --field id=%[1]s, "+
				"or --field id=%s if the file is one conversation", name, wholeFile)
		}
	}
	return nil
}

func (s *scout) sawExtras(message *node) {
	if s.extras == nil {
		s.extras = map[string]bool{}
	}
	for member := range message.children() {
		if member.name.field == fieldNone && len(s.extras) < 256 {
			s.extras[member.name.text] = true
		}
	}
}

func (s *scout) sawWhole(row bool) {
	s.wholes++
	s.hasRows = s.hasRows || row
}

func (s *scout) sawRow(id string, turns []Turn) {
	s.messages++
	s.hasRows = true
	if s.messageIDs != nil && len(turns) > 0 && turns[0].ID == id {
		key := [2]string{id, turns[0].Text}
		s.messageIDsRepeat = s.messageIDsRepeat || s.messageIDs[[2]string{id}] && !s.messageIDs[key]
		s.messageIDs[[2]string{id}], s.messageIDs[key] = true, true
	}
	if s.parties == nil {
		return
	}
	if s.parties[id] == nil {
		s.parties[strings.Clone(id)] = new(parties)
	}
	for _, turn := range turns {
		turn.Speaker = strings.Clone(turn.Speaker)
		if s.parties[id].hear(&turn); isSystem(turn) {
			s.spellings[id] = turn.Speaker
		}
	}
}

func (s *scout) sawUnnamed(p *parser, f *fields, pair bool) {
	s.messages++
	if s.plainIDs == nil {
		return
	}
	if id := label(f.at[fieldOwnID]); id != "" {
		said := cmp.Or(f.text(), f.at[fieldPrompt]).str()
		first, seen := s.plainIDs[id]
		s.plainIDs[id], s.plainIDRepeats = said, s.plainIDRepeats || seen && first != said
	}
	if pair && !p.rules.fileIsID {
		return
	}
	s.unnamed++
	var turn Turn
	p.identify(f, &turn)
	for member := range f.of.children() {
		if member.name.field != fieldOwnID && !member.blank() && member.name.looksLikeID() {
			s.sawCandidate(member.name.shown(), member.str(), turn.Speaker)
		}
	}
}

func (s *scout) sawCandidate(name, value, speaker string) {
	c := s.candidates[name]
	if c == nil {
		c = &candidate{speakers: map[string]string{}}
		s.candidates[name] = c
	}
	if first, seen := c.speakers[value]; seen {
		c.shared = c.shared || first != speaker
	} else {
		c.speakers[value] = speaker
	}
}

// answering says where, in a file of rows, "system" is the party that answers the user.
type answering struct {
	// conversations holds those for which the file's first rows settle it.
	conversations map[string]bool
	// spellings decides for the rest: "SYSTEM" answers if it nearly always does in those rows.
	spellings map[string]int
}

func (f *file) learnAnswering() answering {
	s := &scout{parties: map[string]*parties{}, spellings: map[string]string{}}
	complete := f.lookThrough(s, func(bytes int) bool { return bytes >= partiesBytes })
	a := answering{map[string]bool{}, map[string]int{}}
	for id, spelling := range s.spellings {
		id = strings.Clone(id)
		switch heard := s.parties[id]; {
		case heard.rival:
			a.conversations[id] = false
			a.spellings[spelling] -= 4
		case heard.systemAnswers():
			a.spellings[spelling]++
			if complete {
				a.conversations[id] = true
			}
		}
	}
	return a
}

func (f *file) systemAnswers(id, spelling string) bool {
	a := f.answering()
	if answers, settled := a.conversations[id]; settled {
		return answers
	}
	return a.spellings[spelling] > 0
}
