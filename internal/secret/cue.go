package secret

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// topic is the sort of secret that a cue announces.
type topic uint8

const (
	aboutPassword topic = iota + 1
	aboutPhrase         // a password of several words
	aboutLogin          // a user's name and a password
	aboutCode           // a PIN, CVV or one-time code
	aboutSomeCode       // "the code", which is a secret only as six digits
	aboutKey
	aboutSomeKey // "key", which is a secret only when long
	aboutID
	vendorPrefix // not a word about a secret, but the start of one
	spelledAt    // "(at)" in an address
	armour       // the first line of a private key
)

func (t topic) label() string {
	switch t {
	case aboutPassword, aboutPhrase, aboutLogin:
		return labelPassword
	case aboutCode, aboutSomeCode:
		return labelCode
	case aboutID:
		return labelID
	}
	return labelKey
}

func (t topic) isCode() bool { return t.label() == labelCode }

// cueWords are separated by commas. A space also stands for a hyphen, an underscore or nothing.
//
//nolint:misspell // other languages, and common slips
func cueWords() map[topic]string {
	return map[topic]string{
		aboutPassword: "password,passwords,passwd,pwd,pass word,pass code,pasword,passowrd,pw ,pw:,pw=,pass:,pass=,pass is,my pass,psk," +
			"wifi key,passwort,kennwort,mot de passe,mdp,contraseña,contrasena,clave,senha,palavra passe,wachtwoord," +
			"lösenord,passord,adgangskode,salasana,hasło,heslo,jelszó,parola d'ordine,şifre,şifrem,kata sandi,mật khẩu," +
			"пароль,пароля,κωδικός πρόσβασης,סיסמה,كلمة المرور,كلمة السر,पासवर्ड,รหัสผ่าน," +
			"密码,密碼,口令,パスワード,비밀번호,비번,패스워드",
		aboutPhrase: "pass phrase,seed phrase,recovery phrase,secret phrase,mnemonic,security answer,maiden name",
		aboutCode: "pin,otp,totp,cvv,cvv2,cvc,cvc2,ccv,2fa,mfa,backup codes,recovery codes,security code,verification code," +
			"verification number,one time code,sms code,login code,sign in code,auth code,authentication code," +
			"authenticator code,access code,digit code,backup code,recovery code,reset code,unlock code,door code," +
			"gate code,alarm code,code we sent,code we just sent,code we texted,code you sent,code you texted," +
			"code i sent,code i just sent,code i got,code i received,code you received,code from the text," +
			"code from the sms,digits on the back,code on the back,geheimzahl,sicherheitscode,bestätigungscode," +
			"verifizierungscode,einmalcode,prüfnummer,prüfziffer,code de vérification,code de sécurité,code secret," +
			"code confidentiel,cryptogramme,código de verificación,código de seguridad,código de verificação," +
			"código de segurança,codice di verifica,codice di sicurezza,verificatiecode,пин,код подтверждения," +
			"код из смс,验证码,驗證碼,安全码,校验码,暗証番号,認証コード,確認コード,認証番号,セキュリティコード,인증번호,인증 코드",
		aboutSomeCode: "code,código,codice,код",
		aboutKey: "api key,access key,secret key,private key,account key,license key,licence key,product key," +
			"encryption key,signing key,subscription key,app key,auth key,token,secret,bearer,authorization: basic,authorization," +
			"session id,sig=,api schlüssel,clé api,clé d'api,токен,密钥,密鑰,令牌,apiキー,トークン,api 키,토큰",
		aboutSomeKey: "key",
		aboutLogin:   "login is,login:,login details,login with,log in with,logged in with,logging in with,sign in with,signed in with,credentials,creds,curl -u,--user",
		aboutID: "ssn,social security,national insurance,national id,passport,tax id,taxpayer id,driver's license," +
			"drivers license,driving licence,aadhaar,cpf,dni,steuer id,sécurité sociale,codice fiscale," +
			"身份证,身份證,护照号,マイナンバー,주민등록번호",
		spelledAt: "[at],(at)",
		armour:    "-----BEGIN",
	}
}

type cue struct {
	text  string
	topic topic
}

// mayEnd is a quick test of the last byte; spellings has listed the capitals outside ASCII.
func (c cue) mayEnd(last byte) bool { return last|0x20 == c.text[len(c.text)-1]|0x20 }

const cueSlotBits = 12

// cueTable finds every cue in one pass. Three bytes choose a slot, and the fourth a bit in it,
// so that most bytes cost one multiplication and one load.
type cueTable struct {
	fourth [1 << cueSlotBits]uint32
	cues   [1 << cueSlotBits][]cue // longest first
}

// slotOf hashes the low three bytes, ignoring ASCII case.
func slotOf(bytes uint32) uint32 { return (bytes | 0x202020) * 0x3779b100 >> (32 - cueSlotBits) }

