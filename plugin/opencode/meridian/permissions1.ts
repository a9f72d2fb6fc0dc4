// The permission rules that approval needs in OpenCode 1.
import type { PermissionConfig } from "@opencode-ai/sdk/v2";
import type { Hello } from "./protocol.ts";

export interface Rules {
  permission?: PermissionConfig;
  agent?: Record<string, { mode?: string; permission?: PermissionConfig } | undefined>;
}

/** By default the approval tool is denied to all but `plan`, and an unknown permission is granted unseen. */
export function offerApproval(config: Rules, { tool, prefix }: Hello["approval"]): void {
  // Later rules win, and an agent's come after the global ones. Assigning to a key would keep its old place.
  const table = (rules?: PermissionConfig) => (typeof rules === "string" ? { "*": rules } : { ...rules });
  const withAsk = (rules?: PermissionConfig) => {
    const others = Object.entries(table(rules)).filter(([name]) => name !== `${prefix}*`);
    return Object.fromEntries([...others, [`${prefix}*`, "ask"]]);
  };
  const decided = (rules?: PermissionConfig) => tool in table(rules);
  config.permission = withAsk(config.permission);
  config.agent = { ...config.agent, build: config.agent?.build ?? {} };
  for (const agent of Object.values(config.agent)) {
    if (!agent) continue;
    const offer = agent.mode !== "subagent" && !decided(agent.permission) && !decided(config.permission);
    agent.permission = { ...(offer && { [tool]: "allow" }), ...withAsk(agent.permission) };
  }
}
