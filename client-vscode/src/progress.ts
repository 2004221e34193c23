import * as vscode from "vscode";
import { WorkDoneProgressCancelNotification } from "vscode-languageclient/node";
import type { LanguageClient, Middleware, ProgressToken } from "vscode-languageclient/node";
import { withoutLinks } from "./messages";

interface Bar {
  report(message: string | undefined): void;
  end(): void;
}

/** Work that the user asked for gets a notification, since the status bar hides the cancel button. */
export class CancellableBars {
  private readonly bars = new Map<ProgressToken, Bar>();
  private client: LanguageClient | undefined;

  follow(client: LanguageClient): void {
    this.client = client;
    // A server that stops sends no end.
    client.onDidChangeState(() => {
      for (const bar of this.bars.values()) bar.end();
    });
  }

  readonly handle: NonNullable<Middleware["handleWorkDoneProgress"]> = (token, news, next) => {
    if (news.kind === "begin" && news.cancellable) this.begin(token, news.title);
    const bar = this.bars.get(token);
    if (news.kind === "end") bar?.end();
    else bar?.report(news.message);
    if (!bar || news.kind === "end") next(token, news);
  };

  private begin(token: ProgressToken, title: string): void {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (progress, cancel) => {
      cancel.onCancellationRequested(() => this.client?.sendNotification(WorkDoneProgressCancelNotification.type, { token }));
      return new Promise<void>((resolve) => {
        this.bars.set(token, {
          report: (message) => {
            if (message) progress.report({ message: withoutLinks(message) });
          },
          end: () => {
            this.bars.delete(token);
            resolve();
          },
        });
      });
    });
  }
}
