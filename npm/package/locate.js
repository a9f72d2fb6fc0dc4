// Finds the binary, which is in a package of its own for each platform.
const { dirname, join } = require("node:path");

/** @type {Record<string, { os: string[], cpu: string[], libc?: string[] }>} */
const PLATFORMS = require("./platforms.json");
const FROM_SOURCE = "Build it from its source instead, with `cargo install --locked --path . --features semantic`.";

/** @returns {string | undefined} This machine's name in platforms.json. */
function thisPlatform() {
  return Object.keys(PLATFORMS).find(
    (name) => PLATFORMS[name].os.includes(process.platform) && PLATFORMS[name].cpu.includes(process.arch),
  );
}

/** @param {string} platform */
function binaryName(platform) {
  return PLATFORMS[platform].os.includes("win32") ? "meridian-tui.exe" : "meridian-tui";
}

/** Slow, so it is asked only after a failure. */
function lacksGlibc() {
  const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  return process.platform === "linux" && !report.header.glibcVersionRuntime;
}

/**
 * @param {string} version That of the `meridian-tui` package.
 * @returns {string} The binary's path. Without one, it throws an error that says what to do.
 */
function locate(version) {
  const platform = thisPlatform();
  if (!platform)
    throw new Error(`there is no prebuilt binary for ${process.platform} on ${process.arch}.\n${FROM_SOURCE}`);
  const name = `meridian-tui-${platform}`;
  const advice =
    `Run \`npm install --global --include=optional meridian-tui@${version}\`.\n` +
    `If you install from files, name ${name}-${version}.tgz too.`;
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    if (lacksGlibc())
      throw new Error(`the prebuilt binary needs glibc, which this Linux does not use.\n${FROM_SOURCE}`);
    throw new Error(`the package ${name}, which holds the binary, is not installed.\n${advice}`);
  }
  const found = require(manifest).version;
  if (found !== version) throw new Error(`the package ${name} has version ${found}, not ${version}.\n${advice}`);
  return join(dirname(manifest), binaryName(platform));
}

module.exports = { PLATFORMS, binaryName, locate, thisPlatform };
