// OpenCode, Claude Code and Codex at once, on one project and in one dashboard.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { ClaudeCode } from "./hooked/claude.mjs";
import { Codex } from "./hooked/codex.mjs";
import { isIdle } from "./hooked/scene.mjs";
import { call } from "./support/model.mjs";
import { OpenCode2 } from "./support/opencode.mjs";
import { BUILDER, Stage } from "./support/stage.mjs";

const stage = new Stage(new OpenCode2());
const hosts = [new ClaudeCode(), new Codex()];
const FACTS = [
  ["Invoices are rounded with bankers rounding in the ledger.", "How are ledger invoices rounded?"],
  ["Thumbnails are rendered by libvips in the avatar worker.", "What renders avatar thumbnails?"],
  ["Webhook signatures use the rotating keyring in vault.", "Which keyring do webhook signatures use?"],
];

before(async () => {
  await stage.start();
  for (const host of hosts) {
    await host.start(join(stage.folder, host.id));
    host.setUp(stage.project);
  }
  // `init` has recorded the plain binary again.
  stage.project.tapBridge();
});

after(async () => {
  for (const host of hosts) await host.stop();
  await stage.stop();
});

it("recalls in each host what the other two saved, and shows all three", async () => {
  const { project } = stage;
  const session = await stage.open();
  const agents = [
    async (text, saved) => {
      const steps = saved ? [call("memory-curator", saved)] : [];
      return JSON.stringify((await stage.turn(session, BUILDER, steps, () => session.prompt(text, BUILDER))).last);
    },
  ];
  for (const host of hosts) {
    const terminal = await host.launch(project.root);
    agents.push((text, saved) =>
      host.turn(saved ? [host.tool("memory-curator", saved)] : [], () => host.say(terminal, text)),
    );
  }
  for (const [position, say] of agents.entries()) await say("Note this down", { summary: FACTS[position][0] });
  for (const [position, say] of agents.entries()) {
    for (const [saver, [, question]] of FACTS.entries()) {
      if (saver === position) continue;
      await isIdle(project);
      assert.match(await say(question), new RegExp(`mem-000${saver + 1} \\(\\d{4}-`));
    }
  }
  const seen = project.run("sessions").map(({ host }) => host);
  assert.deepEqual(seen.sort(), ["claude-code", "codex", "opencode"]);
  for (const columns of [60, 140]) {
    const dashboard = stage.dashboard(project, { columns });
    for (const name of ["opencode", "claude", "codex"]) await dashboard.shows(new RegExp(`[○●] ${name} +Note this`));
  }
});
