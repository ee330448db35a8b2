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
exports.Models = void 0;
const vscode = __importStar(require("vscode"));
const lm_1 = require("./lm");
const protocol_1 = require("./protocol");
const KEY = /\b(sk-|AIza|gh[pousr]_|Bearer )[\w.-]{8,}/g;
class Models {
    consent;
    attended = new Set();
    constructor(consent) {
        this.consent = consent;
    }
    async list() {
        const found = await Promise.all(this.consent.enabled.map(find));
        const usable = found.map(async (model) => (model && (await this.consent.holdsFor(model)) ? [(0, lm_1.infoOf)(model)] : []));
        return (await Promise.all(usable)).flat();
    }
    async attending(id, work) {
        this.attended.add(id);
        try {
            return await work();
        }
        finally {
            this.attended.delete(id);
        }
    }
    async ask(request, { send, signal }) {
        const isAttended = request.is_attended && this.attended.has(request.model);
        if (!isAttended && !this.consent.enabled.includes(request.model))
            return { outcome: "not_enabled" };
        const source = new vscode.CancellationTokenSource();
        signal.addEventListener("abort", () => source.cancel());
        try {
            const model = await find(request.model);
            if (!model)
                return { outcome: "missing" };
            if (!isAttended && !(await this.consent.holdsFor(model)))
                return { outcome: "no_consent" };
            signal.throwIfAborted();
            send({ type: "taken" });
            for await (const part of (0, lm_1.replyOf)(model, request, source.token)) {
                if (signal.aborted)
                    break;
                send(part);
            }
            signal.throwIfAborted();
            return { outcome: "done" };
        }
        catch (error) {
            return signal.aborted ? { outcome: "cancelled" } : endingOf(error);
        }
        finally {
            source.dispose();
        }
    }
}
exports.Models = Models;
async function find(id) {
    const models = lm_1.hasTools ? await vscode.lm.selectChatModels({ vendor: id.split("/")[0] }) : [];
    return models.find((model) => (0, lm_1.idOf)(model) === id);
}
function endingOf(error) {
    const detail = (0, protocol_1.messageOf)(error).replace(KEY, "[key]");
    const { code, name } = Object(error);
    if (code === "NoPermissions")
        return { outcome: "no_consent", detail };
    if (code === "NotFound")
        return { outcome: "missing", detail };
    return { outcome: name === "Canceled" ? "cancelled" : "failed", detail };
}
