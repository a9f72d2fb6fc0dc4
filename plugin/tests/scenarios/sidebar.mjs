import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "../support/model.mjs";
import { BINARY } from "../support/project.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

/** OpenCode hides its sidebar up to 120 columns. */
const WIDE = { columns: 140 };
const TITLE = "Keep <b>tags</b> {x}";

export function sidebar(stage) {
  let project, session, screen;

  async function openPicker(terminal) {
    terminal.type("/pick");
    await terminal.shows(/\/pick +\w.*task/i);
    terminal.press("Enter");
  }

  it("shows the task, its plan and the inbox, and follows changes", async () => {
    project = stage.tappedProject("sidebar");
    session = await stage.open(project);
    await stage.turn(session, BUILDER);
    screen = stage.attach(session, WIDE);
    await screen.shows(/Meridian.*no active task/is);
    await stage.turn(session, BUILDER, [call("task-manager", { title: TITLE, planContent: "- [ ] Do it\n" })]);
    await screen.shows(/Meridian.*TASK-001.*Keep <b>tags<\/b> \{x\}.*inbox/is);
    await stage.turn(session, BUILDER, [], () => project.run("plan", "approve", "TASK-001"));
    await screen.shows(/Plan approved.*Inbox empty/s);
  });

  it("sends the task that is picked to the session", async () => {
    project.addTask("Index the orders");
    const id = project.addTask("Rotate the keys");
    const { requests } = await stage.turn(session, BUILDER, [], async () => {
      await openPicker(screen);
      await screen.shows(/Index the orders/);
      screen.type("Rotate");
      await screen.lacks(/Index the orders/);
      screen.press("Enter");
    });
    assert.match(requests[0].system, new RegExp(`# Active task\n${id}`));
    await screen.shows(new RegExp(`Meridian.*${id}.*Rotate the keys`, "s"));
  });

  it("ends its bridge with the interface, and has logged no complaint", async () => {
    assert.equal(project.bridges().length, 2);
    screen.close();
    await until("the sidebar's bridge to end", () => project.bridges().length === 1);
    const log = stage.opencode.log();
    assert.ok(log.some((line) => line.includes(project.root)));
    assert.deepEqual(
      log.filter(
        (line) => /WARN|ERROR/.test(line) && /sidebar[.1/"]|tui\.(json|tsx)|plugin/.test(line) && !/SIGKILL/.test(line),
      ),
      [],
    );
  });

  it("works without the binary, then picks from a narrow home screen, and leaves nothing running", async () => {
    const alone = stage.newProject("alone");
    const id = alone.addTask("Index the orders");
    alone.useBinary(join(stage.folder, "absent"));
    const launchedAt = Date.now();
    const home = stage.launch(alone, { columns: 60 });
    await home.shows(/Ask anything/);
    alone.useBinary(BINARY);
    // The plugin's pause after a failure doubles, so it is at most a second longer than the outage was.
    await sleep(Date.now() - launchedAt + 2000);
    home.press("C-p");
    await home.shows(/Commands/);
    home.type("Meridian");
    await home.shows(/task/);
    home.press("Enter");
    await home.shows(/Index the orders/);
    home.press("Enter");
    await home.shows(/next\s.*session/s);
    assert.deepEqual(alone.run("sessions"), []);

    home.type("Begin.");
    await home.shows(/Begin\./);
    home.press("Enter");
    const isGiven = ({ system, text }) => text.includes("Begin.") && system.includes(`# Active task\n${id}`);
    await until("the task to reach the model", () => stage.model.requests.some(isGiven));
    await home.shows(/Done\./);
    assert.equal(alone.run("sessions")[0].task, id);
    home.type("/new");
    await home.shows(/\/new.*\/new/s);
    home.press("Enter");
    await until("the session that was left to go", () => alone.run("sessions").length === 0);
    home.type("/exit");
    await home.shows(/\/exit.*\/exit/s);
    home.press("Enter");
    await until("the bridges to end", () => alone.bridges().length === 0);
    assert.deepEqual(alone.run("sessions"), []);
  });
}
