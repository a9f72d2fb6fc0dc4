// Real OpenCode servers, cut off from everything but the scripted model, behind one interface.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { rgPath } from "@vscode/ripgrep";
import { call } from "./model.mjs";
import { until } from "./wait.mjs";

const PLATFORM = `${process.platform}-${process.arch}`;
const PASSWORD = "test";
const LIMIT = { context: 200_000, output: 4096 };
const GLOBAL_RULES = { read: { "*vault*": "deny" }, bash: { "git show*": "deny" } };
const SWITCHED_OFF = [
  "AUTOUPDATE",
  "CLAUDE_CODE",
  "DEFAULT_PLUGINS",
  "EXTERNAL_SKILLS",
  "FREE_MODELS",
  "LSP_DOWNLOAD",
  "MODELS_FETCH",
];

// Both packages call their command `opencode`, so the platform's own package is used.
const program = (name) => fileURLToPath(new URL(`../../node_modules/${name}/bin/opencode`, import.meta.url));

class OpenCode {
  #server;
  #output = "";

  async start(home, model, env = {}) {
    const config = join(home, ".config", "opencode");
    mkdirSync(join(config, "node_modules"), { recursive: true });
    writeFileSync(
      join(config, "opencode.json"),
      JSON.stringify({ ...this.config(model.url), permission: GLOBAL_RULES }),
    );
    // Makes OpenCode 1 skip its npm install.
    const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
    writeFileSync(join(config, "package-lock.json"), JSON.stringify(lock));
    this.env = {
      ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      HOME: home,
      LANG: "C.UTF-8",
      // OpenCode downloads ripgrep if it finds none.
      PATH: [dirname(rgPath), "/usr/bin", "/bin"].join(delimiter),
      OPENCODE_PASSWORD: PASSWORD,
      OPENCODE_SERVER_PASSWORD: PASSWORD,
      npm_config_offline: "true",
      ...env,
    };
    const args = ["serve", "--hostname", "127.0.0.1", "--port", "0"];
    this.#server = spawn(this.program, args, { cwd: home, env: this.env, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.#server.stdout, this.#server.stderr]) {
      stream.on("data", (chunk) => {
        this.#output += chunk;
      });
    }
    const address = () => this.#output.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
    this.url = await until(() => `OpenCode to listen:\n${this.#output}`, address);
    return this;
  }

  /** Of the server and of every interface. */
  log() {
    const folder = join(this.env.HOME, ".local", "share", "opencode", "log");
    return readdirSync(folder).flatMap((file) => readFileSync(join(folder, file), "utf8").split("\n"));
  }

  /** Gives the plugin no chance to tidy up. */
  async kill() {
    if (this.#server?.kill("SIGKILL")) await once(this.#server, "exit");
  }

  /** One prompt without the server. Gives the exit status, and all that the person is shown. */
  async run(cwd, prompt, args = []) {
    const child = spawn(this.program, [...this.runArgs, ...args], { cwd, env: this.env, timeout: 120_000 });
    child.stdin.end(prompt);
    const [[status], ...streams] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return { status, output: streams.join("\n") };
  }

  async fetch(path, { body, headers, method = body ? "POST" : "GET", signal = AbortSignal.timeout(120_000) }) {
    const authorization = `Basic ${btoa(`opencode:${PASSWORD}`)}`;
    const response = await fetch(this.url + path, {
      method,
      headers: { authorization, "content-type": "application/json", ...headers },
      body: body && JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}\n${this.#output}`);
    return response;
  }

  async api(path, body, headers) {
    const text = await (await this.fetch(path, { body, headers })).text();
    return text ? JSON.parse(text) : undefined;
  }
}

export class OpenCode1 extends OpenCode {
  name = "OpenCode 1";
  program = program(`opencode-${PLATFORM}`);
  shellTool = "bash";
  patchTool = "apply_patch";
  #toasts = new Map();

  read = (filePath) => call("read", { filePath });
  write = (filePath, content) => call("write", { filePath, content });
  shell = (command, timeout) => call("bash", { command, timeout });
  delegate = (prompt) => call("task", { description: "Help", prompt, subagent_type: "general" });
  mcp = (server, tool, args) => call(`${server}_${tool}`, args);
  attachArgs = ({ id, directory }) => ["attach", this.url, "--dir", directory, "--session", id];
  runArgs = ["run"];
  launchArgs = [];

  config(baseURL) {
    const model = { tool_call: true, temperature: true, limit: LIMIT, variants: { deep: { reasoningEffort: "high" } } };
    const options = { baseURL, apiKey: "none" };
    return {
      autoupdate: false,
      share: "disabled",
      enabled_providers: ["scripted"],
      model: "scripted/usual",
      small_model: "scripted/usual",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options,
          models: { usual: model, chosen: model, planning: model, "gpt-5": model },
        },
      },
    };
  }

  async open(directory, existing) {
    const headers = { "x-opencode-directory": directory };
    const api = (path, body) => this.api(path, body, headers);
    const { id } = existing ?? (await api("/session", {}));
    if (!this.#toasts.has(directory)) this.#toasts.set(directory, await this.#collectToasts(headers));
    const choice = ({ agent, model, variant }) => ({
      agent,
      variant,
      model: model && { providerID: "scripted", modelID: model },
    });
    return {
      id,
      directory,
      prompt: (text, as) => api(`/session/${id}/message`, { ...choice(as), parts: [{ type: "text", text }] }),
      command: (command, text, { agent }) => api(`/session/${id}/command`, { command, arguments: text, agent }),
      compact: () => api(`/session/${id}/summarize`, { providerID: "scripted", modelID: "usual" }),
      shell: (command) => api(`/session/${id}/shell`, { command, agent: "build" }),
      abort: () => api(`/session/${id}/abort`, {}),
      fork: async () => this.open(directory, await api(`/session/${id}/fork`, {})),
      question: async () => {
        const request = (await api("/question")).find(({ sessionID }) => sessionID === id);
        return request && { reply: (label) => api(`/question/${request.id}/reply`, { answers: [[label]] }) };
      },
      undo: async (text) => {
        const messages = await api(`/session/${id}/message`);
        const { info } = messages.find(({ parts }) => parts.some((part) => part.text === text));
        await api(`/session/${id}/revert`, { messageID: info.id });
      },
      redo: () => api(`/session/${id}/unrevert`, {}),
      remove: () => this.fetch(`/session/${id}`, { method: "DELETE", headers }),
      isIdle: async () => !(await api("/session/status"))[id],
      permission: async () => {
        const request = (await api("/permission")).find(({ sessionID }) => sessionID === id);
        const reply = (reply, message) => api(`/permission/${request.id}/reply`, { reply, message });
        return request && { name: request.permission, reply };
      },
      notices: async () => this.#toasts.get(directory)(),
    };
  }

  async #collectToasts(headers) {
    const { body } = await this.fetch("/event", { headers, signal: null });
    let stream = "";
    const collect = async () => {
      for await (const text of body.pipeThrough(new TextDecoderStream())) stream += text;
    };
    // The stream breaks when the server stops.
    collect().catch(() => {});
    const toasts = () => stream.match(/^data: .*"tui\.toast\.show".*\n/gm) ?? [];
    return () => toasts().map((line) => JSON.parse(line.slice("data: ".length)).properties.message);
  }
}

