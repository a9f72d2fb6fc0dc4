// Real Claude Code, and the Messages API as far as it needs it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "../support/model.mjs";
import { HookedHost, installed, PLATFORM } from "./host.mjs";
import { ERRAND, stringsIn } from "./model.mjs";

const KEY = "sk-ant-made-up-for-the-tests-000000000000";
const USAGE = { input_tokens: 10, output_tokens: 10 };

function blockEvents({ id, tool, args, text }, index) {
  const block = tool ? { type: "tool_use", id, name: tool, input: {} } : { type: "text", text: "" };
  const delta = tool ? { type: "input_json_delta", partial_json: JSON.stringify(args) } : { type: "text_delta", text };
  return [
    { type: "content_block_start", index, content_block: block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

/** Without the marks for the provider's cache, which move with every request. */
const withoutCacheMarks = (messages) =>
  JSON.parse(JSON.stringify(messages, (key, value) => (["cache_control", "type"].includes(key) ? undefined : value)));

const protocol = {
  path: "/v1/messages",
  read: ({ tools, messages }) => ({
    isOfLoop: tools?.length > 0,
    isSubagent: stringsIn(messages[0]).some((text) => text.startsWith(ERRAND)),
    texts: stringsIn(withoutCacheMarks(messages)),
  }),
  events(parts, { model }) {
    const message = { id: `msg_${parts[0].id}`, type: "message", role: "assistant", model, content: [], usage: USAGE };
    return [
      { type: "message_start", message },
      ...parts.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason: parts[0].tool ? "tool_use" : "end_turn" }, usage: USAGE },
      { type: "message_stop" },
    ];
  },
};

export class ClaudeCode extends HookedHost {
  name = "Claude Code";
  id = "claude-code";
  command = "claude";
  program = installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`);
  protocol = protocol;
  launchArgs = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"];
  ready = /shift\+tab|for shortcuts/;
  wakesAfterEscape = true;
  quit = "/exit";
  hooksFile = ".claude/settings.json";

  runArgs = (prompt, args) => ["-p", prompt, ...args, ...this.launchArgs];
  tool = (name, args) => call(`mcp__meridian__${name}`, args);
  shell = (command) => call("Bash", { command });
  read = (file_path) => call("Read", { file_path });
  create = (file_path, content) => call("Write", { file_path, content });
  delegate = (errand) =>
    call("Agent", { description: "Help", prompt: `${ERRAND} ${errand}`, subagent_type: "general-purpose" });

  /** In plan mode, it tells the model which file to write the plan to. */
  present = (plan) => [(sent) => this.create(sent.match(/\/\S+\/plans\/[\w-]+\.md/)[0], plan), call("ExitPlanMode")];

  resume = (cwd, prompt, steps) => this.run(cwd, prompt, steps, ["--continue"]);

  async compact(terminal) {
    await this.say(terminal, "/compact");
    await terminal.shows(/Compacted/);
  }

  ownEnv() {
    return {
      ANTHROPIC_BASE_URL: this.model.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_TMPDIR: join(this.home, "tmp"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
  }

  /** What a person's answers to its first questions leave behind. */
  trust(project) {
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [project.root]: { hasTrustDialogAccepted: true } },
    };
    writeFileSync(join(this.home, ".claude.json"), JSON.stringify(state));
    project.write(".claude/settings.local.json", JSON.stringify({ enabledMcpjsonServers: ["meridian"] }));
  }
}
