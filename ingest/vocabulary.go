package ingest

// field is what a name stands for in a record.
type field uint8

const (
	fieldNone      field = iota
	fieldID              // the conversation's id
	fieldOwnID           // the id of whatever holds it, conversation or message
	fieldMessageID       // a message's id
	fieldMessages        // the list of messages
	fieldRole            // the side that the speaker is on
	fieldSpeaker         // who speaks
	fieldPerson          // who speaks, if nothing else says so
	fieldText            // what is said
	fieldProse           // a string under a name that usually holds a list, such as "comments"
	fieldTime
	fieldDate // a date whose time of day may be in another field
	fieldTitle
	fieldCalls
	fieldAttachments
	fieldReasoning
	fieldSystem
	fieldTree      // ChatGPT's mapping
	fieldNotes     // a list of internal notes
	fieldKind      // a word that says what sort of message this is
	fieldByUser    // true if the customer speaks
	fieldByAgent   // true if the answering party speaks
	fieldPrompt    // the first half of a pair
	fieldResponse  // the second half
	fieldEnvelope  // an object whose fields count as the holder's
	fieldMetadata  // an object that may hold the conversation's id, a time or a privacy flag
	fieldPrivate   // true for an internal note
	fieldPublic    // false for an internal note
	fieldAudience  // a word that says who may see the message
	fieldLabel     // a word that may say anything, and now and then "note"
	fieldHidden    // true for what the user never saw
	fieldPartOfOwn // read by one shape alone; listed so that Parquet loads it
	fieldCount
)

// The words that make up ids: a conversation word and then an id word, as in "Ticket No.".
const (
	conversationWords = "conversation convo conv chat thread ticket session dialogue dialog case interaction " +
		"transcript discussion meeting room channel issue engagement sample call"
	idWords = "id uuid guid sid key identifier number num no nr ref reference hash"
)

// namesOf gives each field's names, folded, best first. A name may also carry the prefixes
// and suffixes below.
func namesOf() map[field]string {
	return map[field]string{
		fieldOwnID:     "uuid id guid uid customid",
		fieldMessageID: "messageid msgid messageuuid messagesid commentid utteranceid diaid partid conversationpartid chatmessageid clientmsgid",
		fieldMessages: "messages chatmessages conversationparts conversations conversation turns utterances dialogue dialog msgs " +
			"comments contents chat transcript thread threads exchanges replies chatlog chathistory messagehistory history " +
			"convo conv ticket session case",
		fieldRole: "role speakerrole senderrole authorrole participantrole userrole speakertype sendertype authortype " +
			"participanttype actortype fromtype fromrole usertype",
		fieldSpeaker: "speaker sender from author speakername sendername authorname fromname participant participantname " +
			"actor who party sentby createdby postedby writtenby by fromuser speakerlabel absender remitente expéditeur",
		fieldPerson: "name username displayname nickname nick user person character speakerid senderid authorid fromid " +
			"participantid actorid userid updaterid senderemail authoremail fromemail",
		fieldText: "content text bodytext textbody body message parts utterance value msg plainbody bodyplain plaintext " +
			"comment txt sentence said htmlbody bodyhtml contenthtml html refusal nachricht mensaje texto texte",
		fieldTime: "timestamp createdat sentat createtime createdtime creationtime senttime sendtime datetime time ts " +
			"created sent createdon senton postedat createddate createddatetime creationdate datecreated datesent sentdate " +
			"timesent timecreated createdtimestamp senttimestamp occurredat receivedat received insertedat loggedat dateunixtime dateandtime " +
			"unixtime epoch absolutetime startedat starttime when at zeit uhrzeit zeitstempel",
		fieldDate:        "date datum fecha",
		fieldTitle:       "subject title topic headline subjectline betreff",
		fieldCalls:       "toolcalls functioncall",
		fieldAttachments: "attachments files images",
		fieldReasoning:   "reasoningcontent reasoning thinking",
		fieldSystem:      "system systemprompt systeminstruction systemmessage",
		fieldTree:        "mapping",
		fieldNotes:       "notes internalnotes privatenotes agentnotes staffnotes internalcomments privatecomments internalmessages privatemessages",
		fieldKind: "type parttype messagetype msgtype commenttype contenttype eventtype entrytype itemtype posttype notetype " +
			"replytype activitytype subtype kind direction event channel",
		fieldByUser:  "incoming inbound isincoming isinbound isuser iscustomer fromcustomer isfromcustomer ishuman iscreatedbyuser",
		fieldByAgent: "outgoing outbound isoutgoing isoutbound isagent isbot isassistant isstaff fromagent isfromagent",
		fieldPrompt: "prompt usermessage userinput userquery userprompt usertext userutterance customermessage customerquery " +
			"customertext humanmessage question query instruction input inputs request human customer",
		fieldResponse: "response assistantresponse assistantmessage assistantreply assistanttext botresponse botmessage botreply bottext " +
			"agentresponse agentmessage agentreply agenttext airesponse aimessage modelresponse modeloutput llmresponse systemresponse " +
			"systemutterance completion answer reply output outputs choices assistant bot ai gpt agent",
		fieldEnvelope: "data kwargs payload attributes node",
		fieldMetadata: "metadata meta properties props flags extra extras additionalkwargs options context details",
		fieldPublic: "public ispublic publicflag publiccomment ispubliccomment publicreply ispublicreply publiclyvisible ispublished jsdpublic " +
			"visible isvisible customervisible iscustomervisible visibletocustomer isvisibletocustomer visibletouser isvisibletouser senttocustomer uservisible " +
			"clientvisible visibletoclient visibletorequester visibletoenduser customerfacing iscustomerfacing showtocustomer",
		fieldAudience: "visibility audience privacy visibleto visibilitytype privacylevel commentvisibility notevisibility " +
			"publicprivate privatepublic publicorprivate publicinternal internalpublic internalexternal externalinternal",
		fieldLabel:  "category status mode label tag scope access via element action",
		fieldHidden: "hidden ishidden isvisuallyhiddenfromconversation ismeta thought isthought isdraft",
		fieldPartOfOwn: "currentnode parent source conversationmessage description descriptiontext requesterid page firstturn " +
			"arguments args blipcaption imgurl email",
	}
}

// Words around a name that do not change its meaning, as in "Message Text" or "created_at_utc".
const (
	prefixWords = "message msg chat comment conversation ticket turn utterance event part entry post row " +
		"raw original full clean cleaned metadata meta data fields properties attributes payload"
	suffixWords = "utc gmt local iso ms us ns millis micros nanos sec secs seconds unix epoch json str string raw " +
		"list array text content value flag clean cleaned redacted"
)
