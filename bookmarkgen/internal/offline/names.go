package offline

import "dogear/internal/text"

// mayBeName is true of a word with a capital or of no language. A name that is known but written
// small, as in "kevin: try this", counts only at the start of its sentence.
func mayBeName(w text.Word, isFirst bool) bool {
	return w.Shape.Has(text.Capital) || !w.Shape.Has(text.Unspaced) && (w.Rarity == text.MaxRarity || isFirst && w.Rarity > everydayRarity)
}

// isAddress reports whether the last of the words of a sentence so far is used as one uses a name.
func isAddress(source string, words []text.Word, isLast bool) bool {
	w := words[len(words)-1]
	before, closed := byteAt(source, int(w.Start)-1), closesAddress(source[w.End():])
	switch {
	case before == '@', before == '^', isHonorific(source[w.Start:w.End()]):
		return true
	case len(words) == 1:
		return closed
	}
	previous := words[len(words)-2]
	if w.Shape.Has(text.Capital) && isHonorific(source[previous.Start:previous.End()]) {
		return true
	}
	if isLast && byteAt(source, previous.End()) == ',' {
		return w.Shape.Has(text.Capital) && !previous.Shape.Has(text.Capital) || len(words) == 2
	}
	return len(words) <= 3 && previous.Shape.Has(text.Filler) && (closed || isLast)
}

// isName is true of a term that the page mostly uses to call someone, and more than once.
func (use *posting) isName() bool { return use.addresses > 1 && 2*uint16(use.addresses) > use.uses }

// closesAddress reports whether the text after a word parts it from the rest, as in "ann, ", "ann : " and "ann^^: ".
func closesAddress(rest string) bool {
	i := 0
	for i < len(rest) && (rest[i] == ' ' || rest[i] == '^' || rest[i] == '_') {
		i++
	}
	return byteAt(rest, i) == ':' || byteAt(rest, i) == ','
}

func isHonorific(word string) bool {
	switch word {
	case "Mr", "Mrs", "Ms", "Herr", "Herrn", "Frau", "Monsieur", "Madame", "Mme", "Meneer", "meneer", "heer", "Mevrouw", "mevrouw",
		"Señor", "señor", "Señora", "señora", "Senhor", "senhor", "Senhora", "senhora", "signor", "signora":
		return true
	}
	return false
}
