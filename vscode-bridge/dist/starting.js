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
exports.home = home;
exports.command = command;
exports.surroundings = surroundings;
exports.reach = reach;
const node_child_process_1 = require("node:child_process");
const node_fs_1 = require("node:fs");
const node_os_1 = require("node:os");
const node_path_1 = require("node:path");
const vscode = __importStar(require("vscode"));
const paths_1 = require("./paths");
const protocol_1 = require("./protocol");
const START_MILLISECONDS = 60_000;
function home() {
    return setting("home") || (process.env.ROOST_HOME ?? "");
}
function command() {
    if (setting("program"))
        return [(0, paths_1.expanded)(setting("program"))];
    const record = (0, node_path_1.join)(__dirname, "../command.json");
    const installer = (0, node_fs_1.existsSync)(record) ? JSON.parse((0, node_fs_1.readFileSync)(record, "utf8")) : [];
    return installer[0] && (0, node_fs_1.existsSync)(installer[0]) ? installer : ["roost"];
}
function surroundings() {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(ELECTRON|VSCODE)_/.test(name));
    return { cwd: (0, node_os_1.homedir)(), env: { ...Object.fromEntries(inherited), ROOST_HOME: home() } };
}
async function reach(connection) {
    if (connection.welcome)
        return connection.welcome;
    if (connection.isRefused)
        throw new Error(connection.problem);
    const progress = { location: vscode.ProgressLocation.Window, title: "Starting Roost" };
    return vscode.window.withProgress(progress, () => start(connection));
}
async function start(connection) {
    const [program = "", ...words] = command();
    const { DISPLAY, WAYLAND_DISPLAY } = process.env;
    const hasDesktop = process.platform === "darwin" || Boolean(DISPLAY || WAYLAND_DISPLAY);
    const child = (0, node_child_process_1.spawn)(program, [...words, hasDesktop ? "--tray" : "serve"], {
        ...surroundings(),
        detached: true,
        stdio: "ignore",
    });
    child.unref();
    const failure = new AbortController();
    const giveUp = (cause) => failure.abort(new Error(`Roost did not start: ${cause}`));
    const late = setTimeout(() => giveUp(connection.problem), START_MILLISECONDS);
    child.on("error", (error) => giveUp(`${(0, protocol_1.messageOf)(error)}. Set roost.program to its path.`));
    child.on("exit", (status) => {
        const cause = `it ended with status ${String(status)}. Run roost in a terminal to see why.`;
        if (status !== 0)
            setTimeout(giveUp, 3000, cause);
    });
    try {
        return await connection.welcomed(failure.signal);
    }
    catch (error) {
        throw failure.signal.aborted ? failure.signal.reason : error;
    }
    finally {
        clearTimeout(late);
    }
}
function setting(name) {
    return vscode.workspace.getConfiguration("roost").get(name, "").trim();
}
