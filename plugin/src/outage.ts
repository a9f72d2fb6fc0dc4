// What stands while the bridge does not answer: the hold that it last recorded for the session.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Call, Caller } from "./protocol.ts";

const HELD_TOOLS = ["write", "edit", "patch", "apply_patch", "opencode_session_move"];

interface State {
  parent?: string | null;
  last_hold?: { task: string } | null;
}

/** The refusal of a call that the bridge could not be asked about. */
export function lastKnownRefusal(project: string, call: Caller & Call, cause: string): string | undefined {
  const task = HELD_TOOLS.includes(call.tool) ? lastHold(project, call) : undefined;
  if (!task) return undefined;
  return (
    `Meridian: edits are held, because the plan of ${task} was waiting for the user when meridian-tui last answered. ` +
    `It does not answer now: ${cause}. End your turn, and tell the user to repair meridian-tui and decide on the plan.`
  );
}

function lastHold(project: string, { session, parent, forked_from = [] }: Caller): string | undefined {
  let state = [session, ...forked_from].map((id) => read(project, id)).find(Boolean) ?? { parent };
  const seen = new Set<string>();
  while (!state.last_hold && state.parent && !seen.has(state.parent)) {
    seen.add(state.parent);
    state = read(project, state.parent) ?? {};
  }
  return state.last_hold?.task;
}

function read(project: string, session: string): State | undefined {
  try {
    return JSON.parse(readFileSync(join(project, ".meridian", ".state", "sessions", `${session}.state.json`), "utf8"));
  } catch {
    return undefined;
  }
}
