// Real Codex, and the Responses API as far as it needs it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "../support/model.mjs";
import { HookedHost, installed, PLATFORM } from "./host.mjs";
import { ERRAND, stringsIn } from "./model.mjs";

const TARGET = `${{ x64: "x86_64", arm64: "aarch64" }[process.arch]}-unknown-linux-musl`;
const USAGE = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };

/** Its default model calls every tool from JavaScript. */
function item({ id, tool, args, text, namespace }) {
  if (!tool) return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  if (namespace) return { type: "function_call", call_id: id, namespace, name: tool, arguments: JSON.stringify(args) };
  const input = `text(await tools.${tool}(${JSON.stringify(args)}))`;
  return { type: "custom_tool_call", call_id: id, name: "exec", input };
}

const protocol = {
  path: "/v1/responses",
  read(body, headers) {
    const { request_kind } = JSON.parse(headers["x-codex-turn-metadata"] ?? "{}");
    const texts = stringsIn(body.input.filter(({ type }) => type !== "additional_tools"));
    return {
      isOfLoop: request_kind === "turn" && !body.text?.format,
      isSubagent: "x-openai-subagent" in headers,
      texts,
    };
  },
  events: (parts) => [
    { type: "response.created", response: { id: `resp_${parts[0].id}` } },
    ...parts.map((part) => ({ type: "response.output_item.done", item: item(part) })),
    { type: "response.completed", response: { id: `resp_${parts[0].id}`, usage: USAGE } },
  ],
};

export class Codex extends HookedHost {
  name = "Codex";
  id = "codex";
  command = "codex";
  program = installed(`@openai/codex-${PLATFORM}/vendor/${TARGET}/bin/codex`);
  protocol = protocol;
  // With its shared server it would fill the home with 400 MB, and leave an updater running.
  launchArgs = ["--no-daemon", "--dangerously-bypass-hook-trust"];
  ready = /Ask Codex|for shortcuts/;
  quit = "/quit";
  hooksFile = ".codex/hooks.json";

  runArgs = (prompt, args) => ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", ...args, prompt];
  tool = (name, args) => call(`mcp__meridian__${name.replace("-", "_")}`, args);
  shell = (cmd) => call("exec_command", { cmd, login: false });
  read = (path) => this.shell(`cat ${path}`);
  patch = (lines) => call("apply_patch", `*** Begin Patch\n${lines}\n*** End Patch\n`);
  create = (path, content) => this.patch(`*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, "+")}`);
  delegate = (errand) => ({
    ...call("spawn_agent", { task_name: "help", message: `${ERRAND} ${errand}` }),
    namespace: "collaboration",
  });

  resume = (cwd, prompt, steps) => this.run(cwd, prompt, steps, ["resume", "--last"]);

  async compact(terminal) {
    await this.say(terminal, "/compact");
    await terminal.shows(/compacted/i);
  }

  ownEnv() {
    return {};
  }

  /** What a person's answer to its first question leaves behind. */
  trust(project) {
    const config = `model_provider = "scripted"
check_for_update_on_startup = false

# Its sandbox can leave an empty .git in each folder that it may write to, and other tests would take /tmp for a repository.
[sandbox_workspace_write]
exclude_slash_tmp = true

[model_providers.scripted]
name = "Scripted"
base_url = "${this.model.url}/v1"
wire_api = "responses"

[projects."${project.root}"]
trust_level = "trusted"
`;
    mkdirSync(join(this.home, ".codex"), { recursive: true });
    writeFileSync(join(this.home, ".codex", "config.toml"), config);
  }
}
