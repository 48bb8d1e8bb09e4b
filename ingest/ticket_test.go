package ingest

import (
	"fmt"
	"strings"
	"testing"
)

func TestTicketFields(t *testing.T) {
	inFolder(t, map[string]string{"in.csv": "ticket_id,id,subject,brand,customer,tags,from,public,body\n" +
		"1,a,Zip,,,,agent,true,hello\n" + `1,b,Zip,Oak,7,"[""x"",""y""]",user,true,hi` + "\n" +
		"2,c,,Elm,8,,user,true,other\n2,d,,,,,agent,false,psst\n"})
	b := readAll(t, Options{GroupBy: "brand,customer", Keep: []string{"tags"}, Where: []string{"brand=Oak", "brand=Ash"}}, "in.csv")
	var got []string
	for _, r := range b.Records {
		got = append(got, fmt.Sprint(r.ID, r.Owner, r.Title, r.Attributes, len(r.Turns), r.Notes))
	}
	want := "1[]Zipmap[] 1 [] | 1[Oak 7]Zipmap[tags:x, y] 1 [] | 2[]map[] 0 [{agent assistant psst 0 d}]"
	if strings.Join(got, " | ") != want || b.Skipped["not matched by --where"] != 2 {
		t.Errorf("got %q and %v", got, b.Skipped)
	}
	for field, want := range map[string]string{"tags": "<nil>", "custmer": "did you mean customer?"} {
		in := must(Open(t.Context(), []string{"in.csv"}, Options{GroupBy: field}))
		if got := fmt.Sprint(in.CheckFields(t.Context())); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", field, got)
		}
	}
}
