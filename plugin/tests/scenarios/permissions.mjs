import assert from "node:assert/strict";
import { before, it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const REVIEWER = { agent: "meridian-review", model: "chosen" };
/** As an earlier version wrote it, which `init` keeps once it has been edited. */
const GENEROUS_AGENT = `---
mode: primary
permission:
  "*": deny
  read: allow
  webfetch: allow
  bash: { "*": ask, "git log*": allow, "git status*": allow }
---
You are generous.
`;

/** The global configuration denies reading `*vault*`, and `git show`. */
export function permissions(stage) {
  const { opencode } = stage;
  let project;

  before(() => {
    project = stage.tappedProject("strict");
    const permission = {
      read: { "*secrets*": "deny", "*diary*": "ask" },
      webfetch: "deny",
      "task-deleter": "ask",
      bash: { "git log*": "deny" },
    };
    project.write("opencode.json", JSON.stringify({ permission }));
    project.write(".opencode/agents/meridian-generous.md", GENEROUS_AGENT);
    for (const name of ["secrets", "vault", "diary", "notes", "a"]) project.write(`${name}.txt`, `text of ${name}`);
    project.commit("First commit");
  });

  /** Gives the prompt that a step raises, and rejects it. */
  async function promptFor(as, step) {
    const session = await stage.open(project);
    let name;
    await stage.record(session, [step], async () => {
      const asked = session.prompt("Go on.", as);
      const prompt = await until("the permission prompt", session.permission);
      name = prompt.name;
      await prompt.reply("reject");
      await asked;
    });
    return name;
  }

  for (const as of [PLANNER, REVIEWER, { agent: "meridian-generous", model: "chosen" }]) {
    it(`keeps ${as.agent} from what the project's or the global rules deny`, async () => {
      const steps = ["secrets", "vault", "notes"].map((name) => opencode.read(`${name}.txt`));
      const { results, requests } = await stage.turn(await stage.open(project), as, steps);
      assert.deepEqual(
        results.map((text) => text.includes("text of")),
        [false, false, true],
      );
      assert.ok(!("webfetch" in requests[0].tools));
      assert.equal(await promptFor(as, opencode.read("diary.txt")), "read");
    });
  }

  it("leaves the planner only tools that change no code", async () => {
    const { last } = await stage.turn(await stage.open(project), PLANNER, [call("task-list")]);
    const allowed = /^(read|grep|glob|websearch|skill|question|todowrite|plan_exit|memory[-_].*|task-.*)$/;
    assert.deepEqual(
      Object.keys(last.tools).filter((name) => !allowed.test(name)),
      [],
    );
    for (const name of ["read", "grep", "task-manager", "memory_add", "plan_exit"]) assert.ok(name in last.tools, name);
  });

  it("lets the reviewer look with git as far as the user allows, and write nothing", async () => {
    const commands = ["git log", "git show", "git diff --output=a.txt", "git status"];
    const steps = commands.map((command) => opencode.shell(command));
    const { results } = await stage.turn(await stage.open(project), REVIEWER, steps);
    for (const refused of results.slice(0, 3)) assert.match(refused, /denied|prevents/);
    assert.match(results[3], /On branch main/);
    for (const command of ["git diff > a.txt", "git difftool -y -x true"]) {
      assert.equal(await promptFor(REVIEWER, opencode.shell(command)), opencode.shellTool);
    }
    assert.equal(project.read("a.txt"), "text of a");
  });

  it("keeps the reviewer from writing through a list, a group or a disguised option", async () => {
    for (const command of ["git status && git diff > a.txt", "(git diff) > a.txt"]) {
      const step = opencode.shell(command);
      if (opencode.name === "OpenCode 2") assert.equal(await promptFor(REVIEWER, step), opencode.shellTool);
      else assert.match((await stage.turn(await stage.open(project), REVIEWER, [step])).results[0], /writes no files/);
    }
    const steps = ['git diff --out"put"=a.txt', "git status && git diff"].map((command) => opencode.shell(command));
    const { results } = await stage.turn(await stage.open(project), REVIEWER, steps);
    assert.match(results[0], /may not break up --output/);
    assert.match(results[1], /On branch main/);
    assert.equal(await promptFor(REVIEWER, opencode.shell("git diff --{output=a.txt,stat}")), opencode.shellTool);
    assert.equal(project.read("a.txt"), "text of a");
  });

  it("asks before one of Meridian's tools where the user's rules say so", async () => {
    const taskId = project.addTask("Kept");
    const step = call("task-deleter", { taskId });
    const isKept = () => project.run("task", "list").some(({ id }) => id === taskId);
    for (const as of [BUILDER, PLANNER]) assert.equal(await promptFor(as, step), "task-deleter");
    assert.ok(isKept());

    const session = await stage.open(project);
    await stage.record(session, [call("task-list"), step], async () => {
      const asked = session.prompt("Go on.", BUILDER);
      const prompt = await until("the permission prompt", session.permission);
      assert.equal(prompt.name, "task-deleter");
      await prompt.reply("once");
      await asked;
    });
    assert.ok(!isKept());
  });

  if (opencode.name === "OpenCode 2") {
    it("follows rules that are changed while it runs", async () => {
      const permissions = [{ action: "read", resource: "*notes*", effect: "deny" }];
      project.write("opencode.json", JSON.stringify({ permissions }));
      const session = await stage.open(project);
      await until("the new rules", async () => "webfetch" in (await stage.turn(session, PLANNER)).last.tools);
      const { results, last } = await stage.turn(session, PLANNER, ["notes.txt", "secrets.txt"].map(opencode.read));
      assert.deepEqual(
        results.map((text) => text.includes("text of")),
        [false, true],
      );
      assert.ok(!("execute" in last.tools));
    });
  }
}
