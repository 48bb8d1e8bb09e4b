package fields

import (
	"strings"
	"sync"

	"dogear/ingest/internal/value"
)

// Sense is what a value such as a speaker or a type says about its message or part.
type Sense uint8

// The senses. Those from IsReasoning to IsFile may also be the type of a part.
const (
	Senseless Sense = iota
	IsUser
	IsAssistant
	IsTool
	IsSystem
	IsNote
	IsEvent
	MayBeEvent // an event, or the type of a ticket
	IsReasoning
	IsHidden
	IsHTML
	IsCall
	IsResult
	IsImage
	IsAudio
	IsVideo
	IsFile
	IsTrue
	IsFalse
)

var senses = sync.OnceValue(func() map[string]Sense {
	table := map[string]Sense{}
	for s, words := range map[Sense]string{
		IsUser: "user human customer client visitor enduser contact lead requester caller guest consumer prompter usr " +
			"inbound incoming humanmessage usermessage kunde cliente 用户 客户",
		IsAssistant: "assistant agent bot ai gpt model chatbot chatgpt claude bard gemini admin operator support staff " +
			"supportagent humanagent virtualagent automatedagent liveagent teammate team rep representative advisor wizard business " +
			"outbound outgoing aimessage aimessagechunk assistantmessage agentmessage 助手 客服",
		IsTool:   "tool function observation ipython toolmessage functionmessage",
		IsSystem: "system developer systemmessage",
		IsNote: "note notes internal private internalnote internalnotes privatenote privatenotes agentnote staffnote worknote worknotes " +
			"internalcomment privatecomment internalmessage internalreply privatereply privateprompt whisper noteandreopen noteandunsnooze noteandassign " +
			"noteandclose conversationsummary conversationnote ticketnote casenote teamnote adminnote operatornote " +
			"noteinternal noteprivate commentinternal commentprivate emailinternal internalemail operatorcommand commentemailrecord",
		IsEvent: "typing lineitem statuschange fieldchange systemevent channeljoin channelleave readreceipt tokenbudget stepstart " +
			"systemeventmessage conversationupdate emailrecord mroommember mroomcreate mroomname mroomtopic mroompowerlevels mroomredaction mreaction",
		MayBeEvent:  "event activity summary progress change join leave",
		IsReasoning: "reasoning think thinking redactedthinking thoughts reasoningrecap reasoningcontent",
		IsHidden:    "usereditablecontext modeleditablecontext",
		IsHTML:      "html texthtml",
		IsCall: "toolcall tooluse functioncall servertooluse mcptooluse customtoolcall mcpcall websearchcall filesearchcall " +
			"codeinterpretercall computercall localshellcall",
		IsResult: "toolresult toolresponse functionresponse functionresult functioncalloutput customtoolcalloutput " +
			"mcptoolresult computercalloutput localshellcalloutput websearchtoolresult",
		IsImage: "image imageurl inputimage imagefile imageassetpointer photo",
		IsAudio: "audio inputaudio audiourl audioassetpointer",
		IsVideo: "video videourl realtimeuseraudiovideoassetpointer",
		IsFile:  "file inputfile document attachment inlinedata filedata",
		IsTrue:  "true t yes y 1 x on wahr ja vrai oui verdadero sí si sim",
		IsFalse: "false f no n 0 off falsch nein faux non falso não",
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] = s
		}
	}
	return table
})

// directions are the words that tell the side only in a field called "direction".
var directions = map[string]Sense{"in": IsUser, "received": IsUser, "out": IsAssistant, "sent": IsAssistant}

// SenseOf looks the whole of text up, whatever its letter case and punctuation.
func SenseOf(text string) Sense {
	if text == "" || len(text) > 40 {
		return Senseless
	}
	folded := make([]byte, 0, 40) // on the stack, where value.Fold would allocate
	for _, c := range []byte(text) {
		if c >= 0x80 {
			return senses()[value.Fold(text)]
		} else if c-'0' < 10 || (c|0x20)-'a' < 26 {
			folded = append(folded, c|0x20)
		}
	}
	return senses()[string(folded)]
}

// SenseCache finds the sense of a speaker without folding the name for every message, which would add 6% to parsing.
type SenseCache [256]struct {
	text  string
	sense Sense
}

func (c *SenseCache) of(text string) Sense {
	if text == "" || c == nil {
		return SenseOf(text)
	}
	slot := &c[(len(text)*37+int(text[0])*11+int(text[len(text)/2])*5+int(text[len(text)-1]))%len(c)]
	if slot.text != text {
		slot.text, slot.sense = text, SenseOf(text)
	}
	return slot.sense
}
