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
exports.registerCommands = registerCommands;
const vscode = __importStar(require("vscode"));
const paths_1 = require("./paths");
const places_1 = require("./places");
const protocol_1 = require("./protocol");
const selections_1 = require("./selections");
const starting_1 = require("./starting");
const status_1 = require("./status");
const SAVE = "Save and Fix";
const AS_IT_IS = "Fix Without Saving";
function registerCommands(connection, ambient, version, more) {
    const output = vscode.window.createOutputChannel("Roost");
    async function share(purpose) {
        const editor = vscode.window.activeTextEditor;
        let snapshot = (0, selections_1.takeSnapshot)(purpose, editor);
        if (purpose === "fix" && snapshot.folder && editor?.document.isDirty && !editor.document.isUntitled) {
            const detail = "The agent changes the file on disk, which lacks your unsaved changes.";
            const question = "Save this file first?";
            const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, SAVE, AS_IT_IS);
            if (!answer || (answer === SAVE && !(await editor.document.save())))
                return;
            snapshot = (0, selections_1.takeSnapshot)(purpose, editor);
        }
        (0, selections_1.checkSize)(snapshot, (await (0, starting_1.reach)(connection)).selection_bytes);
        await ambient.send();
        const said = await connection.request("editor.share", snapshot);
        if (said)
            void vscode.window.showInformationMessage((0, status_1.plain)(said));
    }
    async function openChat() {
        await (0, starting_1.reach)(connection);
        const folder = (0, places_1.roots)().length ? (0, selections_1.folderOf)(vscode.window.activeTextEditor?.document.uri) : null;
        if (folder)
            await connection.request("editor.reveal", { folder });
        else
            await connection.request("app.show", {});
    }
    function diagnose() {
        const facts = {
            Roost: connection.welcome ? `connected, version ${connection.welcome.version}` : connection.problem,
            Extension: `version ${version}, protocol ${protocol_1.PROTOCOL}`,
            Editor: `${vscode.env.appName} ${vscode.version}${(0, places_1.isRemoteWindow)() ? ", in a remote window" : ""}`,
            Socket: (0, paths_1.socketPath)((0, starting_1.home)()),
            "Starts Roost with": (0, starting_1.command)().join(" "),
            "Folders that Roost can reach": (0, places_1.roots)().map((root) => root.path).join(", ") || "none",
        };
        output.replace(Object.entries(facts).map(([name, fact]) => `${name}: ${fact}\n`).join(""));
        output.show(true);
    }
    const commands = {
        "roost.add": () => share("add"),
        "roost.ask": () => share("ask"),
        "roost.explain": () => share("explain"),
        "roost.fix": () => share("fix"),
        "roost.openChat": openChat,
        "roost.diagnostics": diagnose,
        [status_1.OPEN_INBOX]: () => connection.request("app.show", { inbox: true }),
        ...more,
    };
    const registered = Object.entries(commands).map(([id, act]) => vscode.commands.registerCommand(id, async () => {
        try {
            await act();
        }
        catch (error) {
            void vscode.window.showErrorMessage((0, status_1.plain)((0, protocol_1.messageOf)(error)));
        }
    }));
    return vscode.Disposable.from(output, ...registered);
}
