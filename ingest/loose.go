package ingest

import (
	"cmp"
	"slices"
	"strings"

	"dogear/ingest/internal/container"
	"dogear/ingest/internal/value"
	"dogear/ingest/source"
)

// looseRule says what conversation a file's messages are in, if they name none.
type looseRule struct {
	// byOwnID is set if their plain "id" repeats, and byReplies if they are linked by the ids that they reply to.
	byOwnID, byReplies bool
	oneConversation    bool
	// doubt is set if such a conversation may well be several.
	doubt *value.Problem
}

// looseEvidence is what the first such messages of a file say.
type looseEvidence struct {
	count     int
	idRepeats bool
	// texts holds the first text under each plain id, and parents what each message replies to.
	texts, parents map[string]string
	mixture        source.Mixture
}

func (e *looseEvidence) unsure() bool {
	return !e.idRepeats && (len(e.texts) > 0 || e.mixture.HasSigns())
}

func (e *looseEvidence) add(r *source.Record) {
	if e.texts == nil {
		e.texts, e.parents = map[string]string{}, map[string]string{}
	}
	if r.Kind == source.Loose {
		e.count++
	}
	if len(r.Messages)+len(r.Notes) == 0 || r.Source != "" {
		return
	}
	m := slices.Concat(r.Messages, r.Notes)[0]
	if r.OwnID != "" {
		e.texts[r.OwnID] = cmp.Or(e.texts[r.OwnID], m.Text)
		e.idRepeats = e.idRepeats || e.texts[r.OwnID] != m.Text
	}
	if r.Kind != source.Loose {
		return
	}
	e.mixture.Add(r.Value)
	if m.ID != "" {
		e.parents[m.ID], _ = r.ReplyTo.ID()
	}
}

// rule decides. id is the path that the user named.
func (e *looseEvidence) rule(id string, amongWholes bool) looseRule {
	if id != "" {
		return looseRule{byReplies: id == source.ReplyChains, oneConversation: id == source.WholeFile && e.count > 0 && !amongWholes}
	}
	linked, roots := map[string]bool{}, 0
	for child, parent := range e.parents {
		if _, found := e.parents[parent]; found {
			linked[child], linked[parent] = true, true
		} else {
			roots++
		}
	}
	if e.idRepeats || roots > 1 && len(linked)*4 >= len(e.parents)*3 {
		return looseRule{byOwnID: e.idRepeats, byReplies: !e.idRepeats}
	}
	const remedy = "--field id=" + source.WholeFile
	doubt := e.mixture.Doubt(remedy)
	if doubt == nil && roots > 1 && len(linked)*3 >= len(e.parents) {
		doubt = source.Mixed("what they reply to", source.ReplyChains, remedy)
	}
	return looseRule{oneConversation: e.count > 0 && !amongWholes, doubt: doubt}
}

// place gives a record its conversation, where that takes knowing the file.
func (f *file) place(r *source.Record) {
	if r.Kind != source.Loose && r.Kind != source.Exchange {
		return
	}
	switch h := f.head(); {
	case h.byOwnID && r.OwnID != "":
		r.Kind, r.ID = source.Row, r.OwnID
		clearIDs(r, r.OwnID)
	case r.Kind == source.Exchange:
		r.Kind = source.Whole
		clearIDs(r, r.ID)
	case h.byReplies && ownID(r) != "":
		_, problem := r.ReplyTo.ID()
		r.Kind, r.ID, r.Problem = source.Row, cmp.Or(f.input.roots()[ownID(r)], ownID(r)), cmp.Or(r.Problem, problem)
	case !h.oneConversation || r.Listed:
		r.Problem = value.Problemf(value.NoID, "this message names no conversation (%s); try --field id=PATH", r.Value.Outline())
	}
}

// clearIDs takes from messages an id that is their conversation's.
func clearIDs(r *source.Record, id string) {
	for _, messages := range [][]source.Message{r.Messages, r.Notes} {
		for i := range messages {
			if messages[i].ID == id {
				messages[i].ID = ""
			}
		}
	}
}

func ownID(r *source.Record) string {
	for _, m := range slices.Concat(r.Messages, r.Notes) {
		return m.ID
	}
	return r.OwnID
}

// learnRoots gives, for each reply in the input, the id of the message that began its chain.
func (in *Input) learnRoots() map[string]string {
	parents, replies := map[string]string{}, []string(nil)
	for _, f := range in.files {
		if l := (&look{file: f, known: f.head()}); l.known.byReplies {
			l.through(container.Everything(), func(r *source.Record) {
				if parent, _ := r.ReplyTo.ID(); parent != "" && ownID(r) != "" {
					replies = append(replies, strings.Clone(ownID(r)))
					parents[replies[len(replies)-1]] = strings.Clone(parent)
				}
			}, never)
		}
	}
	roots := make(map[string]string, len(parents))
	for _, at := range replies {
		var chain []string
		for parents[at] != "" { // Each link is followed once, so a loop ends too.
			chain = append(chain, at)
			at, parents[at] = parents[at], ""
		}
		root := cmp.Or(roots[at], at)
		for _, id := range chain {
			roots[id] = root
		}
	}
	return roots
}
