// Finds the project and the binary.
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";

const NAME = process.platform === "win32" ? "meridian-tui.exe" : "meridian-tui";

/** The nearest folder that holds `.meridian/`, from `directory` up to the git root. */
export function findProject(directory: string): string | undefined {
  if (existsSync(join(directory, ".meridian"))) return directory;
  const parent = dirname(directory);
  if (parent === directory || existsSync(join(directory, ".git"))) return undefined;
  return findProject(parent);
}

/** The path that `init` recorded comes before PATH, which is often stale in OpenCode 2's background service. */
export function findBinary(project: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = [...(env.PATH ?? "").split(delimiter), join(env.HOME ?? homedir(), ".cargo", "bin")];
  const installed = folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, NAME));
  return [env.MERIDIAN_BIN, recorded(project), ...installed].find((path) => path && isProgram(path));
}

function recorded(project: string): string | undefined {
  try {
    return readFileSync(join(project, ".meridian", ".state", "binary"), "utf8").trim();
  } catch {
    return undefined;
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
