package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The parts of the patterns below. They are only given short texts, and counted repeats would slow them.
const (
	house   = `\d{1,5}(?:[ /]?[A-Za-z]\b)?(?:[-/]\d{1,4}[A-Za-z]?)?`
	anyWord = `[\pL][\pL'’.-]*`
	// A full stop after any other word than these ends the sentence, and so the address.
	capitalised = `(?:(?:\p{Lu}|St[aeo]?|Dr|Mt|Ft|Av|Prof|Gen|Gral|Pres)\.[\pL'’.-]*|\p{Lu}[\pL'’-]*)`
	smallWord   = `(?:d[aeiou]|d[aeo]s|de[ilmnr]|della|l[ae]|l[ao]s|van|am|upon|on)`
	properName  = `(?:` + smallWord + ` |[dl]['’]|` + capitalised + ` )*` + capitalised
	anyPostcode = `(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}|\d{2,5}-\d{3,4}|\d{3} \d\d|\d{4,6})\b`
	flat        = `(?:,? (?:(?i:apt|apartment|apto|suite|ste|unit|flat|floor|piso|bât|lok|m|daire|кв|корп)\.? ?#?|# ?)(?:\d+[A-Za-z]?|[A-Z]\d*)\b|,? \d{1,2}\.?[ºª°] ?(?:(?i:esq|dto|izq|izda|dcha)\b\.?|[A-Z]\b)?)`
	comma       = `(?:,? |,?\r?\n| - )`
)

// The words for a street, by where they stand. Those called proper count only as written here.
const (
	afterHouse       = "rue impasse allée chemin quai avenue av. boulevard bd place route cours"
	beforeName       = "calle avenida avda. avda carrer paseo viale piazza rua travessa ulica ul. jalan jl. ул. улица проспект пр-т вул. пер. praça estrada rodovia aleja"
	properBeforeName = "Via Corso Plaza Av. C/ Alameda Camino Ronda Carretera Largo Vicolo al. os."
	afterName        = "utca út Sokak Sok. Sk. Caddesi Cad. улица проспект переулок шоссе бульвар"
	sureEndings      = "straße strasse gasse"
	likelyEndings    = "str. str straat gracht gatan vägen veien katu"
	properEndings    = "weg platz allee damm ufer laan plein kade gade vej gata tie dijk singel dreef burgwal steeg"
	loneEndings      = "Str. Weg Platz Allee"
)

func anyOf(words string) string {
	return "(?:" + strings.ReplaceAll(regexp.QuoteMeta(words), " ", "|") + ")"
}

// These match from a house number on, or up to one.
var (
	// "12 rue des Lilas"
	frenchStreet = pattern(`^` + house + `,? (?:bis,? |ter,? )?(?:(?i:` + anyOf(afterHouse) + `) ` + properName + `|(?:rue|avenue|impasse|allée) (?:` + smallWord + ` )*` + anyWord + `)`)
	// "Lindenstraße", "Berliner Str.", "Calle Mayor", "ул. Ленина, д.", "PO Box", "Carrera 15 #"
	streetFirst = pattern(`(?:^|[^\pL])(` +
		`\pL{3,}er str\.|(?:\p{Lu}\pL+er )?(?:[\pL-]*(?i:` + anyOf(sureEndings) + `)|[\pL-]{3,}` + anyOf(likelyEndings) + `|` +
		`\p{Lu}[\pL-]{2,}` + anyOf(properEndings) + `|(?:\pL+-)*` + anyOf(loneEndings) + `)|` +
		`(?:(?i:` + anyOf(beforeName) + `)|` + anyOf(properBeforeName) + `)(?: ?` + properName + `| ` + anyWord + `|\pL{3,})|in via ` + properName + `|` +
		properName + ` ` + anyOf(afterName) + `|(?i:` + anyOf(beforeName) + `|carrera) \d+[A-Z]? ?#|` +
		`(?i:p\.? ?o\.? box|postfach|postbus))` + `,? ?(?i:n\.?[º°or]\.?:? ?|д\. ?|дом |#)?$`)
	// "Am Markt" before "3, 24103 Kiel"
	namedStreet  = pattern(`(?:^|[^\pL])(` + properName + `) $`)
	houseAndTown = pattern(`^` + house + `(?:, |,?\r?\n)(?:\d{5}|\d{3} \d\d|\d\d-\d{3}|\d{4} ?[A-Z]{2}|colonia|col\.) \p{Lu}\p{Ll}`)
	houseAlone   = pattern(`^` + house + `\b`)
	// What may follow the street: a flat, and the town with its postcode before or after it.
	restOfAddress = pattern(`^(?: [NS][EW]\b)?(?:\.?` + flat + `)*(?:\.?(?:` + comma + properName + `)+` + comma + anyPostcode + `|` +
		`\.?` + comma + anyPostcode + `(?: ` + properName + `)?|, (?:colonia |col\. )?\p{Lu}\pL\pL+(?: \p{Lu}\pL+)?(?:, [A-Z]{2}\b)?)?`)
	flatBefore = pattern(`(?i:flat|apt\.?|apartment|unit|suite) \d+[A-Za-z]?,? $|[Uu]nit $`)
	// "901 Broadway, New York, NY" before a ZIP code
	americanAddress = pattern(`\b` + house + ` ` + properName + `(?:, ` + properName + `)+,? [A-Z]{2} $`)
	// "LS6 2QT", "K1A 0B1"
	lonePostcode = pattern(`^(?i:(?:[A-Z]{2}|[BEGLMNSW])\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b`)
	// "9 the maltings ely" before a postcode
	houseBeforePostcode = pattern(`(?:^|\s)(` + house + `(?:,? \pL[\pL'’-]*){2,5},? )$`)
	// "nummer 48" after a Dutch postcode
	houseAfterPostcode = pattern(`^,? (?i:(?:huis|haus|house )?(?:nummer|number|nr\.?)) ` + house + `\b`)

	asianStreet = pattern(`(?:[\p{Han}ヶケ]+[市区區町村郡](?:[\p{Han}\p{Katakana}]|[がの][丘岡台森原])*|\p{Han}{2,}[路街道巷弄]|` +
		`(?:\p{Hangul}+[시도구군] )+[\p{Hangul}\d]+[로길동] ?)$`)
	// "41, 302호" after the name of a road
	koreanHouse = pattern(`^\d+(?:,? (?:\d+동 ?)?\d+호)?`)
	// "래미안아파트 104동 1203호"
	koreanFlat = pattern(`^\d{1,4}동 ?\d{2,4}호`)
	asianHouse = pattern(`^(?:\pN+(?:丁目|番地?|[号號弄巷]|[-−－ー]\pN+|번?길 ?\pN+|번지)` +
		`(?:[-−－ー]?\pN+(?:号楼|号室|单元|番地?|[号號室楼樓栋层])?)*)` +
		`(?:[ 　][\p{Katakana}ー\p{Han}]*\p{Katakana}[\p{Katakana}ー\p{Han}]* ?\pN{3,4}(?:号室?)?)?`) // a building and its flat
)

