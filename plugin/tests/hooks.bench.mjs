// The time that `before` and `after` add to a tool call, through the real client and binary. Use a release build.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Bridge } from "../build/meridian/bridge.js";
import { Hooks } from "../build/meridian/hooks.js";
import { BINARY, Project, scratch } from "./support/project.mjs";

const [MEMORIES, TASKS, WARM_UP, ROUNDS, BUDGET_MS] = [1000, 50, 50, 500, 5];
const CALLS = [
  { tool: "read", args: { path: "src/main.js" } },
  { tool: "edit", args: { path: "src/main.js", oldString: "a".repeat(400), newString: "b".repeat(400) } },
  { tool: "shell", args: { command: "git status --short" }, exit: 0 },
];

const folder = scratch();
const project = new Project(join(folder, "shop"));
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
  const [median, slow] = [0.5, 0.95].map((share) => times[Math.floor(share * ROUNDS)]);
  console.log(`${name.padEnd(8)} median ${median.toFixed(2)} ms, 95th percentile ${slow.toFixed(2)} ms`);
  return median;
}

try {
  project.addMemories(MEMORIES);
  project.write("src/main.js", "");
  for (let number = 1; number <= TASKS; number++) project.run("task", "add", `Task ${number}`);
  const task = { taskId: "TASK-001", planContent: "- [ ] Change src/main.js", status: "in_progress" };
  await bridge.request("tool", { ...caller, tool: "task-manager", args: task });
  project.run("plan", "approve", "TASK-001");
  for (const ending of [".yaml", "-plan.md", "-context.md"]) {
    const args = { path: `.meridian/tasks/TASK-001/TASK-001${ending}` };
    await hooks.before({ ...caller, call: ending, tool: "read", args });
    await hooks.after(caller.session, ending, {});
  }

  console.log(`${MEMORIES} memories, ${TASKS} tasks, an approved plan, ${ROUNDS} rounds`);
  const medians = [];
  for (const { tool, args, exit } of CALLS) {
    const act = async (call) => {
      await hooks.before({ ...caller, call, tool, args });
      await hooks.after(caller.session, call, { exit });
    };
    medians.push(await measure(tool, act));
  }
  await measure("context", () => hooks.context(caller));

  // Hooks fail open, so a broken bridge would look fast.
  assert.equal(bridge.takeNotice(), undefined);
  assert.ok(project.audit().length >= CALLS.length * ROUNDS);
  assert.ok(Math.max(...medians) < BUDGET_MS, `a tool call takes over ${BUDGET_MS} ms more`);
} finally {
  await bridge.close();
  rmSync(folder, { recursive: true });
}
