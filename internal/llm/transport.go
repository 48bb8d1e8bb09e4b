package llm

import (
	"bytes"
	"io"
	"net/http"
	"strings"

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

func (t transport) Do(request *http.Request) (*http.Response, error) {
	response, err := t.client.Do(request)
	if err != nil {
		return nil, err
	}
	ok := response.StatusCode < http.StatusMultipleChoices
	if ok && !strings.HasSuffix(request.URL.Path, "/chat/completions") {
		return response, nil
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return nil, err
	}
	if !ok || !hasChoices(body) {
		return nil, newServerError(response.StatusCode, response.Header, body)
	}
	whole := *response
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

func hasChoices(body []byte) bool {
	var reply struct {
		Choices []struct{} `json:"choices"`
	}
	return json.Unmarshal(body, &reply, lenient()) == nil && len(reply.Choices) > 0
}

// lenient accepts the JSON that servers really write.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
