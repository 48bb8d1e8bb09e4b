package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// street takes the address that has its first digit, or its postcode, at i. It returns the end, or 0.
// The patterns are slow, so a glance at the neighbouring words comes before each.
func (s *scan) street(i int) int {
	before, after := tail(s.text[:i], reach/2), head(s.text[i:], reach)
	if r, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " ")); unspaced(r) && s.asianAddress(i, before, after) > 0 {
		return s.last.End
	}
	if isLetter(at(s.text, i-1)) && !startsWord(s.text, i) {
		return s.lonePostcode(i)
	}
	digits := houseDigits(s.text, i)
	if digits == 0 {
		return 0
	}
	if strings.HasPrefix(after[digits:], "동") && s.koreanFlat(i, before, after) > 0 {
		return s.last.End
	}
	if digits == len("10003") && fits(tail(before, 4), " AA ") {
		if found := americanAddress().FindString(tail(s.text[:i], reach)); found != "" {
			s.add(i-len(found), runEnd(s.text, i, "-"), labelAddress)
			return s.last.End
		}
	}
	isPlace := strings.HasSuffix(before, " at ") || strings.HasSuffix(before, " to ") || fits(tail(before, 3), "9, ") && flatBefore().MatchString(before)
	if size := streetAfter(after, isPlace); size > 0 {
		return s.wholeAddress(i, i+size, false)
	}
	if size := streetBefore(before, after); size > 0 {
		if house := houseAlone().FindString(after); house != "" {
			isDoubtful := strings.HasSuffix(before, "platz ") || strings.HasSuffix(before, "tie ") // "Sitzplatz 3", "Garantie 24"
			return s.wholeAddress(i-size, i+len(house), isDoubtful)
		}
	}
	return 0
}

// houseDigits counts the digits at s[i:] if they could number a house, and are no amount or time.
func houseDigits(s string, i int) int {
	const most = 5
	end := i
	for isDigit(at(s, end)) && end-i <= most {
		end++
	}
	if end-i > most || !startsWord(s, i) || oneOf(at(s, i-1), "$:-/") || oneOf(at(s, end), ".:") && isDigit(at(s, end+1)) {
		return 0
	}
	return end - i
}

// wholeAddress adds the street and house text[start:end], with the flat before it and the town after.
func (s *scan) wholeAddress(start, end int, needsTown bool) int {
	var rest string
	if after := head(s.text[end:], reach); at(after, 0) == ',' || strings.ContainsAny(head(after, reach/3), "0123456789#") {
		rest = strings.TrimRight(restOfAddress().FindString(after), ".")
	}
	if _, last, _ := lastWord(s.text[start:end]); strings.HasPrefix(rest, ". ") && !isShortForStreet(last) {
		rest = "" // the next sentence
	}
	if rest == "" && needsTown {
		return 0
	}
	if flat := tail(s.text[:start], len("Apartment 1234, ")); hasDigit(tail(flat, 4)) || strings.HasSuffix(flat, "nit ") {
		start -= len(flatBefore().FindString(flat))
	}
	s.add(start, end+len(rest), labelAddress)
	s.suspectLocality(s.last.End)
	return s.last.End
}

func isShortForStreet(word string) bool {
	return slices.Contains([]string{"st", "rd", "ave", "blvd", "dr", "ct", "ln", "hwy", "pl"}, strings.ToLower(word))
}

// streetBefore gives the bytes at the end of before that name the street of the number after it.
func streetBefore(before, after string) int {
	var found []int
	if text := fromStreetWord(before); text != "" && !isUnit(pieceAt(after, runEnd(after, 0, ""), "").text) {
		before, found = text, streetFirst().FindStringSubmatchIndex(text)
	}
	if n := runEnd(after, 0, "/"); found == nil && oneOf(at(after, n), ",\r\n") && (isDigit(at(after, n+2)) || strings.HasPrefix(after[n:], ", col")) && houseAndTown().MatchString(after) && !namesReference(before) {
		found = namedStreet().FindStringSubmatchIndex(before)
	}
	if found == nil {
		return 0
	}
	return len(before) - found[2]
}

// streetAfter gives the bytes of the house number and street that s begins with, as "42 Wexford Lane"
// does, but not "3 blocks down the road" or "2 Hard Drive". isPlace says that "at", "to" or a flat came before.
func streetAfter(s string, isPlace bool) (size int) {
	const mostWords = 4
	number, rest, _ := strings.Cut(s, " ")
	isProper := true
	for n := 0; n < mostWords && rest != ""; n++ {
		end := runEnd(rest, 0, "")
		for isWordByte(at(rest, end)) {
			end++
		}
		word, class := rest[:end], streetWords[rest[:end]]
		if class&opensStreet != 0 && n < 2 {
			size = max(size, len(frenchStreet().FindString(s)))
		}
		isTitled := isUpper(rest[0]) && isLower(at(rest, 1))
		isSure := class&sureStreet != 0 || class&likelyStreet != 0 && isPlace
		isAlone := n == 0 && isPlace && isTitled && class == 0 && strings.HasSuffix(word, "way") // "Kingsway"
		if isAlone || n > 0 && (isSure || class&(likelyStreet|properStreet) != 0 && isProper && isTitled) {
			size = max(size, len(s)-len(rest)+end)
		}
		goesOn := at(rest, end) == ' ' || size == 0 && oneOf(at(rest, end), ".'-") || word == "bis" || word == "ter"
		if !goesOn || class&notInStreet != 0 || !isUpper(rest[0]) && (size > 0 || isUnit(word)) || !isWordByte(at(word, end-1)) {
			break
		}
		isProper = isProper && !isLower(rest[0]) && (end < 3 || word != strings.ToUpper(word))
		_, rest, _ = strings.Cut(rest, " ")
	}
	if size > 0 && houseAlone().FindString(number) != strings.TrimSuffix(number, ",") {
		return 0
	}
	return size
}

