// A client of dogear's MCP server, on the official SDK: prints the bookmarks, then recalls by query.
//
// usage: npm ci && node mcp_client.mjs ARCHIVE_OR_URL ID QUERY
//
// Given an archive it starts `dogear mcp`. Given a URL it connects to a running `dogear serve`.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [source, conversation, query] = process.argv.slice(2);

const transport = /^https?:\/\//.test(source)
  ? new StreamableHTTPClientTransport(new URL(`/mcp?${new URLSearchParams({ conversation })}`, source), {
      requestInit: { headers: { Authorization: `Bearer ${process.env.DOGEAR_TOKEN ?? ""}` } },
    })
  : new StdioClientTransport({ command: "dogear", args: ["mcp", source, "--conversation", conversation] });

const client = new Client({ name: "dogear-example", version: "1.0.0" });
await client.connect(transport);

const { tools } = await client.listTools();
console.log("Tools:", tools.map((tool) => tool.name).join(", "));

for (const call of [{ name: "bookmarks" }, { name: "recall", arguments: { query } }]) {
  const { content } = await client.callTool(call);
  console.log(content[0].text);
}
await client.close();
