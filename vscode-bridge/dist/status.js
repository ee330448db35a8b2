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
exports.StatusEntry = exports.OPEN_INBOX = void 0;
exports.plain = plain;
const vscode = __importStar(require("vscode"));
exports.OPEN_INBOX = "roost.openInbox";
const IDLE = { running: [], waiting: [] };
class StatusEntry {
    connection;
    item = vscode.window.createStatusBarItem("roost.status", vscode.StatusBarAlignment.Left);
    constructor(connection) {
        this.connection = connection;
        this.item.name = "Roost";
        connection.on("change", () => this.show(IDLE));
        connection.on("note", ({ method, params }) => {
            if (method === "show_status")
                this.show(params);
            if (method === "show_warning")
                void vscode.window.showWarningMessage(plain(params.text));
        });
        this.show(IDLE);
        this.item.show();
    }
    dispose() {
        this.item.dispose();
    }
    show({ running, waiting }) {
        const { item, connection } = this;
        const counts = Object.entries({ waiting, running }).filter(([, titles]) => titles.length);
        item.command = waiting.length ? exports.OPEN_INBOX : "roost.openChat";
        item.backgroundColor = waiting.length ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
        if (!connection.welcome) {
            item.text = connection.isRefused ? "$(warning) Roost: update needed" : "$(debug-disconnect) Roost: off";
            item.tooltip = connection.isRefused ? connection.problem : "Start Roost";
        }
        else if (counts.length) {
            const words = counts.map(([state, titles]) => `${titles.length} ${state}`).join(", ");
            item.text = `$(${waiting.length ? "bell-dot" : "sync~spin"}) Roost: ${words}`;
            item.tooltip = counts.flatMap(([state, titles]) => titles.map((title) => `${title} (${state})`)).join("\n");
        }
        else {
            item.text = "$(check) Roost: idle";
            item.tooltip = "Open this project's chat in Roost";
        }
    }
}
exports.StatusEntry = StatusEntry;
function plain(text) {
    return text.replaceAll("](", "] (");
}
