import assert from "node:assert/strict";
import { readdirSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

export function shells(stage) {
  const { opencode } = stage;

  it("finds the plugin's binary by its name, though it is not on the PATH, and adds no other", async () => {
    const project = stage.tappedProject("shells");
    project.addTask("Index the orders");
    const steps = ["meridian-tui task list", 'printf %s "$PATH"'].map((command) => opencode.shell(command));
    const { results } = await stage.turn(await stage.open(project), BUILDER, steps);
    assert.match(results[0], /TASK-001.*Index the orders/);
    const [added, ...rest] = results[1].trim().split(delimiter);
    assert.equal(rest.join(delimiter), opencode.env.PATH);
    assert.deepEqual(readdirSync(added), ["meridian-tui"]);
    assert.equal(realpathSync(join(added, "meridian-tui")), join(project.tap, "bridge"));
  });

  // OpenCode 1 runs nothing in the background.
  if (opencode.shellTool !== "shell") return;

  for (const { name, background, exit } of [
    { name: "the agent", background: true, exit: 3 },
    { name: "the person", background: false, exit: 0 },
  ]) {
    it(`records a check that ${name} put in the background only once it has ended`, async () => {
      const project = stage.newProject(`background-${exit}`);
      const id = project.addTask("Index the orders");
      project.run("task", "send", id);
      // In the working tree, these two files would outdate the result.
      const script = `#!/bin/sh\ntouch .git/started\nuntil [ -e .git/released ]; do sleep 0.05; done\nexit ${exit}\n`;
      project.write("pytest", script, { mode: 0o755 });
      const lines = () => project.audit().filter(({ tool }) => tool === "shell");
      const outcomes = () => lines().map((line) => [line.success, line.background, line.exit_code]);
      const checks = () => Object.values(project.run("task", "show", id).evidence.checks).map((run) => run.outcome);

      const session = await stage.open(project);
      stage.model.script(session.id, [call("shell", { command: "./pytest", background })]);
      const ended = session.prompt("Test it.", BUILDER);
      await until("the command to start", () => project.has(".git/started"));
      if (!background) await session.sendToBackground();
      await until("the call's line", () => lines().length > 0);
      assert.deepEqual([outcomes(), checks()], [[[null, true, undefined]], []]);

      project.write(".git/released", "");
      await until("the result", () => checks().length > 0);
      assert.deepEqual([outcomes()[1], checks()], [[exit === 0, true, exit], [exit === 0 ? "passed" : "failed"]]);
      await ended;
    });
  }

  it("records a background command that ends at once, and one that times out", async () => {
    const project = stage.newProject("background-ends");
    const steps = [
      call("shell", { command: "true", background: true }),
      call("shell", { command: "sleep 60", background: true, timeout: 200 }),
    ];
    const session = await stage.open(project);
    await stage.record(session, steps, () => session.prompt("Go.", BUILDER));
    const ends = () => project.audit().filter(({ background, success }) => background && success !== null);
    await until("both ends", () => ends().length === 2);
    assert.deepEqual(
      ends().map(({ args, success, error }) => [args.command, success, error]),
      [
        ["true", true, undefined],
        ["sleep 60", false, "timeout"],
      ],
    );
  });
}
