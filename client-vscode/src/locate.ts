import * as vscode from "vscode";
import { installBundled } from "./install";
import { configured, onPath } from "./programs";

/** The `formalist` program: the user's setting, else the one on PATH, else the bundled one. */
export async function locateServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<string> {
  const chosen = configured("serverPath");
  log.info(`1. formalist.serverPath: ${chosen ?? "not set"}`);
  if (chosen) return chosen;

  const [found] = onPath("formalist");
  log.info(`2. PATH: ${found ?? "no formalist"}`);
  if (found) return found;

  const bundled = await installBundled(context, log);
  log.info(`3. Bundled: ${bundled}`);
  return bundled;
}
