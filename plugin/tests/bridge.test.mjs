// The bridge client, against children that misbehave.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Bridge } from "../build/bridge.js";
import { Hooks } from "../build/hooks.js";
import { findBinary, findProject } from "../build/locate.js";
import { Tools } from "../build/tools.js";
import { Waker } from "../build/waker.js";
import { until } from "./support/wait.mjs";

const FAKE = `exec "${process.execPath}" "${fileURLToPath(new URL("support/fake-bridge.mjs", import.meta.url))}" "$@"`;

function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "meridian-"));
  t.after(() => rmSync(path, { recursive: true, maxRetries: 10 }));
  return path;
}

function program(path, script = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

function start(t, script = FAKE, watch = undefined) {
  t.after(() => bridge.close());
  const project = folder(t);
  const path = program(join(project, "fake"), script);
  const binary = t.mock.fn(() => path);
  const bridge = new Bridge({ project, directory: project, binary, watch });
  return {
    bridge,
    binary,
    send: (text) => bridge.attempt("prompt", { session: "s", text }),
    sent: () => readFileSync(join(project, "requests"), "utf8").trim().split("\n").map(JSON.parse),
  };
}

/** Lets requests be written, and their timers be set. */
const flush = () => new Promise(setImmediate);

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("one child, greeted once, answers concurrent requests whatever their text", async (t) => {
  const { bridge, send, sent } = start(t);
  const texts = ["noise", "two\nlines\u2028", "日本語🙂".repeat(100_000)];
  const results = await Promise.all([...texts, "cut \ud83d"].map(send));
  assert.deepEqual(
    results.map(({ attach }) => attach),
    [...texts, "cut \ufffd"],
  );
  assert.deepEqual(
    sent().map(({ op }) => op),
    ["hello", "prompt", "prompt", "prompt", "prompt"],
  );
  assert.equal(bridge.takeNotice(), undefined);
});

test("an error fails a tool but not a hook, is reported once, and keeps the child", async (t) => {
  const { bridge, send, binary } = start(t);
  await assert.rejects(bridge.request("tool", { text: "fail" }), /the disk is full/);
  await assert.rejects(bridge.request("tool", { text: "unreadable" }), /not a request/);
  assert.equal(await send("fail"), undefined);
  assert.match(bridge.takeNotice(), /the disk is full/);
  await send("fail");
  assert.equal(bridge.takeNotice(), undefined);
  assert.equal(binary.mock.callCount(), 1);
});

for (const [name, script, cause] of [
  ["has no bridge command", "echo 'error: unrecognized subcommand' >&2; exit 2", /status 2.*unrecognized subcommand/],
  ["refuses the protocol", `export REFUSE=1; ${FAKE}`, /protocol 1 is not supported/],
  ["is some other program", `echo '{"id":1,"result":{}}'; exec cat >/dev/null`, /not understood/],
]) {
  test(`a binary that ${name} is reported, and hooks pass`, async (t) => {
    const { bridge, send } = start(t, script);
    assert.equal(await bridge.hello(), undefined);
    assert.equal(await send("text"), undefined);
    assert.match(bridge.takeNotice(), cause);
  });
}

test("a binary that cannot be started is reported", async (t) => {
  const { bridge, send, binary } = start(t);
  binary.mock.mockImplementation(() => join(tmpdir(), "no such folder", "meridian-tui"));
  assert.equal(await send("text"), undefined);
  assert.match(bridge.takeNotice(), /ENOENT/);
});

test("restarts back off, and only an outage after a healthy minute is news", async (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  const { bridge, send, binary } = start(t);
  await send("crash");
  assert.match(bridge.takeNotice(), /status 9/);
  await send("crash");
  for (const waitMs of [1000, 2000, 4000]) {
    const starts = binary.mock.callCount();
    t.mock.timers.tick(waitMs - 1);
    await assert.rejects(bridge.request("tool", {}), /status 9/);
    t.mock.timers.tick(1);
    await send("crash");
    assert.equal(binary.mock.callCount(), starts + 1);
  }
  assert.equal(bridge.takeNotice(), undefined);

  t.mock.timers.tick(8000);
  assert.equal((await send("back")).attach, "back");
  t.mock.timers.tick(60_000);
  await send("crash");
  assert.match(bridge.takeNotice(), /status 9/);
  assert.equal((await send("at once")).attach, "at once");
});

test("an event is passed on, and is not taken for an answer", async (t) => {
  const onChanged = t.mock.fn();
  const { send, sent } = start(t, FAKE, { events: "all", onChanged });
  assert.equal((await send("change")).attach, "change");
  assert.deepEqual([onChanged.mock.callCount(), sent()[0].events], [1, "all"]);
});

test("a watched child is restarted unasked, with back-off, until it is closed", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"] });
  const onChanged = t.mock.fn();
  const { bridge, binary } = start(t, FAKE, { events: "all", onChanged });
  binary.mock.mockImplementation(() => undefined);
  const counts = async (waitMs) => {
    t.mock.timers.tick(waitMs);
    await flush();
    return [binary.mock.callCount(), onChanged.mock.callCount()];
  };
  await bridge.hello();
  assert.deepEqual(await counts(0), [2, 1]);
  assert.deepEqual(await counts(999), [2, 1]);
  assert.deepEqual(await counts(1), [3, 2]);
  assert.deepEqual(await counts(1999), [3, 2]);
  await bridge.close();
  assert.deepEqual(await counts(60_000), [3, 2]);
});

test("waiting to restart keeps no process alive", () => {
  const script = `
    import { Bridge } from "${new URL("../build/bridge.js", import.meta.url)}";
    await new Bridge({ binary() {}, watch: { events: "all", onChanged() {} } }).hello();`;
  execFileSync(process.execPath, ["--input-type=module", "--eval", script], { timeout: 60_000 });
});

