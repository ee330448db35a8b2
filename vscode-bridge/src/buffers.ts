// Reading and changing the text that the editor holds.

import * as vscode from "vscode";
import { openDocument, uriOf } from "./places";

export async function readText(path: string): Promise<string> {
  return (await documentAt(path)).getText();
}

/** False if the text is no longer `before`. */
export async function replaceText(path: string, before: string, after: string): Promise<boolean> {
  const document = await documentAt(path);
  const lineEnd = document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n";
  const inItsStyle = (text: string) => text.replace(/\r\n?|\n/g, lineEnd);
  const [present, wasUnsaved] = [document.getText(), document.isDirty];
  if (present !== inItsStyle(before)) return false;
  const { start, end, text } = changedLines(present, inItsStyle(after));
  const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
  if (!(await replace(document, range, text))) return false;
  if (!wasUnsaved) await document.save();
  return true;
}

function replace(document: vscode.TextDocument, range: vscode.Range, text: string): Thenable<boolean> {
  // In a file that is in view, VS Code trims a WorkspaceEdit by UTF-16 units, which can leave half of an emoji.
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  if (editor && /[\u{10000}-\u{10ffff}]/u.test(text)) return editor.edit((edit) => edit.replace(range, text));
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, range, text);
  return vscode.workspace.applyEdit(edit);
}

async function documentAt(path: string): Promise<vscode.TextDocument> {
  return openDocument(path) ?? vscode.workspace.openTextDocument(uriOf(path));
}

/** Whole lines, so that no emoji or line end is cut in two, and a cursor elsewhere stays where it is. */
function changedLines(before: string, after: string): { start: number; end: number; text: string } {
  const [old, wanted] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const most = Math.min(old.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === wanted[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return {
    start: old.slice(0, head).join("").length,
    end: old.slice(0, old.length - tail).join("").length,
    text: wanted.slice(head, wanted.length - tail).join(""),
  };
}
