// The socket's messages. Their other side is model/editor_{calls,models}.py and model/operations/editing.py.

export const PROTOCOL = 1;

/** Lines and columns count from 1, columns in code points. */
export interface Range {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Welcome {
  version: string;
  selection_bytes: number;
}

export interface Status {
  running: string[];
  waiting: string[];
}

export type Purpose = "add" | "ask" | "explain" | "fix";

export interface ModelInfo {
  id: string;
  name: string;
  context_size: number;
  takes_images: boolean;
}

/** A call's text is its arguments as JSON, and an image's data is in Base64. */
export type ModelPart = Record<"type" | "text" | "call" | "tool" | "media_type" | "data", string>;

export interface ModelMessage {
  role: "user" | "assistant";
  parts: ModelPart[];
}

export interface ModelRequest {
  model: string;
  messages: ModelMessage[];
  tools: { name: string; description: string; schema: object }[];
  options: Record<string, number>;
  is_attended: boolean;
}

export interface Ending {
  outcome: "done" | "failed" | "cancelled" | "no_consent" | "missing" | "not_enabled";
  detail?: string;
}

/** Of a call that takes long. The signal is raised when Roost cancels it, or has gone. */
export interface Progress {
  send: (part: object) => void;
  signal: AbortSignal;
}

export type Call =
  | { method: "list_models"; params: object }
  | { method: "ask_model"; params: ModelRequest }
  | { method: "show_file"; params: { path: string; line: number } }
  | { method: "show_diff"; params: { path: string; before: string; after: string } }
  | { method: "show_folder"; params: { path: string } }
  | { method: "run_script"; params: { path: string } }
  | { method: "read_text"; params: { path: string } }
  | { method: "replace_text"; params: { path: string; before: string; after: string } };

export type Note =
  | { method: "cancel_call"; params: { call: number } }
  | { method: "show_status"; params: Status }
  | { method: "show_warning"; params: { text: string } };

export interface Reply {
  id: number;
  result?: unknown;
  error?: { message: string };
}

/** The deadline is in Unix seconds. */
export type AwaitedCall = Call & { call: number; deadline: number };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