test("a wake that OpenCode refused is kept for the next change, and a busy session is not asked", async (t) => {
  const texts = ["first", "second"];
  const attempt = t.mock.fn(async (op) => (op === "wake" ? { wake: texts.shift() } : {}));
  const startTurn = t.mock.fn(async () => {});
  startTurn.mock.mockImplementationOnce(() => Promise.reject(new Error("refused")));
  const waker = new Waker({ attempt }, startTurn);
  await waker.rest({ session: "s" }, { stopped: false });
  for (const _ of [1, 2]) {
    waker.onChanged();
    await flush();
  }
  assert.deepEqual(
    startTurn.mock.calls.map((call) => call.arguments[1]),
    ["first", "first\n\nsecond"],
  );
  assert.deepEqual(
    attempt.mock.calls.map((call) => call.arguments[0]),
    ["rest", "wake", "rest", "wake"],
  );
});

test("a child that hangs is killed and replaced", async (t) => {
  const { bridge, send } = start(t);
  const { pid } = await send("text");
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const hanging = send("hang");
  await flush();
  t.mock.timers.tick(5000);
  t.mock.timers.reset();
  assert.equal(await hanging, undefined);
  assert.match(bridge.takeNotice(), /within 5 s/);
  assert.notEqual((await send("text")).pid, pid);
  await until("the first child to end", () => !isRunning(pid));
});

test("a hook that gives up behind a slow tool does not kill it", async (t) => {
  const { bridge, send } = start(t);
  const { pid } = await send("text");
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const tool = bridge.request("tool", { args: { delayMs: 500 } });
  const hook = send("text");
  await Promise.resolve();
  t.mock.timers.tick(5000);
  t.mock.timers.reset();
  assert.deepEqual([await hook, (await tool).pid], [undefined, pid]);
  assert.equal((await send("next")).attach, "next");
});

test("closing delivers what was sent, ends even a hanging child, and is final", async (t) => {
  const { bridge, send, binary } = start(t);
  const { pid } = await send("text");
  const last = send("last");
  const hanging = send("hang");
  await bridge.close();
  assert.deepEqual([(await last).attach, await hanging, await send("late")], ["last", undefined, undefined]);
  assert.deepEqual([isRunning(pid), binary.mock.callCount()], [false, 1]);
});

test("the end of a call is sent once, however often OpenCode reports it", async (t) => {
  const { bridge, sent } = start(t);
  const hooks = new Hooks(bridge);
  await hooks.before({ session: "a", call: "1", tool: "read", args: {} });
  await assert.rejects(hooks.before({ session: "b", call: "1", args: { result: { refuse: "held" } } }), /held/);
  await Promise.all(["a", "a", "b", "c"].map((session) => hooks.failed(session, "1", "gone")));
  const ends = sent().filter(({ op }) => op === "after");
  assert.deepEqual(
    ends.map(({ session, error }) => `${session} ${error}`),
    ["b held", "a gone"],
  );
});

test("a permission that was granted without its own prompt is no approval", async (t) => {
  const { bridge, sent } = start(t);
  const tools = new Tools(bridge);
  const host = {
    signal: new AbortController().signal,
    permit: async () => {},
    show: async () => {},
    async ask(permission) {
      tools.onAsked("another session", permission, "1");
      tools.onAsked("s", "another permission", "2");
      for (const id of ["1", "2"]) tools.onReplied(id, "once");
    },
  };
  const args = { result: { ask: { show: "Plan", permission: "approve TASK-001" } } };
  await assert.rejects(tools.run({ session: "s" }, "plan_exit", args, host));
  assert.deepEqual(sent().at(-1), { id: 3, op: "answer", session: "s", prompted: false, approved: false });
});

test("approvals asked for in parallel take turns", async (t) => {
  const { bridge, sent } = start(t);
  const tools = new Tools(bridge);
  const host = {
    signal: new AbortController().signal,
    permit: async () => {},
    show: async () => {},
    async ask(permission) {
      tools.onAsked("s", permission, permission);
      tools.onReplied(permission, "once");
    },
  };
  const ask = (permission) => tools.run({ session: "s" }, "plan_exit", { result: { ask: { permission } } }, host);
  await Promise.all([ask("approve TASK-001"), ask("approve TASK-002")]);
  assert.deepEqual(
    sent().map(({ op }) => op),
    ["hello", "tool", "answer", "tool", "answer"],
  );
});

test("the binary is looked for in MERIDIAN_BIN, the recorded path, PATH and cargo's folder", (t) => {
  const root = folder(t);
  execFileSync("git", ["init", "--quiet", root]);
  const places = ["chosen", "recorded", "bin/meridian-tui", ".cargo/bin/meridian-tui"].map((path) => join(root, path));
  for (const place of places) program(place);
  mkdirSync(join(root, ".meridian/.state"), { recursive: true });
  writeFileSync(join(root, ".meridian/.state/binary"), `${places[1]}\n`);
  const env = { MERIDIAN_BIN: places[0], PATH: join(root, "bin"), HOME: root };
  for (const place of places) {
    assert.equal(findBinary(root, env), place);
    rmSync(place);
  }
  assert.equal(findBinary(root, env), undefined);
});

test("the project is looked for upward, as far as the git root", (t) => {
  const root = folder(t);
  for (const path of [".meridian", "src/deep", "vendor/.git"]) mkdirSync(join(root, path), { recursive: true });
  assert.equal(findProject(join(root, "src/deep")), root);
  assert.equal(findProject(join(root, "vendor")), undefined);
});
