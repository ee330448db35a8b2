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
exports.Calls = void 0;
const node_path_1 = require("node:path");
const vscode = __importStar(require("vscode"));
const buffers_1 = require("./buffers");
const places_1 = require("./places");
const SNAPSHOTS = "roost-snapshot";
class Calls {
    models;
    snapshots = new Map();
    lastSnapshot = 0;
    registered = vscode.Disposable.from(vscode.workspace.registerTextDocumentContentProvider(SNAPSHOTS, {
        provideTextDocumentContent: (uri) => this.snapshots.get(uri.query),
    }), vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SNAPSHOTS && this.snapshots.delete(uri.query)));
    constructor(models) {
        this.models = models;
    }
    async carryOut({ method, params }, progress) {
        switch (method) {
            case "list_models":
                return this.models.list();
            case "ask_model":
                return this.models.ask(params, progress);
            case "read_text":
                return (0, buffers_1.readText)(params.path);
            case "replace_text":
                return (0, buffers_1.replaceText)(params.path, params.before, params.after);
            case "show_folder":
                requireLocal();
                await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(params.path), {
                    forceNewWindow: true,
                });
                return null;
            case "show_file": {
                const selection = new vscode.Range(params.line - 1, 0, params.line - 1, 0);
                await vscode.commands.executeCommand("vscode.open", (0, places_1.uriOf)(params.path), { selection });
                break;
            }
            case "show_diff": {
                const sides = [params.before, params.after].map((text) => this.snapshot(params.path, text));
                await vscode.commands.executeCommand("vscode.diff", ...sides, `${(0, node_path_1.basename)(params.path)} (Roost)`);
                break;
            }
            case "run_script":
                requireLocal();
                vscode.window.createTerminal({ name: "Roost", shellPath: params.path, isTransient: true }).show();
                break;
            default:
                throw new Error("This extension is too old for that. Run: roost install-vscode");
        }
        vscode.commands.executeCommand("workbench.action.focusWindow").then(undefined, () => undefined);
        return null;
    }
    dispose() {
        this.registered.dispose();
    }
    snapshot(path, text) {
        const query = String(++this.lastSnapshot);
        this.snapshots.set(query, text);
        return vscode.Uri.from({ scheme: SNAPSHOTS, path, query });
    }
}
exports.Calls = Calls;
function requireLocal() {
    if ((0, places_1.isRemoteWindow)())
        throw new Error("This window is on another computer or in a container.");
}