var theCues = sync.OnceValue(func() *cueTable {
	table := new(cueTable)
	for about, words := range cueWords() {
		for word := range strings.SplitSeq(words, ",") {
			for _, spelling := range spellings(word) {
				table.insert(cue{spelling, about})
			}
		}
	}
	for prefix := range strings.FieldsSeq(vendorPrefixes) {
		table.insert(cue{prefix, vendorPrefix})
	}
	return table
})

// spellings lists the ways to join a cue's words, and the capitals that slotOf does not fold.
func spellings(word string) []string {
	all := []string{word}
	if strings.Contains(strings.TrimSpace(word), " ") {
		for _, joint := range []string{"", "-", "_"} {
			all = append(all, strings.ReplaceAll(word, " ", joint))
		}
	}
	if first, size := utf8.DecodeRuneInString(word); utf8.RuneCountInString(word) < len(word) {
		all = append(all, string(unicode.ToUpper(first))+word[size:], strings.ToUpper(word))
	}
	return all
}

func (t *cueTable) insert(c cue) {
	slot := slotOf(fourBytes(c.text, 0))
	if len(c.text) > 3 {
		t.fourth[slot] |= 1 << (c.text[3] % 32)
	} else {
		t.fourth[slot] = ^uint32(0)
	}
	place, found := slices.BinarySearchFunc(t.cues[slot], c, func(a, b cue) int { return strings.Compare(b.text, a.text) })
	if !found {
		t.cues[slot] = slices.Insert(t.cues[slot], place, c)
	}
}

func fourBytes(s string, i int) uint32 {
	return uint32(at(s, i)) | uint32(at(s, i+1))<<8 | uint32(at(s, i+2))<<16 | uint32(at(s, i+3))<<24
}

// next is the first place from i on where a cue may begin, or len(s). It tests eight places
// without a branch; BenchmarkFind times it.
func (t *cueTable) next(s string, i int) int {
	for padded := atLeastEight(s); i < len(s)-2; i += 8 {
		low, high := eightBytes(padded, i), eightBytes(padded, i+4)
		found := t.hit(low) | t.hit(low>>8)<<1 | t.hit(low>>16)<<2 | t.hit(low>>24)<<3 |
			t.hit(high)<<4 | t.hit(high>>8)<<5 | t.hit(high>>16)<<6 | t.hit(high>>24)<<7
		if found != 0 {
			return min(len(s), i+bits.TrailingZeros32(found))
		}
	}
	return len(s)
}

// hit is 1 if a cue may begin with the low four bytes.
func (t *cueTable) hit(bytes uint64) uint32 {
	return t.fourth[slotOf(uint32(bytes))] >> (bytes >> 24 % 32) & 1
}

// cues finds the secrets that a word announces or a prefix gives away.
func (s *scan) cues() {
	table := theCues()
	for i := table.next(s.text, 0); i < len(s.text); i = table.next(s.text, i+1) {
		if i >= s.last.Start && i < s.last.End {
			i = s.last.End - 1
			continue
		}
		for _, c := range table.cues[slotOf(fourBytes(s.text, i))] {
			if c.mayEnd(at(s.text, i+len(c.text)-1)) && s.follow(c, i) {
				i += len(c.text) - 1
				break
			}
		}
	}
}

// follow acts on c if it stands at start.
func (s *scan) follow(c cue, start int) bool {
	end := start + len(c.text)
	if end > len(s.text) {
		return false
	}
	switch word := s.text[start:end]; {
	case c.topic == vendorPrefix:
		return word == c.text && s.vendorKey(start, end)
	case c.topic == spelledAt:
		if strings.EqualFold(word, c.text) {
			s.email(start, end)
		}
		return false
	case c.topic == armour:
		return word == c.text && s.privateKey(start)
	case !strings.EqualFold(word, c.text) || !standsAlone(s.text, start, end) || inMask(s.text, start):
		return false
	case c.topic == aboutSomeCode:
		// Not "error code", "zip code" or "código postal".
		if _, before, meaning := lastWord(tail(s.text[:start], reach)); before != "" && meaning&fills == 0 || strings.HasPrefix(s.text[end:], " post") {
			return false
		}
	}
	s.announced(c.topic, start, start+len(strings.TrimRight(c.text, " :=")))
	return true
}

// standsAlone tells "pin" from "shopping". A long cue may end a compound, as in "PGPASSWORD" and
// "Routerpasswort", and any cue may be a part of a name in camel case.
func standsAlone(s string, start, end int) bool {
	const longCue = 8
	first, _ := utf8.DecodeRuneInString(s[start:])
	last, _ := utf8.DecodeLastRuneInString(s[:end])
	after, _ := utf8.DecodeRuneInString(s[end:])
	opens := unspaced(first) || end-start >= longCue || startsWord(s, start) || isUpper(s[start]) && isLower(s[start-1])
	closes := !spacedLetter(last) || !spacedLetter(after) || unicode.IsLower(last) && unicode.IsUpper(after)
	return opens && closes
}
