package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dogear/internal/proptest"
)

func TestShapes(t *testing.T) { checkExamples(t, "in.jsonl", shapeExamples()) }

func shapeExamples() []example {
	const row = `{"chat_id":"a","role":"%","text":"x"}` + "\n"
	rows := func(roles ...string) (text string) {
		for _, role := range roles {
			text += strings.Replace(row, "%", role, 1)
		}
		return text
	}
	const result = `{"role":"user","content":[{"type":"tool_result","content":"r"}]}`
	session := func(id, parent, message string) string {
		kind := map[bool]string{true: "assistant", false: "user"}[message == "$A"]
		return fmt.Sprintf(`{"sessionId":"s","uuid":%q,"parentUuid":%q,"type":%q,"message":%s}`+"\n", id, parent, kind, message)
	}
	return []example{
		{name: "spellings", text: `{"Zendesk Ticket #":7,"chatMessages":[{"SenderType":"Customer","MessageText":"hi","created_at_utc":1772355600}]}`, want: "7[Customer/u@03-01T09.00:hi]"},
		{name: "nested author", text: `{"id":"a","comments":[{"author":{"name":"Ann","type":"agent"},"body":"<b>"},{"from":{"id":4},"body":"ok"}]}`, want: "a[Ann/a:<b> 4:ok]"},
		{name: "Anthropic", text: `{"system":"s","messages":[{"role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"tool_use","name":"f","input":{"a": 1}}]},{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"r"}]}]}]}`, want: `#[assistant:f({"a":1}) user/t:r] -reasoning 1 -system prompt 1`},
		{name: "Gemini", text: `{"contents":[{"role":"user","parts":[{"text":"hi"},{"inlineData":{"mimeType":"image/png","data":"QUJD"}}]},{"role":"model","parts":[{"text":"hm","thought":true},{"functionCall":{"name":"f","args":{}}}]},{"role":"user","parts":[{"functionResponse":{"name":"f","response":{"ok":1}}}]}]}`, want: "#[user:hi\n[image] model/a:f() user/t:{\"ok\":1}] -reasoning 1"},
		{name: "Responses items", text: `{"id":"a","items":[$U,{"type":"function_call","call_id":"c","name":"f","arguments":"{}"},{"type":"function_call_output","call_id":"c","output":"r"}]}`, want: "a[user:hi function_call/a:f({}) function_call_output/t:r]"},
		{name: "LangChain", text: `{"id":"a","messages":[{"type":"human","data":{"content":"hi"}},{"lc":1,"type":"constructor","id":["x","AIMessage"],"kwargs":{"content":"yo"}}]}`, want: "a[human/u:hi AIMessage/a:yo]"},
		{name: "Claude.ai", text: `{"uuid":"a","name":"T","chat_messages":[{"sender":"human","text":"hi","content":[],"attachments":[{"file_name":"a.pdf"}],"files":[{"file_name":"a.pdf"},{"file_name":"b.png"}]},{"sender":"assistant","text":"yo","content":[{"type":"text","text":"yo"}]}]}`, want: "a<T>[human/u:hi\n[file: a.pdf]\n[file: b.png] assistant:yo]"},
		{name: "Claude Code", text: `{"type":"summary","summary":"a b"}` + "\n" + `{"type":"user","userType":"external","sessionId":"s","message":$U}` + "\n" + `{"type":"assistant","userType":"external","sessionId":"s","message":$A}`, want: "s+[user:hi] s+[assistant:yo] -event 1"},
		{name: "Freshdesk", text: `{"id":1,"requester_id":5,"description_text":"hi","conversations":[{"body":"<p>a &amp; b</p>","incoming":false,"private":false,"user_id":9}]}`, want: "1[5/u:hi 9/a:a & b]"},
		{name: "Freshdesk account export", text: `{"helpdesk_ticket":{"id":1,"requester_id":5,"description":"hi","notes":[{"body":"psst","private":true},{"body":"a < b","body_html":"<p>a &lt; b</p>","incoming":false,"private":false,"user_id":9}]}}`, want: "1[5/u:hi 9/a:a < b (psst)] -internal note 1"},
		{name: "Zendesk audits", text: `{"audits":[{"id":1,"ticket_id":7,"author_id":9,"created_at":"2026-03-01","events":[{"type":"Comment","body":"hi","public":true},{"type":"Change","value":"open"},{"type":"Notification","body":"psst"}]},{"id":2,"ticket_id":7,"updater_id":5,"child_events":[{"event_type":"Comment","body":"psst","public":false}]}]}`, want: "7+[9@03-01T00.00:hi] 7+[(psst)] -event 2 -internal note 1"},
		{name: "Intercom listing", text: `{"type":"conversation","id":"7","source":{"body":"<p>hi</p>","author":{"type":"user"}}}`, want: "7[user:hi]"},
		{name: "Responses' own tools", text: `{"id":"a","input":[$U,{"type":"mcp_call","name":"f","arguments":"{}","output":"r"},{"role":"assistant","content":null,"audio":{"data":"QUJD","transcript":"yo"}}]}`, want: "a[user:hi mcp_call/a:f({})\nr assistant:yo]"},
		{name: "logged Gemini request", text: `{"id":"a","request":{"contents":[{"parts":[{"text":"hi"}]}]},"response":{"candidates":[{"content":{"role":"model","parts":[{"text":"hm","isThought":true},{"text":"yo"}]}}]}}`, want: "a[:hi model/a:yo] -reasoning 1"},
		{name: "message as a string of JSON", text: `{"session_id":"a","message":"{\"type\":\"human\",\"data\":{\"content\":\"hi\"}}"}` + "\n" + `{"session_id":"a","from":"A","message":"{\"role\":\"x\",\"text\":\"y\"}"}`, want: `a+[human/u:hi] a+[A:{"role":"x","text":"y"}]`},
		{name: "instruction and context", text: `{"instruction":"a","context":"b","response":"c"}`, want: "#[user:a\n\nb assistant:c]"},
		{name: "turns by column", text: `{"id":"a","turns":{"speaker":["user","assistant"],"utterance":["hi","yo"]}}`, want: "a[$T]"},
		{name: "frame by column", text: `{"chat_id":{"0":1,"1":2},"role":{"0":"user","1":"user"},"text":{"0":"x","1":"y"}}` + "\n" + `{"id":{"0":"a"},"messages":{"0":[$U,$A]}}`, want: "1+[user:x] 2+[user:y] a[$T]"},
		{name: "NumPy's list", text: `{"id":"a","messages":"[{'role': 'user', 'content': 'hi'}\n {'role': 'assistant', 'content': 'yo'}]"}`, want: "a[$T]"},
		{name: "escapes", text: `{"id":"a","dialog":["\"a\\\/\b\f\n\r\tz","a\n\u00e9\\u"]}`, want: "a[:\"a\\/\b\f\n\r\tz :a\né\\u]"},
		{name: "LoCoMo", text: `{"sample_id":"a","conversation":{"session_10":[{"speaker":"B","text":"b"}],"session_1":[{"speaker":"A","text":"a","blip_caption":"dog"}],"session_1_date_time":"1:56 pm on 8 May, 2023"}}`, want: "a[A@05-08T13.56:a\n[image: dog] B:b]"},
		{name: "own pages", text: `{"conversation_id":"a","page":2,"first_turn":20,"turns":[{"speaker":"SYSTEM","role":"assistant","text":"x","time":null,"id":""}]}`, want: "a+[SYSTEM/a:x]"},
		{name: "pairs", text: `{"prompt":"hi","completion":"yo"}` + "\n" + `{"session_id":"s","user":"bob","message":"hi","response":"yo"}` + "\n" + `{"id":3,"instruction":"a","input":"b","output":"c"}`, want: "#[$T] s+[$T] 3[user:a\n\nb assistant:c]"},
		{name: "pairs in a list, backwards", text: `{"id":"a","turns":[{"user":"c","bot":"d","ts":"2026-03-02"},{"user":"a","bot":"b","ts":"2026-03-01"}]}`, want: "a[user@03-01T00.00:a bot/a@03-01T00.00:b user@03-02T00.00:c bot/a@03-02T00.00:d]"},
		{name: "history and pair", text: `{"history":[["a?","b"]],"query":"hi","response":"yo"}`, want: "#[user:a? assistant:b $T]"},
		{name: "logged request", text: `{"id":"a","request":{"messages":[$U]},"response":{"choices":[{"message":$A}]}}` + "\n" + `{"id":"b","messages":[$U],"response":"yo"}`, want: "a[$T] b[$T]"},
		{name: "tuples and strings", text: `{"id":"a","dialog":[["Ann","x"],["Bo","y"]]}` + "\n" + `{"id":"b","utterances":["x","y"]}`, want: "a[Ann:x Bo:y] b[:x :y]"},
		{name: "wrappers", text: `{"data":{"tickets":[{"id":1,"messages":[$U,$A]}]},"next":null}` + "\n" + `{"id":"e","result":{"messages":[$U,$A]}}` + "\n" + `{"k1":[$U,$A],"k2":{"messages":[$U,$A]}}`, want: "1[$T] e[$T] k1[$T] k2[$T]"},
		{name: "a list a line", text: "[$U,$A]\n[$U]\n", want: "#[$T] #[user:hi]"},
		{name: "question beside the messages", text: `{"id":"a","question":"hi","answer":"yo","messages":[$U,$A]}`, want: "a[$T]"},
		{name: "pair with a nested id", text: `{"conversation":{"id":"a"},"prompt":"hi","response":"yo"}`, want: "a+[$T]"},
		{name: "not chat", text: `{"name":"x","value":"y"}` + "\n" + `{"author":"x","files":["a"]}` + "\n" + `{"ticket_id":1,"customer":"A","agent":"B","about":"a long story"}`, want: "!1 unknown shape !2 no text !3 unknown shape"},
		{name: "two lists", text: `{"chosen":[$U],"rejected":[$A]}`, want: "!1 several lists of messages"},
		{name: "file of messages", text: "$U\nnot json\n$A\n", want: "in.jsonl[$T] !2 invalid JSON"},
		{name: "plain id repeats", text: `{"id":1,"role":"user","text":"hi"}` + "\n" + `{"id":1,"role":"assistant","text":"yo"}`, want: "1+[user:hi] 1+[assistant:yo]"},
		{name: "several customers", text: `{"cust_id":1,"from":"A","text":"a"}` + "\n" + `{"cust_id":1,"from":"B","text":"b"}` + "\n" + `{"cust_id":2,"from":"A","text":"c"}`, want: "!0 no conversation id"},
		{name: "message among rows", text: rows("user") + "$A\n" + `{"chat_id":null,"role":"user","text":"x"}`, want: "a+[user:x] !2 no conversation id !3 no conversation id"},
		{name: "system answers rows", text: rows("SYSTEM", "USER", "SYSTEM"), want: "a+[SYSTEM/a:x] a+[USER/u:x] a+[SYSTEM/a:x]"},
		{name: "system prompts rows", text: rows("system", "user", "system", "assistant"), want: "a+[user:x] a+[assistant:x] -system prompt 2"},
		{name: "system prompt kept", text: `{"id":"a","messages":[{"role":"system","content":"s"},$U]}`, options: Options{System: true}, want: "a[system:s user:hi]"},
		{name: "a person called developer", text: `{"id":"a","messages":[{"role":"ann","content":"x"},{"role":"bo","content":"y"},{"role":"developer","content":"z"}]}`, want: "a[ann:x bo:y developer:z]"},
		{name: "text not found", text: `{"id":"a","messages":[$U,{"role":"user","words":"a b"}]}` + "\n" + `{"id":"b","messages":[{"role":"user","w":"x"}]}`, want: "!1 no text !2 no text"},
		{name: "text left out or misnamed", text: `{"id":"a","messages":[{"role":"user","content":"hi","about":"a b"},{"role":"user","about":"a b"}]}` + "\n" + `{"id":"b","messages":[$U,{"role":"user","said2":"yes"}]}`, want: "a[user:hi] !2 no text -empty message 1"},
		{name: "empty", text: `{"id":"a","messages":[]}` + "\n" + `{"id":"b","messages":[{"role":"user","content":" "}]}`, want: "-empty conversation 2 -empty message 1"},
		{name: "ids", text: `{"id":12.0,"messages":[$U,$A]}` + "\n" + `{"_id":{"$oid":"f0"},"messages":[$U,$A]}` + "\n" + `{"id":9.0072e+15,"messages":[$U]}`, want: "12[$T] f0[$T] !3 rounded id"},
		{name: "repeated key", text: `{"id":"a","x":1,"x":2,"messages":[$U,$A]}` + "\n" + `{"id":"b","messages":[$U],"messages":[$A]}`, want: "a[$T] !2 repeated field"},
		{name: "Python's JSON", text: `{"id":"a","score":NaN,"messages":"[{'role': 'user', 'content': 'it\\'s', 'x': None}]",}`, want: "a[user:it's]"},
		{name: "mapped", text: `{"r":{"n":1},"l":[["x","hi"]]}`, options: mapping("id=r.n", "messages=l", "speaker=0", "text=1"), want: "1[x:hi]"},
		{name: "mapped rows", text: `{"k":"a","who":"x","m":{"t":"hi"}}`, options: mapping("id=k", "text=m.t"), want: "a+[x:hi]"},
		{name: "mistyped field", text: `{"id":"a","messages":[$U]}`, options: mapping("time=moment"), want: "!0 missing field"},
		{name: "ticket's time orders tickets", text: `{"id":"t","org":{"id":5},"created_at":"2026-03-01","messages":[$U,$A]}`, options: Options{GroupBy: "org.id"}, want: "t[user@03-01T00.00:hi assistant:yo]"},
		{name: "bad time", text: `{"id":"a","messages":[{"role":"user","content":"x","time":"soon"}]}`, want: "!1 invalid time"},
		{name: "a year is no time", text: `{"chat_id":"a","role":"user","text":"x","time":2026}`, want: "a+[user:x]"},
		{name: "two ids", text: `{"chat_id":1,"ticket_id":2,"from":"A","text":"x"}` + "\n" + `{"channel_id":1,"crm_thread_id":2,"from":"A","text":"x"}` + "\n" + `{"channel_id":1,"customer_id":2,"from":"A","text":"x"}`, want: "2+[A:x] !1 two possible fields !3 two possible fields"},
		{name: "two texts", text: `{"chat_id":1,"from":"A","text":"x","body":"y"}` + "\n" + `{"chat_id":1,"from":"A","text":"x","body":"<p>x</p>"}`, want: "1+[A:x] !1 two possible fields"},
		{name: "drafts and events", text: `{"id":1,"messages":[$U,{"from":"A","text":"x","status":"DRAFT"},{"type":"event","text":"x"},{"type":"Leave","from":"A","text":"y"}]}`, want: "1[user:hi A:y] -draft 1 -event 1"},
		{name: "customers in one list", text: `{"results":[{"customer_id":1,"from":"A","text":"x"},{"customer_id":2,"from":"B","text":"y"}]}`, want: "!1 no conversation id"},
		{name: "unread prose", text: `{"id":1,"messages":[$U],"story":"this is what the customer wrote"}`, want: "!0 unread text"},
		{name: "unread prose accepted", text: `{"id":1,"messages":[$U],"story":"this is what the customer wrote"}`, options: Options{Source: "generic"}, want: "1[user:hi]"},
		{name: "chat beside a question", text: `{"question":"a","answer":"b","sessions":[[$U,$A]]}`, want: "!1 unread text"},
		{name: "description before comments", text: `{"id":1,"title":"T","reporter":"A","description":"x","comments":[$A]}`, want: "1<T>[A:x assistant:yo]"},
		{name: "transcript", text: `{"id":1,"text":"Customer: a\nOrder no: 5\nInternal note: psst\n[9:01] Agent:\nb"}` + "\n" + `{"chat_id":2,"text":"Re: a\nPS: b"}`, want: "1[Customer/u:a\nOrder no: 5 Agent/a:b (psst)] 2+[:Re: a\nPS: b] -internal note 1"},
		{name: "some replies", text: `{"id":1,"from":"A","text":"a"}{"id":2,"from":"B","text":"b","reply_to":1}{"id":3,"from":"A","text":"c"}`, want: "!0 no conversation id"},
		{name: "a loop of replies", text: `{"id":1,"from":"A","text":"a","reply_to":2}{"id":2,"from":"B","text":"b","reply_to":1}{"id":3,"from":"A","text":"c"}`, options: mapping("id=@replies"), want: "1+[A:a] 1+[B:b] 3+[A:c]"},
		{name: "comment made private", text: `{"ticket_id":7,"author_id":9,"events":[{"type":"CommentPrivacyChange","comment_id":4,"public":false}]}`, want: "7+[(id 4)] -event 1"},
		{name: "Front's comment", text: `{"id":"com_1","posted_at":1772355600,"body":"psst","_links":{"related":{"conversation":"https://x.test/cnv_7"}}}`, want: "cnv_7+[(psst)] -internal note 1"},
		{name: "Help Scout's threads", text: `{"_embedded":{"threads":[{"state":"hidden","body":"psst","createdBy":{"type":"user"}},{"body":"hi","createdBy":{"type":"customer"}}]},"_links":{"self":{"href":"/v2/conversations/7/threads"}}}` + "\n" + `{"id":8,"number":1,"mailboxId":1,"preview":"x"}`, want: "7+[user:hi (psst)] !2 no text -internal note 1"},
		{name: "Salesforce's notices", text: `{"Id":"a","ChatKey":"k","StartTime":"2026-03-01","Body":"<p align=\"center\">Agent Bo</p>( 2s ) Bo: a<br>b<br>( 1m 5s ) Al: c<br>"}` + "\n" + `{"ParentId":"c","CommentBody":"psst","IsPublished":false}`, want: "a[Bo/a@03-01T00.00:a\nb Al/u@03-01T00.01:c] c+[(psst)] -event 1 -internal note 1"},
		{name: "a graph's state", text: `{"id":"r","run_type":"chain","inputs":{"messages":[["user","hi"]]},"outputs":{"messages":[$U,{"type":"ai","content":"yo"}]}}` + "\n" + `{"run_type":"llm","inputs":{},"parent_run_id":"r"}`, want: "r+[$T] -step of a subagent or trace 1"},
		{name: "items oldest first", text: `{"object":"list","first_id":"a","data":[{"type":"message","role":"user","content":"hi"},$A]}`, want: "#[$T]"},
		{name: "a source's look-alike", text: `{"id":1,"description_text":"x","conversations":[$U]}`, want: "!1 no text"},
		{name: "source named", text: `{"id":"m","text":"x","type":"COMMENT"}`, options: Options{Source: "hubspot"}, want: "in.jsonl[(x)] -empty conversation 1 -internal note 1"},
		{name: "wrong source named", text: `{"chat_id":1,"from":"A","body":"x"}`, options: Options{Source: "hubspot"}, want: "!1 unknown shape"},
		{name: "spaces in one list", text: `{"messages":[{"space":{"name":"a"},"from":"A","text":"x"},{"space":{"name":"a"},"from":"B","text":"y"},{"space":{"name":"b"},"from":"C","text":"z"}]}`, want: "!1 no conversation id"},
		{name: "spaces named", text: `{"messages":[{"space":{"name":"a"},"from":"A","text":"x"},{"space":{"name":"b"},"from":"C","text":"z"}]}`, options: mapping("id=space.name"), want: "a+[A:x] b+[C:z]"},
		{name: "users in one list", text: `{"rows":[{"role":"user","text":"w"},{"user_id":1,"role":"user","text":"x"},{"user_id":1,"role":"bot","text":"y"},{"user_id":2,"role":"user","text":"z"}]}`, want: "!1 no conversation id"},
		{name: "users said to be one chat", text: `{"rows":[{"customer_id":1,"from":"A","text":"x"},{"customer_id":2,"from":"B","text":"y"}]}`, options: mapping("id=@file"), want: "#[A:x B:y]"},
		{name: "speakers' own ids", text: `{"rows":[{"user_id":1,"from":"A","text":"x"},{"user_id":2,"from":"B","text":"y"},{"user_id":1,"from":"A","text":"z"}]}`, want: "#[A:x B:y A:z]"},
		{name: "an export's id", text: `{"id":"e","messages":[{"ticket_id":1,"from":"A","text":"x"},{"ticket_id":2,"from":"B","text":"y"}]}`, want: "!1 no conversation id"},
		{name: "an export's tickets named", text: `{"id":"e","messages":[{"ticket_id":1,"from":"A","text":"x"},{"ticket_id":2,"from":"B","text":"y"}]}`, options: mapping("id=ticket_id"), want: "1+[A:x] 2+[B:y]"},
		{name: "customers inside", text: `{"a":[{"customer":{"id":1},"role":"user","text":"x"},{"customer":{"id":2},"role":"user","text":"y"}]}` + "\n" + `{"a":[{"meta":{"user_id":1},"role":"user","text":"x"},{"meta":{"user_id":1},"role":"bot","text":"x"},{"meta":{"user_id":2},"role":"user","text":"y"}]}`, want: "!1 no conversation id !2 no conversation id"},
		{name: "a mailbox", text: `{"from":"a@x.test","to":"s@x.test","body":"x"}{"from":"b@x.test","to":"s@x.test","body":"y"}`, want: "!0 no conversation id"},
		{name: "mail to and fro", text: `{"from":"a@x.test","to":"s@x.test","body":"x"}{"from":"s@x.test","to":"a@x.test","body":"y"}`, want: "in.jsonl[a@x.test:x s@x.test:y]"},
		{name: "threads and comments", text: `{"id":1,"threads":[$U],"comments":[$A]}`, want: "!1 several lists of messages"},
		{name: "a hidden reply", text: `{"id":1,"messages":[$U,{"from":"A","state":"hidden","text":"x"}]}`, want: "1[user:hi] -hidden message 1"},
		{name: "Chatwoot's table", text: `{"conversation_id":7,"message_type":1,"private":false,"sender_type":"User","content":"yo"}`, want: "7+[assistant:yo]"},
		{name: "contact form", text: `{"email":"a@x.test","name":"A","message":"x"}{"email":"b@x.test","name":"B","message":"y"}`, want: "!0 no conversation id"},
		{name: "a value among messages", text: `$U{"name":"order","value":"5"}`, want: "in.jsonl[user:hi order:5]"},
		{name: "unknown request", text: `{"request":{"queryInput":{"text":"hi"}},"response":{"queryResult":"yo"}}`, want: "!1 no text"},
		{name: "Jira's documents", text: `{"id":1,"description":{"content":[{"type":"paragraph","content":[{"text":"a "},{"text":"b"}]},{"type":"paragraph","content":[{"text":"c"}]}]},"comments":[$A]}`, want: "1[:a b\nc assistant:yo]"},
		{name: "ChatGPT's analysis", text: `{"id":"c","current_node":"b","mapping":{"a":{"message":{"author":{"role":"assistant"},"channel":"analysis","recipient":"all","content":{"parts":["hm"]}}},"b":{"parent":"a","message":{"author":{"role":"tool"},"content":{"content_type":"tether_browsing_display","result":"r"}}}}}`, want: "c[tool:r] -reasoning 1"},
		{name: "Claude Code rewound", text: session("1", "", "$U") + session("2", "1", "$A") + session("3", "2", "$U") + session("4", "3", "$A") + session("5", "2", `{"role":"user","content":"no"}`), want: "s+[user:hi] s+[assistant:yo] s+[user:no] -abandoned branch 2"},
		{name: "Claude Code rewound to its first prompt", text: session("1", "", "$U") + session("2", "1", "$A") + session("3", "", `{"role":"user","content":"no"}`) + session("4", "3", "$A"), want: "s+[user:no] s+[assistant:yo] -abandoned branch 2"},
		{name: "Claude Code without links", text: session("1", "", "$U") + session("2", "", "$A") + session("3", "", "$U"), want: "s+[user:hi] s+[assistant:yo] s+[user:hi]"},
		{name: "two Claude Code sessions", text: session("1", "", "$U") + session("2", "1", "$A") + strings.Replace(session("3", "", "$U"), `"s"`, `"t"`, 1), want: "s+[user:hi] s+[assistant:yo] t+[user:hi]"},
		{name: "tawk.to", text: `{"event":"chat:transcript_created","chat":{"id":"c","visitor":{},"messages":[{"sender":{"t":"v"},"msg":"hi","time":0},{"sender":{"t":"a","n":"Bo"},"msg":"","attchs":[{"content":{"file":{"name":"a.pdf"}}}]}]}}`, want: "c[user:hi Bo/a:[file: a.pdf]]"},
		{name: "Request Tracker", text: `{"id":7,"items":[{"Type":"Create","Creator":{"id":"al","type":"user","_url":"u"},"Content":"x"},{"Type":"Comment","Creator":{"id":"bo","type":"user","_url":"u"},"Content":"psst"}]}` + "\n" + `{"ObjectType":"RT::Ticket","ObjectId":8,"Type":"CommentEmailRecord","Content":"psst"}`, want: "7[al:x (psst)] -event 1 -internal note 1"},
		{name: "a comment beside correspondence", text: `{"ticket":1,"type":"Comment","from":"A","text":"psst"}{"ticket":1,"type":"Correspond","from":"A","text":"x"}`, want: "1+[(psst)] 1+[A:x] -internal note 1"},
		{name: "a comment by itself", text: `{"ticket":1,"type":"Comment","from":"A","text":"x"}`, want: "1+[A:x]"},
		{name: "not external", text: `{"ticket":1,"from":"A","text":"x","is_external":true}{"ticket":1,"from":"B","text":"psst","is_external":false}`, want: "1+[A:x] !1 unclear privacy flag"},
		{name: "deleted", text: `{"id":1,"messages":[{"text":"a","is_deleted":true},{"text":"b","deleted_at":"2026-03-01"},{"text":"c","status":"deleted"},{"text":"x","is_deleted":0,"deleted_at":"0001-01-01T00:00:00Z"}]}{"id":2,"deleted":true,"messages":[$U]}`, want: "1[:x] -deleted message 4 -empty conversation 1"},
		{name: "requests", text: `{"request_id":1,"from":"A","text":"x"}{"request_id":1,"from":"B","text":"y"}{"request_id":2,"from":"A","text":"z"}`, want: "!0 no conversation id"},
		{name: "requests named", text: `{"request_id":1,"from":"A","text":"x"}{"request_id":2,"from":"A","text":"z"}`, options: mapping("id=request_id"), want: "1+[A:x] 2+[A:z]"},
		{name: "the runs of one chat", text: `[$U,{"run_id":1,"role":"assistant","text":"a"},{"run_id":1,"role":"tool","text":"b"},{"run_id":2,"role":"assistant","text":"c"}]` + "\n[$U]", want: "#[user:hi assistant:a tool:b assistant:c] #[user:hi]"},
		{name: "parents that are tickets", text: `{"id":1,"parent_id":"a","from":"A","text":"x"}{"id":2,"parent_id":"a","from":"B","text":"y"}{"id":3,"parent_id":"b","from":"A","text":"z"}`, want: "!0 no conversation id"},
		{name: "parents that are messages", text: `{"id":1,"from":"A","text":"w"}{"id":2,"parent_id":1,"from":"B","text":"x"}{"id":3,"parent_id":1,"from":"C","text":"y"}{"id":4,"parent_id":3,"from":"A","text":"z"}`, want: "in.jsonl[A:w B:x C:y A:z]"},
		{name: "speaker not found", text: `{"chat_id":1,"from":{"q":"A"},"text":"x"}{"chat_id":1,"from":{"user":null,"application":{"displayName":"B"}},"text":"y"}`, want: "1+[B:y] !1 no speaker"},
		{name: "speaker named", text: `{"chat_id":1,"from":{"q":"A"},"text":"x"}`, options: mapping("speaker=from.q"), want: "1+[A:x]"},
		{name: "a caption", text: `{"chat_id":1,"from":"A","content":{"type":"image","mediaUrl":"u","text":"x"}}`, want: "1+[A:[image]\nx]"},
		{name: "the system says yes", text: `{"user":"Open?","system":"True"}`, want: "#[user:Open? system/a:True]"},
		{name: "tickets that only a note shows", text: `{"element_id":1,"from":"A","text":"x"}{"element_id":1,"from":"B","text":"psst","element":"work_notes"}{"element_id":2,"from":"C","text":"z"}`, want: "!0 no conversation id"},
		{name: "requests of one customer", text: `{"request_id":1,"from":"A","text":"x"}{"request_id":1,"from":"A","text":"y"}{"request_id":2,"from":"A","text":"z"}`, want: "!0 no conversation id"},
		{name: "a comment an issue", text: `{"issue_url":"a","from":"A","text":"x"}{"issue_url":"b","from":"B","text":"y"}`, want: "!0 no conversation id"},
		{name: "directions", text: `{"id":1,"messages":[{"direction":"in","text":"x"},{"direction":"Sent","text":"y"},{"from":"In","type":"out","text":"z"}]}`, want: "1[in/u:x Sent/a:y In:z]"},
		{name: "more types", text: `{"id":1,"messages":[{"type":"deleted","text":"a"},{"subtype_id":"Note","text":"psst"},{"content":[{"type":"think","think":"hm"},{"text":"x"}]}]}`, want: "1[:x (psst)] -deleted message 1 -internal note 1 -reasoning 1"},
		{name: "a name as the advice spells it", text: `{"Phone Number":1,"from":"A","text":"x"}`, options: mapping("id=Phone_Number"), want: "1+[A:x]"},
		{name: "notices", text: `{"chat_id":1,"from":"A","body":"closed","system":true}{"chat_id":1,"from":"A","type":"m.reaction","content":{"key":"+1"}}`, want: "-event 2"},
		{name: "Claude Code's tools side by side", text: session("1", "", "$A") + session("2", "1", result) + session("3", "1", result), want: "s+[assistant:yo] s+[user/t:r] s+[user/t:r]"},
		{name: "Salesforce's supervisor", text: `{"ConversationId":"c","EntryType":"Text","ActorType":"Supervisor","Message":"psst"}`, want: "c+[(psst)] -internal note 1"},
		{name: "LiveChat", text: `{"id":"c","users":[{"id":"u","name":"A","type":"customer"}],"thread":{"events":[{"type":"message","author_id":"u","text":"x"},{"type":"message","author_id":"k","visibility":"agents","text":"psst"},{"type":"system_message","text":"y"},{"type":"file","author_id":"k","name":"a.pdf"}]}}`, want: "c+[A/u:x k/a:[file: a.pdf] (psst)] -event 1 -internal note 1"},
		{name: "Drift", text: `{"conversationId":1,"createdAt":0,"type":"chat","author":{"id":9,"type":"user"},"body":"<p>yo</p>"}`, want: "1+[9/a:yo]"},
		{name: "Rasa", text: `{"sender_id":"s","events":[{"event":"user","text":"hi"},{"event":"slot","name":"a","value":"b"},{"event":"bot","text":"yo"}]}`, want: "s[$T] -event 1"},
		{name: "Mattermost", text: `{"posts":{"p1":{"create_at":0,"root_id":"","channel_id":"c","user_id":"A","message":"x"},"p2":{"create_at":0,"root_id":"","channel_id":"c","type":"system_join_channel","message":"y"}}}`, want: "c+[A:x] -event 1"},
		{name: "Rocket.Chat", text: `{"messages":[{"rid":"r","msg":"a","t":"uj","u":{"username":"a"}},{"rid":"r","msg":"x","u":{"username":"a"}}]}`, want: "r+[a:x] -event 1"},
		{name: "too deep", text: `{"a":` + strings.Repeat("[", 300) + "\n" + `{"id":"a","messages":[$U,$A]}`, want: "a[$T] !1 nested too deeply"},
		{name: "bad bytes", text: "{\"id\":\"\xe9\"}\n" + `{"id":"a","messages":[$U,$A]}{"id":"b","messages":[$U,$A]}`, want: "a[$T] b[$T] !1 invalid encoding"},
	}
}

