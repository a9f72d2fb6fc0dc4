import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { call } from "../support/model.mjs";
import { BUILDER, PLANNER } from "../support/stage.mjs";
import { until } from "../support/wait.mjs";

export function context(stage) {
  const { opencode } = stage;
  const sent = (kind) => stage.model.requests.filter((request) => request.kind === kind);

  it("keeps the system text byte-identical when the agent adds a memory", async () => {
    const session = await stage.open();
    const add = call("memory_add", { title: "Dates", content: "Format dates with quokka." });
    const first = await stage.turn(session, BUILDER, [add]);
    const second = await stage.turn(session, BUILDER);
    assert.match(first.results[0], /mem-\d+/);
    assert.equal(new Set([...first.requests, ...second.requests].map(({ system }) => system)).size, 1);
  });

  it("neither injects nor finds a memory that was replaced", async () => {
    const { id } = stage.project.lines(".meridian/memory.jsonl").at(-1);
    const steps = [
      call("memory_update", { id, content: "Format dates with wombat." }),
      call("memory-search", { query: "format dates" }),
    ];
    const { requests, last, results } = await stage.turn(await stage.open(), BUILDER, steps);
    assert.match(requests[0].system, /quokka/);
    for (const text of [last.system, results[1]]) assert.deepEqual(text.match(/quokka|wombat/g), ["wombat"]);
    assert.match(stage.project.read(".meridian/memory-archive.jsonl"), /quokka/);
  });

  it("words its tools for the agent", async () => {
    const session = await stage.open();
    const wordings = [];
    for (const as of [PLANNER, BUILDER]) {
      const { last } = await stage.turn(session, as);
      const { descriptions } = stage.project.exchanges(session.id).findLast(({ op }) => op === "context").reply.result;
      for (const [name, text] of Object.entries(descriptions)) assert.equal(last.tools[name].description, text);
      wordings.push(last.tools["task-manager"].description);
    }
    assert.notEqual(wordings[0], wordings[1]);
  });

  it("shows the model and the audit that a tool failed", async () => {
    const session = await stage.open();
    const steps = [call("memory_delete", { id: "mem-9999" }), opencode.read("absent.txt")];
    const { results } = await stage.turn(session, BUILDER, steps);
    assert.match(results[0], /mem-9999/);
    const audited = stage.project.audit().filter((line) => line.session === session.id);
    assert.deepEqual(
      audited.map((line) => [line.tool, line.success]),
      [
        ["memory_delete", false],
        ["read", false],
      ],
    );
  });

  it("tells the agent at once when its command breaks the backlog", async () => {
    const backlog = stage.project.read(".meridian/task-backlog.yaml");
    const damage = opencode.shell("echo '  - id: [' >> .meridian/task-backlog.yaml");
    const { results } = await stage.turn(await stage.open(), BUILDER, [damage]);
    stage.project.write(".meridian/task-backlog.yaml", backlog);
    assert.match(results[0], /backlog is broken at .*\d/);
  });

  it("stores no token from a command or its output", async () => {
    const token = `ghp_${"a1B2c3".repeat(6)}`;
    const steps = [opencode.shell(`export GITHUB_TOKEN=${token}; echo $GITHUB_TOKEN; exit 1`)];
    const { results } = await stage.turn(await stage.open(), BUILDER, steps);
    assert.ok(results[0].includes(token));
    assert.match(stage.project.audit().at(-1).args.command, /GITHUB_TOKEN/);
    const folder = join(stage.project.root, ".meridian");
    const files = readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile());
    assert.deepEqual(
      files.filter((file) => stage.project.read(`.meridian/${file}`).includes(token)),
      [],
    );
  });

  it("has sent every request one block of under 24,000 characters, in one system message", () => {
    assert.ok(sent("loop").length > 50);
    for (const { system, systemMessages } of sent("loop")) {
      const blocks = system.match(/^<meridian>$.*?^<\/meridian>$/gms);
      assert.deepEqual([systemMessages, blocks.length], [1, 1]);
      assert.match(blocks[0], /mem-5000/);
      assert.ok(blocks[0].length < 24_000, `${blocks[0].length} characters`);
    }
  });

  it("has kept itself out of title requests, and of compaction requests that share nothing with the chat", () => {
    assert.ok(sent("title").length > 10);
    for (const { text } of sent("title")) assert.doesNotMatch(text, /<meridian>|mem-\d/);
    assert.equal(sent("compaction").length, 2);
    for (const { system, systemMessages } of sent("compaction")) {
      assert.deepEqual([systemMessages, system.includes("<meridian>")], [1, opencode.name === "OpenCode 2"]);
    }
  });

  it("has reported the end of every call exactly once, and had no request fail", async () => {
    await until("the last reply", () => stage.project.exchanges().at(-1).reply);
    const exchanges = stage.project.exchanges();
    const calls = (wanted) => exchanges.flatMap(({ op, call }) => (op === wanted ? call : [])).sort();
    assert.equal(calls("before").length, stage.model.calls);
    assert.deepEqual(calls("after"), calls("before"));
    assert.deepEqual(
      exchanges.filter(({ reply }) => reply.error),
      [],
    );
  });

  // Last, since the tests above look at every request that was sent.
  it("adds at most 12,000 characters to a request in a new project", async (test) => {
    const tool = stage.tappedProject("tool");
    const bare = stage.newProject("bare");
    bare.run("uninstall");
    const sizeIn = async (project) => {
      const session = await stage.open(project);
      const { last } = await stage.record(session, [], async () => {
        await session.prompt("Go on.", BUILDER);
        await until("a request", () => sent("loop").some((request) => request.session === session.id));
      });
      const tools = Object.values(last.tools).map((definition) => ({ type: "function", function: definition }));
      return last.system.length + JSON.stringify(tools).length;
    };
    const added = (await sizeIn(tool)) - (await sizeIn(bare));
    test.diagnostic(`${added} characters`);
    assert.ok(added > 5000 && added <= 12_000, `${added} characters`);
  });
}
