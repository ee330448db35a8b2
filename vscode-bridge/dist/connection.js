"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Connection = void 0;
const node_events_1 = require("node:events");
const node_fs_1 = require("node:fs");
const node_net_1 = require("node:net");
const protocol_1 = require("./protocol");
const RETRY_MILLISECONDS = 1000;
const REPLY_MILLISECONDS = 60_000;
const NOT_RUNNING = "Roost is not running.";
class Connection extends node_events_1.EventEmitter {
    path;
    carryOut;
    welcome;
    problem = NOT_RUNNING;
    isRefused = false;
    socket;
    retry;
    lastId = 0;
    awaited = new Map();
    running = new Map();
    constructor(path, carryOut) {
        super();
        this.path = path;
        this.carryOut = carryOut;
    }
    open() {
        this.dispose();
        const socket = (this.socket = new node_net_1.Socket());
        socket.on("error", (error) => {
            const isAbsent = ["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"].includes(error.code ?? "");
            this.problem = isAbsent ? NOT_RUNNING : error.message;
        });
        socket.on("close", () => {
            if (socket === this.socket) {
                this.dispose();
                this.retry = setTimeout(() => this.open(), RETRY_MILLISECONDS);
            }
        });
        readLines(socket, (line) => this.take(socket, line));
        try {
            socket.connect(ownSocket(this.path()), () => void this.greet(socket));
        }
        catch (error) {
            socket.destroy(error);
        }
    }
    async request(method, params, milliseconds = REPLY_MILLISECONDS) {
        const [id, socket] = [++this.lastId, this.socket];
        if (!socket?.writable)
            throw new Error(this.problem);
        const reply = await new Promise((resolve) => {
            const late = setTimeout(resolve, milliseconds, { error: { message: "Roost did not answer." } });
            this.awaited.set(id, (given) => {
                clearTimeout(late);
                resolve(given);
            });
            send(socket, { id, method, params });
        });
        this.awaited.delete(id);
        if (reply.error)
            throw new Error(reply.error.message);
        return reply.result;
    }
    async welcomed(signal) {
        while (!this.welcome) {
            if (this.isRefused)
                throw new Error(this.problem);
            await (0, node_events_1.once)(this, "change", { signal });
        }
        return this.welcome;
    }
    dispose() {
        clearTimeout(this.retry);
        this.socket?.destroy();
        this.socket = undefined;
        for (const settle of this.awaited.values())
            settle({ error: { message: "Roost quit before it answered." } });
        for (const call of this.running.values())
            call.abort();
        if (this.welcome || this.isRefused) {
            [this.welcome, this.isRefused, this.problem] = [undefined, false, NOT_RUNNING];
            this.emit("change");
        }
    }
    async greet(socket) {
        try {
            this.welcome = await this.request("editor.hello", { protocol: protocol_1.PROTOCOL });
        }
        catch (error) {
            if (socket !== this.socket)
                return;
            [this.isRefused, this.problem] = [true, (0, protocol_1.messageOf)(error)];
        }
        this.emit("change");
    }
    take(socket, line) {
        const message = JSON.parse(line);
        if ("id" in message)
            this.awaited.get(message.id)?.(message);
        else if ("call" in message)
            void this.answer(socket, message);
        else if (message.method === "cancel_call")
            this.running.get(message.params.call)?.abort();
        else
            this.emit("note", message);
    }
    async answer(socket, call) {
        if (Date.now() / 1000 > call.deadline)
            return;
        const stop = new AbortController();
        const progress = { send: (part) => send(socket, { reply: call.call, part }), signal: stop.signal };
        this.running.set(call.call, stop);
        try {
            send(socket, { reply: call.call, result: await this.carryOut(call, progress) });
        }
        catch (error) {
            send(socket, { reply: call.call, error: (0, protocol_1.messageOf)(error) });
        }
        if (this.running.get(call.call) === stop)
            this.running.delete(call.call);
    }
}
exports.Connection = Connection;
function ownSocket(path) {
    if ((0, node_fs_1.statSync)(path).uid !== process.getuid?.())
        throw new Error(`${path} belongs to another user.`);
    return path;
}
function send(socket, message) {
    if (socket.writable)
        socket.write(`${JSON.stringify(message)}\n`);
}
function readLines(socket, take) {
    let begun = "";
    socket.setEncoding("utf8").on("data", (chunk) => {
        const [first = "", ...others] = chunk.split("\n");
        const lines = [begun + first, ...others];
        begun = lines.pop() ?? "";
        try {
            lines.forEach(take);
        }
        catch (error) {
            socket.destroy(error);
        }
    });
}
