// The commands that give this editor's language models to Roost, and take them back.

import * as vscode from "vscode";
import { Connection } from "./connection";
import { Consent, keeperOf } from "./consent";
import { hasTools, idOf } from "./lm";
import { Models } from "./models";
import { reach } from "./starting";
import { plain } from "./status";

const TEST_MILLISECONDS = 30 * 60_000; // Roost has its own limits for the two requests, which wait for consent

export function modelCommands(connection: Connection, consent: Consent, models: Models): Record<string, () => unknown> {
  async function enable(): Promise<void> {
    if (!hasTools) throw new Error("This editor's models cannot call tools. That needs VS Code 1.95 or later.");
    const choices = (await vscode.lm.selectChatModels()).map((model) => ({
      label: model.name,
      description: idOf(model) + (consent.enabled.includes(idOf(model)) ? " (enabled)" : ""),
      model,
    }));
    if (!choices.length) throw new Error("This editor has no language models. Set up a provider, and sign in to it.");
    const placeHolder = "The model for Roost to use. Two short requests test it, which its provider may bill.";
    const { model } = (await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true })) ?? {};
    if (!model) return;
    await reach(connection);
    const id = idOf(model);
    const test = () => connection.request<string>("editor.enable_model", { model: id }, TEST_MILLISECONDS);
    const progress = { location: vscode.ProgressLocation.Notification, title: plain(`Testing ${model.name}`) };
    const [said, keeper] = await vscode.window.withProgress(progress, () =>
      Promise.all([models.attending(id, test), keeperOf(model)]),
    );
    await consent.enable(id, keeper);
    await connection.request("editor.recheck_models", {});
    tell(said);
  }

  async function disable(): Promise<void> {
    const model = await pick(consent.enabled, "The model that Roost is to stop using");
    if (!model) return;
    await consent.disable(model); // first, so that it holds even if Roost cannot be reached
    await reach(connection);
    const left = await connection.request<string[]>("editor.disable_model", { model });
    tell(`Roost no longer uses ${model}.`);
    if (left.length) await prefer(left);
  }

  async function prefer(among: string[]): Promise<void> {
    const model = await pick(among, "The model for work that names none");
    if (!model) return;
    await reach(connection);
    await connection.request("editor.prefer_model", { model });
    tell(`${model} is now the default.`);
  }

  return {
    "roost.enableModel": enable,
    "roost.disableModel": disable,
    "roost.setDefaultModel": () => prefer(consent.enabled),
  };
}

async function pick(ids: string[], placeHolder: string): Promise<string | undefined> {
  if (!ids.length) throw new Error("No model is enabled. Run “Roost: Enable Model”.");
  return vscode.window.showQuickPick(ids, { placeHolder });
}

function tell(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}
