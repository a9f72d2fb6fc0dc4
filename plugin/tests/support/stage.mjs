// One OpenCode server, its model and a project, shared by the tests of a suite.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Model } from "./model.mjs";
import { BINARY, Project, scratch } from "./project.mjs";
import { Terminal } from "./terminal.mjs";
import { until } from "./wait.mjs";

export const PLANNER = { agent: "meridian-plan", model: "chosen" };
export const BUILDER = { agent: "build", model: "chosen" };

export class Stage {
  model = new Model();
  #terminals = [];

  constructor(opencode) {
    this.opencode = opencode;
  }

  async start() {
    this.folder = scratch();
    this.project = this.newProject("shop");
    this.project.tapBridge();
    await this.model.start();
    await this.opencode.start(join(this.folder, "home"), this.model);
  }

  async stop() {
    for (const terminal of this.#terminals) terminal.close();
    await this.opencode.kill();
    this.model.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  newProject(name) {
    return new Project(join(this.folder, name));
  }

  open(project = this.project) {
    return this.opencode.open(project.root);
  }

  dashboard() {
    return this.#terminal([BINARY], this.project.env);
  }

  /** OpenCode's own interface, on a session of the server. */
  attach(session) {
    return this.#terminal([this.opencode.program, ...this.opencode.attachArgs(session)], this.opencode.env);
  }

  /** Has the model follow `steps` while `act` runs, and gives the requests of the session's agent loop. */
  async record(session, steps, act) {
    const from = this.model.requests.length;
    this.model.script(session.id, steps);
    await act();
    const requests = this.model.requests
      .slice(from)
      .filter((sent) => sent.session === session.id && sent.kind === "loop");
    const last = requests.at(-1);
    const calls = steps.filter((step) => step.tool).length;
    return { requests, last, results: calls ? last?.results.slice(-calls) : [] };
  }

  /** A turn that ends well. OpenCode 1 returns before the plugin has asked for a reminder, so this waits for that. */
  turn(session, as, steps = [], act = () => session.prompt("Go on.", as)) {
    return this.record(session, steps, async () => {
      const from = this.project.exchanges(session.id).length;
      await act();
      const isOver = ({ op, reply }) => op === "idle" && reply?.result && !reply.result.remind;
      await until("the turn to end", () => this.project.exchanges(session.id).slice(from).some(isOver));
      await until("the session to be idle", session.isIdle);
    });
  }

  /** Whatever the plugin was about to do has happened by the end of a whole turn elsewhere. */
  async settle() {
    await this.turn(await this.open(), BUILDER);
  }

  #terminal(command, env) {
    const socket = join(this.folder, `tmux-${this.#terminals.length}`);
    this.#terminals.push(new Terminal(socket, command, { cwd: this.project.root, env }));
    return this.#terminals.at(-1);
  }
}
