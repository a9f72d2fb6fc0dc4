// The official MCP client, in both eras of the protocol.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, Project, scratch } from "./support/project.mjs";
import { until } from "./support/wait.mjs";

const folder = scratch();
after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));

for (const [era, mode] of [
  ["2025", "legacy"],
  ["2026", { pin: "2026-07-28" }],
]) {
  describe(`MCP of ${era}`, () => {
    async function connect(cwd, context) {
      const client = new Client({ name: "editor", version: "1" }, { versionNegotiation: { mode } });
      await client.connect(new StdioClientTransport({ command: BINARY, args: ["mcp"], cwd, env: { HOME: folder } }));
      context.after(() => client.close());
      const call = async (name, args) => {
        const { content, isError } = await client.callTool({ name, arguments: args });
        return `${isError ? "Failed: " : ""}${content[0].text}`;
      };
      return { client, call };
    }

    it("gives the context and the tools, says that nothing holds edits, and approves nothing", async (context) => {
      const project = new Project(join(folder, era));
      const { client, call } = await connect(project.root, context);
      assert.match(client.getNegotiatedProtocolVersion(), new RegExp(`^${era}`));
      assert.match(client.getInstructions(), /nothing holds your edits/);
      const { tools } = await client.listTools();
      assert.equal(tools.length, 11);
      assert.doesNotMatch(JSON.stringify(tools), /plan_exit/);
      await assert.rejects(call("plan_exit", {}), /no tool plan_exit/);

      assert.match(await call("project_context"), /# Operating manual.*# Open tasks.*nothing holds your edits/s);
      assert.match(await call("memory_add", { title: "Port", content: "Staging listens on 8443." }), /mem-0001/);
      assert.match(await call("memory-search", { query: "staging port" }), /8443/);
      assert.match(await call("memory_add", { title: "No text" }), /^Failed: .*content/);
      const submitted = await call("task-manager", { title: "Move it", planContent: "- [ ] Move it\n" });
      assert.match(submitted, /Do not edit code until the plan is approved\. End your turn/);
      assert.deepEqual(
        project.run("sessions").map(({ host, agent, held_by }) => [host, agent, held_by]),
        [["mcp", "editor", null]],
      );

      project.run("plan", "approve", "1", "--note", "Mind the zebra");
      assert.match(await call("task-list", {}), /the user approved the plan of TASK-001.*Mind the zebra/);
      project.write("moved.txt", "moved\n");
      await call("task-manager", { status: "done" });
      assert.throws(() => project.run("task", "diff", "1"), /are not known: .* without Meridian's hooks/);
      await client.close();
      await until("the session to end", () => project.run("sessions").length === 0);
    });

    it("says what to do outside a project", async (context) => {
      const { call } = await connect(folder, context);
      assert.match(await call("task-list", {}), /^Failed: there is no \.meridian folder.*meridian-tui init/s);
    });
  });
}
