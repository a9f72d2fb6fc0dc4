// The same scenarios in real Claude Code and Codex.
import { after, before, describe } from "node:test";
import { ClaudeCode } from "./hooked/claude.mjs";
import { Codex } from "./hooked/codex.mjs";
import { guards } from "./hooked/guards.mjs";
import { planMode } from "./hooked/plan-mode.mjs";
import { Scene } from "./hooked/scene.mjs";
import { story } from "./hooked/story.mjs";

for (const host of [new ClaudeCode(), new Codex()]) {
  describe(host.name, () => {
    const scene = new Scene(host);
    before(() => scene.start());
    after(() => scene.stop());

    describe("a task from plan to review", () => story(scene));
    describe("guards", () => guards(scene));
    if (host instanceof ClaudeCode) describe("plan mode", () => planMode(scene));
  });
}
