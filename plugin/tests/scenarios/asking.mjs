// A session that has stopped at OpenCode's own prompt. The last test kills the server.
import assert from "node:assert/strict";
import { before, beforeEach, it } from "node:test";
import { call, together } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

const OPTIONS = [
  { label: "Redis", description: "Shared by every server" },
  { label: "Memory", description: "Lost at a restart" },
];
const QUESTION = call("question", { questions: [{ question: "Count where?", header: "Store", options: OPTIONS }] });

export function asking(stage) {
  const { opencode } = stage;
  const COMMAND = opencode.shell("echo one && touch a");
  const COMMAND_TITLE = `Allow ${opencode.shellTool}: echo one && touch a`;
  let project, session;
  const items = () => project.run("inbox").filter(({ kind }) => kind === "session_asking");
  const titles = () => items().map(({ title }) => title);
  const waitFor = (count) =>
    until(
      () => `${count} prompts in the inbox, not ${JSON.stringify(items())}`,
      () => items().length === count,
    );

  /** Starts a turn, and waits until the inbox has its prompts. */
  async function stopAt(steps, count = 1) {
    stage.model.script(session.id, steps);
    // The request breaks where the session is deleted or the server killed.
    const ended = session.prompt("Limit logins.", BUILDER).catch(() => {});
    await waitFor(count);
    return { ended };
  }

  /** OpenCode 1's interface shows only the questions that come while it is open. */
  async function openInterface() {
    await stage.turn(session, BUILDER);
    const screen = stage.attach(session, { columns: 140 });
    await screen.shows(/Inbox empty/);
    return screen;
  }

  before(() => {
    project = stage.tappedProject("asking");
    project.write("opencode.json", JSON.stringify({ permission: { bash: { "touch *": "ask" } } }));
    project.write(".env", "PORT=1\n");
  });

  beforeEach(async () => {
    session = await stage.open(project);
  });

  it("shows a question in the dashboard until it is answered in OpenCode", async () => {
    const dashboard = stage.dashboard(project, { columns: 60, rows: 40 });
    await dashboard.shows(/No tasks yet/);
    dashboard.press("5");
    const screen = await openInterface();
    const { ended } = await stopAt([QUESTION]);
    await dashboard.shows(/\? build · asks: Count where\?.*AN AGENT IS WAITING 1.*in OpenCode.*Redis · Shared by/s);
    const [{ asking }] = project.run("sessions");
    assert.deepEqual(asking[0].questions, [{ text: "Count where?", options: OPTIONS }]);

    await screen.shows(/Inbox: 1 item/);
    await screen.shows(/Lost at a restart/);
    screen.press("Enter");
    await ended;
    await dashboard.shows(/Nothing needs you/);
    await screen.shows(/Inbox empty/);
    screen.close();
    dashboard.close();
  });

  it("drops a question that is dismissed with Esc", async () => {
    const screen = await openInterface();
    const { ended } = await stopAt([QUESTION]);
    await screen.shows(/Lost at a restart/);
    screen.press("Escape");
    await ended;
    await waitFor(0);
    screen.close();
  });

  for (const [name, step, title, settle] of [
    ["a permission is given", COMMAND, COMMAND_TITLE, async () => (await session.permission()).reply("once")],
    ["one is rejected", COMMAND, COMMAND_TITLE, async () => (await session.permission()).reply("reject")],
    ["its turn is aborted", opencode.read(".env"), "Allow read: .env", () => session.abort()],
    ["a question's turn is aborted", QUESTION, "Count where?", () => session.abort()],
    ["its session is deleted", COMMAND, COMMAND_TITLE, () => session.remove()],
  ]) {
    it(`drops the prompt when ${name}`, async () => {
      await stopAt([step]);
      assert.deepEqual(titles(), [title]);
      await settle();
      await waitFor(0);
    });
  }

  it("has an item for each of several prompts, also after the bridge was restarted", async () => {
    const { ended } = await stopAt([together(COMMAND, QUESTION)], 2);
    assert.deepEqual(titles().sort(), [COMMAND_TITLE, "Count where?"]);
    await (await session.permission()).reply("once");
    await waitFor(1);

    const [first] = project.bridges();
    process.kill(first, "SIGKILL");
    // The tap around the bridge ends only with its next request.
    await stage.open(project).then((other) => other.prompt("Hello.", BUILDER));
    await until("another bridge", () => project.bridges().some((bridge) => bridge !== first));
    await waitFor(1);
    assert.deepEqual(titles(), ["Count where?"]);
    await session.abort();
    await ended;
    await waitFor(0);
  });

  it("shows a subagent's prompt under its parent", async () => {
    stage.model.scriptNext([COMMAND]);
    const { ended } = await stopAt([opencode.delegate("Make the file.")]);
    const [{ id, prompt }] = items();
    assert.deepEqual([id, prompt.agent, prompt.session === id], [session.id, "general", false]);
    await session.abort();
    await ended;
    await waitFor(0);
  });

  it("has the prompt for a plan's approval only as the plan", async () => {
    stage.model.script(session.id, [
      call("task-manager", { title: "Limit", planContent: "- [ ] Do\n" }),
      call("plan_exit"),
    ]);
    const ended = session.prompt("Plan it.", PLANNER);
    await until("the prompt to be reported", () =>
      project.exchanges(session.id).some(({ op, reply }) => op === "asking" && reply?.result),
    );
    assert.deepEqual(
      project.run("inbox").map(({ kind }) => kind),
      ["plan_submitted"],
    );
    await session.abort();
    await ended;
  });

  it("reports no prompt that `run --auto` answers by itself", async () => {
    const earlier = new Set(project.exchanges().map(({ session }) => session));
    // The command outlasts the time for which a prompt is held back.
    stage.model.scriptNext([opencode.shell("touch unattended && sleep 2")]);
    await opencode.run(project.root, "Go.", ["--auto"]);
    assert.ok(project.has("unattended"));
    const sent = project.exchanges().filter(({ session }) => !earlier.has(session));
    assert.deepEqual(
      sent.filter(({ op }) => op === "after" || op === "asking").map(({ op }) => op),
      ["after"],
    );
  });

  it("drops the prompt when OpenCode is killed", async () => {
    await stopAt([QUESTION]);
    await opencode.kill();
    await waitFor(0);
  });
}
