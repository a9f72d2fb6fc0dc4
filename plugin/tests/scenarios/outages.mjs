import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BINARY } from "../support/project.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

export function outages(stage) {
  const { opencode } = stage;
  const turn = (session, steps = []) => stage.record(session, steps, () => session.prompt("Go on.", BUILDER));
  const warnings = async (session) => (await session.notices()).filter((text) => text.includes("meridian-tui"));

  async function killBridge(project) {
    const [pid, ...others] = project.bridges();
    assert.deepEqual(others, []);
    process.kill(pid, "SIGKILL");
    await until("the bridge to end", () => !project.bridges().includes(pid));
  }

  it("keeps OpenCode working without the binary, says so once, and finds it later", async () => {
    const project = stage.newProject("missing");
    project.useBinary(join(stage.folder, "absent"));
    const session = await stage.open(project);
    const { last } = await turn(session, [opencode.write("a.txt", "a")]);
    await turn(session, [opencode.write("b.txt", "b")]);
    assert.equal(project.read("a.txt") + project.read("b.txt"), "ab");
    assert.doesNotMatch(last.system, /<meridian>/);

    project.useBinary(BINARY);
    await until("the block", async () => (await turn(session)).last.system.includes("<meridian>"));
    if (opencode.reloadsTools) await until("the tools", async () => "task-list" in (await turn(session)).last.tools);
    assert.deepEqual(
      (await warnings(session)).map((text) => /not found/.test(text)),
      [true],
    );
  });

  it("restarts a killed binary, and keeps the last block while it cannot", async () => {
    const project = stage.newProject("killed");
    const link = join(stage.folder, "link");
    symlinkSync(BINARY, link);
    project.useBinary(link);
    const session = await stage.open(project);
    const first = await turn(session);
    assert.match(first.last.system, /<meridian>/);

    await killBridge(project);
    const add = call("memory_add", { title: "Ports", content: "The API listens on 8080." });
    // A turn may begin before the plugin has heard of the death.
    await turn(session);
    assert.match((await turn(session, [add])).results[0], /mem-0001/);

    rmSync(link);
    await killBridge(project);
    const { last, results } = await turn(session, [add, opencode.write("c.txt", "c")]);
    assert.match(results[0], /meridian-tui failed/);
    assert.equal(project.read("c.txt"), "c");
    assert.equal(last.system, first.last.system);
    assert.deepEqual(
      (await warnings(session)).map((text) => /SIGKILL/.test(text)),
      [true],
    );
  });

  it("works in `opencode run` from a subfolder, and leaves no process", async () => {
    const project = stage.newProject("once");
    project.write("src/main.js", "");
    stage.model.scriptNext([opencode.write("../.meridian/config.yaml", ""), opencode.shell("exit 7")]);
    assert.equal((await opencode.run(join(project.root, "src"), "Go on.")).status, 0);
    const calls = project.audit().filter((line) => line.session);
    assert.deepEqual(
      calls.map((line) => line.blocked ?? line.exit_code),
      [true, 7],
    );
    await until("the bridge to end", () => project.bridges().length === 0);
  });

  it("takes the rejection that `opencode run` gives by itself for no decision", async () => {
    const project = stage.newProject("unattended");
    stage.model.scriptNext([call("task-manager", { title: "Log in", planContent: "- [ ] Do it" }), call("plan_exit")]);
    await opencode.run(project.root, "Go on.");
    assert.equal(project.planState("TASK-001"), "submitted");
  });

  it("leaves no process and no listed session when OpenCode is killed", async () => {
    assert.notDeepEqual(stage.project.run("sessions"), []);
    assert.notDeepEqual(stage.project.bridges(), []);
    await opencode.kill();
    await until("the bridge to end", () => stage.project.bridges().length === 0);
    assert.deepEqual(stage.project.run("sessions"), []);
  });
}
