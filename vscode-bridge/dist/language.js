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
exports.LanguageServer = void 0;
exports.isLanguageServerOn = isLanguageServerOn;
const vscode = __importStar(require("vscode"));
const places_1 = require("./places");
const protocol_1 = require("./protocol");
const starting_1 = require("./starting");
const status_1 = require("./status");
const SHOW_REFERENCES = "roost.showReferences";
const NAME = "Roost Language Server";
function isLanguageServerOn() {
    const isWanted = vscode.workspace.getConfiguration("roost").get("languageServer") === true;
    return isWanted && vscode.workspace.isTrusted && !(0, places_1.isRemoteWindow)();
}
class LanguageServer {
    client;
    output;
    latest = Promise.resolve();
    restart() {
        void this.stop();
        return this.inTurn(() => this.start());
    }
    stop() {
        return this.inTurn(async () => {
            const { client } = this;
            this.client = undefined;
            if (client?.isRunning())
                await client.stop().catch(() => undefined);
        });
    }
    inTurn(work) {
        return (this.latest = this.latest.then(work).catch((error) => {
            void vscode.window.showErrorMessage((0, status_1.plain)(`Roost's language server did not start: ${(0, protocol_1.messageOf)(error)}`));
        }));
    }
    async start() {
        if (!isLanguageServerOn())
            return;
        const { LanguageClient, RevealOutputChannelOn } = await import("./bundled.js");
        const [program = "", ...words] = (0, starting_1.command)();
        const server = { command: program, args: [...words, "lsp"], options: (0, starting_1.surroundings)() };
        this.client = new LanguageClient("roost", NAME, server, {
            documentSelector: [{ scheme: "file" }],
            initializationOptions: { startRoost: false },
            outputChannel: (this.output ??= vscode.window.createOutputChannel(NAME)),
            revealOutputChannelOn: RevealOutputChannelOn.Never,
            middleware: { executeCommand: (name, given, next) => this.execute(name, given, next) },
        });
        await this.client.start();
    }
    async execute(name, given, next) {
        if (name !== SHOW_REFERENCES || !this.client)
            return next(name, given);
        const [uri, position] = given;
        const asked = { textDocument: { uri }, position, context: { includeDeclaration: false } };
        const convert = this.client.protocol2CodeConverter;
        const found = await this.client.sendRequest("textDocument/references", asked);
        const places = (found ?? []).map((each) => convert.asLocation(each));
        const at = convert.asPosition(position);
        return vscode.commands.executeCommand("editor.action.showReferences", convert.asUri(uri), at, places);
    }
}
exports.LanguageServer = LanguageServer;
