// A throw-away project that `meridian-tui init` has set up.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

if (!process.env.MERIDIAN_BIN) throw new Error("set MERIDIAN_BIN to a built meridian-tui, or use tests/run");
export const BINARY = resolve(process.env.MERIDIAN_BIN);

export const scratch = () => realpathSync(mkdtempSync(join(tmpdir(), "meridian-")));

export class Project {
  #taps = new Set();

  /** With `main`, it is a new worktree of that project, on a branch that is named as its folder is. */
  constructor(root, main) {
    this.root = root;
    this.tap = `${root}-tap`;
    this.env = { HOME: dirname(root), PATH: process.env.PATH, LANG: "C.UTF-8" };
    if (main) {
      main.git("worktree", "add", "--quiet", root);
    } else {
      execFileSync("git", ["init", "--quiet", "--initial-branch=main", root], { env: this.env });
      this.run("init");
    }
    // Spares OpenCode 1 an npm install that cannot succeed here. Indented, so that `init` does not take it for its own.
    const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
    this.write(".opencode/package-lock.json", JSON.stringify(lock, null, 2));
    mkdirSync(join(root, ".opencode", "node_modules"), { recursive: true });
  }

  /** Runs a command as the person. */
  run(...args) {
    return JSON.parse(execFileSync(BINARY, ["--json", ...args], { cwd: this.root, env: this.env, encoding: "utf8" }));
  }

  git(...args) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...identity, ...args], { cwd: this.root, env: this.env, encoding: "utf8" });
  }

  commit(message) {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", message);
  }

  /** Gives its id. */
  addTask(title) {
    this.run("task", "add", title);
    return this.run("task", "list").find((task) => task.title === title).id;
  }

  planState(id) {
    return this.run("task", "list").find((task) => task.id === id).plan;
  }

  has(path) {
    return existsSync(resolve(this.root, path));
  }

  read(path) {
    return readFileSync(resolve(this.root, path), "utf8");
  }

  writtenAt(path) {
    return statSync(resolve(this.root, path)).mtimeMs;
  }

  write(path, text, options) {
    mkdirSync(dirname(resolve(this.root, path)), { recursive: true });
    writeFileSync(resolve(this.root, path), text, options);
  }

  /** The complete lines of a JSON Lines file, which may still be growing. */
  lines(path) {
    const lines = this.has(path) ? this.read(path).split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  audit() {
    return this.lines(".meridian/audit.jsonl");
  }

  addMemories(count) {
    const topics = ["billing", "search", "deploy", "email", "cache", "schema", "queue"];
    const lines = Array.from({ length: count }, (_, index) => {
      const topic = topics[index % topics.length];
      const summary = `Lesson ${index} on ${topic}: retry with a new key, since the provider drops repeated requests.`;
      const id = `mem-${String(index + 1).padStart(4, "0")}`;
      const timestamp = new Date(Date.now() - (count - index) * 3_600_000).toISOString();
      return `${JSON.stringify({ id, timestamp, summary, tags: [topic], links: [] })}\n`;
    });
    this.write(".meridian/memory.jsonl", lines.join(""));
  }

  useBinary(path) {
    this.write(".meridian/.state/binary", path);
  }

  /** Copies what passes between the plugin and the binary, so that a test can tell when a turn is really over. */
  tapBridge() {
    const script = `#!/bin/sh
[ "$3" = bridge ] || exec "${BINARY}" "$@"
cd "$(dirname "$0")"
tee $$.requests | "${BINARY}" "$@" | tee $$.replies
`;
    this.write(join(this.tap, "bridge"), script, { mode: 0o755 });
    this.useBinary(join(this.tap, "bridge"));
  }

  /** Those of the server plugin, in order. A sidebar has a bridge of its own. */
  exchanges(session) {
    for (const name of readdirSync(this.tap)) if (name.endsWith(".requests")) this.#taps.add(name);
    const all = [...this.#taps].flatMap((name) => {
      const requests = this.lines(join(this.tap, name));
      if (requests[0]?.events !== "decisions") return [];
      const replies = this.lines(join(this.tap, name.replace("requests", "replies"))).filter(({ event }) => !event);
      return requests.map((request, index) => ({ ...request, reply: replies[index] }));
    });
    return all.filter((request) => !session || request.session === session);
  }

  /** The ids of the bridges that run for this project, without the taps around them. */
  bridges() {
    const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
    return processes
      .filter((line) => line.endsWith(` -C ${this.root} bridge`) && !line.includes(this.tap))
      .map((line) => Number.parseInt(line, 10));
  }
}
