package ingest

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"
)

func TestJSONFiles(t *testing.T) { checkExamples(t, "in.json", jsonExamples()) }

func jsonExamples() []example {
	const a, b = `{"id":"a","messages":[$U,$A]}`, `{"id":"b","messages":[$U,$A]}`
	return []example{
		{name: "missing quote", text: "[\n " + a + ",\n {\"id\":\"x,\"messages\":[$U]},\n " + b + "\n]", want: "a[$T] b[$T] !3 invalid JSON"},
		{name: "missing brace", text: "[" + a + `,{"id":"x","messages":[$U],` + b + "]", want: "a[$T] b[$T] !1 invalid JSON"},
		{name: "cut between records", text: "[" + a + ",\n", want: "a[$T] !2 invalid JSON"},
		{name: "cut wrapper", text: "{\n\"data\": [\n " + a + ",\n {\"id\":\"b\",\"mess", want: "a[$T] !4 invalid JSON"},
		{name: "line in a wrapper", text: "{\n\"data\": [\n " + a + ",\n {\"x\":1}\n]}", want: "a[$T] !4 unknown shape"},
		{name: "values in a row", text: "{\n" + a[1:] + "\n{\n" + b[1:], want: "a[$T] b[$T]"},
		{name: "bad first line", text: "exported today\n" + a + "\n" + b, want: "a[$T] b[$T] !1 invalid JSON"},
		{name: "title above a list", text: "exported today\n[\n " + a + ",\n " + b + "\n]", want: "a[$T] b[$T] !1 invalid JSON"},
		{name: "list of messages", text: "[\n$U,\n$A\n]", want: "in.json[$T]"},
		{name: "lists of messages", text: "[\n$U,\n$A\n]\n[\n$U\n]", want: "#[$T] #[user:hi]"},
		{name: "empty list", text: "[]", want: "!0 empty file"},
		{name: "empty", text: "\n", want: "!0 empty file"},
	}
}

func TestTables(t *testing.T) { checkExamples(t, "in.csv", tableExamples()) }

