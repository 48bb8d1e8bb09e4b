package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The parts of the patterns below. They are only given short texts, and counted repeats would slow them.
const (
	house       = `\d{1,5}(?: ?[A-Za-z]\b)?(?:[-/]\d{1,4}[A-Za-z]?)?`
	anyWord     = `[\pL][\pL'’.-]*`
	capitalised = `\p{Lu}[\pL'’.-]*`
	ordinal     = `\d{1,3}(?:st|nd|rd|th)`
	smallWord   = `(?:d[aeiou]|d[aeo]s|de[ilr]|della|l[ae]|l[ao]s|van|am|upon|on)`
	properName  = `(?:` + smallWord + ` |[dl]['’]|` + capitalised + ` )*` + capitalised
	anyPostcode = `(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}|\d{2,5}-\d{3,4}|\d{3} \d\d|\d{4,6})\b`
	flat        = `(?:,? (?:(?i:apt|apartment|apto|suite|ste|unit|flat|floor|piso|bât|lok|m|daire|кв|корп)\.? ?#?|# ?)(?:\d+[A-Za-z]?|[A-Z]\d*)\b|,? \d{1,2}[ºª°] ?[A-Z]?)`
	comma       = `(?:,? |,?\r?\n| - )`
)

// These match from a house number on, or up to one.
var (
	// "42 Wexford Lane", "9 harbour view road", "12 rue des Lilas"
	numberFirst = pattern(`^` + house + `,? (?:` +
		`(?:(?:` + anyWord + `|` + ordinal + `) )+?(?i:street|road|avenue|boulevard|lane|crescent|terrace|parkway|ave|blvd|rd)\b|` +
		`(?:(?:\p{Lu}\p{Ll}[\pL'’.]*|[NSEW]{1,2}\.?|` + ordinal + `) )+?(?:St|Dr|Drive|Way|Court|Ct|Ln|Place|Pl|Close|Square|Circle|Highway|Hwy|Gardens|Grove|Mews|Row)\b|` +
		`(?:bis |ter )?(?:(?i:rue|impasse|allée|chemin|quai|avenue|av\.|boulevard|bd|place|route) ` + properName + `|rue (?:` + smallWord + ` )*` + anyWord + `))`)
	// "Lindenstraße", "Berliner Str.", "Calle Mayor", "ул. Ленина, д.", "PO Box"
	streetFirst = pattern(`(?:^|[^\pL])(` +
		`(?:\p{Lu}\pL+er )?(?:[\pL-]*(?i:straße|strasse|gasse)|[\pL-]{3,}(?:str\.|straat|gracht|gatan|vägen|veien|katu)|Str\.|` +
		`\p{Lu}[\pL-]{2,}(?:weg|platz|allee|damm|ufer|laan|plein|kade|gade|vej|gata|tie)|Weg|Platz|Allee)|` +
		`(?:(?i:calle|avenida|avda\.?|carrer|paseo|viale|piazza|rua|travessa|ulica|ul\.|jalan|jl\.|ул\.|улица|проспект|пр-т|вул\.)|Via|Corso|Plaza|Av\.|C/|Alameda) ?` +
		`(?:` + properName + `|` + anyWord + `)|` + properName + ` (?:utca|út|Sokak|Sok\.|Sk\.|Caddesi|Cad\.)|` +
		`(?i:p\.? ?o\.? box|postfach|postbus))` + `,? ?(?i:n[º°or]\.?:? ?|д\. ?|дом |#)?$`)
	// "Am Markt" before "3, 24103 Kiel"
	namedStreet  = pattern(`(?:^|[^\pL])(` + properName + `) $`)
	houseAndTown = pattern(`^` + house + `(?:, |,?\r?\n)(?:\d{5}|\d{3} \d\d|\d\d-\d{3}|\d{4} ?[A-Z]{2}) \p{Lu}\p{Ll}`)
	houseAlone   = pattern(`^` + house + `\b`)
	// What may follow the street: a flat, and the town with its postcode before or after it.
	restOfAddress = pattern(`^(?: [NS][EW]\b)?(?:\.?` + flat + `)*(?:\.?(?:` + comma + properName + `)+` + comma + anyPostcode + `|` +
		`\.?` + comma + anyPostcode + `(?: ` + properName + `)?|, \p{Lu}\pL\pL+(?: \p{Lu}\pL+)?(?:, [A-Z]{2}\b)?)?`)
	flatBefore = pattern(`(?i:flat|apt\.?|apartment|unit|suite) \d+[A-Za-z]?,? $|[Uu]nit $`)
	// "901 Broadway, New York, NY" before a ZIP code
	americanAddress = pattern(`\b` + house + ` ` + properName + `(?:, ` + properName + `)+,? [A-Z]{2} $`)
	// "LS6 2QT", "K1A 0B1"
	lonePostcode = pattern(`^(?:(?:[A-Z]{2}|[BEGLMNSW])\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b`)

	asianStreet = pattern(`(?:[\p{Han}ヶケ]+[市区區町村郡][\p{Han}\p{Katakana}]*|\p{Han}{2,}[路街道巷弄]|` +
		`(?:\p{Hangul}+[시도구군] )+[\p{Hangul}\d]+[로길동] ?)$`)
	asianHouse = pattern(`^(?:\pN+(?:丁目|番地?|[号號弄巷]|[-−－ー]\pN+|번길 ?\pN+|번지)` +
		`(?:[-−－ー]?\pN+(?:号楼|号室|单元|番地?|[号號室楼樓栋层])?)*)`)
)

