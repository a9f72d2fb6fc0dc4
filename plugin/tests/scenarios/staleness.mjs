import assert from "node:assert/strict";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER } from "../support/stage.mjs";

export function staleness(stage) {
  const { opencode } = stage;
  const add = (title, content, links) => call("memory_add", { title, content, links });

  it("warns of a memory whose code a command changed, and wakes a session to verify it", async () => {
    const project = stage.tappedProject("stale");
    const kinds = () => project.run("inbox").map(({ kind }) => kind);
    project.write("retry.js", "// Payments\nconst ATTEMPTS = 3;\n");
    await stage.turn(await stage.open(project), BUILDER, [
      add("Payment retries", "A payment is tried three times.", "retry.js#L2"),
      opencode.shell("sed -i 's/3/5/' retry.js"),
    ]);
    assert.deepEqual(kinds(), ["memory_stale"]);

    const session = await stage.open(project);
    const asked = await stage.turn(session, BUILDER, [], () => session.prompt("How do payment retries work?", BUILDER));
    assert.match(asked.last.text, /tried three times\.\n {2}Stale, so check it .* retry\.js#L2 have changed/);

    const correction = "A payment is tried five times.";
    const answer = call("memory_feedback", { id: "mem-0001", verdict: "wrong", correction, reason: "It says 5." });
    const verify = () => project.run("memory", "verify", "--session", session.id);
    const { requests } = await stage.turn(session, BUILDER, [answer], verify);
    assert.match(requests[0].messages.at(-1).text, /asks you to verify.*mem-0001/s);
    assert.deepEqual(kinds(), ["memory_pending"]);
    assert.doesNotMatch(project.read(".meridian/memory.jsonl"), /five times/);

    project.run("memory", "review", "2");
    const memories = project.run("memory", "list").map(({ summary, links }) => [summary, links]);
    assert.deepEqual([kinds(), memories], [[], [[correction, ["retry.js:2"]]]]);
  });

  it("tells an agent at once of a memory that disagrees with the one that it saves", async () => {
    const project = stage.tappedProject("disputed");
    project.run("memory", "add", "Run the tests with tox.");
    const steps = [add("Tests", "Do not run the tests with tox.")];
    const { results } = await stage.turn(await stage.open(project), BUILDER, steps);
    assert.match(results[0], /disagree with:\n- mem-0001 .*"Run the tests with tox\."/);
    assert.ok(project.run("inbox").some(({ kind }) => kind === "memory_disputed"));
  });
}
