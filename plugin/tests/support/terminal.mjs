// A program in a tmux server of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { until } from "./wait.mjs";

export class Terminal {
  #socket;

  constructor(socket, command, { cwd, env, columns = 100, rows = 40 }) {
    this.#socket = socket;
    const size = ["-x", String(columns), "-y", String(rows)];
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const clean = ["env", "-i", "TERM=xterm-256color", ...variables, ...command];
    this.#tmux("-u", "-f", "/dev/null", "new-session", "-d", ...size, "-c", cwd, ...clean);
  }

  screen() {
    return this.#tmux("capture-pane", "-p");
  }

  shows(pattern) {
    return until(
      () => `${pattern} on the screen:\n${this.screen()}`,
      () => pattern.test(this.screen()),
    );
  }

  lacks(pattern) {
    return until(
      () => `${pattern} to leave the screen:\n${this.screen()}`,
      () => !pattern.test(this.screen()),
    );
  }

  type(text) {
    this.#tmux("send-keys", "-l", text);
  }

  press(...keys) {
    this.#tmux("send-keys", ...keys);
  }

  close() {
    spawnSync("tmux", ["-S", this.#socket, "kill-server"]);
  }

  #tmux(...args) {
    return execFileSync("tmux", ["-S", this.#socket, ...args], { encoding: "utf8" });
  }
}
