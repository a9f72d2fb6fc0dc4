// Runs the binary where link.js has not put it on the PATH: on Windows, under npx, or when install scripts are off.
const { spawn, spawnSync } = require("node:child_process");
const { accessSync, constants, readFileSync } = require("node:fs");
const { signals } = require("node:os").constants;
const { isatty } = require("node:tty");
const { locate } = require("./locate.js");
const { version } = require("./package.json");

/** @typedef {import("node:child_process").ChildProcess} Child */

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`meridian-tui: ${message}`);
  // Not 2, by which a hook would block the agent's call.
  process.exit(1);
}

/**
 * @param {string} binary
 * @param {unknown} error
 */
function failToStart(binary, error) {
  const { code } = /** @type {NodeJS.ErrnoException} */ (error);
  fail(`cannot run ${binary} (${code}).\nInstall meridian-tui again.`);
}

/** @param {Child} child */
function isStopped({ pid }) {
  if (process.platform !== "linux") {
    return spawnSync("/bin/ps", ["-o", "state=", "-p", `${pid}`], { encoding: "utf8" }).stdout?.startsWith("T");
  }
  try {
    return /^State:\s+T/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

/** @param {Child} child */
function relaySignals(child) {
  if (process.platform === "win32") {
    // The console tells the child itself, and a signal from here would kill it outright.
    for (const signal of ["SIGINT", "SIGBREAK"]) process.on(signal, () => {});
    return;
  }
  for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP", "SIGCONT", "SIGWINCH"])) {
    process.on(signal, () => child.kill(signal));
  }
  // A terminal sends these to the child too. A second Ctrl-C, meant for the editor, could close the dashboard.
  for (const signal of /** @type {const} */ (["SIGINT", "SIGQUIT", "SIGTSTP"])) {
    process.on(signal, () => isatty(0) || child.kill(signal));
  }
  // On Ctrl-Z the dashboard stops itself, but the shell watches this process.
  process.on("SIGCHLD", () => {
    if (isStopped(child)) process.kill(process.pid, "SIGSTOP");
  });
}

/**
 * @param {string} binary
 * @param {string[]} args
 */
function runAsChild(binary, args) {
  const child = spawn(binary, args, { stdio: "inherit" });
  relaySignals(child);
  child.on("error", (error) => failToStart(binary, error));
  child.on("exit", (status, signal) => {
    if (!signal) process.exit(status);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    // Node outlives a few signals, such as SIGPIPE.
    process.exit(128 + signals[signal]);
  });
}

function main() {
  let binary;
  try {
    binary = locate(version);
  } catch (error) {
    fail(/** @type {Error} */ (error).message);
  }
  const args = process.argv.slice(2);
  try {
    // A failing execve ends Node with a stack dump.
    accessSync(binary, constants.X_OK);
    // From 22.15 on, Node can give its process to the binary, which leaves nothing to relay.
    if (process.platform !== "win32" && "execve" in process && typeof process.execve === "function") {
      process.execve(binary, [binary, ...args], process.env);
    }
    runAsChild(binary, args);
  } catch (error) {
    failToStart(binary, error);
  }
}

main();
