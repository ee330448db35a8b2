// Between the editor's documents and Roost's paths and ranges.

import * as vscode from "vscode";
import { devContainerFolder, moved, real } from "./paths";
import { Range } from "./protocol";

interface Root {
  uri: vscode.Uri;
  path: string;
}

/** The workspace folders that are on this computer, or mounted from it. */
export function roots(): Root[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.flatMap(({ uri }) => {
    // With several folders in a container, nothing tells which of them is the mounted one.
    const mounted = folders.length === 1 ? devContainerFolder(uri.authority) : undefined;
    const path = uri.scheme === "file" ? uri.fsPath : mounted;
    return path ? [{ uri, path: real(path) }] : [];
  });
}

/** Its terminals and folders are not on the computer that this extension and Roost run on. */
export function isRemoteWindow(): boolean {
  return (vscode.workspace.workspaceFolders ?? []).some(({ uri }) => uri.scheme !== "file");
}

export function pathOf(uri: vscode.Uri): string | undefined {
  if (uri.scheme === "file") return real(uri.fsPath);
  const root = roots().find((each) => each.uri.scheme === uri.scheme && each.uri.authority === uri.authority);
  return root && moved(uri.path, root.uri.path, root.path);
}

export function openDocument(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => pathOf(document.uri) === path);
}

/** As the workspace spells it, or a folder behind a link would get a second tab of the same file. */
export function uriOf(path: string): vscode.Uri {
  for (const root of roots()) {
    const there = moved(path, root.path, root.uri.path);
    if (there) return root.uri.with({ path: there });
  }
  if (isRemoteWindow()) throw new Error(`This remote window cannot reach ${path}.`);
  return vscode.Uri.file(path);
}

export function rangeOf(document: vscode.TextDocument, range: vscode.Range): Range {
  const { start, end } = document.validateRange(range);
  // VS Code counts UTF-16 units, in which an emoji is two.
  const column = (at: vscode.Position) => Array.from(document.lineAt(at).text.slice(0, at.character)).length + 1;
  return { line: start.line + 1, column: column(start), end_line: end.line + 1, end_column: column(end) };
}
