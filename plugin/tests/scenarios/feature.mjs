// One story, told in order: after one approval, two agents in two worktrees build a feature, and one of them is killed.
import assert from "node:assert/strict";
import { it } from "node:test";
import { call, HANG, say } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const PARTS = {
  "TASK-002": { name: "schema", needs: [] },
  "TASK-003": { name: "api", needs: ["schema"] },
  "TASK-004": { name: "parser", needs: [] },
  "TASK-005": { name: "page", needs: ["api"] },
  "TASK-006": { name: "command", needs: ["parser"] },
  "TASK-007": { name: "release", needs: ["page", "command"] },
};
const NAMES = Object.values(PARTS).map(({ name }) => name);
const PLAN_FILE = ".meridian/tasks/TASK-001/TASK-001-plan.md";

export function feature(stage) {
  const { opencode } = stage;
  /** Each task that the queue handed out, with the worktree and whether the code that it needs was there. */
  const given = [];
  let main, left, right, dashboard, letThemGoOn;
  const bothBegun = new Promise((resolve) => {
    letThemGoOn = resolve;
  });
  const givenIn = (branch) => given.filter((start) => start.branch === branch).map(({ id }) => id);

  function stepsFor(branch, project, request) {
    const id = request.messages.at(-1).text.match(/queue gives you (TASK-\d+)/)?.[1];
    if (!id) return [];
    const { name, needs } = PARTS[id];
    given.push({ id, branch, hasCode: needs.every((needed) => project.has(`src/${needed}.txt`)) });
    const start = { ...call("task-manager", { taskId: id, status: "in_progress" }), before: () => bothBegun };
    if (branch === "left" && name === "page") return [start, opencode.shell("echo half > src/page.txt"), HANG];
    return [
      start,
      opencode.shell(`echo ${name} > src/${name}.txt && sed -i '/${name}.txt/s/\\[ ]/[x]/' ${PLAN_FILE}`),
      opencode.shell("meridian-tui check"),
      call("task-manager", { taskId: id, status: "done", contextContent: `Built the ${name}.` }),
      opencode.shell(`git add -A && git commit -qm 'Build the ${name}'`),
      say("Done."),
    ];
  }

  async function startAgent(branch, topic) {
    const project = stage.newProject(branch, main);
    const server = await stage.startAnother();
    const session = await server.open(project.root);
    stage.model.respond(session.id, (request) => stepsFor(branch, project, request));
    // OpenCode 2 answers only once the session is idle, which the queue keeps it from being.
    session.prompt(topic, BUILDER).catch(() => {});
    await until(`a task for ${branch}`, () => givenIn(branch).length > 0);
    return { project, server };
  }

  it("offers the schema of subtasks, and takes them also where they do not match it", async () => {
    const project = stage.tappedProject("loose");
    const subtasks = ["Schema", { name: "Form", priority: 1, dependsOn: [1] }];
    const submit = call("task-manager", { title: "Login", planContent: "- [ ] Write it", subtasks });
    const planner = await stage.open(project);
    const { last } = await stage.turn(planner, PLANNER, [submit]);
    await planner.remove();
    assert.deepEqual(last.tools["task-manager"].parameters.properties.subtasks.items.required, ["title"]);
    const { title, priority, depends_on } = project.run("task", "list").at(-1);
    assert.deepEqual([title, priority, depends_on], ["Form", "P1", ["TASK-002"]]);
  });

  it("takes a plan with six subtasks, and one approval", async () => {
    main = stage.tappedProject("featured");
    main.git("config", "user.name", "Test");
    main.git("config", "user.email", "test@example.com");
    main.write("src/README", "The parts.\n");
    main.write(".meridian/config.yaml", "test_command: test -d src\n", { flag: "a" });
    main.commit("Start");
    const planContent = NAMES.map((name) => `- [ ] Write \`src/${name}.txt\`\n`).join("");
    const subtasks = Object.values(PARTS).map(({ name, needs }) => ({
      title: `Export ${name}`,
      dependsOn: needs.map((needed) => String(NAMES.indexOf(needed) + 1)),
    }));
    const planner = await stage.open(main);
    await stage.turn(planner, PLANNER, [call("task-manager", { title: "Export orders", planContent, subtasks })]);
    await planner.remove();

    dashboard = stage.dashboard(main, { columns: 60, rows: 40 });
    await dashboard.shows(/Export orders.*0\/6/);
    dashboard.press("g", "a");
    await dashboard.shows(/src\/release\.txt/);
    dashboard.press("a");
    await until("the approval", () => main.planState("TASK-001") === "approved");
    main.commit("Plan the export");
  });

  it("gives each agent a task of the queued feature, and shows both", async () => {
    dashboard.press("g", "Q");
    await dashboard.shows(/Queued 6 tasks/);
    await until("the inbox to ask for an agent", () => main.run("inbox")[0]?.title.includes("no agent is running"));
    left = await startAgent("left", "Back end");
    right = await startAgent("right", "Tooling");
    await dashboard.shows(/left.*Back end|Back end.*left/);
    await dashboard.shows(/right.*Tooling|Tooling.*right/);
    await dashboard.shows(/Queue 0\/6/);
    assert.deepEqual([givenIn("left"), givenIn("right")], [["TASK-002"], ["TASK-004"]]);
  });

  it("goes on in each worktree with what has its prerequisite's code there", async () => {
    letThemGoOn();
    await until("the first agent to be half way", () => left.project.has("src/page.txt"));
    await dashboard.shows(/Queue 4\/6/);
    assert.deepEqual(givenIn("left"), ["TASK-002", "TASK-003", "TASK-005"]);
    assert.deepEqual(givenIn("right"), ["TASK-004", "TASK-006"]);
  });

  it("says what to merge once an agent is killed, and then the other takes its task over", async () => {
    await left.server.kill();
    dashboard.press("5");
    await dashboard.shows(/THE QUEUE HAS STOPPED/);
    dashboard.press("g");
    await dashboard.shows(
      /TASK-005 needs the code of TASK-003: commit it in\s+left,\s+and\s+merge\s+that\s+into\s+right/,
    );
    assert.equal(given.length, 5);
    right.project.git("merge", "--quiet", "left");
    await dashboard.shows(/Queue 6\/6/);
    assert.deepEqual(givenIn("right"), ["TASK-004", "TASK-006", "TASK-005", "TASK-007"]);
    assert.deepEqual(
      given.filter(({ hasCode }) => !hasCode),
      [],
    );
  });

  it("has the whole feature waiting as one diff, under the one approval", async () => {
    await dashboard.shows(/WORK TO ACCEPT 7\n.*Export orders/);
    main.git("merge", "--quiet", "right");
    assert.equal(main.run("task", "show", "TASK-001").evidence.checks.tests.outcome, "passed");
    const { files } = main.run("task", "diff", "TASK-001");
    assert.deepEqual(files.map(({ path }) => path).sort(), NAMES.map((name) => `src/${name}.txt`).sort());
    assert.doesNotMatch(main.read(PLAN_FILE), /\[ ]/);
    const decisions = main.lines(PLAN_FILE.replace("plan.md", "approvals.jsonl"));
    assert.deepEqual(
      decisions.map(({ decision }) => decision),
      ["submitted", "approved"],
    );
    main.run("task", "accept", "TASK-001");
    await dashboard.shows(/Nothing needs you/);
    dashboard.close();
    await right.server.kill();
  });
}