func TestNotesStayOut(t *testing.T) {
	for _, mark := range []string{
		`"public":false`, `"Public":"FALSE"`, `"is_public":0`, `"isPrivate":true`, `"Internal?":"Yes"`, `"is_internal_note":1`,
		`"private":1.0`, `"comment_is_public":"no"`, `"type":"note"`, `"messageType":"Internal Note"`, `"part_type":"note_and_reopen"`,
		`"visibility":"internal"`, `"visibility":"agents_only"`, `"visibility":{"type":"role","value":"Admins"}`, `"metadata":{"private":true}`,
		`"metadata":"{\"internal\":true}"`, `"metadata.private":true`, `"visible_to_customer":false`, `"role":"note"`, `"zd_internal_yn":"Y"`, `"agent_only":true`, `"category":"Internal note"`, `"whisper":true`, `"stealth":true`,
		`"IsVisibleForCustomer":0`, `"show_to_requester":false`, `"IsExternallyVisible":false`, `"ArticleType":"email-internal"`, `"recipients":"agents"`,
		`"Public/Private":"Private"`, `"element":"work_notes"`, `"details":{"public":false}`,
		`"properties":[{"key":"sd.public.comment","value":{"internal":true}}]`, `"Update type":"Internal note"`, `"part_type":"conversation_summary"`,
	} {
		t.Run(mark, func(t *testing.T) {
			note := `"author":"Kim","body":"psst",` + mark + "}"
			inFolder(t, map[string]string{"in.jsonl": `{"id":1,"comments":[{` + note + "]}\n" + `{"ticket_id":2,` + note})
			if got, want := outcome(readAll(t, Options{}, "in.jsonl")), "1[(psst)] 2+[(psst)] -empty conversation 1 -internal note 2"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if got, want := outcome(readAll(t, Options{Private: true}, "in.jsonl")), "1[Kim:psst] 2+[Kim:psst]"; got != want {
				t.Errorf("with notes included: got %q, want %q", got, want)
			}
		})
	}
	checkExamples(t, "in.jsonl", []example{
		{name: "list of notes", text: `{"id":1,"messages":[$U],"internal_notes":[$A]}` + "\n" + `{"id":2,"notes":[$A]}`, want: "1[user:hi (yo)] 2[(yo)] -empty conversation 1 -internal note 2"},
		{name: "unclear flag", text: `{"ticket_id":2,"author":"Kim","body":"psst","public":"maybe"}`, want: "!1 unclear privacy flag"},
		{name: "marks that only the product can read", text: `{"ticket_id":2,"from":"K","body":"psst","visibility":1}` + "\n" + `{"ticket_id":2,"from":"K","body":"psst","type":"N"}` + "\n" + `{"ticket_id":2,"user_type":"supervisor","body":"psst"}` + "\n" + `{"ticket_id":2,"from":"K","body":"psst","original":{"resource_type":"note"}}`, want: "!1 unclear privacy flag !2 unclear privacy flag !3 unclear privacy flag !4 unclear privacy flag"},
		{name: "not notes", text: `{"chat_id":2,"chat_type":"private","internal_id":1,"type":"voice_note","author":"Kim","body":"x"}`, want: "2+[Kim:x]"},
	})
}