// street takes the address whose house number begins at i, and returns its end, or 0. The patterns
// are slow, so a glance at the neighbouring words comes first.
func (s *scan) street(i int) int {
	before, after := tail(s.text[:i], reach/2), head(s.text[i:], reach)
	if r, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " ")); unspaced(r) {
		if end := s.asianAddress(i, before, after); end > 0 {
			return end
		}
	}
	if isUpper(at(s.text, i-1)) {
		return s.lonePostcode(i)
	}
	digits := 0
	for isDigit(at(after, digits)) {
		digits++
	}
	if digits == 0 || digits > 5 || !startsWord(s.text, i) || oneOf(at(s.text, i-1), "$:-/") || oneOf(at(after, digits), ".:") && isDigit(at(after, digits+1)) {
		return 0
	}
	if digits == 5 && isUpper(at(s.text, i-2)) && isUpper(at(s.text, i-3)) && at(s.text, i-4) == ' ' {
		if found := americanAddress().FindString(tail(s.text[:i], reach)); found != "" {
			s.add(i-len(found), runEnd(s.text, i, "-"), labelAddress)
			return s.last.End
		}
	}
	start, end := i, 0
	if hasNumberFirstWord(after[digits:]) {
		if found := numberFirst().FindString(after); namesStreet(found) {
			end = len(found)
		}
	}
	if end == 0 {
		if size := streetBefore(before, after); size > 0 {
			start, end = i-size, len(houseAlone().FindString(after))
		}
	}
	if end == 0 {
		return 0
	}
	end += i
	var rest string
	if after := head(s.text[end:], reach); at(after, 0) == ',' || strings.ContainsAny(head(after, reach/3), "0123456789#") {
		rest = strings.TrimRight(restOfAddress().FindString(after), ".")
	}
	if rest == "" && (strings.HasSuffix(before, "platz ") || strings.HasSuffix(before, "tie ")) { // "Sitzplatz 3", "Garantie 24"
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

func isWordByte(c byte) bool { return isLetter(c) || c >= utf8.RuneSelf }

// hasNumberFirstWord looks among the words after a number for one that numberFirst needs.
func hasNumberFirstWord(s string) bool {
	const mostWords = 4
	for i, n := 0, 0; i < len(s) && n < mostWords && s[i] != '?' && s[i] != '\n'; i++ {
		start := i
		for isWordByte(at(s, i)) {
			i++
		}
		if i > start {
			if numberFirstWords[s[start:i]] {
				return true
			}
			n++
		}
	}
	return false
}

// fromStreetWord looks among the words before a number for one that streetFirst needs. It gives the
// end of s from two words before that one, or "". Only the words of a name may come between.
func fromStreetWord(s string) string {
	const mostWords, longestSmallWord = 5, len("della")
	for end, n := len(s), 0; end > 0 && n < mostWords; end-- {
		start := end
		for isWordByte(at(s, start-1)) {
			start--
		}
		word := s[start:end]
		if word == "" {
			continue
		}
		if streetFirstWords[word] || n == 0 && len(word) > 5 && hasStreetEnding(word) {
			for range 3 {
				start = max(strings.LastIndexByte(s[:start], ' '), 0)
			}
			return s[start:]
		}
		if n > 0 && isLower(word[0]) && (len(word) > longestSmallWord || !oneOf(word[0], "dl")) {
			break
		}
		end, n = start, n+1
	}
	return ""
}

func hasStreetEnding(word string) bool {
	last := word[len(word)-1]
	return slices.ContainsFunc(streetEndings, func(ending string) bool { return ending[len(ending)-1] == last && strings.HasSuffix(word, ending) })
}

var (
	streetEndings = strings.Fields("straße strasse gasse str straat gracht gatan vägen veien katu weg platz allee damm ufer laan plein kade gade vej gata tie")

	numberFirstWords = setOf(`street road avenue boulevard lane crescent terrace parkway ave blvd rd St Dr Drive Way Court Ct Ln Place Pl Close
		Square Circle Highway Hwy Gardens Grove Mews Row rue impasse allée chemin quai av bd place route`)
	streetFirstWords = setOf(`Straße Strasse C Str Weg Platz Allee Gasse calle avenida avda carrer paseo viale piazza rua travessa ulica ul jalan jl ул улица
		проспект пр вул Via Corso Plaza Av Alameda utca út Sokak Sok Sk Caddesi Cad box postfach postbus`)
)

// setOf holds each word as it is, with a capital, and in capitals.
func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		first, size := utf8.DecodeRuneInString(word)
		set[word], set[string(unicode.ToUpper(first))+word[size:]], set[strings.ToUpper(word)] = true, true, true
	}
	return set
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
