// The messages of `meridian-tui bridge`. Made from src/hosts/opencode/protocol.rs by `INSTA_UPDATE=always tests/run`.
// biome-ignore-all format: the generator decides the layout

export const PROTOCOL = 1;
/** What the permission rules go by until the bridge has answered. */
export const APPROVAL: Approval = { tool: "plan_exit", prefix: "approve " };

export type Caller = Sender & { session: string };
export type Op = Exclude<Request["op"], "hello">;
/** OpenCode's home screen has no session. */
type SenderOf<O extends Op> = O extends "panel" | "choose" ? Sender : Caller;
export type Input<O extends Op> = SenderOf<O> & Omit<Extract<Request, { op: O }>, "op">;
type Results = { [R in Reply as R["op"]]: R["result"] };
export type Result<O extends Op> = Results[O];

export type Request = { "op": "hello" } & Greeting
  | { "op": "panel" }
  | { "op": "choose", task: string }
  | { "op": "shown", isShown: boolean }
  | { "op": "undone" } & UndoReport
  | { "op": "redone" }
  | { "op": "undo_kept" }
  | { "op": "rest", stopped?: Stopped }
  | { "op": "end" }
  | { "op": "overtaken" }
  | { "op": "wake" }
  | { "op": "prompt", text: string | null }
  | { "op": "context" }
  | { "op": "compacting" }
  | { "op": "before" } & Call
  | { "op": "after", call: string, tool: string, args: unknown,
/**
 * Made by a script that `execute` runs, which gets the result in the model's place.
 */
nested?: boolean, error?: string,
/**
 * Of a shell; null if it timed out.
 */
exit?: number | null,
/**
 * The call has returned, and its command goes on in the background.
 */
running?: boolean }
  | { "op": "exited", call: string, tool: string, args: unknown,
/**
 * Made by a script that `execute` runs, which gets the result in the model's place.
 */
nested?: boolean, error?: string,
/**
 * Of a shell; null if it timed out.
 */
exit?: number | null,
/**
 * The call has returned, and its command goes on in the background.
 */
running?: boolean }
  | { "op": "asking", prompts: Array<Prompt> }
  | { "op": "tool" } & ToolRun
  | { "op": "answer" } & Answer
  | { "op": "idle", reply: string | null };

/**
 * The result of each request. Only `result` is sent, with the request's id.
 */
export type Reply = { "op": "hello", "result": Hello }
  | { "op": "panel", "result": Panel }
  | { "op": "choose", "result": { text: string } }
  | { "op": "shown", "result": Record<symbol, never> }
  | { "op": "undone", "result": Record<symbol, never> }
  | { "op": "redone", "result": Record<symbol, never> }
  | { "op": "undo_kept", "result": Record<symbol, never> }
  | { "op": "rest", "result": Record<symbol, never> }
  | { "op": "end", "result": Record<symbol, never> }
  | { "op": "overtaken", "result": { overtaken: boolean } }
  | { "op": "wake", "result": { wake: string | null } }
  | { "op": "prompt", "result": { attach: string | null } }
  | { "op": "context", "result": Context }
  | { "op": "compacting", "result": { attach: string | null } }
  | { "op": "before", "result": { refuse: string | null } }
  | { "op": "after", "result": { append: string | null } }
  | { "op": "exited", "result": Record<symbol, never> }
  | { "op": "asking", "result": Record<symbol, never> }
  | { "op": "tool", "result": ToolResult }
  | { "op": "answer", "result": ToolResult }
  | { "op": "idle", "result": { remind: string | null } };

/**
 * Whose request it is, as far as the plugin knows.
 */
export type Sender = { session?: string, agent?: string,
/**
 * The session that started this one.
 */
parent?: string,
/**
 * The sessions that this one is a copy of, nearest first.
 */
forked_from?: Array<string> };

export type Greeting = { protocol: number,
/**
 * Where OpenCode was opened, which relative paths start from.
 */
directory?: string,
/**
 * What a leading `~` in a path stands for, where OpenCode expands it.
 */
home?: string, events?: Subject };

/**
 * What the plugin asks to be told of.
 */
export type Subject = "decisions" | "all";

/**
 * What ended a turn before the model did.
 */
export type Stopped = { "by": "person" } | { "by": "error", message: string } | { "by": "host" };

export type Hello = { tools: Array<ToolDefinition>, approval: Approval };

export type ToolDefinition = { name: string, description: string, schema: { properties?: Record<string, unknown> } };

/**
 * The tool that asks for approval, and how the names of its permissions begin.
 */
export type Approval = { tool: string, prefix: string };

export type Call = { call: string, tool: string, args: unknown,
/**
 * Made by a script that `execute` runs, which gets the result in the model's place.
 */
nested?: boolean };

export type Outcome = { error?: string,
/**
 * Of a shell; null if it timed out.
 */
exit?: number | null,
/**
 * The call has returned, and its command goes on in the background.
 */
running?: boolean };

/**
 * One of OpenCode's own prompts, which waits for the person.
 */
export type Prompt = { "kind": "question", id: string, questions: Array<PromptQuestion> } | { "kind": "permission", id: string, permission: string, patterns: Array<string>, command?: string };

export type PromptQuestion = { question: string, options: Array<PromptOption> };

export type PromptOption = { label: string, description?: string };

/**
 * A call of one of Meridian's own tools.
 */
export type ToolRun = { tool: string, args: unknown };

export type ToolResult = { text?: string, failed?: boolean, ask?: Ask,
/**
 * The agent to switch to.
 */
handover?: string };

export type Ask = {
/**
 * The name of the prompt to raise.
 */
permission: string,
/**
 * The plan, as the person should see it first.
 */
show: string };

export type Answer = {
/**
 * Whether a prompt was really raised.
 */
prompted: boolean, approved: boolean, feedback?: string };

export type Context = { system: string,
/**
 * By tool name, for this agent.
 */
descriptions: Record<string, string>, told: Array<Told> };

/**
 * News that the result of this call must hold.
 */
export type Told = { call: string, text: string };

export type UndoReport = {
/**
 * The git repositories in which OpenCode may keep its snapshots of `work_tree`.
 */
repositories: Array<string>, work_tree: string,
/**
 * The tree of the moment before the first undo that is still open.
 */
snapshot: string,
/**
 * The tree that each file was taken from, where OpenCode says. Paths start from `work_tree`.
 */
restored: { [key in string]: string | null },
/**
 * When the first undone reply began, in milliseconds since 1970.
 */
from?: number };

export type Panel = { title: string, lines: Array<PanelLine>, picker: Picker };

export type PanelLine = { text: string, tone: Tone };

export type Tone = "normal" | "muted" | "success" | "warning" | "error";

export type Picker = { title: string,
/**
 * Its label in the palette.
 */
command: string,
/**
 * Shown if there are no options.
 */
empty: string, options: Array<PickerOption> };

export type PickerOption = { title: string, value: string, description: string };
