// A provider of language models. It replies as the test's script says, and logs what it gets.

const fs = require("node:fs");
const vscode = require("vscode");

const FOLDER = process.env.MODEL_PROVIDER_FOLDER;
const read = (name) => JSON.parse(fs.readFileSync(`${FOLDER}/${name}`, "utf8"));
const log = (entry) => fs.appendFileSync(`${FOLDER}/log`, `${JSON.stringify(entry)}\n`);

function described(part) {
  if (part instanceof vscode.LanguageModelToolCallPart) return { call: part.callId, tool: part.name, input: part.input };
  if (part instanceof vscode.LanguageModelToolResultPart) return { call: part.callId, result: part.content[0].value };
  if (part instanceof vscode.LanguageModelDataPart) return { data: part.mimeType, bytes: part.data.length };
  return { text: part.value };
}

function nextReply(messages, tools) {
  const { result } = messages.at(-1).parts[0];
  if (tools.includes("get_test_code")) return result ? [{ text: result }] : [{ tool: "get_test_code", input: {} }];
  const [reply, ...later] = read("script");
  fs.writeFileSync(`${FOLDER}/script`, JSON.stringify(later));
  return reply;
}

async function respond(model, given, options, progress, token) {
  const messages = given.map(({ role, content }) => ({ role, parts: content.map(described) }));
  const tools = (options.tools ?? []).map((tool) => tool.name);
  log({ model: model.id, messages, tools });
  for (const step of nextReply(messages, tools)) {
    if (step.text) progress.report(new vscode.LanguageModelTextPart(step.text));
    if (step.thinking) progress.report(new vscode.LanguageModelThinkingPart(step.thinking));
    if (step.data) progress.report(new vscode.LanguageModelDataPart(Buffer.from("payload"), step.data));
    if (step.tool) progress.report(new vscode.LanguageModelToolCallPart(`call-${given.length}`, step.tool, step.input));
    if (step.error) throw new Error(step.error);
    if (step.hold) await new Promise((resolve) => token.onCancellationRequested(resolve));
  }
}

exports.activate = () => {
  const model = ({ id, name, asks }) => ({
    ...{ id, name, family: id, version: "1", maxInputTokens: 200_000, maxOutputTokens: 4000 },
    capabilities: { toolCalling: true, imageInput: true },
    requiresAuthorization: asks,
  });
  vscode.lm.registerLanguageModelChatProvider("acme", {
    provideLanguageModelChatInformation: () => read("models").map(model),
    provideLanguageModelChatResponse: respond,
    provideTokenCount: async () => 1,
  });
};
