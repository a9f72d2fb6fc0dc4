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
  /** When the first undone turn began, where `steps` does not reach back to it. */
  from?: number;
}

interface Report {
  session: string;
  /** For the person, the first time that it fails. */
  warning?: string;
  errors?: number;
  send(): Promise<unknown>;
}

/** A report that fails although the binary runs would otherwise be tried for ever. */
const MAX_ERRORS = 3;
const UNDO_FAILED =
  "/undo may have taken your changes in .meridian/ along. Meridian puts them back once it can, while this OpenCode runs";
const REDO_FAILED = "/redo may have written over your latest changes in .meridian/";

export class Rewinds {
  readonly #bridge: Bridge;
  readonly #directory: string;
  readonly #tell: (session: string, text: string) => void;
  /** Whether a session has an undo to redo. One that is not listed may have, from before OpenCode started. */
  readonly #isUndone = new SessionMap<boolean>();
  readonly #latest = new SessionMap<object>();
  readonly #unsent: Report[] = [];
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
    // Asked for once, since OpenCode drops the undone messages when the session goes on.
    let described: Promise<Undo | undefined> | undefined;
    const send = async (): Promise<void> => {
      described ??= describe();
      const undo = await described;
      if (!undo) return;
      const restored: Record<string, string | null> = {};
      for (const { tree, files } of undo.steps) {
        for (const file of files ?? []) restored[file] ??= tree ?? null;
      }
      for (const file of undo.files ?? []) restored[file] ??= null;
      const work_tree = workTree(this.#directory);
      // While OpenCode is already at the next undo, the session's own changes wait for that one's report.
      const from = this.#latest.get(session) === mark ? (undo.steps[0]?.at ?? undo.from) : undefined;
      const report = { snapshot: undo.snapshot, restored, from };
      await this.#bridge.request("undone", { session, repositories: repositories(work_tree), work_tree, ...report });
    };
    this.#inOrder({ session, warning: UNDO_FAILED, send });
  }

  onRedone(session: string): void {
    this.#close(session, "redone");
  }

  /** The session went on from its undo, or was deleted. */
  onKept(session: string): void {
    this.#close(session, "undo_kept");
  }

  /** Whether an undo of the session has been seen, and neither redone nor kept. */
  isUndone(session: string): boolean {
    return this.#isUndone.get(session) === true;
  }

  /** Tries again what the binary did not answer, and resolves once all that can be is dealt with. */
  done(): Promise<void> {
    this.#queue = this.#queue.then(() => this.#send());
    return this.#queue;
  }

  #close(session: string, op: "redone" | "undo_kept"): void {
    const wasUndone = this.#isUndone.get(session);
    if (wasUndone === false) return;
    this.#isUndone.set(session, false);
    if (!wasUndone) {
      // Nearly always there is nothing to close, so a failure is no news.
      this.#inOrder({ session, send: () => this.#bridge.attempt(op, { session }) });
      return;
    }
    const warning = op === "redone" ? REDO_FAILED : undefined;
    this.#inOrder({ session, warning, send: () => this.#bridge.request(op, { session }) });
  }

  #inOrder(report: Report): void {
    this.#unsent.push(report);
    void this.done();
  }

  /** One that fails waits for the next try, and so do the later ones of its session. */
  async #send(): Promise<void> {
    const stuck = new Set<string>();
    for (const report of [...this.#unsent]) {
      if (stuck.has(report.session)) continue;
      try {
        await report.send();
        this.#unsent.splice(this.#unsent.indexOf(report), 1);
      } catch (error) {
        stuck.add(report.session);
        if (report.warning) this.#tell(report.session, `${report.warning} (${messageOf(error)})`);
        report.warning = undefined;
        if (await this.#bridge.hello()) report.errors = (report.errors ?? 0) + 1;
        if (report.errors === MAX_ERRORS) this.#unsent.splice(this.#unsent.indexOf(report), 1);
      }
    }
  }
}

/** OpenCode begins a message's id with the last 36 bits of its time. A client may have chosen the id, though. */
export function timeOfMessage(id: string, sessionCreated: number): number | undefined {
  const digits = /^msg_([0-9a-f]{9})/.exec(id)?.[1];
  if (!digits) return undefined;
  const now = Date.now();
  const time = now - ((now - Number.parseInt(digits, 16)) % 2 ** 36);
  return time >= sessionCreated ? time : undefined;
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
