// Starts `movegas lsp` for Move files. All features come from the server.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async (context) => {
  const settings = workspace.getConfiguration("movegas");
  const client = new LanguageClient(
    "movegas",
    { command: settings.get("path", "movegas"), args: ["lsp", ...settings.get("arguments", [])] },
    { documentSelector: [{ scheme: "file", pattern: "**/*.move" }] },
  );
  context.subscriptions.push(client);
  await client.start();
};
