// The line to Roost. It comes back by itself whenever Roost does.

import { EventEmitter, once } from "node:events";
import { statSync } from "node:fs";
import { Socket } from "node:net";
import { AwaitedCall, Call, messageOf, Note, Progress, PROTOCOL, Reply, Welcome } from "./protocol";

const RETRY_MILLISECONDS = 1000;
const REPLY_MILLISECONDS = 60_000;
const NOT_RUNNING = "Roost is not running.";

export class Connection extends EventEmitter<{ change: []; note: [Note] }> {
  welcome: Welcome | undefined;
  /** Why there is no welcome. */
  problem = NOT_RUNNING;
  /** Roost runs, but speaks another version of the protocol. */
  isRefused = false;
  private socket: Socket | undefined;
  private retry: NodeJS.Timeout | undefined;
  private lastId = 0;
  private readonly awaited = new Map<number, (reply: Omit<Reply, "id">) => void>();
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly path: () => string,
    private readonly carryOut: (call: Call, progress: Progress) => Promise<unknown>,
  ) {
    super();
  }

  /** Drops the present line, if there is one. */
  open(): void {
    this.dispose();
    const socket = (this.socket = new Socket());
    socket.on("error", (error: NodeJS.ErrnoException) => {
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
    } catch (error) {
      socket.destroy(error as Error);
    }
  }

  async request<Result>(method: string, params: object, milliseconds = REPLY_MILLISECONDS): Promise<Result> {
    const [id, socket] = [++this.lastId, this.socket];
    if (!socket?.writable) throw new Error(this.problem);
    const reply = await new Promise<Omit<Reply, "id">>((resolve) => {
      const late = setTimeout(resolve, milliseconds, { error: { message: "Roost did not answer." } });
      this.awaited.set(id, (given) => {
        clearTimeout(late);
        resolve(given);
      });
      send(socket, { id, method, params });
    });
    this.awaited.delete(id);
    if (reply.error) throw new Error(reply.error.message);
    return reply.result as Result;
  }

  async welcomed(signal: AbortSignal): Promise<Welcome> {
    while (!this.welcome) {
      if (this.isRefused) throw new Error(this.problem);
      await once(this, "change", { signal });
    }
    return this.welcome;
  }

  dispose(): void {
    clearTimeout(this.retry);
    this.socket?.destroy();
    this.socket = undefined;
    for (const settle of this.awaited.values()) settle({ error: { message: "Roost quit before it answered." } });
    for (const call of this.running.values()) call.abort();
    if (this.welcome || this.isRefused) {
      [this.welcome, this.isRefused, this.problem] = [undefined, false, NOT_RUNNING];
      this.emit("change");
    }
  }

  private async greet(socket: Socket): Promise<void> {
    try {
      this.welcome = await this.request<Welcome>("editor.hello", { protocol: PROTOCOL });
    } catch (error) {
      if (socket !== this.socket) return;
      // The line stays open, so that its end tells when another Roost may be there.
      [this.isRefused, this.problem] = [true, messageOf(error)];
    }
    this.emit("change");
  }

  private take(socket: Socket, line: string): void {
    const message = JSON.parse(line) as Reply | AwaitedCall | Note;
    if ("id" in message) this.awaited.get(message.id)?.(message);
    else if ("call" in message) void this.answer(socket, message);
    else if (message.method === "cancel_call") this.running.get(message.params.call)?.abort();
    else this.emit("note", message);
  }

  private async answer(socket: Socket, call: AwaitedCall): Promise<void> {
    if (Date.now() / 1000 > call.deadline) return; // Roost has found another way by now
    const stop = new AbortController();
    const progress = { send: (part: object) => send(socket, { reply: call.call, part }), signal: stop.signal };
    this.running.set(call.call, stop);
    try {
      send(socket, { reply: call.call, result: await this.carryOut(call, progress) });
    } catch (error) {
      send(socket, { reply: call.call, error: messageOf(error) });
    }
    if (this.running.get(call.call) === stop) this.running.delete(call.call); // another Roost counts anew
  }
}

/** A socket under /tmp could be anybody's, and would get the user's selections. */
function ownSocket(path: string): string {
  if (statSync(path).uid !== process.getuid?.()) throw new Error(`${path} belongs to another user.`);
  return path;
}

function send(socket: Socket, message: object): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

// Not node:readline, which also ends a line at U+2028, and JSON leaves that character as it is.
function readLines(socket: Socket, take: (line: string) => void): void {
  let begun = "";
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const [first = "", ...others] = chunk.split("\n");
    const lines = [begun + first, ...others];
    begun = lines.pop() ?? "";
    try {
      lines.forEach(take);
    } catch (error) {
      socket.destroy(error as Error);
    }
  });
}
