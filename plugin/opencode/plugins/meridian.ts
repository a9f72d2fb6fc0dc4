// @ts-nocheck
// Generated from Meridian's plugin/src/, and installed and upgraded by `meridian-tui init`.
// Settings are in .meridian/config.yaml.

// src/child.ts
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
var GRACE_MS = 2e3;
var Child = class {
  #process;
  #closed;
  #listener;
  #waiting = /* @__PURE__ */ new Map();
  #lastId = 0;
  #stderr = "";
  #cause;
  constructor(program, args, listener) {
    this.#listener = listener;
    this.#process = spawn(program, args, { windowsHide: true });
    this.#closed = new Promise((resolve2) => this.#process.on("exit", resolve2).on("error", resolve2));
    this.#process.on("error", (error) => this.kill(error.message));
    this.#process.on("close", (code, signal) => {
      const complaint = this.#stderr.trim().split("\n")[0];
      this.kill(`it ended with ${signal ?? `status ${code}`}${complaint ? ` (${complaint})` : ""}`);
    });
    this.#process.stdin.on("error", () => {
    });
    this.#process.stderr.on("data", (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(0, 300);
    });
    createInterface({ input: this.#process.stdout }).on("line", (line) => this.#receive(line));
  }
  send(message, timeoutMs) {
    if (this.#cause) return Promise.reject(new Error(this.#cause));
    const id = ++this.#lastId;
    const line = `${JSON.stringify({ id, ...message }, wellFormed)}
`;
    const timer = setTimeout(() => this.#expire(id, timeoutMs), timeoutMs);
    return new Promise((resolve2, reject) => {
      this.#waiting.set(id, { resolve: resolve2, reject });
      this.#process.stdin.write(line);
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(id);
    });
  }
  /** Lets the child finish what it was sent. */
  async close() {
    this.#process.stdin.end();
    const timer = setTimeout(() => this.kill("it was closed"), GRACE_MS);
    await this.#closed;
    clearTimeout(timer);
  }
  kill(cause) {
    if (this.#cause) return;
    this.#cause = cause;
    this.#process.kill("SIGKILL");
    this.#listener.onEnd(cause);
    for (const waiting of this.#waiting.values()) waiting.reject(new Error(cause));
  }
  #receive(line) {
    const reply = parse(line);
    if (!reply) return;
    if (reply.event) this.#listener.onEvent(reply.event);
    const [oldest = 0] = this.#waiting.keys();
    const waiting = this.#waiting.get(reply.id ?? oldest);
    if (reply.error) waiting?.reject(new Error(reply.error));
    else if (reply.result) waiting?.resolve(reply.result);
  }
  #expire(id, timeoutMs) {
    const cause = `it did not answer within ${timeoutMs / 1e3} s`;
    const [oldest] = this.#waiting.keys();
    if (id === oldest) this.kill(cause);
    else this.#waiting.get(id)?.reject(new Error(cause));
  }
};
function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return void 0;
  }
}
function wellFormed(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

// src/protocol.ts
var PROTOCOL = 1;
var APPROVAL = { tool: "plan_exit", prefix: "approve " };

// src/bridge.ts
var HOOK_MS = 5e3;
var HELLO_MS = 1e4;
var TOOL_MS = 3e4;
var BACK_OFF_MS = 1e3;
var HEALTHY_MS = 6e4;
var Bridge = class {
  #options;
  #running;
  #binary;
  #failures = 0;
  #retryAt = 0;
  #restart;
  #cause = "";
  #lastFailure = "";
  #told = false;
  #notice;
  constructor(options) {
    this.#options = options;
  }
  /** Starts the child, if it can be started. */
  async hello() {
    try {
      return await this.#start().ready;
    } catch {
      return void 0;
    }
  }
  /** For tools, whose caller must learn that nothing happened. */
  async request(op, input) {
    try {
      return await this.#send(op, input, TOOL_MS);
    } catch (error) {
      throw new Error(`meridian-tui failed: ${messageOf(error)}`);
    }
  }
  /** For hooks, which must never stop OpenCode. */
  async attempt(op, input) {
    try {
      return await this.#send(op, input, HOOK_MS);
    } catch (error) {
      this.#lastFailure = messageOf(error);
      this.#report(this.#lastFailure);
      return void 0;
    }
  }
  get project() {
    return this.#options.project;
  }
  /** The program that was last started. */
  get binary() {
    return this.#binary;
  }
  /** Why the last attempt that had no answer had none. */
  get lastFailure() {
    return this.#lastFailure;
  }
  /** What the user has yet to be told. It is kept until asked for, since at start-up nobody is looking. */
  takeNotice() {
    const notice = this.#notice;
    this.#notice = void 0;
    return notice;
  }
  async close() {
    const running = this.#running;
    this.#running = void 0;
    clearTimeout(this.#restart);
    this.#retryAt = Number.POSITIVE_INFINITY;
    this.#cause = "it was closed";
    await running?.ready.catch(() => {
    });
    await running?.child.close();
  }
  async #send(op, input, timeoutMs) {
    const { child, ready } = this.#start();
    await ready;
    return await child.send({ op, ...input }, timeoutMs);
  }
  #start() {
    if (this.#running) return this.#running;
    if (Date.now() < this.#retryAt) throw new Error(this.#cause);
    try {
      const child = this.#spawn();
      this.#running = { child, ready: this.#greet(child) };
      return this.#running;
    } catch (error) {
      this.#fail(messageOf(error), 0);
      throw error;
    }
  }
  #spawn() {
    const binary = this.#options.binary();
    if (!binary) throw new Error("it was not found");
    this.#binary = binary;
    const started = Date.now();
    return new Child(binary, ["-C", this.#options.project, "bridge"], {
      onEvent: (event) => {
        if (event === "changed" && this.#running) this.#options.watch?.onChanged();
      },
      onEnd: (cause) => {
        if (this.#running) this.#fail(cause, Date.now() - started);
      }
    });
  }
  async #greet(child) {
    try {
      const { directory, home, watch } = this.#options;
      const greeting = { protocol: PROTOCOL, directory, home, events: watch?.events };
      const hello = await child.send({ op: "hello", ...greeting }, HELLO_MS);
      if (!Array.isArray(hello.tools) || !hello.approval) throw new Error("its greeting was not understood");
      this.#options.onHello?.(hello);
      return hello;
    } catch (error) {
      child.kill(messageOf(error));
      throw error;
    }
  }
  #fail(cause, livedMs) {
    if (livedMs >= HEALTHY_MS) {
      this.#failures = 0;
      this.#told = false;
    }
    const waitMs = this.#failures === 0 ? 0 : Math.min(BACK_OFF_MS * 2 ** (this.#failures - 1), HEALTHY_MS);
    this.#failures += 1;
    this.#retryAt = Date.now() + waitMs;
    this.#running = void 0;
    this.#cause = cause;
    this.#report(cause);
    clearTimeout(this.#restart);
    if (this.#options.watch) this.#restart = setTimeout(() => this.#resume(), waitMs).unref();
  }
  async #resume() {
    this.#retryAt = 0;
    await this.hello();
    this.#options.watch?.onChanged();
  }
  #report(cause) {
    if (this.#told) return;
    this.#told = true;
    this.#notice = `meridian-tui failed: ${cause}. Meridian's memory and guardrails are off until it answers again, but a session whose edits were held stays held. If this lasts, install or upgrade meridian-tui, run \`meridian-tui init\` and restart OpenCode.`;
  }
};
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// src/hooks.ts
import { isDeepStrictEqual } from "node:util";

// src/rules.ts
var STRICTNESS = { allow: 0, ask: 1, deny: 2 };
function matches(text, pattern) {
  const source = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".");
  return new RegExp(`^${source.replace(/ \.\*$/, "( .*)?")}$`, "s").test(text);
}
function narrowed(agent, user) {
  const rules = [];
  for (const rule of agent) {
    rules.push(rule);
    if (rule.effect === "deny") continue;
    for (const theirs of user) {
      const effect = STRICTNESS[theirs.effect] > STRICTNESS[rule.effect] ? theirs.effect : rule.effect;
      for (const action of overlap(rule.action, theirs.action)) {
        for (const resource of overlap(rule.resource, theirs.resource)) rules.push({ action, resource, effect });
      }
    }
  }
  return rules;
}
function overlap(left, right) {
  if (left === "*") return [right];
  if (right === "*" || left === right) return [left];
  const patterns = /* @__PURE__ */ new Set();
  for (const one of spellings(left)) {
    for (const other of spellings(right)) {
      for (const pattern of common(one, other, /* @__PURE__ */ new Map())) patterns.add(pattern);
    }
  }
  return [...patterns];
}
function spellings(pattern) {
  return pattern.endsWith(" *") ? [pattern, pattern.slice(0, -2)] : [pattern];
}
function common(left, right, known) {
  if (left === "*") return [right];
  if (right === "*") return [left];
  const key = `${left.length} ${right.length}`;
  const earlier = known.get(key);
  if (earlier) return earlier;
  const first = left.charAt(0);
  const second = right.charAt(0);
  const found = /* @__PURE__ */ new Set();
  const add = (start, restOfLeft, restOfRight) => {
    for (const rest of common(restOfLeft, restOfRight, known)) found.add(`${start}${rest}`.replace("**", "*"));
  };
  if (first === "*" || second === "*") {
    if (left) add(second === "*" ? first : "", left.slice(1), right);
    if (right) add(first === "*" ? second : "", left, right.slice(1));
  } else if (!left || !right) {
    if (left === right) found.add("");
  } else if (first === second || first === "?" || second === "?") {
    add(first === "?" ? second : first, left.slice(1), right.slice(1));
  }
  known.set(key, [...found]);
  return [...found];
}

// src/limits.ts
var REVIEWER = "meridian-review";
function isOwnAgent(agent) {
  return agent.startsWith("meridian-");
}
function agentRules(agent, file, user, names) {
  return narrowed([...limits(agent, names), ...file], user);
}
function reviewerRefusal({ agent, tool, args }) {
  const command = args?.command;
  if (agent !== REVIEWER || !["bash", "shell"].includes(tool) || typeof command !== "string") return void 0;
  const unquoted = command.replace(/\\\n|["'\\]/g, "");
  for (const option of ["--output", "--ext-diff"]) {
    if (unquoted.includes(option) && !command.includes(option)) {
      return `Meridian: ${REVIEWER} may not break up ${option} with quotes or backslashes. Leave the option out.`;
    }
  }
  const rest = command.replace(/[0-9]?>(&[0-9]|\s*\/dev\/null)(?=$|[\s;&|)])/g, "");
  const isOneGitCommand = /^git [^;&|(){}`\n]*$/.test(rest.trim());
  if (tool === "bash" && rest.includes(">") && !isOneGitCommand) {
    return `Meridian: ${REVIEWER} writes no files, so it may use ">" only in a single git command. Run this without it.`;
  }
  return void 0;
}
function limits(agent, { shell, approval }) {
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
      ...forResources("read", "allow", ["*.env.example"])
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
      ...forResources(shell, "deny", ["git *--output*"])
    ];
  }
  return [];
}
function forTools(effect, actions) {
  return actions.map((action) => ({ action, resource: "*", effect }));
}
function forResources(action, effect, resources) {
  return resources.map((resource) => ({ action, resource, effect }));
}

// src/outage.ts
import { readFileSync } from "node:fs";
import { join } from "node:path";
var HELD_TOOLS = ["write", "edit", "patch", "apply_patch", "opencode_session_move"];
function lastKnownRefusal(project, call, cause) {
  const task = HELD_TOOLS.includes(call.tool) ? lastHold(project, call) : void 0;
  if (!task) return void 0;
  return `Meridian: edits are held, because the plan of ${task} was waiting for the user when meridian-tui last answered. It does not answer now: ${cause}. End your turn, and tell the user to repair meridian-tui and decide on the plan.`;
}
function lastHold(project, { session, parent, forked_from = [] }) {
  let state = [session, ...forked_from].map((id) => read(project, id)).find(Boolean) ?? { parent };
  const seen = /* @__PURE__ */ new Set();
  while (!state.last_hold && state.parent && !seen.has(state.parent)) {
    seen.add(state.parent);
    state = read(project, state.parent) ?? {};
  }
  return state.last_hold?.task;
}
function read(project, session) {
  try {
    return JSON.parse(readFileSync(join(project, ".meridian", ".state", "sessions", `${session}.state.json`), "utf8"));
  } catch {
    return void 0;
  }
}

// src/hooks.ts
var MAX_SESSIONS = 200;
var SessionMap = class extends Map {
  set(session, value) {
    this.delete(session);
    const [oldest] = this.keys();
    if (oldest !== void 0 && this.size >= MAX_SESSIONS) this.delete(oldest);
    return super.set(session, value);
  }
};
var Hooks = class {
  #bridge;
  #contexts = new SessionMap();
  #open = /* @__PURE__ */ new Set();
  constructor(bridge) {
    this.#bridge = bridge;
  }
  /** Falls back on the last answer, so that an outage neither loses the block nor spoils the prompt cache. */
  async context(caller) {
    const fresh = await this.#bridge.attempt("context", caller);
    const context = fresh ?? this.#contexts.get(caller.session) ?? {};
    this.#contexts.set(caller.session, context);
    return context;
  }
  /** Throws if the call is refused, which is how both versions block one. */
  async before(reported) {
    const { session, call: id } = reported;
    const script = [...this.#open].find(
      (open2) => open2.call.session === session && open2.call.tool === "execute" && `${id}/`.startsWith(`${open2.id}/`)
    );
    let call = reported;
    if (script) {
      script.innerCalls += 1;
      call = { ...reported, call: `${script.id}/${script.innerCalls}`, nested: true };
    }
    const open = { id, call, innerCalls: 0 };
    this.#open.add(open);
    const answer = await this.#bridge.attempt("before", call);
    const guarded = answer ? answer.refuse : lastKnownRefusal(this.#bridge.project, call, this.#bridge.lastFailure);
    const refuse = guarded ?? reviewerRefusal(call);
    if (!refuse) return;
    await this.#end(open, { error: refuse });
    throw new Error(refuse);
  }
  /** Gives the text to add to the result. Calls that share an id are told apart by their tool and arguments. */
  async after({ session, call: id, tool, args }, outcome) {
    const candidates = this.#withId(session, id);
    const alike = candidates.filter(({ call }) => call.tool === tool);
    const open = alike.find(({ call }) => isDeepStrictEqual(call.args, args)) ?? alike[0] ?? candidates[0];
    return open ? this.#end(open, outcome) : void 0;
  }
  /** For a failure that OpenCode reports by an event, with or without a hook before it. */
  async failed(session, id, error) {
    const innerFirst = this.#withId(session, id).reverse();
    await Promise.all(innerFirst.map((open) => this.#end(open, { error })));
  }
  openCalls() {
    return [...this.#open].map(({ call }) => call);
  }
  #withId(session, id) {
    return [...this.#open].filter((open) => open.call.session === session && open.id === id);
  }
  /** The first report counts. */
  async #end(open, outcome) {
    if (!this.#open.delete(open)) return void 0;
    const result = await this.#bridge.attempt("after", { ...open.call, ...outcome });
    return result?.append ?? void 0;
  }
};
function shellEnv(caller) {
  return { MERIDIAN_AGENT: caller.agent ?? "agent", MERIDIAN_SESSION: caller.session };
}

// src/locate.ts
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, lstatSync, readFileSync as readFileSync2, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join as join2, relative, sep } from "node:path";
var NAME = process.platform === "win32" ? "meridian-tui.exe" : "meridian-tui";
function findProject(directory) {
  if (existsSync(join2(directory, ".meridian"))) return directory;
  const parent = dirname(directory);
  if (parent === directory || existsSync(join2(directory, ".git"))) return void 0;
  return findProject(parent);
}
function findBinary(project, env = process.env) {
  const named = [env.MERIDIAN_BIN, recorded(project)].find((path2) => path2 && isProgram(path2));
  const path = [env.PATH ?? "", join2(env.HOME ?? homedir(), ".cargo", "bin")].join(delimiter);
  return named ?? findOnPath(path) ?? recordedInMainWorktree(project);
}
function recordedInMainWorktree(project) {
  const top = topOf(project);
  const first = top && git(top, ["worktree", "list", "--porcelain"])?.match(/^worktree (.+)/)?.[1];
  const program = first && recorded(join2(first, relative(top, project)));
  return program && isProgram(program) ? program : void 0;
}
function findOnPath(path) {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join2(folder, NAME)).find(isProgram);
}
function recorded(project) {
  try {
    const state = join2(realpathSync(join2(project, ".meridian")), ".state");
    if (!lstatSync(state).isDirectory()) return void 0;
    const tracked = trackedIn(state);
    if (tracked?.includes("")) return void 0;
    for (const name of ["binary.own", "binary"]) {
      const file = join2(state, name);
      if (tracked?.includes(name) || !lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue;
      const program = readFileSync2(file, "utf8").trim();
      if (isAbsolute(program) && (tracked || isInstalledMeridian(program, project))) return program;
    }
    return void 0;
  } catch {
    return void 0;
  }
}
function topOf(folder) {
  if (existsSync(join2(folder, ".git"))) return folder;
  return folder === dirname(folder) ? void 0 : topOf(dirname(folder));
}
function git(top, args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith("GIT_")));
  const options = { cwd: dirname(top), env, encoding: "utf8", timeout: 5e3, windowsHide: true };
  const { status, stdout } = spawnSync("git", ["-C", top, "-c", "core.fsmonitor=false", ...args], options);
  return status === 0 ? stdout : void 0;
}
function trackedIn(folder) {
  const top = topOf(dirname(folder));
  if (!top) return void 0;
  const name = relative(top, folder).replaceAll(sep, "/");
  const files = git(top, ["ls-files", "-z", "--", `:(icase,literal)${name}`])?.split("\0").filter(Boolean);
  return files?.map((file) => file.slice(name.length + 1).toLowerCase());
}
function isInstalledMeridian(program, project) {
  return basename(program) === NAME && !realpathSync(program).startsWith(realpathSync(project) + sep);
}
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

// src/path.ts
import { createHash } from "node:crypto";
import { mkdirSync, realpathSync as realpathSync2, symlinkSync } from "node:fs";
import { homedir as homedir2 } from "node:os";
import { delimiter as delimiter2, dirname as dirname2, isAbsolute as isAbsolute2, join as join3, resolve } from "node:path";
function pathWith(binary, env) {
  const key = "PATH" in env ? "PATH" : Object.keys(env).find((name) => name.toUpperCase() === "PATH");
  const path = key && env[key];
  if (!binary || !key || !path || isSameFile(findOnPath(path), binary)) return {};
  const folder = folderWithOnly(resolve(binary), env);
  const folders = folder ? [folder, path] : [path, dirname2(resolve(binary))];
  return { [key]: folders.join(delimiter2) };
}
function folderWithOnly(binary, env) {
  const { XDG_CACHE_HOME: chosen = "", HOME: home = homedir2() } = env;
  const cache = isAbsolute2(chosen) ? chosen : join3(home, ".cache");
  const folder = join3(cache, "meridian-tui", "path", createHash("sha256").update(binary).digest("hex").slice(0, 16));
  if (!isAbsolute2(folder) || folder.includes(delimiter2)) return void 0;
  const link = join3(folder, NAME);
  try {
    mkdirSync(folder, { recursive: true, mode: 448 });
    symlinkSync(binary, link);
  } catch {
  }
  return isSameFile(link, binary) ? folder : void 0;
}
function isSameFile(left, right) {
  try {
    return left !== void 0 && realpathSync2(left) === realpathSync2(right);
  } catch {
    return false;
  }
}

// src/permissions1.ts
var WITHOUT_PATTERNS = ["todowrite", "question", "webfetch", "websearch", "doom_loop"];
function limitAgents(config, approval) {
  const user = listed(config.permission);
  for (const [name, agent] of Object.entries(config.agent ?? {})) {
    if (!agent || !isOwnAgent(name)) continue;
    agent.permission = tabled(agentRules(name, listed(agent.permission), user, { shell: "bash", approval }));
  }
}
function offerApproval(config, { tool, prefix }) {
  const prompt = `${prefix}*`;
  const forbids = (rules) => table(rules)[prompt] === "deny";
  const isForbidden = forbids(config.permission);
  const withPrompt = (rules) => {
    const others = Object.entries(table(rules)).filter(([name]) => name !== prompt);
    return { ...Object.fromEntries(others), [prompt]: isForbidden || forbids(rules) ? "deny" : "ask" };
  };
  const decided = (rules) => listed(rules).some(({ action }) => matches(tool, action));
  config.permission = withPrompt(config.permission);
  config.agent = { ...config.agent, build: config.agent?.build ?? {} };
  for (const agent of Object.values(config.agent)) {
    if (!agent) continue;
    const offer = agent.mode !== "subagent" && !decided(agent.permission) && !decided(config.permission);
    const rules = withPrompt(agent.permission);
    agent.permission = offer ? { [tool]: "allow", ...rules } : rules;
  }
}
function table(rules) {
  return typeof rules === "string" ? { "*": rules } : { ...rules };
}
function listed(rules) {
  const list = [];
  for (const [action, value] of Object.entries(table(rules))) {
    const effects = typeof value === "string" ? { "*": value } : value;
    for (const [resource, effect] of Object.entries(effects ?? {})) list.push({ action, resource, effect });
  }
  return list;
}
function tabled(rules) {
  const result = {};
  const names = /* @__PURE__ */ new Set();
  for (const { action, resource, effect } of rules) {
    if (!action.includes("*")) {
      names.add(action);
      continue;
    }
    let key = action;
    while (key in result) key = key.replace("*", "**");
    result[key] = { [resource]: effect };
  }
  for (const name of names) {
    const effects = /* @__PURE__ */ new Map();
    for (const { action, resource, effect } of rules) {
      if (!matches(name, action)) continue;
      if (resource === "*") effects.clear();
      effects.delete(resource);
      effects.set(resource, effect);
    }
    const onlyEffect = effects.size === 1 ? effects.get("*") : void 0;
    if (onlyEffect) result[name] = onlyEffect;
    else result[WITHOUT_PATTERNS.includes(name) ? `${name} *` : name] = Object.fromEntries(effects);
  }
  return result;
}

// src/prompts.ts
var GRACE_MS2 = 1e3;
var Prompts = class {
  #bridge;
  #open = /* @__PURE__ */ new Set();
  constructor(bridge) {
    this.#bridge = bridge;
  }
  onAsked(caller, prompt, call) {
    const report = () => {
      open.isReported = true;
      this.#report(caller);
    };
    const open = { caller, prompt, call, timer: setTimeout(report, GRACE_MS2).unref(), isReported: false };
    this.#open.add(open);
  }
  onAnswered(id) {
    this.#close((open) => open.prompt.id === id);
  }
  /** Neither version has an event for every prompt that an abort leaves behind. */
  onCallFailed(session, call) {
    this.#close((open) => open.caller.session === session && open.call === call);
  }
  /** Its turn has ended, or it was deleted. */
  onStopped(session) {
    this.#close((open) => open.caller.session === session);
  }
  /** What an earlier bridge was told ended with it. */
  onRestart() {
    for (const { caller, isReported } of this.#open) if (isReported) this.#report(caller);
  }
  #close(matches2) {
    const closed = [...this.#open].filter(matches2);
    for (const open of closed) {
      clearTimeout(open.timer);
      this.#open.delete(open);
    }
    const reported = closed.find((open) => open.isReported);
    if (reported) this.#report(reported.caller);
  }
  #report({ session, parent }) {
    const waiting = [...this.#open].filter((open) => open.isReported && open.caller.session === session);
    void this.#bridge.attempt("asking", { session, parent, prompts: waiting.map((open) => open.prompt) });
  }
};

// src/prompts1.ts
function followPrompts(event, prompts, callerOf) {
  switch (event.type) {
    case "permission.asked": {
      const { id, sessionID, permission, patterns, metadata, tool } = event.properties;
      const command = typeof metadata?.command === "string" ? metadata.command : void 0;
      prompts.onAsked(callerOf(sessionID), { kind: "permission", id, permission, patterns, command }, tool?.callID);
      break;
    }
    case "question.asked": {
      const { id, sessionID, questions, tool } = event.properties;
      prompts.onAsked(callerOf(sessionID), { kind: "question", id, questions }, tool?.callID);
      break;
    }
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      prompts.onAnswered(event.properties.requestID);
      break;
    case "message.part.updated": {
      const { part } = event.properties;
      if (part.type === "tool" && part.state.status === "error") prompts.onCallFailed(part.sessionID, part.callID);
      break;
    }
    case "session.idle":
      prompts.onStopped(event.properties.sessionID);
      break;
    case "session.deleted":
      prompts.onStopped(event.properties.info.id);
      break;
  }
}

// src/rewinds.ts
import { createHash as createHash2 } from "node:crypto";
import { existsSync as existsSync2, readdirSync, realpathSync as realpathSync3 } from "node:fs";
import { homedir as homedir3 } from "node:os";
import { dirname as dirname3, join as join4 } from "node:path";
var MAX_ERRORS = 3;
var UNDO_FAILED = "/undo may have taken your changes in .meridian/ along. Meridian puts them back once it can, while this OpenCode runs";
var REDO_FAILED = "/redo may have written over your latest changes in .meridian/";
var Rewinds = class {
  #bridge;
  #directory;
  #tell;
  /** Whether a session has an undo to redo. One that is not listed may have, from before OpenCode started. */
  #isUndone = new SessionMap();
  #latest = new SessionMap();
  #unsent = [];
  #queue = Promise.resolve();
  constructor(bridge, directory, tell) {
    this.#bridge = bridge;
    this.#directory = directory;
    this.#tell = tell;
  }
  /** `describe` gives nothing for a session of another project, or an undo that restored no file. */
  onUndone(session, describe) {
    this.#isUndone.set(session, true);
    const mark = {};
    this.#latest.set(session, mark);
    let described;
    const send = async () => {
      described ??= describe();
      const undo = await described;
      if (!undo) return;
      const restored = {};
      for (const { tree, files } of undo.steps) {
        for (const file of files ?? []) restored[file] ??= tree ?? null;
      }
      for (const file of undo.files ?? []) restored[file] ??= null;
      const work_tree = workTree(this.#directory);
      const from = this.#latest.get(session) === mark ? undo.steps[0]?.at ?? undo.from : void 0;
      const report = { snapshot: undo.snapshot, restored, from };
      await this.#bridge.request("undone", { session, repositories: repositories(work_tree), work_tree, ...report });
    };
    this.#inOrder({ session, warning: UNDO_FAILED, send });
  }
  onRedone(session) {
    this.#close(session, "redone");
  }
  /** The session went on from its undo, or was deleted. */
  onKept(session) {
    this.#close(session, "undo_kept");
  }
  /** Whether an undo of the session has been seen, and neither redone nor kept. */
  isUndone(session) {
    return this.#isUndone.get(session) === true;
  }
  /** Tries again what the binary did not answer, and resolves once all that can be is dealt with. */
  done() {
    this.#queue = this.#queue.then(() => this.#send());
    return this.#queue;
  }
  #close(session, op) {
    const wasUndone = this.#isUndone.get(session);
    if (wasUndone === false) return;
    this.#isUndone.set(session, false);
    if (!wasUndone) {
      this.#inOrder({ session, send: () => this.#bridge.attempt(op, { session }) });
      return;
    }
    const warning = op === "redone" ? REDO_FAILED : void 0;
    this.#inOrder({ session, warning, send: () => this.#bridge.request(op, { session }) });
  }
  #inOrder(report) {
    this.#unsent.push(report);
    void this.done();
  }
  /** One that fails waits for the next try, and so do the later ones of its session. */
  async #send() {
    const stuck = /* @__PURE__ */ new Set();
    for (const report of [...this.#unsent]) {
      if (stuck.has(report.session)) continue;
      try {
        await report.send();
        this.#unsent.splice(this.#unsent.indexOf(report), 1);
      } catch (error) {
        stuck.add(report.session);
        if (report.warning) this.#tell(report.session, `${report.warning} (${messageOf(error)})`);
        report.warning = void 0;
        if (await this.#bridge.hello()) report.errors = (report.errors ?? 0) + 1;
        if (report.errors === MAX_ERRORS) this.#unsent.splice(this.#unsent.indexOf(report), 1);
      }
    }
  }
};
function timeOfMessage(id, sessionCreated) {
  const digits = /^msg_([0-9a-f]{9})/.exec(id)?.[1];
  if (!digits) return void 0;
  const now = Date.now();
  const time = now - (now - Number.parseInt(digits, 16)) % 2 ** 36;
  return time >= sessionCreated ? time : void 0;
}
function workTree(directory) {
  let folder = realpathSync3(directory);
  while (!existsSync2(join4(folder, ".git")) && dirname3(folder) !== folder) folder = dirname3(folder);
  return folder;
}
function repositories(workTree2) {
  const root = join4(process.env.XDG_DATA_HOME || join4(homedir3(), ".local", "share"), "opencode", "snapshot");
  const name = createHash2("sha1").update(workTree2).digest("hex");
  return readdirSync(root).map((project) => join4(root, project, name)).filter((repository) => existsSync2(repository));
}

// src/sessions1.ts
async function originOf(client, id) {
  const info = (await client.session.get({ path: { id } }).catch(() => void 0))?.data;
  if (!info || info.parentID) return { parent: info?.parentID };
  const ids = Array.isArray(info.metadata?.meridian) ? info.metadata.meridian : [];
  const origins = ids.filter((other) => other !== id);
  if (ids[0] !== id) {
    const body = { metadata: { ...info.metadata, meridian: [id, ...origins] } };
    await client.session.update({ path: { id }, body }).catch(() => {
    });
  }
  return origins.length > 0 ? { forked_from: origins } : {};
}

// src/tools.ts
var EVENT_LAG_MS = 3e3;
var Tools = class {
  #bridge;
  #prompts = /* @__PURE__ */ new Set();
  #latest = new SessionMap();
  constructor(bridge) {
    this.#bridge = bridge;
  }
  /** Throws on failure, which is how both versions show one to the model. */
  run(caller, tool, args, host) {
    const turn = Promise.allSettled([this.#latest.get(caller.session)]).then(() => this.#run(caller, tool, args, host));
    this.#latest.set(caller.session, turn);
    return turn;
  }
  onAsked(session, permission, id) {
    for (const prompt of this.#prompts) {
      if (!prompt.id && prompt.session === session && prompt.permission === permission) {
        prompt.id = id;
        return;
      }
    }
  }
  /** Closes a prompt that the person has settled elsewhere. A rejection would end the turn, and the bridge ignores this answer. */
  async onChanged() {
    for (const { session, id, host, isApproval } of [...this.#prompts]) {
      if (!id || !isApproval) continue;
      const result = await this.#bridge.attempt("overtaken", { session });
      if (result?.overtaken) await host.reply(id, "once").catch(() => {
      });
    }
  }
  onReplied(id, reply) {
    for (const prompt of this.#prompts) if (prompt.id === id) prompt.settle(reply);
  }
  async #run(caller, tool, args, host) {
    host.signal.throwIfAborted();
    await this.#permit(caller.session, host);
    const first = await this.#bridge.request("tool", { ...caller, tool, args });
    const result = first.ask ? await this.#ask(caller, first.ask, host) : first;
    if (result.failed) throw new Error(result.text ?? "");
    if (result.handover) await host.switchAgent(result.handover);
    return result.text ?? "";
  }
  /** Neither version applies an `ask` rule to a plugin's tool by itself. */
  async #permit(session, host) {
    const prompt = { session, permission: host.tool, host, isApproval: false, settle: () => {
    } };
    this.#prompts.add(prompt);
    try {
      await Promise.race([host.permit(), aborted(host.signal)]);
    } finally {
      this.#prompts.delete(prompt);
      if (host.signal.aborted && prompt.id) await host.reply(prompt.id, "reject").catch(() => {
      });
    }
  }
  async #ask(caller, ask, host) {
    await host.show(ask.show);
    const { reply, refusal } = await this.#raise(caller.session, ask.permission, host);
    const prompted = reply !== void 0;
    const feedback = refusal && prompted ? host.feedback(refusal.error) : void 0;
    const approved = prompted && !refusal;
    const result = await this.#bridge.request("answer", { ...caller, prompted, approved, feedback });
    if (refusal && prompted && !feedback) throw refusal.error;
    return approved ? result : { ...result, failed: true };
  }
  /** `ask` also resolves when a rule allows it unseen, so only OpenCode's events prove that there was a prompt. */
  async #raise(session, permission, host) {
    const prompt = { session, permission, host, isApproval: true, settle: () => {
    } };
    const replied = new Promise((resolve2) => {
      prompt.settle = resolve2;
    });
    this.#prompts.add(prompt);
    let refusal;
    try {
      await Promise.race([host.ask(permission), aborted(host.signal)]);
    } catch (error) {
      refusal = { error };
    }
    if (host.signal.aborted) {
      prompt.settle(void 0);
      if (prompt.id) await host.reply(prompt.id, "reject").catch(() => {
      });
    }
    const timer = setTimeout(() => prompt.settle(void 0), EVENT_LAG_MS);
    const reply = await replied;
    clearTimeout(timer);
    this.#prompts.delete(prompt);
    return { reply, refusal };
  }
};
function aborted(signal) {
  return new Promise((_resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}

// src/waker.ts
var Waker = class {
  #bridge;
  #startTurn;
  #idle = new SessionMap();
  /** The bridge hands out each text once, so one that OpenCode refused waits here for the next try. */
  #owed = new SessionMap();
  constructor(bridge, startTurn) {
    this.#bridge = bridge;
    this.#startTurn = startTurn;
  }
  onBusy(session) {
    this.#idle.delete(session);
  }
  async onDeleted(session) {
    this.#idle.delete(session);
    await this.#bridge.attempt("end", { session });
  }
  /** A turn that was aborted or failed must not start again by itself, so it waits for the next change. */
  async rest(caller, stopped) {
    this.#idle.set(caller.session, caller);
    await this.#bridge.attempt("rest", { ...caller, stopped });
    if (!stopped) await this.#ask(caller.session);
  }
  /** The latest to rest is asked first, so that it gets a task that was sent to no session in particular. */
  onChanged() {
    for (const session of [...this.#idle.keys()].reverse()) void this.#ask(session);
  }
  async deliver(caller, news) {
    const { session } = caller;
    const text = [this.#owed.get(session), news].filter(Boolean).join("\n\n");
    if (!text) return;
    this.#owed.delete(session);
    this.onBusy(session);
    try {
      await this.#startTurn(session, text);
    } catch {
      this.#owed.set(session, [this.#owed.get(session), text].filter(Boolean).join("\n\n"));
      await this.rest(caller, { by: "host" });
    }
  }
  async #ask(session) {
    const caller = this.#idle.get(session);
    if (!caller) return;
    const result = await this.#bridge.attempt("wake", caller);
    await this.deliver(caller, result?.wake);
  }
};

// src/opencode1.ts
var SIDE_PROMPTS = { title: "You are a title generator", compaction: "You are a context summarization agent" };
var APPROVAL_TOOL = hasPlanMode(process.env) ? `meridian_${APPROVAL.tool}` : APPROVAL.tool;
async function server({ client, directory }) {
  const project = findProject(directory);
  return project ? new Adapter(client, project, directory).start() : {};
}
var Adapter = class {
  #client;
  #bridge;
  #hooks;
  #tools;
  #waker;
  #prompts;
  #sessions = new SessionMap();
  #rewinds;
  #busy = new SessionMap();
  /** A turn that fails goes idle before its last message has the error. */
  #errors = new SessionMap();
  #sidePrompts = Object.values(SIDE_PROMPTS);
  #hello;
  constructor(client, project, directory) {
    this.#client = client;
    this.#bridge = new Bridge({
      project,
      directory,
      binary: () => findBinary(project),
      onHello: () => this.#prompts.onRestart(),
      watch: {
        events: "decisions",
        onChanged: () => {
          void this.#rewinds.done();
          this.#waker.onChanged();
          void this.#tools.onChanged();
        }
      }
    });
    this.#hooks = new Hooks(this.#bridge);
    this.#tools = new Tools(this.#bridge);
    this.#prompts = new Prompts(this.#bridge);
    this.#waker = new Waker(this.#bridge, (id, text) => this.#startTurn(id, text));
    this.#rewinds = new Rewinds(this.#bridge, directory, (_id, text) => this.#warn(text));
  }
  async start() {
    this.#hello = await this.#bridge.hello();
    return {
      dispose: () => this.#bridge.close(),
      config: async (config) => this.#configure(config),
      // The plugin types still describe an older set of events.
      event: ({ event }) => this.#onEvent(event).catch(() => {
      }),
      tool: Object.fromEntries((this.#hello?.tools ?? []).map((tool) => [offeredAs(tool.name), this.#define(tool)])),
      "tool.definition": async ({ toolID }, output) => this.#describe(toolID, output),
      "chat.message": (_input, { message, parts }) => this.#onMessage(message, parts),
      "experimental.chat.messages.transform": async (_input, { messages }) => {
        const user = messages.findLast(({ info }) => info.role === "user")?.info;
        if (user?.role === "user") {
          await this.#track(user);
          const { told } = await this.#hooks.context(this.#caller(user.sessionID));
          for (const { call, text } of told ?? []) completeResult(messages, call, text);
        }
        messages.splice(0, messages.length, ...messages.flatMap(withAttachment));
      },
      "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
        if (!sessionID || !this.#sessions.has(sessionID)) return;
        if (this.#sidePrompts.some((prompt) => system[0]?.startsWith(prompt))) return;
        const block = await this.#refresh(sessionID);
        if (block) system[0] = `${system[0] ?? ""}

${block}`;
        this.#notify();
      },
      "experimental.session.compacting": async ({ sessionID }, { context }) => {
        const attach = (await this.#bridge.attempt("compacting", this.#caller(sessionID)))?.attach;
        if (attach) context.push(attach);
      },
      "tool.execute.before": ({ sessionID, callID, tool }, { args }) => this.#hooks.before({ ...this.#caller(sessionID), call: callID, tool, args }),
      "tool.execute.after": async ({ sessionID, callID, tool, args }, output) => {
        const error = tool === "invalid" ? String(args?.error) : void 0;
        const exit = tool === "bash" ? output?.metadata?.exit : void 0;
        const append = await this.#hooks.after({ session: sessionID, call: callID, tool, args }, { error, exit });
        if (append && typeof output?.output === "string") output.output += `

${append}`;
      },
      "shell.env": async ({ sessionID, callID }, { env }) => {
        const call = this.#hooks.openCalls().find((open) => open.session === sessionID && open.call === callID);
        if (call) Object.assign(env, shellEnv(call), pathWith(this.#bridge.binary, { ...process.env, ...env }));
      }
    };
  }
  #configure(config) {
    for (const name of Object.keys(SIDE_PROMPTS)) {
      const prompt = config.agent?.[name]?.prompt;
      if (prompt) this.#sidePrompts.push(prompt);
    }
    limitAgents(config, APPROVAL_TOOL);
    if (this.#hello) offerApproval(config, { ...this.#hello.approval, tool: APPROVAL_TOOL });
  }
  #define({ name, description, schema }) {
    return {
      description,
      // OpenCode takes JSON Schema here, though its types name only Zod.
      args: schema.properties ?? {},
      execute: (args, context) => this.#tools.run(this.#caller(context.sessionID), name, args, this.#host(offeredAs(name), context))
    };
  }
  #describe(offered, output) {
    const tool = this.#hello?.tools.find((candidate) => offeredAs(candidate.name) === offered);
    if (!tool) return;
    const { name } = tool;
    output.jsonSchema = tool.schema;
    const [wording, ...others] = new Set([...this.#busy.values()].map((descriptions) => descriptions?.[name]));
    if (wording && others.length === 0) output.description = wording;
    if (offered !== name) output.description += ` Call this wherever Meridian says ${name}.`;
  }
  #host(tool, { sessionID, abort, ask }) {
    return {
      signal: abort,
      tool,
      permit: () => ask({ permission: tool, patterns: ["*"], always: ["*"], metadata: {} }),
      show: (text) => this.#say(sessionID, { text, ignored: true }),
      // With nothing in `always`, "Allow always" covers this prompt only.
      ask: (permission) => ask({ permission, patterns: ["*"], always: [], metadata: {} }),
      reply: (permissionID, response) => this.#client.postSessionIdPermissionsPermissionId({
        path: { id: sessionID, permissionID },
        body: { response }
      }),
      feedback: (error) => error?.feedback,
      switchAgent: (agent) => this.#say(sessionID, { text: agent, ignored: true, synthetic: true }, agent)
    };
  }
  async #onMessage(message, parts) {
    const { sessionID } = message;
    this.#waker.onBusy(sessionID);
    this.#errors.delete(sessionID);
    await this.#rewinds.done();
    await this.#track(message);
    const texts = parts.filter((part) => part.type === "text");
    if (!texts.some((part) => part.metadata?.meridian)) {
      const text = texts.filter((part) => !part.synthetic).map((part) => part.text).join("\n");
      const attach = (await this.#bridge.attempt("prompt", { ...this.#caller(sessionID), text }))?.attach;
      const last = parts.at(-1);
      if (attach && last) parts.push(attachment(last, attach));
    }
    await this.#refresh(sessionID);
  }
  async #refresh(session) {
    const { system, descriptions } = await this.#hooks.context(this.#caller(session));
    this.#busy.set(session, descriptions);
    return system;
  }
  async #onEvent(event) {
    followPrompts(event, this.#prompts, (session) => this.#caller(session));
    if (event.type === "permission.asked") {
      this.#tools.onAsked(event.properties.sessionID, event.properties.permission, event.properties.id);
    } else if (event.type === "permission.replied") {
      this.#tools.onReplied(event.properties.requestID, event.properties.reply);
    } else if (event.type === "message.part.updated") {
      const { part } = event.properties;
      if (part.type !== "tool" || part.state.status !== "error") return;
      await this.#hooks.failed(part.sessionID, part.callID, part.state.error);
    } else if (event.type === "session.status") {
      if (event.properties.status.type !== "idle") this.#waker.onBusy(event.properties.sessionID);
    } else if (event.type === "session.updated") {
      const { id, revert } = event.properties.info;
      if (revert) this.#rewinds.onUndone(id, () => this.#describeUndo(id, revert));
      else this.#rewinds.onRedone(id);
    } else if (event.type === "message.removed" || event.type === "message.part.removed") {
      this.#rewinds.onKept(event.properties.sessionID);
    } else if (event.type === "session.deleted") {
      const { id } = event.properties.info;
      this.#rewinds.onKept(id);
      this.#busy.delete(id);
      if (this.#sessions.delete(id)) await this.#waker.onDeleted(id);
    } else if (event.type === "session.error") {
      const { sessionID, error } = event.properties;
      if (sessionID && error) this.#errors.set(sessionID, stoppedBy(error));
    } else if (event.type === "session.idle") {
      await this.#onIdle(event.properties.sessionID);
    }
  }
  async #describeUndo(id, { messageID, partID, snapshot }) {
    if (!snapshot) return void 0;
    const { data } = await this.#client.session.messages({ path: { id }, throwOnError: true });
    const steps = [];
    let isUndone = false;
    for (const { info, parts } of data) {
      if (!partID && info.id === messageID) isUndone = true;
      if (isUndone && info.role === "assistant") steps.push({ at: info.time.created });
      for (const part of parts) {
        if (isUndone && part.type === "patch") {
          steps.push({ at: info.time.created, tree: part.hash, files: part.files });
        }
        if (part.id === partID) isUndone = true;
      }
    }
    return { snapshot, steps };
  }
  async #onIdle(id) {
    this.#busy.delete(id);
    if (!this.#sessions.has(id) || this.#caller(id).parent) return;
    const page = await this.#client.session.messages({ path: { id }, query: { limit: 1 } }).catch(() => void 0);
    const { stopped, reply } = ending(page?.data?.at(-1));
    if (reply !== void 0) {
      const result = await this.#bridge.attempt("idle", { ...this.#caller(id), reply });
      if (result?.remind) return this.#waker.deliver(this.#caller(id), result.remind);
    }
    if (!this.#busy.has(id)) await this.#waker.rest(this.#caller(id), stopped && (this.#errors.get(id) ?? stopped));
  }
  #startTurn(id, text) {
    const body = this.#body(id, { text, synthetic: true });
    return this.#client.session.promptAsync({ path: { id }, body, throwOnError: true });
  }
  /** Adds a message without starting a turn. `ignored` hides it from the model, `synthetic` from the person. */
  #say(id, part, agent) {
    const body = { ...this.#body(id, part), noReply: true };
    if (agent) body.agent = agent;
    return this.#client.session.prompt({ path: { id }, body, throwOnError: true });
  }
  /** A message that names no agent and model would run as `build` on the default model. */
  #body(id, part) {
    const { agent, model, system } = this.#sessions.get(id)?.turn ?? {};
    const parts = [{ type: "text", metadata: { meridian: "message" }, ...part }];
    return { agent, model, system, variant: model?.variant, parts };
  }
  async #track(message) {
    const id = message.sessionID;
    const origin = this.#sessions.get(id)?.origin ?? await originOf(this.#client, id);
    this.#sessions.set(id, { turn: message, origin });
  }
  #caller(session) {
    const known = this.#sessions.get(session);
    return { session, agent: known?.turn.agent, ...known?.origin };
  }
  #notify() {
    const message = this.#bridge.takeNotice();
    if (message) this.#warn(message);
  }
  #warn(message) {
    if (process.argv.includes("run")) process.stderr.write(`${message}
`);
    void Promise.allSettled([
      this.#client.tui.showToast({ body: { title: "Meridian", message, variant: "warning", duration: 15e3 } }),
      this.#client.app.log({ body: { service: "meridian", level: "warn", message } })
    ]);
  }
};
function hasPlanMode(env) {
  const flag = env.OPENCODE_EXPERIMENTAL_PLAN_MODE ?? env.OPENCODE_EXPERIMENTAL ?? "";
  return /^(true|yes|on|1|y)$/i.test(flag) && (env.OPENCODE_CLIENT ?? "cli") === "cli";
}
function offeredAs(tool) {
  return tool === APPROVAL.tool ? APPROVAL_TOOL : tool;
}
function completeResult(messages, call, text) {
  const part = messages.flatMap(({ parts }) => parts).findLast((part2) => part2.type === "tool" && part2.callID === call);
  if (part?.type !== "tool" || part.state.status !== "completed" || part.state.output.includes(text)) return;
  part.state.output += `

${text}`;
}
function stoppedBy({ name, data }) {
  return name === "MessageAbortedError" ? { by: "person" } : { by: "error", message: String(data?.message ?? name) };
}
function ending(last) {
  if (last?.info.role !== "assistant") return { stopped: { by: "host" } };
  const { error, summary, finish, time } = last.info;
  if (error) return { stopped: stoppedBy(error) };
  if (finish === "tool-calls" || !(finish || time.completed)) return { stopped: { by: "host" } };
  if (summary || !finish) return {};
  const texts = last.parts.filter((part) => part.type === "text");
  return { reply: texts.map((part) => part.text).join("\n") };
}
function attachment({ id, sessionID, messageID }, text) {
  const hidden = { synthetic: true, ignored: true, metadata: { meridian: "attachment" } };
  return { id: `${id}m`, sessionID, messageID, type: "text", text, ...hidden };
}
function withAttachment(message) {
  const part = message.parts.find((part2) => part2.type === "text" && part2.metadata?.meridian === "attachment");
  if (part?.type !== "text") return [message];
  return [message, { info: { ...message.info, id: `${message.info.id}m` }, parts: [{ ...part, ignored: false }] }];
}

// src/opencode2.ts
import { homedir as homedir4 } from "node:os";

// src/background2.ts
var BackgroundCommands = class {
  #bridge;
  #running = new SessionMap();
  /** A quick command can end before its call has. */
  #recentExits = new SessionMap();
  constructor(bridge) {
    this.#bridge = bridge;
  }
  /** Once the bridge has heard that the call has ended. */
  follow(shell, call) {
    this.#running.set(shell, call);
    this.#report(shell);
  }
  onExited({ id, status, exit }) {
    this.#recentExits.set(id, status === "exited" ? { exit } : { error: status });
    this.#report(id);
  }
  /** A later report would list the session as running again. */
  onDeleted(session) {
    for (const [shell, call] of this.#running) if (call.session === session) this.#running.delete(shell);
  }
  #report(shell) {
    const call = this.#running.get(shell);
    const outcome = this.#recentExits.get(shell);
    if (!call || !outcome) return;
    this.#running.delete(shell);
    void this.#bridge.attempt("exited", { ...call, ...outcome });
  }
};

// src/permissions2.ts
import { isDeepStrictEqual as isDeepStrictEqual2 } from "node:util";
var PLAIN_AGENT = "compaction";
async function applyPermissions(ctx, { tool, prefix }) {
  const prompt = `${prefix}*`;
  await ctx.agent.transform((agents) => {
    const user = [...(agents.get(PLAIN_AGENT) ?? agents.get("build"))?.permissions ?? []];
    for (const { id } of agents.list()) {
      agents.update(id, ({ permissions }) => {
        const isForbidden = permissions.findLast(({ action }) => action === prompt)?.effect === "deny";
        if (isOwnAgent(id)) {
          permissions.push(...agentRules(id, without(permissions, user), user, { shell: "shell", approval: tool }));
        }
        permissions.push({ action: prompt, resource: "*", effect: isForbidden ? "deny" : "ask" });
      });
    }
  });
  await ctx.permission.hook("evaluate", (event) => {
    if (event.action.startsWith(prefix)) event.effect = "ask";
  });
}
function without(all, shared) {
  const rest = [...all];
  for (const rule of shared) {
    const index = rest.findIndex((other) => isDeepStrictEqual2({ ...other }, { ...rule }));
    if (index >= 0) rest.splice(index, 1);
  }
  return rest;
}

// src/prompts2.ts
function permissionPrompt(request, openCalls) {
  const { id, sessionID, action, resources, source } = request;
  const shell = openCalls.find(
    ({ session, call, tool }) => session === sessionID && call === source?.id && tool === "shell"
  );
  const command = shell?.args?.command;
  const prompt = { kind: "permission", id, permission: action, patterns: resources };
  return typeof command === "string" ? { ...prompt, command } : prompt;
}
function questionPrompt({ id, title, fields }) {
  const questions = fields.map((field) => ({
    question: field.description || field.title || title,
    options: field.options ?? []
  }));
  return { kind: "question", id, questions };
}

// src/requests2.ts
var SHOWN = "<meridian-notice/>";
function amend(request, { system, descriptions, told }) {
  request.messages = request.messages.filter(({ content: [part] }) => part?.type !== "text" || part.text !== SHOWN);
  if (system) {
    const last = request.system.pop();
    request.system.push(last ? { ...last, text: `${last.text}

${system}` } : { type: "text", text: system });
  }
  for (const [name, description] of Object.entries(descriptions ?? {})) {
    const tool = request.tools[name];
    if (tool) request.tools[name] = { ...tool, description };
  }
  for (const { call, text } of told ?? []) {
    const index = request.messages.findLastIndex(
      ({ content: content2 }) => content2.some((part) => part.type === "tool-result" && part.id === call)
    );
    const message = request.messages[index];
    if (message?.role !== "tool") continue;
    const content = message.content.map((part) => part.id === call ? withText(part, text) : part);
    request.messages[index] = { ...message, content };
  }
}
function addLast(request, text) {
  request.messages.push({ role: "user", content: [{ type: "text", text }] });
}
function withText(part, text) {
  const { result } = part;
  if (result.type === "content") {
    if (result.value.some((item) => item.type === "text" && item.text.includes(text))) return part;
    return { ...part, result: { type: "content", value: [...result.value, { type: "text", text }] } };
  }
  const value = typeof result.value === "string" ? result.value : JSON.stringify(result.value);
  if (value.includes(text)) return part;
  return { ...part, result: { type: result.type === "error" ? "error" : "text", value: `${value}

${text}` } };
}

// src/opencode2.ts
var NOBODY_TO_ASK = "non-interactive run cannot ask the user";
var RECENT_SESSIONS = 20;
var START_MS = 12e4;
var EVENTS = [
  "form.cancelled",
  "form.created",
  "form.replied",
  "permission.asked",
  "permission.replied",
  "session.deleted",
  "session.execution.failed",
  "session.execution.interrupted",
  "session.execution.started",
  "session.execution.succeeded",
  "session.revert.cleared",
  "session.revert.committed",
  "session.revert.staged",
  "session.tool.failed",
  "shell.exited"
];
async function setup(ctx) {
  if (!ctx.tool?.transform) return void 0;
  const project = findProject(ctx.location.directory);
  return project ? new Adapter2(ctx, project).start() : void 0;
}
var Adapter2 = class {
  #ctx;
  #bridge;
  #hooks;
  #tools;
  #waker;
  #prompts;
  #background;
  #rewinds;
  /** A message would make an undo final, so these wait for the session's next prompt. */
  #warnings = new SessionMap();
  /** What goes with the prompt that follows an undo. */
  #afterUndo = new SessionMap();
  #callers = new SessionMap();
  #hello;
  #permissions;
  constructor(ctx, project) {
    this.#ctx = ctx;
    this.#bridge = new Bridge({
      project,
      directory: ctx.location.directory,
      home: homedir4(),
      binary: () => findBinary(project),
      onHello: (hello) => this.#onHello(hello),
      watch: {
        events: "decisions",
        onChanged: () => {
          void this.#rewinds.done();
          this.#waker.onChanged();
          void this.#tools.onChanged();
        }
      }
    });
    this.#hooks = new Hooks(this.#bridge);
    this.#tools = new Tools(this.#bridge);
    this.#prompts = new Prompts(this.#bridge);
    this.#background = new BackgroundCommands(this.#bridge);
    this.#waker = new Waker(
      this.#bridge,
      (sessionID, text) => ctx.session.synthetic({ sessionID, text, description: "Woken by Meridian" })
    );
    this.#rewinds = new Rewinds(this.#bridge, ctx.location.directory, (id, text) => this.#warnings.set(id, text));
  }
  async start() {
    await this.#bridge.hello();
    await this.#registerTools();
    await this.#hookSessions();
    await this.#hookCalls();
    const events = new AbortController();
    this.#listen(events.signal).catch(() => {
    });
    this.#catchUpAtStart().catch(() => {
    });
    return () => {
      events.abort();
      return this.#bridge.close();
    };
  }
  #onHello(hello) {
    const changed = JSON.stringify(hello) !== JSON.stringify(this.#hello);
    this.#hello = hello;
    this.#prompts.onRestart();
    if (changed && this.#callers.size > 0) this.#ctx.tool.reload().catch(() => {
    });
  }
  async #registerTools() {
    await this.#ctx.tool.transform((tools) => {
      for (const { name, description, schema } of this.#hello?.tools ?? []) {
        const execute = async (args, context) => {
          const caller = await this.#caller(context.sessionID, context.agent);
          return { content: await this.#tools.run(caller, name, args, this.#host(name, context)) };
        };
        tools.add({ name, description, input: unchecked(schema), options: { codemode: false }, execute });
      }
    });
  }
  /** Before anything that the rules bear on. */
  #applyPermissions() {
    this.#permissions ??= applyPermissions(this.#ctx, this.#hello?.approval ?? APPROVAL);
    return this.#permissions;
  }
  async #hookSessions() {
    const { session } = this.#ctx;
    await session.hook("prompt", async ({ sessionID, prompt }) => {
      this.#waker.onBusy(sessionID);
      await this.#applyPermissions();
      const info = await session.get({ sessionID }).catch(() => {
      });
      if (info) this.#catchUp(info);
      await this.#rewinds.done();
      const caller = await this.#caller(sessionID);
      const text = (await this.#bridge.attempt("prompt", { ...caller, text: prompt.text }))?.attach;
      if (info?.revert) this.#afterUndo.set(sessionID, text);
      else await this.#attach(sessionID, text);
    });
    await session.hook("context", (request) => this.#prepare(request));
    await session.hook("generate", (request) => this.#prepare(request));
    await session.hook("compaction", async (request) => {
      await this.#prepare(request);
      const caller = await this.#caller(request.sessionID, request.agent);
      const text = (await this.#bridge.attempt("compacting", caller))?.attach;
      if (text) addLast(request, text);
    });
    await session.hook("experimental.idle", async ({ sessionID, background }) => {
      if (!background.some((job) => job.sessionID === sessionID)) await this.#onIdle(sessionID).catch(() => {
      });
    });
  }
  async #attach(sessionID, text) {
    if (text) await this.#ctx.session.synthetic({ sessionID, text, resume: false }).catch(() => {
    });
    await this.#notify(sessionID);
  }
  /** An undo or redo may be what made OpenCode load this plugin, too late for its event. */
  async #catchUpAtStart() {
    const { data } = await this.#ctx.session.list({ directory: this.#ctx.location.directory, limit: RECENT_SESSIONS });
    for (const info of data) {
      const isRecent = Date.now() - new Date(info.time.updated).getTime() < START_MS;
      if (isRecent || !info.revert) this.#catchUp(info);
    }
  }
  #catchUp({ id, revert }) {
    if (!revert) this.#rewinds.onRedone(id);
    else if (!this.#rewinds.isUndone(id)) this.#rewinds.onUndone(id, () => this.#describeUndo(id, revert));
  }
  /** Every request that repeats the conversation begins alike, so that the provider's cache serves them all. */
  async #prepare(request) {
    amend(request, await this.#hooks.context(await this.#caller(request.sessionID, request.agent)));
    await this.#applyTemperature(request);
  }
  async #hookCalls() {
    await this.#ctx.tool.hook("execute.before", async ({ sessionID, agent, id, tool, input }) => {
      await this.#applyPermissions();
      await this.#hooks.before({ ...await this.#caller(sessionID, agent), call: id, tool, args: input });
      await this.#notify(sessionID);
    });
    await this.#ctx.tool.hook("execute.after", async (event) => {
      const outcome = event.status === "error" ? failure(event.error) : success(event.tool, event.result);
      const call = { session: event.sessionID, call: event.id, tool: event.tool, args: event.input };
      const text = await this.#hooks.after(call, outcome);
      if (event.status !== "completed") return;
      if (outcome.running) this.#background.follow(event.result.metadata?.shellID, call);
      if (text) event.result = extend(event.result, text);
    });
    await this.#ctx.shell.hook("create.before", ({ command, env }) => {
      const shells = this.#hooks.openCalls().filter(({ tool }) => tool === "shell");
      const call = shells.find(({ args }) => args?.command === command) ?? shells[0];
      if (call) Object.assign(env, shellEnv(call), pathWith(this.#bridge.binary, env));
    });
  }
  /** Events come from every project on the server; those that match no known session, call or prompt are dropped. */
  async #listen(signal) {
    for await (const { type, data, location } of this.#ctx.event.subscribe({ signal, types: EVENTS })) {
      switch (type) {
        case "permission.asked":
          this.#tools.onAsked(data.sessionID, data.action, data.id);
          this.#onAsked(data.sessionID, permissionPrompt(data, this.#hooks.openCalls()), data.source?.id, location);
          break;
        case "form.created":
          this.#onAsked(data.form.sessionID, questionPrompt(data.form), data.form.metadata?.tool?.id, location);
          break;
        case "form.replied":
        case "form.cancelled":
          this.#prompts.onAnswered(data.id);
          break;
        case "shell.exited":
          this.#background.onExited(data);
          break;
        case "permission.replied":
          this.#tools.onReplied(data.requestID, data.reply);
          this.#prompts.onAnswered(data.requestID);
          break;
        case "session.tool.failed":
          void this.#hooks.failed(data.sessionID, data.id, failure(data.error).error);
          this.#prompts.onCallFailed(data.sessionID, data.id);
          break;
        case "session.revert.staged":
          this.#rewinds.onUndone(data.sessionID, () => this.#describeUndo(data.sessionID, data.revert));
          break;
        case "session.revert.cleared":
          this.#rewinds.onRedone(data.sessionID);
          break;
        case "session.revert.committed":
          this.#onUndoKept(data.sessionID);
          break;
        case "session.deleted":
          this.#rewinds.onKept(data.sessionID);
          this.#prompts.onStopped(data.sessionID);
          this.#background.onDeleted(data.sessionID);
          if (this.#callers.delete(data.sessionID)) void this.#waker.onDeleted(data.sessionID);
          break;
        case "session.execution.started":
          this.#waker.onBusy(data.sessionID);
          break;
        case "session.execution.succeeded":
          this.#onEnd(data.sessionID);
          break;
        case "session.execution.failed":
          this.#onEnd(data.sessionID, { by: "error", message: data.error.message });
          break;
        case "session.execution.interrupted":
          this.#onEnd(data.sessionID, { by: data.reason === "user" ? "person" : "host" });
          break;
      }
    }
  }
  async #describeUndo(sessionID, { messageID, snapshot, files }) {
    const info = await this.#ctx.session.get({ sessionID });
    if (!snapshot || info.location.directory !== this.#ctx.location.directory) return void 0;
    const messages = await this.#ctx.session.context({ sessionID });
    const start = messages.findIndex(({ id }) => id === messageID);
    const replies = start < 0 ? [] : messages.slice(start + 1).filter((message) => message.type === "assistant");
    const steps = replies.map((reply) => ({
      at: new Date(reply.time.created).getTime(),
      tree: reply.snapshot?.start,
      files: reply.snapshot?.start ? reply.snapshot.files : []
    }));
    const from = start < 0 ? timeOfMessage(messageID, new Date(info.time.created).getTime()) : void 0;
    return { snapshot, steps, files: files?.map(({ file }) => file), from };
  }
  #onUndoKept(session) {
    this.#rewinds.onKept(session);
    if (!this.#afterUndo.has(session)) return;
    void this.#attach(session, this.#afterUndo.get(session));
    this.#afterUndo.delete(session);
  }
  /** A session that has moved to another folder is still known here. */
  #onAsked(session, prompt, call, location) {
    const caller = this.#callers.get(session);
    const isElsewhere = location && location.directory !== this.#ctx.location.directory;
    if (caller && !isElsewhere) this.#prompts.onAsked(caller, prompt, call);
  }
  #onEnd(session, stopped) {
    this.#prompts.onStopped(session);
    const caller = this.#callers.get(session);
    if (caller && !caller.parent) void this.#waker.rest(caller, stopped);
  }
  #host(tool, { sessionID, agent, messageID, id, signal }) {
    const { session, permission } = this.#ctx;
    const source = { type: "tool", messageID, id };
    return {
      signal,
      tool,
      permit: () => permission.assert({ sessionID, agent, action: tool, resources: ["*"], save: ["*"], source }),
      show: (text) => this.#tell(sessionID, text),
      ask: (action) => permission.assert({ sessionID, agent, action, resources: ["*"], source }),
      reply: (requestID, decision) => permission.reply({ sessionID, requestID, decision }),
      feedback: (error) => messageOf(error).includes(NOBODY_TO_ASK) ? void 0 : messageOf(error) || void 0,
      switchAgent: (next) => session.switchAgent({ sessionID, agent: next })
    };
  }
  /** OpenCode 2.2 reads `temperature` from an agent's file but never sends it. Other agents are not ours to alter. */
  async #applyTemperature({ agent, options }) {
    if (!isOwnAgent(agent)) return;
    const info = await this.#ctx.agent.get({ agentID: agent }).catch(() => {
    });
    const temperature = info?.data.request.body.temperature;
    if (typeof temperature === "number") options.temperature ??= temperature;
  }
  async #onIdle(sessionID) {
    const last = (await this.#ctx.session.context({ sessionID })).findLast((message) => message.type === "assistant");
    const reply = (last?.content ?? []).filter((part) => part.type === "text").map((part) => part.text).join("\n");
    const text = (await this.#bridge.attempt("idle", { ...await this.#caller(sessionID), reply }))?.remind;
    if (text) await this.#ctx.session.synthetic({ sessionID, text, description: "Meridian reminder" });
  }
  /** Not every hook is told the agent, and none the parent. */
  async #caller(session, agent) {
    const known = this.#callers.get(session);
    const info = known && agent ? void 0 : await this.#ctx.session.get({ sessionID: session }).catch(() => {
    });
    const caller = {
      session,
      agent: agent ?? info?.agent ?? known?.agent,
      parent: info?.parentID ?? known?.parent,
      forked_from: known?.forked_from ?? await this.#origins(info?.fork?.sessionID)
    };
    this.#callers.set(session, caller);
    return caller;
  }
  /** The whole line, since a fork may be forked again before the bridge has heard of it. */
  async #origins(sessionID) {
    if (!sessionID) return void 0;
    const info = await this.#ctx.session.get({ sessionID }).catch(() => {
    });
    return [sessionID, ...await this.#origins(info?.fork?.sessionID) ?? []];
  }
  /** Only called when a request to the model is certain to follow, since a waiting message would cause one. */
  async #notify(sessionID) {
    const notices = [this.#bridge.takeNotice(), this.#warnings.get(sessionID)];
    this.#warnings.delete(sessionID);
    for (const notice of notices) {
      if (notice) await this.#tell(sessionID, notice).catch(() => {
      });
    }
  }
  /** The server has no toasts. A message's description is shown, and `amend` keeps the message from the model. */
  #tell(sessionID, text) {
    return this.#ctx.session.synthetic({ sessionID, text: SHOWN, description: text, resume: false });
  }
};
function unchecked(schema) {
  const jsonSchema = { input: () => schema, output: () => schema };
  return {
    "~standard": { version: 1, vendor: "meridian", validate: (value) => ({ value }), jsonSchema }
  };
}
function failure({ message }) {
  return { error: message || "rejected" };
}
function success(tool, { metadata }) {
  if (tool !== "shell") return {};
  if (metadata?.status === "running") return { running: true };
  return { exit: metadata?.timeout === true ? null : metadata?.exit };
}
function extend(result, text) {
  const { content = [] } = result;
  return {
    ...result,
    content: typeof content === "string" ? `${content}

${text}` : [...content, { type: "text", text }]
  };
}

// src/server.ts
var server_default = { id: "meridian", server, setup };
export {
  server_default as default
};