func tableExamples() []example {
	const header = "chat_id,from,text,sent\n"
	return []example{
		{name: "sep line", text: "sep=|\r\nChat ID|From|Text\r\n1.0|A|a, b; c\r\n", want: "1+[A:a, b; c]"},
		{name: "tabs and stray quotes", text: "chat_id\tfrom\ttext\n1\tA\t\"Blue\" is 5\" wide\n1\tB\t\"a \"\"b\"\"\r\nc\"\n", want: "1+[A:\"Blue\" is 5\" wide] 1+[B:a \"b\"\r\nc]"},
		{name: "Mac, with line feeds in a cell", text: "chat_id,from,text\r1,A,\"a\n\nb\nc\"\r", want: "1+[A:a\n\nb\nc]"},
		{name: "old Mac, padded", text: "chat_id, from, text\r1, A, \"a, b\"\r", want: "1+[A:a, b]"},
		{name: "wrong counts", text: header + "1,A,a,b,c\n1,A,cut\n1,A,\"open,\n", want: "!2 invalid row !3 invalid row !4 invalid row"},
		{name: "joined files", text: header + "1,A,NA,NaT\n" + header + "1,B,b,46082.375\n", want: "1+[A:NA] 1+[B@03-01T09.00:b] -repeated header 1"},
		{name: "a later row settles dates", text: header + "1,A,a,01/02/2026\n" + strings.Repeat("1,A,,\n", 50000) + "1,A,b,13/02/2026\n", want: "1+[A@02-01T00.00:a] 1+[A@02-13T00.00:b] -empty message 50000"},
		{name: "unsettled dates", text: header + "1,A,a,01/01/2026\n1,A,b,01/02/2026\n", want: "!3 ambiguous dates"},
		{name: "unsettled dates in a large file", text: header + "1,A,a,01/02/2026\n" + strings.Repeat("1,A,b,\n", 100000), want: "!2 ambiguous dates"},
		{name: "unsettled dates come late", text: header + "1,A,a,\n" + strings.Repeat("1,A,,\n", 50000) + "1,A,b,01/02/2026\n", want: "1+[A:a] !50003 ambiguous dates -empty message 50000"},
		{name: "backslash before a quote", text: header + `1,A,"a \"b\", c\\",` + "\n" + `1,A,"C:\",` + "\n", want: `1+[A:a "b", c\] 1+[A:C:\]`},
		{name: "backslash before a last quote", text: "chat_id,from,text\n" + `1,A,"5\""` + "\n" + `1,B,"\"b\""` + "\n", want: `1+[A:5"] 1+[B:"b"]`},
		{name: "named order", text: header + "1,A,b,01/02/2026 9:00 PM\n", options: Options{TimeFormat: "month-first", Timezone: "Europe/Berlin"}, want: "1+[A@01-02T20.00:b]"},
		{name: "date and time apart", text: "chat_id,from,text,Date,Time\n1,A,a,2026-03-01,09:05\n", want: "1+[A@03-01T09.05:a]"},
		{name: "stray NUL", text: header + "1,A,a\x00,\n1,B,b,\n", want: "1+[A:a\x00] 1+[B:b]"},
		{name: "the id NA", text: header + "NA,A,a,\n", want: "NA+[A:a]"},
		{name: "9,000 columns", text: strings.Repeat("unknown_column,", 9000) + header + strings.Repeat(",", 9000) + "1,A,a,\n", want: "1+[A:a]"},
		{name: "cut inside a character", text: header + "1,A,a,\n1,A,\xe6\xb0", want: "1+[A:a] !3 invalid row"},
		{name: "nothing but rejects", text: header + strings.Repeat("x\n", 500000), want: "!0 invalid row"},
		{name: "WhatsApp on iOS", text: "[14.03.26, 09:00:01] G: \u200eEncrypted.\r\n[14.03.26, 09:01:30] A: a: b\r\n\r\nc\r\n", want: "in.csv[A@03-14T09.01:a: b\n\nc] -event 1"},
		{name: "WhatsApp in other languages", text: "14/03/2026 à 09:01 - A: a\n2026. 3. 14. 오후 3:01 - B: b\n14.03.26, 3:02 nachm. - A: c\n", want: "in.csv[A@03-14T09.01:a B@03-14T15.01:b A@03-14T15.02:c]"},
		{name: "rounded id", text: header + "9.0072E+15,A,a,\n", want: "!2 rounded id"},
		{name: "unknown columns", text: "ref,w,s\n1,A,a\n", want: "!0 unknown shape"},
		{name: "mapped columns", text: "ref,w,s\n1,A,a\n", options: mapping("id=ref", "speaker=w", "text=s"), want: "1+[A:a]"},
		{name: "named encoding", text: header + "1,A,\x82\xa0,\n1,A,\x82,\n", options: Options{Encoding: "shift_jis"}, want: "1+[A:あ] !3 invalid encoding"},
	}
}

type testMessage struct {
	Role    string `json:"role" parquet:"role,dict"`
	Content string `json:"content" parquet:"content"`
}

type testChat struct {
	ID       string        `json:"id" parquet:"id"`
	Messages []testMessage `json:"messages" parquet:"messages,list"`
}

func testChats(n int) []testChat {
	chats := make([]testChat, n)
	for i := range chats {
		chats[i].ID = fmt.Sprint("c", i)
		for j := range 1 + i%9 {
			text := fmt.Sprintf("Parcel %d-%d said \"später\",\nthen {left}. %s", i, j, strings.Repeat("On its way. ", i%13))
			chats[i].Messages = append(chats[i].Messages, testMessage{[]string{"user", "assistant"}[j%2], text})
		}
	}
	return chats
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packed(text string, pack func(io.Writer) (io.Writer, io.Closer)) string {
	var out bytes.Buffer
	w, closer := pack(&out)
	must(io.WriteString(w, text))
	must(0, closer.Close())
	return out.String()
}

func gzipped(text string) string {
	return packed(text, func(out io.Writer) (io.Writer, io.Closer) { w := gzip.NewWriter(out); return w, w })
}

func zipped(name, text string) string {
	return packed(text, func(out io.Writer) (io.Writer, io.Closer) { w := zip.NewWriter(out); return must(w.Create(name)), w })
}

func asParquet[T any](rows []T) string {
	var out bytes.Buffer
	must(0, parquet.Write(&out, rows, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1700), parquet.PageBufferSize(16<<10)))
	return out.String()
}

