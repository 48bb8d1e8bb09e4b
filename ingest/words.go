package ingest

import (
	"strings"
	"sync"
)

// sense is what a value such as a speaker or a type says about its message or part.
type sense uint8

const (
	senseNone sense = iota
	senseUser
	senseAssistant
	senseTool
	senseSystem
	senseNote
	senseEvent
	senseReasoning
	senseHidden
	senseHTML
	senseCall
	senseResult
	senseImage
	senseAudio
	senseVideo
	senseFile
	senseTrue
	senseFalse
)

// roleSystem marks a turn while it is undecided whether "system" is a prompt or the answering
// party. It never leaves a parser.
const roleSystem = Tool + 1

func wordsBySense() map[sense]string {
	return map[sense]string{
		senseUser: "user human customer client visitor enduser contact lead requester caller guest consumer prompter usr " +
			"inbound incoming humanmessage usermessage kunde cliente 用户 客户",
		senseAssistant: "assistant agent bot ai gpt model chatbot chatgpt claude bard gemini admin operator support staff " +
			"supportagent humanagent virtualagent liveagent teammate team rep representative advisor wizard business " +
			"outbound outgoing aimessage aimessagechunk assistantmessage agentmessage 助手 客服",
		senseTool:   "tool function observation ipython toolmessage functionmessage",
		senseSystem: "system developer systemmessage",
		senseNote: "note notes internal private internalnote privatenote agentnote staffnote internalcomment privatecomment worknote worknotes " +
			"conversationsummary",
		senseEvent: "event activity typing summary progress filehistorysnapshot queueoperation lineitem statuschange change fieldchange systemevent " +
			"channeljoin channelleave join leave readreceipt tokenbudget stepstart",
		senseReasoning: "reasoning thinking redactedthinking thoughts reasoningrecap reasoningcontent",
		senseHidden:    "usereditablecontext modeleditablecontext eventmsg",
		senseHTML:      "html texthtml",
		senseCall: "toolcall tooluse functioncall servertooluse mcptooluse customtoolcall mcpcall websearchcall filesearchcall " +
			"codeinterpretercall computercall localshellcall",
		senseResult: "toolresult toolresponse functionresponse functionresult functioncalloutput customtoolcalloutput " +
			"mcptoolresult computercalloutput localshellcalloutput websearchtoolresult",
		senseImage: "image imageurl inputimage imagefile imageassetpointer photo",
		senseAudio: "audio inputaudio audiourl audioassetpointer",
		senseVideo: "video videourl realtimeuseraudiovideoassetpointer",
		senseFile:  "file inputfile document attachment inlinedata filedata",
		senseTrue:  "true t yes y 1 x on wahr ja vrai oui verdadero sí si sim",
		senseFalse: "false f no n 0 off falsch nein faux non falso não",
	}
}

var senses = sync.OnceValue(func() map[string]sense {
	table := map[string]sense{}
	for s, words := range wordsBySense() {
		for word := range strings.FieldsSeq(words) {
			table[word] = s
		}
	}
	return table
})

// senseCache finds the sense of a value without folding it each time.
type senseCache [256]struct {
	text  string
	sense sense
}

func (c *senseCache) of(text string) sense {
	if len(text) > 48 {
		return senseNone
	}
	slot := &c[cacheSlot(text)]
	if slot.text != text {
		slot.text, slot.sense = text, senses()[fold(text)]
	}
	return slot.sense
}

func (s sense) role() Role {
	switch s {
	case senseUser:
		return User
	case senseAssistant, senseCall:
		return Assistant
	case senseTool, senseResult:
		return Tool
	case senseSystem:
		return roleSystem
	}
	return Unknown
}

// meansNothing reports the ways in which tables spell a missing value.
func meansNothing(text string) bool {
	switch text {
	case "", "-", "--", "—", `\N`, "NaT", "NaN", "nan", "NULL", "null", "Null", "None", "none", "nil",
		"NA", "N/A", "n/a", "<NA>", "#N/A", "undefined", "(null)":
		return true
	}
	return false
}
