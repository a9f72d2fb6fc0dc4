// An MCP server on standard input and output, with one tool: `count` answers with that many numbered lines.
import { createInterface } from "node:readline";

const COUNT = {
  name: "count",
  description: "Count lines",
  inputSchema: { type: "object", properties: { lines: { type: "number" } }, required: ["lines"] },
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "counter", version: "1" },
  }),
  "tools/list": () => ({ tools: [COUNT] }),
  "tools/call": ({ arguments: { lines } }) => {
    const text = Array.from({ length: lines }, (_, index) => `line ${index + 1}`).join("\n");
    return { content: [{ type: "text", text: text || "nothing to count" }], isError: !text };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const unknown = { error: { code: -32601, message: "no such method" } };
  console.log(
    JSON.stringify({ jsonrpc: "2.0", id, ...(METHODS[method] ? { result: METHODS[method](params) } : unknown) }),
  );
}
