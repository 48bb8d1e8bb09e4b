package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	stdjson "encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"
	"golang.org/x/sync/errgroup"

	"dogear/internal/llm/replies"
)

// cacheWriters is how many results are written at once. Each mostly waits for the disk.
const cacheWriters = 32

// result is a line of a batch's output file or error file.
type result struct {
	ID       string `json:"custom_id"`
	Response struct {
		Status int            `json:"status_code"`
		Body   jsontext.Value `json:"body"`
	} `json:"response"`
	Error jsontext.Value `json:"error"`
	// Method is set on a request, which may lie in the same folder.
	Method string `json:"method"`
}

// readResults reads a result file, or the .jsonl files of a folder.
func (c *Client) readResults(ctx context.Context, path string) error {
	paths := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if paths, err = fs.Glob(os.DirFS(path), "*.jsonl"); err != nil {
			return err
		}
		for i, name := range paths {
			paths[i] = filepath.Join(path, name)
		}
	}
	total := 0
	for _, path := range paths {
		found, err := c.readResultFile(ctx, path)
		if err != nil {
			return fmt.Errorf("--llm-results: %w", err)
		}
		total += found
	}
	if total == 0 {
		return fmt.Errorf("%s holds no result of a dogear request; --llm-results takes a batch's output or error file", path)
	}
	return nil
}

func (c *Client) readResultFile(ctx context.Context, path string) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return c.takeResults(ctx, path, file, func(string) bool { return true })
}

// takeResults caches the replies to the wanted requests, and notes the failures.
// A line that is no result is reported and passed over: its request stays pending.
func (c *Client) takeResults(ctx context.Context, source string, content io.Reader, wanted func(id string) bool) (found int, err error) {
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(cacheWriters)
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, maxReplyBytes)
	var foreign []int
	for number := 1; ctx.Err() == nil && lines.Scan(); number++ {
		var r result
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		switch err := json.Unmarshal(line, &r, lenient()); {
		case len(line) == 0 || r.Method != "":
		case err != nil || !replies.ValidID(r.ID):
			foreign = append(foreign, number)
		case wanted(r.ID):
			found++
			c.takeResult(r, writers)
		}
	}
	if len(foreign) > 0 {
		c.notify("%s:%d: not a result of a dogear request; passed over %s", source, foreign[0], count(len(foreign), "such line"))
	}
	interrupted := ctx.Err()
	return found, cmp.Or(writers.Wait(), lines.Err(), interrupted)
}

func (c *Client) takeResult(r result, writers *errgroup.Group) {
	var response openai.ChatCompletionResponse
	if stdjson.Unmarshal(r.Response.Body, &response) != nil || len(response.Choices) == 0 {
		refusal := r.refusal()
		if c.judge(refusal) == nil {
			c.dialects.learnFromBatch(c.config.Model, refusal)
		}
		c.queue.record(r.ID, &outcome{refusal: refusal})
		return
	}
	// Only labelling goes in batches, and it asks for JSON.
	reply, failure := c.replyOf(response, r.Response.Body, true)
	var trouble *outcome
	if failure != nil || reply.CutOff {
		trouble = &outcome{reply: reply, failure: failure}
	}
	promptTokens := cmp.Or(reply.PromptTokens, c.queue.record(r.ID, trouble))
	writers.Go(func() (err error) {
		fresh := true
		if failure == nil {
			fresh, err = c.cache.Write(r.ID, reply.kept(), func() {})
		}
		if fresh {
			c.meter.paid(promptTokens, completionTokens(reply))
		}
		return err
	})
}

// refusal reads a failed line. One without a status, such as an expired request, is worth another try.
func (r result) refusal() *serverError {
	body := r.Response.Body
	if kind := r.Error.Kind(); kind == '{' || kind == '"' {
		body = r.Error
	}
	return newServerError(cmp.Or(r.Response.Status, http.StatusServiceUnavailable), nil, body)
}
