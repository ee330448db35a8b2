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
exports.activate = activate;
exports.deactivate = deactivate;
const vscode = __importStar(require("vscode"));
const ambient_1 = require("./ambient");
const calls_1 = require("./calls");
const commands_1 = require("./commands");
const connection_1 = require("./connection");
const consent_1 = require("./consent");
const enabling_1 = require("./enabling");
const language_1 = require("./language");
const models_1 = require("./models");
const paths_1 = require("./paths");
const remembering_1 = require("./remembering");
const starting_1 = require("./starting");
const status_1 = require("./status");
let language;
function activate(context) {
    const consent = new consent_1.Consent(context);
    const models = new models_1.Models(consent);
    const calls = new calls_1.Calls(models);
    const connection = new connection_1.Connection(() => (0, paths_1.socketPath)((0, starting_1.home)()), (call, progress) => calls.carryOut(call, progress));
    const ambient = new ambient_1.Ambient(connection);
    const { version } = context.extension.packageJSON;
    context.subscriptions.push(connection, calls, ambient, new status_1.StatusEntry(connection), (0, commands_1.registerCommands)(connection, ambient, version, {
        ...(0, enabling_1.modelCommands)(connection, consent, models),
        "roost.remember": () => (0, remembering_1.remember)(connection),
    }), vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("roost.home"))
            connection.open();
        if (change.affectsConfiguration("roost"))
            void language?.restart();
    }));
    connection.open();
    language = new language_1.LanguageServer();
    void language.restart();
}
async function deactivate() {
    await language?.stop();
}
