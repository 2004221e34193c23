import * as vscode from "vscode";
import { isServed } from "./languages";

/** A rough test, to spare other providers of ghost text. The server decides what is a hole. */
const LIKE_A_HOLE = /\b(sorry|admit)\b|\{!.*?!\}|(?<=[\s(])\?(?=[\s)]|$)|^ +$/;

/** VS Code asks for ghost text when the user types, but not when the cursor moves onto a hole. */
export async function askAtHoles({ textEditor }: vscode.TextEditorSelectionChangeEvent): Promise<void> {
  const { document, selection } = textEditor;
  const settings = vscode.workspace.getConfiguration(undefined, document);
  if (
    selection.isEmpty &&
    isServed(document) &&
    settings.get("formalist.inlineProofs") &&
    settings.get("editor.inlineSuggest.enabled") &&
    document.getWordRangeAtPosition(selection.active, LIKE_A_HOLE)
  ) {
    await vscode.commands.executeCommand("editor.action.inlineSuggest.trigger");
  }
}
