// Tells Roost which folders and files this window shows. It never sends their text.

import * as vscode from "vscode";
import { Connection } from "./connection";
import { pathOf, rangeOf, roots } from "./places";

const PAUSE_MILLISECONDS = 150;

export class Ambient {
  private focusedAt = 0;
  private lastSent = "";
  private pause: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly connection: Connection) {
    const { window, workspace } = vscode;
    const events: vscode.Event<unknown>[] = [
      window.onDidChangeActiveTextEditor,
      window.onDidChangeTextEditorSelection,
      window.onDidChangeWindowState,
      window.tabGroups.onDidChangeTabs,
      workspace.onDidChangeTextDocument,
      workspace.onDidSaveTextDocument,
      workspace.onDidChangeWorkspaceFolders,
    ];
    this.listeners = events.map((event) =>
      event(() => (this.pause ??= setTimeout(() => void this.send(), PAUSE_MILLISECONDS))),
    );
    this.listeners.push(window.onDidChangeWindowState(() => this.noteFocus()));
    this.noteFocus();
    connection.on("change", () => {
      this.lastSent = "";
      void this.send();
    });
  }

  async send(): Promise<void> {
    clearTimeout(this.pause);
    this.pause = undefined;
    if (!this.connection.welcome) return;
    const window = this.describe();
    if (JSON.stringify(window) === this.lastSent) return;
    this.lastSent = JSON.stringify(window);
    await this.connection.request("editor.describe", { window }).catch(() => (this.lastSent = ""));
  }

  dispose(): void {
    clearTimeout(this.pause);
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private noteFocus(): void {
    if (vscode.window.state.focused) this.focusedAt = Date.now() / 1000;
  }

  private describe(): object {
    const editor = vscode.window.activeTextEditor;
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).flatMap(fileIn);
    const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty);
    return {
      name: vscode.env.appName,
      roots: roots().map((root) => root.path),
      active_file: editor && pathOf(editor.document.uri),
      selection: editor && !editor.selection.isEmpty ? rangeOf(editor.document, editor.selection) : null,
      open_files: pathsOf(tabs),
      // A tab that was restored with unsaved changes has no document until it is looked at.
      unsaved_files: pathsOf([...unsaved, ...tabs.filter((tab) => tab.isDirty)]),
      focused_at: this.focusedAt,
    };
  }
}

function fileIn({ input, isDirty }: vscode.Tab): { uri: vscode.Uri; isDirty: boolean }[] {
  if (input instanceof vscode.TabInputTextDiff) return [{ uri: input.modified, isDirty }];
  const hasFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook;
  return hasFile ? [{ uri: input.uri, isDirty }] : [];
}

function pathsOf(files: { uri: vscode.Uri }[]): string[] {
  return [...new Set(files.flatMap(({ uri }) => pathOf(uri) ?? []))];
}
