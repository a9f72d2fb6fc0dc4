// Claude Code's own plan mode, where its prompt and the dashboard both ask.
import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/wait.mjs";
import { hasSessions, isIdle } from "./scene.mjs";

const plan = (step) => `# Plan: Allow five tries\n\n- [ ] ${step}\n`;
const PROMPT = /Would you like to proceed/;

export function planMode(scene) {
  const { host } = scene;
  let project, terminal;
  const planText = () => project.read(".meridian/tasks/TASK-001/TASK-001-plan.md");
  const decisions = () => project.lines(".meridian/tasks/TASK-001/TASK-001-approvals.jsonl");
  const build = () => host.create(join(project.root, "built.py"), "built\n");

  async function begin(steps, settings = {}) {
    project = scene.newProject();
    const local = ".claude/settings.local.json";
    project.write(local, JSON.stringify({ ...JSON.parse(project.read(local)), ...settings }));
    terminal = await host.launch(project.root, ["--allowedTools", "Write", "--permission-mode", "plan"]);
    host.model.script(steps);
    await host.say(terminal, "Plan the limit");
    await terminal.shows(PROMPT);
  }

  const isClosed = () => !PROMPT.test(terminal.screen());

  /** A prompt that has only just come up ignores keys. */
  async function choose(key, isTaken) {
    await until(`the prompt to take ${key}`, async () => {
      terminal.press(key);
      await sleep(1000);
      return isTaken();
    });
  }

  async function isAsking(step) {
    await until("the next plan", () => planText().includes(step));
    await terminal.shows(new RegExp(`${step}.*${PROMPT.source}`, "s"));
  }

  it("makes its plan a task, which the dashboard sends back and then approves", async () => {
    await begin([...host.present(plan("Count")), ...host.present(plan("Count by account")), build]);
    assert.deepEqual(
      project.run("inbox").map(({ kind, title }) => [kind, title]),
      [["plan_submitted", "Allow five tries"]],
    );
    project.run("plan", "reject", "1", "--note", "Count what?");
    await isAsking("Count by account");
    assert.match(host.sent(), /sent back the plan of TASK-001.*Count what\?.*present it again/s);

    project.run("plan", "approve", "1", "--note", "Mind the zebra");
    await until(
      () => `the build:\n${terminal.screen()}`,
      () => project.has("built.py"),
    );
    assert.match(host.sent(), /the user approved the plan of TASK-001.*Mind the zebra/s);
    assert.equal(project.run("task", "list").length, 1);
    terminal.close();
    await hasSessions(project);
  });

  it("records what the person answers at its own prompt", async () => {
    await begin([...host.present(plan("Count")), ...host.present(plan("Count by account")), build]);
    await choose("3", () => /❯ 3\./.test(terminal.screen()));
    await host.say(terminal, "Count what?");
    await isAsking("Count by account");
    await choose("2", isClosed);
    await until(
      () => `the build:\n${terminal.screen()}`,
      () => project.has("built.py"),
    );
    assert.deepEqual(
      decisions()
        .filter(({ by }) => by === "person")
        .map(({ decision, via, note }) => [decision, via, note ?? null]),
      [
        ["changes_requested", "claude-code-prompt", "Count what?"],
        ["approved", "claude-code-prompt", null],
      ],
    );
    assert.deepEqual(project.run("inbox"), []);
    terminal.close();
  });

  it("records a yes that clears the context, and gives the task to the new session", async () => {
    await begin(host.present(plan("Count")), { showClearContextOnPlanAccept: true });
    await host.turn([], () => choose("1", isClosed));
    assert.equal(project.planState("TASK-001"), "approved");
    assert.match(host.sent(), /# Active task\nTASK-001/);
    terminal.close();
  });

  it("leaves a plan waiting when the prompt is closed, and wakes on a later decision", async () => {
    await begin(host.present(plan("Count")));
    await choose("Escape", isClosed);
    await isIdle(project);
    assert.equal(project.planState("TASK-001"), "submitted");
    const sent = await host.turn([], () => project.run("plan", "reject", "1", "--note", "Count what?"));
    assert.match(sent, /Count what\?/);
    terminal.close();
  });
}
