// An undo outlives OpenCode, so the redo may be the first thing that a new process is asked for.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { call } from "./support/model.mjs";
import { OpenCode1, OpenCode2 } from "./support/opencode.mjs";
import { BUILDER, Stage } from "./support/stage.mjs";
import { until } from "./support/wait.mjs";

for (const OpenCode of [OpenCode1, OpenCode2]) {
  test(`${new OpenCode().name} keeps what a person saved while it was closed through a redo`, async (t) => {
    const stage = new Stage(new OpenCode());
    t.after(() => stage.stop());
    await stage.start();
    const { project } = stage;
    const summaries = () => project.run("memory", "list").map(({ summary }) => summary);
    const session = await stage.open();
    await stage.turn(session, BUILDER, [call("memory_add", { title: "Agent", content: "The agent's." })]);
    await session.undo("Go on.");
    await until("the undo to be dealt with", () => project.exchanges().find(({ op }) => op === "undone")?.reply);
    await stage.opencode.kill();

    project.run("memory", "add", "A person's.");
    stage.opencode = new OpenCode();
    await stage.opencode.start(join(stage.folder, "home"), stage.model);
    const reopened = await stage.opencode.open(project.root, { id: session.id });
    await reopened.redo();
    await until("the redo to be dealt with", () => !project.has(".meridian/.state/rewind/sessions"));
    assert.deepEqual(summaries().sort(), ["A person's.", "The agent's."]);
  });
}
