// Servers made with the MCP SDK, in the forms that no published server has: WebSocket, and the stateless family.
import http from "node:http";
import { Readable } from "node:stream";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { WebSocketServer } from "ws";

function makeServer() {
  const server = new McpServer({ name: "greeter", version: "1" });
  const name = { type: "string", "x-mcp-header": "Name" };
  const inputSchema = fromJsonSchema({ type: "object", properties: { name }, required: ["name"] });
  const greet = (input) => ({ content: [{ type: "text", text: `Hello, ${input.name}` }] });
  server.registerTool("greet", { inputSchema }, greet);
  return server;
}

function serveHttp(legacy) {
  const handler = createMcpHandler(makeServer, { legacy });
  http
    .createServer(async (incoming, outgoing) => {
      const { method, headers } = incoming;
      const body = method === "POST" ? Readable.toWeb(incoming) : undefined;
      const url = `http://${headers.host}${incoming.url}`;
      const response = await handler.fetch(new Request(url, { method, headers, body, duplex: "half" }));
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      for await (const piece of response.body ?? []) outgoing.write(piece);
      outgoing.end();
    })
    .listen();
}

// The SDK has no server's side of this transport, so `ws` carries its messages.
function serveWebSocket() {
  new WebSocketServer({ port: 0 }).on("connection", (socket) => {
    if (socket.protocol !== "mcp") return socket.close(1002, "the subprotocol must be mcp");
    const transport = {
      start: async () => socket.on("message", (data) => transport.onmessage(JSON.parse(data))),
      send: async (message) => socket.send(JSON.stringify(message)),
      close: async () => socket.close(),
    };
    return makeServer().connect(transport);
  });
}

const forms = {
  "stateless-stdio": () => serveStdio(makeServer, { legacy: "reject" }),
  "stateless-http": () => serveHttp("reject"),
  "both-http": () => serveHttp("stateless"),
  websocket: serveWebSocket,
};
forms[process.argv[2]]();
