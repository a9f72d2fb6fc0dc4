import assert from "node:assert/strict";
import { it } from "node:test";
import { call, FAIL, HANG, say } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const REMINDER = /^Meridian, before you stop/;

export function reminders(stage) {
  const count = ({ messages }) => messages.filter(({ text }) => REMINDER.test(text)).length;
  // Leaves something to be reminded of, even in an agent that cannot edit.
  const lesson = call("task-manager", { taskId: "TASK-001", contextContent: "MEMORY: the proxy strips cookies." });

  it("reminds exactly once of the checks that an edit needs", async () => {
    const session = await stage.open();
    const steps = [stage.opencode.read("docs/auth.md"), stage.opencode.write("src/menu.js", "// menu\n")];
    const { requests, last } = await stage.turn(session, BUILDER, steps);
    assert.deepEqual(requests.map(count), [0, 0, 0, 1]);
    assert.match(last.messages.at(-1).text, /the tests/);
  });

  it("keeps the agent and the model", async () => {
    const { requests, last } = await stage.turn(await stage.open(), PLANNER, [lesson, say("Noted.")]);
    assert.deepEqual(requests.map(count), [0, 0, 1]);
    assert.deepEqual([last.model, last.system, last.tools], ["chosen", requests[0].system, requests[0].tools]);
  });

  it("stays silent after a failure", async () => {
    const session = await stage.open();
    const { requests } = await stage.record(session, [lesson, FAIL], async () => {
      await session.prompt("Go on.", BUILDER);
      await stage.settle();
    });
    assert.deepEqual(requests.map(count), [0, 0]);
  });

  it("stays silent after an abort", async () => {
    const session = await stage.open();
    const { requests } = await stage.record(session, [lesson, HANG], async () => {
      const isHanging = () => stage.model.requests.some((sent) => sent.session === session.id && sent.results.length);
      await Promise.all([
        session.prompt("Go on.", BUILDER),
        until("the second request", isHanging).then(session.abort),
      ]);
      await stage.settle();
    });
    assert.deepEqual(requests.map(count), [0, 0]);
  });
}
