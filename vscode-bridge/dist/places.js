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
exports.roots = roots;
exports.isRemoteWindow = isRemoteWindow;
exports.pathOf = pathOf;
exports.openDocument = openDocument;
exports.uriOf = uriOf;
exports.rangeOf = rangeOf;
const vscode = __importStar(require("vscode"));
const paths_1 = require("./paths");
function roots() {
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders.flatMap(({ uri }) => {
        const mounted = folders.length === 1 ? (0, paths_1.devContainerFolder)(uri.authority) : undefined;
        const path = uri.scheme === "file" ? uri.fsPath : mounted;
        return path ? [{ uri, path: (0, paths_1.real)(path) }] : [];
    });
}
function isRemoteWindow() {
    return (vscode.workspace.workspaceFolders ?? []).some(({ uri }) => uri.scheme !== "file");
}
function pathOf(uri) {
    if (uri.scheme === "file")
        return (0, paths_1.real)(uri.fsPath);
    const root = roots().find((each) => each.uri.scheme === uri.scheme && each.uri.authority === uri.authority);
    return root && (0, paths_1.moved)(uri.path, root.uri.path, root.path);
}
function openDocument(path) {
    return vscode.workspace.textDocuments.find((document) => pathOf(document.uri) === path);
}
function uriOf(path) {
    for (const root of roots()) {
        const there = (0, paths_1.moved)(path, root.path, root.uri.path);
        if (there)
            return root.uri.with({ path: there });
    }
    if (isRemoteWindow())
        throw new Error(`This remote window cannot reach ${path}.`);
    return vscode.Uri.file(path);
}
function rangeOf(document, range) {
    const { start, end } = document.validateRange(range);
    const column = (at) => Array.from(document.lineAt(at).text.slice(0, at.character)).length + 1;
    return { line: start.line + 1, column: column(start), end_line: end.line + 1, end_column: column(end) };
}
