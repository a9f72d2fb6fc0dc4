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
  #otherServers = [];

  constructor(opencode) {
    this.opencode = opencode;
  }

  async start(env) {
    this.folder = scratch();
    this.project = this.tappedProject("shop");
    await this.model.start();
    await this.opencode.start(join(this.folder, "home"), this.model, env);
  }

  async stop() {
    for (const terminal of this.#terminals) terminal.close();
    for (const server of [this.opencode, ...this.#otherServers]) await server.kill();
    this.model.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Another OpenCode of the same version, with a home of its own, which can be killed alone. */
  startAnother() {
    const server = new this.opencode.constructor();
    this.#otherServers.push(server);
    return server.start(join(this.folder, `home-${this.#otherServers.length}`), this.model);
  }

  newProject(name, main) {
    return new Project(join(this.folder, name), main);
  }

  /** One that `turn` can be used in. */
  tappedProject(name) {
    const project = this.newProject(name);
    project.tapBridge();
    return project;
  }

  async open(project = this.project) {
    return { ...(await this.opencode.open(project.root)), project };
  }

  dashboard(project = this.project, size = {}) {
    return this.#terminal([BINARY], { cwd: project.root, env: project.env, ...size });
  }

  /** OpenCode's own interface, on a session of the server. */
  attach(session, size = {}) {
    const command = [this.opencode.program, ...this.opencode.attachArgs(session)];
    return this.#terminal(command, { cwd: session.directory, env: this.opencode.env, ...size });
  }

  /** OpenCode as a person starts it, with a server of its own, on its home screen. */
  launch(project, size = {}) {
    const command = [this.opencode.program, ...this.opencode.launchArgs];
    return this.#terminal(command, { cwd: project.root, env: this.opencode.env, ...size });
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

  /** A turn that ends well. OpenCode returns before the plugin has done with it, so this waits for its last `wake`. */
  turn(session, as, steps = [], act = () => session.prompt("Go on.", as)) {
    return this.record(session, steps, async () => {
      const from = session.project.exchanges(session.id).length;
      await act();
      await until("the turn to end", () => {
        const since = session.project.exchanges(session.id).slice(from);
        const ended = since.findLastIndex(({ op }) => op === "idle");
        const rested = since.findLastIndex(({ op }) => op === "rest");
        const answers = since
          .slice(rested + 1)
          .map(({ op, reply }) => op === "wake" && reply?.result && !reply.result.wake);
        return ended >= 0 && rested > ended && answers.length > 0 && answers.every(Boolean);
      });
      await until("the session to be idle", session.isIdle);
    });
  }

  /** Whatever the plugin was about to do has happened by the end of a whole turn elsewhere. */
  async settle() {
    await this.turn(await this.open(), BUILDER);
  }

  #terminal(command, options) {
    const socket = join(this.folder, `tmux-${this.#terminals.length}`);
    this.#terminals.push(new Terminal(socket, command, options));
    return this.#terminals.at(-1);
  }
}
