package llm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"
	"golang.org/x/sync/singleflight"

	"dogear/internal/disk"
)

// The cache folder holds
//
//	replies/XX/ID.json          a reply, where ID is that of its call and XX the start of ID
//	replies/XX/ID-DIGEST.json   a reply to a tagged call, which may have several
//	batches/NAME.json           a batch that was submitted and is not yet collected
//
// Each file is {"sha256": ..., "data": ...}, with the checksum of the data's bytes.
const (
	repliesDir = "replies"
	batchesDir = "batches"
	extension  = ".json"
)

var errDamaged = errors.New("its checksum does not match")

// Stored is a cached reply with the tag of its request.
type Stored struct {
	Tag string
	Reply
}

// storedReply is what a later run needs of a reply. It leaves out the model's reasoning.
type storedReply struct {
	Content          string            `json:"content"`
	ToolCalls        []openai.ToolCall `json:"tool_calls,omitempty"`
	CutOff           bool              `json:"cut_off,omitzero"`
	PromptTokens     int               `json:"prompt_tokens"`
	CompletionTokens int               `json:"completion_tokens"`
}

type cache struct {
	dir      string
	fs       disk.FS
	readOnly bool
	// writes keeps two writers of one file from sharing its temporary name.
	writes singleflight.Group
}

func (c *cache) folder(id string) string { return filepath.Join(c.dir, repliesDir, id[:2]) }

// read treats a damaged reply as missing, and removes it: asking again is the repair.
func (c *cache) read(name string) (Reply, bool) {
	if c.dir == "" {
		return Reply{}, false
	}
	path := filepath.Join(c.folder(name), name+extension)
	stored, err := readSealed[storedReply](path)
	if errors.Is(err, errDamaged) && !c.readOnly {
		_ = c.fs.RemoveAll(path)
	}
	message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: stored.Content, ToolCalls: stored.ToolCalls}
	return Reply{message, stored.CutOff, stored.PromptTokens, stored.CompletionTokens}, err == nil
}

// write makes a reply durable, and reports whether it was new. It calls written before the slow
// part, the syncs: from then on the reply outlives a kill, though not yet a power loss.
func (c *cache) write(id string, reply Reply, written func()) (fresh bool, err error) {
	if c.dir == "" || c.readOnly {
		return false, nil
	}
	stored := storedReply{reply.Text(), reply.Message.ToolCalls, reply.CutOff, reply.PromptTokens, reply.CompletionTokens}
	name := id
	if tagOf(id) != "" {
		name += "-" + digest([]byte(stored.Content))[:8]
	}
	_, err, _ = c.writes.Do(name, func() (any, error) {
		if _, known := c.read(name); known {
			return nil, nil
		}
		fresh = true
		return nil, writeSealed(beforeFileSync(c.fs, written), filepath.Join(c.folder(id), name+extension), stored)
	})
	if err != nil {
		return false, fmt.Errorf("keeping the model's reply: %w", err)
	}
	return fresh, nil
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
func (c *cache) rescue(temp string) error {
	if _, err := readSealed[storedReply](temp); err != nil {
		return c.fs.RemoveAll(temp)
	}
	if err := c.fs.Sync(temp); err != nil {
		return err
	}
	return cmp.Or(c.fs.Rename(temp, strings.TrimSuffix(temp, disk.TempSuffix)), c.fs.Sync(filepath.Dir(temp)))
}

func tagOf(name string) string {
	tag, _, _ := strings.Cut(name[conversationKeyLength+1:], "-")
	return tag
}

// list gives the replies to a conversation's tagged calls, in the order of their names.
func (c *cache) list(key string) ([]Stored, error) {
	names, err := c.names(key)
	var replies []Stored
	for _, name := range names {
		if tagOf(name) == "" {
			continue
		}
		if strings.HasSuffix(name, disk.TempSuffix) && !c.readOnly {
			err = cmp.Or(err, c.rescue(filepath.Join(c.folder(key), name)))
		}
		stem, _, _ := strings.Cut(name, extension)
		if reply, ok := c.read(stem); ok {
			replies = append(replies, Stored{tagOf(name), reply})
		}
	}
	return replies, err
}

// names lists a conversation's files, unfinished ones too.
func (c *cache) names(key string) ([]string, error) {
	if c.dir == "" {
		return nil, nil
	}
	return namesIn(c.folder(key), func(name string) bool { return strings.HasPrefix(name, key+"-") })
}

// namesIn lists the wanted names of a folder, in order. A missing folder has none.
func namesIn(dir string, wanted func(name string) bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if wanted(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func seal(data []byte) []byte {
	return fmt.Appendf(nil, `{"sha256":%q,"data":%s}`+"\n", digest(data), data)
}

func writeSealed[T any](files disk.FS, path string, value T) error {
	data, err := json.Marshal(value, lenient())
	if err != nil {
		return err
	}
	if err := files.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	return files.WriteFile(path, seal(data))
}

func readSealed[T any](path string) (value T, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	var file struct {
		Data jsontext.Value `json:"data"`
	}
	if json.Unmarshal(content, &file) != nil || !bytes.Equal(content, seal(file.Data)) {
		return value, fmt.Errorf("%s: %w", path, errDamaged)
	}
	return value, json.Unmarshal(file.Data, &value)
}

// HasReplies reports whether the cache has any reply for a conversation.
func HasReplies(cacheDir, id string) (bool, error) {
	names, err := (&cache{dir: cacheDir}).names(conversationKey(id))
	return len(names) > 0, err
}

// ForgetConversation removes a conversation's replies from the cache, and strikes it from the
// batches still out, so that their results do not bring it back.
func ForgetConversation(files disk.FS, cacheDir, id string) (removed int, err error) {
	c, key := &cache{dir: cacheDir, fs: files}, conversationKey(id)
	if err := c.strikeFromBatches(key); err != nil {
		return 0, err
	}
	names, err := c.names(key)
	if err != nil || len(names) == 0 {
		return 0, err
	}
	for i, name := range names {
		if err := files.RemoveAll(filepath.Join(c.folder(key), name)); err != nil {
			return i, err
		}
	}
	return len(names), files.Sync(c.folder(key))
}

// VerifyCache gives the paths of the files under cacheDir that fail their checksums.
func VerifyCache(cacheDir string) (damaged []string, err error) {
	err = filepath.WalkDir(cacheDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, disk.TempSuffix) {
			_, err = readSealed[struct{}](path)
		}
		if errors.Is(err, errDamaged) {
			damaged = append(damaged, path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	return damaged, err
}
