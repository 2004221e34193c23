import * as vscode from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";

/** A list, because whole statements do not fit on a notification's buttons. */
export async function choose({ message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const items = actions.map((action) => {
    const [label = "", ...rest] = action.title.split(" — ");
    return { label, detail: rest.join(" — "), action };
  });
  const chosen = await vscode.window.showQuickPick(items, { title: message, ignoreFocusOut: true });
  return chosen?.action ?? null;
}
