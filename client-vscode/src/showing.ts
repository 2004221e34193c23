import * as vscode from "vscode";
import type { Range, WindowMiddleware } from "vscode-languageclient/node";

/** Beside the user's file. A picture opens in VS Code's own preview, which also works for a remote server. */
export const showDocument: WindowMiddleware["showDocument"] = async ({ uri, selection }) => {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.fsPath === vscode.Uri.parse(uri).fsPath);
  const options: vscode.TextDocumentShowOptions = {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: false,
    ...(selection && { selection: asRange(selection) }),
  };
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), options);
  return { success: true };
};

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
