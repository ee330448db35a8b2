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
exports.remember = remember;
const node_fs_1 = require("node:fs");
const node_path_1 = require("node:path");
const vscode = __importStar(require("vscode"));
const language_1 = require("./language");
const places_1 = require("./places");
const protocol_1 = require("./protocol");
const selections_1 = require("./selections");
const starting_1 = require("./starting");
const status_1 = require("./status");
async function remember(connection) {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const file = uri && (0, places_1.pathOf)(uri);
    const folder = file && (0, node_fs_1.existsSync)((0, node_path_1.dirname)(file)) ? (0, node_path_1.dirname)(file) : (0, selections_1.folderOf)(uri);
    if (!folder)
        throw new Error("Open a file or a folder of a project on this computer first.");
    await (0, starting_1.reach)(connection);
    const root = await connection.request("code.root", { workspace_root: folder });
    const path = file ? (0, node_path_1.relative)(root.folder, file) : null;
    const subject = path ?? (0, node_path_1.basename)(root.project);
    let [text, prompt] = ["", `About ${subject}. Agents get it when it bears on their work.`];
    for (;;) {
        const box = { title: "Remember a decision", placeHolder: "What was decided, and why", ignoreFocusOut: true };
        text = (await vscode.window.showInputBox({ ...box, value: text, prompt: (0, status_1.plain)(prompt) }))?.trim() ?? "";
        if (!text)
            return;
        try {
            await connection.request("memory.remember", { text, kind: "decision", path, folder: root.project });
            break;
        }
        catch (error) {
            prompt = `Not remembered: ${(0, protocol_1.messageOf)(error)}`;
        }
    }
    const hover = (0, language_1.isLanguageServerOn)() ? "Hover over line 1 to see it." : "Hovers need roost.languageServer.";
    void vscode.window.showInformationMessage((0, status_1.plain)(`Remembered for ${subject}. ${path ? hover : ""}`.trim()));
}
