// Runs `roost lsp` while the setting asks for it. The setting is only a switch: it names no program.

import * as vscode from "vscode";
import type { ExecuteCommandSignature, Location, Position } from "vscode-languageclient";
import type { LanguageClient } from "./bundled";
import { isRemoteWindow } from "./places";
import { messageOf } from "./protocol";
import { command, surroundings } from "./starting";
import { plain } from "./status";

const SHOW_REFERENCES = "roost.showReferences";
const NAME = "Roost Language Server";

export function isLanguageServerOn(): boolean {
  const isWanted = vscode.workspace.getConfiguration("roost").get<unknown>("languageServer") === true;
  return isWanted && vscode.workspace.isTrusted && !isRemoteWindow();
}

export class LanguageServer {
  private client: LanguageClient | undefined;
  private output: vscode.OutputChannel | undefined;
  /** One start or stop at a time, or two quick changes of the setting would leave two servers. */
  private latest = Promise.resolve();

  restart(): Promise<void> {
    void this.stop();
    return this.inTurn(() => this.start());
  }

  stop(): Promise<void> {
    return this.inTurn(async () => {
      const { client } = this;
      this.client = undefined;
      if (client?.isRunning()) await client.stop().catch(() => undefined); // its input is closed anyway, which ends it
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.latest = this.latest.then(work).catch((error: unknown) => {
      void vscode.window.showErrorMessage(plain(`Roost's language server did not start: ${messageOf(error)}`));
    }));
  }

  private async start(): Promise<void> {
    if (!isLanguageServerOn()) return;
    const { LanguageClient, RevealOutputChannelOn } = await import("./bundled.js");
    const [program = "", ...words] = command();
    const server = { command: program, args: [...words, "lsp"], options: surroundings() };
    this.client = new LanguageClient("roost", NAME, server, {
      documentSelector: [{ scheme: "file" }], // any file can be outside a task's scope
      initializationOptions: { startRoost: false }, // opening a window is no wish to run Roost
      outputChannel: (this.output ??= vscode.window.createOutputChannel(NAME)),
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: { executeCommand: (name, given, next) => this.execute(name, given, next) },
    });
    await this.client.start();
  }

  /** A lens opens the editor's own view of references. */
  private async execute(name: string, given: unknown[], next: ExecuteCommandSignature): Promise<unknown> {
    if (name !== SHOW_REFERENCES || !this.client) return next(name, given);
    const [uri, position] = given as [string, Position];
    const asked = { textDocument: { uri }, position, context: { includeDeclaration: false } };
    const convert = this.client.protocol2CodeConverter;
    const found = await this.client.sendRequest<Location[] | null>("textDocument/references", asked);
    const places = (found ?? []).map((each) => convert.asLocation(each));
    const at = convert.asPosition(position);
    return vscode.commands.executeCommand("editor.action.showReferences", convert.asUri(uri), at, places);
  }
}
