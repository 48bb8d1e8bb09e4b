package offline

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"dogear/ingest"
	"dogear/internal/parallel"
	"dogear/internal/text"
	"dogear/segment"
)

const (
	// minSharers is the fewest conversations that make a term or a sentence common. Rarer ones may identify someone.
	minSharers = 5
	// windowTurns is the size of the runs of turns that are counted, whatever the archive's pages are.
	windowTurns = 20
	// maxWindows is the most that one conversation adds, so that a few long ones cannot speak for all.
	maxWindows = 24
)

// Common is bookmarkgen.Common, where its fields are described.
type Common struct {
	Conversations int
	Windows       int
	Unspaced      int
	Terms         map[string]int
	Sentences     map[uint64]int
}

// Learn finds what is common in a sample. The order of the sample does not matter.
func Learn(sample []ingest.Conversation) *Common {
	parts := slices.Collect(slices.Chunk(sample, len(sample)/runtime.GOMAXPROCS(0)+1))
	counters, _ := parallel.Map(context.Background(), 0, parts, func(_ context.Context, part []ingest.Conversation) (*counter, error) {
		c := &counter{Conversation: NewConversation(text.NewLexicon(), nil, NewModel()), sentences: map[uint64]tally{}}
		for i := range part {
			c.add(part[i], int32(i+1))
		}
		return c, nil
	})
	return gather(counters, len(sample))
}

// counter counts a part of the sample.
type counter struct {
	*Conversation
	terms             []tally // by term
	sentences         map[uint64]tally
	windows, unspaced int
}

// tally is the counts of a term or a sentence.
type tally struct {
	windows, conversations int32
	lastConversation       int32
	isName                 bool
}

func (t tally) plusOne(conversation int32) tally {
	t.windows++
	if t.lastConversation != conversation {
		t.lastConversation, t.conversations = conversation, t.conversations+1
	}
	return t
}

func (c *counter) add(conversation ingest.Conversation, number int32) {
	c.Read(windowsOf(conversation.Turns), true)
	for i := range conversation.Turns {
		c.noteSpeaker(conversation.Turns[i].Speaker)
	}
	c.windows += len(c.pages)
	c.terms = append(c.terms, make([]tally, len(c.stats)-len(c.terms))...)
	for term, b := range c.barred.terms {
		c.terms[term].isName = c.terms[term].isName || b.name || b.inName
	}
	for i := range c.pages {
		c.addWindow(&c.pages[i], number)
	}
}

func (c *counter) addWindow(p *page, conversation int32) {
	unspaced := 0
	for _, use := range p.postings {
		w := p.words[use.word]
		if w.Shape.Has(text.Unspaced) {
			unspaced++
		}
		if c.isShareable(w) {
			c.terms[use.term] = c.terms[use.term].plusOne(conversation)
		}
	}
	if 2*unspaced > len(p.postings) {
		c.unspaced++
	}
	for _, turn := range p.Turns {
		for start, end := range text.Sentences(turn.Text) {
			if hash := hashSentence(turn.Text[start:end]); hash != 0 {
				c.sentences[hash] = c.sentences[hash].plusOne(conversation)
			}
		}
	}
}

// isShareable is false of a word that no file about a whole corpus may hold: a secret or a code.
func (c *Conversation) isShareable(w text.Word) bool {
	const longestNumber = 4 // bytes
	return w.HasTerm() && !c.IsSecret(w.Term, len(c.pages)) && (!w.Shape.Has(text.Digit) || w.Size <= longestNumber)
}

// windowsOf gives up to maxWindows runs of turns, spread evenly.
func windowsOf(turns []ingest.Turn) []segment.Page {
	all := (len(turns) + windowTurns - 1) / windowTurns
	windows := make([]segment.Page, min(all, maxWindows))
	for i := range windows {
		start := i * all / len(windows) * windowTurns
		windows[i].Turns = turns[start:min(start+windowTurns, len(turns))]
	}
	return windows
}

func gather(counters []*counter, conversations int) *Common {
	common := &Common{Conversations: conversations, Terms: map[string]int{}, Sentences: map[uint64]int{}}
	terms, sentences := map[string]tally{}, map[uint64]int{}
	for _, c := range counters {
		common.Windows, common.Unspaced = common.Windows+c.windows, common.Unspaced+c.unspaced
		for term, t := range c.terms {
			if t.isName || t.windows > 0 {
				stem := c.lex.TermText(text.Term(term))
				sum := terms[stem]
				terms[stem] = tally{windows: sum.windows + t.windows, conversations: sum.conversations + t.conversations, isName: sum.isName || t.isName}
			}
		}
		for hash, t := range c.sentences {
			sentences[hash] += int(t.conversations)
		}
	}
	for stem, t := range terms {
		if t.conversations >= minSharers && !t.isName {
			common.Terms[strings.Clone(stem)] = int(t.windows)
		}
	}
	maps.DeleteFunc(sentences, func(_ uint64, sharers int) bool { return sharers < minSharers })
	maps.Copy(common.Sentences, sentences)
	return common
}

// The commonness of a term is at most mostCommon, and at most unlisted if Common leaves it out.
const (
	unlisted   = 3
	aSixteenth = 8
	mostCommon = 12
)

// commonness rises by one as the share of windows that hold a term doubles. For a term that is not
// listed it is lower in a larger sample, where that says more.
func (c *Common) commonness(term string) uint8 {
	if c == nil {
		return unlisted
	}
	windows := c.Windows - c.Unspaced
	if first, _ := utf8.DecodeRuneInString(term); text.ScriptOf(first) != text.Spaced {
		windows = c.Unspaced
	}
	holding := c.Terms[term]
	if holding == 0 {
		return unlisted - min(doublings(windows/20)/2, unlisted)
	}
	return mostCommon - min(doublings(windows/holding/2), mostCommon-unlisted-1)
}
