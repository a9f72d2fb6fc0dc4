// Permissions in OpenCode 2, where each agent has one list: the defaults, the user's rules, then its own.
import { isDeepStrictEqual } from "node:util";
import type { Plugin } from "@opencode/plugin";
import { agentRules, isOwnAgent } from "./limits.ts";
import type { Hello } from "./protocol.ts";
import type { Rule } from "./rules.ts";

/** A built-in agent with no rules of its own, so that its list is the defaults and the user's. */
const PLAIN_AGENT = "compaction";

/** To be called after start-up, at which the agents' files are yet to be read. */
export async function applyPermissions(ctx: Plugin.Context, { tool, prefix }: Hello["approval"]): Promise<void> {
  const prompt = `${prefix}*`;
  await ctx.agent.transform((agents) => {
    const user: Rule[] = [...((agents.get(PLAIN_AGENT) ?? agents.get("build"))?.permissions ?? [])];
    for (const { id } of agents.list()) {
      agents.update(id, ({ permissions }) => {
        const isForbidden = permissions.findLast(({ action }) => action === prompt)?.effect === "deny";
        if (isOwnAgent(id)) {
          permissions.push(...agentRules(id, without(permissions, user), user, { shell: "shell", approval: tool }));
        }
        // Without a rule, an unknown permission is granted unseen, or denied to an agent that lists what it may do.
        permissions.push({ action: prompt, resource: "*", effect: isForbidden ? "deny" : "ask" });
      });
    }
  });
  // A session's own rules come after its agent's. What is denied never gets here.
  await ctx.permission.hook("evaluate", (event) => {
    if (event.action.startsWith(prefix)) event.effect = "ask";
  });
}

function without(all: Rule[], shared: Rule[]): Rule[] {
  const rest = [...all];
  for (const rule of shared) {
    const index = rest.findIndex((other) => isDeepStrictEqual({ ...other }, { ...rule }));
    if (index >= 0) rest.splice(index, 1);
  }
  return rest;
}
