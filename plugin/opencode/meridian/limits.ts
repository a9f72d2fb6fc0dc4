// What Meridian's agents may do at most.
//
// A rule in an agent's file comes after the user's own and would overrule them, so the files only deny. The rest is here,
// and is cut down to what the user's rules allow. So is anything that the files are edited to allow.
import { type Effect, narrowed, type Rule } from "./rules.ts";

/** What this version of OpenCode calls them. */
export interface ToolNames {
  shell: string;
  approval: string;
}

export function isOwnAgent(agent: string): boolean {
  return agent.startsWith("meridian-");
}

/** The rules to put after the user's. Those of the agent's file overrule the limits. */
export function agentRules(agent: string, file: Rule[], user: Rule[], names: ToolNames): Rule[] {
  return narrowed([...limits(agent, names), ...file], user);
}

function limits(agent: string, { shell, approval }: ToolNames): Rule[] {
  if (agent === "meridian-plan") {
    return [
      // An allow-list, since an MCP server's or another plugin's tool could change code.
      ...forTools("deny", ["*"]),
      ...forTools("allow", ["read", "grep", "glob", "webfetch", "websearch", "skill", "question", "todowrite"]),
      ...forTools("allow", ["memory-*", "memory_*", "task-manager", "task-deleter", "task-list", approval]),
      // How OpenCode 1 answers a call to a tool that is not on the list.
      ...forTools("allow", ["invalid"]),
      ...forTools("ask", ["external_directory"]),
      ...forResources("read", "ask", ["*.env", "*.env.*"]),
      ...forResources("read", "allow", ["*.env.example"]),
    ];
  }
  if (agent === "meridian-review") {
    return [
      ...forTools("ask", [shell]),
      ...forResources(shell, "allow", ["git status *", "git diff *", "git log *", "git show *"]),
      // With these, the same commands write a file or run a program.
      ...forResources(shell, "ask", ["*>*", "*--ext-diff*"]),
      ...forResources(shell, "deny", ["git *--output*"]),
    ];
  }
  return [];
}

function forTools(effect: Effect, actions: string[]): Rule[] {
  return actions.map((action) => ({ action, resource: "*", effect }));
}

function forResources(action: string, effect: Effect, resources: string[]): Rule[] {
  return resources.map((resource) => ({ action, resource, effect }));
}
