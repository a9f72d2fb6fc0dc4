// These have a server of their own, since they end by killing it.
import { after, before, describe } from "node:test";
import { asking } from "./scenarios/asking.mjs";
import { OpenCode1, OpenCode2 } from "./support/opencode.mjs";
import { Stage } from "./support/stage.mjs";

for (const opencode of [new OpenCode1(), new OpenCode2()]) {
  describe(`${opencode.name}'s own prompts`, () => {
    const stage = new Stage(opencode);
    before(() => stage.start());
    after(() => stage.stop());
    asking(stage);
  });
}
