// "Remember a Decision": a record in Roost's memory, tied to the open file.

import { existsSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import * as vscode from "vscode";
import { Connection } from "./connection";
import { isLanguageServerOn } from "./language";
import { pathOf } from "./places";
import { messageOf } from "./protocol";
import { folderOf } from "./selections";
import { reach } from "./starting";
import { plain } from "./status";

export async function remember(connection: Connection): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const file = uri && pathOf(uri);
  const folder = file && existsSync(dirname(file)) ? dirname(file) : folderOf(uri);
  if (!folder) throw new Error("Open a file or a folder of a project on this computer first.");
  await reach(connection); // before the user types: an untrusted folder is refused here
  const root = await connection.request<{ project: string; folder: string }>("code.root", { workspace_root: folder });
  const path = file ? relative(root.folder, file) : null; // in a worktree too, a record is of the project's file
  const subject = path ?? basename(root.project);
  let [text, prompt] = ["", `About ${subject}. Agents get it when it bears on their work.`];
  for (;;) {
    const box = { title: "Remember a decision", placeHolder: "What was decided, and why", ignoreFocusOut: true };
    text = (await vscode.window.showInputBox({ ...box, value: text, prompt: plain(prompt) }))?.trim() ?? "";
    if (!text) return;
    try {
      await connection.request("memory.remember", { text, kind: "decision", path, folder: root.project });
      break;
    } catch (error) {
      prompt = `Not remembered: ${messageOf(error)}`; // what was typed is kept, to be mended
    }
  }
  const hover = isLanguageServerOn() ? "Hover over line 1 to see it." : "Hovers need roost.languageServer.";
  void vscode.window.showInformationMessage(plain(`Remembered for ${subject}. ${path ? hover : ""}`.trim()));
}
