// The status bar's entry, and Roost's messages.

import * as vscode from "vscode";
import { Connection } from "./connection";
import { Status } from "./protocol";

export const OPEN_INBOX = "roost.openInbox";
const IDLE: Status = { running: [], waiting: [] };

export class StatusEntry {
  private readonly item = vscode.window.createStatusBarItem("roost.status", vscode.StatusBarAlignment.Left);

  constructor(private readonly connection: Connection) {
    this.item.name = "Roost";
    connection.on("change", () => this.show(IDLE));
    connection.on("note", ({ method, params }) => {
      if (method === "show_status") this.show(params);
      if (method === "show_warning") void vscode.window.showWarningMessage(plain(params.text));
    });
    this.show(IDLE);
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }

  private show({ running, waiting }: Status): void {
    const { item, connection } = this;
    const counts = Object.entries({ waiting, running }).filter(([, titles]) => titles.length);
    item.command = waiting.length ? OPEN_INBOX : "roost.openChat";
    item.backgroundColor = waiting.length ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    if (!connection.welcome) {
      item.text = connection.isRefused ? "$(warning) Roost: update needed" : "$(debug-disconnect) Roost: off";
      item.tooltip = connection.isRefused ? connection.problem : "Start Roost";
    } else if (counts.length) {
      const words = counts.map(([state, titles]) => `${titles.length} ${state}`).join(", ");
      item.text = `$(${waiting.length ? "bell-dot" : "sync~spin"}) Roost: ${words}`;
      item.tooltip = counts.flatMap(([state, titles]) => titles.map((title) => `${title} (${state})`)).join("\n");
    } else {
      item.text = "$(check) Roost: idle";
      item.tooltip = "Open this project's chat in Roost";
    }
  }
}

/** A notification makes a link of `[text](command:...)`, and an agent can give a file such a name. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}