// TestMessagesAreAccountedFor writes the same messages in several shapes, among fields that mean nothing.
func TestMessagesAreAccountedFor(t *testing.T) {
	// Each shape is a record, in which M stands for the messages, and a message, in which N stands for "is it a note".
	shapes := [][2]string{
		{`{X"id":"c","messages":[M]}`, `{X"role":"user","content":T,"private":N}`},
		{`{X"data":[M]}`, `{X"ticket_id":"c","sender":"Al","body":T,"is_internal":N}`},
		{`{X"id":"c","requester_id":1,"description_text":"","conversations":[M]}`, `{X"body_text":T,"incoming":true,"private":N}`},
		{`{X"payload":[M]}`, `{X"conversation_id":"c","inbox_id":1,"message_type":0,"content":T,"private":N}`},
	}
	extras := rapid.Custom(func(t *rapid.T) string {
		name := rapid.SampledFrom([]string{"priority", "locale", "internal_id", "channel", "category", "chat_type", "notebook", "updated_at", "x9"})
		content := rapid.SampledFrom([]string{`null`, `7`, `true`, `"Credit note"`, `"internal-tools"`, `"Leave"`, `["a","b"]`, `{"level":"private"}`})
		return rapid.SampledFrom([]string{"", `"` + name.Draw(t, "name") + `":` + content.Draw(t, "content") + ","}).Draw(t, "extra")
	})
	proptest.Check(t, func(r *rapid.T) {
		shape := rapid.SampledFrom(shapes).Draw(r, "shape")
		var messages, kept, notes []string
		for i := range rapid.IntRange(1, 6).Draw(r, "count") {
			text, isNote := strings.Repeat(fmt.Sprint("word", i), rapid.IntRange(0, 2).Draw(r, "words")), rapid.Bool().Draw(r, "note")
			messages = append(messages, strings.NewReplacer("X", extras.Draw(r, "x"), "T", `"`+text+`"`, "N", fmt.Sprint(isNote)).Replace(shape[1]))
			if text != "" && isNote {
				notes = append(notes, "c:"+text)
			} else if text != "" {
				kept = append(kept, "c:"+text)
			}
		}
		record := strings.NewReplacer("X", extras.Draw(r, "x"), "M", strings.Join(messages, ",")).Replace(shape[0])
		b := readAll(t, Options{Stdin: strings.NewReader(record)}, "-")
		var gotKept, gotNotes []string
		for _, record := range b.Records {
			for _, turn := range record.Turns {
				gotKept = append(gotKept, record.ID+":"+turn.Text)
			}
			for _, turn := range record.Notes {
				gotNotes = append(gotNotes, record.ID+":"+turn.Text)
			}
		}
		if !slices.Equal(gotKept, kept) || !slices.Equal(gotNotes, notes) || len(kept)+b.Skipped["internal note"]+b.Skipped["empty message"] != len(messages) {
			r.Fatalf("%s\ngives %s", record, outcome(b))
		}
	})
}
