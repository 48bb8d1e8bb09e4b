package bookmarkgen

import (
	"slices"
	"strings"

	"dogear/ingest"
	"dogear/internal/text"
	"dogear/segment"
)

// reading is the words of one conversation and their counts. It is made in one pass over the text.
type reading struct {
	lex   *text.Lexicon
	job   Job
	pages []page
	// stats is indexed by term. It is never cleared: its entries are stamped with serials.
	stats []termStat
	// serial counts the pages ever read or focused on, and firstSerial is that of pages[0].
	serial, firstSerial uint32
	focused             *page
	// foreign is set once a turn of the conversation is clearly not in English.
	foreign  bool
	sitting  int
	lastTime ingest.Time

	detector text.Detector
	spans    []text.Span
	scratch  []text.Word
	found    []*posting
	store    page // the memory that the pages' slices are cut from
}

// page is a segment.Page that has been read.
type page struct {
	segment.Page
	words      []text.Word
	turnEnds   []uint32 // for each turn, the index of the word after it
	postings   []posting
	statements []sentence // those that may state a fact
	refs       []int32    // for each word, the index of its posting, or noPosting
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

// storeWords is the size at which pages move on to fresh memory, so that none is copied for long.
const storeWords = 1 << 18

func (r *reading) read(job Job) {
	r.job, r.foreign = job, false
	r.detector = text.Detector{Kinds: text.Secrets | text.Contacts}
	r.firstSerial = r.serial + 1
	clear(r.pages)
	r.pages = r.pages[:0]
	s := &r.store
	s.words, s.turnEnds, s.refs = s.words[:0], s.turnEnds[:0], s.refs[:0]
	s.postings, s.statements = s.postings[:0], s.statements[:0]
	for _, p := range job.Pages {
		r.pages = append(r.pages, r.readPage(p))
	}
}

func (r *reading) readPage(source segment.Page) page {
	r.serial++
	s := &r.store
	if len(s.words) > storeWords {
		*s = page{}
	}
	firstWord, firstTurn, firstPosting := len(s.words), len(s.turnEnds), len(s.postings)
	for i := range source.Turns {
		r.noteSpeaker(source.Turns, i)
		start := len(s.words)
		s.words = r.scan(s.words, source.Turns[i].Text)
		s.turnEnds = append(s.turnEnds, uint32(len(s.words)-firstWord))
		r.noteSecrets(source.Turns[i].Text, s.words[start:])
	}
	s.refs = slices.Grow(s.refs, len(s.words)-firstWord)[:len(s.words)]
	p := page{Page: source, words: s.words[firstWord:], turnEnds: s.turnEnds[firstTurn:], refs: s.refs[firstWord:]}
	s.postings = slices.Grow(s.postings, min(len(p.words), storeWords))
	p.postings = s.postings[firstPosting:]
	firstStatement := len(s.statements)
	for i := range p.Turns {
		r.countTurn(&p, i)
	}
	p.statements = s.statements[firstStatement:]
	s.postings = s.postings[:firstPosting+min(len(p.postings), storeWords)]
	return p
}

// scan is Lexicon.Scan that also makes room for the terms it adds.
func (r *reading) scan(dst []text.Word, s string) []text.Word {
	dst = r.lex.Scan(dst, s)
	if missing := r.lex.Len() + 1 - len(r.stats); missing > 0 {
		r.stats = append(r.stats, make([]termStat, missing)...)
	}
	return dst
}

// noteSecrets bars the words of each secret from the whole conversation, since the same value may
// stand elsewhere without the context that gave it away.
func (r *reading) noteSecrets(turn string, words []text.Word) {
	r.spans = r.detector.Find(r.spans[:0], turn)
	for _, span := range r.spans {
		for ; len(words) > 0 && int(words[0].Start) < span.End; words = words[1:] {
			if w := words[0]; w.End() > span.Start && w.HasTerm() && !r.isSecret(w.Term, r.serial) {
				r.stats[w.Term].secretAt = r.serial
			}
		}
	}
}

// isSecret reports whether term is part of a secret on a page up to the one with this serial.
func (r *reading) isSecret(term text.Term, upTo uint32) bool {
	at := r.stats[term].secretAt
	return r.firstSerial <= at && at <= upTo
}

func (r *reading) noteSpeaker(turns []ingest.Turn, i int) {
	name := turns[i].Speaker
	if i > 0 && name == turns[i-1].Speaker || i > 1 && name == turns[i-2].Speaker || isRoleName(name) {
		return
	}
	r.scratch = r.scan(r.scratch[:0], name)
	for _, w := range r.scratch {
		if w.HasTerm() {
			stat := &r.stats[w.Term]
			stat.inTitle = strings.Contains(name, " ") && (stat.inTitle || stat.speakerAt != r.firstSerial)
			stat.speakerAt = r.firstSerial
		}
	}
}

func isRoleName(speaker string) bool {
	for _, role := range [...]string{"user", "assistant", "system", "tool", "agent", "customer", "human", "bot", "model", "admin", "support", "client"} {
		if len(speaker) == len(role) && strings.EqualFold(speaker, role) {
			return true
		}
	}
	return false
}

// namesSpeaker is false for the everyday use of a word of a title, as "project" is of "Project Manager".
func (r *reading) namesSpeaker(p *posting) bool {
	stat := &r.stats[p.term]
	return stat.speakerAt == r.firstSerial && (!stat.inTitle || p.shape.Has(text.Capital|text.Unspaced) || p.rarity > titleRarity)
}

// titleRarity is the most that a word of a speaker's name may have and still pass for an everyday one.
const titleRarity = 150

// focus lets postingsOf answer for the page at this index.
func (r *reading) focus(index int) {
	r.serial++
	r.focused = &r.pages[index]
	for i := range r.focused.postings {
		stat := &r.stats[r.focused.postings[i].term]
		stat.seenAt, stat.posting = r.serial, int32(i)
	}
}

// postingsOf gives the postings of a keyword's words on the page in focus, until the next call.
func (r *reading) postingsOf(keyword string) []*posting {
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
