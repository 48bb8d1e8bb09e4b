package ingest

import (
	"fmt"
	"strings"
	"testing"
)

func TestMistakesOfUsage(t *testing.T) {
	for _, o := range []Options{mapping("who=x"), mapping("id="), {Encoding: "klingon"}, {Timezone: "Mars"}, {TimeFormat: "soon"},
		{Shard: Shard{4, 4}}, {Source: "fax"}, {Where: []string{"brand"}}, {GroupBy: "a,"}} {
		if o.Validate() == nil {
			t.Errorf("%+v passes", o)
		}
	}
}

func TestShardsSeeEveryTicketAndCountTheirOwn(t *testing.T) {
	inFolder(t, map[string]string{"in.csv": "ticket_id,customer,from,body\n1,a,A,x\n2,a,A,\n3,b,A,y\n4,b,A,z\ncut\n"})
	all := Batch{Skipped: map[string]int{}}
	for i := range 3 {
		addBatch(&all, readAll(t, Options{GroupBy: "customer", Shard: Shard{i, 3}}, "in.csv"))
	}
	if got := fmt.Sprint(len(all.Records), all.Read, len(all.Rejects), all.Skipped); got != "9 5 1 map[empty message:1]" {
		t.Error(got)
	}
}

func TestSampleKnowsOwnersAndNotes(t *testing.T) {
	inFolder(t, map[string]string{"in.csv": "ticket_id,id,brand,customer,from,public,body\n" +
		"1,a,Oak,,A,true,x\n1,b,Oak,7,B,true,y\n1,b,,,B,false,y\n1,c,Elm,,C,true,z\n2,d,,,D,true,w\n3,e,,,E,false,v\n"})
	sample, _, err := must(Open(t.Context(), []string{"in.csv"}, Options{GroupBy: "brand,customer"})).Sample(t.Context(), 1000)
	var owners [][]string
	for _, r := range sample {
		owners = append(owners, r.Owner)
	}
	const want = `1[A:x B:y (y)] 1[C:z] 2[D:w] [["Oak" "7"] ["Elm" ""] []] <nil>`
	if got := fmt.Sprintf("%s %q %v", outcome(Batch{Records: sample}), owners, err); got != want {
		t.Error(got)
	}
}

func TestWhereFollowsATicketsLatestRow(t *testing.T) {
	const header = "ticket_id,customer,status,from,body,date\n"
	checkExamples(t, "in.csv", []example{
		{name: "by time", text: header + "1,,solved,A,b,2026-03-02\n1,,open,A,a,2026-03-01\n2,,solved,A,c,2026-03-01\n2,,open,A,d,2026-03-02\n",
			options: Options{Where: []string{"status=solved"}}, want: "1+[A@03-02T00.00:b] 1+[A@03-01T00.00:a] -not matched by --where 2"},
		{name: "two owners' ticket 1", text: header + "1,7,open,A,a,\n1,8,solved,B,b,\n",
			options: Options{Where: []string{"status=solved"}, GroupBy: "customer"}, want: "1+[B:b] -not matched by --where 1"},
	})
}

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
	for field, want := range map[string]string{"tags": "<nil>", "custmer": "did you mean customer?", "zone": "that field. The fields are"} {
		in := must(Open(t.Context(), []string{"in.csv"}, Options{GroupBy: field}))
		if got := fmt.Sprint(in.CheckFields(t.Context())); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", field, got)
		}
	}
}
