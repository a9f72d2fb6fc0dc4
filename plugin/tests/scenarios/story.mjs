import assert from "node:assert/strict";
import { it } from "node:test";
import { call, say } from "../support/model.mjs";
import { BINARY } from "../support/project.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";

const TASK = "TASK-001";
const FILES = `.meridian/tasks/${TASK}/${TASK}`;
const PLAN = "- [ ] Add the form in src/login.js\n- [ ] Cover it in test/login.js\n";

export function story(stage) {
  const { opencode } = stage;
  const edit = opencode.write("src/login.js", "export const login = true;\n");
  let project, session, dashboard;

  it("offers the planner Meridian's tools, and nothing that changes code", async () => {
    project = stage.project;
    project.write("docs/auth.md", "Sessions last a day.\n");
    project.write(".meridian/relevant-docs.md", "- docs/auth.md\n");
    dashboard = stage.dashboard();
    session = await stage.open();
    const attempts = [edit, opencode.shell("touch by-shell"), opencode.delegate("Write src/login.js")];
    const { last } = await stage.turn(session, PLANNER, attempts);

    const ours = Object.keys(last.tools).filter((name) => /^(memory|task-|plan_)/.test(name));
    const memory = [
      "memory-curator",
      "memory-search",
      "memory_add",
      "memory_delete",
      "memory_feedback",
      "memory_read",
      "memory_update",
    ];
    assert.deepEqual(ours.sort(), [...memory, "plan_exit", "task-deleter", "task-list", "task-manager"]);
    const others = Object.keys(last.tools).filter((name) => !ours.includes(name) && !/todowrite|websearch/.test(name));
    assert.deepEqual(others.sort(), ["glob", "grep", "question", "read", "skill", "webfetch"]);
    assert.deepEqual(last.tools["task-manager"].parameters.required ?? [], []);
    assert.ok(!project.has("src/login.js") && !project.has("by-shell"));
    assert.deepEqual(new Set(stage.model.requests.map((request) => request.session)), new Set([session.id]));
    const audited = project.audit().filter((line) => line.session === session.id);
    assert.deepEqual(
      audited.map((line) => line.success),
      [false, false, false],
    );
  });

  it("uses the model and temperature set in the planner's file", async () => {
    const { last } = await stage.turn(await stage.open(), { agent: PLANNER.agent });
    assert.deepEqual([last.model, last.temperature], ["planning", 0.3]);
  });

  it("takes a plan, which then waits for a person", async () => {
    const submit = call("task-manager", { title: "Add a login page", planContent: PLAN });
    const { results } = await stage.turn(session, PLANNER, [submit]);
    assert.match(results[0], /TASK-001.*plan_exit/s);
    assert.ok(project.read(`${FILES}-plan.md`).includes(PLAN.trim()));
    assert.equal(project.planState(TASK), "submitted");
    await dashboard.shows(/Add a login page +submitted/);
  });

  it("holds edits, in a child session too", async () => {
    stage.model.scriptNext([edit]);
    const { results } = await stage.turn(session, BUILDER, [edit, opencode.delegate("Write src/login.js")]);
    const child = stage.model.requests.findLast((request) => request.session !== session.id && request.kind === "loop");
    assert.match(results[0], /held.*TASK-001 is waiting for approval/);
    assert.match(child.results[0], /held.*TASK-001 is waiting for approval/);
    assert.ok(!project.has("src/login.js"));
    const blocked = project.audit().filter((line) => line.blocked && line.task === TASK);
    assert.deepEqual(
      blocked.map((line) => line.agent),
      ["build", "general"],
    );
  });

  it("holds the patches of a model that has no edit tool", async () => {
    const patchText = "*** Begin Patch\n*** Add File: src/login.js\n+// login\n*** End Patch";
    const patch = call(opencode.patchTool, { patchText });
    const { results, last } = await stage.turn(session, { ...BUILDER, model: "gpt-5" }, [patch]);
    assert.ok(opencode.patchTool in last.tools);
    assert.match(results[0], /held.*TASK-001 is waiting for approval/);
  });

  it("refuses an approval from the agent's shell", async () => {
    const { results } = await stage.turn(session, BUILDER, [opencode.shell(`"${BINARY}" plan approve ${TASK}`)]);
    assert.match(results[0], /person/);
    assert.equal(project.planState(TASK), "submitted");
  });

  it("lets the agent build once a person has approved and it has read the docs", async () => {
    const reading = ["docs/auth.md", `${FILES}.yaml`, `${FILES}-plan.md`, `${FILES}-context.md`].map(opencode.read);
    const approve = () => project.run("plan", "approve", TASK);
    const start = call("task-manager", { taskId: TASK, status: "in_progress" });
    const { results, last } = await stage.turn(session, BUILDER, [start, edit, ...reading, edit], approve);
    await dashboard.shows(/Add a login page .*approved/);
    assert.match(last.system, /Plan \(approved/);
    assert.match(results[1], /edits wait until you have read.*docs\/auth\.md/);
    assert.equal(project.read("src/login.js"), edit.args.content);
    assert.match(project.read(`${FILES}-context.md`), /src\/login\.js/);
    await dashboard.shows(/IN PROGRESS 1/);
  });

  it("keeps the approved plan frozen, but for its checkboxes", async () => {
    const ticked = project.read(`${FILES}-plan.md`).replace("[ ]", "[x]");
    const edits = ["- [ ] Something else\n", ticked].map((text) => opencode.write(`${FILES}-plan.md`, text));
    const { results } = await stage.turn(session, BUILDER, edits);
    assert.match(results[0], /approved and frozen/);
    assert.equal(project.read(`${FILES}-plan.md`), ticked);
    await dashboard.shows(/1\/2 approved/);
  });

  it("audits a failing command with its exit code, and one that times out", async () => {
    await stage.turn(
      session,
      BUILDER,
      ["exit 3", "true"].map((command) => opencode.shell(command)),
    );
    await stage.turn(session, BUILDER, [opencode.shell("sleep 60", 200)]);
    const commands = project.audit().filter((line) => line.tool === opencode.shellTool);
    const outcomes = commands.slice(-3).map((line) => [line.args.command, line.success, line.exit_code]);
    assert.deepEqual(outcomes, [
      ["exit 3", false, 3],
      ["true", true, 0],
      ["sleep 60", false, undefined],
    ]);
    dashboard.press("4");
    await dashboard.shows(/exit 3/);
  });

  it("gives back the task, its plan and its notes after compaction", async () => {
    const note = call("task-manager", { taskId: TASK, contextContent: "The form posts to /session." });
    await stage.turn(session, BUILDER, [note]);
    await session.compact();
    assert.match(stage.model.requests.findLast(({ kind }) => kind === "compaction").text, /Meridian task is TASK-001/);

    const { last, results } = await stage.turn(session, BUILDER, [edit]);
    for (const text of ["Add a login page", "Cover it in test/login.js", "The form posts to /session.", "compacted"]) {
      assert.ok(last.system.includes(text), text);
    }
    assert.match(results[0], /edits wait until you have read/);
  });

  it("rebuilds the block within the turn when compaction is automatic", async () => {
    const note = call("task-manager", { taskId: TASK, contextContent: "Errors show under the field." });
    const { requests } = await stage.turn(session, BUILDER, [{ ...note, tokens: 199_000 }, say("Done.")]);
    assert.deepEqual(
      requests.map(({ system }) => system.includes("Errors show under the field.")),
      [false, true],
    );
  });

  it("saves a memory, linked to the task", async () => {
    const save = call("memory_add", { title: "Cookies", content: "Login cookies are SameSite=Strict." });
    const { results } = await stage.turn(session, BUILDER, [save]);
    const memory = project.lines(".meridian/memory.jsonl").at(-1);
    assert.deepEqual([memory.summary, memory.links], [save.args.content, [TASK]]);
    assert.ok(results[0].includes(memory.id));
    dashboard.press("3");
    await dashboard.shows(/Memory 5001.*Cookies/s);
    dashboard.close();
  });

  it("expands /tasks and /remember", async () => {
    const fresh = await stage.open();
    const listed = await stage.turn(fresh, BUILDER, [call("task-list")], () => fresh.command("tasks", "", BUILDER));
    assert.match(listed.last.text, /^Call `task-list`/m);
    assert.match(listed.results[0], /TASK-001.*Add a login page/);
    const { last } = await stage.turn(fresh, BUILDER, [], () => fresh.command("remember", "use tabs", BUILDER));
    assert.match(last.text, /^Remember this: use tabs$/m);
  });

  it("gives the example agent Meridian's tools but no editor", async () => {
    const { last } = await stage.turn(await stage.open(), { agent: "meridian-review" });
    assert.match(last.system, /^You review changes/);
    assert.deepEqual(
      ["memory-search", opencode.shellTool, "write"].map((name) => name in last.tools),
      [true, true, false],
    );
  });

  it("makes the task of /work the active one in a new session", async () => {
    const fresh = await stage.open();
    const { last } = await stage.turn(fresh, BUILDER, [], () => fresh.command("work", TASK, BUILDER));
    assert.match(last.text, /the user chose TASK-001/);
    assert.match(last.system, /# Active task\nTASK-001/);
  });
}
