package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/disk"
)

// The defaults of a Config, and of the flags that fill it.
const (
	DefaultConcurrency = 8
	DefaultTimeout     = 5 * time.Minute
	DefaultRetries     = 6
)

const openAIURL = "https://api.openai.com/v1"

// Config says where the model is and what may be spent on it.
type Config struct {
	// BaseURL may be empty where nothing is sent, or where there is a Key: it is then OpenAI's.
	BaseURL, Model, Key string
	// ReasoningEffort is sent as it is, since servers differ in the values that they take.
	ReasoningEffort string
	// Concurrency is the most calls in flight.
	Concurrency int
	// Timeout bounds one try of one call.
	Timeout time.Duration
	// Retries is how often a call is repeated after a passing fault. Zero means never.
	Retries int
	// Backoff is the first wait between tries, and between looks at a batch. Later ones double.
	Backoff time.Duration

	// RequestsPerMinute, TokensPerMinute and MaxTokens (for the whole run) are limits. Zero is none.
	RequestsPerMinute, TokensPerMinute, MaxTokens int
	// Price is that of live calls.
	Price Price

	// CacheDir keeps every good reply. Empty means no cache.
	CacheDir string
	FS       disk.FS

	// DryRun counts requests, and neither sends nor writes anything.
	DryRun bool
	// RequestsDir gets the requests as Batch files, and nothing is sent.
	RequestsDir string
	// Results are Batch result files, or folders of them. Without BatchAPI nothing is sent.
	Results []string
	// BatchAPI sends the requests through the server's Batch API.
	BatchAPI bool

	// Notify, if set, gets lines for the user to read, one call at a time.
	Notify func(message string)
}

// offline reports whether the run opens no connection.
func (c Config) offline() bool {
	return c.DryRun || c.RequestsDir != "" || len(c.Results) > 0 && !c.BatchAPI
}

func (c Config) withDefaults() Config {
	c.Key = strings.TrimSpace(c.Key)
	if c.Key != "" {
		c.BaseURL = cmp.Or(c.BaseURL, openAIURL)
	}
	c.Concurrency = cmp.Or(c.Concurrency, DefaultConcurrency)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Backoff = cmp.Or(c.Backoff, 500*time.Millisecond)
	return c
}

func (c Config) validate() error {
	switch {
	case c.Model == "" && !c.DryRun:
		return errors.New("no model is named; give --model")
	case c.BaseURL == "" && !c.offline():
		return errors.New("no LLM server is named; give --base-url or set OPENAI_BASE_URL (for OpenAI itself, OPENAI_API_KEY is enough)")
	case c.BatchAPI && c.RequestsDir != "":
		return errors.New("--llm-batch-api sends the requests and --llm-requests writes them to files; give one of the two")
	case min(c.Concurrency, c.Retries, c.RequestsPerMinute, c.TokensPerMinute, c.MaxTokens) < 0 || c.Timeout < 0:
		return errors.New("an LLM limit cannot be negative")
	}
	return nil
}

// endpoint gives go-openai's settings, and the server's name for messages, which has no password or query.
func (c Config) endpoint() (api openai.ClientConfig, name string, err error) {
	api = openai.DefaultConfig(c.Key)
	if c.BaseURL == "" {
		return api, "", nil
	}
	base, err := url.Parse(c.BaseURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return api, "", fmt.Errorf("--base-url must be an http or https URL, like %s", openAIURL)
	}
	version := base.Query().Get("api-version")
	base.RawQuery, base.Fragment = "", ""
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions")
	if version != "" {
		api, base.Path = azureDeployment(c.Key, version, base.Path)
	} else if base.Path == "" && strings.HasSuffix(base.Hostname(), ".azure.com") {
		base.Path = "/openai/v1"
	}
	api.BaseURL = base.String()
	base.User = nil
	return api, base.String(), nil
}

// azureDeployment sets up Azure's dated API. The deployment is the one in path, or else the model.
func azureDeployment(key, version, path string) (api openai.ClientConfig, root string) {
	root, deployment, _ := strings.Cut(path, "/openai/deployments/")
	api = openai.DefaultAzureConfig(key, "")
	api.APIVersion = version
	api.AzureModelMapperFunc = func(model string) string { return url.PathEscape(cmp.Or(deployment, model)) }
	return api, strings.TrimSuffix(root, "/openai")
}
