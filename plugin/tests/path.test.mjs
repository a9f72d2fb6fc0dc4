// What an agent's shell finds under the name `meridian-tui`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathWith } from "../build/path.js";

/** Two folders with the same two programs, each of which prints its folder's name. Only `usual` is on the PATH. */
function machine(t) {
  const home = mkdtempSync(join(tmpdir(), "meridian-"));
  t.after(() => rmSync(home, { recursive: true }));
  for (const folder of ["usual", "recorded"]) {
    mkdirSync(join(home, folder));
    for (const name of ["meridian-tui", "other"]) {
      writeFileSync(join(home, folder, name), `#!/bin/sh\necho ${folder}\n`, { mode: 0o755 });
    }
  }
  return { home, binary: join(home, "recorded", "meridian-tui"), env: { HOME: home, PATH: join(home, "usual") } };
}

const found = (env) => execFileSync("/bin/sh", ["-c", "meridian-tui; other"], { env, encoding: "utf8" });

test("the plugin's binary comes before another on the PATH, and its neighbours do not", (t) => {
  const { binary, env } = machine(t);
  const first = pathWith(binary, env);
  assert.equal(found(first), "recorded\nusual\n");
  assert.deepEqual(pathWith(binary, env), first);
});

test("a PATH that leads to the binary is left alone", (t) => {
  const { home, env } = machine(t);
  assert.deepEqual(pathWith(join(home, "usual", "meridian-tui"), env), {});
});

test("where no link can be made, the binary's folder comes last", (t) => {
  const { home, binary, env } = machine(t);
  writeFileSync(join(home, ".cache"), "");
  rmSync(join(home, "usual", "meridian-tui"));
  assert.equal(found(pathWith(binary, env)), "recorded\nusual\n");
});
