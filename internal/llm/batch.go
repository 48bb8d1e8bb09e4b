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

// manage makes a call of the Files or Batch API, with retries.
func manage[T any](ctx context.Context, c *Client, call func(context.Context) (T, error)) (T, error) {
	result, err := retry(ctx, c, func() (T, error) {
		timed, cancel := context.WithTimeout(ctx, c.config.Timeout)
		defer cancel()
		result, err := call(timed)
		refusal, answered := errors.AsType[*serverError](err)
		switch {
		case err == nil:
			return result, nil
		case answered && (refusal.remedy() != "" || !refusal.passing()):
			return result, c.serverSays(cmp.Or(refusal.remedy(), "refused a call of the Batch API"), refusal)
		}
		return result, passingFault{withoutURL(err)}
	})
	return result, cmp.Or(ctx.Err(), err)
}

func (c *Client) submitBatches(ctx context.Context, requests *spool) error {
	for i, lines := range requests.split(batchRequests, batchBytes) {
		content, err := requests.content(lines)
		if err != nil {
			return err
		}
		file, err := manage(ctx, c, func(ctx context.Context) (openai.File, error) {
			return c.api.CreateFileBytes(ctx, openai.FileBytesRequest{Name: requestFileName(i), Bytes: content, Purpose: openai.PurposeBatch})
		})
		if err != nil {
			return err
		}
		s := c.cache.NewBatch(file.ID, idsOf(lines))
		if err := c.cache.SaveBatch(s); err != nil {
			return err
		}
		if err := c.createBatch(ctx, &s, false); err != nil {
			return err
		}
		c.notify("submitted batch %s with %s; it is safe to stop, and the same command goes on waiting", s.BatchID, count(len(lines), "request"))
	}
	return nil
}

// createBatch gives a submission its batch. After a try whose answer was lost, it looks for that one first.
func (c *Client) createBatch(ctx context.Context, s *replies.Batch, tried bool) (err error) {
	s.BatchID, err = manage(ctx, c, func(ctx context.Context) (string, error) {
		if tried {
			if id, err := c.findBatch(ctx, s.FileID); id != "" || err != nil {
				return id, err
			}
		}
		tried = true
		batch, err := c.api.CreateBatch(ctx, openai.CreateBatchRequest{
			InputFileID: s.FileID,
			Endpoint:    openai.BatchEndpointChatCompletions,
			Metadata:    map[string]any{"made_by": "dogear"},
		})
		return batch.ID, err
	})
	if err != nil {
		return err
	}
	return c.cache.SaveBatch(*s)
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

// collectBatches waits for every batch that is out and caches its results. A batch that the
// server would not run is an error only if none ran, since a full queue takes it in a later round.
func (c *Client) collectBatches(ctx context.Context) error {
	all, err := c.cache.Batches()
	if err != nil || len(all) == 0 {
		return err
	}
	if c.config.offline() {
		return fmt.Errorf("a submitted batch is not yet collected; run with --llm-batch-api, or delete %s to give it up", all[0].Path)
	}
	var notRun []error
	for _, s := range all {
		batch, found, err := c.collect(ctx, s)
		switch {
		case err != nil:
			return fmt.Errorf("%w; the batch is kept in %s, which can be deleted to give it up", err, s.Path)
		case batch.Status == "cancelled":
			return c.serverSays("has cancelled a batch; the same command submits what is left", errors.New(batch.ID))
		case found == 0 && len(s.Conversations) > 0:
			notRun = append(notRun, c.serverSays("returned no results for a batch", errors.New(account(batch))))
		}
	}
	c.queue.mu.Lock()
	defer c.queue.mu.Unlock()
	if len(notRun) == len(all) {
		return notRun[0]
	}
	c.queue.left = 0
	return nil
}

// account says how a batch ended.
func account(batch openai.Batch) string {
	line := batch.ID + " " + batch.Status
	if batch.Errors != nil && len(batch.Errors.Data) > 0 {
		line += ": " + batch.Errors.Data[0].Message
	}
	return line
}

// collect takes in one batch. An expired one has results too, which are billed.
func (c *Client) collect(ctx context.Context, s replies.Batch) (batch openai.Batch, found int, err error) {
	if s.BatchID == "" {
		if err := c.createBatch(ctx, &s, true); err != nil {
			return batch, 0, err
		}
	}
	if batch, err = c.awaitBatch(ctx, s.BatchID); err != nil {
		return batch, 0, err
	}
	for _, fileID := range []*string{batch.OutputFileID, batch.ErrorFileID} {
		if fileID == nil || *fileID == "" {
			continue
		}
		n, err := manage(ctx, c, func(ctx context.Context) (int, error) { return c.download(ctx, s, *fileID) })
		if err != nil {
			return batch, 0, err
		}
		found += n
	}
	if err := c.cache.RemoveBatch(s); err != nil {
		return batch, 0, err
	}
	c.deleteUpload(ctx, s.FileID)
	return batch, found, nil
}

func (c *Client) awaitBatch(ctx context.Context, id string) (openai.Batch, error) {
	waits, shown := c.newBackoff(), ""
	for {
		response, err := manage(ctx, c, func(ctx context.Context) (openai.BatchResponse, error) { return c.api.RetrieveBatch(ctx, id) })
		batch := response.Batch
		if err != nil || slices.Contains([]string{"completed", "failed", "expired", "cancelled"}, batch.Status) {
			return batch, err
		}
		if state := fmt.Sprintf("%s, %d of %d done", batch.Status, batch.RequestCounts.Completed, batch.RequestCounts.Total); state != shown {
			c.notify("waiting for batch %s: %s", id, state)
			shown = state
		}
		if err := c.gate.sleep(ctx, waits.NextBackOff()); err != nil {
			return batch, err
		}
	}
}

func (c *Client) download(ctx context.Context, s replies.Batch, fileID string) (int, error) {
	content, err := c.api.GetFileContent(ctx, fileID)
	if err != nil {
		return 0, err
	}
	defer content.Close()
	return c.takeResults(ctx, fileID, content, s.Wants)
}

// deleteUpload takes the chats off the server. The results are safe by now, so a failure is only reported.
func (c *Client) deleteUpload(ctx context.Context, fileID string) {
	timed, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	if err := c.api.DeleteFile(timed, fileID); err != nil {
		c.notify("the uploaded file %s is still on the server: %s", fileID, c.describe(withoutURL(err)))
	}
}
