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
		`(?:(?:\p{Lu}\p{Ll}[\pL'’.]*|[NSEW]{1,2}\.?|` + ordinal + `) )+?(?:St|Dr|Drive|Way|Court|Ct|Ln|Place|Pl|Close|Square|Circle|Highway|Hwy|Gardens|Grove|Mews|Row|Walk)\b|` +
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
		Square Circle Highway Hwy Gardens Grove Mews Row Walk rue impasse allée chemin quai av bd place route`)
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
