package source

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"dogear/ingest/internal/content"
	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/timeparse"
	"dogear/ingest/internal/value"
)

// File is what a Reader may ask about the file that its values come from.
type File interface {
	// Name gives the path, with slashes.
	Name() string
	// DayFirst says how to read a date that starts with the numbers first and second.
	DayFirst(first, second int) (bool, *Problem)
	// Habits gives what the first records of the file show.
	Habits() *Habits
	// Index gives what build makes of all values of a file of the input, which is read for it once.
	// The path starts at this file's folder, and is empty for this file.
	Index(path string, build func(iter.Seq[*Value]) map[string]string) map[string]string
}

// collector fills a Record. The first problem is the one that counts, so readers need not stop at it.
type collector struct {
	Record
	finder
	file   File
	inNote bool
	senses fields.SenseCache
	// authors lets a source look each of a record's people up once, by their id.
	authors map[string]Message
}

func (c *collector) fail(problem *Problem) {
	if c.Problem == nil {
		c.Problem = problem
	}
}

func (c *collector) skip(reason Skip, v *Value) {
	v.Use()
	c.Count(reason, 1)
}

// take marks v as read for a field, and gives it back.
func (c *collector) take(f fields.Field, v *Value) *Value {
	if c.taken[f] == nil {
		c.taken[f] = v
	}
	return v.Use()
}

// add keeps a message unless it is empty, which its first byte mostly settles.
func (c *collector) add(m Message) {
	if plain := m.Text != "" && m.Text[0] > ' ' && m.Text[0] < utf8.RuneSelf; !plain && strings.TrimSpace(m.Text) == "" {
		c.Count(emptyMessage, 1)
	} else {
		c.Messages, c.HasSystem = append(c.Messages, m), c.HasSystem || m.Role == System
	}
}

func (c *collector) newText() content.Text {
	return content.Text{KeepNotes: c.options.Private || c.inNote}
}

// addText adds a message whose text was built from parts, and counts the parts left out.
func (c *collector) addText(m Message, text *content.Text) {
	c.Count(internalNote, text.Notes)
	c.Count(reasoning, text.Reasoning)
	c.Count(hidden, text.Hidden)
	if text.Invalid != nil {
		c.fail(value.Problemf(value.InvalidText, "%s is not UTF-8, as Parquet requires of text; --encoding does not apply", text.Invalid.Name.Shown()))
	}
	if text.IsResult() {
		m.Role = Tool
	}
	if m.Text = text.String(); m.Text != "" || text.Notes+text.Reasoning+text.Hidden == 0 {
		c.add(m)
	}
}

func (c *collector) addParts(m Message, parts *Value) {
	text := c.newText()
	text.AddParts(parts)
	c.addText(m, &text)
}

// addPrompt handles a system prompt that stands beside the messages.
func (c *collector) addPrompt(prompt *Value) {
	if !prompt.Blank() && c.options.System {
		c.addParts(Message{Speaker: "system"}, prompt)
	} else if !prompt.Blank() {
		c.skip(SystemPrompt, prompt)
	}
}

// asNote makes notes of the messages that read adds, if isNote is set and notes are not kept.
func (c *collector) asNote(isNote bool, read func()) {
	if !isNote || c.options.Private || c.inNote {
		read()
		return
	}
	kept, skipped, problem := len(c.Messages), len(c.Skips), c.Problem
	c.inNote = true
	read()
	notes := c.Messages[kept:]
	c.Messages, c.Skips, c.Problem, c.inNote = c.Messages[:kept], c.Skips[:skipped], problem, false
	c.Notes = append(c.Notes, notes...)
	c.Count(internalNote, max(1, len(notes)))
}

// each reads the elements of a list, and reverses their messages if the times run backwards.
func (c *collector) each(list *Value, read func(*Value)) {
	first := len(c.Messages)
	c.fail(list.Damage())
	count := list.Unpack().Count() // Growing by steps would double the memory of a giant record.
	c.Messages, c.Texts = slices.Grow(c.Messages, count), slices.Grow(c.Texts, count)
	for element := range list.Unpack().Children() {
		read(element)
	}
	InOrder(c.Messages[first:])
}

// sortByTime merges messages that came from several lists, if all have a time.
func (c *collector) sortByTime() {
	if !slices.ContainsFunc(c.Messages, func(m Message) bool { return m.Time == 0 }) {
		slices.SortStableFunc(c.Messages, func(a, b Message) int { return cmp.Compare(a.Time, b.Time) })
	}
}

// identify sets the conversation's id.
func (c *collector) identify(id *Value) {
	var problem *Problem
	c.ID, problem = c.take(fields.ID, id).ID()
	c.fail(problem)
}

// messageID gives none for an id that was rounded, which would make different messages one.
func (c *collector) messageID(id *Value) string {
	if id == nil {
		return ""
	}
	text, _ := c.take(fields.MessageID, id).ID()
	return text
}

// timeIn reads the time in v. If that is only a time of day, date may hold the rest.
func (c *collector) timeIn(v, date *Value) int64 {
	if v.Blank() {
		v, date = date, nil
	}
	if v == nil {
		return 0
	}
	if v = c.take(fields.Time, v).Scalar(); v.Is(value.Object) {
		v = v.Get("seconds|iso|iso8601|utc|value") // Firestore, protobuf and Jira
	}
	text := strings.TrimSpace(v.Str())
	switch timeOfDay := timeparse.IsTimeOfDay(text); {
	case value.MeansNothing(text), v.Is(value.Bool), timeOfDay && date.Blank():
		return 0
	case v.Is(value.Instant):
		micros, _ := strconv.ParseInt(text, 10, 64)
		return timeparse.InRange(micros)
	case timeOfDay && date.Is(value.Instant):
		text = c.options.Clock.Day(c.timeIn(date, nil)) + " " + text
	case timeOfDay:
		text = date.Use().Str() + " " + text
	}
	return c.parseTime(text, v)
}

func (c *collector) parseTime(text string, field *Value) int64 {
	when, ok := c.options.Clock.Parse(text, field.Is(value.Cell), func(first, second int) bool {
		dayFirst, problem := c.file.DayFirst(first, second)
		c.fail(problem)
		return dayFirst
	})
	if !ok {
		// The value is shown only if it is plainly meant as a time, for it might be chat text.
		shown := "the time"
		if len(text) <= 40 && strings.ContainsAny(text, ":/") && strings.Trim(text, "0123456789:/.,+- TZAPM") == "" {
			shown = strconv.Quote(text)
		}
		c.fail(value.Problemf("invalid time", "cannot read %s in %s; give its pattern, as with --time-format '%%d/%%m/%%Y %%H:%%M'", shown, field.Name.Shown()))
	}
	return when
}
