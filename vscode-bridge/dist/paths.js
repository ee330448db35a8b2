"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.real = real;
exports.expanded = expanded;
exports.socketPath = socketPath;
exports.devContainerFolder = devContainerFolder;
exports.moved = moved;
const node_crypto_1 = require("node:crypto");
const node_fs_1 = require("node:fs");
const node_os_1 = require("node:os");
const node_path_1 = require("node:path");
const LONGEST_SOCKET_PATH = 100;
function real(path) {
    try {
        return node_fs_1.realpathSync.native(path);
    }
    catch {
        return (0, node_path_1.dirname)(path) === path ? path : (0, node_path_1.join)(real((0, node_path_1.dirname)(path)), (0, node_path_1.basename)(path));
    }
}
function expanded(path) {
    return path.replace(/^~(?=$|\/)/, (0, node_os_1.homedir)());
}
function socketPath(home) {
    const shared = process.platform === "darwin" ? (0, node_path_1.join)((0, node_os_1.homedir)(), "Library/Application Support") : (0, node_path_1.join)((0, node_os_1.homedir)(), ".local/share");
    const data = real(home ? (0, node_path_1.resolve)(expanded(home)) : (0, node_path_1.join)(process.env.XDG_DATA_HOME?.trim() || shared, "roost"));
    const beside = (0, node_path_1.join)(data, "roost.sock");
    if (Buffer.byteLength(beside) <= LONGEST_SOCKET_PATH)
        return beside;
    return `/tmp/roost-${(0, node_os_1.userInfo)().uid}/${(0, node_crypto_1.createHash)("sha256").update(data).digest("hex").slice(0, 16)}.sock`;
}
function devContainerFolder(authority) {
    const hex = /^dev-container\+([0-9a-f]+)$/i.exec(authority)?.[1];
    const text = Buffer.from(hex ?? "", "hex").toString();
    try {
        const { hostPath } = (text.startsWith("{") ? JSON.parse(text) : { hostPath: text });
        return typeof hostPath === "string" && hostPath.startsWith("/") ? hostPath : undefined;
    }
    catch {
        return undefined;
    }
}
function moved(path, from, to) {
    const inside = node_path_1.posix.relative(from, path);
    return inside === ".." || inside.startsWith("../") ? undefined : node_path_1.posix.join(to, inside);
}
