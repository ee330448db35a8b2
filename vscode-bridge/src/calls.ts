// What Roost asks of this window.

import { basename } from "node:path";
import * as vscode from "vscode";
import { readText, replaceText } from "./buffers";
import { Models } from "./models";
import { isRemoteWindow, uriOf } from "./places";
import { Call, Progress } from "./protocol";

const SNAPSHOTS = "roost-snapshot";

export class Calls {
  private readonly snapshots = new Map<string, string>();
  private lastSnapshot = 0;
  private readonly registered = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SNAPSHOTS, {
      provideTextDocumentContent: (uri) => this.snapshots.get(uri.query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SNAPSHOTS && this.snapshots.delete(uri.query)),
  );

  constructor(private readonly models: Models) {}

  async carryOut({ method, params }: Call, progress: Progress): Promise<unknown> {
    switch (method) {
      case "list_models":
        return this.models.list();
      case "ask_model":
        return this.models.ask(params, progress);
      case "read_text":
        return readText(params.path);
      case "replace_text":
        return replaceText(params.path, params.before, params.after);
      case "show_folder":
        requireLocal();
        await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(params.path), {
          forceNewWindow: true,
        });
        return null;
      case "show_file": {
        const selection = new vscode.Range(params.line - 1, 0, params.line - 1, 0);
        await vscode.commands.executeCommand("vscode.open", uriOf(params.path), { selection });
        break;
      }
      case "show_diff": {
        const sides = [params.before, params.after].map((text) => this.snapshot(params.path, text));
        await vscode.commands.executeCommand("vscode.diff", ...sides, `${basename(params.path)} (Roost)`);
        break;
      }
      case "run_script":
        requireLocal();
        // The script is the terminal's program: nothing is typed into a shell.
        vscode.window.createTerminal({ name: "Roost", shellPath: params.path, isTransient: true }).show();
        break;
      default:
        throw new Error("This extension is too old for that. Run: roost install-vscode");
    }
    // Older editors lack this command, and stay behind Roost's window.
    vscode.commands.executeCommand("workbench.action.focusWindow").then(undefined, () => undefined);
    return null;
  }

  dispose(): void {
    this.registered.dispose();
  }

  private snapshot(path: string, text: string): vscode.Uri {
    const query = String(++this.lastSnapshot);
    this.snapshots.set(query, text);
    return vscode.Uri.from({ scheme: SNAPSHOTS, path, query });
  }
}

function requireLocal(): void {
  if (isRemoteWindow()) throw new Error("This window is on another computer or in a container.");
}