// containers holds the same chats in every container.
func containers(chats []testChat) map[string]string {
	var lines, table strings.Builder
	cells := csv.NewWriter(&table)
	must(0, cells.Write([]string{"id", "messages"}))
	keyed := map[string][]testMessage{}
	for _, chat := range chats {
		lines.Write(append(must(json.Marshal(chat)), '\n'))
		must(0, cells.Write([]string{chat.ID, string(must(json.Marshal(chat.Messages)))}))
		keyed[chat.ID] = chat.Messages
	}
	cells.Flush()
	return map[string]string{
		"a.jsonl":      lines.String(),
		"a.jsonl.gz":   gzipped(lines.String()),
		"a.jsonl.zst":  string(must(zstd.NewWriter(nil)).EncodeAll([]byte(lines.String()), nil)),
		"utf16.jsonl":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines.String())),
		"array.json":   string(must(json.Marshal(chats))),
		"wrapped.json": `{"n": 1, "data": {"chats": ` + string(must(json.Marshal(chats, jsontext.WithIndent("  ")))) + `}, "next": null}`,
		"keyed.json":   string(must(json.Marshal(keyed, json.Deterministic(true)))),
		"a.csv":        table.String(),
		"a.parquet":    asParquet(chats),
		"a.zip":        zipped("x/a.parquet", asParquet(chats)),
	}
}

func turnsByID(t *testing.T, b Batch) map[string][]Turn {
	t.Helper()
	if len(b.Rejects) > 0 {
		t.Fatal(b.Rejects[0])
	}
	turns := map[string][]Turn{}
	for _, record := range b.Records {
		turns[record.ID] = append(turns[record.ID], record.Turns...)
	}
	return turns
}

// The chats fill several chunks, so that records cross the ends of buffers, pages and row groups.
func TestEveryContainerShardAndSampleAgrees(t *testing.T) {
	chats, want := testChats(2200), map[string][]Turn{}
	var rows strings.Builder
	for _, chat := range chats {
		for _, m := range chat.Messages {
			want[chat.ID] = append(want[chat.ID], Turn{Speaker: m.Role, Role: RoleNamed(m.Role), Text: m.Content})
			fmt.Fprintf(&rows, "{\"chat_id\":%q,\"role\":%q,\"text\":%q}\n", chat.ID, m.Role, m.Content)
		}
	}
	files := containers(chats)
	files["rows.jsonl"] = rows.String()
	inFolder(t, files)
	for name := range files {
		t.Run(name, func(t *testing.T) {
			whole, shards := readAll(t, Options{}, name), Batch{Skipped: map[string]int{}}
			for i := range 3 {
				share := readAll(t, Options{Shard: Shard{i, 3}}, name)
				if share.Read < whole.Read/4 {
					t.Errorf("shard %d has %d of %d records", i, share.Read, whole.Read)
				}
				addBatch(&shards, share)
			}
			if !reflect.DeepEqual(turnsByID(t, whole), want) || !reflect.DeepEqual(turnsByID(t, shards), want) || shards.Read != whole.Read {
				t.Error("the turns differ from those written")
			}
			checkSample(t, name, want)
		})
	}
}

func checkSample(t *testing.T, name string, want map[string][]Turn) {
	in := must(Open(t.Context(), []string{name}, Options{}))
	defer in.Close()
	sample, whole, err := in.Sample(t.Context(), 4<<20)
	if err != nil || !whole || len(sample) != len(want) ||
		slices.ContainsFunc(sample, func(c Record) bool { return !slices.Equal(c.Turns, want[c.ID]) }) {
		t.Errorf("a roomy sample has %d conversations, whole: %v, %v", len(sample), whole, err)
	}
	const budget = 200 << 10
	sample, whole, _ = in.Sample(t.Context(), budget)
	size := 0
	for _, c := range sample {
		for _, turn := range c.Turns {
			size += len(turn.Text)
		}
	}
	if whole || size < budget*9/10 || size > budget*11/10 {
		t.Errorf("a sample of %d bytes has %d, whole: %v", budget, size, whole)
	}
	if last := sample[len(sample)-1].ID; strings.HasPrefix(name, "array") && len(last) < len("c1000") {
		t.Errorf("the sample ends at %s, in the first half of the file", last)
	}
}

