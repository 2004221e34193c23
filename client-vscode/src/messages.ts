import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { MessageActionItem, ShowMessageParams, ShowMessageRequestParams } from "vscode-languageclient/node";

const FITS_ONE_LINE = 50;

/** VS Code cuts a message without a button to one line, which would hide the read-back. */
export function tell({ type, message }: ShowMessageParams): void {
  const buttons = message.length > FITS_ONE_LINE ? ["OK"] : [];
  if (type === MessageType.Error) void vscode.window.showErrorMessage(message, ...buttons);
  else if (type === MessageType.Warning) void vscode.window.showWarningMessage(message, ...buttons);
  else void vscode.window.showInformationMessage(message, ...buttons);
}

/** The server quotes the user's files, and VS Code would make a link of [text](command:…). */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A list, because whole statements do not fit on a notification's buttons. */
export async function choose({ message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const items = actions.map((action) => {
    const [label = "", ...rest] = action.title.split(" — ");
    return { label, detail: rest.join(" — "), action };
  });
  const chosen = await vscode.window.showQuickPick(items, { title: message, ignoreFocusOut: true });
  return chosen?.action ?? null;
}
