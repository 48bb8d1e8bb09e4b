package export

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/llm/replies"
)

// carryOut takes what was planned out of every kind of file.
func (f *forgetting) carryOut(ctx context.Context, w *Writer) error {
	// Replies go first: a crash must not leave them behind an id that the archive no longer knows.
	// Even an unknown id may be in a batch that is still out.
	for _, id := range slices.Concat(slices.Collect(maps.Keys(f.remains)), f.report.Missing, f.report.Already) {
		removed, err := replies.Forget(f.FS, CacheDir(w.dir), id)
		if f.report.CachedReplies += removed; err != nil {
			return err
		}
	}
	change, err := w.repack(ctx, f.partsConcerned(), f.remaining)
	if err != nil {
		return err
	}
	if len(f.remains) > 0 {
		err = errors.Join(SetNote(w, &change, ForgottenNote, f.forgotten), f.relearn(ctx, w, &change))
	}
	if err := errors.Join(err, f.scrubOrigins(w, &change), f.scrubRejects(w, &change)); err != nil {
		return err
	}
	return w.Commit(ctx, change)
}

// partsConcerned lists the parts that hold one of the conversations, or still index its words.
func (f *forgetting) partsConcerned() (groups [][]*partReader) {
	keys := make([]Key, 0, len(f.remains))
	for id := range f.remains {
		keys = append(keys, KeyOf(id))
	}
	for _, p := range f.view.parts {
		cards, _ := p.cards() // read by OpenView
		if slices.ContainsFunc(keys, func(key Key) bool { return len(withKey(cards, key)) > 0 }) {
			groups = append(groups, []*partReader{p})
		}
	}
	return groups
}

func (f *forgetting) remaining(ctx context.Context, p *partReader, visit func(*Labelled) error) error {
	return p.each(ctx, func(c *Labelled) error {
		if left, concerned := f.remains[c.ID]; concerned {
			c = left
		}
		if c == nil {
			return nil
		}
		return visit(c)
	})
}

// relearn learns the common words of a small archive again. In a large one, each is in many
// conversations that stay; and a run that is yet to resume must go on with the words that it had.
func (f *forgetting) relearn(ctx context.Context, w *Writer, change *Change) error {
	if after, _ := f.view.Manifest.with(*change); after.Totals().Bytes > SampleBytes || !after.Finished {
		return nil
	}
	var sample []ingest.Conversation
	for _, p := range f.view.parts {
		err := f.remaining(ctx, p, func(c *Labelled) error {
			sample = append(sample, c.Conversation)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return SetNote(w, change, CommonNote, Common{Words: bookmarkgen.Learn(sample)})
}

// scrubOrigins keeps the names of only those input files that still have a conversation in the
// archive and are not named after a forgotten one.
func (f *forgetting) scrubOrigins(w *Writer, change *Change) error {
	origins, err := f.view.Origins()
	if err != nil || len(origins) == 0 {
		return err
	}
	gone := map[Key]bool{}
	for id, left := range f.remains {
		gone[KeyOf(id)] = left == nil
	}
	kept := Origins{}
	for _, p := range f.view.parts {
		cards, _ := p.cards() // read by OpenView
		for _, c := range cards {
			if c.kind == conversationCard && origins[c.source] != "" && !gone[c.key] {
				kept[c.source] = origins[c.source]
			}
		}
	}
	files := slices.DeleteFunc(kept.Files(), func(file string) bool { return Scrub(file, f.names) != file })
	return SetNote(w, change, OriginsNote, files)
}

// scrubRejects takes the ids out of the paths that the rejects note names.
func (f *forgetting) scrubRejects(w *Writer, change *Change) error {
	path := f.view.Manifest.Notes[RejectsNote]
	if path == "" {
		return nil
	}
	data, err := f.view.Manifest.file(path).read(w.dir)
	if err != nil {
		return err
	}
	staged, err := w.StageNoteFrom(RejectsNote, func(out io.Writer) error {
		return CopyRejects(out, bytes.NewReader(data), f.names)
	})
	change.PutNote(RejectsNote, staged)
	return err
}

// CopyRejects copies the lines of a rejects note without some ids.
func CopyRejects(out io.Writer, in io.Reader, ids []string) error {
	for lines := jsontext.NewDecoder(in); ; {
		var line RejectLine
		if err := json.UnmarshalDecode(lines, &line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line.File, line.Detail = Scrub(line.File, ids), Scrub(line.Detail, ids)
		if err := line.Write(out); err != nil {
			return err
		}
	}
}

// Scrub replaces forgotten ids in s. A short id counts only where it is a word of its own.
func Scrub(s string, ids []string) string {
	const shortID, mark = 5, "[forgotten]"
	for _, id := range ids {
		if id == "" || !strings.Contains(s, id) {
			continue
		}
		pieces := strings.Split(s, id)
		s = pieces[0]
		for _, rest := range pieces[1:] {
			before, _ := utf8.DecodeLastRuneInString(s)
			after, _ := utf8.DecodeRuneInString(rest)
			if len(id) <= shortID && (inWord(before) || inWord(after)) {
				s += id + rest
			} else {
				s += mark + rest
			}
		}
	}
	return s
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
