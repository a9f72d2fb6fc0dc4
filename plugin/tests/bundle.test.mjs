import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { bundles } from "../bundle.mjs";

it("installs what the sources say", () => {
  for (const { path, text } of bundles()) {
    assert.ok(readFileSync(path, "utf8") === text, `${path} is out of date; run \`npm run bundle\``);
  }
});
