package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/replies"
)

// errQueueFull is a batch that would take the account past its limit of enqueued tokens. It costs nothing.
var errQueueFull = errors.New("has no room for the batch in the account's queue")

// runBatches submits the spooled requests and caches their results.
func (c *Client) runBatches(ctx context.Context, requests *spool) error {
	files := split(requests.sorted(), batchRequests, batchBytes)
	refused, err := c.runTogether(ctx, requests, files)
	if len(refused) == 0 {
		return err
	}
	c.notify("%v; going on with smaller batches, one at a time", err)
	return c.runInTurn(ctx, requests, refused, sizeOf(refused[:min(len(refused), len(files[0]))])/2)
}

// runInTurn has one batch out at a time. The limit counts the account's other batches too, so
// the size that fits is found by trial: it halves after a refusal, and grows back slowly.
func (c *Client) runInTurn(ctx context.Context, requests *spool, lines []spooled, room int64) error {
	for len(lines) > 0 {
		file := firstFile(lines, batchRequests, min(room, batchBytes))
		switch refused, err := c.runTogether(ctx, requests, [][]spooled{file}); {
		case err == nil:
			lines, room = lines[len(file):], sizeOf(file)*5/4+lines[0].size
		case len(refused) == 0:
			return err
		case len(file) == 1:
			return fmt.Errorf("%w, even for one request; run the same command again when the account's other batches have ended, or lower --llm-context", err)
		default:
			room = sizeOf(file) / 2
		}
	}
	return nil
}

// runTogether submits files and waits for them all. If the queue had no room for some and nothing
// else went wrong, it returns their lines with an errQueueFull.
func (c *Client) runTogether(ctx context.Context, requests *spool, files [][]spooled) (refused []spooled, err error) {
	var full error
	byFileID := map[string][]spooled{}
	for i, lines := range files {
		fileID, err := c.submit(ctx, requests, requestFileName(i), lines)
		if errors.Is(err, errQueueFull) {
			refused, full = slices.Concat(files[i:]...), err
			break
		} else if err != nil {
			return nil, err
		}
		byFileID[fileID] = lines
	}
	err = c.collectBatches(ctx, func(b replies.Batch, cause error) {
		refused, full = append(refused, byFileID[b.FileID]...), cause
	})
	if err != nil {
		return nil, err
	}
	return refused, full
}

func (c *Client) submit(ctx context.Context, requests *spool, name string, lines []spooled) (fileID string, err error) {
	content, err := requests.content(lines)
	if err != nil {
		return "", err
	}
	file, err := manage(ctx, c, func(ctx context.Context) (openai.File, error) {
		return c.api.CreateFileBytes(ctx, openai.FileBytesRequest{Name: name, Bytes: content, Purpose: openai.PurposeBatch})
	})
	if err != nil {
		return "", err
	}
	record := c.cache.NewBatch(file.ID, idsOf(lines))
	if err := c.cache.SaveBatch(record); err != nil {
		return "", err
	}
	if err := c.createBatch(ctx, &record, false); err != nil {
		return "", err
	}
	c.notify("submitted batch %s with %s; it is safe to stop, and the same command goes on waiting", record.BatchID, count(len(lines), "request"))
	return file.ID, nil
}

// createBatch gives an uploaded file its batch. After a try whose answer was lost, it looks for that one first.
func (c *Client) createBatch(ctx context.Context, record *replies.Batch, tried bool) (err error) {
	record.BatchID, err = manage(ctx, c, func(ctx context.Context) (string, error) {
		if tried {
			if id, err := c.findBatch(ctx, record.FileID); id != "" || err != nil {
				return id, err
			}
		}
		tried = true
		batch, err := c.api.CreateBatch(ctx, openai.CreateBatchRequest{
			InputFileID: record.FileID,
			Endpoint:    openai.BatchEndpointChatCompletions,
			Metadata:    map[string]any{"made_by": "dogear"},
		})
		return batch.ID, err
	})
	if errors.Is(err, errQueueFull) {
		return cmp.Or(c.release(ctx, *record, nil), err)
	}
	if err != nil {
		return err
	}
	return c.cache.SaveBatch(*record)
}

func (c *Client) findBatch(ctx context.Context, fileID string) (string, error) {
	var after *string
	for {
		page, err := c.api.ListBatch(ctx, after, new(100))
		if i := slices.IndexFunc(page.Data, func(b openai.Batch) bool { return b.InputFileID == fileID }); i >= 0 {
			return page.Data[i].ID, nil
		}
		if err != nil || !page.HasMore || len(page.Data) == 0 {
			return "", err
		}
		after = &page.Data[len(page.Data)-1].ID
	}
}
