// Package replies keeps a model's replies, and the records of batches that are out, in a folder.
// It knows nothing of servers, so an archive can forget and verify them without the LLM client.
//
// The folder holds
//
//	replies/XX/ID.json          a reply, where ID is that of its request and XX the start of ID
//	replies/XX/ID-DIGEST.json   a reply to a tagged request, which may have several
//	batches/NAME.json           a batch that was submitted and is not yet collected
//
// Each file is {"sha256": ..., "data": ...}, with the checksum of the data's bytes.
package replies

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/singleflight"

	"dogear/internal/disk"
)

const (
	repliesDir = "replies"
	batchesDir = "batches"
	extension  = ".json"
)

// Reply is what a later run needs of a model's answer.
type Reply struct {
	Content string `json:"content"`
	// Message is the whole of a message that calls tools. Files of the first release have only its ToolCalls.
	Message          jsontext.Value `json:"message,omitempty"`
	ToolCalls        jsontext.Value `json:"tool_calls,omitempty"`
	CutOff           bool           `json:"cut_off,omitzero"`
	PromptTokens     int            `json:"prompt_tokens"`
	CompletionTokens int            `json:"completion_tokens"`
}

// Tagged is a reply with the tag of its request, and the name that it is kept under.
type Tagged struct {
	Name, Tag string
	Reply
}

// Store is one folder. It is safe for concurrent use.
type Store struct {
	// Dir may be empty: nothing is then kept or found.
	Dir      string
	FS       disk.FS
	ReadOnly bool
	// writes keeps two writers of one file from sharing its temporary name.
	writes singleflight.Group
}

func (s *Store) folder(name string) string { return filepath.Join(s.Dir, repliesDir, name[:2]) }

func (s *Store) path(name string) string { return filepath.Join(s.folder(name), name+extension) }

// Read finds the reply to an untagged request. It treats a damaged reply as missing, and removes
// it: asking again is the repair.
func (s *Store) Read(name string) (Reply, bool) {
	if s.Dir == "" {
		return Reply{}, false
	}
	reply, err := readSealed[Reply](s.path(name))
	if errors.Is(err, errDamaged) && !s.ReadOnly {
		_ = s.FS.RemoveAll(s.path(name))
	}
	return reply, err == nil
}

// Write makes a reply durable, and reports whether it was new. It calls written before the slow
// part, the syncs: from then on the reply outlives a kill, though not yet a power loss.
func (s *Store) Write(id string, reply Reply, written func()) (fresh bool, err error) {
	if s.Dir == "" || s.ReadOnly {
		return false, nil
	}
	name := id
	if tagOf(id) != "" {
		name += "-" + digest([]byte(reply.Content))[:8]
	}
	_, err, _ = s.writes.Do(name, func() (any, error) {
		if _, known := s.Read(name); known {
			return nil, nil
		}
		fresh = true
		return nil, writeSealed(beforeFileSync(s.FS, written), s.path(name), reply)
	})
	if err != nil {
		return false, fmt.Errorf("keeping the model's reply: %w", err)
	}
	return fresh, nil
}

// Remove deletes one reply.
func (s *Store) Remove(name string) error {
	if s.ReadOnly {
		return nil
	}
	return s.FS.RemoveAll(s.path(name))
}

func beforeFileSync(files disk.FS, call func()) disk.FS {
	return disk.FS{Before: func(op disk.Op, paths ...string) error {
		if op == disk.Sync && strings.HasSuffix(paths[0], disk.TempSuffix) {
			call()
		}
		if files.Before == nil {
			return nil
		}
		return files.Before(op, paths...)
	}}
}

// rescue finishes the write of a reply that a kill caught whole under its temporary name.
func (s *Store) rescue(temp string) error {
	if _, err := readSealed[Reply](temp); err != nil {
		return s.FS.RemoveAll(temp)
	}
	if err := s.FS.Sync(temp); err != nil {
		return err
	}
	return cmp.Or(s.FS.Rename(temp, strings.TrimSuffix(temp, disk.TempSuffix)), s.FS.Sync(filepath.Dir(temp)))
}

// List gives the replies to a conversation's tagged requests, in the order of their names.
func (s *Store) List(conversation string) ([]Tagged, error) {
	files, err := s.files(conversation)
	var found []Tagged
	for _, file := range files {
		if tagOf(file) == "" {
			continue
		}
		if strings.HasSuffix(file, disk.TempSuffix) && !s.ReadOnly {
			err = cmp.Or(err, s.rescue(filepath.Join(s.folder(file), file)))
		}
		name, _, _ := strings.Cut(file, extension)
		if reply, ok := s.Read(name); ok {
			found = append(found, Tagged{name, tagOf(name), reply})
		}
	}
	return found, err
}

// files lists a conversation's files, unfinished ones too.
func (s *Store) files(conversation string) ([]string, error) {
	if s.Dir == "" {
		return nil, nil
	}
	key := conversationKey(conversation)
	return namesIn(s.folder(key), func(name string) bool { return strings.HasPrefix(name, key+"-") })
}

// Has reports whether the folder dir has any reply for a conversation.
func Has(dir, conversation string) (bool, error) {
	files, err := (&Store{Dir: dir}).files(conversation)
	return len(files) > 0, err
}

// Forget removes a conversation's replies from the folder dir, and strikes it from the batches
// still out, so that their results do not bring it back.
func Forget(fs disk.FS, dir, conversation string) (removed int, err error) {
	s := &Store{Dir: dir, FS: fs}
	if err := s.strikeFromBatches(conversationKey(conversation)); err != nil {
		return 0, err
	}
	files, err := s.files(conversation)
	if err != nil || len(files) == 0 {
		return 0, err
	}
	folder := s.folder(files[0])
	for i, file := range files {
		if err := fs.RemoveAll(filepath.Join(folder, file)); err != nil {
			return i, err
		}
	}
	return len(files), fs.Sync(folder)
}
