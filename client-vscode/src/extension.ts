import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, ShowMessageRequest } from "vscode-languageclient/node";
import { contributes } from "../package.json";
import { choose } from "./choices";
import { askAtHoles } from "./holes";
import { askForKey, environmentWithKey } from "./key";
import { locateServer } from "./locate";
import { OutlineView } from "./outline";
import { showDocument } from "./pictures";
import { modelSettings, needsRestart, serverSettings } from "./settings";
import { StatusItems } from "./status";

const BLUEPRINTS = { scheme: "file", pattern: "**/blueprint/**/*.tex" };
const EXPERIMENTAL = { formalistOutline: true, formalistStatus: true, formalistGhostTextOnlyAdds: true };
/** Each command of the palette, and the server's command that it runs on the active file. */
const ON_THE_FILE = {
  "formalist.formalizeFile": "formalist.formalizeAll",
  "formalist.proveFile": "formalist.proveAll",
  "formalist.learnWorkspace": "formalist.learn",
  "formalist.dependencyGraph": "formalist.showDependencies",
};

interface View {
  follow(client: LanguageClient): void;
}

let client: LanguageClient | undefined;
let lastTransition = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Formalist", { log: true });
  const status = new StatusItems();
  const views = [new OutlineView(context), status];

  // Each restart waits for the one before it, so that two servers never run.
  const restart = () =>
    (lastTransition = lastTransition
      .then(stop)
      .then(() => start(context, log, views))
      .catch((error: unknown) => void reportFailure(error, log)));

  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("formalist.restart", restart),
    vscode.commands.registerCommand("formalist.showLog", () => {
      log.show();
    }),
    ...Object.entries(ON_THE_FILE).map(([ours, theirs]) => vscode.commands.registerCommand(ours, () => forward(theirs))),
    vscode.commands.registerCommand("formalist.debugReport", () => vscode.commands.executeCommand("formalist.report")),
    vscode.commands.registerCommand("formalist.decomposeSelection", () => forward("formalist.decompose", true)),
    vscode.commands.registerCommand("formalist.setApiKey", () => askForKey(context.secrets)),
    context.secrets.onDidChange(restart),
    vscode.window.onDidChangeTextEditorSelection(askAtHoles),
    vscode.extensions.onDidChange(sendSettings),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (needsRestart(event)) await restart();
      else if (event.affectsConfiguration("formalist")) await sendSettings();
    }),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return stop();
}

async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel, views: View[]): Promise<void> {
  const command = await locateServer(context, log);
  client = new LanguageClient(
    "formalist",
    "Formalist",
    { command, args: ["serve"], options: { env: await environmentWithKey(context.secrets) } },
    {
      documentSelector: [...contributes.languages.map(({ id }) => ({ scheme: "file", language: id })), BLUEPRINTS],
      initializationOptions: () => ({ ...serverSettings(), model: modelSettings() }),
      outputChannel: log,
      middleware: { window: { showDocument } },
    },
  );
  client.registerFeature({
    fillClientCapabilities: (capabilities) => (capabilities.experimental = EXPERIMENTAL),
    getState: () => ({ kind: "static" }),
    initialize: () => undefined,
    clear: () => undefined,
  });
  for (const view of views) view.follow(client);
  await client.start();
  client.onRequest(ShowMessageRequest.type, choose);
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // If it does not stop in time it is killed, which serves as well.
  await stopping?.dispose().catch(() => undefined);
}

async function sendSettings(): Promise<void> {
  await lastTransition;
  const settings = { formalist: serverSettings() };
  await client?.sendNotification(DidChangeConfigurationNotification.type, { settings });
  await client?.sendNotification("formalist/tuneModel", { settings: JSON.stringify(modelSettings()) });
}

/** Run one of the server's commands on the active file. */
async function forward(command: string, withSelection = false): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  await lastTransition;
  if (client && editor) {
    const convert = client.code2ProtocolConverter;
    const selection = withSelection ? [convert.asRange(editor.selection)] : [];
    await vscode.commands.executeCommand(command, convert.asUri(editor.document.uri), ...selection);
  }
}

async function reportFailure(error: unknown, log: vscode.LogOutputChannel): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  log.error(message);
  const summary = `Formalist could not start. ${message.replace(/\n[^]*/, "")}`;
  if (await vscode.window.showErrorMessage(summary, "Show Log")) log.show();
}
