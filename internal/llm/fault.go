package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Reason is why one request failed while others may succeed.
type Reason string

// The reasons that a summary counts.
const (
	Filtered    Reason = "content filter"
	TooLong     Reason = "context overflow"
	Refused     Reason = "request refused"
	ServerFault Reason = "server error"
	Unusable    Reason = "unusable answer"
)

// Failure is the error of one request. The run can go on.
type Failure struct {
	Reason Reason
	Detail string
	// Share, for TooLong, is how much of the request would have fitted, or zero if the server did not say.
	Share float64
}

func (f *Failure) Error() string { return string(f.Reason) + ": " + f.Detail }

// serverError is an answer that is no result. It may hold the key, so it never leaves the package.
type serverError struct {
	// status is zero for the error of a whole batch.
	status  int
	header  http.Header
	message string
	// body is in lower case, for matching.
	body string
}

func newServerError(status int, header http.Header, body []byte) *serverError {
	type problem struct {
		Message string         `json:"message"`
		Code    jsontext.Value `json:"code"`
	}
	var shape struct {
		Message string  `json:"message"`
		Error   problem `json:"error"`
	}
	// A body of any other shape is shown as it is.
	_ = json.Unmarshal(body, &shape, lenient())
	if code, err := strconv.Atoi(string(shape.Error.Code)); err == nil && status == http.StatusOK && code >= 400 && code < 600 {
		status = code
	}
	message := cmp.Or(shape.Error.Message, shape.Message, string(body), http.StatusText(status))
	if location := header.Get("Location"); location != "" {
		message = "moved to " + location
	}
	return &serverError{status: status, header: header, message: message, body: strings.ToLower(string(body))}
}

func (e *serverError) Error() string {
	if e.status == 0 {
		return e.message
	}
	return fmt.Sprintf("HTTP %d: %s", e.status, e.message)
}

func (e *serverError) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(e.body, phrase) })
}

// remedy says what the user must change, for an error that every request would meet.
func (e *serverError) remedy() string {
	switch {
	case e.spent():
		return "says that the quota is used up; raise it, or the budget, and run the same command again"
	case e.mentions("model_not_found", "deploymentnotfound", "invalid model", "unknown model", "not a valid model"),
		e.status == http.StatusNotFound && e.mentions("model"):
		return "does not know this model; check --model"
	case e.status == http.StatusUnauthorized, e.status == http.StatusForbidden && !e.filtered(), e.mentions("invalid_api_key", "api key not valid"):
		return "refused the key; check OPENAI_API_KEY"
	case e.status/100 == 4 && e.mentions("reasoning_effort", "reasoning effort") && !e.namesOption():
		return "refused the reasoning effort; check --reasoning-effort"
	case e.status == http.StatusNotFound, e.status == http.StatusMethodNotAllowed, e.status/100 == 3,
		e.status == http.StatusOK && strings.HasPrefix(strings.TrimSpace(e.body), "<"):
		return "has no such API; check --base-url, which usually ends in /v1"
	}
	return ""
}

// spent goes by the body, since the status is 400 at Anthropic and whatever its owner chose at LiteLLM.
func (e *serverError) spent() bool {
	return e.status == http.StatusPaymentRequired ||
		e.mentions("insufficient_quota", "billing_hard_limit", "credit_balance", "spend_limit", "usage_limit_exceeded") || // OpenAI
		e.mentions("credit balance", "api usage limits") || // Anthropic
		e.mentions("budget_exceeded", "exceededbudget", "budget has been exceeded") || // LiteLLM
		// Google words its limits by the minute in the same way.
		e.mentions("exceeded your current quota") && !e.mentions("resource_exhausted")
}

func (e *serverError) queueFull() bool { return e.mentions("token_limit_exceeded", "enqueued token") }

func (e *serverError) filtered() bool {
	return e.mentions("content_filter", "content_policy", "content management policy", "responsibleai", "invalid_prompt", "moderation", "flagged")
}

func (e *serverError) overflow() bool {
	return e.status == http.StatusRequestEntityTooLarge || e.mentions("context_length", "context length", "context size", "context_size",
		"context window", "maximum model length", "prompt is too long", "input is too long", "request too large", "exceeds the maximum number of tokens")
}

// passing reports whether the same request may succeed later.
func (e *serverError) passing() bool {
	return e.status >= http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusOK, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, e.status)
}

var tokenFigure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:limit|requested|length of|length is) (\d{3,})|(\d{3,}) (?:input )?(?:tokens|maximum)`)
})

// share reads an overflow message. Servers name the limit and the request's size first, in either order.
func (e *serverError) share() float64 {
	var figures []float64
	for _, match := range tokenFigure().FindAllStringSubmatch(strings.ToLower(e.message), 2) {
		figure, _ := strconv.ParseFloat(match[1]+match[2], 64)
		figures = append(figures, figure)
	}
	if len(figures) < 2 || slices.Min(figures) == 0 {
		return 0
	}
	return slices.Min(figures) / slices.Max(figures)
}

// retryAfter is the wait that the server asks for, if it does.
func (e *serverError) retryAfter() (time.Duration, bool) {
	if wait, err := time.ParseDuration(e.header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait, true
	}
	if wait, err := time.ParseDuration(e.header.Get("Retry-After") + "s"); err == nil {
		return wait, true
	}
	date, err := http.ParseTime(e.header.Get("Retry-After"))
	return time.Until(date), err == nil
}

// judge turns an error that no retry can mend into a *Failure, or into one that stops the run.
// It returns nil for the others.
func (c *Client) judge(e *serverError) error {
	switch remedy := e.remedy(); {
	case remedy != "":
		return c.serverSays(remedy, e)
	case e.overflow():
		return &Failure{Reason: TooLong, Detail: c.describe(e), Share: e.share()}
	case e.filtered():
		return &Failure{Reason: Filtered, Detail: c.describe(e)}
	}
	return nil
}

// serverSays builds a message that stops the run. It does not wrap cause, which may hold the key.
func (c *Client) serverSays(what string, cause error) error {
	return fmt.Errorf("%s %s (%s)", c.scrub(cmp.Or(c.server, "the batch server")), what, c.describe(cause))
}

// describe gives an error as one short line without the key.
func (c *Client) describe(err error) string {
	const longest = 300
	line := []rune(strings.Join(strings.Fields(c.scrub(err.Error())), " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}

// scrub hides the key. A short one may be part of any word, so it is hidden only where it stands alone.
func (c *Client) scrub(s string) string {
	const short = 8
	key := c.config.Key
	switch {
	case key == "" || !strings.Contains(s, key):
		return s
	case len(key) < short:
		return regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(strings.ToValidUTF8(key, ""))+`(\W|$)`).ReplaceAllString(s, "$1[key]$2")
	}
	return strings.ReplaceAll(s, key, "[key]")
}
