package offline

import (
	"strings"

	"dogear/internal/text"
)

// noteSecrets bars the words of each secret from the whole conversation, since the same value may
// stand elsewhere without the context that gave it away.
func (r *Conversation) noteSecrets(turn string, words []text.Word) {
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
func (r *Conversation) isSecret(term text.Term, upTo uint32) bool {
	at := r.stats[term].secretAt
	return r.firstSerial <= at && at <= upTo
}

func (r *Conversation) noteSpeaker(name string) {
	if name == "" {
		return
	}
	noted := &r.speakers[(7*len(name)+int(name[0])+3*int(name[len(name)-1]))%len(r.speakers)]
	if *noted == name {
		return
	}
	if *noted = name; isRoleName(name) {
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
func (r *Conversation) namesSpeaker(p *posting) bool {
	stat := &r.stats[p.term]
	return stat.speakerAt == r.firstSerial && (!stat.inTitle || p.shape.Has(text.Capital|text.Unspaced) || p.rarity > titleRarity)
}

// titleRarity is the most that a word of a speaker's name may have and still pass for an everyday one.
const titleRarity = 150
