// Starts `hag lsp`, and starts it again when the setting that names the program changes.
import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const command = workspace.getConfiguration("hag").get<string>("path", "hag");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "hag" }));
  client = new LanguageClient("hag", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run "${command} lsp". Install hag, or give its path in the setting hag.path.`);
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

export async function activate(context: ExtensionContext): Promise<void> {
  let started = start();
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("hag.path")) started = started.then(deactivate).then(start, start);
    }),
  );
  await started;
}
