import * as vscode from "vscode";
import type { WindowMiddleware } from "vscode-languageclient/node";

/** A picture opens in VS Code's own preview, which also works when the server is on another machine. */
export const showDocument: WindowMiddleware["showDocument"] = async (params, token, next) => {
  if (!/^file:.*\.svg$/.test(params.uri)) {
    const result = await next(params, token);
    return "success" in result ? result : { success: false };
  }
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(params.uri), vscode.ViewColumn.Beside);
  return { success: true };
};
