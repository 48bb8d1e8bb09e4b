package secret

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// sense says what a word tells about a value near it.
type sense uint32

const (
	links   sense = 1 << iota // "is": a value may follow
	leads                     // "to": a value may follow, if it looks like one
	fills                     // "new", "number": says nothing by itself
	changes                   // "reset": keeps the cue in force for a later "to"
	adverb                    // "now": may stand between "is" and the value
	owns                      // "for": what follows says whose secret it is
	towards                   // "to": either that, or it leads
	yours
	owners    // "my", which makes a bare "number" a phone number
	joins     // "and"
	ordinary  // "wrong": not a password
	reference // "order": the value that follows is no secret
	diverts   // "username", "error": the value that follows is not the one announced
	requests  // "please"
	phoneWord
	cardWord
	serves // "as": the value before it serves as the secret
	prices // "cost": an amount follows
	guards // "texted", "gate": a code near it is a secret
	gives  // "typed", "use": the writer is giving a value
	person // "I", the German "habe", or the "that" of "the password that I use"
	counts // "number": a value may follow, whatever came before
)

func wordSenses() map[sense]string {
	return map[sense]string{
		links: `is was are 's ’s it's its it’s thats be ist lautet war es era est c'est è é e' är jest это adalah says shows reads là 是 为 為 は 는 은 คือ
			: = := => -> ：`,
		leads: `to as from use using try tried typed entered with or still now zu auf por - – — 成 が を 改 를 을`,
		fills: `probably definitely mother's me us my your the a an our his her their this that new old current temporary temp one other just got here here's
			that's ok okay sure yes yeah yep oh um hmm so well think i believe should would will it please thanks thank you
			number numbers no nr num id code # again actually then mein meine das der die ja neues nummer mi el la sí
			nueva número numero mon le oui nouveau numéro o meu minha sim il mio mia ihr ihre dein su tu votre ton sua seu ваш den мой да номер серия 号 番号 번호`,
		changes: `has have been changed reset set updated switched geändert`,
		adverb:  `now still just actually probably definitely always immer jetzt bien toujours siempre sempre altijd`,
		owns:    `for of on at in für de du del para pour`,
		owners:  `my his her their meine mon mi meu mio`,
		towards: `to`,
		yours:   `your ihr ihre dein su tu votre ton sua seu ваш 您的 你的`,
		joins:   `and but or so if though because und aber maar y pero et mais e ma и но 和 と & /`,
		ordinary: `wrong incorrect invalid correct right fine good bad weak strong long short simple easy hard secure insecure
			safe unsafe same different blank empty null none nil true false undefined string str text not never always also
			too very only case sensitive case-sensitive valid unknown lost forgotten forgot gone stolen broken set reset sent
			shown hidden known written given kept optional mandatory necessary available unavailable visible due out up
			down off over there what which where when why how who whatever something nothing anything everything at by about
			all any some more less like no nope can can't cannot don't doesn't isn't won't didn't dont cant do does did have has
			had need needs must may might could work works we they he she me us them mine yours sorry hello hi hey wait done
			great cool perfect alright bye help ready active inactive private public secret personal important unique random
			default complex plain plaintext clear useless enough already below above inside somewhere root sudo login
			1password lastpass keepass sha1 sha256 sha512 md5 base64 wpa2 wpa3 ipv6 utf-8
			refund cancel agent human operator stop later confidential taken free setup password passwd pass pwd required unchanged okay maybe dunno idk lol huh nah user
			falsch richtig korrekt ungültig abgelaufen nicht weg vergessen gesperrt sicher leer nein danke bitte
			incorrecta incorrecto correcta inválida errónea segura caducada importante gracias faux incorrecte invalide
			expiré oublié bloqué perdu bon non merci sbagliata errata scaduta corretta grazie errada incorreta correta antiga antigua recusada rechazada rejeitada bloqueada larga corta
			refusé rejeté essayé ancien alt oud goed juist geblokkeerd geweigerd nichts etwas dasselbe rien nada algo niets iets
			expirada não obrigado obrigada fout onjuist verlopen kwijt vergeten неверный неправильный нет спасибо`,
		reference: `order orders ticket invoice tracking reference ref booking reservation confirmation case serial sku isbn imei
			transaction receipt shipment parcel package rma po item part model version build bug issue policy claim
			customer member membership awb waybill ean upc barcode timestamp amount total balance zip postcode flight flug vol vuelo voo volo vlucht
			art artikel artikelnummer bestellung bestellnummer auftrag auftragsnummer rechnung rechnungsnummer sendungsnummer kundennummer pedido factura
			seguimiento commande facture suivi ordine fattura fatura encomenda bestelnummer заказ заказа счёт
			订单 訂單 单号 單號 发票 编号 快递 工单 注文 伝票 請求書 追跡 予約番号 주문 송장 운송장`,
		diverts: `account acct username user name email e-mail mail login link url page error errors file length prompt manager hint limit requirements rules complexity
			ssid network promo coupon discount voucher benutzername usuario identifiant fehler fehlermeldung fehlercode erreur erro errore foutmelding foutcode 用户名 账号 错误 ユーザー エラー 오류 에러`,
		requests: `please what what's provide enter tell send give share confirm type read need have know verify bitte wie cuál quel qual
			请 什么 多少 ください 教えて 알려 입력`,
		phoneWord: `phone telephone tel mobile cell cellphone fax call called calling ring text dial reach contact whatsapp sms
			landline hotline callback ph telefon telefonnummer handy handynummer rufnummer mobil anrufen erreichbar erreichen
			teléfono telefono móvil celular llamar llámame llame téléphone tél portable appeler appelez joindre cellulare
			zap whats telefone telemóvel telefoon telefoonnummer телефон телефона тел هاتف هاتفي
			电话 電話 手机 手機 联系 聯絡 致电 拨打 携帯 連絡先 전화 휴대폰 핸드폰 연락처`,
		gives: `use used using typed type typing entered entering keyed toets accept accepts rejects put chose picked eingegeben eingetippt benutze verwende nehme gewählt
			tape tapé saisi saisis mets mis utilise j'utilise choisi puse pongo puesto uso usé escribí elegí
			coloquei coloco digitei digito usei escolhi pus vul gebruik ingevuld ingetypt ingetoetst intoetste typ messo inserito metto`,
		person: `i ich je yo eu ik io that which que che dat habe hab heb j'ai`,
		counts: `number nummer numéro número numero`,
		serves: `as als comme como`,
		prices: `cost costs price paid pay charged fee premium worth has kostet coûte cuesta`,
		guards: `sms text texted texting emailed received gate door entry entrance buzzer garage safe lock padlock alarm intercom
			erhalten bekommen tür reçu porte portail llegó recibí recibido puerta recebi recebido chegou ricevuto ontvangen deur dostałem dostałam смс пришел пришёл домофона`,
		cardWord: `card visa mastercard amex cc karte kreditkarte kartennummer kreditkartennummer tarjeta carte carta cartão
			карта карты 卡号 卡號 信用卡 银行卡 カード 카드`,
	}
}

