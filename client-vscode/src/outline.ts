import * as vscode from "vscode";
import type { LanguageClient, Range } from "vscode-languageclient/node";
import { asRange } from "./showing";

/** As in schemas/outline.schema.json. */
interface Clause {
  label: string;
  role: string;
  name: string;
  says: string;
  translation: string;
  status: "elaborates" | "failed" | "refused" | "not checked";
  origin: string;
  remarks: string[];
  range: Range | null;
  clauses: Clause[];
}

interface Outline {
  uri: string;
  summary: string;
  insertable: boolean;
  clauses: Clause[];
}

const VIEW = "formalist.outline";
const ICONS = {
  elaborates: new vscode.ThemeIcon("check"),
  failed: new vscode.ThemeIcon("error", new vscode.ThemeColor("list.errorForeground")),
  refused: new vscode.ThemeIcon("circle-slash", new vscode.ThemeColor("list.errorForeground")),
  "not checked": new vscode.ThemeIcon("question"),
};

/** Shows the outline that the server sends, and forwards what the user does with it. */
export class OutlineView implements vscode.TreeDataProvider<Clause> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly words = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });
  private outline: Outline | undefined;

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.changed,
      this.view,
      this.words,
      this.view.onDidChangeSelection(({ selection }) => {
        this.highlight(selection[0]?.range);
      }),
      vscode.commands.registerCommand("formalist.outline.correct", (clause?: Clause) =>
        this.correct(clause ?? this.view.selection[0]),
      ),
      vscode.commands.registerCommand("formalist.outline.insert", () =>
        vscode.commands.executeCommand("formalist.insertOutline", this.outline?.uri),
      ),
    );
  }

  follow(client: LanguageClient): void {
    void this.show(undefined, false);
    client.onNotification("formalist/outline", (news: { outline?: Outline | null; reveal: boolean }) =>
      this.show(news.outline ?? undefined, news.reveal),
    );
  }

  getChildren(parent?: Clause): Clause[] {
    return (parent ?? this.outline)?.clauses ?? [];
  }

  getTreeItem(clause: Clause): vscode.TreeItem {
    const { None, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(`${clause.role}: ${clause.says}`, clause.clauses.length ? Expanded : None);
    item.description = clause.name ? `${clause.name} : ${clause.translation}` : clause.translation;
    item.iconPath = ICONS[clause.status];
    item.tooltip = [clause.translation, `${clause.status} (from the ${clause.origin})`, ...clause.remarks].join("\n");
    return item;
  }

  private async show(outline: Outline | undefined, reveal: boolean): Promise<void> {
    this.outline = outline;
    this.view.message = outline?.summary ?? "Take “Decompose” on a comment to see its clauses here.";
    this.highlight(undefined);
    this.changed.fire();
    // Once shown the view stays, or the panel would open a terminal in its place.
    if (outline) await vscode.commands.executeCommand("setContext", "formalist.hasOutline", true);
    await vscode.commands.executeCommand("setContext", "formalist.insertable", outline?.insertable);
    if (reveal) await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  private highlight(words: Range | null | undefined): void {
    const range = words && asRange(words);
    for (const editor of vscode.window.visibleTextEditors) {
      const here = range && editor.document.uri.toString() === this.outline?.uri;
      editor.setDecorations(this.words, here ? [range] : []);
      if (here) editor.revealRange(range);
    }
  }

  private async correct(clause: Clause | undefined): Promise<void> {
    const uri = this.outline?.uri;
    if (!clause || !uri) return;
    const text = await vscode.window.showInputBox({
      title: `${clause.role}: ${clause.says}`,
      prompt: "Write this clause as the prover should read it. For a variable, write its type.",
      value: clause.translation,
      ignoreFocusOut: true,
    });
    if (text) await vscode.commands.executeCommand("formalist.correctClause", uri, clause.label, text);
  }
}
