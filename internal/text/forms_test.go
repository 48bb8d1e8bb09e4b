package text

import (
	"slices"
	"strings"
	"testing"
)

// finds reports whether s holds every term of the query.
func finds(query, s string) bool {
	l := NewLexicon()
	wanted, held := l.AppendTerms(nil, query), l.AppendTerms(nil, s)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(t Term) bool { return !slices.Contains(held, t) })
}

func TestEveryFormOfAWordFindsTheOthers(t *testing.T) {
	for _, forms := range []string{
		"cafe|café|CAFÉS|cafe\u0301|ｃａｆｅ", "Zurich|Zürich", "Lodz|Łódź", "smorrebrod|smørrebrød", "Da Nang|Đà Nẵng",
		"strasse|Straße", "oeuvre|œuvre", "istanbul|İstanbul|ıstanbul", "οδος|Οδός", "елка|ёлка", "замок|за\u0301мок",
		"ガイド|ｶﾞｲﾄﾞ|カ\u3099イト\u3099", "48213|４８２１３|٤٨٢١٣|۴۸۲۱۳|४८२१३", "שלום|שָׁלוֹם",
		"فاتورة|الفاتورة|والفاتورة|بالفاتورة|للفاتورة|بفاتورة|فَاتُورَة|فاتـــورة|فاتوره", "احمد|أحمد", "بطاقة|البطاقة|ببطاقة|وبطاقة",
		"وسادة|الوسادة|بالوسادة", "환불|환불을|환불이|환불은|환불했어요|환불해주세요|환불됩니다|환불입니다", "책|책을|책이|책들은",
		"고양이|고양이가|고양이를", "떡갈비구이|떡갈비구이가", "서울|서울로|서울에서", "키보드|키보드가", "iPhone|iPhone을", "늦어요|늦습니다|늦었어요",
		"1499|1,499|1'499|1’499|1\u202F499|１，４９９|١٬٤٩٩", "149999|1,49,999|149,999",
	} {
		all := strings.Split(forms, "|")
		for _, query := range all {
			for _, s := range all {
				if !finds(query, s) {
					t.Errorf("%q does not find %q", query, s)
				}
			}
		}
	}
}

func TestWhatAQueryFinds(t *testing.T) {
	for _, c := range []struct {
		query, s string
		want     bool
	}{
		{"1499", "paid $1,499.00 today", true}, {"1499", "1.499,00 €", true}, {"1499", "1.499 €", true},
		{"1499.00", "1,499.00/month", true}, {"2000", "1,499-2,000", true}, {"15000", "15,000원을", true},
		{"192.168", "at 192.168.100.200", false}, {"192 168", "at 192.168.100.200", true}, {"10.100.200.250", "ping 10.100.200.250", true},
		{"v2.6.3", "v2.6.3 broke", true}, {"263", "2.6.3", false}, {"125", "0.125", true}, {"1234", "12,34", false},
		{"thé", "un thé vert", true}, {"die", "Die Lampe", true},
		{"мой", "мои", false}, {"カイト", "ガイド", false}, {"कम", "काम", false}, {"ขาว", "ข้าว", false},
		{"사", "사과", false}, {"طاقة", "بطاقة", false},
	} {
		if finds(c.query, c.s) != c.want {
			t.Errorf("%q finds %q: want %t", c.query, c.s, c.want)
		}
	}
}

// contentOf gives the words of the last turn that may be keywords.
func contentOf(turns ...string) string {
	words, ends := NewLexicon().ScanEach(nil, []uint32{0}, turns)
	var content []string
	for _, w := range words[ends[len(ends)-2]:] {
		if !w.Shape.Has(Function | Foreign | Filler) {
			content = append(content, turns[len(turns)-1][w.Start:w.End()])
		}
	}
	return strings.Join(content, " ")
}

func TestFunctionWordsAreThoseOfTheTextsLanguage(t *testing.T) {
	for s, want := range map[string]string{
		"The war made the car die, and my hat is a pain": "war car die hat pain",
		"rent a car":                           "rent car",
		"door size":                            "door size",
		"Tell Dan and Mina":                    "Dan Mina",
		"Die Lampe war kaputt und hat Kratzer": "Lampe kaputt Kratzer",
		"Le pain est sec car il est vieux":     "pain sec vieux",
		"El pan que pedí no está":              "pan pedí",
		"Czy pan ma moją fakturę?":             "fakturę",
		"Saya sudah bayar tetapi paket yang saya pesan belum sampai": "bayar paket pesan",
		"Tôi muốn trả cái bàn của bạn":                               "trả cái bàn",
		"Siparişim hâlâ gelmedi ama ben ödedim":                      "Siparişim gelmedi ödedim",
		"Моє замовлення ще не прийшло":                               "замовлення прийшло",
		"أريد إلغاء الطلب من فضلك":                                   "إلغاء الطلب",
		"저는 충전기가 고장났어요. 고양이 사료를 환불해주세요. 캐나다에서 샀습니다":                  "충전기 고장 고양이 사료 환불 캐나다",
	} {
		if got := contentOf(s); got != want {
			t.Errorf("%q gave %q, want %q", s, got, want)
		}
	}
}

func TestAShortTurnKeepsTheLanguageOfTheOneBefore(t *testing.T) {
	if got := contentOf("Welche Ware ist nicht da?", "Die Lampe"); got != "Lampe" {
		t.Errorf("after German: %q", got)
	}
	if got := contentOf("What is the part?", "Die cutter"); got != "Die cutter" {
		t.Errorf("after English: %q", got)
	}
}

func TestEveryLanguageHasABit(t *testing.T) {
	if n := strings.Count(list("languages"), "\n["); n > maxLanguages {
		t.Errorf("%d languages are listed, but only %d fit", n, maxLanguages)
	}
}

func TestSplitAndCodes(t *testing.T) {
	const s = "Don't ship KX-4471 (ERR_5021, $1,499.00, 2026-03-14 12:30:45): see shop.example/o/48213 订单77120号"
	if got := strings.Join(slices.Collect(Split(s)), " "); got != "Don't ship KX-4471 ERR_5021 1,499.00 2026-03-14 12:30:45 see shop.example/o/48213 订 单 77120 号" {
		t.Error(got)
	}
	if got := strings.Join(slices.Collect(Codes(s)), " "); got != "KX-4471 ERR_5021 48213 77120" {
		t.Error(got)
	}
}
