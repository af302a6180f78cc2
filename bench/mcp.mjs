// Does one flow of ten steps in Swagger UI through an MCP server, and prints the tokens that a model would read and write.
// Usage: mcp.mjs hag|playwright BASE BROWSER HAG
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const [name, base, browser, hag] = process.argv.slice(2);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "hag-bench-"));

// Between the opening of the page and the last check. Each is the role and the name of an element, and any text for it.
const STEPS = [
  ["button", "GET /lamp3.json"],
  ["button", "Try it out"],
  ["textbox", "colour", "green"],
  ["button", "Execute"],
  ["button", "Clear"],
  ["textbox", "colour", "blue"],
  ["button", "Execute"],
  ["button", "Cancel"],
];
const END = `${base}/lamp3.json?colour=blue`;

const SERVERS = {
  hag: {
    start: { command: hag, args: ["mcp", "--browser", browser] },
    open: (url) => ["run", { code: `open ${JSON.stringify(url)}` }],
    click: (ref) => ["run", { code: `click @${ref}` }],
    fill: (ref, text) => ["run", { code: `fill @${ref} with ${JSON.stringify(text)}` }],
    check: (text) => ["run", { code: `expect text ${JSON.stringify(text)} is visible` }],
    find: (text) => ["look", { find: text }],
    state: (code) => ["run", { code: `js ${JSON.stringify(code)}` }],
    skill: readFileSync(here("../cli/commands/init/SKILL.md"), "utf8"),
  },
  playwright: {
    start: {
      command: process.execPath,
      args: [here("node_modules/@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox", "--executable-path", browser],
    },
    open: (url) => ["browser_navigate", { url }],
    click: (target) => ["browser_click", { target }],
    fill: (target, text) => ["browser_type", { target, text }],
    check: (text) => ["browser_wait_for", { text }],
    find: (text) => ["browser_find", { text }],
    state: (code) => ["browser_evaluate", { function: `() => ${code}` }],
    skill: "",
  },
};

const server = SERVERS[name];
const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ ...server.start, cwd: folder }));
const { tools } = await client.listTools();
const definitions = tools.map((tool) => ({ name: tool.name, description: tool.description, input_schema: tool.inputSchema }));
const tokens = {
  definitions: countTokens(JSON.stringify(definitions) + (client.getInstructions() ?? "")),
  skill: countTokens(server.skill),
  calls: 0,
  replies: 0,
};
const seen = [];

async function send(tool, args) {
  const result = await client.callTool({ name: tool, arguments: args });
  const text = result.content.map((part) => part.text).join("\n");
  if (result.isError) throw new Error(`${tool}: ${text}`);
  return text;
}

async function call(tool, args) {
  const text = await send(tool, args);
  tokens.calls += countTokens(tool + JSON.stringify(args));
  tokens.replies += countTokens(text);
  seen.push(...text.split("\n"));
}

// The cheapest way that either server offers: a ref that a reply has shown, and otherwise a search for the name.
async function refOf(role, label) {
  const REF = /\[(?:ref=)?(e\d+)\]/;
  const known = () => seen.findLast((line) => line.replaceAll("\u200b", "").includes(`${role} "${label}`) && REF.test(line));
  if (!known()) await call(...server.find(label));
  if (!known()) throw new Error(`${name} shows no ${role} "${label}"`);
  return REF.exec(known())[1];
}

try {
  await call(...server.open(`${base}/api.html`));
  for (const [role, label, text] of STEPS) {
    const ref = await refOf(role, label);
    await call(...(text ? server.fill(ref, text) : server.click(ref)));
  }
  await call(...server.check(END));

  // Not counted: what the page itself says was asked for, and how it was left.
  const state = await send(...server.state(
    "performance.getEntriesByType('resource').map((one) => one.name.split('colour=')[1]).filter(Boolean).join()" +
    " + '/' + document.querySelector('.try-out__btn').textContent.trim()"));
  if (!state.includes("green,blue/Try it out")) throw new Error(`${name} ended elsewhere: ${state}`);
  console.log(JSON.stringify(tokens));
} finally {
  await client.close();
  rmSync(folder, { recursive: true });
}
