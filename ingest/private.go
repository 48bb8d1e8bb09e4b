package ingest

import (
	"slices"
	"strings"
)

// A name marks an internal note if it has one of privateWords and none of otherSubjects, which
// would make it a fact about something else, as in "internal_id" or "is_private_chat".
const (
	privateWords = "private internal whisper confidential isprivate isinternal isnote internalnote privatenote " +
		"staffonly agentonly agentsonly teamonly adminonly hiddenfrom"
	otherSubjects = "id ip key url name chat channel room group user author sender email phone profile account has count " +
		"conversation ticket thread repo error status"
	fillerWords = "is only note agent agents staff team admin comment message msg reply flag marked as use visible to hidden from customer"
)

// looseRank marks a flag whose name has other words too. It counts only if it is plainly true or false.
const looseRank = 32

func privacyFlagNamed(words []string) meaning {
	marked, loose := false, false
	for i, word := range words {
		switch {
		case hasWord(privateWords, word), i > 0 && hasWord(privateWords, words[i-1]+word):
			marked = true
		case !hasWord(fillerWords, word):
			loose = true
		}
	}
	switch {
	case !loose && (marked || slices.Contains(words, "note")):
		return meaning{field: fieldPrivate}
	case hasAnyWord(otherSubjects, words):
	case marked:
		return meaning{fieldPrivate, looseRank}
	case slices.Contains(words, "public"):
		return meaning{fieldPublic, looseRank}
	}
	return meaning{}
}

// noteFlag reads a member that may say who can see the message.
func (p *parser) noteFlag(f *fields, c *node) {
	text := strings.TrimSuffix(strings.TrimSpace(c.str()), ".0")
	switch c.name.field {
	case fieldHidden:
		f.hidden = f.hidden || p.senses.of(text) == senseTrue
	case fieldLabel:
		f.private = f.private || p.senses.of(text) == senseNote && (namesNoteItself(text) || hasWord("scope access mode", c.name.folded))
	case fieldAudience:
		// Jira restricts a comment with an object that names a role or a group.
		restricted := c.name.folded == "visibility" && c.member("value") != nil
		f.private = f.private || restricted || isStaffAudience(text) || isStaffAudience(c.member("type").str())
	default:
		p.noteBoolean(f, c, text)
	}
}

func namesNoteItself(text string) bool { return fold(text) != "internal" && fold(text) != "private" }

func (p *parser) noteBoolean(f *fields, c *node, text string) {
	switch s := p.senses.of(text); {
	case isList(c) && c.name.field == fieldPrivate:
		f.put(fieldNotes, c)
	case meansNothing(text):
	case s == senseTrue || s == senseFalse:
		f.private = f.private || (s == senseTrue) == (c.name.field == fieldPrivate)
	case holdsNoteText(c.name):
		f.put(fieldNotes, c)
	case c.name.rank >= affixedRank+looseRank:
	case isStaffAudience(text):
		f.private = true
	case !hasWord("public external", fold(text)):
		f.unclear = c
	}
}

// holdsNoteText tells "internal_note", which may hold the note itself, from "is_internal".
func holdsNoteText(n *name) bool {
	return n.field == fieldPrivate && !strings.HasPrefix(n.folded, "is") &&
		(strings.Contains(n.folded, "note") || strings.Contains(n.folded, "comment") || strings.Contains(n.folded, "message"))
}

// namesNote reports a type that marks an internal note, such as "note_and_reopen" or "Internal Comment".
func namesNote(text string) bool {
	if len(text) > 48 {
		return false
	}
	lower := strings.ToLower(text)
	if strings.Contains(lower, "note") {
		return !strings.Contains(lower, "voice") && !strings.Contains(lower, "video") && !strings.Contains(lower, "public")
	}
	return strings.Contains(lower, "internal") || strings.Contains(lower, "private") || strings.Contains(lower, "whisper")
}

// isStaffAudience reports a visibility that leaves the customer out.
func isStaffAudience(text string) bool {
	return namesNote(text) || hasWord("agent agents agentonly agentsonly staff staffonly team teamonly admin admins adminonly "+
		"hidden restricted confidential employees operators agentsandmanagers", fold(text))
}

// hasInternalProperty reads Jira Service Management's [{"key": "sd.public.comment", "value": {"internal": true}}].
func hasInternalProperty(list *node) bool {
	for property := range list.children() {
		if property.member("value").member("internal").str() == "true" {
			return true
		}
	}
	return false
}

// readNoteBeside handles a note that stands in a field of its own beside the text.
func (p *parser) readNoteBeside(f *fields, turn Turn) {
	switch note := f.at[fieldNotes]; {
	case !note.isString() || note.blank():
	case p.keepsNotes():
		p.addTurn(Turn{Speaker: note.name.text, Text: note.text, Time: turn.Time})
	default:
		p.readNote(func() { p.readNoteBeside(f, turn) })
	}
}
