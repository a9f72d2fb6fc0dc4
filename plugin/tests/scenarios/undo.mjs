import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { renameSync } from "node:fs";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const PLAN = "- [ ] Count attempts\n- [ ] Answer 429\n";
const remember = (summary) => call("memory_add", { title: summary, content: summary });

export function undo(stage) {
  const { opencode } = stage;

  /** A session in a project of its own, in which agents edit without reading first. */
  async function begin(name) {
    const project = stage.tappedProject(name);
    project.write(".meridian/config.yaml", "review_gate: false\n");
    return { project, session: await stage.open(project) };
  }

  const say = (session, text, steps) => stage.turn(session, BUILDER, steps, () => session.prompt(text, BUILDER));
  // An approval wakes the session, and that turn must not take the next one's steps.
  const approve = (session) => stage.turn(session, BUILDER, [], () => session.project.run("plan", "approve", "1"));
  const summaries = (project) =>
    project
      .run("memory", "list")
      .map(({ summary }) => summary)
      .sort();
  const statuses = (project) => project.run("task", "list").map(({ title, status }) => `${title}: ${status}`);

  /** Does `act`, and waits until the binary has answered `count` more reports. */
  async function rewind(session, act, count = 1) {
    const reports = () => session.project.exchanges(session.id).filter(({ op }) => /^(un|re)done$/.test(op));
    const from = reports().length;
    await act();
    await until("the report to be answered", () => reports()[from + count - 1]?.reply);
    for (const { reply } of reports()) assert.equal(reply?.error, undefined);
  }

  it("leaves what a person and another session did, with what that rests on", async () => {
    const { project, session } = await begin("undo-people");
    const other = await stage.open(project);
    await say(session, "Plan it.", [
      opencode.write("limit.js", "// first\n"),
      remember("The agent saved this."),
      call("task-manager", { title: "Limit logins", planContent: PLAN }),
    ]);
    project.run("memory", "add", "A person saved this.");
    await approve(session);
    await say(other, "Remember.", [remember("Another session saved this.")]);
    const backlog = ".meridian/task-backlog.yaml";
    project.write(backlog, `${project.read(backlog)}# Typed by hand.\n`);

    await rewind(session, () => session.undo("Plan it."));
    assert.equal(project.has("limit.js"), false);
    assert.deepEqual(summaries(project), ["A person saved this.", "Another session saved this."]);
    assert.equal(project.planState("TASK-001"), "approved");
    assert.match(project.read(backlog), /# Typed by hand/);

    assert.equal(project.run("memory", "add", "Saved between the two.").id, "mem-0004");
    project.run("task", "set", "1", "--priority", "P1");
    const log = ".meridian/tasks/TASK-001/TASK-001-context.md";
    project.write(log, `${project.read(log)}Typed between the two.\n`);
    await stage.settle();

    await rewind(session, session.redo);
    assert.equal(project.read("limit.js"), "// first\n");
    assert.deepEqual(summaries(project), [
      "A person saved this.",
      "Another session saved this.",
      "Saved between the two.",
      "The agent saved this.",
    ]);
    assert.equal(project.run("task", "show", "1").priority, "P1");
    assert.equal(project.planState("TASK-001"), "approved");
    assert.match(project.read(log), /Typed between the two/);
    assert.equal(project.has(".meridian/.state/rewind/sessions"), false);
    project.run("doctor");
  });

  it("takes back the session's own work turn by turn, and keeps a change made in the same moment", async () => {
    const { project, session } = await begin("undo-turns");
    const plan = ".meridian/tasks/TASK-001/TASK-001-plan.md";
    await say(session, "Plan it.", [call("task-manager", { title: "Limit logins", planContent: PLAN })]);
    await approve(session);
    const before = statuses(project);
    await say(session, "Build it.", [
      opencode.shell(`sed -i.old 's/\\[ \\] Count/[x] Count/' ${plan} && rm ${plan}.old`),
      remember("Saved while building."),
    ]);
    await say(session, "Close it.", [
      opencode.write(plan, PLAN.replaceAll("[ ]", "[x]")),
      call("task-manager", { taskId: "TASK-001", status: "done" }),
      call("task-manager", { title: "Follow up" }),
    ]);
    const after = statuses(project);
    assert.equal(after[0], "Limit logins: done");

    await rewind(session, async () => {
      await session.undo("Close it.");
      project.addTask("Added at once");
    });
    assert.deepEqual(statuses(project), [...before, "Added at once: todo"]);
    assert.match(project.read(plan), /\[x\] Count attempts\n- \[ \] Answer/);

    await rewind(session, () => session.undo("Build it."));
    assert.deepEqual(statuses(project), [...before, "Added at once: todo"]);
    assert.equal(project.read(plan), PLAN);
    assert.deepEqual(summaries(project), []);

    await rewind(session, () => session.undo("Close it."));
    assert.deepEqual(summaries(project), ["Saved while building."]);

    await rewind(session, session.redo);
    assert.deepEqual(statuses(project).sort(), [...after, "Added at once: todo"].sort());
    assert.equal(project.read(plan), PLAN.replaceAll("[ ]", "[x]"));
    project.run("doctor");
  });

  it("keeps a decision for the next message, and leaves what a person saved during a command", async () => {
    const { project, session } = await begin("undo-news");
    const folder = ".meridian/tasks/TASK-001/";
    await say(session, "Plan it.", [call("task-manager", { title: "Limit logins", planContent: PLAN })]);
    // The command stands in for an editor that saves while it runs.
    const save = `echo '- [ ] Typed meanwhile' >> ${folder}TASK-001-plan.md`;
    await say(session, "Look.", [opencode.shell(save), call("task-manager", { title: "Later" })]);
    project.write(".meridian/tasks/TASK-002/design.md", "Mine.\n");
    await rewind(session, () => session.undo("Look."));
    assert.match(project.read(`${folder}TASK-001-plan.md`), /Typed meanwhile/);
    assert.deepEqual(statuses(project), ["Limit logins: todo", "Later: todo"]);

    const from = stage.model.requests.length;
    project.run("plan", "reject", "1", "--note", "Mind the zebra");
    await stage.settle();
    assert.deepEqual(
      stage.model.requests.slice(from).filter((sent) => sent.session === session.id),
      [],
    );
    const { last } = await say(session, "Anew.", [call("task-list")]);
    assert.match(JSON.stringify(last), /Mind the zebra/);
  });

  it("puts a person's changes back once a missing binary has returned", async () => {
    const { project, session } = await begin("undo-outage");
    await say(session, "Remember.", [remember("The agent saved this.")]);
    project.run("memory", "add", "A person saved this.");
    const bridge = `${project.tap}/bridge`;
    const away = `${project.tap}/away`;
    renameSync(bridge, away);
    for (const id of project.bridges()) process.kill(id, "SIGKILL");
    // The tap around it ends with its next request, which is this report.
    await session.undo("Remember.");
    assert.deepEqual(summaries(project), []);

    renameSync(away, bridge);
    await until("the memory to be back", () => summaries(project).join() === "A person saved this.");
  });

  it("takes back a turn from before a compaction", async () => {
    const { project, session } = await begin("undo-compacted");
    await say(session, "Early.", [remember("Saved early.")]);
    await say(session, "Remember.", [remember("The agent saved this.")]);
    project.run("memory", "add", "A person saved this.");
    await session.compact();
    await stage.settle();
    await rewind(session, () => session.undo("Remember."));
    assert.deepEqual(summaries(project), ["A person saved this.", "Saved early."]);
    await rewind(session, session.redo);
    assert.deepEqual(summaries(project), ["A person saved this.", "Saved early.", "The agent saved this."]);
  });

  it("brings no purged memory back", async () => {
    const { project, session } = await begin("undo-purge");
    const leaks = ["The vault opens with walrus teapot", "The safe opens with badger trumpet"];
    for (const leak of leaks) project.run("memory", "add", leak);
    await say(session, "Remember.", [remember("The agent saved this.")]);
    project.run("memory", "purge", "1", "--yes");
    await rewind(session, () => session.undo("Remember."));
    assert.deepEqual(summaries(project), [leaks[1]]);

    project.run("memory", "purge", "2", "--yes");
    const search = () =>
      spawnSync("grep", ["-rlE", "walrus|badger", ".meridian"], { cwd: project.root, encoding: "utf8" });
    assert.equal(search().stdout, "");
    await rewind(session, session.redo);
    assert.deepEqual(summaries(project), ["The agent saved this."]);
    assert.equal(search().stdout, "");
  });

  it("loses nothing to undos in quick succession, and gives no id out twice", async () => {
    const { project, session } = await begin("undo-quickly");
    for (const name of ["One", "Two", "Three"]) {
      await say(session, name, [remember(`The agent's ${name}.`), call("task-manager", { title: name })]);
      project.run("memory", "add", `The person's ${name}.`);
    }
    const undoAll = async () => {
      for (const name of ["Three", "Two", "One"]) await session.undo(name);
    };
    await rewind(session, undoAll, 3);
    const persons = ["The person's One.", "The person's Three.", "The person's Two."];
    assert.deepEqual(summaries(project), persons);
    assert.deepEqual(statuses(project), []);

    await say(session, "Anew.", [remember("The agent's last."), call("task-manager", { title: "Last" })]);
    assert.deepEqual(summaries(project), ["The agent's last.", ...persons]);
    assert.equal(project.run("memory", "show", "7").summary, "The agent's last.");
    assert.equal(project.run("task", "list")[0].id, "TASK-004");
    assert.equal(project.has(".meridian/.state/rewind/sessions"), false);
    project.run("doctor");
  });
}
