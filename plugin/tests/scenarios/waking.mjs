import assert from "node:assert/strict";
import { before, it } from "node:test";
import { call, FAIL, HANG } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

export function waking(stage) {
  let project;
  before(() => {
    project = stage.tappedProject("waking");
  });

  const running = (session) => project.run("sessions").find(({ id }) => id === session.id);
  const sent = (session, name) => project.exchanges(session.id).filter(({ op, reply }) => op === name && reply);
  const sendBack = (id, note) => () => project.run("plan", "reject", id, "--note", note);
  const mentions = ({ messages }, words) =>
    messages.filter(({ role, text }) => role === "user" && text.includes(words)).length;

  async function submit(title, as, steps = []) {
    const session = await stage.open(project);
    const plan = call("task-manager", { title, planContent: "- [ ] Count attempts in src/limit.js\n" });
    const { results, last } = await stage.turn(session, as, [plan, ...steps]);
    return { session, id: results[0].match(/TASK-\d+/)[0], last };
  }

  it("keeps a task for the next session when none runs", async () => {
    const id = project.addTask("Rotate the keys");
    project.run("task", "send", id);
    const first = await stage.open(project);
    const second = await stage.open(project);
    const active = new RegExp(`# Active task\n${id}`);
    assert.match((await stage.turn(first, BUILDER)).requests[0].system, active);
    assert.doesNotMatch((await stage.turn(second, BUILDER)).last.system, active);
  });

  it("wakes the session that a task is sent to, and no other", async () => {
    const chosen = await stage.open(project);
    const other = await stage.open(project);
    for (const session of [chosen, other]) await stage.turn(session, BUILDER);
    const id = project.addTask("Index the orders");
    const from = stage.model.requests.length;
    const { requests } = await stage.turn(chosen, BUILDER, [], () =>
      project.run("task", "send", id, "--session", chosen.id),
    );
    assert.match(requests[0].messages.at(-1).text, new RegExp(id));
    assert.match(requests[0].system, new RegExp(`# Active task\n${id}`));
    assert.deepEqual(new Set(stage.model.requests.slice(from).map(({ session }) => session)), new Set([chosen.id]));
    assert.equal(running(chosen).task, id);
  });

  for (const as of [BUILDER, PLANNER]) {
    it(`wakes ${as.agent} with the note on its plan, and keeps its agent, model and variant`, async () => {
      const title = `Limit logins for ${as.agent}`;
      const { session, id, last } = await submit(title, { ...as, variant: "deep" }, [stage.opencode.write("a.js", "")]);
      const { agent, task, held_by, busy } = running(session);
      assert.deepEqual([agent, task, held_by, busy], [as.agent, id, id, false]);

      const { requests } = await stage.turn(session, as, [], sendBack(id, "Count by account."));
      assert.equal(requests.length, 1);
      const [woken] = requests;
      assert.match(woken.messages.at(-1).text, new RegExp(`${id}.*Count by account\\.`, "s"));
      assert.deepEqual([woken.model, woken.effort, woken.tools], ["chosen", "high", last.tools]);
      assert.equal(running(session).agent, as.agent);
    });
  }

  it("wakes nobody for a change that concerns no session", async () => {
    const { session } = await submit("Left alone", BUILDER);
    const asked = sent(session, "wake").length;
    const requests = stage.model.requests.length;
    project.addTask("Unrelated");
    await until("the plugin to ask", () => sent(session, "wake").length > asked);
    await stage.settle();
    assert.deepEqual(
      stage.model.requests.slice(requests).filter((request) => project.exchanges(request.session).length > 0),
      [],
    );
  });

  it("leaves a busy session alone, and after an abort waits for the next change", async () => {
    const { session, id } = await submit("Interrupted", BUILDER);
    const asked = sent(session, "wake").length;
    const rested = sent(session, "rest").length;
    const from = stage.model.requests.length;
    await stage.record(session, [HANG], async () => {
      const prompted = session.prompt("Go on.", BUILDER);
      await until("the request", () =>
        stage.model.requests.slice(from).some((request) => request.session === session.id),
      );
      assert.equal(running(session).busy, true);
      const witness = await stage.open(project);
      await stage.turn(witness, BUILDER);
      const heard = sent(witness, "wake").length;
      sendBack(id, "Use a bucket.")();
      await until("the change to reach the plugin", () => sent(witness, "wake").length > heard);
      await Promise.all([prompted, session.abort()]);
      await until("the session to rest", () => sent(session, "rest").length > rested);
      await stage.settle();
    });
    assert.deepEqual([sent(session, "wake").length, running(session).busy], [asked, false]);

    const { last } = await stage.turn(session, BUILDER, [], () => project.addTask("Anything else"));
    assert.equal(mentions(last, "Use a bucket."), 1);
  });

  for (const [name, steps, act] of [
    ["a failure", [FAIL], (session) => session.prompt("Go on.", BUILDER)],
    ["a manual compaction", [], (session) => session.compact()],
  ]) {
    it(`can wake a session after ${name}`, async () => {
      const { session, id } = await submit(`Rest after ${name}`, BUILDER);
      const rested = sent(session, "rest").length;
      await stage.record(session, steps, () => act(session));
      await until("the session to rest", () => sent(session, "rest").length > rested);
      assert.equal(running(session).busy, false);
      const { last } = await stage.turn(session, BUILDER, [], sendBack(id, "Smaller steps."));
      assert.deepEqual([mentions(last, "Smaller steps."), last.model], [1, "chosen"]);
    });
  }

  it("drops a session that is deleted", async () => {
    const session = await stage.open(project);
    await stage.turn(session, BUILDER);
    assert.ok(running(session));
    await session.remove();
    await until("the session to drop off", () => !running(session));
    const asked = sent(session, "wake").length;
    const { session: other, id } = await submit("Outlive", BUILDER);
    await stage.turn(other, BUILDER, [], sendBack(id, "Again."));
    assert.deepEqual([sent(session, "wake").length, running(session)], [asked, undefined]);
  });

  it("still lists and wakes an idle session after the bridge was killed", async () => {
    const alone = stage.newProject("revived");
    const session = await stage.open(alone);
    const plan = call("task-manager", { title: "Survive", planContent: "- [ ] Do it\n" });
    await stage.record(session, [plan], () => session.prompt("Go on.", BUILDER));
    const isListed = () => alone.run("sessions").some(({ id, busy }) => id === session.id && !busy);
    await until("the session to rest", isListed);
    const [pid] = alone.bridges();
    process.kill(pid, "SIGKILL");
    await until("another bridge", () => alone.bridges().some((other) => other !== pid));
    await until("the session to be listed again", isListed);
    alone.run("plan", "reject", "TASK-001", "--note", "Say how.");
    await until("the note", () => stage.model.requests.some((request) => mentions(request, "Say how.")));
  });
}
