package update

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/disk"
	"dogear/internal/llm/replies"
	"dogear/internal/paging/prompt"
	"dogear/internal/parallel"
	"dogear/internal/search"
	"dogear/internal/ticket"
)

// An Editor gathers changes to an archive whose lock it holds, and commits them. It is safe for concurrent use.
type Editor struct {
	*export.Writer
	Dir string
	FS  disk.FS

	mu      sync.Mutex
	pending pending
	// gone and removed are as the next commit will have them. They are saved while dirty.
	gone    ticket.Gone
	removed export.Removed
	dirty   bool
	erased  erasedWords

	committing sync.Mutex
	// copyOf gives, for a part that has been copied without some conversations, the copy's name.
	copyOf map[string]string
}

// pending is staged and not yet committed.
type pending struct {
	add []*export.Staged
	// drop are the conversations that leave their parts, because add holds them anew or they are removed.
	drop  []export.Stored
	bytes int
}

// Edit takes the archive's lock. The caller closes the Editor.
func Edit(ctx context.Context, dir string, access export.Access) (*Editor, error) {
	w, err := export.Lock(ctx, dir, access)
	if err != nil {
		return nil, err
	}
	return &Editor{Writer: w, Dir: dir, FS: disk.FS{Before: access.Before}, copyOf: map[string]string{}}, nil
}

// BuildOn begins from a state that the caller has read under the lock. An archive of format 1 is
// migrated first; the state is then closed, and the new one is returned.
func (e *Editor) BuildOn(ctx context.Context, state *State) (*State, error) {
	learnt, err := LearntBy(state.View)
	e.gone, e.removed, e.erased = state.Gone.Clone(), maps.Clone(state.Removed), erasedWords{learnt.Common, map[string]bool{}}
	if err != nil || state.Manifest.Version == export.FormatVersion {
		return state, err
	}
	if err := e.Migrate(ctx, state); err != nil {
		return state, err
	}
	migrated, err := OpenState(e.Dir)
	if err != nil {
		return state, err
	}
	state.Close()
	return migrated, nil
}

// KeepOut adds to what is gone, and returns what was new of that. erased are the stored words that go.
func (e *Editor) KeepOut(gone ticket.Gone, erased []ingest.Turn) (news ticket.Gone) {
	if gone.IsEmpty() && len(erased) == 0 {
		return news
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.erased.add(erased)
	news = e.gone.Add(gone)
	e.dirty = e.dirty || !news.IsEmpty()
	return news
}

// Gone returns a copy of all that is gone.
func (e *Editor) Gone() ticket.Gone {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.gone.Clone()
}

// NoteRemoved records that a conversation has gone, by the hash of its id.
func (e *Editor) NoteRemoved(hash string, lastPage int) {
	run := e.Manifest().Run + 1
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.removed == nil {
		e.removed = export.Removed{}
	}
	e.removed[hash], e.dirty = export.Removal{LastPage: lastPage, Run: run}, true
}

// Bring has the next commit add a staged part, and take some conversations out of theirs.
func (e *Editor) Bring(staged *export.Staged, drop []export.Stored) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pending.drop = append(e.pending.drop, drop...); staged != nil {
		e.pending.add, e.pending.bytes = append(e.pending.add, staged), e.pending.bytes+staged.Bytes
	}
}

// HasChanges reports whether the next commit changes a page or what is gone.
func (e *Editor) HasChanges() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.dirty || len(e.pending.add)+len(e.pending.drop) > 0
}

// ForgetReplies deletes what a model has said of a conversation, and counts it.
func (e *Editor) ForgetReplies(id string) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return replies.Forget(e.FS, export.CacheDir(e.Dir), id)
}

// Checkpoint commits a change and what is staged, so that a run which is stopped need not do it again. Parts that
// supersede stored conversations may touch every part, so they wait until they amount to least bytes.
func (e *Editor) Checkpoint(ctx context.Context, change export.Change, least int) error {
	e.mu.Lock()
	p := e.pending
	e.mu.Unlock()
	if len(p.drop) > 0 && p.bytes < least {
		return nil
	}
	return e.commit(ctx, change, false)
}

