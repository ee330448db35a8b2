// Which models the user has enabled for Roost, and whether a request to one would raise a prompt.

import * as vscode from "vscode";
import { idOf } from "./lm";

const ENABLED = "enabledModels";

/** By model: where the editor keeps the user's consent, or null if its provider asks for none. */
type Enabled = Record<string, string | null>;

interface Manifest {
  contributes?: { languageModelChatProviders?: { vendor?: string } | { vendor?: string }[] };
}

export class Consent {
  constructor(private readonly context: vscode.ExtensionContext) {}

  get enabled(): string[] {
    return Object.keys(this.stored);
  }

  async enable(id: string, keeper: string | null): Promise<void> {
    // After a request that worked, no session means that this one of the provider's models needs none.
    const kept = keeper && (await isGiven(keeper)) ? keeper : null;
    await this.context.globalState.update(ENABLED, { ...this.stored, [id]: kept });
  }

  async disable(id: string): Promise<void> {
    const others = Object.entries(this.stored).filter(([each]) => each !== id);
    await this.context.globalState.update(ENABLED, Object.fromEntries(others));
  }

  /** In VS Code 1.114 `canSendRequest` is true even after consent is withdrawn, so its keeper is asked too. */
  async holdsFor(model: vscode.LanguageModelChat): Promise<boolean> {
    if (this.context.languageModelAccessInformation.canSendRequest(model) !== true) return false;
    const keeper = this.stored[idOf(model)];
    return !keeper || isGiven(keeper);
  }

  private get stored(): Enabled {
    return this.context.globalState.get<Enabled>(ENABLED, {});
  }
}

/** The editor keeps consent as a session without a secret, under the id of the provider's extension. */
export async function keeperOf(model: vscode.LanguageModelChat): Promise<string | null> {
  const provider = vscode.extensions.all.find(({ packageJSON }) =>
    [(packageJSON as Manifest).contributes?.languageModelChatProviders]
      .flat()
      .some((each) => each?.vendor === model.vendor),
  );
  if (!provider) return null;
  const keeper = `__${provider.id}`;
  return sessionAt(keeper).then(
    () => keeper,
    () => null,
  );
}

function isGiven(keeper: string): Promise<boolean> {
  return sessionAt(keeper).then(Boolean, () => false);
}

async function sessionAt(keeper: string): Promise<unknown> {
  return vscode.authentication.getSession(keeper, [], { silent: true });
}
