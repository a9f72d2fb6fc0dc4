import assert from "node:assert/strict";
import { before, it } from "node:test";
import { call, FAIL, HANG, say } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

export function queue(stage) {
  const start = call("task-manager", { status: "in_progress" });
  let project, session;
  const status = () => project.run("task", "queue");
  const resume = () => project.run("task", "queue", "--resume");
  const item = () => project.run("inbox").find(({ kind }) => kind === "queue_stopped");
  const requests = () => stage.model.requests.filter((sent) => sent.session === session.id && sent.kind === "loop");

  /** Gives the inbox's item, once nothing more can come of the turn. */
  async function stopsAfter(steps, act) {
    const before = requests().length;
    stage.model.script(session.id, steps);
    await act();
    await until("the queue to stop", () => requests().length >= before + steps.length && item());
    project.addTask(`Any change ${before}`);
    await stage.settle();
    assert.equal(requests().length, before + steps.length);
    return item();
  }

  before(async () => {
    project = stage.tappedProject("queued");
    project.write(".meridian/config.yaml", "test_command: test -f passes\n", { flag: "a" });
    for (const title of ["First", "Second"]) project.addTask(title);
    project.commit("Start");
    session = await stage.open(project);
    await stage.turn(session, BUILDER);
  });

  it("stops at a turn that made no progress", async () => {
    const { title } = await stopsAfter([start, say("I would begin by looking.")], () =>
      project.run("task", "queue", "1", "2"),
    );
    assert.match(title, /a turn on TASK-001 changed no file/);
  });

  it("stops at a model error", async () => {
    assert.match((await stopsAfter([FAIL], resume)).title, /the model failed on TASK-001: .*scripted failure/);
  });

  it("pauses at Esc in OpenCode's own interface", async () => {
    const screen = stage.attach(session);
    await screen.shows(/I would begin by looking/);
    const { title } = await stopsAfter([HANG], async () => {
      resume();
      await screen.shows(/esc .*interrupt/);
      screen.press("Escape");
      await screen.shows(/again to interrupt/);
      screen.press("Escape");
    });
    screen.close();
    assert.match(title, /you interrupted the agent on TASK-001/);
    assert.equal(status().state, "paused");
  });

  it("stops at checks that fail after an early close, and goes on once the work is accepted", async () => {
    const close = call("task-manager", { status: "done" });
    const { title } = await stopsAfter([close, stage.opencode.shell("meridian-tui check"), say("Done.")], resume);
    assert.match(title, /TASK-001 was closed with tests failed/);
    const block = call("task-manager", { status: "blocked", contextContent: "Which database?" });
    const blocked = await stopsAfter([start, block, say("I asked.")], () => project.run("task", "accept", "1"));
    assert.match(blocked.title, /TASK-002 is blocked/);
    project.run("task", "queue", "--clear");
    assert.equal(item(), undefined);
  });
}
