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
exports.hasTools = void 0;
exports.idOf = idOf;
exports.infoOf = infoOf;
exports.replyOf = replyOf;
const vscode = __importStar(require("vscode"));
const api = vscode;
const JUSTIFICATION = "Roost's agents and workers will use this model, also in the background.";
exports.hasTools = "LanguageModelToolResultPart" in vscode;
function idOf(model) {
    return `${model.vendor}/${model.id}`;
}
function infoOf(model) {
    const size = Math.max(0, Math.floor(model.maxInputTokens) || 0);
    return { id: idOf(model), name: model.name, context_size: size, takes_images: takesImages(model) };
}
async function* replyOf(model, request, token) {
    const tools = request.tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema }));
    const options = { justification: JUSTIFICATION, modelOptions: request.options, ...(tools.length ? { tools } : {}) };
    const messages = request.messages.map((message) => messageFor(model, message));
    const response = await model.sendRequest(messages, options, token);
    for await (const part of response.stream)
        yield partOf(part);
}
function takesImages(model) {
    const { capabilities } = model;
    return Boolean(api.LanguageModelDataPart && capabilities?.supportsImageToText);
}
function messageFor(model, { role, parts }) {
    const { User, Assistant } = vscode.LanguageModelChatMessageRole;
    const content = parts.map((part) => partFor(model, part));
    return new vscode.LanguageModelChatMessage(role === "user" ? User : Assistant, content);
}
function partFor(model, part) {
    switch (part.type) {
        case "call":
            return new api.LanguageModelToolCallPart(part.call, part.tool, JSON.parse(part.text));
        case "result":
            return new api.LanguageModelToolResultPart(part.call, [new api.LanguageModelTextPart(part.text)]);
        case "image":
            return api.LanguageModelDataPart && takesImages(model)
                ? new api.LanguageModelDataPart(Buffer.from(part.data, "base64"), part.media_type)
                : new api.LanguageModelTextPart("(An image, which this model cannot see.)");
        default:
            return new api.LanguageModelTextPart(part.text);
    }
}
function partOf(part) {
    if (part instanceof api.LanguageModelTextPart)
        return { type: "text", text: part.value };
    if (part instanceof api.LanguageModelToolCallPart) {
        return { type: "call", call: part.callId, tool: part.name, text: JSON.stringify(part.input ?? {}) };
    }
    if (api.LanguageModelThinkingPart && part instanceof api.LanguageModelThinkingPart)
        return { type: "thinking" };
    if (api.LanguageModelDataPart && part instanceof api.LanguageModelDataPart) {
        return { type: "data", media_type: part.mimeType };
    }
    return { type: part instanceof Object ? part.constructor.name : typeof part };
}
