package offline

import (
	"slices"

	"dogear/internal/secret"
	"dogear/internal/text"
	"dogear/internal/text/quoted"
	"dogear/segment"
)

// Conversation is the words of one conversation and their counts, made in one pass over its text.
// It serves one goroutine, and reuses its memory for the next conversation.
type Conversation struct {
	lex    *text.Lexicon
	common *Common
	model  *Model

	pages    []page
	previous []int
	// stats is indexed by term. It is never cleared: its entries are stamped with serials.
	stats []termStat
	// lookedUp is how many of them have their weights.
	lookedUp int
	// serial counts the pages ever read or focused on, and firstSerial is that of pages[0].
	serial, firstSerial uint32
	focused             *page
	// verbatim is for the baselines, which count every word of the turns and none of the title.
	verbatim bool
	barred   barred

	detector secret.Detector
	spans    []secret.Span
	quotes   []quoted.Span
	texts    []string
	scratch  []text.Word
	found    []*posting
	store    store
	fetched  uint32 // only keeps the compiler from dropping the loads of readPage
}

// NewConversation returns an empty Conversation that interns words in lex. common may be nil.
func NewConversation(lex *text.Lexicon, common *Common, model *Model) *Conversation {
	return &Conversation{lex: lex, common: common, model: model}
}

// page is a segment.Page that has been read. If it opens a ticket, the title follows its last turn.
type page struct {
	*segment.Page
	// opens is true of the first page of a ticket, or of a conversation without tickets.
	opens bool
	// quantities counts the keywords so far that hold a date or an amount.
	quantities int32
	// said counts, by role, the words of substance so far.
	said      [roles]uint16
	words     []text.Word
	turnEnds  []uint32 // for each turn, the index of the word after it
	sentences []sentence
	postings  []posting
	refs      []int32 // for each word, the index of its posting, or noPosting
}

const noPosting = -1

// posting is the uses of one term on one page. Function words, fillers and quoted mail have none.
type posting struct {
	term text.Term
	// word and sentence are the indexes of its main use: the one in the title, or else the first outside canned replies.
	word, sentence uint32
	lastTurn       uint32
	uses           uint16
	turns          uint16 // that hold the term
	cues           cue
	// addresses counts the uses that call someone by name.
	addresses uint8
	// score is set by distinct, and is spent once the page's bookmark names the term.
	score int16
	// worth adds to it what sets the page apart.
	worth int16
}

// termStat is what is known of a term.
type termStat struct {
	seenAt  uint32 // serial of the last page that holds it; the next five are stale before firstSerial
	posting int32  // its index on that page
	pages   uint16
	turns   uint16
	holders uint8 // bookmarks that name it
	// addressed is set once it has been used as one uses a name: "@ann", "Hi Ann", "ann: try this".
	addressed bool
	// barred is set while the term is among the conversation's secrets or speakers.
	barred     bool
	commonness uint8
	known
}

// Read replaces the conversation with these pages.
func (c *Conversation) Read(pages []segment.Page, verbatim bool) {
	c.detector = secret.Detector{Kinds: private}
	c.firstSerial, c.verbatim = c.serial+1, verbatim
	c.clearBarred()
	clear(c.pages)
	c.pages = c.pages[:0]
	c.store.reset()
	c.previous = appendPredecessors(c.previous[:0], pages)
	for i := range pages {
		c.pages = append(c.pages, page{Page: &pages[i], opens: c.previous[i] < 0})
		c.readPage(&c.pages[i])
	}
}

// Previous gives the index of the last earlier page of a page's ticket, or -1.
func (c *Conversation) Previous(page int) int { return c.previous[page] }

func appendPredecessors(dst []int, pages []segment.Page) []int {
	left := map[string]int{} // for a ticket that another has followed, the number of pages up to its latest
	for i := range pages {
		if id := pages[i].SourceID; i > 0 && id != pages[i-1].SourceID {
			left[pages[i-1].SourceID] = i
			dst = append(dst, left[id]-1)
		} else {
			dst = append(dst, i-1)
		}
	}
	return dst
}

