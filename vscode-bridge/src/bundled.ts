// The build replaces this module with a bundle of what it names, so that the package needs no node_modules.

export { LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
