// OpenCode 1's experimental plan mode, which needs a server of its own.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { call } from "./support/model.mjs";
import { OpenCode1 } from "./support/opencode.mjs";
import { PLANNER, Stage } from "./support/stage.mjs";
import { until } from "./support/wait.mjs";

describe("OpenCode 1 in plan mode", () => {
  const stage = new Stage(new OpenCode1());
  before(() => stage.start({ OPENCODE_EXPERIMENTAL_PLAN_MODE: "1" }));
  after(() => stage.stop());

  it("leaves the plan agent its own plan_exit", async () => {
    const session = await stage.open();
    const as = { agent: "plan", model: "chosen" };
    const { results, last } = await stage.turn(session, as, [call("plan_exit")], async () => {
      const asked = session.prompt("Plan it.", as);
      await (await until("OpenCode's question", session.question)).reply("Yes");
      await asked;
    });
    assert.match(results[0], /User approved switching to build agent/);
    assert.match(last.text, /you can now edit files/);
  });

  it("asks for approval of a task's plan under another name", async () => {
    const session = await stage.open();
    const steps = [call("task-manager", { title: "Log in", planContent: "- [ ] Do it" }), call("meridian_plan_exit")];
    const { requests, last } = await stage.turn(session, PLANNER, steps, async () => {
      const asked = session.prompt("Plan it.", PLANNER);
      await (await until("the permission prompt", session.permission)).reply("once");
      await asked;
    });
    assert.match(requests[0].tools.meridian_plan_exit.description, /wherever Meridian says plan_exit/);
    assert.deepEqual([stage.project.run("task", "list")[0].plan, "write" in last.tools], ["approved", true]);
  });
});
