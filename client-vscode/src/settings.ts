import * as vscode from "vscode";
import { contributes } from "../package.json";

const LAUNCH_SETTINGS = ["formalist.serverPath", "formalist.pythonPath"];
const MODEL = "formalist.model";
const OFFICIAL_LEAN_EXTENSION = "leanprover.lean4";

/** The endpoint's key is handed to the server when it starts. */
export function needsRestart(event: vscode.ConfigurationChangeEvent): boolean {
  return [...LAUNCH_SETTINGS, `${MODEL}.baseUrl`].some((name) => event.affectsConfiguration(name));
}

export function launchSetting(name: "serverPath" | "pythonPath"): string {
  return vscode.workspace.getConfiguration("formalist").get(name, "");
}

/** Only what the user has set: no workspace has a say, and a default must not hide the configuration file. */
export function modelSettings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration();
  return Object.fromEntries(
    Object.keys(contributes.configuration.properties)
      .filter((name) => name.startsWith(MODEL))
      .map((name) => [name.replace(`${MODEL}.`, ""), configuration.inspect(name)?.globalValue]),
  );
}

export function serverSettings(): Record<string, unknown> {
  const settings = values(["window", "resource"]);
  settings.quietFor ??= vscode.extensions.getExtension(OFFICIAL_LEAN_EXTENSION) ? ["lean"] : [];
  settings.folders = Object.fromEntries(
    (vscode.workspace.workspaceFolders ?? []).map((folder) => [folder.uri.fsPath, values(["resource"], folder)]),
  );
  return settings;
}

function values(scopes: string[], folder?: vscode.WorkspaceFolder): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration(undefined, folder ?? null);
  return Object.fromEntries(
    Object.entries(contributes.configuration.properties)
      .filter(([, { scope }]) => scopes.includes(scope))
      .map(([name]) => [name.replace("formalist.", ""), configuration.get<unknown>(name)]),
  );
}
