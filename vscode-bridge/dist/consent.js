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
exports.Consent = void 0;
exports.keeperOf = keeperOf;
const vscode = __importStar(require("vscode"));
const lm_1 = require("./lm");
const ENABLED = "enabledModels";
class Consent {
    context;
    constructor(context) {
        this.context = context;
    }
    get enabled() {
        return Object.keys(this.stored);
    }
    async enable(id, keeper) {
        const kept = keeper && (await isGiven(keeper)) ? keeper : null;
        await this.context.globalState.update(ENABLED, { ...this.stored, [id]: kept });
    }
    async disable(id) {
        const others = Object.entries(this.stored).filter(([each]) => each !== id);
        await this.context.globalState.update(ENABLED, Object.fromEntries(others));
    }
    async holdsFor(model) {
        if (this.context.languageModelAccessInformation.canSendRequest(model) !== true)
            return false;
        const keeper = this.stored[(0, lm_1.idOf)(model)];
        return !keeper || isGiven(keeper);
    }
    get stored() {
        return this.context.globalState.get(ENABLED, {});
    }
}
exports.Consent = Consent;
async function keeperOf(model) {
    const provider = vscode.extensions.all.find(({ packageJSON }) => [packageJSON.contributes?.languageModelChatProviders]
        .flat()
        .some((each) => each?.vendor === model.vendor));
    if (!provider)
        return null;
    const keeper = `__${provider.id}`;
    return sessionAt(keeper).then(() => keeper, () => null);
}
function isGiven(keeper) {
    return sessionAt(keeper).then(Boolean, () => false);
}
async function sessionAt(keeper) {
    return vscode.authentication.getSession(keeper, [], { silent: true });
}
