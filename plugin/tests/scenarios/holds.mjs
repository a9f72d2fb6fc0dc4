import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, it } from "node:test";
import { fileURLToPath } from "node:url";
import { call } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const PLAN = "# Limit logins\nIn two steps:\n* [ ] Count attempts\n* [ ] Answer 429\n";
const MCP_SERVER = fileURLToPath(new URL("../support/mcp-server.mjs", import.meta.url));
const FORMATTER = fileURLToPath(new URL("../support/formatter.mjs", import.meta.url));

export function holds(stage) {
  const { opencode } = stage;
  const isVersion2 = opencode.name === "OpenCode 2";
  let project;

  before(() => {
    project = stage.tappedProject("held");
    const config = {
      mcp: { counter: { type: "local", command: [process.execPath, MCP_SERVER] } },
      formatter: { markdown: { command: [process.execPath, FORMATTER, "$FILE"], extensions: [".md"] } },
    };
    project.write("opencode.json", JSON.stringify(config));
    project.write(".meridian/config.yaml", "review_gate: false\n");
    project.commit("First commit");
  });

  async function submit(title, { session, as = BUILDER, ...rest } = {}) {
    session ??= await stage.open(project);
    await stage.turn(session, as, [call("task-manager", { title, planContent: PLAN, ...rest })]);
    return { session, id: session.project.run("task", "list").find((task) => task.title === title).id };
  }

  /** Tries an edit after `steps`, and gives its result. */
  async function edit(session, path, steps = []) {
    return (await stage.turn(session, BUILDER, [...steps, opencode.write(path, "x")])).results.at(-1);
  }

  it("builds the approved task, with its conditions, while a later one waits", async () => {
    const { session, id } = await submit("One", { as: PLANNER });
    await submit("Two", { session, as: PLANNER, dependsOn: [id] });
    const approve = () => project.run("plan", "approve", id, "--note", "leeway must not extend max_age");
    const { results } = await stage.turn(
      session,
      PLANNER,
      [call("plan_exit"), opencode.write("one.txt", "x")],
      approve,
    );
    assert.match(results[0], new RegExp(`Build it now: set ${id} `));
    assert.ok(project.has("one.txt"));

    const start = call("task-manager", { taskId: id, status: "in_progress" });
    const later = await stage.turn(await stage.open(project), BUILDER, [start]);
    assert.match(later.results[0], /leeway must not extend max_age/);
  });

  it("keeps an idle session in sight through git clean, and wakes it", async () => {
    const cleaned = stage.tappedProject("cleaned");
    const { session, id } = await submit("Cleaned", { session: await stage.open(cleaned) });
    // The second time, nothing is left that a person's change wrote.
    for (let round = 0; round < 2; round++) {
      await stage.settle();
      execFileSync("git", ["clean", "-xdfq", ".meridian/.state"], { cwd: cleaned.root });
      await until("the session to be listed", () => cleaned.run("sessions").some(({ held_by }) => held_by === id));
    }
    const { last } = await stage.turn(session, BUILDER, [], () => cleaned.run("plan", "approve", id));
    assert.match(JSON.stringify(last), /approved/);
  });

  it("holds a fork, and a fork of one that was never used", async () => {
    const { session, id } = await submit("Forked");
    const fork = { ...(await (await session.fork()).fork()), project };
    assert.match(await edit(fork, "fork.txt"), new RegExp(`held.*${id}`));
    assert.ok(!project.has("fork.txt"));
    assert.equal(project.run("sessions").find((running) => running.id === fork.id).task, id);
  });

  it("holds an agent that closes its task with sed", async () => {
    const { session, id } = await submit("Closed by sed");
    const sed = opencode.shell(
      `sed -i '/id: ${id}/,/status:/ s/status: todo/status: done/' .meridian/task-backlog.yaml`,
    );
    assert.match(await edit(session, "sed.txt", [sed]), /held/);
    assert.match(project.read(".meridian/task-backlog.yaml"), /status: done/);
    assert.ok(!project.has("sed.txt"));
  });

  it("holds, and says why, while the decision log is cut short", async () => {
    const { session, id } = await submit("Cut short");
    const log = `.meridian/tasks/${id}/${id}-approvals.jsonl`;
    const whole = project.read(log);
    project.write(log, whole.slice(0, 40));
    const result = await edit(session, "cut.txt");
    project.write(log, whole);
    assert.match(result, /held.*decision log.*cannot be read/);
    assert.ok(!project.has("cut.txt"));
  });

  it("goes on building after the formatter has laid the plan out anew", async () => {
    const { session, id } = await submit("Formatted");
    await stage.turn(session, BUILDER, [], () => project.run("plan", "approve", id));
    const plan = `.meridian/tasks/${id}/${id}-plan.md`;
    await edit(session, "formatted.txt", [opencode.write(plan, PLAN.replace("[ ]", "[x]"))]);
    assert.equal(project.read(plan), "# Limit logins\n\nIn two steps:\n\n- [x] Count attempts\n- [ ] Answer 429\n");
    assert.deepEqual([project.planState(id), project.has("formatted.txt")], ["approved", true]);
  });

  for (const lines of [1, 5000]) {
    it(`brings a decision to the model with an MCP result of ${lines} lines, and keeps it there`, async () => {
      const { session, id } = await submit(`Counted to ${lines}`);
      const decide = () => project.run("plan", "approve", id, "--note", "Mind the gap.");
      const step = { ...opencode.mcp("counter", "count", { lines }), before: decide };
      const { results } = await stage.turn(session, BUILDER, [step]);
      assert.match(results[0], /line 1.*Mind the gap\./s);
      const { last } = await stage.turn(session, BUILDER);
      assert.equal(last.results.at(-1), results[0]);
      const conversation = last.text.replace(last.system, "");
      assert.equal(conversation.match(/Mind the gap\./g).length, 1);
    });
  }

  it("holds edits in another worktree", async () => {
    const { session } = await submit("Beside");
    const worktree = join(stage.folder, "beside");
    project.git("worktree", "add", "--quiet", worktree);
    assert.match(await edit(session, join(worktree, "beside.txt")), /held/);
    assert.ok(!project.has(join(worktree, "beside.txt")));
  });

  if (isVersion2) {
    it("audits each of a script's parallel calls with its own outcome", async () => {
      const session = await stage.open(project);
      const code = "return await Promise.allSettled([2, 0, 1].map((lines) => tools.counter.count({ lines })))";
      await stage.turn(session, BUILDER, [call("execute", { code })]);
      const audited = project.audit().filter((line) => line.session === session.id);
      assert.deepEqual(audited.map(({ tool, args, success }) => `${tool} ${args.lines} ${success}`).sort(), [
        "counter_count 0 false",
        "counter_count 1 true",
        "counter_count 2 true",
        "execute undefined true",
      ]);
    });

    it("holds a session that is to move to a new worktree, or that the person moves there", async () => {
      const { session, id } = await submit("Moved");
      const code = `const { directory } = await tools.opencode.worktree_create({ name: "away" });
        await tools.opencode.session_move({ directory });`;
      const { results } = await stage.turn(session, BUILDER, [
        call("execute", { code }),
        opencode.write("moved.txt", "x"),
      ]);
      assert.match(results[0], /cannot move/);
      assert.match(results[1], /held/);

      const [, worktree] = project.git("worktree", "list", "--porcelain").match(/^worktree (.*away)$/m);
      project.write(join(worktree, ".meridian/.state/binary"), project.read(".meridian/.state/binary"));
      await session.move(worktree);
      assert.match(await edit(session, "moved.txt"), new RegExp(`held.*${id}.*where this session was before`));
      project.run("plan", "approve", id);
      await edit(session, "moved.txt");
      assert.deepEqual([project.has("moved.txt"), project.has(join(worktree, "moved.txt"))], [false, true]);
    });

    it("guards a path that starts from the home folder", async () => {
      assert.match(await edit(await stage.open(project), "~/../held/.meridian/config.yaml"), /the user's settings/);
      assert.equal(project.read(".meridian/config.yaml"), "review_gate: false\n");
    });

    it("begins compaction and side requests as it begins the chat", async () => {
      const { session } = await submit("Cached");
      const { last } = await stage.turn(session, BUILDER);
      for (const act of [() => session.generate("Name a colour."), session.compact]) {
        const from = stage.model.requests.length;
        await act();
        const side = stage.model.requests.slice(from).find((request) => request.session === session.id);
        assert.equal(side.system, last.system);
        assert.deepEqual(side.tools, last.tools);
        assert.deepEqual(side.messages.slice(0, 3), last.messages.slice(0, 3));
      }
    });
  }

  it("keeps the hold in a new `opencode run` that finds no binary, and says so", async () => {
    const lost = stage.tappedProject("lost");
    const { session, id } = await submit("Lost", { session: await stage.open(lost) });
    lost.useBinary(join(stage.folder, "absent"));
    let run;
    const { results } = await stage.record(session, [opencode.write("lost.txt", "x")], async () => {
      run = await opencode.run(lost.root, "Go on.", ["--session", session.id]);
    });
    assert.ok(!lost.has("lost.txt"));
    for (const text of [results[0], run.output]) assert.match(text, new RegExp(`held.*${id}.*not found`, "s"));
  });
}
