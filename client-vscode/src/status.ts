import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { contributes } from "../package.json";

interface Status {
  subject: string;
  state: "ready" | "working" | "failed" | "off";
  detail: string;
  /** Empty for the model, which serves them all. */
  languages: string[];
}

const REPORT = { title: "Report", command: "formalist.debugReport" };
const SETTINGS = { title: "Settings", command: "workbench.action.openSettings", arguments: ["formalist.model"] };

/** One item for each prover and one for the model, behind the braces in the status bar. */
export class StatusItems implements vscode.Disposable {
  private readonly items = new Map<string, vscode.LanguageStatusItem>();

  follow(client: LanguageClient): void {
    this.dispose();
    client.onNotification("formalist/status", (status: Status) => {
      this.show(status);
    });
  }

  dispose(): void {
    for (const item of this.items.values()) item.dispose();
    this.items.clear();
  }

  private show({ subject, state, detail, languages }: Status): void {
    const selector = languages.length ? languages : contributes.languages.map(({ id }) => id);
    const item = this.items.get(subject) ?? vscode.languages.createLanguageStatusItem(`formalist.${subject}`, selector);
    this.items.set(subject, item);
    item.text = subject.replace(/^./, (initial) => initial.toUpperCase());
    item.name = `Formalist: ${item.text}`;
    // VS Code would make a link of [text](command:…).
    item.detail = detail.replaceAll("](", "] (");
    item.busy = state === "working";
    item.severity = vscode.LanguageStatusSeverity[state === "failed" ? "Error" : "Information"];
    item.command = languages.length ? REPORT : SETTINGS;
  }
}
