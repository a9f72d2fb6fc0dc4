import assert from "node:assert/strict";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BINARY } from "../support/project.mjs";
import { BUILDER } from "../support/stage.mjs";

const LESSON = "Use `sh seed.sh --offline`; `sh seed.sh` fails in this project.";

export function learning(stage) {
  const { opencode } = stage;
  let project;

  it("suggests exactly one memory for a failure and its fix", async () => {
    project = stage.tappedProject("learning");
    project.write("seed.sh", 'echo "error: it failed"\n[ "$1" = --offline ]\n');
    const steps = ["sh seed.sh", "sh seed.sh --offline"].map((command) => opencode.shell(command));
    for (let round = 0; round < 2; round++) await stage.turn(await stage.open(project), BUILDER, steps);
    const items = project.run("inbox");
    assert.deepEqual(
      items.map(({ title, proposal }) => [title, proposal.evidence]),
      [[LESSON, ["exit 1: sh seed.sh", "worked: sh seed.sh --offline"]]],
    );
    assert.equal(project.read(".meridian/memory.jsonl"), "");
    project.run("memory", "accept", items[0].id);
  });

  it("recalls it in a new session from a related prompt, outside the system text and the title", async () => {
    const session = await stage.open(project);
    const say = (text, steps = []) => stage.turn(session, BUILDER, steps, () => session.prompt(text, BUILDER));
    const recalls = ({ messages }) => messages.filter(({ role, text }) => role === "user" && text.includes(LESSON));
    const first = await say("Please run seed.sh for me");
    assert.equal(recalls(first.last).length, 1);

    const feedback = call("memory_feedback", { id: "mem-0001", verdict: "helped" });
    const second = await say("Run seed.sh again", [feedback]);
    assert.deepEqual([recalls(second.last).length, second.last.system], [1, first.last.system]);
    assert.match(second.results[0], /ranks higher/);
    const titles = stage.model.requests.filter(({ kind }) => kind === "title");
    assert.ok(titles.length > 0 && titles.every(({ text }) => !text.includes(LESSON)));
  });

  it("keeps what /learn proposes in the inbox, a subagent's and a command's too", async () => {
    const fresh = stage.tappedProject("surveyed");
    fresh.write("auth.js", "const LIFETIME = 900;\nconst TRIES = 5;\n");
    const add = (title, content, line) => call("memory_add", { title, content, links: [`auth.js:${line}`] });
    const session = await stage.open(fresh);
    stage.model.scriptNext([add("Lockout", "Five failed tries lock an account.", 2)]);
    const steps = [
      add("Tokens", "A token lasts fifteen minutes.", 1),
      opencode.delegate("Read auth.js"),
      opencode.shell(`'${BINARY}' memory add 'Sessions are kept in memory.'`),
    ];
    const { last } = await stage.turn(session, BUILDER, steps, () => session.command("learn", "", BUILDER));
    assert.match(last.text, /^Propose memories for Meridian/m);
    const kinds = fresh.run("inbox").map(({ kind }) => kind);
    assert.deepEqual([kinds, fresh.read(".meridian/memory.jsonl")], [Array(3).fill("memory_pending"), ""]);

    const elsewhere = await stage.turn(await stage.open(fresh), BUILDER, [call("memory_read", { query: "token" })]);
    assert.doesNotMatch(JSON.stringify(elsewhere.last), /fifteen minutes/);
    await stage.turn(session, BUILDER, [add("Logs", "Logs are written to var.", 1)]);
    assert.match(fresh.read(".meridian/memory.jsonl"), /Logs are written/);
  });
}
