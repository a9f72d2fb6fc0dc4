import assert from "node:assert/strict";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BINARY } from "../support/project.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

export function approval(stage) {
  async function submit(title, as = PLANNER) {
    const session = await stage.open();
    const planContent = "- [ ] Count attempts in src/limit.js\n- [ ] Answer 429 in src/routes.js\n";
    const { results } = await stage.turn(session, as, [call("task-manager", { title, planContent })]);
    const [id] = results[0].match(/TASK-\d+/);
    const decisions = () => stage.project.lines(`.meridian/tasks/${id}/${id}-approvals.jsonl`);
    return { session, id, decisions };
  }

  async function answer(session, as, decide) {
    const prompted = until("the permission prompt", session.permission).then(decide);
    await Promise.all([session.prompt("Ask me.", as), prompted]);
  }

  it("shows the plan, names the task, and hands over to build on the same model", async () => {
    const { session, id, decisions } = await submit("Limit logins");
    const screen = stage.attach(session);
    await screen.shows(/Done\./);
    const { requests } = await stage.turn(session, PLANNER, [call("plan_exit")], async () => {
      const asked = session.prompt("Ask me.", PLANNER);
      await screen.shows(new RegExp(`Count attempts.*Answer 429.*approve ${id}: Limit logins.*Allow once`, "s"));
      assert.equal(stage.project.planState(id), "submitted");
      screen.press("Enter");
      await asked;
    });
    await screen.shows(/┃ +Build · /);
    screen.close();

    assert.equal(stage.project.planState(id), "approved");
    assert.equal(decisions().at(-1).via, "opencode-prompt");
    const turns = requests.map(({ model, tools }) => [model, "write" in tools]);
    assert.deepEqual(turns, [
      ["chosen", false],
      ["chosen", true],
    ]);
    assert.deepEqual(
      requests[1].messages.filter(({ role, text }) => role === "user" && /Plan for|notice/.test(text)),
      [],
    );
  });

  it("sends the plan back with the person's words", async () => {
    const { session, id, decisions } = await submit("Limit resets");
    const reject = () => answer(session, PLANNER, (prompt) => prompt.reply("reject", "Count by account."));
    const { results, last } = await stage.turn(session, PLANNER, [call("plan_exit")], reject);
    assert.match(results[0], /Count by account\./);
    assert.ok(!("write" in last.tools));
    assert.equal(stage.project.planState(id), "changes_requested");
    assert.equal(decisions().at(-1).note, "Count by account.");
  });

  for (const [name, decide, prompted] of [
    ["a bare rejection", (prompt) => prompt.reply("reject"), true],
    ["an abort", (_prompt, session) => session.abort(), false],
  ]) {
    it(`ends the turn and decides nothing on ${name}`, async () => {
      const { session, id } = await submit(`Survive ${name}`);
      const { requests } = await stage.record(session, [call("plan_exit")], async () => {
        await answer(session, PLANNER, (prompt) => decide(prompt, session));
        await stage.settle();
      });
      assert.equal(requests.length, 1);
      const sent = await until("the answer", () =>
        stage.project.exchanges(session.id).find(({ op }) => op === "answer"),
      );
      assert.deepEqual([sent.prompted, sent.approved], [prompted, false]);
      assert.equal(await session.permission(), undefined);
      assert.equal(stage.project.planState(id), "submitted");
    });
  }

  for (const [command, state, canWrite] of [
    ["approve", "approved", true],
    ["reject", "changes_requested", false],
  ]) {
    it(`closes the prompt when the person says ${command} elsewhere`, async () => {
      const { session, id, decisions } = await submit(`Overtaken by ${command}`);
      const decide = () =>
        answer(session, PLANNER, () => stage.project.run("plan", command, id, "--note", "Be brief."));
      const { results, last } = await stage.turn(session, PLANNER, [call("plan_exit")], decide);
      assert.match(results[0], /Be brief\./);
      assert.deepEqual(
        [stage.project.planState(id), decisions().at(-1).via, "write" in last.tools],
        [state, "cli", canWrite],
      );
    });
  }

  it("lets the person approve with a `!command` of their own", async () => {
    const { session, id } = await submit("Approved from the prompt line");
    await session.shell(`"${BINARY}" plan approve ${id}`);
    await until("the approval", () => stage.project.planState(id) === "approved");
    const decision = stage.project.audit().findLast((line) => line.task === id);
    assert.equal(decision.agent, "person");
  });

  for (const as of [BUILDER, { agent: "cautious", model: "chosen" }]) {
    it(`asks the person when ${as.agent} calls, though no rule of its own says so`, async () => {
      const { session, id } = await submit(`Asked by ${as.agent}`, as);
      const allow = () => answer(session, as, (prompt) => prompt.reply("once"));
      const { last } = await stage.turn(session, as, [call("plan_exit")], allow);
      assert.equal(stage.project.planState(id), "approved");
      assert.deepEqual([last.model, "write" in last.tools], ["chosen", true]);
    });
  }
}