export class OpenCode2 extends OpenCode {
  name = "OpenCode 2";
  program = program(`@opencode/cli-${PLATFORM}`);
  shellTool = "shell";
  patchTool = "patch";
  reloadsTools = true;

  read = (path) => call("read", { path });
  write = (path, content) => call("write", { path, content });
  shell = (command, timeout) => call("shell", { command, timeout });
  delegate = (prompt) => call("subagent", { description: "Help", prompt, agent: "general" });
  mcp = (server, tool, args) =>
    call("execute", { code: `return await tools.${server}.${tool}(${JSON.stringify(args)})` });
  attachArgs = ({ id }) => ["--server", this.url, "--session", id];
  runArgs = ["run", "--standalone"];
  launchArgs = ["--standalone"];

  config(baseURL) {
    const variants = [{ id: "deep", body: { reasoning_effort: "high" } }];
    const model = { capabilities: { tools: true }, limit: LIMIT, variants };
    const scripted = {
      package: "@opencode/ai/providers/openai-compatible",
      settings: { baseURL, apiKey: "none" },
      models: { usual: model, chosen: model, planning: model, "gpt-5": model },
    };
    return {
      update: "disable",
      share: "disabled",
      enabled_providers: ["scripted"],
      model: "scripted/usual",
      // These would look for models on other local ports, and on the web.
      plugins: ["-opencode.provider.*", "-opencode.websearch.*", "-opencode.wellknown"],
      providers: { scripted },
    };
  }

  async open(directory, existing) {
    const { id } = existing ?? (await this.api("/api/session", { location: { directory } })).data;
    const api = async (path, body) => (await this.api(`/api/session/${id}/${path}`, body))?.data;
    const run = async (path, body, as) => {
      if (as) await api("agent", { agent: as.agent });
      if (as?.model) await api("model", { model: { providerID: "scripted", id: as.model, variant: as.variant } });
      await api(path, body);
      await this.api(`/api/experimental/session/${id}/wait`, {});
    };
    return {
      id,
      directory,
      prompt: (text, as) => run("prompt", { text }, as),
      command: (name, text, as) => run("command", { name, text }, as),
      compact: () => run("compact", {}),
      shell: (command) => run("shell", { command }),
      abort: () => api("interrupt", {}),
      fork: async () => this.open(directory, await api("fork", {})),
      sendToBackground: () => api("background", {}),
      move: (to) => run("move", { directory: to }),
      generate: (prompt) => api("generate", { prompt }),
      undo: async (text) => {
        const message = (await api("message")).find((message) => message.text === text);
        await api("revert/stage", { messageID: message.id });
      },
      redo: () => this.fetch(`/api/session/${id}/revert`, { method: "DELETE" }),
      remove: () => this.fetch(`/api/session/${id}`, { method: "DELETE" }),
      isIdle: async () => !(await this.api("/api/session/active")).data[id],
      permission: async () => {
        const [request] = await api("permission");
        const reply = (decision, message) => api(`permission/${request.id}/reply`, { decision, message });
        return request && { name: request.action, reply };
      },
      notices: async () => (await api("context")).flatMap(({ description }) => description ?? []),
    };
  }
}
