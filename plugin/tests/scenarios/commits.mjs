import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";

export function commits(stage) {
  it("records a commit by its hash, and writes it to the brief only at closing", async () => {
    const project = stage.tappedProject("commits");
    const git = (...args) =>
      execFileSync("git", args, { cwd: project.root, env: project.env, encoding: "utf8" }).trim();
    git("config", "user.name", "Test");
    git("config", "user.email", "test@example.invalid");
    const session = await stage.open(project);
    await stage.turn(session, BUILDER, [
      call("task-manager", { title: "Tidy up", status: "in_progress" }),
      stage.opencode.shell("git add --all && git commit --quiet --message Tidy; echo '[main 1234567] Not this'"),
    ]);
    const hash = git("rev-parse", "HEAD");
    assert.deepEqual([project.run("task", "show", "1").commits[0].hash, git("status", "--porcelain")], [hash, ""]);

    await stage.turn(session, BUILDER, [call("task-manager", { taskId: "TASK-001", status: "done" })]);
    assert.deepEqual(project.run("task", "show", "1").brief.commits, [hash]);
    assert.equal(project.run("stats").tools[0].calls, 2);
  });
}
