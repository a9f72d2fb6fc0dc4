// What Claude Code and Codex share in the tests: a fresh home, an empty environment, and a model of their own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { BINARY } from "../support/project.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/wait.mjs";
import { Model } from "./model.mjs";

export const PLATFORM = `${process.platform}-${process.arch}`;
export const installed = (path) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

export class HookedHost {
  #terminals = [];
  #path;

  async start(home) {
    this.home = home;
    this.model = await new Model(this.protocol).start();
    const bin = join(home, "bin");
    for (const folder of ["bin", "tmp", "run"]) mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
    symlinkSync(BINARY, join(bin, "meridian-tui"));
    this.#path = join(bin, this.command);
    symlinkSync(this.program, this.#path);
    this.env = {
      HOME: home,
      LANG: "C.UTF-8",
      PATH: `${bin}:/usr/bin:/bin`,
      TMPDIR: join(home, "tmp"),
      XDG_RUNTIME_DIR: join(home, "run"),
      HTTPS_PROXY: this.model.url,
      HTTP_PROXY: this.model.url,
      NO_PROXY: "127.0.0.1",
      ...this.ownEnv(),
    };
    return this;
  }

  /** A host that loses its terminal still writes to its home for a moment. */
  async stop() {
    for (const terminal of this.#terminals) terminal.close();
    this.model.stop();
    const commands = () => execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" });
    await until("the host to exit", () => !commands().includes(this.#path));
  }

  setUp(project) {
    this.trust(project);
    execFileSync(BINARY, ["init", "--host", this.id], { cwd: project.root, env: this.env, stdio: "ignore" });
  }

  /** One prompt without a terminal. Gives all that the model was sent by the end, and what the person is shown. */
  async run(cwd, prompt, steps, args = []) {
    this.model.script(steps);
    const child = spawn(this.program, this.runArgs(prompt, args), {
      cwd,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 120_000,
    });
    const [[status], ...streams] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return { status, output: streams.join("\n"), sent: this.sent() };
  }

  sent(whose = "main") {
    return this.model.requests.findLast((request) => request.whose === whose)?.text ?? "";
  }

  /** As a person starts it. */
  async launch(cwd, args = []) {
    const socket = join(this.home, `tmux-${this.#terminals.length}`);
    const command = [this.#path, ...this.launchArgs, ...args];
    const terminal = new Terminal(socket, command, { cwd, env: this.env, columns: 120, rows: 50 });
    this.#terminals.push(terminal);
    await terminal.shows(this.ready);
    return terminal;
  }

  async say(terminal, message) {
    terminal.type(message);
    await until("the message to be typed", () => terminal.screen().includes(message));
    // Both take an Enter that comes straight after fast typing for part of a paste.
    await sleep(300);
    terminal.press("Enter");
  }

  /** Has the model follow `steps` from `act` on, and gives what it was sent meanwhile. */
  async turn(steps, act) {
    const before = this.sent();
    const from = this.model.requests.length;
    this.model.script(steps);
    await act();
    const progress = () => `the script to end:\n${this.sent().slice(-2000)}\n${this.#terminals.at(-1)?.screen()}`;
    await until(progress, () => this.model.requests.length > from && this.model.isFinished);
    return this.sent().slice(commonStart(before, this.sent()));
  }
}

function commonStart(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return Math.max(0, one.lastIndexOf("\n", length));
}
