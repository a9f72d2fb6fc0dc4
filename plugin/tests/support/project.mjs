// A throw-away project that `meridian-tui init` has set up.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

if (!process.env.MERIDIAN_BIN) throw new Error("set MERIDIAN_BIN to a built meridian-tui, or use tests/run");
export const BINARY = resolve(process.env.MERIDIAN_BIN);

export const scratch = () => realpathSync(mkdtempSync(join(tmpdir(), "meridian-")));

export class Project {
  constructor(root) {
    this.root = root;
    this.env = { HOME: dirname(root), PATH: process.env.PATH, LANG: "C.UTF-8" };
    execFileSync("git", ["init", "--quiet", "--initial-branch=main", root], { env: this.env });
    this.run("init");
  }

  /** Runs a command as the person. */
  run(...args) {
    return JSON.parse(execFileSync(BINARY, ["--json", ...args], { cwd: this.root, env: this.env, encoding: "utf8" }));
  }

  planState(id) {
    return this.run("task", "list").find((task) => task.id === id).plan;
  }

  has(path) {
    return existsSync(join(this.root, path));
  }

  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  write(path, text, options) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text, options);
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
    const script = `#!/bin/sh\ncd "$(dirname "$0")"\ntee -a requests | "${BINARY}" "$@" | tee -a replies\n`;
    this.write("../tap/bridge", script, { mode: 0o755 });
    this.useBinary(resolve(this.root, "../tap/bridge"));
  }

  exchanges(session) {
    const replies = this.lines("../tap/replies");
    const all = this.lines("../tap/requests").map((request, index) => ({ ...request, reply: replies[index] }));
    return all.filter((request) => !session || request.session === session);
  }

  /** The ids of the bridges that run for this project. */
  bridges() {
    const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
    return processes
      .filter((line) => line.endsWith(` -C ${this.root} bridge`))
      .map((line) => Number.parseInt(line, 10));
  }
}
