// Package fields says what the members of an object stand for, going by their names, for files
// whose source is not known. A value drops a message only if all of it is a word that can mean nothing else.
package fields

// Field is what a name stands for in a record.
type Field uint8

// The fields. Those up to Title are the ones that a user may name.
const (
	None      Field = iota
	ID              // the conversation's id
	Messages        // the list of messages
	Speaker         // who speaks
	Text            // what is said
	Time            // when
	MessageID       // a message's id
	Title           // the subject
	OwnID           // the id of whatever holds it, conversation or message
	Role            // the side that the speaker is on
	Person          // who speaks, if nothing else says so
	Prose           // a string under a name that usually holds a list, such as "dialogue"
	Date            // a date whose time of day may be in another field
	ReplyTo         // the id of the message that this one answers
	Calls
	Attachments
	Reasoning
	System
	Notes    // internal notes in a field of their own
	Kind     // a word that says what sort of message this is
	ByUser   // true if the customer speaks
	ByAgent  // true if the answering party speaks
	Prompt   // the first half of a pair
	Response // the second half
	Envelope // an object whose fields count as the holder's
	Metadata // an object that may hold the conversation's id, a time or a privacy flag
	private  // true for an internal note
	public   // false for an internal note
	external // false for an internal note, or only for a speaker who is staff
	audience // a word that says who may see the message
	label    // a word that may say anything, and now and then "internal note" or "draft"
	hidden   // true for what the user never saw
	draft    // true for what was never sent
	deleted  // true, or a time, for what was taken back
)

// An id is a word for a conversation and then a word for an id, as in "Ticket No.". The loose
// words may as well name something wider, such as a kind of channel.
const (
	conversationWords = "conversation convo conv chat thread ticket session dialogue dialog case"
	looseWords        = "interaction transcript discussion meeting room channel issue engagement sample call"
	idWords           = "id uuid guid sid key identifier number num no nr ref reference hash"
)

// namesOf gives each field's names, folded, best first. A name may also carry the prefixes and suffixes below.
func namesOf() map[Field]string {
	return map[Field]string{
		OwnID:     "uuid id guid uid customid",
		MessageID: "messageid msgid messageuuid messagesid commentid utteranceid diaid partid conversationpartid chatmessageid clientmsgid tweetid",
		Messages: "messages chatmessages conversationparts conversations conversation turns utterances dialogue dialog msgs " +
			"comments contents chat transcript thread threads exchanges replies chatlog chathistory messagehistory history " +
			"convo conv ticket session case",
		Title: "subject title subjectline headline topic betreff",
		Role: "role speakerrole senderrole authorrole participantrole userrole speakertype sendertype authortype " +
			"participanttype actortype fromtype fromrole usertype",
		Speaker: "speaker sender from author speakername sendername authorname fromname participant participantname " +
			"actor commenter poster initiator who party sentby createdby postedby writtenby by fromuser speakerlabel absender remitente expéditeur",
		Person: "name username displayname nickname nick user person character senderfullname speakerid senderid authorid fromid " +
			"creator participantid actorid userid updaterid senderemail authoremail fromemail",
		Text: "content text bodytext textbody body message parts utterance value msg plainbody bodyplain plaintext " +
			"comment txt sentence said htmlbody bodyhtml contenthtml html refusal nachricht mensaje texto texte",
		Time: "timestamp createdat sentat createtime createdtime creationtime senttime sendtime datetime time ts " +
			"created sent createdon senton postedat createddate createddatetime creationdate datecreated datesent sentdate " +
			"timesent timecreated createdtimestamp senttimestamp commentedtime originserverts occurredat receivedat received insertedat loggedat dateunixtime dateandtime " +
			"unixtime epoch absolutetime originalarrivaltime startedat starttime when at zeit uhrzeit zeitstempel",
		Date: "date datum fecha",
		ReplyTo: "inreplyto inreplytoid inreplytomessageid inreplytostatusid inreplytotweetid inresponseto inresponsetoid " +
			"inresponsetotweetid replyto replytoid replytomessageid parentid parentmessageid parentuuid",
		Calls:       "toolcalls functioncall",
		Attachments: "attachments files images",
		Reasoning:   "reasoningcontent reasoning thinking",
		System:      "system systemprompt systeminstruction systemmessage",
		Notes:       "notes internalnotes privatenotes agentnotes staffnotes internalcomments privatecomments internalmessages privatemessages",
		Kind: "type parttype messagetype msgtype commenttype contenttype eventtype entrytype itemtype posttype notetype " +
			"replytype activitytype subtype kind direction event",
		ByUser:  "incoming inbound isincoming isinbound isuser iscustomer fromcustomer isfromcustomer ishuman iscreatedbyuser",
		ByAgent: "outgoing outbound isoutgoing isoutbound isagent isbot isassistant isstaff fromagent isfromagent isfromme fromme",
		Prompt: "prompt usermessage userinput userquery userprompt usertext userutterance customermessage customerquery " +
			"customertext humanmessage question query instruction input inputs request human customer",
		Response: "response assistantresponse assistantmessage assistantreply assistanttext botresponse botmessage botreply bottext " +
			"agentresponse agentmessage agentreply agenttext airesponse aimessage modelresponse modeloutput llmresponse systemresponse " +
			"systemutterance completion answer reply output outputs choices assistant bot ai gpt agent",
		Envelope: "data kwargs payload attributes node",
		Metadata: "metadata meta properties props flags extra extras additionalkwargs options context details",
		public: "public ispublic publicflag publiccomment ispubliccomment publicreply ispublicreply publiclyvisible ispublished jsdpublic " +
			"visible isvisible customervisible iscustomervisible visibletocustomer isvisibletocustomer visibletouser isvisibletouser senttocustomer uservisible " +
			"clientvisible visibletoclient visibletorequester visibletoenduser customerfacing iscustomerfacing showtocustomer",
		audience: "visibility audience privacy visibleto visibilitytype privacylevel commentvisibility notevisibility " +
			"publicprivate privatepublic publicorprivate publicinternal internalpublic internalexternal externalinternal",
		label:    "category status state mode label tag scope access via element action channel recipients subtypeid",
		hidden:   "hidden ishidden isvisuallyhiddenfromconversation thought isthought",
		draft:    "draft isdraft",
		external: "external isexternal externalcomment isexternalcomment isexternalmessage",
		deleted: "deleted isdeleted softdeleted issoftdeleted deletedat deletedon deletedtime deleteddate deleteddatetime datedeleted " +
			"isremoved isunsent isretracted isrevoked",
	}
}

// Words around a name that do not change its meaning, as in "Message Text" or "created_at_utc".
const (
	prefixWords = "message msg chat comment conversation ticket turn utterance event part entry post row " +
		"raw original full clean cleaned metadata meta data fields properties attributes payload sys"
	suffixWords = "utc gmt local iso ms us ns millis micros nanos sec secs seconds unix epoch json str string raw " +
		"list array text content value flag clean cleaned redacted"
)
