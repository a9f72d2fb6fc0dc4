#!/usr/bin/env node
// Packs built binaries for npm: one package for each, and `meridian-tui`, which depends on those of all platforms.
import { execSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { binaryName, PLATFORMS, thisPlatform } from "./package/locate.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const USAGE = `Usage: node npm/pack.mjs [--out DIR] [PLATFORM=]BINARY...
PLATFORM is one of ${Object.keys(PLATFORMS).join(", ")}; without it, this machine's.
DIR is target/npm unless given.`;

/** @param {string} key A string under `[package]`, which is the first table of Cargo.toml. */
function fromCargo(key) {
  const [table] = readFileSync(join(ROOT, "Cargo.toml"), "utf8").split(/^\[(?!package\])/m);
  const value = table.match(new RegExp(`^${key} = "(.*)"`, "m"))?.[1];
  if (!value) throw new Error(`Cargo.toml has no ${key} under [package]`);
  return value;
}

/**
 * @param {string} argument
 * @param {string} version
 */
function parseBinary(argument, version) {
  const [, platform = thisPlatform(), path] = argument.match(/^(?:([\w-]+)=)?(.*)$/s) ?? [];
  if (!platform || !Object.hasOwn(PLATFORMS, platform)) throw new Error(`${argument}: no such platform\n${USAGE}`);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`${path} is not a file`);
  if (platform === thisPlatform()) {
    // A binary left from before a change of version is easy to pack by mistake.
    const { stdout, error } = spawnSync(resolve(path), ["--version"], { encoding: "utf8" });
    if (error) throw new Error(`cannot run ${path}: ${error.message}`);
    if (stdout.trim() !== `meridian-tui ${version}`)
      throw new Error(`${path} is not meridian-tui ${version}; build it again`);
  }
  return { platform, path };
}

/**
 * @param {string} out
 * @param {object} manifest
 * @param {(folder: string) => void} fill Adds the package's own files.
 */
function pack(out, manifest, fill) {
  const folder = mkdtempSync(join(tmpdir(), "meridian-npm-"));
  try {
    fill(folder);
    copyFileSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    // Through a shell, since npm is a batch file on Windows.
    const name = execSync("npm pack --offline --no-update-notifier --loglevel=error", {
      cwd: folder,
      encoding: "utf8",
    }).trim();
    mkdirSync(out, { recursive: true });
    copyFileSync(join(folder, name), join(out, name));
    console.log(join(out, name));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function main() {
  const { values, positionals } = parseArgs({
    options: { out: { type: "string" }, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  if (positionals.length === 0) throw new Error(`name a binary\n${USAGE}`);
  // In full, because `npm install` takes `folder/file.tgz` for a repository on GitHub.
  const out = resolve(values.out ?? join(ROOT, "target", "npm"));
  const version = fromCargo("version");
  const license = fromCargo("license");

  for (const { platform, path } of positionals.map((argument) => parseBinary(argument, version))) {
    const manifest = {
      name: `meridian-tui-${platform}`,
      version,
      description: `The binary of meridian-tui for ${platform}. Install meridian-tui instead.`,
      license,
      ...PLATFORMS[platform],
      // Yarn would otherwise keep it in a zip file, from which it cannot run.
      preferUnplugged: true,
    };
    pack(out, manifest, (folder) => {
      const binary = join(folder, binaryName(platform));
      copyFileSync(path, binary);
      chmodSync(binary, 0o755);
    });
  }

  const manifest = {
    name: "meridian-tui",
    version,
    description: fromCargo("description"),
    license,
    type: "commonjs",
    bin: { "meridian-tui": "bin/meridian-tui" },
    scripts: { postinstall: "node link.js" },
    engines: { node: ">=20" },
    optionalDependencies: Object.fromEntries(Object.keys(PLATFORMS).map((name) => [`meridian-tui-${name}`, version])),
  };
  pack(out, manifest, (folder) => cpSync(join(ROOT, "npm", "package"), folder, { recursive: true }));
}

try {
  main();
} catch (error) {
  console.error(`pack: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