func (s *scan) lonePostcode(i int) int {
	start := i - 1
	if isLetter(at(s.text, start-1)) {
		start--
	}
	after := head(s.text[start:], len("SW1A 1AA "))
	if !startsWord(s.text, start) || at(s.text, runEnd(s.text, i, "")) != ' ' || !isDigit(at(s.text, runEnd(s.text, i, "")+1)) {
		return 0
	}
	code := lonePostcode().FindString(after)
	if code == "" || isUnit(tail(code, 2)) && !isUpper(code[0]) || strings.EqualFold(tail(code, 2), "GB") || strings.EqualFold(tail(code, 2), "TB") {
		return 0
	}
	before, from := tail(s.text[:start], reach/2), start
	if found := houseBeforePostcode().FindStringSubmatch(before); found != nil && sensesIn(found[1])&(links|leads|owns|joins|reference) == 0 {
		from -= len(found[1])
	} else if !isUpper(code[0]) { // it may be "rx580 8ghz"
		s.suspect(start, start+len(code))
		return 0
	}
	s.add(from, start+len(code), labelAddress)
	return s.last.End
}

// asianAddress takes an address of China, Japan or Korea, which runs from the city to the house.
func (s *scan) asianAddress(i int, before, after string) int {
	if !strings.ContainsFunc(tail(before, reach/3), isPlaceSuffix) {
		return 0
	}
	size := len(asianHouse().FindString(after))
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " ")); size == 0 && strings.ContainsRune("로길", last) {
		size = len(koreanHouse().FindString(after))
	}
	if size == 0 {
		return 0
	}
	street := asianStreet().FindString(before)
	if verb := strings.LastIndexAny(street, "是在到为為于於址"); verb >= 0 { // "地址是北京市…"
		street = street[verb+len("是"):]
	}
	if utf8.RuneCountInString(street) < 3 {
		return 0
	}
	s.add(i-len(street), i+size, labelAddress)
	if at(after, size) == ' ' { // the name of the building
		s.suspect(i+size, i+size+reach/6)
	}
	return s.last.End
}

// koreanFlat takes the numbers of a block and a flat, with the name of their estate.
func (s *scan) koreanFlat(i int, before, after string) int {
	size := len(koreanFlat().FindString(after))
	if size == 0 {
		return 0
	}
	start := i
	if estate := strings.TrimSuffix(before, " "); strings.HasSuffix(estate, "아파트") {
		start -= len(before) - strings.LastIndexAny(estate, " \n") - 1
	}
	s.add(start, i+size, labelAddress)
	return s.last.End
}

func isPlaceSuffix(r rune) bool {
	return slices.Contains([]rune{'市', '区', '區', '町', '村', '郡', '路', '街', '道', '巷', '弄', '로', '길', '동'}, r)
}

// isPostal is false if the "address" after before is that of a mailbox or a machine.
func isPostal(before string) bool {
	_, word, meaning := lastWord(tail(before, reach/4))
	return meaning&diverts == 0 && streetWords[word]&notPostal == 0
}

// looseAddress is a house number and a street in either order, or the names of a house and a place,
// and up to three short parts after commas.
var looseAddress = pattern(`^(?:` + properName + `, )?(?:` + house + `,?(?: ` + anyWord + `){2,3}|` + house + ` ` + capitalised + `|` + properName + `,? (?:n\.?º )?` + house + `(?: (?:in|em|en|à|a|te) ` + properName + `)?|lieu-dit ` + properName + `|` +
	capitalised + ` ` + properName + `, ` + properName + `)(?:, [\pL\d-]+(?: [\pL\d-]+){0,2}){0,3}(?:$|[.!;\r\n])`)

// announcedAddress takes an address with no known word for a street, if it fills the rest of the sentence.
func (s *scan) announcedAddress(i int) bool {
	near := head(s.text[i:], reach/2)
	digit := strings.IndexAny(near, "0123456789")
	if digit < 0 && !strings.Contains(near, ", ") || digit >= 0 && streetAfter(head(s.text[i+digit:], reach), false) > 0 { // street will take that one
		return false
	}
	for range 4 {
		p := pieceAt(s.text, i, "")
		if p.isSign() || p.sense()&(links|fills|leads|owns) != 0 || slices.Contains([]string{"op", "aan", "au", "à", "na", "em", "en"}, p.text) {
			i = p.next
			continue
		}
		address := strings.TrimRight(looseAddress().FindString(head(s.text[p.start:], reach)), ".!;\r\n")
		address = strings.TrimSuffix(strings.TrimSuffix(address, " please"), ",")
		_, second, _ := strings.Cut(address, " ")
		second, _, _ = strings.Cut(second, " ")
		all := sensesIn(address)
		if address == "" || isUnit(second) || all&(reference|diverts|joins|links|requests|phoneWord) != 0 || all&ordinary != 0 && !hasDigit(address) {
			if houseDigits(s.text, p.start) > 0 && !isUnit(pieceAt(s.text, p.next, "").text) {
				clause, _, _ := strings.Cut(head(s.text[p.start:], reach/4), ",")
				s.suspect(p.start, p.start+sentenceEnd(clause))
			}
			return false
		}
		s.add(p.start, p.start+len(address), labelAddress)
		return true
	}
	return false
}
