// The commands of the palette and the context menu.

import * as vscode from "vscode";
import { Ambient } from "./ambient";
import { Connection } from "./connection";
import { socketPath } from "./paths";
import { isRemoteWindow, roots } from "./places";
import { messageOf, PROTOCOL, Purpose } from "./protocol";
import { checkSize, folderOf, takeSnapshot } from "./selections";
import { command, home, reach } from "./starting";
import { OPEN_INBOX, plain } from "./status";

const SAVE = "Save and Fix";
const AS_IT_IS = "Fix Without Saving";

export function registerCommands(
  connection: Connection,
  ambient: Ambient,
  version: string,
  more: Record<string, () => unknown>,
): vscode.Disposable {
  const output = vscode.window.createOutputChannel("Roost");

  async function share(purpose: Purpose): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    let snapshot = takeSnapshot(purpose, editor); // at once: the user may go on typing while Roost starts
    if (purpose === "fix" && snapshot.folder && editor?.document.isDirty && !editor.document.isUntitled) {
      const detail = "The agent changes the file on disk, which lacks your unsaved changes.";
      const question = "Save this file first?";
      const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, SAVE, AS_IT_IS);
      if (!answer || (answer === SAVE && !(await editor.document.save()))) return;
      snapshot = takeSnapshot(purpose, editor); // saving may have formatted it
    }
    checkSize(snapshot, (await reach(connection)).selection_bytes);
    await ambient.send();
    const said = await connection.request<string>("editor.share", snapshot);
    if (said) void vscode.window.showInformationMessage(plain(said));
  }

  async function openChat(): Promise<void> {
    await reach(connection);
    const folder = roots().length ? folderOf(vscode.window.activeTextEditor?.document.uri) : null;
    if (folder) await connection.request("editor.reveal", { folder });
    else await connection.request("app.show", {});
  }

  function diagnose(): void {
    const facts = {
      Roost: connection.welcome ? `connected, version ${connection.welcome.version}` : connection.problem,
      Extension: `version ${version}, protocol ${PROTOCOL}`,
      Editor: `${vscode.env.appName} ${vscode.version}${isRemoteWindow() ? ", in a remote window" : ""}`,
      Socket: socketPath(home()),
      "Starts Roost with": command().join(" "),
      "Folders that Roost can reach": roots().map((root) => root.path).join(", ") || "none",
    };
    output.replace(Object.entries(facts).map(([name, fact]) => `${name}: ${fact}\n`).join(""));
    output.show(true);
  }

  const commands: Record<string, () => unknown> = {
    "roost.add": () => share("add"),
    "roost.ask": () => share("ask"),
    "roost.explain": () => share("explain"),
    "roost.fix": () => share("fix"),
    "roost.openChat": openChat,
    "roost.diagnostics": diagnose,
    [OPEN_INBOX]: () => connection.request("app.show", { inbox: true }),
    ...more,
  };
  const registered = Object.entries(commands).map(([id, act]) =>
    vscode.commands.registerCommand(id, async () => {
      try {
        await act();
      } catch (error) {
        void vscode.window.showErrorMessage(plain(messageOf(error)));
      }
    }),
  );
  return vscode.Disposable.from(output, ...registered);
}
