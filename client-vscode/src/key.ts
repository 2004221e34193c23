import * as vscode from "vscode";
import { modelSettings } from "./settings";

function endpoint(): string {
  const { baseUrl } = modelSettings();
  return typeof baseUrl === "string" ? baseUrl : "";
}

/** Each endpoint has a secret of its own, so that a new address never gets the old key. */
function secretName(): string {
  return `apiKey ${endpoint()}`;
}

export async function askForKey(secrets: vscode.SecretStorage): Promise<void> {
  const key = await vscode.window.showInputBox({
    title: `API key for ${endpoint() || "the endpoint in Formalist's config.toml"}`,
    prompt: "It is kept in VS Code's secret storage. Leave it empty to remove it.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key !== undefined) await (key ? secrets.store(secretName(), key) : secrets.delete(secretName()));
}

/** The key travels in the server's environment, because protocol messages can be traced to the log. */
export async function environmentWithKey(secrets: vscode.SecretStorage): Promise<NodeJS.ProcessEnv> {
  const key = process.env.FORMALIST_BASE_URL ? undefined : await secrets.get(secretName());
  return key ? { ...process.env, FORMALIST_API_KEY: key } : process.env;
}