var theSenses = sync.OnceValue(func() map[string]sense {
	senses := map[string]sense{}
	for meaning, words := range wordSenses() {
		for word := range strings.FieldsSeq(words) {
			senses[word] |= meaning
		}
	}
	return senses
})

// senseOf looks up one word, whatever its case.
func senseOf(word string) sense {
	const longestWord = 24
	if len(word) > longestWord {
		return 0
	}
	lower := make([]byte, 0, 3*longestWord)
	for _, r := range word {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	return theSenses()[string(lower)]
}

// lastWord returns the sense of the last word of s, and what stands before it. In a script without
// spaces, that is the longest known word that s ends in, or else one character, which only fills.
func lastWord(s string) (rest, word string, meaning sense) {
	const longestUnspaced = 4
	s = strings.TrimRightFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if r, size := utf8.DecodeLastRuneInString(s); unspaced(r) {
		for n := longestUnspaced; n > 0; n-- {
			word = tail(s, n*size)
			if meaning = theSenses()[word]; meaning != 0 {
				return s[:len(s)-len(word)], word, meaning
			}
		}
		return s[:len(s)-size], word, fills
	}
	rest = s
	for isLower(at(rest, len(rest)-1)) {
		rest = rest[:len(rest)-1]
	}
	for rest != "" {
		r, size := utf8.DecodeLastRuneInString(rest)
		if !inName(r) && (r != '\'' || !isLetter(at(rest, len(rest)-2))) {
			break
		}
		rest = rest[:len(rest)-size]
		if unicode.IsUpper(r) && isLower(at(rest, len(rest)-1)) && isLower(at(s, len(rest)+1)) && senseOf(s[len(rest):]) != 0 {
			break // the last part of "phoneNumber"
		}
	}
	if strings.HasSuffix(rest, "[") { // a mask, whose label is not the speaker's word
		return rest, s[len(rest):], 0
	}
	return rest, s[len(rest):], senseOf(s[len(rest):])
}

// sensesIn is the union of the senses of the words of s.
func sensesIn(s string) (all sense) {
	for s != "" {
		var meaning sense
		s, _, meaning = lastWord(s)
		all |= meaning
	}
	return all
}

// reach is how far, in bytes, a word bears on a value.
const reach = 120

// sentenceEnd is the length of the first sentence of s, with its closing mark.
func sentenceEnd(s string) int {
	for i, r := range s {
		switch r {
		case '。', '？', '！':
			return i + len("。")
		case '.', '?', '!':
			if oneOf(at(s, i+1), " \n") && !abbreviated(s[:i]) {
				return i + 1
			}
		}
	}
	return len(s)
}

func abbreviated(s string) bool {
	_, word, _ := lastWord(tail(s, 8))
	for _, short := range [...]string{"no", "nr", "ref", "tel", "tél", "ph", "num", "acct", "exp", "geb"} {
		if strings.EqualFold(word, short) {
			return strings.HasSuffix(s, word)
		}
	}
	return false
}

// lastSentence is the unfinished sentence that s ends in, as far as reach.
func lastSentence(s string) string {
	s = tail(s, reach)
	for end := sentenceEnd(s); end < len(s); end = sentenceEnd(s) {
		s = s[end:]
	}
	return s
}
