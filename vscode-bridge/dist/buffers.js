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
exports.readText = readText;
exports.replaceText = replaceText;
const vscode = __importStar(require("vscode"));
const places_1 = require("./places");
async function readText(path) {
    return (await documentAt(path)).getText();
}
async function replaceText(path, before, after) {
    const document = await documentAt(path);
    const lineEnd = document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n";
    const inItsStyle = (text) => text.replace(/\r\n?|\n/g, lineEnd);
    const [present, wasUnsaved] = [document.getText(), document.isDirty];
    if (present !== inItsStyle(before))
        return false;
    const { start, end, text } = changedLines(present, inItsStyle(after));
    const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
    if (!(await replace(document, range, text)))
        return false;
    if (!wasUnsaved)
        await document.save();
    return true;
}
function replace(document, range, text) {
    const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
    if (editor && /[\u{10000}-\u{10ffff}]/u.test(text))
        return editor.edit((edit) => edit.replace(range, text));
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, range, text);
    return vscode.workspace.applyEdit(edit);
}
async function documentAt(path) {
    return (0, places_1.openDocument)(path) ?? vscode.workspace.openTextDocument((0, places_1.uriOf)(path));
}
function changedLines(before, after) {
    const [old, wanted] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
    const most = Math.min(old.length, wanted.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === wanted[head])
        head++;
    while (head + tail < most && old.at(-1 - tail) === wanted.at(-1 - tail))
        tail++;
    return {
        start: old.slice(0, head).join("").length,
        end: old.slice(0, old.length - tail).join("").length,
        text: wanted.slice(head, wanted.length - tail).join(""),
    };
}
