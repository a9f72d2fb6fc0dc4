/** @jsxImportSource @opentui/solid */
// @ts-nocheck
// Generated from Meridian's plugin/src/, and installed and upgraded by `meridian-tui init`.
// Settings are in .meridian/config.yaml.

// src/sidebar2.tsx
import { createRoot, Show as Show2 } from "solid-js";

// src/locate.ts
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";
var NAME = process.platform === "win32" ? "meridian-tui.exe" : "meridian-tui";
function findProject(directory) {
  if (existsSync(join(directory, ".meridian"))) return directory;
  const parent = dirname(directory);
  if (parent === directory || existsSync(join(directory, ".git"))) return void 0;
  return findProject(parent);
}
function findBinary(project, env = process.env) {
  const named = [env.MERIDIAN_BIN, recorded(project)].find((path2) => path2 && isProgram(path2));
  const path = [env.PATH ?? "", join(env.HOME ?? homedir(), ".cargo", "bin")].join(delimiter);
  return named ?? findOnPath(path) ?? recordedInMainWorktree(project);
}
function recordedInMainWorktree(project) {
  const top = topOf(project);
  const first = top && git(top, ["worktree", "list", "--porcelain"])?.match(/^worktree (.+)/)?.[1];
  const program = first && recorded(join(first, relative(top, project)));
  return program && isProgram(program) ? program : void 0;
}
function findOnPath(path) {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, NAME)).find(isProgram);
}
function recorded(project) {
  try {
    const state = join(realpathSync(join(project, ".meridian")), ".state");
    if (!lstatSync(state).isDirectory()) return void 0;
    const tracked = trackedIn(state);
    if (tracked?.includes("")) return void 0;
    for (const name of ["binary.own", "binary"]) {
      const file = join(state, name);
      if (tracked?.includes(name) || !lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue;
      const program = readFileSync(file, "utf8").trim();
      if (isAbsolute(program) && (tracked || isInstalledMeridian(program, project))) return program;
    }
    return void 0;
  } catch {
    return void 0;
  }
}
function topOf(folder) {
  if (existsSync(join(folder, ".git"))) return folder;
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

// src/sidebar.tsx
import { createEffect, createSignal, Index, Show } from "solid-js";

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
    this.#closed = new Promise((resolve) => this.#process.on("exit", resolve).on("error", resolve));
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
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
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

// src/sidebar.tsx
var PICK = { id: "meridian.pick", slash: "pick", group: "Meridian" };
var Sidebar = class {
  /** The picker's label in the palette, unknown until the bridge has answered. */
  command;
  #bridge;
  #screen;
  #changes;
  constructor(project, screen2) {
    const [changes, setChanges] = createSignal(0);
    const [command, setCommand] = createSignal();
    const onChanged = async () => {
      setChanges((count) => count + 1);
      if (command()) return;
      const panel = await this.#bridge.attempt("panel", {});
      setCommand(panel?.picker.command);
    };
    this.command = command;
    this.#screen = screen2;
    this.#changes = changes;
    this.#bridge = new Bridge({
      project,
      directory: project,
      binary: () => findBinary(project),
      watch: { events: "all", onChanged }
    });
    void onChanged();
  }
  /** Empty while the bridge is down, which the server plugin reports. */
  view(session) {
    const [panel, setPanel] = createSignal();
    createEffect(() => {
      this.#changes();
      void this.#bridge.attempt("panel", { session: session() }).then(setPanel);
    });
    return <box>
        <Show when={panel()}>
          <text fg={this.#screen.color("normal")}>
            <b>{panel()?.title}</b>
          </text>
          <Index each={panel()?.lines}>
            {(line) => <text fg={this.#screen.color(line().tone)}>{plain(line().text)}</text>}
          </Index>
        </Show>
      </box>;
  }
  /** OpenCode never closes a session, so only its screen shows that the person has gone on to another. */
  follow(shown) {
    createEffect((previous) => {
      const session = shown();
      if (session === previous) return session;
      if (previous) void this.#bridge.attempt("shown", { session: previous, isShown: false });
      if (session) void this.#bridge.attempt("shown", { session, isShown: true });
      return session;
    });
  }
  async pick(session) {
    try {
      const { title, options, empty } = (await this.#bridge.request("panel", { session })).picker;
      if (options.length === 0) return this.#screen.toast(empty, "info");
      const task = await this.#screen.select(
        title,
        options.map(({ title: title2, value, description }) => ({
          title: plain(title2),
          value,
          description: plain(description)
        }))
      );
      if (task === void 0) return;
      const { text } = await this.#bridge.request("choose", { session, task });
      this.#screen.toast(plain(text), "success");
    } catch (error) {
      this.#screen.toast(plain(messageOf(error)), "error");
    }
  }
  close() {
    return this.#bridge.close();
  }
};
function plain(text) {
  return text.replace(/\p{Cc}+/gu, " ");
}

// src/sidebar2.tsx
function setup(ctx) {
  const { directory } = ctx.location ?? ctx.data.location.default();
  const project = findProject(directory);
  if (!project) return void 0;
  const sidebar = new Sidebar(project, screen(ctx));
  const isOurs = (session) => findProject(ctx.data.session.get(session)?.location.directory ?? directory) === project;
  const shown = () => {
    const route = ctx.ui.router.current();
    return route.type === "session" ? ctx.data.session.root(route.sessionID) : void 0;
  };
  ctx.ui.slot({
    append: "sidebar.content",
    render: (props) => <Show2 when={isOurs(props.sessionID)}>{sidebar.view(() => ctx.data.session.root(props.sessionID))}</Show2>
  });
  ctx.keymap.layer(() => {
    const title = sidebar.command();
    const session = shown();
    if (!title || session && !isOurs(session)) return { mode: "global", commands: [] };
    const command = { id: PICK.id, title, group: PICK.group, slash: { name: PICK.slash } };
    return { mode: "global", commands: [{ ...command, palette: true, run: () => sidebar.pick(session) }] };
  });
  const stopFollowing = createRoot((dispose) => {
    sidebar.follow(() => {
      const session = shown();
      return session && isOurs(session) ? session : void 0;
    });
    return dispose;
  });
  return () => {
    stopFollowing();
    return sidebar.close();
  };
}
function screen(ctx) {
  return {
    color: (tone) => {
      const { base, muted, feedback } = ctx.theme.text;
      return tone === "muted" ? muted : feedback[tone]?.base ?? base;
    },
    toast: (message, variant) => ctx.ui.toast.show({ message, variant }),
    select: (title, options) => ctx.ui.dialog.select({ title, options })
  };
}
var sidebar2_default = { id: "meridian.sidebar", setup };
export {
  sidebar2_default as default
};
