import * as vscode from "vscode";
import { contributes } from "../package.json";

const LAUNCH_SETTINGS = ["formalist.serverPath", "formalist.pythonPath"];
const OFFICIAL_LEAN_EXTENSION = "leanprover.lean4";

export function needsRestart(event: vscode.ConfigurationChangeEvent): boolean {
  return LAUNCH_SETTINGS.some((name) => event.affectsConfiguration(name));
}

export function launchSetting(name: "serverPath" | "pythonPath"): string {
  return vscode.workspace.getConfiguration("formalist").get(name, "");
}

export function serverSettings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration();
  const settings = Object.fromEntries(
    Object.keys(contributes.configuration.properties)
      .filter((name) => !LAUNCH_SETTINGS.includes(name))
      .map((name) => [name.replace("formalist.", ""), configuration.get<unknown>(name)]),
  );
  settings.quietFor ??= vscode.extensions.getExtension(OFFICIAL_LEAN_EXTENSION) ? ["lean"] : [];
  return settings;
}
