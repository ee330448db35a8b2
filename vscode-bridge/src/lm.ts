// Roost's messages and parts, to and from those of `vscode.lm`.

import * as vscode from "vscode";
import { ModelInfo, ModelMessage, ModelPart, ModelRequest } from "./protocol";

type Maker<Arguments extends unknown[], Made = object> = new (...given: Arguments) => Made;

/** What came after 1.90, the oldest version that the rest of the extension runs in. */
interface Newer {
  LanguageModelTextPart: Maker<[string], { value: string }>;
  LanguageModelToolCallPart: Maker<[string, string, object], { callId: string; name: string; input?: object }>;
  LanguageModelToolResultPart: Maker<[string, object[]]>;
  LanguageModelDataPart?: Maker<[Uint8Array, string], { mimeType: string }>;
  LanguageModelThinkingPart?: Maker<[string]>;
}

const api = vscode as unknown as Newer;
const JUSTIFICATION = "Roost's agents and workers will use this model, also in the background.";

export const hasTools = "LanguageModelToolResultPart" in vscode;

export function idOf(model: vscode.LanguageModelChat): string {
  return `${model.vendor}/${model.id}`;
}

export function infoOf(model: vscode.LanguageModelChat): ModelInfo {
  const size = Math.max(0, Math.floor(model.maxInputTokens) || 0);
  return { id: idOf(model), name: model.name, context_size: size, takes_images: takesImages(model) };
}

export async function* replyOf(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  token: vscode.CancellationToken,
): AsyncGenerator<Partial<ModelPart>> {
  const tools = request.tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema }));
  const options = { justification: JUSTIFICATION, modelOptions: request.options, ...(tools.length ? { tools } : {}) };
  const messages = request.messages.map((message) => messageFor(model, message));
  const response = await model.sendRequest(messages, options, token);
  for await (const part of (response as unknown as { stream: AsyncIterable<unknown> }).stream) yield partOf(part);
}

function takesImages(model: vscode.LanguageModelChat): boolean {
  const { capabilities } = model as { capabilities?: { supportsImageToText?: boolean } };
  return Boolean(api.LanguageModelDataPart && capabilities?.supportsImageToText);
}

function messageFor(model: vscode.LanguageModelChat, { role, parts }: ModelMessage): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const content = parts.map((part) => partFor(model, part)) as unknown as string;
  return new vscode.LanguageModelChatMessage(role === "user" ? User : Assistant, content);
}

function partFor(model: vscode.LanguageModelChat, part: ModelPart): object {
  switch (part.type) {
    case "call":
      return new api.LanguageModelToolCallPart(part.call, part.tool, JSON.parse(part.text) as object);
    case "result":
      return new api.LanguageModelToolResultPart(part.call, [new api.LanguageModelTextPart(part.text)]);
    case "image":
      return api.LanguageModelDataPart && takesImages(model)
        ? new api.LanguageModelDataPart(Buffer.from(part.data, "base64"), part.media_type)
        : new api.LanguageModelTextPart("(An image, which this model cannot see.)");
    default:
      return new api.LanguageModelTextPart(part.text);
  }
}

/** Anything but text and calls is only named: its content stays here. */
function partOf(part: unknown): Partial<ModelPart> {
  if (part instanceof api.LanguageModelTextPart) return { type: "text", text: part.value };
  if (part instanceof api.LanguageModelToolCallPart) {
    return { type: "call", call: part.callId, tool: part.name, text: JSON.stringify(part.input ?? {}) };
  }
  if (api.LanguageModelThinkingPart && part instanceof api.LanguageModelThinkingPart) return { type: "thinking" };
  if (api.LanguageModelDataPart && part instanceof api.LanguageModelDataPart) {
    return { type: "data", media_type: part.mimeType };
  }
  return { type: part instanceof Object ? part.constructor.name : typeof part };
}
