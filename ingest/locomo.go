package ingest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func isLoCoMo(f *fields) bool {
	sessions := f.at[fieldMessages]
	return sessions.is(kindObject) && sessions.member("session1").is(kindArray)
}

// readLoCoMo joins the lists session_1, session_2 and so on. Each has one time, in session_N_date_time.
func (p *parser) readLoCoMo(f *fields) *Reject {
	var sessions []*node
	times := make(map[string]*node)
	for member := range f.at[fieldMessages].children() {
		if sessionNumber(member) > 0 {
			sessions = append(sessions, member)
		} else if session, ok := strings.CutSuffix(member.name.folded, "datetime"); ok {
			times[session] = member
		}
	}
	slices.SortStableFunc(sessions, func(a, b *node) int { return cmp.Compare(sessionNumber(a), sessionNumber(b)) })
	for _, session := range sessions {
		for message := range session.children() {
			if problem := p.readCaptioned(message, times[session.name.folded]); problem != nil {
				return problem
			}
		}
	}
	return nil
}

func sessionNumber(n *node) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(n.name.folded, "session"))
	return number
}

// readCaptioned reads a message that may have a photo, of which the data has only a caption.
func (p *parser) readCaptioned(message, when *node) *Reject {
	var f fields
	p.gather(&f, message)
	f.at[fieldTime] = cmp.Or(f.at[fieldTime], when)
	if caption := message.member("blipcaption").str(); caption != "" {
		text := strings.TrimPrefix(f.at[fieldText].str()+"\n[image: "+caption+"]", "\n")
		f.at[fieldText] = &node{text: text, name: &unnamed, size: 1, kind: kindString}
	}
	return p.readFields(&f)
}
