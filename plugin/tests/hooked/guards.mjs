// What holds and protects, in runs without a terminal.
import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { hasSessions } from "./scene.mjs";

export function guards(scene) {
  const { host } = scene;
  const submit = host.tool("task-manager", { title: "Allow five tries", planContent: "- [ ] Raise the limit\n" });
  const create = (project, file) => host.create(join(project.root, file), "new\n");

  it("briefs a subagent, and holds its edit and its parent's for the plan that it submits", async () => {
    const project = scene.newProject();
    host.model.script([submit, create(project, "child.py")], "subagent");
    const steps = [
      host.delegate("plan it"),
      host.shell("while ! grep -qs child.py .meridian/audit.jsonl; do sleep 0.2; done"),
    ];
    const { sent } = await host.run(project.root, "Delegate.", [...steps, create(project, "parent.py")]);
    assert.match(host.sent("subagent"), /# Open tasks.*code edits are held/s);
    assert.match(sent, /code edits are held/);
    assert.deepEqual([project.has("child.py"), project.has("parent.py")], [false, false]);
    await hasSessions(project);
  });

  it("protects the memories, recalls by file, and has required files read first", async () => {
    const project = scene.newProject();
    project.run("memory", "add", "Operators tune this by hand.", "--link", "src/limit.py");
    project.write("RULES.md", "# Rules\n\nKeep it small.\n");
    project.write(".meridian/relevant-docs.md", "- RULES.md\n");
    const { sent } = await host.run(project.root, "Go.", [
      create(project, ".meridian/tasks/TASK-001/TASK-001-approvals.jsonl"),
      host.shell("wc -l RULES.md"),
      create(project, "first.py"),
      host.read(join(project.root, "RULES.md")),
      host.read(join(project.root, "src/limit.py")),
      create(project, "second.py"),
    ]);
    assert.match(sent, /records a person's decisions.*edits wait until you have read these.*link to src\/limit\.py/s);
    assert.deepEqual([project.has("first.py"), project.has("second.py")], [false, true]);
  });

  it("keeps a hold through git clean, and in a resumed session", async () => {
    const project = scene.newProject();
    const clean = host.shell("git clean -xdfq .meridian/.state");
    await host.run(project.root, "Plan.", [submit, clean, create(project, "first.py")]);
    await hasSessions(project);
    const { sent } = await host.resume(project.root, "Go on.", [create(project, "second.py")]);
    assert.match(sent, /first\.py.*code edits are held.*second\.py.*code edits are held/s);
    assert.deepEqual([project.has("first.py"), project.has("second.py")], [false, false]);
  });

  it("tells a session without hooks that nothing holds its edits", async () => {
    const project = scene.newProject();
    project.write(host.hooksFile, JSON.stringify({ ...JSON.parse(project.read(host.hooksFile)), hooks: {} }));
    const { sent } = await host.run(project.root, "Plan.", [host.tool("project_context", {}), submit]);
    assert.match(sent, /# Open tasks.*nothing holds your edits.*Do not edit code until the plan is approved/s);
  });

  it("keeps a hold while meridian-tui cannot be run", async () => {
    const project = scene.newProject();
    await host.run(project.root, "Plan.", [submit]);
    await hasSessions(project);
    project.write("../gone/meridian-tui", "#!/bin/sh\nexit 127\n", { mode: 0o755 });
    const { PATH } = host.env;
    host.env.PATH = `${join(project.root, "../gone")}:${PATH}`;
    const { sent } = await host
      .resume(project.root, "Go on.", [create(project, "held.py"), host.shell("touch ran")])
      .finally(() => Object.assign(host.env, { PATH }));
    assert.match(sent, /edits are held, and meridian-tui cannot be run/);
    assert.deepEqual([project.has("held.py"), project.has("ran")], [false, true]);
  });

  it("lets the person work when an earlier Meridian is on the PATH", async () => {
    const project = scene.newProject();
    project.write("../old/meridian-tui", "#!/bin/sh\necho 'unrecognized subcommand' >&2\nexit 2\n", { mode: 0o755 });
    const { PATH } = host.env;
    host.env.PATH = `${join(project.root, "../old")}:${PATH}`;
    await host.run(project.root, "Go.", [create(project, "made.py")]).finally(() => Object.assign(host.env, { PATH }));
    assert.equal(project.has("made.py"), true);
  });
}
