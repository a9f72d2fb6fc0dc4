import assert from "node:assert/strict";
import { readdirSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { it } from "node:test";
import { BUILDER } from "../support/stage.mjs";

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
}