func (c *Conversation) readPage(p *page) {
	c.serial++
	clear(c.texts)
	c.texts = c.texts[:0]
	for i := range p.Turns {
		c.noteSpeaker(p.Turns[i].Speaker)
		c.texts = append(c.texts, p.Turns[i].Text)
	}
	if p.opens && p.Title != "" {
		c.texts = append(c.texts, p.Title)
	}
	s := &c.store
	p.words, p.turnEnds = c.lex.ScanEach(s.words.room(mostWords(c.texts)), s.turnEnds.room(len(c.texts)), c.texts)
	c.growStats()
	p.refs = slices.Grow(s.refs.room(len(p.words)), len(p.words))[:len(p.words)]
	for i, w := range p.words { // also brings their stats into the processor's cache, all at once
		p.refs[i], c.fetched = noPosting, c.fetched+c.stats[w.Term].seenAt
	}
	p.postings, p.sentences = s.postings.room(len(p.words)), s.sentences.room(len(p.words))
	for turn := range c.texts {
		c.noteSecrets(p, turn)
		if !c.verbatim || !p.isTitle(turn) {
			c.countTurn(p, turn)
		}
	}
	s.keep(p)
}

// mostWords counts on a word and what follows it taking at least two bytes.
func mostWords(texts []string) (words int) {
	for _, s := range texts {
		words += len(s)/2 + 1
	}
	return words
}

// Scan appends the words of a text that need not be of the conversation.
func (c *Conversation) Scan(dst []text.Word, s string) []text.Word {
	dst = c.lex.Scan(dst, s)
	c.growStats()
	return dst
}

// growStats looks up each new term, once. A word without a term reads entry 0, so there is always one.
func (c *Conversation) growStats() {
	for term := c.lookedUp; term < c.lex.Len(); term++ {
		stem := c.lex.TermText(text.Term(term))
		c.stats = append(c.stats[:term], termStat{commonness: c.common.commonness(stem), known: c.model.words[keyOf(stem)]})
	}
	if c.lookedUp = c.lex.Len(); len(c.stats) == 0 {
		c.stats = append(c.stats, termStat{})
	}
}

// focus lets postingsOf answer for the page at this index.
func (c *Conversation) focus(index int) {
	c.serial++
	c.focused = &c.pages[index]
	for i := range c.focused.postings {
		stat := &c.stats[c.focused.postings[i].term]
		stat.seenAt, stat.posting = c.serial, int32(i)
	}
}

// postingsOf gives the postings of a keyword's words on the page in focus, until the next call.
func (c *Conversation) postingsOf(keyword string) []*posting {
	c.scratch, c.found = c.Scan(c.scratch[:0], keyword), c.found[:0]
	for _, w := range c.scratch {
		if stat := &c.stats[w.Term]; w.HasTerm() && stat.seenAt == c.serial {
			c.found = append(c.found, &c.focused.postings[stat.posting])
		}
	}
	return c.found
}

// Uses counts, for each keyword, the page's uses of its words.
func (c *Conversation) Uses(page int, keywords []string) []int {
	c.focus(page)
	uses := make([]int, len(keywords))
	for i, keyword := range keywords {
		for _, use := range c.postingsOf(keyword) {
			uses[i] += int(use.uses)
		}
	}
	return uses
}

// Holds reports whether some page uses the term.
func (c *Conversation) Holds(term text.Term) bool { return c.stats[term].seenAt >= c.firstSerial }

// AppendTerms appends the search terms of a page's turns.
func (c *Conversation) AppendTerms(dst []text.Term, page int) []text.Term {
	p := &c.pages[page]
	for i := range p.Turns {
		start, end := p.turnBounds(i)
		dst = c.lex.AppendWordTerms(dst, p.words[start:end], p.Turns[i].Text)
	}
	return dst
}

func (p *page) isTitle(turn int) bool { return turn == len(p.Turns) }

func (p *page) textOf(turn int) string {
	if p.isTitle(turn) {
		return p.Title
	}
	return p.Turns[turn].Text
}

// turnBounds gives the indexes of a turn's first word and of the word after its last.
func (p *page) turnBounds(turn int) (start, end int) {
	if turn > 0 {
		start = int(p.turnEnds[turn-1])
	}
	return start, int(p.turnEnds[turn])
}

// turnOf gives the turn that holds the word at this index.
func (p *page) turnOf(word int) int {
	turn, _ := slices.BinarySearch(p.turnEnds, uint32(word+1))
	return turn
}
