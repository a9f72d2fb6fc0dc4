// Tells the bridge how the commands ended that OpenCode 2 ran on in the background.
import type { Bridge } from "./bridge.ts";
import { SessionMap } from "./hooks.ts";
import type { Call, Caller, Outcome } from "./protocol.ts";

export interface ShellExit {
  id: string;
  /** `exited`, `timeout` or `killed`. */
  status: string;
  exit?: number;
}

/** Both maps go by the shell's id. */
export class BackgroundCommands {
  readonly #bridge: Bridge;
  readonly #running = new SessionMap<Caller & Call>();
  /** A quick command can end before its call has. */
  readonly #recentExits = new SessionMap<Outcome>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Once the bridge has heard that the call has ended. */
  follow(shell: string, call: Caller & Call): void {
    this.#running.set(shell, call);
    this.#report(shell);
  }

  onExited({ id, status, exit }: ShellExit): void {
    this.#recentExits.set(id, status === "exited" ? { exit } : { error: status });
    this.#report(id);
  }

  /** A later report would list the session as running again. */
  onDeleted(session: string): void {
    for (const [shell, call] of this.#running) if (call.session === session) this.#running.delete(shell);
  }

  #report(shell: string): void {
    const call = this.#running.get(shell);
    const outcome = this.#recentExits.get(shell);
    if (!call || !outcome) return;
    this.#running.delete(shell);
    void this.#bridge.attempt("exited", { ...call, ...outcome });
  }
}
