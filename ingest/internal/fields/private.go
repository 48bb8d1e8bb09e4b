package fields

import (
	"slices"
	"strings"

	"dogear/ingest/internal/value"
)

// A name marks an internal note if it has one of privateWords and none of otherSubjects, which
// would make it a fact about something else, as in "internal_id" or "is_private_chat".
const (
	privateWords = "private internal whisper stealth confidential isprivate isinternal isnote internalnote privatenote " +
		"staffonly agentonly agentsonly teamonly adminonly hiddenfrom"
	otherSubjects = "id ip key url name chat channel room group user author sender email phone profile account has count " +
		"conversation ticket thread repo error status"
	fillerWords = "is only note agent agents staff team admin comment message msg reply flag marked as use visible to hidden from customer"
	// One of shownWords and one of outsiderWords make a name such as "IsVisibleForCustomer".
	shownWords    = "visible show shown shared"
	outsiderWords = "customer client requester portal externally"
	// staffWords are the visibilities, beside the words for a note, that leave the customer out.
	staffWords = "agent agents agentonly agentsonly staff staffonly team teamonly admin admins adminonly internalonly " +
		"hidden restricted confidential employees operators agentsandmanagers"
)

func privacyFlagNamed(words []string) meaning {
	marked, loose := false, false
	for i, word := range words {
		if value.In(privateWords, word) || i > 0 && value.In(privateWords, words[i-1]+word) {
			marked = true
		} else if !value.In(fillerWords, word) {
			loose = true
		}
	}
	switch {
	case !loose && (marked || slices.Contains(words, "note")):
		return meaning{field: private}
	case !marked && hasAny(shownWords, words) && hasAny(outsiderWords, words) && !hasAny("not hide hidden", words):
		return meaning{public, looseRank}
	case hasAny(otherSubjects, words):
	case marked:
		return meaning{private, looseRank}
	case slices.Contains(words, "public"):
		return meaning{public, looseRank}
	}
	return meaning{}
}

// Truth gives IsTrue or IsFalse for a value that is one of them, however a table spells it.
func Truth(n *value.Node) Sense { return SenseOf(n.Label()) }

// noteFlag reads a member that may say who can see the message.
func (s *Set) noteFlag(c *value.Node) {
	switch f, folded := Of(c), value.Fold(c.Text[:min(len(c.Text), 48)]); f {
	case hidden:
		s.Hidden = s.Hidden || Truth(c) == IsTrue
	case draft:
		s.Draft = s.Draft || Truth(c) == IsTrue
	case deleted:
		// A time that is not set may be written as the year 0, 1 or 1970.
		isTime := len(folded) >= 8 && value.AllDigits(folded[:1]) && folded[:3] != "000" && folded[:4] != "1970"
		s.Deleted = s.Deleted || Truth(c) == IsTrue || isTime
	case external:
		if Truth(c) == IsFalse {
			s.Unclear = c
		}
	case label:
		// A category or a channel may well be called "Internal" or "notes".
		s.Private = s.Private || SenseOf(folded) == IsNote && (!value.In("internal private notes", folded) || value.In("scope access mode", c.Name.Folded))
		s.Private = s.Private || folded == "agents" && c.Name.Folded == "recipients"
		if strings.Contains(c.Name.Folded, "stat") {
			s.Draft, s.Hidden = s.Draft || folded == "draft", s.Hidden || folded == "hidden"
			s.Deleted = s.Deleted || folded == "deleted"
		}
	case audience:
		// Jira restricts a comment with an object that names a role or a group.
		s.Private = s.Private || c.Name.Folded == "visibility" && c.Get("value") != nil || isStaff(c.Text) || isStaff(c.Get("type").Str())
		if value.AllDigits(folded) && folded != "0" && c.Name.Folded != "visibleto" {
			s.Unclear = c // Only the product knows what its codes mean.
		}
	default:
		s.noteBoolean(c, f == private)
	}
}

// noteTypeInside doubts a message that has an unknown object of the type "note": it may be what
// the message stands for, or only what it refers to.
func (s *Set) noteTypeInside(object *value.Node) {
	for c := range object.Children() {
		if strings.HasSuffix(c.Name.Folded, "type") && SenseOf(c.Text) == IsNote && strings.HasSuffix(strings.ToLower(c.Text), "note") && !IsAside(object) {
			s.Unclear = object
		}
	}
}

// noteBoolean reads a flag. One whose name has other words too counts only if it is plainly true or false.
func (s *Set) noteBoolean(c *value.Node, marksPrivate bool) {
	switch truth := Truth(c.Use()); {
	case marksPrivate && (c.Is(value.Array) || c.IsPacked()):
		s.put(Notes, c)
	case value.MeansNothing(strings.TrimSpace(c.Text)):
	case truth == IsTrue || truth == IsFalse:
		s.Private = s.Private || (truth == IsTrue) == marksPrivate
	case marksPrivate && !strings.HasPrefix(c.Name.Folded, "is") && hasAny("note comment message", wordsOf(c.Name.Text)):
		s.put(Notes, c) // "internal_note" may hold the note itself.
	case rankAs(Of(c), c) >= looseRank:
	case isStaff(c.Text):
		s.Private = true
	case !value.In("public external", value.Fold(c.Text)):
		s.Unclear = c
	}
}

func isStaff(text string) bool {
	return len(text) <= 48 && (SenseOf(text) == IsNote || value.In(staffWords, value.Fold(text)) || hasAny("internal private", wordsOf(text)))
}
