package text

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	porter "github.com/blevesearch/snowballstem/english"
	"pgregory.net/rapid"

	"dogear/internal/proptest"
)

// anyText mixes scripts, joints, contractions and arbitrary characters.
func anyText() *rapid.Generator[string] {
	pieces := strings.Split("the|Dogs|running|don't|John’s|I'LL|ERR_42|a/b.txt|plug-in|plug-ins|1,500|$|%|Kraków|ÉTÉ|l'hôtel|花生|过敏|。|ラーメン|食べ物|は|ถั่ว|ของ|한국어|충전기를|이|ｶﾞ|ﾞ|والفاتورة|ـ|1.499|,00|٣|नमस्ते|😀| | | |  |\t|\n|\r\n|.|-|'|/|12345|HTTPServer", "|")
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.StringN(1, 3, -1))
	return rapid.Map(rapid.SliceOfN(piece, 0, 40), func(parts []string) string { return strings.Join(parts, "") })
}

func textsOf(l *Lexicon, terms []Term) []string {
	texts := []string{}
	for _, term := range terms {
		texts = append(texts, l.TermText(term))
	}
	return texts
}

func TestSearchTerms(t *testing.T) {
	for s, want := range map[string]string{
		"The dogs were RUNNING to John's house": "dog run john hous",
		"I don't know Don, Will or May":         "know don will may",
		"ERR_42 in a/b.txt costs $1,500":        "err 42 b txt cost 1500",
		"Straße STRASSE ＡＢＣ Krako\u0301w":       "strass strass abc krakow",
		"l'hôtel":                               "l hotel",
		"花生过敏，猫":                                "花生 生过 过敏 敏 猫",
		"iPhone用ケース":                            "iphon 用ケ ケー ース ス",
		"猫がすきです。りんごを買う":                         "猫が がす すき きで です りん んご ごを 買う",
		"ถั่ว":                                  "ถั ั่ ่ว ว",
		"… 😀 \x00":                              "",
	} {
		l := NewLexicon()
		if got := strings.Join(textsOf(l, l.AppendTerms(nil, s)), " "); got != want {
			t.Errorf("%q gave %q, want %q", s, got, want)
		}
	}
}

