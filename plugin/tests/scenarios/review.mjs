// One story, told in order: an agent closes bad work, and a person sends it back from a narrow dashboard.
import assert from "node:assert/strict";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const TASK = "TASK-001";
const PLAN = "- [ ] Raise the limit in `src/limit.py`\n- [ ] Check it\n\n## Out of scope\n- `settings.ini`\n";
const COMMENT = "Five, not fifty";

export function review(stage) {
  const { opencode } = stage;
  const check = opencode.shell("meridian-tui check 2>&1 | tail -3");
  const close = call("task-manager", { taskId: TASK, status: "done", contextContent: "The limit is raised." });
  let project, session, dashboard;
  // The inbox refuses a first key on an item that has only just come up.
  const onFirstItem = (key) => dashboard.press("g", key);
  const item = (kind) => project.run("inbox").find((waiting) => waiting.kind === kind);

  it("tells a held agent what its command changed, and the inbox takes that back", async () => {
    project = stage.tappedProject("reviewed");
    project.write("src/limit.py", "WINDOW = 60\nTRIES = 3\n");
    project.write("settings.ini", "debug = no\n");
    project.write(".meridian/config.yaml", "test_command: grep -x 'TRIES = 5' src/limit.py\n", { flag: "a" });
    project.commit("Start");
    dashboard = stage.dashboard(project, { columns: 60, rows: 40 });
    await dashboard.shows(/No tasks yet/);
    dashboard.press("5");
    session = await stage.open(project);
    const submit = call("task-manager", { title: "Allow five tries", planContent: PLAN });
    const { results } = await stage.turn(session, BUILDER, [submit, opencode.shell("echo early > early.py")]);
    assert.match(results[1], /edits are held, and these files changed during your call: early\.py\./);
    await dashboard.shows(/CHANGED WHILE HELD 1/);
    onFirstItem("j");
    await dashboard.shows(/\+ early\.py/);
    dashboard.press("a");
    await dashboard.lacks(/CHANGED WHILE HELD/);
    assert.ok(!project.has("early.py"));
  });

  it("shows the failed check, the open steps and the file outside the plan", async () => {
    const build = opencode.shell("sed -i 's/= 3/= 50/' src/limit.py && sed -i s/no/yes/ settings.ini");
    const start = call("task-manager", { taskId: TASK, status: "in_progress" });
    const { results } = await stage.turn(session, BUILDER, [start, build, check, close], () => onFirstItem("a"));
    assert.match(results[2], /✗ tests failed with exit code 1/);
    await dashboard.shows(/WORK TO ACCEPT 1\n.*Allow five tries +check failed/);
    await dashboard.shows(
      /✗ tests failed *.?\n ! 2 of 2 steps not ticked *.?\n ! 1 file not in the plan: settings\.ini/,
    );
    assert.equal(project.run("task", "show", TASK).status, "done");
  });

  it("sends a line comment back, and the agent is woken with its place and its code", async () => {
    onFirstItem("Enter");
    await dashboard.shows(/settings\.ini +! not in the plan +\+1 −1\n.*src\/limit\.py +\+1 −1/);
    dashboard.press("j", "Enter");
    await dashboard.shows(/2 \+ TRIES = 50/);
    dashboard.press("G", "c");
    dashboard.type(COMMENT);
    dashboard.press("Enter");
    await dashboard.shows(/1 comment/);
    const fix = opencode.shell("sed -i 's/= 50/= 5/' src/limit.py");
    const { requests, results } = await stage.turn(session, BUILDER, [fix, check, close], () =>
      dashboard.press("R", "Enter"),
    );
    assert.ok(requests[0].messages.at(-1).text.includes(`- src/limit.py:2: ${COMMENT}\n  > TRIES = 50`));
    assert.match(results[1], /✓ tests passed/);
  });

  it("shows only the fix, and accepts it", async () => {
    await dashboard.shows(/1 file, \+1 −1 since your review/);
    onFirstItem("Enter");
    await dashboard.shows(/2 - TRIES = 50.*2 \+ TRIES = 5\b/s);
    assert.doesNotMatch(dashboard.screen(), /debug = |TRIES = 3/);
    dashboard.press("a");
    await dashboard.shows(/Accepted TASK-001/);
    const { reviews, evidence } = project.run("task", "show", TASK);
    assert.deepEqual(
      reviews.map(({ event, by }) => `${event} by ${by}`),
      ["closed by build", "sent_back by person", "closed by build", "accepted by person"],
    );
    assert.equal(reviews.at(-1).tree, evidence.checks.tests.tree);
    assert.equal(item("task_to_accept"), undefined);
  });

  it("shows a block with its question, and wakes the agent with the reply", async () => {
    const start = call("task-manager", { title: "Store the tries", status: "in_progress" });
    const block = call("task-manager", { status: "blocked", contextContent: "Redis or Postgres?" });
    await stage.turn(session, BUILDER, [start, block]);
    await until("the item", () => item("task_blocked"));
    await dashboard.shows(/⊘ 1 blocked/);
    onFirstItem("a");
    await dashboard.shows(/Redis or Postgres\?.*Reply on TASK-002/s);
    dashboard.type("Redis");
    const { requests } = await stage.turn(session, BUILDER, [], () => dashboard.press("Enter"));
    assert.match(requests[0].messages.at(-1).text, /replied on TASK-002, which was blocked: "Redis"/);
    dashboard.close();
  });
}
