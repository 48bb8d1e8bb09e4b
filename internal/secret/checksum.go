package secret

import (
	"bytes"
	"slices"
	"strings"
)

// isCard needs an issuer's first digits, a length that it uses, and Luhn's check digit.
// A part of a longer run of digits must also be grouped as on a card.
func isCard(p prefix, whole bool) bool {
	d := p.digits
	if len(d) < 13 || len(d) > 19 || !whole && !p.sized("4444", "465", "464", "F", "G") || bytes.Contains(p.layout, []byte(".")) && !p.sized("4444", "465") {
		return false
	}
	issued := false
	switch d[0] {
	case '2':
		issued = len(d) == 16 && d[1] >= '2' && d[1] <= '7'
	case '3':
		issued = len(d) >= 14 && len(d) <= 16 && (len(d) != 15 || d[1] == '4' || d[1] == '7')
	case '4':
		issued = len(d) == 13 || len(d) == 16 || len(d) == 19
	case '5', '6':
		issued = len(d) >= 16
	}
	return issued && passesLuhn(d)
}

// isMistypedCard is true of sixteen digits of Visa or Mastercard that are grouped as on a card, or have an expiry date after them.
func (s *scan) isMistypedCard(p prefix) bool {
	return len(p.digits) == 16 && oneOf(p.digits[0], "45") && (p.sized("4444") || expiryAfter(s.text, p.end).text != "")
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, digit := range digits {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = value*2%10 + value/5
		}
		sum += value
	}
	return sum%10 == 0
}

// listedCard takes a card whose four groups are parted by commas, underscores or line breaks, which
// join no other number. It returns the end, or 0.
func (s *scan) listedCard(start int) int {
	for _, pattern := range [...]string{"9999, 9999, 9999, 9999", "9999,9999,9999,9999", "9999_9999_9999_9999", "9999\n9999\n9999\n9999"} {
		text := head(s.text[start:], len(pattern))
		if at(text, 4) != pattern[4] || !fits(text, pattern) || isAlnum(at(s.text, start+len(text))) {
			continue
		}
		digits := slices.DeleteFunc([]byte(text), func(c byte) bool { return !isDigit(c) })
		if isCard(prefix{digits: digits}, true) {
			s.add(start, start+len(text), labelCard)
			return s.last.End
		}
	}
	return 0
}

// cardDetails takes the expiry date and the unnamed CVV in "4111 1111 1111 1111, 12/27, 123".
func (s *scan) cardDetails(end int) {
	expiry := expiryAfter(s.text, end)
	if expiry.text == "" {
		return
	}
	s.add(expiry.start, expiry.end, labelExpiry)
	if code := pieceAt(s.text, expiry.next, ""); fits(code.text, "999", "9999") {
		s.add(code.start, code.end, labelCode)
	}
}

// expiryAfter gives the expiry date that follows a card which ends at i, or an empty piece.
func expiryAfter(s string, i int) piece {
	expiry := pieceAt(s, i+len(head(s[i:], 2))-len(strings.TrimLeft(head(s[i:], 2), ",;")), "")
	if strings.HasPrefix(strings.ToLower(expiry.text), "exp") {
		expiry = pieceAt(s, expiry.next, "")
	}
	if !fits(expiry.text, "99/99", "99/9999", "9/99") {
		return piece{}
	}
	return expiry
}

// formedID takes an Italian tax code or a British driving licence number whose first digit is at i.
func (s *scan) formedID(i int) {
	const length = 16
	start := runEnd(s.text, i, "") - length
	if start >= 0 && startsWord(s.text, start) && fits(s.text[start:start+length], "AAAAAA99A99A999A", "AAAAA999999AA9AA", "AAAAA999999A99AA") {
		s.add(start, start+length, labelID)
	}
}

