// Calls the tools of `hag mcp` through an official SDK, and prints what that made of them.
// Usage: hag_mcp_client.mjs handshake|stateless HAG CALLS
const [family, hag, calls] = process.argv.slice(2);
const info = { name: "test", version: "1" };
const start = { command: hag, args: ["mcp"], env: process.env };

let client;
if (family === "handshake") {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  client = new Client(info);
  await client.connect(new StdioClientTransport(start));
  await client.ping();
} else {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  client = new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(new StdioClientTransport(start));
}
const { tools } = await client.listTools();
const results = [];
for (const [name, args] of JSON.parse(calls)) results.push(await client.callTool({ name, arguments: args }));
console.log(JSON.stringify({ server: client.getServerVersion()?.name, tools: tools.map((tool) => tool.name), results }));
await client.close();
