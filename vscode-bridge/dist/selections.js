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
exports.takeSnapshot = takeSnapshot;
exports.checkSize = checkSize;
exports.folderOf = folderOf;
const node_path_1 = require("node:path");
const vscode = __importStar(require("vscode"));
const places_1 = require("./places");
function takeSnapshot(purpose, editor) {
    const ranges = (editor?.selections ?? []).filter((each) => !each.isEmpty);
    if (!editor || !ranges.length)
        throw new Error("Nothing is selected. Select some text first.");
    ranges.sort((one, other) => one.start.compareTo(other.start));
    const { document } = editor;
    const reported = purpose === "fix" ? vscode.languages.getDiagnostics(document.uri) : [];
    return {
        purpose,
        folder: folderOf(document.uri),
        path: (0, places_1.pathOf)(document.uri) ?? document.uri.path,
        selections: ranges.map((range) => ({ range: (0, places_1.rangeOf)(document, range), text: document.getText(range) })),
        is_unsaved: document.isDirty,
        diagnostics: reported
            .filter((each) => ranges.some((range) => overlap(range, each.range)))
            .map(({ range, severity, message, source }) => ({
            range: (0, places_1.rangeOf)(document, range),
            severity: vscode.DiagnosticSeverity[severity].toLowerCase(),
            message,
            source: source ?? "",
        })),
    };
}
function checkSize(snapshot, limit) {
    const size = snapshot.selections.reduce((sum, each) => sum + Buffer.byteLength(each.text), 0);
    if (size > limit) {
        throw new Error(`The selection is ${Math.ceil(size / 1024)} KiB, and Roost takes ${limit / 1024} KiB. Select less.`);
    }
}
function folderOf(uri) {
    const [holder, path] = uri ? [vscode.workspace.getWorkspaceFolder(uri), (0, places_1.pathOf)(uri)] : [];
    if (uri?.scheme === "vscode-remote" && !path)
        return null;
    return (holder && (0, places_1.pathOf)(holder.uri)) ?? (0, places_1.roots)()[0]?.path ?? (path ? (0, node_path_1.dirname)(path) : null);
}
function overlap(selected, reported) {
    const shared = selected.intersection(reported);
    return shared !== undefined && (!shared.isEmpty || reported.isEmpty);
}
