package secret

import "strings"

// vendorPrefixes begin the keys of well-known services; "eyJ" begins a JSON Web Token.
const vendorPrefixes = `sk- sk_ rk_live_ rk_test_ pk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt-
	xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp- AKIA ASIA AIza ya29. GOCSPX- hf_ gsk_ xai- pplx- r8_ nvapi-
	npm_ pypi- dckr_pat_ dop_v1_ doo_v1_ shpat_ shpss_ shpca_ sq0atp- sq0csp- SG. key- xkeysib- hvs. dapi lin_api_ ntn_
	sbp_ glsa_ sntrys_ PMAK- ATATT AGE-SECRET-KEY- eyJ hooks.slack.com/services/ discord.com/api/webhooks/`

// botToken takes a Telegram token, which is a bot's number, ":AA" and 33 more characters.
func (s *scan) botToken(start int) int {
	const secretLength = len(":AA") + 33
	rest := head(s.text[start:], 12+secretLength)
	number, token, _ := strings.Cut(rest, ":")
	if len(number) < 8 || makeupOf(number).digits < len(number) || !strings.HasPrefix(token, "AA") || runEnd(token, 0, "-_") < secretLength-3 {
		return 0
	}
	s.add(start, runEnd(s.text, start+len(number)+1, "-_"), labelKey)
	return s.last.End
}

// vendorKey takes the key whose prefix is text[start:body], if what follows could be one.
func (s *scan) vendorKey(start, body int) bool {
	const shortest, judged = 12, 80
	prefix, also := s.text[start:body], "-_"
	switch {
	case !startsWord(s.text, start):
		return false
	case prefix == "eyJ" || strings.HasSuffix(prefix, "."):
		also = "-_.="
	case strings.HasSuffix(prefix, "/"):
		also = "-_/"
	}
	sample := head(s.text[body:], judged)
	sample = sample[:runEnd(sample, 0, also)]
	if prefix == "AKIA" || prefix == "ASIA" {
		if len(sample) < 16 || runEnd(sample, 0, "") < 16 || sample != strings.ToUpper(sample) {
			return false
		}
	} else if len(sample) < shortest || !looksRandom(sample) || prefix == "key-" && len(sample) < 32 {
		return false
	}
	key := strings.TrimRight(s.text[start:runEnd(s.text, body, also)], ".")
	s.add(start, start+len(key), labelKey)
	return true
}

// looksRandom tells a key from a slug such as "sk-learn-tutorial-2": it has a long run
// without a joint, and that is not just a word.
func looksRandom(s string) bool {
	for i := 0; i < len(s); i++ {
		run := s[i:runEnd(s, i, "")]
		m := makeupOf(run)
		if len(run) >= 20 || len(run) >= 8 && (m.digits > 0 || m.innerCapitals > 1) {
			return true
		}
		i += len(run)
	}
	return false
}

// privateKey takes a PEM or PGP private key up to its last line, or all that follows if it was cut.
func (s *scan) privateKey(start int) bool {
	const dashes = "-----"
	title, _, _ := strings.Cut(head(s.text[start+len(dashes):], 64), dashes)
	if !strings.Contains(title, "PRIVATE KEY") {
		return false
	}
	end := len(s.text)
	if i := strings.Index(s.text[start:], dashes+"END"); i >= 0 {
		end = runEnd(s.text, start+i+len(dashes), " ")
		end = len(s.text) - len(strings.TrimLeft(s.text[end:], "-"))
	}
	s.add(start, end, labelKey)
	return true
}
