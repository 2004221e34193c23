import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { LANGUAGES } from "./languages";
import { withoutLinks } from "./messages";

interface Status {
  subject: string;
  state: "ready" | "working" | "failed" | "off";
  detail: string;
  /** Empty for the model and the server, which serve them all. */
  languages: string[];
}

const REPORT = { title: "Report", command: "formalist.debugReport" };
const RESTART = { title: "Restart", command: "formalist.restart" };
const SETTINGS = { title: "Settings", command: "workbench.action.openSettings", arguments: ["formalist.model"] };

/** One item for each prover and one for the model, behind the braces in the status bar. */
export class StatusItems implements vscode.Disposable {
  private readonly items = new Map<string, vscode.LanguageStatusItem>();

  follow(client: LanguageClient): void {
    this.dispose();
    client.onNotification("formalist/status", (status: Status) => {
      this.show(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.fail("It has stopped.");
      else this.dispose();
    });
  }

  /** In place of all the items, which nothing keeps true any longer. */
  fail(detail: string): void {
    this.dispose();
    this.show({ subject: "server", state: "failed", detail, languages: [] });
  }

  dispose(): void {
    for (const item of this.items.values()) item.dispose();
    this.items.clear();
  }

  private show({ subject, state, detail, languages }: Status): void {
    const selector = languages.length ? languages : LANGUAGES;
    const item = this.items.get(subject) ?? vscode.languages.createLanguageStatusItem(`formalist.${subject}`, selector);
    this.items.set(subject, item);
    item.name = item.text = `Formalist: ${subject.replace(/^./, (initial) => initial.toUpperCase())}`;
    item.detail = withoutLinks(detail);
    item.busy = state === "working";
    item.severity = vscode.LanguageStatusSeverity[state === "failed" ? "Error" : "Information"];
    item.command = { server: RESTART, model: SETTINGS }[subject] ?? REPORT;
  }
}
