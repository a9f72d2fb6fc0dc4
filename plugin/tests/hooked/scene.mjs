// A throw-away project that is set up for a host, and trusted by it.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Project, scratch } from "../support/project.mjs";
import { until } from "../support/wait.mjs";

export class Scene {
  #projects = 0;

  constructor(host) {
    this.host = host;
  }

  async start() {
    this.folder = scratch();
    await this.host.start(join(this.folder, "home"));
  }

  async stop() {
    await this.host.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  newProject() {
    const project = new Project(join(this.folder, `project-${++this.#projects}`));
    project.write("src/limit.py", "TRIES = 3\n");
    project.write(".meridian/config.yaml", "test_command: grep -x 'TRIES = 5' src/limit.py\n", { flag: "a" });
    this.host.setUp(project);
    project.commit("Start");
    return project;
  }
}

export function hasSessions(project, ...states) {
  const seen = () => project.run("sessions").map(({ busy, held_by }) => (held_by ? "held" : busy ? "working" : "idle"));
  return until(
    () => `sessions that are ${states}, not ${seen()}`,
    () => seen().join() === states.join(),
  );
}

export const isIdle = (project) =>
  until("every session to be idle", () => project.run("sessions").every(({ busy }) => !busy));
