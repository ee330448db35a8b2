// A snapshot of what is selected. Only a command of the user's takes one.

import { dirname } from "node:path";
import * as vscode from "vscode";
import { pathOf, rangeOf, roots } from "./places";
import { Purpose, Range } from "./protocol";

export interface Snapshot {
  purpose: Purpose;
  folder: string | null;
  path: string;
  selections: { range: Range; text: string }[];
  is_unsaved: boolean;
  diagnostics: { range: Range; severity: string; message: string; source: string }[];
}

export function takeSnapshot(purpose: Purpose, editor: vscode.TextEditor | undefined): Snapshot {
  const ranges = (editor?.selections ?? []).filter((each) => !each.isEmpty);
  if (!editor || !ranges.length) throw new Error("Nothing is selected. Select some text first.");
  ranges.sort((one, other) => one.start.compareTo(other.start));
  const { document } = editor;
  const reported = purpose === "fix" ? vscode.languages.getDiagnostics(document.uri) : [];
  return {
    purpose,
    folder: folderOf(document.uri),
    path: pathOf(document.uri) ?? document.uri.path,
    selections: ranges.map((range) => ({ range: rangeOf(document, range), text: document.getText(range) })),
    is_unsaved: document.isDirty,
    diagnostics: reported
      .filter((each) => ranges.some((range) => overlap(range, each.range)))
      .map(({ range, severity, message, source }) => ({
        range: rangeOf(document, range),
        severity: vscode.DiagnosticSeverity[severity].toLowerCase(),
        message,
        source: source ?? "",
      })),
  };
}

export function checkSize(snapshot: Snapshot, limit: number): void {
  const size = snapshot.selections.reduce((sum, each) => sum + Buffer.byteLength(each.text), 0);
  if (size > limit) {
    throw new Error(`The selection is ${Math.ceil(size / 1024)} KiB, and Roost takes ${limit / 1024} KiB. Select less.`);
  }
}

/** The folder whose project a command is for. Null if this computer has none. */
export function folderOf(uri: vscode.Uri | undefined): string | null {
  const [holder, path] = uri ? [vscode.workspace.getWorkspaceFolder(uri), pathOf(uri)] : [];
  if (uri?.scheme === "vscode-remote" && !path) return null;
  return (holder && pathOf(holder.uri)) ?? roots()[0]?.path ?? (path ? dirname(path) : null);
}

function overlap(selected: vscode.Range, reported: vscode.Range): boolean {
  const shared = selected.intersection(reported);
  return shared !== undefined && (!shared.isEmpty || reported.isEmpty);
}
