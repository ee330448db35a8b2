// Finding Roost, and starting it.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { Connection } from "./connection";
import { expanded } from "./paths";
import { messageOf, Welcome } from "./protocol";

const START_MILLISECONDS = 60_000;

/** Empty for the usual place. */
export function home(): string {
  return setting("home") || (process.env.ROOST_HOME ?? "");
}

export function command(): string[] {
  if (setting("program")) return [expanded(setting("program"))];
  const record = join(__dirname, "../command.json");
  const installer = existsSync(record) ? (JSON.parse(readFileSync(record, "utf8")) as string[]) : [];
  return installer[0] && existsSync(installer[0]) ? installer : ["roost"];
}

/** Never the workspace's folder, where a relative `roost.program` would name a file of the project's. */
export function surroundings(): { cwd: string; env: NodeJS.ProcessEnv } {
  // Agents inherit Roost's environment, and these would make any Electron program that they run misbehave.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ELECTRON|VSCODE)_/.test(name));
  return { cwd: homedir(), env: { ...Object.fromEntries(inherited), ROOST_HOME: home() } };
}

export async function reach(connection: Connection): Promise<Welcome> {
  if (connection.welcome) return connection.welcome;
  if (connection.isRefused) throw new Error(connection.problem);
  const progress = { location: vscode.ProgressLocation.Window, title: "Starting Roost" };
  return vscode.window.withProgress(progress, () => start(connection));
}

async function start(connection: Connection): Promise<Welcome> {
  const [program = "", ...words] = command();
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  const hasDesktop = process.platform === "darwin" || Boolean(DISPLAY || WAYLAND_DISPLAY);
  const child = spawn(program, [...words, hasDesktop ? "--tray" : "serve"], {
    ...surroundings(),
    detached: true,
    stdio: "ignore",
  });
  child.unref();
  const failure = new AbortController();
  const giveUp = (cause: string) => failure.abort(new Error(`Roost did not start: ${cause}`));
  const late = setTimeout(() => giveUp(connection.problem), START_MILLISECONDS);
  child.on("error", (error) => giveUp(`${messageOf(error)}. Set roost.program to its path.`));
  child.on("exit", (status) => {
    // One that finds another Roost starting also ends, so that other one gets a moment.
    const cause = `it ended with status ${String(status)}. Run roost in a terminal to see why.`;
    if (status !== 0) setTimeout(giveUp, 3000, cause);
  });
  try {
    return await connection.welcomed(failure.signal);
  } catch (error) {
    throw failure.signal.aborted ? (failure.signal.reason as Error) : error;
  } finally {
    clearTimeout(late);
  }
}

function setting(name: string): string {
  return vscode.workspace.getConfiguration("roost").get(name, "").trim();
}
