package offline

import (
	"slices"

	"dogear/internal/secret"
	"dogear/internal/text"
	"dogear/segment"
)

// Conversation is the words of one conversation and their counts. It is made in one pass over the text.
type Conversation struct {
	lex   *text.Lexicon
	pages []page
	// stats is indexed by term. It is never cleared: its entries are stamped with serials.
	stats []termStat
	// serial counts the pages ever read or focused on, and firstSerial is that of pages[0].
	serial, firstSerial uint32
	focused             *page
	// foreign is set once a turn of the conversation is clearly not in English.
	foreign bool
	// speakers holds some of the names already noted in this conversation.
	speakers [64]string

	detector secret.Detector
	spans    []secret.Span
	texts    []string
	scratch  []text.Word
	found    []*posting
	store    store
}

// page is a segment.Page that has been read.
type page struct {
	segment.Page
	words      []text.Word
	turnEnds   []uint32 // for each turn, the index of the word after it
	postings   []posting
	statements []sentence // those that may state a fact
	refs       []int32    // for each word, the index of its posting, or noPosting
	// quantities counts the keywords so far that hold a date or an amount.
	quantities int
}

const noPosting = -1

// posting is the uses of one term on one page. Function words and fillers have none.
type posting struct {
	term        text.Term
	first, last uint32 // indexes of words
	uses        uint16
	turns       uint16 // that hold the term
	lastTurn    uint32
	shape       text.Shape // of the first use, with Capital only if every use in mid-sentence has it
	cues        cue
	rarity      uint8
	// weight is first the sum of the uses, each by the stress of its sentence, and then what weigh
	// makes of that. It is 0 for a term that is barred, or that the page's bookmark names.
	weight float32
}

// termStat is what is known of a term in the conversation being read.
type termStat struct {
	seenAt    uint32 // serial of the last page that holds it; the next four are stale before firstSerial
	posting   int32  // its index on that page
	pages     uint32
	turns     uint32
	holders   uint32 // bookmarks that name it
	secretAt  uint32 // serial of the first page where it is part of a secret
	speakerAt uint32 // firstSerial of the last conversation where it names a speaker
	inTitle   bool   // and that name has several words
	// information is 0 until it is looked up in Common, and then holds for every conversation.
	information uint16
}

// Read replaces the conversation with these pages.
func (r *Conversation) Read(pages []segment.Page) {
	r.foreign = false
	r.detector = secret.Detector{Kinds: secret.Secrets | secret.Contacts}
	r.firstSerial = r.serial + 1
	clear(r.pages)
	clear(r.speakers[:])
	r.pages = r.pages[:0]
	r.store.reset()
	for _, p := range pages {
		r.pages = append(r.pages, r.readPage(p))
	}
}

func (r *Conversation) readPage(source segment.Page) page {
	r.serial++
	s, p := &r.store, page{Page: source}
	r.texts = r.texts[:0]
	for i := range p.Turns {
		r.noteSpeaker(p.Turns[i].Speaker)
		r.texts = append(r.texts, p.Turns[i].Text)
	}
	p.words, p.turnEnds = r.lex.ScanEach(s.words.room(mostWords(r.texts)), s.turnEnds.room(len(p.Turns)), r.texts)
	r.growStats()
	p.refs = slices.Grow(s.refs.room(len(p.words)), len(p.words))[:len(p.words)]
	p.postings, p.statements = s.postings.room(len(p.words)), s.statements.room(len(p.words))
	for i := range p.Turns {
		r.noteSecrets(p.Turns[i].Text, p.wordsOfTurn(i))
		r.countTurn(&p, i)
	}
	s.keep(&p)
	return p
}

// mostWords counts on a word and what follows it taking at least two bytes.
func mostWords(texts []string) (words int) {
	for _, s := range texts {
		words += len(s)/2 + 1
	}
	return words
}

// scan is Lexicon.Scan that also makes room for the terms it adds.
func (r *Conversation) scan(dst []text.Word, s string) []text.Word {
	dst = r.lex.Scan(dst, s)
	r.growStats()
	return dst
}

// growStats makes room for every term, and for the term 0 of a word that has none.
func (r *Conversation) growStats() {
	if missing := r.lex.Len() + 1 - len(r.stats); missing > 0 {
		r.stats = append(r.stats, make([]termStat, missing)...)
	}
}

// focus lets postingsOf answer for the page at this index.
func (r *Conversation) focus(index int) {
	r.serial++
	r.focused = &r.pages[index]
	for i := range r.focused.postings {
		stat := &r.stats[r.focused.postings[i].term]
		stat.seenAt, stat.posting = r.serial, int32(i)
	}
}

// postingsOf gives the postings of a keyword's words on the page in focus, until the next call.
func (r *Conversation) postingsOf(keyword string) []*posting {
	r.scratch, r.found = r.scan(r.scratch[:0], keyword), r.found[:0]
	for _, w := range r.scratch {
		if stat := &r.stats[w.Term]; w.HasTerm() && stat.seenAt == r.serial {
			r.found = append(r.found, &r.focused.postings[stat.posting])
		}
	}
	return r.found
}

// turnBounds gives the indexes of a turn's first word and of the word after its last.
func (p *page) turnBounds(turn int) (start, end int) {
	if turn > 0 {
		start = int(p.turnEnds[turn-1])
	}
	return start, int(p.turnEnds[turn])
}

func (p *page) wordsOfTurn(turn int) []text.Word {
	start, end := p.turnBounds(turn)
	return p.words[start:end]
}

// turnOf gives the turn that holds the word at this index.
func (p *page) turnOf(word int) int {
	turn, _ := slices.BinarySearch(p.turnEnds, uint32(word+1))
	return turn
}

// isQuantity is true of a number that is no code, and of a word for a time.
func (p *posting) isQuantity() bool {
	return p.shape.Has(text.Digit|text.Temporal) && p.cues&cueCode == 0
}
