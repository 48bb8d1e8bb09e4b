package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of RFC 5321, which also bound the work at each at sign.
const (
	longestMailbox = 64
	longestDomain  = 255
)

// atSign finds the e-mail address, or the password in a URL, whose at sign has a mark at i.
func (s *scan) atSign(i int) {
	switch {
	case s.text[i] == '@' && !s.urlPassword(i):
		s.email(i, i+1)
	case strings.HasPrefix(s.text[i:], "＠"):
		s.email(i, i+len("＠"))
	case at(s.text, i-1) == '%' && strings.HasPrefix(s.text[i:], "40"):
		s.email(i-1, i+2)
	}
}

// urlPassword reports whether the at sign at i follows a URL's user, and takes the password if any.
func (s *scan) urlPassword(i int) bool {
	before := tail(s.text[:i], longestDomain)
	before = before[strings.LastIndexAny(before, " \n\t\"<")+1:]
	scheme := strings.LastIndex(before, "://")
	if scheme < 0 {
		return false
	}
	userinfo := before[scheme+len("://"):]
	user, password, _ := strings.Cut(userinfo, ":")
	if port := strings.TrimLeft(password, "0123456789"); strings.ContainsAny(user, "/?") || oneOf(at(port, 0), "/?") {
		return false
	}
	if password != "" && maskLength(password) == 0 && !isPlaceholder(password) {
		s.add(i-len(password), i, labelPassword)
		if looksLikePassword(password) && s.kinds&Secrets != 0 {
			s.known.add(password, labelPassword)
		}
	} else if password == "" && len(user) >= 20 && looksRandom(user) {
		s.add(i-len(user), i, labelKey)
	}
	return true
}

// email takes the address around the at sign text[signStart:signEnd].
func (s *scan) email(signStart, signEnd int) {
	if oneOf(s.text[signStart], "[(") && at(s.text, signStart-1) == ' ' && at(s.text, signEnd) == ' ' {
		signStart, signEnd = signStart-1, signEnd+1
	}
	mailbox, domain := mailboxBefore(s.text[:signStart]), domainAt(s.text[signEnd:])
	end := signEnd + len(domain)
	remotePath := at(s.text, end) == ':' && (mailbox == "git" || oneOf(at(s.text, end+1), "/~"))
	if mailbox != "" && domain != "" && !remotePath {
		s.add(signStart-len(mailbox), end, labelEmail)
	}
}

func mailboxBefore(s string) string {
	start := len(s)
	for start > 0 && len(s)-start < longestMailbox {
		r, size := utf8.DecodeLastRuneInString(s[:start])
		if !inName(r) && !strings.ContainsRune("._%+-'", r) || isLetter(byte(r)) && at(s, start-2) == '\\' && startsWord(s, start) {
			break
		}
		start -= size
	}
	return strings.TrimLeft(s[start:], ".'-")
}

func inName(r rune) bool { return spacedLetter(r) || unicode.IsDigit(r) }

// domainAt is the longest name at the start of s that ends in a top-level domain.
func domainAt(s string) string {
	name := head(s, longestDomain)
	if end := strings.IndexFunc(name, func(r rune) bool { return !inName(r) && r != '.' && r != '-' }); end >= 0 {
		name = name[:end]
	}
	for {
		name = strings.TrimRight(name, "-")
		dot := strings.LastIndexByte(name, '.')
		if dot <= 0 {
			return ""
		}
		switch last := name[dot+1:]; last {
		case "png", "jpg", "jpeg", "gif", "svg", "webp", "service": // logo@2x.png, getty@tty1.service
			return ""
		default:
			if makeupOf(head(last, 4)).letters >= 2 && !isDigit(last[0]) {
				return name
			}
		}
		name = name[:dot]
	}
}
