// The same scenarios in real OpenCode 1 and 2. Within a version they share a server, and run in order.
import { after, before, describe } from "node:test";
import { approval } from "./scenarios/approval.mjs";
import { commits } from "./scenarios/commits.mjs";
import { context } from "./scenarios/context.mjs";
import { feature } from "./scenarios/feature.mjs";
import { holds } from "./scenarios/holds.mjs";
import { learning } from "./scenarios/learning.mjs";
import { outages } from "./scenarios/outages.mjs";
import { permissions } from "./scenarios/permissions.mjs";
import { queue } from "./scenarios/queue.mjs";
import { reminders } from "./scenarios/reminders.mjs";
import { review } from "./scenarios/review.mjs";
import { shells } from "./scenarios/shells.mjs";
import { sidebar } from "./scenarios/sidebar.mjs";
import { staleness } from "./scenarios/staleness.mjs";
import { story } from "./scenarios/story.mjs";
import { supervision } from "./scenarios/supervision.mjs";
import { undo } from "./scenarios/undo.mjs";
import { waking } from "./scenarios/waking.mjs";
import { OpenCode1, OpenCode2 } from "./support/opencode.mjs";
import { Stage } from "./support/stage.mjs";

const CAUTIOUS_AGENT = `---
mode: primary
model: scripted/usual
permission: { "*": deny, task-manager: allow, plan_exit: allow }
---
You are cautious.
`;

for (const opencode of [new OpenCode1(), new OpenCode2()]) {
  describe(opencode.name, () => {
    const stage = new Stage(opencode);
    before(async () => {
      await stage.start();
      const { project } = stage;
      project.addMemories(5000);
      project.write(".opencode/agents/cautious.md", CAUTIOUS_AGENT);
      const planner = ".opencode/agents/meridian-plan.md";
      const settings = "model: scripted/planning\ntemperature: 0.3";
      project.write(planner, project.read(planner).replace(/# model:.*\n# temperature:.*/, settings));
    });
    after(() => stage.stop());

    describe("a task from plan to build", () => story(stage));
    describe("approval in OpenCode", () => approval(stage));
    describe("reminders", () => reminders(stage));
    describe("context and records", () => context(stage));
    describe("waking", () => waking(stage));
    describe("learning and recall", () => learning(stage));
    describe("stale and disputed memories", () => staleness(stage));
    describe("commits", () => commits(stage));
    describe("the agent's shell", () => shells(stage));
    describe("the sidebar", () => sidebar(stage));
    describe("supervision from the dashboard", () => supervision(stage));
    describe("reviewing what was built", () => review(stage));
    describe("what stops the queue", () => queue(stage));
    describe("a feature in two worktrees", () => feature(stage));
    describe("the user's permissions", () => permissions(stage));
    describe("holds", () => holds(stage));
    describe("/undo and /redo", () => undo(stage));
    describe("outages and endings", () => outages(stage));
  });
}
