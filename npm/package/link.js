// After an install, makes the command a link to the binary. Agents run it around every tool call, and would otherwise
// wait for Node to start each time. It downloads nothing, and the command works without it.
const { execFileSync } = require("node:child_process");
const { renameSync, rmSync, symlinkSync } = require("node:fs");
const { join, relative } = require("node:path");
const { locate } = require("./locate.js");
const { version } = require("./package.json");

/** Other package managers, and npm on Windows, write a script that gives the command's file to Node. */
function isLinkedByNpm() {
  return process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/");
}

/** A project's node_modules may be copied to another platform, where only the launcher can say what is wrong. */
function isGlobal() {
  return process.env.npm_config_global === "true" || process.env.npm_config_location === "global";
}

function link() {
  const binary = locate(version);
  execFileSync(binary, ["--version"], { stdio: "ignore" });
  const folder = join(__dirname, "bin");
  const next = join(folder, "next");
  rmSync(next, { force: true });
  symlinkSync(relative(folder, binary), next);
  renameSync(next, join(folder, "meridian-tui"));
}

try {
  if (isLinkedByNpm() && isGlobal()) link();
} catch (error) {
  console.warn(`meridian-tui: ${/** @type {Error} */ (error).message}`);
}