// Commit makes a change together with all that is pending, whole or not at all.
func (e *Editor) Commit(ctx context.Context, change export.Change) error {
	return e.commit(ctx, change, true)
}

// Finish is Commit for a command that is one commit. It counts as a run if it changes anything,
// unless it falls into a run of index that is yet to resume.
func (e *Editor) Finish(ctx context.Context, change export.Change) error {
	changed, edit := e.HasChanges(), change.Edit
	change.Edit = func(m *export.Manifest) {
		if edit != nil {
			edit(m)
		}
		if changed && m.Finished {
			m.Run++
		}
	}
	return e.Commit(ctx, change)
}

func (e *Editor) commit(ctx context.Context, change export.Change, whole bool) error {
	e.committing.Lock()
	defer e.committing.Unlock()
	p, err := e.takePending(&change, whole)
	if err != nil {
		return err
	}
	change.Add = append(change.Add, p.add...)
	if err := e.copyWithout(ctx, p.drop, &change); err != nil {
		return err
	}
	tool, err := json.Marshal(prompt.RecallTool(), json.Deterministic(true))
	edit := change.Edit
	change.Edit = func(m *export.Manifest) {
		if m.Instruction, m.Tool = prompt.Instruction, tool; edit != nil {
			edit(m)
		}
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return e.Writer.Commit(change)
}

// takePending also stages the notes of what is gone, which must not be committed later than its removal.
func (e *Editor) takePending(change *export.Change, whole bool) (p pending, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	p, e.pending = e.pending, pending{}
	if !whole && len(p.drop) == 0 {
		return p, nil
	}
	if err := e.unlearn(change, p.drop); err != nil {
		return p, err
	}
	// Until all is in, a conversation whose turns are erased may still count among those that stay.
	if whole {
		clear(e.erased.texts)
	}
	if !e.dirty {
		return p, nil
	}
	e.dirty = false
	return p, cmp.Or(
		setUnlessEmpty(e.Writer, change, export.ForgottenNote, e.gone.Forgotten),
		setUnlessEmpty(e.Writer, change, export.PrivateNote, e.gone.Private),
		setUnlessEmpty(e.Writer, change, export.RemovedNote, e.removed),
	)
}

func setUnlessEmpty[M ~map[K]V, K comparable, V any](w *export.Writer, change *export.Change, note export.Note, value M) error {
	if len(value) == 0 {
		return nil
	}
	return export.SetNote(w, change, note, value)
}

// copyWithout replaces the parts that hold some conversations with copies that lack them.
func (e *Editor) copyWithout(ctx context.Context, drop []export.Stored, change *export.Change) error {
	if len(drop) == 0 {
		return nil
	}
	leaving, read := map[string]map[export.Key]bool{}, map[string]*export.PartReader{}
	for _, s := range drop {
		name := s.Part.Name
		read[name] = s.Part
		for e.copyOf[name] != "" {
			name = e.copyOf[name]
		}
		if leaving[name] == nil {
			leaving[name] = map[export.Key]bool{}
		}
		leaving[name][s.Key()] = true
	}
	for _, p := range read {
		p.Rest() // the copies need the memory
	}
	view, err := export.OpenLazily(e.Dir)
	if err != nil {
		return err
	}
	defer view.Close()
	parts := slices.DeleteFunc(slices.Clone(view.Parts), func(p *export.PartReader) bool { return leaving[p.Name] == nil })
	copies, err := parallel.Map(ctx, 0, parts, func(_ context.Context, p *export.PartReader) (*export.Staged, error) {
		if same := read[p.Name]; same != nil && slices.Equal(same.Files, p.Files) {
			p = same // which has its catalog already
		}
		return e.StageCopy(p, leaving[p.Name], search.Rewriter(p, leaving[p.Name]))
	})
	for i, staged := range copies {
		if change.Retire = append(change.Retire, parts[i].Name); staged != nil {
			change.Add, e.copyOf[parts[i].Name] = append(change.Add, staged), staged.Name
		}
	}
	return err
}
