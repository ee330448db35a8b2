// Makes Roost's requests to this editor's language models. Their keys stay with their providers.

import * as vscode from "vscode";
import { Consent } from "./consent";
import { hasTools, idOf, infoOf, replyOf } from "./lm";
import { Ending, messageOf, ModelInfo, ModelRequest, Progress } from "./protocol";

const KEY = /\b(sk-|AIza|gh[pousr]_|Bearer )[\w.-]{8,}/g;

export class Models {
  private readonly attended = new Set<string>();

  constructor(private readonly consent: Consent) {}

  async list(): Promise<ModelInfo[]> {
    const found = await Promise.all(this.consent.enabled.map(find));
    const usable = found.map(async (model) => (model && (await this.consent.holdsFor(model)) ? [infoOf(model)] : []));
    return (await Promise.all(usable)).flat();
  }

  /** While the user waits for `work`, Roost's test of this model may raise the consent prompt. */
  async attending<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    this.attended.add(id);
    try {
      return await work();
    } finally {
      this.attended.delete(id);
    }
  }

  async ask(request: ModelRequest, { send, signal }: Progress): Promise<Ending> {
    const isAttended = request.is_attended && this.attended.has(request.model);
    if (!isAttended && !this.consent.enabled.includes(request.model)) return { outcome: "not_enabled" };
    const source = new vscode.CancellationTokenSource();
    signal.addEventListener("abort", () => source.cancel());
    try {
      const model = await find(request.model);
      if (!model) return { outcome: "missing" };
      if (!isAttended && !(await this.consent.holdsFor(model))) return { outcome: "no_consent" };
      signal.throwIfAborted();
      send({ type: "taken" });
      for await (const part of replyOf(model, request, source.token)) {
        if (signal.aborted) break; // before 1.127, the editor does not tell the provider
        send(part);
      }
      signal.throwIfAborted(); // a provider ends a cancelled stream as it ends a whole one
      return { outcome: "done" };
    } catch (error) {
      return signal.aborted ? { outcome: "cancelled" } : endingOf(error);
    } finally {
      source.dispose();
    }
  }
}

async function find(id: string): Promise<vscode.LanguageModelChat | undefined> {
  const models = hasTools ? await vscode.lm.selectChatModels({ vendor: id.split("/")[0] }) : [];
  return models.find((model) => idOf(model) === id);
}

function endingOf(error: unknown): Ending {
  const detail = messageOf(error).replace(KEY, "[key]"); // a server may quote the key that it refuses
  const { code, name } = Object(error) as { code?: unknown; name?: unknown };
  if (code === "NoPermissions") return { outcome: "no_consent", detail };
  if (code === "NotFound") return { outcome: "missing", detail };
  return { outcome: name === "Canceled" ? "cancelled" : "failed", detail };
}
