package serve

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dogear/internal/paging"
	"dogear/internal/paging/prompt"
	"dogear/internal/search"
)

// The limits of a search. Over HTTP it may go on to maxListed.
const (
	defaultHits = 10
	maxHits     = 50
)

const mcpInstruction = prompt.Instruction + " Call bookmarks first to see them."

// ConfinedMCP serves one conversation. Its tools take no argument that names another, and an id
// that the archive lacks is an empty memory.
func ConfinedMCP(library *paging.Library, id, version string) *mcp.Server {
	server := newMCP(mcpInstruction, version)
	for _, tool := range memoryTools() {
		addTool(server, tool.Tool, func(_ context.Context, arguments []byte) (paging.Reply, error) {
			memory, err := library.MemoryOrEmpty(id)
			if err != nil {
				return paging.Reply{}, err
			}
			return tool.answer(memory, arguments), nil
		})
	}
	return server
}

// ArchiveMCP serves every conversation, and search.
func ArchiveMCP(library *paging.Library, version string) *mcp.Server {
	server := newMCP(mcpInstruction+" This archive holds many conversations; search finds their ids.", version)
	for _, tool := range memoryTools() {
		tool.Parameters.Properties["conversation"] = prompt.Schema{Type: "string", Description: "The conversation's id."}
		tool.Parameters.Required = []string{"conversation"}
		addTool(server, tool.Tool, func(_ context.Context, arguments []byte) (paging.Reply, error) {
			var named struct {
				Conversation string `json:"conversation"`
			}
			if json.Unmarshal(arguments, &named) != nil || named.Conversation == "" {
				return paging.Reply{}, badRequest("give conversation, an id as a string; search finds ids")
			}
			memory, err := library.Memory(named.Conversation)
			if err != nil {
				return paging.Reply{}, err
			}
			return tool.answer(memory, arguments), nil
		})
	}
	addTool(server, searchTool(), func(ctx context.Context, arguments []byte) (paging.Reply, error) {
		return answerSearch(ctx, library, arguments)
	})
	return server
}

// memoryTool is a tool that works on one conversation.
type memoryTool struct {
	prompt.Tool
	answer func(m *paging.Memory, arguments []byte) paging.Reply
}

func memoryTools() []memoryTool {
	bookmarks := prompt.Tool{
		Name:        "bookmarks",
		Description: "List the pages of the earlier conversation, each with a few keywords. Use recall to read them.",
		Parameters:  prompt.Schema{Type: "object", Properties: map[string]prompt.Schema{}},
	}
	return []memoryTool{
		{bookmarks, func(m *paging.Memory, _ []byte) paging.Reply { return paging.Reply{Text: m.Bookmarks()} }},
		{prompt.RecallTool(), (*paging.Memory).Answer},
	}
}

func searchTool() prompt.Tool {
	return prompt.Tool{
		Name:        "search",
		Description: "Find the best pages in all conversations. Use recall to read them.",
		Parameters: prompt.Schema{
			Type:     "object",
			Required: []string{"query"},
			Properties: map[string]prompt.Schema{
				"query":        {Type: "string", Description: "Words to look for."},
				"conversation": {Type: "string", Description: "Search only the conversation with this id."},
				"where":        {Type: "array", Items: &prompt.Schema{Type: "string"}, Description: `Only pages with these attributes, such as ["brand=Pagely"].`},
				"limit":        {Type: "integer", Description: fmt.Sprintf("The most pages to list: %d by default, up to %d.", defaultHits, maxHits)},
			},
		},
	}
}

func answerSearch(ctx context.Context, library *paging.Library, arguments []byte) (paging.Reply, error) {
	var call struct {
		Query        string   `json:"query"`
		Conversation string   `json:"conversation"`
		Where        []string `json:"where"`
		Limit        uint16   `json:"limit"`
	}
	if json.Unmarshal(arguments, &call) != nil || !validQuery(call.Query) {
		return paging.Reply{}, badRequest(`give arguments such as {"query": "refund", "limit": 5}, with a query of at most %d bytes`, paging.MaxQueryBytes)
	}
	where, err := whereOf(library, call.Where)
	if err != nil {
		return paging.Reply{}, err
	}
	limit := min(cmp.Or(int(call.Limit), defaultHits), maxHits)
	hits, err := library.Search(ctx, search.Query{Text: call.Query, Conversation: call.Conversation, Where: where, Limit: limit})
	return paging.Reply{Text: paging.QuoteHits(hits)}, err
}

func validQuery(query string) bool {
	return strings.TrimSpace(query) != "" && len(query) <= paging.MaxQueryBytes
}

func newMCP(instruction, version string) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "dogear", Version: version}, &mcp.ServerOptions{
		Instructions: instruction,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
}

// addTool adds a read-only tool. Errors go to the model as results, so that it can act on them.
func addTool(server *mcp.Server, tool prompt.Tool, answer func(context.Context, []byte) (paging.Reply, error)) {
	described := &mcp.Tool{
		Name:        tool.Name,
		Description: tool.Description,
		InputSchema: tool.Parameters,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
	server.AddTool(described, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply, err := answer(ctx, request.Params.Arguments)
		if err != nil {
			reply = paging.Reply{Text: forClient(err).message, Failed: true}
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: reply.Text}}, IsError: reply.Failed}, nil
	})
}
