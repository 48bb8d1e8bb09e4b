package llm

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxReplyBytes is far above any real reply, and keeps a runaway server from filling memory.
const maxReplyBytes = 16 << 20

// transport turns every answer that is not a result into a *serverError with its body and headers.
// go-openai would drop both from an error that comes with status 200, or in another shape than OpenAI's.
type transport struct{ client *http.Client }

func newTransport(concurrency int) transport {
	return transport{&http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: concurrency},
		// A redirect would take the chats, and Azure's key header, to a place that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// exchange carries what go-openai's types have no room for, in the context of a chat request.
type exchange struct {
	whole []wholeMessage
	// answer is the body of the response.
	answer []byte
}

type exchangeKey struct{}

func (e *exchange) within(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, e)
}

func (e *exchange) complete(request *http.Request) (*http.Request, error) {
	if len(e.whole) == 0 {
		return request, nil
	}
	body, err := io.ReadAll(request.Body)
	if err == nil {
		body, err = withWholeMessages(body, e.whole)
	}
	if err != nil {
		return nil, err
	}
	completed, err := http.NewRequestWithContext(request.Context(), request.Method, request.URL.String(), bytes.NewReader(body))
	if err == nil {
		completed.Header = request.Header
	}
	return completed, err
}

func (t transport) Do(request *http.Request) (*http.Response, error) {
	if wire, isChat := request.Context().Value(exchangeKey{}).(*exchange); isChat {
		return t.chat(request, wire)
	}
	return t.send(request)
}

func (t transport) chat(request *http.Request, wire *exchange) (*http.Response, error) {
	request, err := wire.complete(request)
	if err != nil {
		return nil, err
	}
	response, err := t.send(request)
	if err != nil {
		return nil, err
	}
	if wire.answer, err = takeBody(response); err != nil {
		return nil, err
	}
	if _, ok := firstMessage(wire.answer); !ok {
		return nil, newServerError(response.StatusCode, response.Header, wire.answer)
	}
	response.Body = io.NopCloser(bytes.NewReader(wire.answer))
	return response, nil
}

func (t transport) send(request *http.Request) (*http.Response, error) {
	response, err := t.client.Do(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	body, err := takeBody(response)
	if err != nil {
		return nil, err
	}
	return nil, newServerError(response.StatusCode, response.Header, body)
}

func takeBody(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	return io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
}

// lenient accepts the JSON that servers really write.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
