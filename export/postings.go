package export

import (
	"iter"
	"slices"
	"unicode/utf8"

	"dogear/bookmarkgen"
	"dogear/internal/text"
)

// postings gathers which pages of a part hold each word.
type postings struct {
	lex bookmarkgen.Lexicon
	// entries has, page after page, each of the page's words once: its term, shifted over its repeats.
	entries []uint32
	// ends[i] is where the entries of page i end.
	ends []uint32
	// lengths has the number of terms of each page.
	lengths []uint64
	// words is indexed by term.
	words []wordState
	// lists is the memory of the buckets that invert makes.
	lists []uint64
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

// A bucket lists some words: each as its fingerprint, the length of its pageList, and that list.
type bucket []uint64

// words yields the fingerprint and the pages of each word.
func (b bucket) words() iter.Seq2[uint64, pageList] {
	return func(yield func(uint64, pageList) bool) {
		for rest := b; len(rest) > 0 && yield(rest[0], pageList(rest[2:][:rest[1]])); {
			rest = rest[2+rest[1]:]
		}
	}
}

// invert sorts the entries by word, and the words into buckets. It can be called once.
func (p *postings) invert() map[rune]bucket {
	names, sizes, total := make([]rune, len(p.words)), map[rune]uint32{}, uint32(0)
	for term := range p.words {
		if word := &p.words[term]; word.pages > 0 {
			names[term], word.latest = address(p.lex.TermText(text.Term(term)))
			sizes[names[term]] += 2 + word.pages
			total += 2 + word.pages
		}
	}
	p.lists = slices.Grow(p.lists[:0], int(total))[:total]
	buckets, start := make(map[rune]bucket, len(sizes)+1), uint32(0)
	for name, size := range sizes {
		buckets[name], sizes[name], start = p.lists[start:start+size], start, start+size
	}
	// From here on, latest is where a word's next entry goes, and pages is its last page.
	for term, word := range p.words {
		if word.pages > 0 {
			at := sizes[names[term]]
			p.lists[at], p.lists[at+1] = uint64(word.latest), uint64(word.pages)
			p.words[term], sizes[names[term]] = wordState{latest: at + 2}, at+2+word.pages
		}
	}
	first := uint32(0)
	for page, end := range p.ends {
		for _, entry := range p.entries[first:end] {
			word := &p.words[entry>>repeatBits]
			p.lists[word.latest] = uint64(uint32(page)-word.pages)<<repeatBits | uint64(entry&mostRepeats)
			*word = wordState{word.latest + 1, uint32(page)}
		}
		first = end
	}
	return buckets
}

const (
	bucketBits      = 12
	fingerprintBits = 28
)

// address gives the bucket of a word, and the fingerprint that tells it from the others there.
// In a script without spaces the bucket is the first character, so that this alone finds them all.
// Two words with one address only bring each other's pages in as candidates.
func address(word string) (bucket rune, fingerprint uint32) {
	hash := text.HashTerm(word)
	fingerprint = uint32(hash >> (64 - fingerprintBits))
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
