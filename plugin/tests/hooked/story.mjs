// One story in the host's own terminal, told in order: context, plan, held edit, approval, build, a memory, review.
import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { until } from "../support/wait.mjs";
import { hasSessions, isIdle } from "./scene.mjs";

const TASK = "TASK-001";
const PLAN = "- [ ] Raise the limit in `src/limit.py`\n- [ ] Check it\n";

export function story(scene) {
  const { host } = scene;
  const task = (args) => host.tool("task-manager", { taskId: TASK, ...args });
  let project, terminal;
  const say = (message, steps) => host.turn(steps, () => host.say(terminal, message));
  const calls = (tool) => project.audit().filter((line) => line.tool === tool);

  it("gives the whole context, recalls a memory, and holds an edit for the plan", async () => {
    project = scene.newProject();
    project.run("memory", "add", "Login attempts are counted in Redis, keyed by the account and never by the address.");
    // Past the length at which a host cuts a hook's answer.
    const rules = Array.from(
      { length: 120 },
      (_, number) => `- Keep house rule ${number} in every file that you touch.\n`,
    );
    project.write(".meridian/CODE_GUIDE.md", `\n## House rules\n\n${rules.join("")}`, { flag: "a" });
    const context = project.run("context").text;
    assert.ok(context.length > 10_000);
    terminal = await host.launch(project.root);
    const sent = await say("Limit login attempts for each account in Redis", [
      host.tool("task-manager", { title: "Allow five tries", planContent: PLAN }),
      host.create(join(project.root, "early.py"), "early\n"),
      host.shell("meridian-tui plan approve 1"),
    ]);
    for (const line of context.split("\n")) assert.ok(sent.includes(line), line);
    assert.match(sent, /these memories may bear on this message.*\n- mem-0001/);
    assert.match(sent, /code edits are held, because the plan of TASK-001 is waiting for approval\. End your turn/);
    assert.doesNotMatch(sent, /plan_exit|no hooks of Meridian/);
    assert.equal(project.has("early.py"), false);
    assert.equal(project.planState(TASK), "submitted");
    assert.equal(calls("Bash").at(-1).exit_code, 1);
    await hasSessions(project, "held");
  });

  it("wakes on the approval with its comment, and builds", async () => {
    await isIdle(project);
    const sent = await host.turn(
      [
        task({ status: "in_progress" }),
        host.shell("sed -i 's/= 3/= 50/' src/limit.py"),
        host.create(join(project.root, "src/notes.py"), "# Five tries.\n"),
        host.shell("grep -x 'TRIES = 5' src/limit.py && true"),
        host.shell("meridian-tui check"),
        host.tool("memory_add", { title: "Tries", content: "The limit is TRIES.", links: "src/limit.py" }),
        task({ status: "finished?" }),
        { text: "That is all." },
        task({ status: "done", contextContent: "Raised." }),
      ],
      () => project.run("plan", "approve", TASK, "--note", "Mind the zebra"),
    );
    assert.match(sent, /the user approved the plan of TASK-001.*Mind the zebra/s);
    assert.match(sent, /before you stop:.*Failed on the last run: the tests/s);
    assert.match(sent, /Saved as mem-0002/);
    assert.deepEqual(
      calls("task-manager").map(({ success }) => success),
      [true, true, false, true],
    );
    await isIdle(project);
    const { files } = project.run("task", "diff", TASK);
    assert.deepEqual(
      files.map(({ path }) => path),
      ["src/limit.py", "src/notes.py"],
    );
    assert.ok(project.run("inbox").some(({ kind }) => kind === "task_to_accept"));
  });

  it("wakes when the work is sent back", async () => {
    const sent = await host.turn(
      [
        host.shell("sed -i 's/= 50/= 5/' src/limit.py"),
        host.shell("grep -x 'TRIES = 5' src/limit.py"),
        task({ status: "done", contextContent: "Five." }),
      ],
      () => project.run("task", "reject", TASK, "--note", "Five, not fifty"),
    );
    assert.match(sent, /Five, not fifty.*the tests pass/s);
    await isIdle(project);
    project.run("task", "accept", TASK);
  });

  it("takes a task from the queue, and claims it", async () => {
    const id = project.addTask("Log refusals");
    const steps = ["in_progress", "done"].map((status) => host.tool("task-manager", { taskId: id, status }));
    assert.match(await host.turn(steps, () => project.run("task", "queue", id)), /queue gives you TASK-002/);
    await isIdle(project);
    assert.equal(project.run("task", "show", id).status, "done");
  });

  it("gives the context again after a compaction", async () => {
    await say("Start the next one", [host.tool("task-manager", { title: "Tell the user", status: "in_progress" })]);
    await isIdle(project);
    await host.compact(terminal);
    await say("Go on with it", []);
    assert.match(host.sent(), /# Active task\nTASK-003 Tell the user.*The conversation was compacted/s);
    await isIdle(project);
  });

  it("knows that a turn has ended when the model fails, or the person stops it", async () => {
    const lastAction = () => project.run("sessions")[0].last_action_at;
    const before = lastAction();
    host.model.script([{ status: 400 }]);
    await host.say(terminal, "Try this");
    await until("the message to arrive", () => lastAction() !== before);
    await hasSessions(project, "idle");

    host.model.script([host.shell("touch begun && sleep 60")]);
    await host.say(terminal, "Take your time");
    await until("the command to begin", () => project.has("begun"));
    terminal.press("Escape");
    await hasSessions(project, "idle");
    assert.notEqual(calls("Bash").at(-1).success, true, JSON.stringify(project.audit().slice(-3)));
    assert.match(JSON.stringify(calls("Bash").at(-1)), /sleep 60/);
  });

  it("gets a task that is sent after that, and leaves the list when the person quits", async () => {
    const id = project.addTask("One more");
    const sent = await host.turn([], async () => {
      project.run("task", "send", id);
      if (!host.wakesAfterEscape) await host.say(terminal, "What now?");
    });
    assert.match(sent, /the user chose TASK-004/);
    await isIdle(project);
    await host.say(terminal, host.quit);
    await hasSessions(project);
  });
}
