// Builds the parts and hands them to each other. The manifest keeps it out of an untrusted workspace.

import * as vscode from "vscode";
import { Ambient } from "./ambient";
import { Calls } from "./calls";
import { registerCommands } from "./commands";
import { Connection } from "./connection";
import { Consent } from "./consent";
import { modelCommands } from "./enabling";
import { LanguageServer } from "./language";
import { Models } from "./models";
import { socketPath } from "./paths";
import { remember } from "./remembering";
import { home } from "./starting";
import { StatusEntry } from "./status";

let language: LanguageServer | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const consent = new Consent(context);
  const models = new Models(consent);
  const calls = new Calls(models);
  const connection = new Connection(
    () => socketPath(home()),
    (call, progress) => calls.carryOut(call, progress),
  );
  const ambient = new Ambient(connection);
  const { version } = context.extension.packageJSON as { version: string };
  context.subscriptions.push(
    connection,
    calls,
    ambient,
    new StatusEntry(connection),
    registerCommands(connection, ambient, version, {
      ...modelCommands(connection, consent, models),
      "roost.remember": () => remember(connection),
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("roost.home")) connection.open();
      if (change.affectsConfiguration("roost")) void language?.restart();
    }),
  );
  connection.open();
  language = new LanguageServer();
  void language.restart();
}

/** The editor waits for this, and not for a subscription. */
export async function deactivate(): Promise<void> {
  await language?.stop();
}
