// The time that `before` and `after` add to a tool call, through the real client and binary.
// `cargo bench --bench speed` runs this, with the project that it made and the target in milliseconds.
import assert from "node:assert/strict";
import { Bridge } from "../build/bridge.js";
import { Hooks } from "../build/hooks.js";
import { BINARY, Project } from "./support/project.mjs";

const WARM_UP = 50;
const ROUNDS = 500;
const [root, target] = process.argv.slice(2);
const CALLS = [
  { tool: "read", args: { path: "src/main.js" } },
  { tool: "edit", args: { path: "src/main.js", oldString: "a".repeat(400), newString: "b".repeat(400) } },
  { tool: "shell", args: { command: "git status --short" }, exit: 0 },
];

const project = new Project(root);
const bridge = new Bridge({ project: project.root, directory: project.root, binary: () => BINARY });
const hooks = new Hooks(bridge);
const caller = { session: "ses_bench", agent: "build" };

async function measure(name, act) {
  const times = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const start = performance.now();
    await act(`${name}-${round}`);
    if (round >= WARM_UP) times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const median = times[Math.floor(0.5 * ROUNDS)];
  const slow = times[Math.floor(0.99 * ROUNDS)];
  const figures = `${String(ROUNDS).padStart(8)}${median.toFixed(2).padStart(11)}${slow.toFixed(2).padStart(9)}`;
  console.log(`${`plugin: ${name}`.padEnd(34)}${figures}  ${target} ms ${median <= target ? "met" : "MISSED"}`);
}

try {
  project.write("src/main.js", "");
  project.run("task", "set", "TASK-001", "--status", "todo");
  const task = { taskId: "TASK-001", planContent: "- [ ] Change src/main.js", status: "in_progress" };
  await bridge.request("tool", { ...caller, tool: "task-manager", args: task });
  project.run("plan", "approve", "TASK-001");
  for (const ending of [".yaml", "-plan.md", "-context.md"]) {
    const args = { path: `.meridian/tasks/TASK-001/TASK-001${ending}` };
    await hooks.before({ ...caller, call: ending, tool: "read", args });
    await hooks.after({ ...caller, call: ending, tool: "read", args }, {});
  }

  for (const { tool, args, exit } of CALLS) {
    const act = async (call) => {
      await hooks.before({ ...caller, call, tool, args });
      await hooks.after({ ...caller, call, tool, args }, { exit });
    };
    await measure(tool, act);
  }
  await measure("context", () => hooks.context(caller));

  // Hooks fail open, so a broken bridge would look fast.
  assert.equal(bridge.takeNotice(), undefined);
  assert.equal(project.run("audit", "--limit", "1")[0].tool, "shell");
} finally {
  await bridge.close();
}
