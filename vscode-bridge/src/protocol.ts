// The socket's messages. Their other side is model/editor_calls.py and model/operations/editing.py.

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

export type Call =
  | { method: "show_file"; params: { path: string; line: number } }
  | { method: "show_diff"; params: { path: string; before: string; after: string } }
  | { method: "show_folder"; params: { path: string } }
  | { method: "run_script"; params: { path: string } }
  | { method: "read_text"; params: { path: string } }
  | { method: "replace_text"; params: { path: string; before: string; after: string } };

export type Note =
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