// isNationalID knows the numbers whose punctuation gives them away: those of the United States
// (SSN), Brazil (CPF), Korea and Switzerland.
func isNationalID(p prefix) bool {
	switch string(p.layout) {
	case "3-2-4":
		return string(p.digits[:3]) != "000"
	case "3.3.3-2":
		return true
	case "6-7":
		return isMonthAndDay(p.digits[2:6]) && p.digits[6] >= '1' && p.digits[6] <= '8'
	case "3.4.4.2":
		return string(p.digits[:3]) == "756"
	}
	return false
}

func isMonthAndDay(d []byte) bool {
	month, day := (d[0]-'0')*10+d[1]-'0', (d[2]-'0')*10+d[3]-'0'
	return month >= 1 && month <= 12 && day >= 1 && day <= 31
}

// isCitizenID checks the birth date and the check character of a Chinese resident's number.
func isCitizenID(text string, p prefix) bool {
	check := byte(10)
	switch {
	case p.sized("I") && !isAlnum(at(text, p.end)):
		check = p.digits[17] - '0'
	case !p.sized("H") || at(text, p.end)|0x20 != 'x' || isAlnum(at(text, p.end+1)):
		return false
	}
	sum := 0
	for _, digit := range p.digits[:17] {
		sum = (sum + int(digit-'0')) * 2 % 11
	}
	century := string(p.digits[6:8])
	return (sum+int(check))%11 == 1 && (century == "19" || century == "20") && isMonthAndDay(p.digits[10:14])
}

// lettered takes an IBAN or a British National Insurance number whose first digit is at i.
// It returns the end, or 0.
func (s *scan) lettered(i int) int {
	start := i - 2
	if at(s.text, i-1) == ' ' {
		start--
	}
	if !isDigit(at(s.text, i+1)) || !isLetter(at(s.text, start)) || !isLetter(at(s.text, start+1)) || !startsWord(s.text, start) {
		return 0
	}
	if rest := s.text[i+2:]; at(rest, 0) == ':' || !hasDigit(head(rest, len(" NWBK 6016"))) { // "at 11:30", "at 11 in the morning"
		return 0
	}
	if n := ibanLength(s.text[start:]); n > 0 && (passesMod97(s.text[start:start+n]) || s.isMistypedIBAN(start, start+n)) {
		s.add(start, start+n, labelIBAN)
		return start + n
	}
	const insurance = "AA 99 99 99 A"
	if end := start + len(insurance); fits(head(s.text[start:], len(insurance)), insurance) && s.text[end-1] <= 'D' && !isAlnum(at(s.text, end)) {
		s.add(start, end, labelID)
		return end
	}
	return 0
}

// ibanLengths gives each country's code and the number of characters in its IBANs (ISO 13616).
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 " +
	"EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 " +
	"KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 " +
	"PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30"

// ibanLength is the length in bytes of the IBAN that s begins with, in any grouping, or 0. It may have a typing error.
func ibanLength(s string) int {
	country := [2]byte{s[0] &^ 0x20, s[1] &^ 0x20}
	entry := strings.Index(ibanLengths, string(country[:]))
	if entry < 0 {
		return 0
	}
	want, end := int(ibanLengths[entry+2]-'0')*10+int(ibanLengths[entry+3]-'0'), 0
	for range want {
		if joint, next := jointAt(s, end); joint == ' ' || joint == '-' {
			end = next
		}
		if !isAlnum(at(s, end)) {
			return 0
		}
		end++
	}
	if isAlnum(at(s, end)) || makeupOf(s[:end]).digits < want/2 {
		return 0
	}
	return end
}

// isMistypedIBAN tells one from a tracking number, and from "at 0151 2345678 after 5pm".
func (s *scan) isMistypedIBAN(start, end int) bool {
	text := s.text[start:end]
	return (text == strings.ToUpper(text) || !strings.Contains(text, " ")) && s.named(start) != reference
}

func passesMod97(iban string) bool {
	chars, rest := slices.DeleteFunc([]byte(iban), func(c byte) bool { return !isAlnum(c) }), 0
	for _, c := range slices.Concat(chars[4:], chars[:4]) {
		if isDigit(c) {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	return rest == 1
}
