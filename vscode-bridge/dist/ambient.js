"use strict";
var __createBinding = (this && this.__createBinding) || (Object.create ? (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    var desc = Object.getOwnPropertyDescriptor(m, k);
    if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
      desc = { enumerable: true, get: function() { return m[k]; } };
    }
    Object.defineProperty(o, k2, desc);
}) : (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    o[k2] = m[k];
}));
var __setModuleDefault = (this && this.__setModuleDefault) || (Object.create ? (function(o, v) {
    Object.defineProperty(o, "default", { enumerable: true, value: v });
}) : function(o, v) {
    o["default"] = v;
});
var __importStar = (this && this.__importStar) || (function () {
    var ownKeys = function(o) {
        ownKeys = Object.getOwnPropertyNames || function (o) {
            var ar = [];
            for (var k in o) if (Object.prototype.hasOwnProperty.call(o, k)) ar[ar.length] = k;
            return ar;
        };
        return ownKeys(o);
    };
    return function (mod) {
        if (mod && mod.__esModule) return mod;
        var result = {};
        if (mod != null) for (var k = ownKeys(mod), i = 0; i < k.length; i++) if (k[i] !== "default") __createBinding(result, mod, k[i]);
        __setModuleDefault(result, mod);
        return result;
    };
})();
Object.defineProperty(exports, "__esModule", { value: true });
exports.Ambient = void 0;
const vscode = __importStar(require("vscode"));
const places_1 = require("./places");
const PAUSE_MILLISECONDS = 150;
class Ambient {
    connection;
    focusedAt = 0;
    lastSent = "";
    pause;
    listeners;
    constructor(connection) {
        this.connection = connection;
        const { window, workspace } = vscode;
        const events = [
            window.onDidChangeActiveTextEditor,
            window.onDidChangeTextEditorSelection,
            window.onDidChangeWindowState,
            window.tabGroups.onDidChangeTabs,
            workspace.onDidChangeTextDocument,
            workspace.onDidSaveTextDocument,
            workspace.onDidChangeWorkspaceFolders,
        ];
        this.listeners = events.map((event) => event(() => (this.pause ??= setTimeout(() => void this.send(), PAUSE_MILLISECONDS))));
        this.listeners.push(window.onDidChangeWindowState(() => this.noteFocus()));
        this.noteFocus();
        connection.on("change", () => {
            this.lastSent = "";
            void this.send();
        });
    }
    async send() {
        clearTimeout(this.pause);
        this.pause = undefined;
        if (!this.connection.welcome)
            return;
        const window = this.describe();
        if (JSON.stringify(window) === this.lastSent)
            return;
        this.lastSent = JSON.stringify(window);
        await this.connection.request("editor.describe", { window }).catch(() => (this.lastSent = ""));
    }
    dispose() {
        clearTimeout(this.pause);
        vscode.Disposable.from(...this.listeners).dispose();
    }
    noteFocus() {
        if (vscode.window.state.focused)
            this.focusedAt = Date.now() / 1000;
    }
    describe() {
        const editor = vscode.window.activeTextEditor;
        const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).flatMap(fileIn);
        const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty);
        return {
            name: vscode.env.appName,
            roots: (0, places_1.roots)().map((root) => root.path),
            active_file: editor && (0, places_1.pathOf)(editor.document.uri),
            selection: editor && !editor.selection.isEmpty ? (0, places_1.rangeOf)(editor.document, editor.selection) : null,
            open_files: pathsOf(tabs),
            unsaved_files: pathsOf([...unsaved, ...tabs.filter((tab) => tab.isDirty)]),
            focused_at: this.focusedAt,
        };
    }
}
exports.Ambient = Ambient;
function fileIn({ input, isDirty }) {
    if (input instanceof vscode.TabInputTextDiff)
        return [{ uri: input.modified, isDirty }];
    const hasFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook;
    return hasFile ? [{ uri: input.uri, isDirty }] : [];
}
function pathsOf(files) {
    return [...new Set(files.flatMap(({ uri }) => (0, places_1.pathOf)(uri) ?? []))];
}
