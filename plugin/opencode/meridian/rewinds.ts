// Reports OpenCode's /undo and /redo, which rewrite whole files, so that the binary can put back what was not the session's.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Bridge, messageOf } from "./bridge.ts";
import { SessionMap } from "./hooks.ts";

/** One reply of the agent's that was undone, oldest first. */
export interface UndoneStep {
  /** In milliseconds since 1970. */
  at: number;
  /** The snapshot from before it, and the files that changed during it. */
  tree?: string;
  files?: readonly string[];
}

export interface Undo {
  snapshot: string;
  steps: UndoneStep[];
  /** Files that were restored, where `steps` may not name them all. */
  files?: readonly string[];
}

export class Rewinds {
  readonly #bridge: Bridge;
  readonly #directory: string;
  readonly #tell: (session: string, text: string) => void;
  /** Whether a session has an undo to redo. One that is not listed may have, from before OpenCode started. */
  readonly #isUndone = new SessionMap<boolean>();
  readonly #latest = new SessionMap<object>();
  #queue: Promise<void> = Promise.resolve();

  constructor(bridge: Bridge, directory: string, tell: (session: string, text: string) => void) {
    this.#bridge = bridge;
    this.#directory = directory;
    this.#tell = tell;
  }

  /** `describe` gives nothing for a session of another project, or an undo that restored no file. */
  onUndone(session: string, describe: () => Promise<Undo | undefined>): void {
    this.#isUndone.set(session, true);
    const mark = {};
    this.#latest.set(session, mark);
    this.#inOrder(session, "/undo", async () => {
      const undo = await describe();
      if (!undo) return;
      const restored: Record<string, string | null> = {};
      for (const { tree, files } of undo.steps) {
        for (const file of files ?? []) restored[file] ??= tree ?? null;
      }
      for (const file of undo.files ?? []) restored[file] ??= null;
      const work_tree = workTree(this.#directory);
      // While OpenCode is already at the next undo, the session's own changes wait for that one's report.
      const from = this.#latest.get(session) === mark ? undo.steps[0]?.at : undefined;
      const report = { snapshot: undo.snapshot, restored, from };
      await this.#bridge.request("undone", { session, repositories: repositories(work_tree), work_tree, ...report });
    });
  }

  onRedone(session: string): void {
    this.#close(session, "redone");
  }

  /** The session went on from its undo, or was deleted. */
  onKept(session: string): void {
    this.#close(session, "undo_kept");
  }

  /** Resolves once all that has been reported is dealt with. */
  done(): Promise<void> {
    return this.#queue;
  }

  #close(session: string, op: "redone" | "undo_kept"): void {
    const wasUndone = this.#isUndone.get(session);
    if (wasUndone === false) return;
    this.#isUndone.set(session, false);
    this.#inOrder(session, "/redo", async () => {
      if (wasUndone && op === "redone") await this.#bridge.request(op, { session });
      else await this.#bridge.attempt(op, { session });
    });
  }

  #inOrder(session: string, command: string, report: () => Promise<void>): void {
    this.#queue = this.#queue.then(report).catch((error: unknown) => {
      const remedy = command === "/undo" ? "/redo brings them back" : "check the dashboard";
      this.#tell(
        session,
        `${command} may have taken your changes in .meridian/ along (${messageOf(error)}); ${remedy}.`,
      );
    });
  }
}

function workTree(directory: string): string {
  let folder = realpathSync(directory);
  while (!existsSync(join(folder, ".git")) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** OpenCode keeps one for each project id, and a project's id changes with its first commit. */
function repositories(workTree: string): string[] {
  const root = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode", "snapshot");
  const name = createHash("sha1").update(workTree).digest("hex");
  return readdirSync(root)
    .map((project) => join(root, project, name))
    .filter((repository) => existsSync(repository));
}
