package secret

import (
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
	if isUpper(at(s.text, i-1)) {
		return s.lonePostcode(i)
	}
	digits := houseDigits(s.text, i)
	if digits == 0 {
		return 0
	}
	if digits == len("10003") && fits(tail(before, 4), " AA ") {
		if found := americanAddress().FindString(tail(s.text[:i], reach)); found != "" {
			s.add(i-len(found), runEnd(s.text, i, "-"), labelAddress)
			return s.last.End
		}
	}
	if hasNumberFirstWord(after[digits:]) {
		if found := numberFirst().FindString(after); namesStreet(found) {
			return s.wholeAddress(i, i+len(found), false)
		}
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
	if rest == "" && needsTown {
		return 0
	}
	if flat := tail(s.text[:start], len("Apartment 1234, ")); strings.ContainsAny(tail(flat, 4), "0123456789") || strings.HasSuffix(flat, "nit ") {
		start -= len(flatBefore().FindString(flat))
	}
	s.add(start, end+len(rest), labelAddress)
	return s.last.End
}

// streetBefore gives the bytes at the end of before that name the street of the number after it.
func streetBefore(before, after string) int {
	var found []int
	if text := fromStreetWord(before); text != "" && !isUnit(pieceAt(after, runEnd(after, 0, ""), "").text) {
		before, found = text, streetFirst().FindStringSubmatchIndex(text)
	}
	if n := runEnd(after, 0, ""); found == nil && oneOf(at(after, n), ",\r\n") && isDigit(at(after, n+2)) && houseAndTown().MatchString(after) && !namesReference(before) {
		found = namedStreet().FindStringSubmatchIndex(before)
	}
	if found == nil {
		return 0
	}
	return len(before) - found[2]
}

// namesStreet tells "42 Wexford Lane" from "3 blocks down the road" and "2 Hard Drive".
func namesStreet(s string) bool {
	words := strings.Fields(s)
	for _, word := range words[min(1, len(words)):max(len(words)-1, 0)] {
		if notInStreets[word] || isUnit(word) && !isUpper(word[0]) {
			return false
		}
	}
	return s != ""
}

var notInStreets = setOf(`a an the this that my your our on in at of off to by for from down up across and or is are more other same
	mile miles km block blocks feet foot floor hard flash disk thumb pen star lane way`)

func (s *scan) lonePostcode(i int) int {
	start := i - 1
	if isUpper(at(s.text, start-1)) {
		start--
	}
	after := head(s.text[start:], len("SW1A 1AA "))
	if !startsWord(s.text, start) || at(s.text, runEnd(s.text, i, "")) != ' ' || !isDigit(at(s.text, runEnd(s.text, i, "")+1)) {
		return 0
	}
	code := lonePostcode().FindString(after)
	if code == "" || strings.HasSuffix(code, "GB") || strings.HasSuffix(code, "TB") {
		return 0
	}
	s.add(start, start+len(code), labelAddress)
	return s.last.End
}

// asianAddress takes an address of China, Japan or Korea, which runs from the city to the house.
func (s *scan) asianAddress(i int, before, after string) int {
	if !strings.ContainsFunc(tail(before, reach/3), isPlaceSuffix) {
		return 0
	}
	size := len(asianHouse().FindString(after))
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " ")); size == 0 && strings.ContainsRune("로길", last) {
		size = len(after) - len(strings.TrimLeft(after, "0123456789"))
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
	return s.last.End
}

func isPlaceSuffix(r rune) bool {
	switch r {
	case '市', '区', '區', '町', '村', '郡', '路', '街', '道', '巷', '弄', '로', '길', '동':
		return true
	}
	return false
}

// isPostal is false if the "address" after before is that of a mailbox or a machine.
func isPostal(before string) bool {
	_, word, meaning := lastWord(tail(before, reach/4))
	return meaning&diverts == 0 && !notPostal[word]
}

var notPostal = setOf("ip ipv4 ipv6 mac web server gateway network dns inet memory hardware wallet broadcast static local to will")

// looseAddress is a house number and a street in either order, and up to three short parts after commas.
var looseAddress = pattern(`^(?:` + properName + `, )?(?:` + house + `,?(?: ` + anyWord + `){2,3}|` + house + ` ` + capitalised + `|` + properName + `,? ` + house + `)` +
	`(?:, [\pL\d-]+(?: [\pL\d-]+){0,2}){0,3}(?:$|[.!;\r\n])`)

// announcedAddress takes an address with no known word for a street, if it fills the rest of the sentence.
func (s *scan) announcedAddress(i int) bool {
	digit := strings.IndexAny(head(s.text[i:], reach/2), "0123456789")
	if digit < 0 || hasNumberFirstWord(head(s.text[i+digit:], reach)) { // street will take that one
		return false
	}
	for range 4 {
		p := pieceAt(s.text, i, "")
		if p.isSign() || p.sense()&(links|fills|leads|owns) != 0 {
			i = p.next
			continue
		}
		address := strings.TrimRight(looseAddress().FindString(head(s.text[p.start:], reach)), ".!;\r\n")
		_, second, _ := strings.Cut(address, " ")
		second, _, _ = strings.Cut(second, " ")
		if address == "" || isUnit(second) || sensesIn(address)&(reference|diverts|joins|links|requests|phoneWord) != 0 {
			return false
		}
		s.add(p.start, p.start+len(address), labelAddress)
		return true
	}
	return false
}