func TestDamagedFilesAreReported(t *testing.T) {
	files := containers(testChats(300))
	for _, name := range []string{"a.jsonl.gz", "a.jsonl.zst", "a.parquet", "a.zip"} {
		inFolder(t, map[string]string{name: files[name][:len(files[name])*2/3]})
		b := readAll(t, Options{}, name)
		if len(b.Rejects) != 1 || b.Rejects[0].Reason != "damaged file" || name == "a.jsonl.gz" && len(b.Records) < 100 {
			t.Errorf("%s gives %d records and %v", name, len(b.Records), b.Rejects)
		}
	}
}

func TestFolders(t *testing.T) {
	hi := example{text: "[$U]"}.content()
	inFolder(t, map[string]string{
		"x/chat.json": hi, "y/chat.json": hi, "y/deep/part-0": hi, "y/notes.txt": "To do", "y/a.png": "", "y/.git/a.json": hi, "y/empty.csv": "",
		"y/users.json": `[{"id":1,"name":"A"}]`, "y/other.json": `{"a":1}`, "y/old/manifest.json": `{"format":"dogear"}`, "y/out/a.json": hi,
	})
	for inputs, want := range map[string]string{
		"x/chat.json x":           "chat.json[user:hi]",
		"x/chat.json y/chat.json": "x/chat.json[user:hi] y/chat.json[user:hi]",
		"**/part-?":               "y/deep/part-0[user:hi]",
		"-":                       "#[user:hi]",
		"y": "chat.json[user:hi] deep/part-0[user:hi] !1 unknown shape " +
			"-companion file 1 -dogear archive 1 -empty file 1 -file of another type 3",
	} {
		if got := outcome(readAll(t, Options{Exclude: "y/out", Stdin: strings.NewReader(hi)}, strings.Fields(inputs)...)); got != want {
			t.Errorf("%s:\n got %q\nwant %q", inputs, got, want)
		}
	}
	for _, missing := range []string{"z.json", "x/*.csv"} {
		if _, err := Open(t.Context(), []string{missing}, Options{}); err == nil || !strings.Contains(err.Error(), missing) {
			t.Errorf("opening %s: %v", missing, err)
		}
	}
}

func TestFoldersOfExports(t *testing.T) {
	inFolder(t, map[string]string{
		"table/chat_id=a%2Fb/private=false/0.csv": "from,text\nA,hi\n", "table/chat_id=a%2Fb/private=true/0.csv": "from,text\nA,psst\n",
		"export/conversations.json": example{text: `[{"id":"a","messages":[$U]}]`}.content(),
		"export/file-Ab1-sales.csv": "a,b\n1,2\n", "export/projects/1.json": `{"name":"P"}`, "export/x/agent.meta.json": `{"a":1}`,
	})
	for input, want := range map[string]string{"table": "a/b+[A:hi] a/b+[(psst)] -internal note 1", "export": "a[user:hi] -companion file 3"} {
		if got := outcome(readAll(t, Options{}, input)); got != want {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
}

func TestShardsNeverSplitRowsThatComeLate(t *testing.T) {
	wholes, row := containers(testChats(600))["a.jsonl"], `{"chat_id":"r","role":"user","text":"x"}`+"\n"
	inFolder(t, map[string]string{"end.jsonl": wholes + strings.Repeat(row, 20000), "amid.jsonl": wholes + row + wholes})
	for name, want := range map[string][2]int{"end.jsonl": {20000, 0}, "amid.jsonl": {0, 1}} {
		var got [2]int // the most rows in one shard, and the rejects
		for i := range 3 {
			b := readAll(t, Options{Shard: Shard{i, 3}}, name)
			rows := slices.DeleteFunc(b.Records, func(r Record) bool { return !r.Row })
			got = [2]int{max(got[0], len(rows)), got[1] + len(b.Rejects)}
		}
		if got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestLargeFileOfMessagesIsOneRecord(t *testing.T) {
	inFolder(t, map[string]string{"in.jsonl": strings.Repeat(example{text: "$U\n$A\n"}.content(), 30000)})
	if b := readAll(t, Options{}, "in.jsonl"); b.Read != 1 || len(b.Records) != 1 || len(b.Records[0].Turns) != 60000 {
		t.Errorf("read %d, kept %d records", b.Read, len(b.Records))
	}
}

func BenchmarkRead(b *testing.B) {
	files := containers(testChats(20000))
	inFolder(b, files)
	for name := range files {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(files["a.jsonl"])))
			for b.Loop() {
				readAll(b, Options{}, name)
			}
		})
	}
}

