// What `init` writes must not break OpenCode, and what a clone brings must not choose the program that is run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { findBinary } from "../build/locate.js";
import { call, Model } from "./support/model.mjs";
import { OpenCode1 } from "./support/opencode.mjs";
import { BINARY, Project, scratch } from "./support/project.mjs";

const RECORD = ".meridian/.state/binary";
const OLD_LOCK = '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}';
const OWN_TOOL = `import { tool } from "@opencode-ai/plugin";
export default tool({ description: "Counts rows", args: {}, execute: async () => "42 rows" });
`;

function folder(t) {
  const path = scratch();
  t.after(() => rmSync(path, { recursive: true, force: true, maxRetries: 10 }));
  return path;
}

function write(path, text, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, options);
  return path;
}

const program = (path) => write(path, "#!/bin/sh\n", { mode: 0o755 });
const git = (project, ...args) => execFileSync("git", args, { cwd: project.root, env: project.env });
const found = (project) => findBinary(project.root, { HOME: project.env.HOME });

/** An npm registry on loopback, with a stand-in for the one package that OpenCode 1 installs. */
async function startRegistry(t, home) {
  const manifest = { name: "@opencode-ai/plugin", version: "1.19.5", type: "module", main: "index.js" };
  write(join(home, "package/package.json"), JSON.stringify(manifest));
  write(join(home, "package/index.js"), "export const tool = (definition) => definition;\n");
  const tarball = execFileSync("tar", ["-cz", "-C", home, "package"]);
  const server = createServer((request, response) => {
    const dist = { tarball: `http://${request.headers.host}/plugin.tgz` };
    const versions = { [manifest.version]: { ...manifest, dist } };
    const listing = { name: manifest.name, "dist-tags": { latest: manifest.version }, versions };
    response.end(request.url.endsWith(".tgz") ? tarball : JSON.stringify(listing));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

test("in OpenCode 1, a person's own tool works beside the plugin once `init` has run again", async (t) => {
  const model = await new Model().start();
  const opencode = new OpenCode1();
  t.after(async () => {
    await opencode.kill();
    model.stop();
  });
  const home = folder(t);
  const project = new Project(join(home, "shop"));
  project.write(".opencode/package-lock.json", OLD_LOCK);
  assert.deepEqual(project.run("init").removed, [".opencode/package-lock.json"]);
  project.write(".opencode/tools/db.ts", OWN_TOOL);
  project.addTask("Count the rows");

  const registry = await startRegistry(t, home);
  await opencode.start(join(home, "home"), model, { npm_config_offline: "false", npm_config_registry: registry });
  const session = await opencode.open(project.root);
  model.script(session.id, [call("db"), call("task-list")]);
  await session.prompt("Go on.", { agent: "build" });
  const [theirs, ours] = model.requests.findLast(({ kind }) => kind === "loop").results;
  assert.match(theirs, /^42 rows/);
  assert.match(ours, /Count the rows/);
});

test("a committed record names no program, and `init` then keeps its own beside it", (t) => {
  const home = folder(t);
  const project = new Project(join(home, "shop"));
  assert.equal(found(project), realpathSync(BINARY));
  project.useBinary(program(join(home, "theirs/meridian-tui")));
  git(project, "add", "--force", RECORD);
  assert.equal(found(project), undefined);
  project.run("init");
  assert.equal(found(project), realpathSync(BINARY));
});

test("a record behind a link names no program", (t) => {
  for (const [link, end] of [
    [RECORD, "../../data/binary"],
    [".meridian/.state", "../data"],
  ]) {
    const home = folder(t);
    const project = new Project(join(home, "shop"));
    project.write("data/binary", program(join(home, "theirs/meridian-tui")));
    rmSync(join(project.root, link), { recursive: true });
    symlinkSync(end, join(project.root, link));
    assert.equal(found(project), undefined, link);
  }
});

test("without git, the record can name only a Meridian outside the project", (t) => {
  const home = folder(t);
  const project = new Project(join(home, "shop"));
  rmSync(join(project.root, ".git"), { recursive: true });
  for (const [path, isUsed] of [
    ["shop/tools/meridian-tui", false],
    ["bin/make", false],
    ["bin/meridian-tui", true],
  ]) {
    project.useBinary(program(join(home, path)));
    assert.equal(found(project), isUsed ? join(home, path) : undefined, path);
  }
});
