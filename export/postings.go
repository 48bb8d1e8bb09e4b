package export

import (
	"unicode/utf8"

	"dogear/internal/text"
)

// postings gathers which pages of a part hold each word.
type postings struct {
	lex *text.Lexicon
	// entries has, page after page, each of the page's words once: its term, shifted over its repeats.
	entries []uint32
	// ends[i] is where the entries of page i end.
	ends []uint32
	// lengths has the number of terms of each page.
	lengths []uint64
	// words is indexed by term.
	words []wordState
}

type wordState struct {
	// latest is one more than the position of the word's last entry.
	latest uint32
	// pages counts its entries.
	pages uint32
}

// An entry's low bits count how often the page repeats the word, as far as they can.
const (
	repeatBits  = 2
	mostRepeats = 1<<repeatBits - 1
)

// addPage takes the terms of a page, with repeats.
func (p *postings) addPage(terms []text.Term) {
	if more := p.lex.Len() - len(p.words); more > 0 {
		p.words = append(p.words, make([]wordState, more)...)
	}
	entries, first := p.entries, uint32(len(p.entries))
	for _, term := range terms {
		if word := &p.words[term]; word.latest <= first {
			entries = append(entries, uint32(term)<<repeatBits)
			*word = wordState{uint32(len(entries)), word.pages + 1}
		} else if entry := &entries[word.latest-1]; *entry&mostRepeats != mostRepeats {
			*entry++
		}
	}
	p.entries, p.ends, p.lengths = entries, append(p.ends, uint32(len(entries))), append(p.lengths, uint64(len(terms)))
}

// A pageList is the pages that hold a word: each as its distance from the one before, shifted over
// its repeats.
type pageList []uint64

// each visits the pages in rising order.
func (l pageList) each(visit func(page, uses int)) {
	page := 0
	for _, entry := range l {
		page += int(entry >> repeatBits)
		visit(page, int(entry&mostRepeats)+1)
	}
}

// invert visits each word with its pages. It can be called once.
func (p *postings) invert(visit func(word string, pages pageList)) {
	// From here on, latest is where a word's next entry goes, and pages is its last page.
	var total uint32
	for i, word := range p.words {
		p.words[i], total = wordState{latest: total}, total+word.pages
	}
	lists, first := make(pageList, total), uint32(0)
	for page, end := range p.ends {
		for _, entry := range p.entries[first:end] {
			word := &p.words[entry>>repeatBits]
			lists[word.latest] = uint64(uint32(page)-word.pages)<<repeatBits | uint64(entry&mostRepeats)
			*word = wordState{word.latest + 1, uint32(page)}
		}
		first = end
	}
	first = 0
	for term, word := range p.words {
		if word.latest > first {
			visit(p.lex.TermText(text.Term(term)), lists[first:word.latest:word.latest])
		}
		first = word.latest
	}
}

const (
	bucketBits      = 12
	fingerprintBits = 28
)

// address gives the bucket of a word, and the fingerprint that tells it from the others there.
// In a script without spaces the bucket is the first character, so that this alone finds them all.
// Two words with one address only bring each other's pages in as candidates.
func address(word string) (bucket rune, fingerprint int) {
	hash := text.HashTerm(word)
	fingerprint = int(hash >> (64 - fingerprintBits))
	if first, size := utf8.DecodeRuneInString(word); size > 1 && loneCharacter(word[:size]) {
		return first, fingerprint
	}
	return hashedBuckets + rune(hash%(1<<bucketBits)), fingerprint
}

const (
	// hashedBuckets is where a range of private-use characters begins.
	hashedBuckets = '\ue000'
	// lengthsBucket has no words, but the length of each page.
	lengthsBucket = '#'
)
