// Finds the project and the binary.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";

export const NAME = process.platform === "win32" ? "meridian-tui.exe" : "meridian-tui";

/** The nearest folder that holds `.meridian/`, from `directory` up to the git root. */
export function findProject(directory: string): string | undefined {
  if (existsSync(join(directory, ".meridian"))) return directory;
  const parent = dirname(directory);
  if (parent === directory || existsSync(join(directory, ".git"))) return undefined;
  return findProject(parent);
}

/** The path that `init` recorded comes before PATH, which is often stale in OpenCode 2's background service. */
export function findBinary(project: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const named = [env.MERIDIAN_BIN, recorded(project)].find((path) => path && isProgram(path));
  const path = [env.PATH ?? "", join(env.HOME ?? homedir(), ".cargo", "bin")].join(delimiter);
  return named ?? findOnPath(path) ?? recordedInMainWorktree(project);
}

/** A new worktree has no `.state/`, since git does not track that. */
function recordedInMainWorktree(project: string): string | undefined {
  const top = topOf(project);
  const first = top && git(top, ["worktree", "list", "--porcelain"])?.match(/^worktree (.+)/)?.[1];
  const program = first && recorded(join(first, relative(top, project)));
  return program && isProgram(program) ? program : undefined;
}

export function findOnPath(path: string): string | undefined {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, NAME)).find(isProgram);
}

/** A cloned repository can bring this file too, and must not choose what is run. */
function recorded(project: string): string | undefined {
  try {
    const state = join(realpathSync(join(project, ".meridian")), ".state");
    if (!lstatSync(state).isDirectory()) return undefined;
    const tracked = trackedIn(state);
    if (tracked?.includes("")) return undefined;
    // Where a foreign entry has the name, `init` writes beside it.
    for (const name of ["binary.own", "binary"]) {
      const file = join(state, name);
      if (tracked?.includes(name) || !lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue;
      const program = readFileSync(file, "utf8").trim();
      if (isAbsolute(program) && (tracked || isInstalledMeridian(program, project))) return program;
    }
    return undefined;
  } catch {
    return undefined;
  }
}

function topOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : topOf(dirname(folder));
}

/** What it prints, if it succeeds. */
function git(top: string, args: string[]): string | undefined {
  // Git's own variables could point it at another index. Windows looks for a program in the working folder first.
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith("GIT_")));
  const options = { cwd: dirname(top), env, encoding: "utf8", timeout: 5000, windowsHide: true } as const;
  const { status, stdout } = spawnSync("git", ["-C", top, "-c", "core.fsmonitor=false", ...args], options);
  return status === 0 ? stdout : undefined;
}

/** What git tracks at or below `folder`, from there and in lower case. Nothing where git cannot say. */
function trackedIn(folder: string): string[] | undefined {
  const top = topOf(dirname(folder));
  if (!top) return undefined;
  const name = relative(top, folder).replaceAll(sep, "/");
  const files = git(top, ["ls-files", "-z", "--", `:(icase,literal)${name}`])
    ?.split("\0")
    .filter(Boolean);
  return files?.map((file) => file.slice(name.length + 1).toLowerCase());
}

/** Safe to run whoever named it, as when the project came in an archive. */
function isInstalledMeridian(program: string, project: string): boolean {
  return basename(program) === NAME && !realpathSync(program).startsWith(realpathSync(project) + sep);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
