package source

import (
	"regexp"
	"strings"
)

// whatsApp reads the text file of "Export chat", which is one conversation. WhatsApp publishes no schema for it.
var whatsApp = source{"whatsapp", []form{{marks: "stamped_lines", kind: Loose, read: readWhatsApp}}}

// leftToRight is the invisible mark that iOS puts before what nobody typed.
const leftToRight = "\u200e"

// halfOfDay is "AM" or "PM" in some of the phone's languages, which may put it before the hour.
const halfOfDay = `(?:\pZ?(?:[AaPp]\.?\pZ?[Mm]\.?|vorm\.|nachm\.|上午|下午|午前|午後|오전|오후)\pZ?)?`

// whatsAppStamp matches Android's "3/14/26, 9:01 AM - " and iOS's "[14.03.26, 09:01:30] ".
var whatsAppStamp = regexp.MustCompile(`^\x{200e}?\[?(\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}[.,]?\pZ(?:à |klo )?` + halfOfDay +
	`\d\d?[:.]\d\d(?:[:.]\d\d)?` + halfOfDay + `)(?:\]|\pZ[-–])\pZ`)

// StartsMessage reports a line of a text file that begins a message.
func (*Rules) StartsMessage(line string) bool { return whatsAppStamp.MatchString(line) }

// readWhatsApp reads "Name: text" after the time. A line without a name is a notice.
func readWhatsApp(c *collector, v *Value) {
	message := v.Get("stamped_lines").Use()
	stamp := whatsAppStamp.FindStringSubmatch(message.Str())
	if stamp == nil {
		c.fail(unknown(v))
		return
	}
	when := c.parseTime(stamp[1], message)
	speaker, text, said := strings.Cut(message.Text[len(stamp[0]):], ":")
	text = strings.TrimLeft(text, " \u00a0")
	text, marked := strings.CutPrefix(strings.TrimRight(text, "\r\n "), leftToRight)
	// Media have the mark before the time as well, and a location or a poll has a colon.
	if !said || strings.ContainsAny(speaker, "\n\"“") || marked && !strings.HasPrefix(message.Text, leftToRight) && !strings.Contains(text, ":") {
		c.Count(event, 1)
		return
	}
	c.Texts = append(c.Texts, v)
	c.add(Message{Speaker: strings.Trim(speaker, "\u200e\u202a\u202c~\u202f "), Text: strings.ReplaceAll(text, "\r\n", "\n"), Time: when})
}
