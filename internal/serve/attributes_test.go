package serve_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dogear/internal/paging"
	"dogear/internal/serve"
)

func indexTickets(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "tickets")
	run(t, "", "index", "../../testdata/tickets.csv", "-o", dir, "--group-by", "customer_id", "--keep", "brand,channel")
	return dir
}

// expectAll checks every value that a reply has under a key, in order.
func (s site) expectAll(t *testing.T, path, key, want string) {
	t.Helper()
	var values []string
	for _, match := range regexp.MustCompile(`"`+key+`":("[^"]*"|\[[^]]*]|\w+)`).FindAllStringSubmatch(s.expect(t, path, "", 200, ""), -1) {
		values = append(values, strings.ReplaceAll(match[1], `"`, ""))
	}
	if got := strings.Join(values, " "); got != want {
		t.Errorf("%s has the %s %q, want %q", path, key, got, want)
	}
}

func TestFiltersAndPartsOfIDs(t *testing.T) {
	s := siteOf(t, indexTickets(t), serve.Options{})
	const tarn = "where=brand%3DTarn+Cycles"
	for _, c := range [][3]string{
		{"/v1/attributes", "fields", "[brand,channel]"},
		{"/v1/conversations?" + tarn, "conversation_id", "c-1042 c-2210"},
		{"/v1/conversations?" + tarn, "title", "Pannier rack does not fit Child seat for the commute"},
		{"/v1/conversations?where=channel=email&" + tarn, "turns", "4"},
		{"/v1/conversations?where=brand=Larkspur&" + tarn, "pages", "3 2 2 1"},
		{"/v1/conversations?id_contains=C-", "conversation_id", "c-1042 c-2210 c-3377"},
		{"/v1/conversations?id_contains=10&limit=1", "next", "c-1042"},
		{"/v1/conversations?id_contains=10&after=c-1042", "conversation_id", "c-2210"},
		{"/v1/conversations?id_contains=10&where=brand=Larkspur", "conversation_id", "c-1042"},
		{"/v1/bookmarks?conversation=c-1042&where=brand=Larkspur", "page", "1 3"},
		{"/v1/bookmarks?conversation=c-3377&" + tarn, "pages", "[]"},
		{"/v1/pages?conversation=c-1042&where=brand=Larkspur", "source_id", "5101 5188"},
		{"/v1/pages?conversation=c-1042&query=refunds+of+canister", "matches", "[canister,canisters] [Refund,refunded]"},
		{"/v1/search?query=racks", "source_id", "5140 5188"},
		{"/v1/search?query=racks&where=brand=Larkspur", "source_id", "5188"},
		{"/v1/search?query=racks&where=brand=Larkspur", "matches", "[rack]"},
	} {
		s.expectAll(t, c[0], c[1], c[2])
	}
	s.expect(t, "/v1/conversations?where=colour=red", "", 400, "it keeps brand, channel")
	all := s.connectToAll(t)
	if got := wantResult(t, all, "search", `{"query": "rack", "where": ["brand=Larkspur"]}`, false, "perfect"); strings.Contains(got, "[p2") {
		t.Errorf("another brand's page was found: %s", got)
	}
	wantResult(t, all, "search", `{"query": "rack", "where": ["brand"]}`, true, "FIELD=VALUE")
}

func TestAFilteredListGoesOnWhereItStopped(t *testing.T) {
	var input strings.Builder
	input.WriteString("conversation_id,brand,role,text\n")
	for i := range 10_001 {
		fmt.Fprintf(&input, "c%05d,b%d,user,Hello\n", i, i)
	}
	dir := filepath.Join(t.TempDir(), "a")
	run(t, input.String(), "index", "-", "-o", dir, "--keep", "brand", "--search", "none")
	s := siteOf(t, dir, serve.Options{})
	s.expect(t, "/v1/conversations?where=brand=b10000", "", 200, `{"conversations":[],"more":true,"next":"c09999"}`)
	s.expectAll(t, "/v1/conversations?where=brand=b10000&after=c09999", "conversation_id", "c10000")
	s.expectAll(t, "/v1/conversations?id_contains=C1", "conversation_id", "c10000")
}

func TestTitlesAndAttributesAreMaskedUnlessRaw(t *testing.T) {
	const password = "Tr0ub4dor-77x"
	dir := filepath.Join(t.TempDir(), "a")
	input := strings.Replace(chat("ann", "The kettle says no. My password is "+password), "{", `{"subject": "Is `+password+` wrong?", "note": "`+secret+`",`, 1)
	run(t, input, "index", "-", "-o", dir, "--keep", "note")
	s := siteOf(t, dir, serve.Options{})
	for _, path := range []string{"conversations?", "conversations?id_contains=A", "bookmarks?conversation=ann", "pages?conversation=ann", "search?query=kettle"} {
		if got := s.expect(t, "/v1/"+path, "", 200, " wrong?"); strings.Contains(got, password) || strings.Contains(got, secret) {
			t.Errorf("%s gave a secret away: %s", path, got)
		}
		s.expectAll(t, "/v1/"+path+"&where=note="+secret, "title", "")
	}
	line, _ := s.library.Archive().Bookmarks("ann")
	raw, err := paging.NewLibrary(s.library.Archive(), paging.Options{Raw: true}).Shown(line, nil)
	if err != nil || !strings.Contains(raw.Pages[0].Title, password) || raw.Pages[0].Attributes["note"] != secret {
		t.Errorf("raw gave %v, %v", raw, err)
	}
}
