// The messages of `meridian-tui bridge`. Keys of a result that do not apply are absent or null.

export interface Hello {
  tools: { name: string; description: string; schema: { properties?: Record<string, unknown> } }[];
  approval: { tool: string; prefix: string };
}

/** What the permission rules go by until the bridge has answered. */
export const APPROVAL: Hello["approval"] = { tool: "plan_exit", prefix: "approve " };

export interface Caller {
  session: string;
  agent?: string;
  parent?: string;
  /** The sessions that this one is a copy of, nearest first. */
  forked_from?: string[];
}

export interface Call {
  call: string;
  tool: string;
  args: unknown;
  /** Made by a script that `execute` runs, which gets the result in the model's place. */
  nested?: boolean;
}

export interface Outcome {
  error?: string;
  exit?: number | null;
}

export interface Context {
  system?: string | null;
  descriptions?: Record<string, string> | null;
  /** News that the result of each of these calls must hold. */
  told?: { call: string; text: string }[] | null;
}

export interface Ask {
  show: string;
  permission: string;
}

export interface Answer {
  prompted: boolean;
  approved: boolean;
  feedback?: string;
}

export interface ToolResult {
  text?: string | null;
  failed?: boolean | null;
  ask?: Ask | null;
  handover?: string | null;
}

export interface UndoReport {
  repositories: string[];
  work_tree: string;
  snapshot: string;
  restored: Record<string, string | null>;
  from?: number;
}

export type Tone = "normal" | "muted" | "success" | "warning" | "error";

export interface Picker {
  title: string;
  command: string;
  empty: string;
  options: { title: string; value: string; description: string }[];
}

export interface Panel {
  title: string;
  lines: { text: string; tone: Tone }[];
  picker: Picker;
}

export interface Operations {
  prompt: { input: { text: string }; result: { attach?: string | null } };
  context: { input: object; result: Context };
  compacting: { input: object; result: { attach?: string | null } };
  before: { input: Call; result: { refuse?: string | null } };
  after: { input: Call & Outcome; result: { append?: string | null } };
  tool: { input: { tool: string; args: unknown }; result: ToolResult };
  answer: { input: Answer; result: ToolResult };
  idle: { input: { reply: string }; result: { remind?: string | null } };
  overtaken: { input: object; result: { overtaken?: boolean | null } };
  undone: { input: UndoReport; result: object };
  redone: { input: object; result: object };
  undo_kept: { input: object; result: object };
  rest: { input: object; result: object };
  end: { input: object; result: object };
  wake: { input: object; result: { wake?: string | null } };
  panel: { input: object; result: Panel };
  choose: { input: { task: string }; result: { text: string } };
}

export type Op = keyof Operations;
/** OpenCode's home screen has no session. */
type Sender<O extends Op> = O extends "panel" | "choose" ? Partial<Caller> : Caller;
export type Input<O extends Op> = Sender<O> & Operations[O]["input"];
export type Result<O extends Op> = Operations[O]["result"];
