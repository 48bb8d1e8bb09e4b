package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
		case answered && refusal.queueFull():
			return result, c.queueFull(refusal)
		case answered && (refusal.remedy() != "" || !refusal.passing()):
			return result, c.serverSays(cmp.Or(refusal.remedy(), "refused a call of the Batch API"), refusal)
		}
		return result, passingFault{withoutURL(err)}
	})
	return result, cmp.Or(ctx.Err(), err)
}

// collectBatches waits for every batch that is out and caches its results. It tells noRoom of each
// that the queue had no room for. Another that the server would not run is an error only if none ran.
func (c *Client) collectBatches(ctx context.Context, noRoom func(replies.Batch, error)) error {
	all, err := c.cache.Batches()
	if err != nil || len(all) == 0 {
		return err
	}
	if c.config.offline() {
		return fmt.Errorf("a submitted batch is not yet collected; run with --llm-batch-api, or delete %s to give it up", all[0].Path)
	}
	var notRun []error
	for _, record := range all {
		batch, found, err := c.collect(ctx, record)
		switch {
		case errors.Is(err, errQueueFull):
			noRoom(record, err)
		case err != nil:
			return fmt.Errorf("%w; the batch is kept in %s, which can be deleted to give it up", err, record.Path)
		case batch.Status == "cancelled":
			return c.serverSays("has cancelled a batch; the same command submits what is left", errors.New(batch.ID))
		case found == 0 && len(record.Conversations) > 0:
			notRun = append(notRun, c.serverSays("returned no results for a batch", endingOf(batch)))
		}
	}
	if len(notRun) == len(all) {
		return notRun[0]
	}
	return nil
}

// endingOf says how a batch without results ended.
func endingOf(batch openai.Batch) *serverError {
	ending := &serverError{message: batch.ID + " " + batch.Status}
	if batch.Errors != nil && len(batch.Errors.Data) > 0 {
		first := batch.Errors.Data[0]
		ending.message += ": " + first.Message
		ending.body = strings.ToLower(first.Code + " " + first.Message)
	}
	return ending
}

func (c *Client) queueFull(cause error) error {
	return fmt.Errorf("%s %w (%s)", c.scrub(c.server), errQueueFull, c.describe(cause))
}

// collect takes in one batch. An expired one has results too, which are billed.
func (c *Client) collect(ctx context.Context, record replies.Batch) (batch openai.Batch, found int, err error) {
	if record.BatchID == "" {
		if err := c.createBatch(ctx, &record, true); err != nil {
			return batch, 0, err
		}
	}
	if batch, err = c.awaitBatch(ctx, record.BatchID); err != nil {
		return batch, 0, err
	}
	results := resultFiles(batch)
	for _, fileID := range results {
		n, err := manage(ctx, c, func(ctx context.Context) (int, error) { return c.download(ctx, record, fileID) })
		if err != nil {
			return batch, 0, err
		}
		found += n
	}
	if err := c.release(ctx, record, results); err != nil {
		return batch, 0, err
	}
	if ending := endingOf(batch); found == 0 && ending.queueFull() {
		return batch, 0, c.queueFull(ending)
	}
	return batch, found, nil
}

func resultFiles(batch openai.Batch) (ids []string) {
	for _, id := range []*string{batch.OutputFileID, batch.ErrorFileID} {
		if id != nil && *id != "" {
			ids = append(ids, *id)
		}
	}
	return ids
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

func (c *Client) download(ctx context.Context, record replies.Batch, fileID string) (int, error) {
	content, err := c.api.GetFileContent(ctx, fileID)
	if err != nil {
		return 0, err
	}
	defer content.Close()
	return c.takeResults(ctx, fileID, content, record.Wants)
}

// release drops the record of a batch, and only then its files on the server, which a rerun would
// need while the record lasts. The results are safe by now, so a file that stays is only reported.
func (c *Client) release(ctx context.Context, record replies.Batch, results []string) error {
	if err := c.cache.RemoveBatch(record); err != nil {
		return err
	}
	timed, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	for _, fileID := range append([]string{record.FileID}, results...) {
		if err := c.api.DeleteFile(timed, fileID); err != nil {
			c.notify("the file %s is still on the server: %s", fileID, c.describe(withoutURL(err)))
		}
	}
	return nil
}
