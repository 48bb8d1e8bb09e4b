package offline

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"dogear/internal/text"
)

// A long number or a code may be a passport, an account or a password that no rule has found. So
// it is a keyword only where the words around it say that it is something else.

const (
	// codeNouns are things whose number or code is no private matter.
	codeNouns = `order orders ordered ticket tickets case invoice booking reservation confirmation reference ref tracking parcel
		package shipment delivery rma return claim model error errors err errno exception bug issue version
		build kernel release firmware sku item product part receipt quote request pr commit promo coupon
		bestellung bestell auftrag auftrags rechnung rechnungs buchung buchungs sendung sendungs vorgang vorgangs artikel modell fehler flug referenz paket
		commande facture réservation dossier colis suivi modèle erreur vol référence article billet
		pedido factura reserva envío seguimiento modelo vuelo referencia incidencia caso encomenda fatura rastreio rastreamento erro voo protocolo chamado
		ordine fattura prenotazione spedizione modello errore volo pratica
		bestelling factuur boeking boekings reservering zending pakket fout foutmelding vlucht
		заказ заказа заявка заявки ошибка ошибки модель рейс zamówienie zamówienia sipariş pesanan resi
		주문 송장 운송장 예약 접수 모델 모델명 오류 에러 注文 予約 伝票 追跡 型番 エラー 订单 訂單 单号 單號 运单 工单 型号 错误 航班`
	// shortNouns are those whose codes are short: "port 8080", but "port 4155550132 to a new carrier".
	shortNouns, shortCode = "port status flight train", 6 // bytes
	// failures explain what follows the word "code": "it stops with code 4013".
	failures = "fails failed stops stopped exits exited quits crashes crashed dies died aborts aborted"
	// codePrefixes say what a code is when it begins with them, as a noun does: "INV-2024-0917", "RMA77310".
	codePrefixes = "inv ord tkt inc req ritm chg cve ora sqlstate aadsts"
	// numberWords may stand between such a noun and its code, also as its ending: "Bestellnummer".
	numberWords = "number numbers nummer numéro número numero номер nomor num no nr n id code código codice 번호 코드 番号 コード 号 號 码"
	// unitWords follow an amount.
	unitWords = "usd eur gbp chf euro euros dollar dollars pound pounds reais yen won rupees kr points miles km kg mb gb mah"
	// lookBack is the most words between a noun and its code.
	lookBack = 7
)

// The roles that a word has beside a code.
const (
	codeNoun = 1 + iota
	shortNoun
	failure
	codePrefix
	numberWord
	unitWord
)

var codeRoles = sync.OnceValue(func() map[string]int {
	roles := map[string]int{}
	for role, list := range [...]string{
		codeNoun: codeNouns, shortNoun: shortNouns, failure: failures, codePrefix: codePrefixes, numberWord: numberWords, unitWord: unitWords,
	} {
		for word := range strings.FieldsSeq(list) {
			roles[text.Fold(word)] = role
		}
	}
	return roles
})

func roleBesideCode(word string) int {
	word = text.Fold(word)
	if role, listed := codeRoles()[word]; listed {
		return role
	}
	for _, ending := range [...]string{"nummer", "nr", "code", "id", "번호", "코드", "番号", "コード"} {
		if noun, found := strings.CutSuffix(word, ending); found && codeRoles()[strings.TrimRight(noun, "-_")] == codeNoun {
			return codeNoun
		}
	}
	if first, _ := utf8.DecodeRuneInString(word); strings.ContainsRune("号號码", first) || strings.HasSuffix(word, "号") {
		return numberWord // a Chinese pair that overlaps one
	}
	return 0
}

// spelling is what the characters of a word with digits show.
type spelling struct {
	digits, longestRun int
	// switches counts the places where a letter and a digit meet.
	switches int
}

func spellingOf(word string) (s spelling) {
	run := 0
	for i := range len(word) {
		if !isDigit(word[i]) {
			run = 0
			continue
		}
		run++
		s.digits, s.longestRun = s.digits+1, max(s.longestRun, run)
		s.switches += int(bit(isLetter(byteAt(word, i-1))) + bit(isLetter(byteAt(word, i+1))))
	}
	return s
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 || b == '_' }

// The kinds of word with digits.
const (
	harmless = iota // a small number, a year, a version, a measure, a short name such as "PS5"
	nameLike        // "6600" or "ipw2200", which may name a product
	codeLike
)

