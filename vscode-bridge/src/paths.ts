// Paths on this computer. Nothing here needs VS Code.

import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { basename, dirname, join, posix, resolve } from "node:path";

const LONGEST_SOCKET_PATH = 100;

/** Without links, as Roost has every path. The end of it need not exist. */
export function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
  }
}

export function expanded(path: string): string {
  return path.replace(/^~(?=$|\/)/, homedir());
}

/** The same place as host/folders.py gives. */
export function socketPath(home: string): string {
  const shared =
    process.platform === "darwin" ? join(homedir(), "Library/Application Support") : join(homedir(), ".local/share");
  const data = real(home ? resolve(expanded(home)) : join(process.env.XDG_DATA_HOME?.trim() || shared, "roost"));
  const beside = join(data, "roost.sock");
  if (Buffer.byteLength(beside) <= LONGEST_SOCKET_PATH) return beside;
  return `/tmp/roost-${userInfo().uid}/${createHash("sha256").update(data).digest("hex").slice(0, 16)}.sock`;
}

/** The folder here that a Dev Container was opened from. A container on another computer has none. */
export function devContainerFolder(authority: string): string | undefined {
  const hex = /^dev-container\+([0-9a-f]+)$/i.exec(authority)?.[1];
  const text = Buffer.from(hex ?? "", "hex").toString();
  try {
    const { hostPath } = (text.startsWith("{") ? JSON.parse(text) : { hostPath: text }) as { hostPath?: unknown };
    return typeof hostPath === "string" && hostPath.startsWith("/") ? hostPath : undefined;
  } catch {
    return undefined;
  }
}

/** The path under `to` that matches one under `from`. */
export function moved(path: string, from: string, to: string): string | undefined {
  const inside = posix.relative(from, path);
  return inside === ".." || inside.startsWith("../") ? undefined : posix.join(to, inside);
}
