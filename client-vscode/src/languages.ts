import type * as vscode from "vscode";
import { contributes } from "../package.json";

export const LANGUAGES = contributes.languages.map(({ id }) => id);

export function isServed(document: vscode.TextDocument): boolean {
  return LANGUAGES.includes(document.languageId);
}
