// Makes `meridian-tui` in an agent's shell the binary that the plugin uses, and changes no other name.
import { createHash } from "node:crypto";
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { findOnPath, NAME } from "./locate.ts";

type Env = Record<string, string | undefined>;

/** The variable to set in a shell that would get `env`. Nothing where its PATH leads to the binary already. */
export function pathWith(binary: string | undefined, env: Env): Record<string, string> {
  // Windows spells it `Path`.
  const key = "PATH" in env ? "PATH" : Object.keys(env).find((name) => name.toUpperCase() === "PATH");
  const path = key && env[key];
  // Without a PATH the shell has a default, which setting one would replace.
  if (!binary || !key || !path || isSameFile(findOnPath(path), binary)) return {};
  const folder = folderWithOnly(resolve(binary), env);
  // The binary's own folder holds other programs too, so it may only come last.
  const folders = folder ? [folder, path] : [path, dirname(resolve(binary))];
  return { [key]: folders.join(delimiter) };
}

/** In the user's cache, since a checkout could put programs of its own into any folder of the project. */
function folderWithOnly(binary: string, env: Env): string | undefined {
  const { XDG_CACHE_HOME: chosen = "", HOME: home = homedir() } = env;
  const cache = isAbsolute(chosen) ? chosen : join(home, ".cache");
  const folder = join(cache, "meridian-tui", "path", createHash("sha256").update(binary).digest("hex").slice(0, 16));
  if (!isAbsolute(folder) || folder.includes(delimiter)) return undefined;
  const link = join(folder, NAME);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    symlinkSync(binary, link);
  } catch {
    // The link is there from an earlier command, or cannot be made here.
  }
  return isSameFile(link, binary) ? folder : undefined;
}

function isSameFile(left: string | undefined, right: string): boolean {
  try {
    return left !== undefined && realpathSync(left) === realpathSync(right);
  } catch {
    return false;
  }
}
