import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  ShowMessageNotification,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import { version } from "../package.json";
import { askAtHoles } from "./holes";
import { askForKey, environmentWithKey } from "./key";
import { isServed, LANGUAGES } from "./languages";
import { locateServer } from "./locate";
import { choose, tell } from "./messages";
import { OutlineView } from "./outline";
import { CancellableBars } from "./progress";
import { modelSettings, needsRestart, serverSettings } from "./settings";
import { showDocument } from "./showing";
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
      .catch((error: unknown) => void reportFailure(error, log, status)));

  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("formalist.restart", restart),
    vscode.commands.registerCommand("formalist.showLog", () => {
      log.show();
    }),
    ...Object.entries(ON_THE_FILE).map(([ours, theirs]) => vscode.commands.registerCommand(ours, () => forward(theirs))),
    vscode.commands.registerCommand("formalist.debugReport", () => report(log)),
    vscode.commands.registerCommand("formalist.decomposeSelection", () => forward("formalist.decompose", true)),
    vscode.commands.registerCommand("formalist.setApiKey", () => askForKey(context.secrets)),
    context.secrets.onDidChange(restart),
    vscode.window.onDidChangeTextEditorSelection(askAtHoles),
    vscode.extensions.onDidChange(sendSettings),
    vscode.workspace.onDidChangeWorkspaceFolders(sendSettings),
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
  const bars = new CancellableBars();
  client = new LanguageClient(
    "formalist",
    "Formalist",
    { command, args: ["serve"], options: { env: await environmentWithKey(context.secrets) } },
    {
      documentSelector: [...LANGUAGES.map((language) => ({ scheme: "file", language })), BLUEPRINTS],
      initializationOptions: () => ({ ...serverSettings(), model: modelSettings() }),
      outputChannel: log,
      middleware: { window: { showDocument }, handleWorkDoneProgress: bars.handle },
    },
  );
  client.registerFeature({
    fillClientCapabilities: (capabilities) => (capabilities.experimental = EXPERIMENTAL),
    getState: () => ({ kind: "static" }),
    initialize: () => undefined,
    clear: () => undefined,
  });
  for (const view of [...views, bars]) view.follow(client);
  await client.start();
  client.onRequest(ShowMessageRequest.type, choose);
  client.onNotification(ShowMessageNotification.type, tell);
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

/** Run one of the server's commands on the file that the user is working on. */
async function forward(command: string, withSelection = false): Promise<void> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const visible = visibleTextEditors.filter(({ document }) => isServed(document));
  // A preview or the walkthrough may have the focus.
  const editor = visible.length === 1 ? visible[0] : visible.find((each) => each === activeTextEditor);
  await lastTransition;
  if (!editor) {
    void vscode.window.showWarningMessage("Put the cursor in a Lean or Agda file first.");
  } else if (client?.isRunning()) {
    const convert = client.code2ProtocolConverter;
    const selection = withSelection ? [convert.asRange(editor.selection)] : [];
    await vscode.commands.executeCommand(command, convert.asUri(editor.document.uri), ...selection);
  } else if (await vscode.window.showErrorMessage("Formalist's server is not running.", "Restart")) {
    await vscode.commands.executeCommand("formalist.restart");
  }
}

/** Without a server, the log is all that there is to report. */
async function report(log: vscode.LogOutputChannel): Promise<void> {
  const editor = `${vscode.env.appName} ${vscode.version}, with the extension ${version}`;
  log.info(editor);
  await lastTransition;
  if (client?.isRunning()) await vscode.commands.executeCommand("formalist.report", editor);
  else log.show();
}

async function reportFailure(error: unknown, log: vscode.LogOutputChannel, status: StatusItems): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  log.error(message);
  const cause = message.replace(/\n[^]*/, "");
  status.fail(cause);
  const choice = await vscode.window.showErrorMessage(`Formalist could not start. ${cause}`, "Show Log", "Try Again");
  if (choice) await vscode.commands.executeCommand(choice === "Show Log" ? "formalist.showLog" : "formalist.restart");
}