func TestParquetLeavesUnneededColumnsUnread(t *testing.T) {
	type row struct {
		ChatID, Role, Text, Brand string
		Internal                  bool
		Image                     []byte
	}
	rows, random := make([]row, 3000), rand.NewChaCha8([32]byte{})
	for i := range rows {
		rows[i] = row{"a", "user", "x", "Oak", i == 2999, make([]byte, 1000)}
		must(random.Read(rows[i].Image))
	}
	inFolder(t, map[string]string{"in.parquet": asParquet(rows)})
	in := must(Open(t.Context(), []string{"in.parquet"}, Options{Keep: []string{"Brand"}}))
	all, size := Batch{Skipped: map[string]int{}}, 0
	for chunk, err := range in.Chunks(t.Context()) {
		addBatch(&all, must(chunk, err).Parse())
		size += chunk.size
	}
	if got := fmt.Sprint(all.Read, all.Skipped, all.Records[2998].Attributes, in.Shapes()[0].LeftOut); got != "3000 map[internal note:1] map[Brand:Oak] [Image]" || size > 300_000 {
		t.Errorf("%s, from %d bytes", got, size)
	}
}

func TestParquetKeepsTheSignOfAnInt32(t *testing.T) {
	type row struct {
		ChatID     int32
		Role, Text string
	}
	checkExamples(t, "in.parquet", []example{{name: "negative", text: asParquet([]row{{-5, "user", "x"}}), want: "-5+[user:x]"}})
}

// The file has 747 bytes, and one row with a list of forty million nulls.
func TestParquetRefusesAGiantRowUnread(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := outcome(readAll(t, Options{}, "testdata/giant-row.parquet"))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; got != "!1 damaged file" || allocated > 1<<30 {
		t.Errorf("got %q, with %d MiB allocated", got, allocated>>20)
	}
}

func TestParquetTypes(t *testing.T) {
	type row struct {
		Ticket   uint64            `parquet:"Ticket ID"`
		Sender   int64             `parquet:"sender,decimal(2:18)"`
		Text     []byte            `parquet:"text"`
		Sent     int64             `parquet:"sent,timestamp(nanosecond:local)"`
		Metadata map[string]string `parquet:"metadata"`
		Vector   []float32         `parquet:"vector,list"`
	}
	const sent = 1772355900e9
	inFolder(t, map[string]string{"in.parquet": asParquet([]row{
		{1<<64 - 1, 700, []byte("hi"), sent, nil, []float32{1}},
		{1, 700, []byte("psst"), sent, map[string]string{"private": "true"}, nil},
		{1, 700, []byte("caf\xe9"), sent, nil, nil},
	})})
	got := outcome(readAll(t, Options{Timezone: "+01:00"}, "in.parquet"))
	if want := "18446744073709551615+[7@03-01T08.05:hi] 1+[(psst)] !3 invalid encoding -internal note 1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShapesOfFiles(t *testing.T) {
	inFolder(t, map[string]string{"in.csv.gz": gzipped("Chat ID;From;Text;Score\n1;A;hi;9\n")})
	in := must(Open(t.Context(), []string{"in.csv.gz"}, Options{}))
	defer in.Close()
	for chunk, err := range in.Chunks(t.Context()) {
		must(chunk, err).Parse()
	}
	if got, want := fmt.Sprint(in.Shapes(), in.Shapes()[0].LeftOut), "[in.csv.gz: CSV (gzip), a message a row; id=Chat ID speaker=From text=Text] [Score]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
