// Prints the scopes of each character of standard input, by line, as VS Code's own library finds them.
// It runs in the extension's folder.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(`${process.cwd()}/`);
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const [{ path, scopeName }] = require("./package.json").contributes.grammars;
await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(path, "utf8"), path),
}).loadGrammar(scopeName);

let state = textmate.INITIAL;
const lines = readFileSync(0, "utf8").trimEnd().split("\n").map((line) => {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
  state = ruleStack;
  return Array.from(line, (_, at) => tokens.find((token) => at < token.endIndex).scopes);
});
console.log(JSON.stringify(lines));