func kindOfCode(word string) int {
	s := spellingOf(word)
	switch {
	case len(word) < 4, len(word) < 6 && s.switches > 0, strings.HasPrefix(word, "0x") && len(word) <= len("0x80070005"):
		return harmless
	case isDigit(word[0]) && word[len(word)-1] >= utf8.RuneSelf && s.digits < 9: // an amount with its unit: 15000원
		return harmless
	case s.switches == 0 && s.longestRun <= 3 && s.digits <= 6 && s.digits > 4 && !strings.ContainsAny(word, "/-") && word[0] != '0':
		return harmless // "12,500", "16.04.2"
	case s.digits == len(word)-1 && s.digits <= 7 && s.longestRun == s.digits-2 && word[0] != '0' && strings.ContainsAny(word[len(word)-3:][:1], ".,"):
		return harmless // "1299.00"
	case isDimensions(word):
		return harmless
	case s.digits > 4 || s.switches > 2 || s.switches == 2 && len(word) > 6:
		return codeLike
	case s.switches == 0 && len(word) > 10 && word[0]-'A' < 26 && word[1]-'a' < 26 && strings.Count(word, "-") > 1:
		return codeLike // "Kestrel-58-Lamp", as temporary passwords are made
	case s.digits == len(word) && !strings.HasPrefix(word, "19") && !strings.HasPrefix(word, "20"):
		return nameLike
	case s.switches > 0 && (len(word) > 5 && s.digits > 1 || len(word) > 10) && !isDigit(word[0]):
		return nameLike
	}
	return harmless
}

// isDimensions is true of "1024x768" and "90x200x25".
func isDimensions(word string) bool {
	sides := strings.Split(word, "x")
	return len(sides) > 1 && len(sides) <= 3 && !slices.ContainsFunc(sides, func(side string) bool {
		return side == "" || len(side) > 4 || strings.Trim(side, "0123456789") != ""
	})
}

// HasBareCode reports whether a keyword, which has these words, holds a long number or a code
// that neither the keyword nor the page explains.
func (c *Conversation) HasBareCode(page int, keyword string, words []text.Word) bool {
	for i, w := range words {
		if !w.Shape.Has(text.Digit) {
			continue
		}
		kind := kindOfCode(keyword[w.Start:w.End()])
		if kind != harmless && !isExplained(words, i, kind, func(int) string { return keyword }) && !c.pages[page].explains(w.Term, kind) {
			return true
		}
	}
	return false
}

// isBareCode is HasBareCode for one word of the page, which lies in source.
func (p *page) isBareCode(w text.Word, source string) bool {
	kind := kindOfCode(source[w.Start:w.End()])
	return kind != harmless && !p.explains(w.Term, kind)
}

func (p *page) explains(term text.Term, kind int) bool {
	for i := range p.words {
		if w := &p.words[i]; w.Term == term && w.HasTerm() && isExplained(p.words, i, kind, func(word int) string { return p.textOf(p.turnOf(word)) }) {
			return true
		}
	}
	return false
}

// isExplained judges the code at words[at]. sourceOf gives the text that a word lies in.
func isExplained(words []text.Word, at, kind int, sourceOf func(word int) string) bool {
	code, source := words[at], sourceOf(at)
	if isAmount(source, code) || namesItself(source[code.Start:code.End()]) {
		return true
	}
	if at+1 < len(words) && int(words[at+1].Start) == code.End()+1 {
		next := words[at+1]
		if roleBesideCode(sourceOf(at + 1)[next.Start:next.End()]) == unitWord || kind == nameLike && !next.Shape.Has(skipped|text.Capital|text.Digit) && code.Shape.Has(text.Numeral) {
			return true
		}
	}
	if kind == nameLike && at > 0 && words[at-1].End()+1 == int(code.Start) && introducesName(words[at-1], code) {
		return true
	}
	return isNamedBefore(words, at, sourceOf)
}

// isNamedBefore looks for a noun before the code at words[at]. It may end the turn before: "What is
// your order number?" Where nothing at all says whose number it is, "#" makes it an order's or a ticket's.
func isNamedBefore(words []text.Word, at int, sourceOf func(word int) string) bool {
	code, isCalledCode := words[at], false
	hasSign := code.Size <= shortCode && byteAt(sourceOf(at), int(code.Start)-1) == '#'
	for i := at - 1; i >= max(0, at-lookBack); i-- {
		w := words[i]
		if w.Shape.Has(text.Function) || w.IsPair() && w.IsSingle() {
			continue
		}
		switch role := roleBesideCode(sourceOf(i)[w.Start:w.End()]); {
		case role == codeNoun:
			return true
		case role == numberWord:
			isCalledCode, hasSign = true, false
		case !w.Shape.Has(skipped):
			return code.Size <= shortCode && (role == shortNoun || role == failure && isCalledCode)
		}
	}
	return hasSign
}

// namesItself is true of a code that begins with a noun or a known prefix.
func namesItself(code string) bool {
	prefix := code[:len(code)-len(strings.TrimLeftFunc(code, unicode.IsUpper))]
	role := codeRoles()[strings.ToLower(prefix)]
	return len(prefix) > 2 && (role == codeNoun || role == codePrefix)
}

// introducesName is true of the first word of "GeForce 6600" and of "my ipw2200".
func introducesName(before, code text.Word) bool {
	return classOf(before) == capitalised || before.Shape.Has(text.Determiner) && !code.Shape.Has(text.Numeral)
}

// isAmount reports whether a number has a currency or a unit attached.
func isAmount(source string, w text.Word) bool {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(source[:w.Start], " "))
	after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(source[w.End():], " "))
	return w.Shape.Has(text.Numeral) && (strings.ContainsRune(currencies, before) || strings.ContainsRune(currencies+"%円元", after))
}
