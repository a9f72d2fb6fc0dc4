// What Meridian's agents may do at most.
//
// A rule in an agent's file comes after the user's own and would overrule them, so the files only deny. The rest is here,
// and is cut down to what the user's rules allow. So is anything that the files are edited to allow.
import type { Call, Caller } from "./protocol.ts";
import { type Effect, narrowed, type Rule } from "./rules.ts";

const REVIEWER = "meridian-review";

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

/** Refuses the reviewer's commands that could write a file, where rules cannot see that. */
export function reviewerRefusal({ agent, tool, args }: Caller & Call): string | undefined {
  const command = (args as { command?: unknown } | null)?.command;
  if (agent !== REVIEWER || !["bash", "shell"].includes(tool) || typeof command !== "string") return undefined;
  const unquoted = command.replace(/\\\n|["'\\]/g, "");
  for (const option of ["--output", "--ext-diff"]) {
    if (unquoted.includes(option) && !command.includes(option)) {
      return `Meridian: ${REVIEWER} may not break up ${option} with quotes or backslashes. Leave the option out.`;
    }
  }
  // OpenCode 1 shows the rules each command alone, without a redirection that belongs to a list or a group.
  const rest = command.replace(/[0-9]?>(&[0-9]|\s*\/dev\/null)(?=$|[\s;&|)])/g, "");
  const isOneGitCommand = /^git [^;&|(){}`\n]*$/.test(rest.trim());
  if (tool === "bash" && rest.includes(">") && !isOneGitCommand) {
    return `Meridian: ${REVIEWER} writes no files, so it may use ">" only in a single git command. Run this without it.`;
  }
  return undefined;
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
  if (agent === REVIEWER) {
    return [
      ...forTools("ask", [shell]),
      ...forResources(shell, "allow", ["git status *", "git diff *", "git log *", "git show *"]),
      // With these, the same commands write a file or run a program.
      ...forResources(shell, "ask", ["*>*", "*--ext-diff*"]),
      // With these, the shell can spell any option.
      ...forResources(shell, "ask", ["*$*", "*`*", "*{*,*", "*{*..*}*"]),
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
