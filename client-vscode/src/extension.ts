import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import { contributes } from "../package.json";
import { locateServer } from "./locate";
import { needsRestart, serverSettings } from "./settings";

let client: LanguageClient | undefined;
let lastTransition = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Formalist", { log: true });

  // Each restart waits for the one before it, so that two servers never run.
  const restart = () =>
    (lastTransition = lastTransition
      .then(stop)
      .then(() => start(context, log))
      .catch((error: unknown) => void reportFailure(error, log)));

  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("formalist.restart", restart),
    vscode.commands.registerCommand("formalist.showLog", () => {
      log.show();
    }),
    vscode.commands.registerCommand("formalist.formalizeFile", () => forward("formalist.formalizeAll")),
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

async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const command = await locateServer(context, log);
  client = new LanguageClient(
    "formalist",
    "Formalist",
    { command, args: ["serve"] },
    {
      documentSelector: contributes.languages.map(({ id }) => ({ scheme: "file", language: id })),
      initializationOptions: serverSettings,
      outputChannel: log,
    },
  );
  await client.start();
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
}

/** Run one of the server's commands on the active file. */
async function forward(command: string): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  await lastTransition;
  if (client && document) {
    await vscode.commands.executeCommand(command, client.code2ProtocolConverter.asUri(document.uri));
  }
}

async function reportFailure(error: unknown, log: vscode.LogOutputChannel): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  log.error(message);
  const summary = `Formalist could not start. ${message.replace(/\n[^]*/, "")}`;
  if (await vscode.window.showErrorMessage(summary, "Show Log")) log.show();
}