func isWordByte(c byte) bool { return isLetter(c) || c >= utf8.RuneSelf }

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
		class := streetWords[word]
		if class&precedesHouse != 0 || n == 0 && len(word) > 5 && hasStreetEnding(word) {
			for range 3 {
				start = max(strings.LastIndexByte(s[:start], ' '), 0)
			}
			return s[start:]
		}
		if isLower(word[0]) && (class&notInStreet != 0 || n > 0) && (len(word) > longestSmallWord || !oneOf(word[0], "dl") && word != "n") {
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

var streetEndings = strings.Fields(sureEndings + " " + strings.ReplaceAll(likelyEndings, ".", "") + " " + properEndings)

// streetClass says what a word can be in an address.
type streetClass uint8

const (
	sureStreet    streetClass = 1 << iota // "road" ends a street's name
	likelyStreet                          // "drive" does so in a proper name, or where a place is expected
	properStreet                          // "Close" only in a proper name
	opensStreet                           // "rue" stands between the house and the name
	precedesHouse                         // streetFirst needs one such as "calle"
	notInStreet
	notPostal // "IP" makes an address another thing
)

// streetWords holds the letters that each word begins with: as they are, with a capital, and in capitals.
var streetWords = func() map[string]streetClass {
	all := map[string]streetClass{}
	for class, words := range map[streetClass]string{
		sureStreet:    "street road avenue boulevard lane crescent terrace parkway ave blvd rd",
		likelyStreet:  "way st dr drive court ct ln highway hwy gardens grove mews",
		properStreet:  "place pl close square circle row walk park hill trail parade rise loop quay pike wharf crossing plaza camino real alley expressway freeway turnpike",
		opensStreet:   afterHouse,
		precedesHouse: strings.Join([]string{beforeName, properBeforeName, afterName, sureEndings, loneEndings, "str via carrera box postfach postbus"}, " "),
		notInStreet: `a an the this that my your our on in at of off to by for from down up across and or is are more other same either one each any
			mile miles km block blocks feet foot floor hard flash disk thumb usb ssd gb tb external pen star lane way`,
		notPostal: "ip ipv4 ipv6 mac web server gateway network dns inet memory hardware wallet broadcast static local to will",
	} {
		for word := range strings.FieldsSeq(words) {
			word = word[:strings.IndexAny(word+".", "./-")]
			first, size := utf8.DecodeRuneInString(word)
			for _, spelling := range [...]string{word, string(unicode.ToUpper(first)) + word[size:], strings.ToUpper(word)} {
				all[spelling] |= class
			}
		}
	}
	return all
}()