func TestScanFindsWholeWords(t *testing.T) {
	for s, want := range map[string]string{
		"Thanks! Maybe v2.6.3 broke.Next week": "v2.6.3 broke Next week",
		"夏休みに好きな食べ物はラーメンだと思う":                  "夏休み 食べ物 ラーメン",
		"ฉันแพ้ถั่วลิสงและพัสดุของฉันไม่ถึงเชียงใหม่": "แพ้ถั่วลิสง พัสดุ เชียงใหม่",
	} {
		var got []string
		for _, w := range NewLexicon().Scan(nil, s) {
			if !w.Shape.Has(Function | Filler) {
				got = append(got, s[w.Start:w.End()])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, want %q", s, got, want)
		}
	}
}

func TestEveryWayToTermsAgreesWhateverCameBefore(t *testing.T) {
	used := NewLexicon()
	proptest.Check(t, func(t *rapid.T) {
		s := anyText().Draw(t, "text")
		fresh := NewLexicon()
		want := textsOf(fresh, fresh.AppendTerms(nil, s))
		var located []Term
		for at := range used.Locate(s) {
			located = append(located, at.Term)
			if term := used.TermText(at.Term); term == "" || !utf8.ValidString(term) {
				t.Fatalf("the term %q is no text", term)
			}
			if own := used.AppendTerms(nil, s[at.Start:at.End]); !slices.Contains(own, at.Term) {
				t.Fatalf("%q is not where %q came from", s[at.Start:at.End], used.TermText(at.Term))
			}
		}
		scanned := used.AppendWordTerms(nil, used.Scan(nil, s), s)
		for _, terms := range [][]Term{located, scanned, used.AppendTerms(nil, s)} {
			if got := textsOf(used, terms); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func TestCompoundsWithTheSameStemsKeepTheirOwnParts(t *testing.T) {
	l := NewLexicon()
	if got := strings.Join(textsOf(l, l.AppendTerms(nil, "plug-in plug-ins plug-in")), " "); got != "plug plug in plug" {
		t.Error(got)
	}
}

func TestLongTextKeepsEveryTerm(t *testing.T) {
	var long strings.Builder
	var want []string
	for i := range 40_000 {
		fmt.Fprintf(&long, "code%d。", i)
		want = append(want, fmt.Sprint("code", i))
	}
	l := NewLexicon()
	if got := textsOf(l, l.AppendTerms(nil, long.String())); !slices.Equal(got, want) {
		t.Errorf("got %d terms, want %d", len(got), len(want))
	}
	if got := strings.Join(textsOf(l, l.AppendTerms(nil, strings.Repeat("7", 1000))), ""); len(got) != 1000 {
		t.Errorf("a word of 1000 digits left %d", len(got))
	}
}

func TestOnlyWordsWithAnEnglishEndingNeedTheStemmer(t *testing.T) {
	for rank := range uint(50_000) {
		token, _ := longPieces().Decode([]uint{rank})
		if word := Fold(strings.TrimSpace(token)); len(word) > 2 && !strings.Contains(word, "'") && !hasEnglishEnding(word) {
			env := snowballstem.NewEnv(word)
			if porter.Stem(env); env.Current() != word {
				t.Errorf("%q has the stem %q", word, env.Current())
			}
		}
	}
}

func TestRarityOrdersWords(t *testing.T) {
	words := NewLexicon().Scan(nil, "time budget peanut levothyroxine")
	for i := range words[1:] {
		if words[i].Rarity >= words[i+1].Rarity {
			t.Errorf("word %d is no commoner than the next: %v", i, words)
		}
	}
}

func TestCountTokensEqualsTheCodec(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		// The codec miscounts DEL, and blanks between line ends, so those are in the test below.
		s := strings.NewReplacer("\n", "\nx", "\r", "\rx", "\x7f", "").Replace(anyText().Draw(t, "text"))
		if want, _ := longPieces().Count(s); CountTokens(s) != want {
			t.Fatalf("%q has %d tokens, want %d", s, CountTokens(s), want)
		}
	})
}

// The counts are those of OpenAI's tiktoken.
func TestCountTokens(t *testing.T) {
	for s, want := range map[string]int{
		"":                             0,
		"[p3: peanut allergy, budget]": 8,
		"a\n \n\n  b":                  4,
		"\x7f":                         1,
		strings.Repeat("ab", 100):      50,
	} {
		if got := CountTokens(s); got != want {
			t.Errorf("%q has %d tokens, want %d", s, got, want)
		}
	}
}

func TestEveryGroupOfDigitsIsAToken(t *testing.T) {
	for n := range 1000 {
		for _, group := range []string{fmt.Sprintf("%03d", n), fmt.Sprintf("%02d", n%100)} {
			if o200k().rank(group) == noRank {
				t.Errorf("%s is no token", group)
			}
		}
	}
}

func TestLog2(t *testing.T) {
	for _, n := range []uint32{1, 2, 3, 10, 255, 1000, 199_997, math.MaxUint32} {
		if got := float64(Log2(n)) / 256; math.Abs(got-math.Log2(float64(n))) > 0.02 {
			t.Errorf("Log2(%d) is %.3f", n, got)
		}
	}
}

const benchmarkText = "I ordered the Kestrel tent on Monday, but parcel KX-4471 never left the depot. 我对花生过敏，订餐的时候请注意。"

func BenchmarkScan(b *testing.B) {
	l, words := NewLexicon(), []Word(nil)
	b.SetBytes(int64(len(benchmarkText)))
	for b.Loop() {
		words = l.Scan(words[:0], benchmarkText)
	}
}

func BenchmarkCountTokens(b *testing.B) {
	codec := longPieces()
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			CountTokens(benchmarkText)
		}
	})
	b.Run("codec", func(b *testing.B) {
		for b.Loop() {
			_, _ = codec.Count(benchmarkText)
		}
	})
}
