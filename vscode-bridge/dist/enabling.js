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
exports.modelCommands = modelCommands;
const vscode = __importStar(require("vscode"));
const consent_1 = require("./consent");
const lm_1 = require("./lm");
const starting_1 = require("./starting");
const status_1 = require("./status");
const TEST_MILLISECONDS = 30 * 60_000;
function modelCommands(connection, consent, models) {
    async function enable() {
        if (!lm_1.hasTools)
            throw new Error("This editor's models cannot call tools. That needs VS Code 1.95 or later.");
        const choices = (await vscode.lm.selectChatModels()).map((model) => ({
            label: model.name,
            description: (0, lm_1.idOf)(model) + (consent.enabled.includes((0, lm_1.idOf)(model)) ? " (enabled)" : ""),
            model,
        }));
        if (!choices.length)
            throw new Error("This editor has no language models. Set up a provider, and sign in to it.");
        const placeHolder = "The model for Roost to use. Two short requests test it, which its provider may bill.";
        const { model } = (await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true })) ?? {};
        if (!model)
            return;
        await (0, starting_1.reach)(connection);
        const id = (0, lm_1.idOf)(model);
        const test = () => connection.request("editor.enable_model", { model: id }, TEST_MILLISECONDS);
        const progress = { location: vscode.ProgressLocation.Notification, title: (0, status_1.plain)(`Testing ${model.name}`) };
        const [said, keeper] = await vscode.window.withProgress(progress, () => Promise.all([models.attending(id, test), (0, consent_1.keeperOf)(model)]));
        await consent.enable(id, keeper);
        await connection.request("editor.recheck_models", {});
        tell(said);
    }
    async function disable() {
        const model = await pick(consent.enabled, "The model that Roost is to stop using");
        if (!model)
            return;
        await consent.disable(model);
        await (0, starting_1.reach)(connection);
        const left = await connection.request("editor.disable_model", { model });
        tell(`Roost no longer uses ${model}.`);
        if (left.length)
            await prefer(left);
    }
    async function prefer(among) {
        const model = await pick(among, "The model for work that names none");
        if (!model)
            return;
        await (0, starting_1.reach)(connection);
        await connection.request("editor.prefer_model", { model });
        tell(`${model} is now the default.`);
    }
    return {
        "roost.enableModel": enable,
        "roost.disableModel": disable,
        "roost.setDefaultModel": () => prefer(consent.enabled),
    };
}
async function pick(ids, placeHolder) {
    if (!ids.length)
        throw new Error("No model is enabled. Run “Roost: Enable Model”.");
    return vscode.window.showQuickPick(ids, { placeHolder });
}
function tell(text) {
    void vscode.window.showInformationMessage((0, status_1.plain)(text));
}
