// Permissions in OpenCode 1, whose configuration holds them as tables.
import type { PermissionConfig } from "@opencode-ai/sdk/v2";
import { agentRules, isOwnAgent } from "./limits.ts";
import type { Hello } from "./protocol.ts";
import { type Effect, matches, type Rule } from "./rules.ts";

type Table = Record<string, Effect | Record<string, Effect>>;

/** OpenCode's interface does not start if the configuration has a table under one of these. */
const WITHOUT_PATTERNS = ["todowrite", "question", "webfetch", "websearch", "doom_loop"];

export interface Rules {
  permission?: PermissionConfig;
  agent?: Record<string, { mode?: string; permission?: PermissionConfig } | undefined>;
}

export function limitAgents(config: Rules, approval: string): void {
  const user = listed(config.permission);
  for (const [name, agent] of Object.entries(config.agent ?? {})) {
    if (!agent || !isOwnAgent(name)) continue;
    agent.permission = tabled(agentRules(name, listed(agent.permission), user, { shell: "bash", approval }));
  }
}

/** By default the approval tool is denied to all but `plan`, and an unknown permission is granted unseen. */
export function offerApproval(config: Rules, { tool, prefix }: Hello["approval"]): void {
  const prompt = `${prefix}*`;
  const forbids = (rules?: PermissionConfig) => table(rules)[prompt] === "deny";
  const isForbidden = forbids(config.permission);
  // Later rules win, and an agent's come after the global ones. Assigning to a key would keep its old place.
  const withPrompt = (rules?: PermissionConfig): Table => {
    const others = Object.entries(table(rules)).filter(([name]) => name !== prompt);
    return { ...Object.fromEntries(others), [prompt]: isForbidden || forbids(rules) ? "deny" : "ask" };
  };
  const decided = (rules?: PermissionConfig) => listed(rules).some(({ action }) => matches(tool, action));
  config.permission = withPrompt(config.permission);
  config.agent = { ...config.agent, build: config.agent?.build ?? {} };
  for (const agent of Object.values(config.agent)) {
    if (!agent) continue;
    const offer = agent.mode !== "subagent" && !decided(agent.permission) && !decided(config.permission);
    const rules = withPrompt(agent.permission);
    agent.permission = offer ? { [tool]: "allow", ...rules } : rules;
  }
}

function table(rules?: PermissionConfig): Table {
  return typeof rules === "string" ? { "*": rules } : ({ ...rules } as Table);
}

export function listed(rules?: PermissionConfig): Rule[] {
  const list: Rule[] = [];
  for (const [action, value] of Object.entries(table(rules))) {
    const effects = typeof value === "string" ? { "*": value } : value;
    for (const [resource, effect] of Object.entries(effects ?? {})) list.push({ action, resource, effect });
  }
  return list;
}

/** A table has each key once, whereas a list may come back to an action after other rules. */
export function tabled(rules: Rule[]): Table {
  const result: Table = {};
  const names = new Set<string>();
  for (const { action, resource, effect } of rules) {
    if (!action.includes("*")) {
      names.add(action);
      continue;
    }
    // One more star makes a new key of the same meaning.
    let key = action;
    while (key in result) key = key.replace("*", "**");
    result[key] = { [resource]: effect };
  }
  // A plain name goes last, with every rule that bears on it.
  for (const name of names) {
    const effects = new Map<string, Effect>();
    for (const { action, resource, effect } of rules) {
      if (!matches(name, action)) continue;
      if (resource === "*") effects.clear();
      effects.delete(resource);
      effects.set(resource, effect);
    }
    const onlyEffect = effects.size === 1 ? effects.get("*") : undefined;
    if (onlyEffect) result[name] = onlyEffect;
    // A pattern that ends in " *" also matches without that.
    else result[WITHOUT_PATTERNS.includes(name) ? `${name} *` : name] = Object.fromEntries(effects);
  }
  return result;
}
