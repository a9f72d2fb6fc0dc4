// One story, told in order: a person supervises an agent from a narrow dashboard and types nothing into OpenCode.
import assert from "node:assert/strict";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const TASK = "TASK-001";
const FILES = `.meridian/tasks/${TASK}/${TASK}`;
const plan = (step) => `- [ ] Add the form in src/login.js\n- [ ] ${step}\n- [ ] Cover it in test/login.js\n`;
const FIRST = "Keep the token in localStorage";
const SECOND = "Keep the token in a cookie";
const COMMENT = "Scripts can read that";
const LESSON = "Login cookies are SameSite=Strict.";

export function supervision(stage) {
  const { opencode } = stage;
  const edit = opencode.write("src/login.js", "export const login = true;\n");
  let project, session, dashboard;
  // The inbox refuses a first key on an item that has only just come up.
  const onFirstItem = (key) => dashboard.press("g", key);

  it("shows the plan of a held agent first in the inbox", async (t) => {
    project = stage.tappedProject("supervised");
    dashboard = stage.dashboard(project, { columns: 60, rows: 40 });
    await dashboard.shows(/No tasks yet/);
    dashboard.press("5");
    await dashboard.shows(/Nothing needs you/);
    session = await stage.open(project);
    const submit = call("task-manager", { title: "Add a login page", planContent: plan(FIRST) });
    const [{ results }, shownAt] = await Promise.all([
      stage.turn(session, BUILDER, [submit, edit]),
      dashboard.shows(/Add a login page/).then(Date.now),
    ]);
    const delayMs = Math.round(shownAt - project.writtenAt(`${FILES}-plan.md`));
    t.diagnostic(`the inbox showed the plan ${delayMs} ms after it was written, seen by polling tmux`);
    assert.match(results[1], /held.*TASK-001 is waiting for approval/);
    await dashboard.shows(/AN AGENT IS WAITING 1\n.*Add a login page +submitted/);
  });

  it("sends a line comment back, and the agent resubmits", async () => {
    onFirstItem("Enter");
    await dashboard.shows(/c comment/);
    dashboard.press("j", "j", "k", "c");
    dashboard.type(COMMENT);
    dashboard.press("Enter");
    await dashboard.shows(new RegExp(`${FIRST}.*${COMMENT}.*Cover it`, "s"));
    const resubmit = call("task-manager", { taskId: TASK, planContent: plan(SECOND) });
    const { requests } = await stage.turn(session, BUILDER, [resubmit], () => dashboard.press("R", "Enter"));
    assert.match(requests[0].messages.at(-1).text, new RegExp(`${FIRST}.*${COMMENT}`, "s"));
    assert.equal(project.planState(TASK), "submitted");
    assert.ok(!project.has("src/login.js"));
  });

  it("shows the difference, and on approval the agent is woken and edits", async () => {
    await dashboard.shows(/^ - .*localStorage\n \+ .*a cookie/m);
    const reading = [`${FILES}.yaml`, `${FILES}-plan.md`, `${FILES}-context.md`].map(opencode.read);
    const save = call("memory_add", { title: "Cookies", content: LESSON });
    const { requests } = await stage.turn(session, BUILDER, [...reading, edit, save], () => onFirstItem("a"));
    assert.match(requests[0].messages.at(-1).text, /approved the plan of TASK-001/);
    assert.deepEqual([requests[0].model, project.planState(TASK)], ["chosen", "approved"]);
    assert.equal(project.read("src/login.js"), edit.args.content);
  });

  it("shows the memory that the agent saved, which once archived is absent from its next request", async () => {
    // The block ignores the agent's own additions until a person changes something.
    project.run("memory", "add", "Deploys happen on Tuesdays.");
    assert.ok((await stage.turn(session, BUILDER)).last.system.includes(LESSON));
    await dashboard.shows(/SameSite=Strict/);
    onFirstItem("x");
    await until("the archive", () => project.lines(".meridian/memory-archive.jsonl").length > 0);
    const { requests } = await stage.turn(session, BUILDER);
    assert.deepEqual(requests[0].system.match(/SameSite|Tuesdays/g), ["Tuesdays"]);
    dashboard.close();
  });
}
