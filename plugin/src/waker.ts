// Knows which root sessions are idle, and starts a turn in one when the bridge has something to tell it.
import type { Bridge } from "./bridge.ts";
import { SessionMap } from "./hooks.ts";
import type { Caller, Stopped } from "./protocol.ts";

/** Starts a turn with the session's own agent and model, or joins the one that is running. */
type StartTurn = (session: string, text: string) => Promise<unknown>;

export class Waker {
  readonly #bridge: Bridge;
  readonly #startTurn: StartTurn;
  readonly #idle = new SessionMap<Caller>();
  /** The bridge hands out each text once, so one that OpenCode refused waits here for the next try. */
  readonly #owed = new SessionMap<string>();

  constructor(bridge: Bridge, startTurn: StartTurn) {
    this.#bridge = bridge;
    this.#startTurn = startTurn;
  }

  onBusy(session: string): void {
    this.#idle.delete(session);
  }

  async onDeleted(session: string): Promise<void> {
    this.#idle.delete(session);
    await this.#bridge.attempt("end", { session });
  }

  /** A turn that was aborted or failed must not start again by itself, so it waits for the next change. */
  async rest(caller: Caller, stopped?: Stopped): Promise<void> {
    this.#idle.set(caller.session, caller);
    await this.#bridge.attempt("rest", { ...caller, stopped });
    if (!stopped) await this.#ask(caller.session);
  }

  /** The latest to rest is asked first, so that it gets a task that was sent to no session in particular. */
  onChanged(): void {
    for (const session of [...this.#idle.keys()].reverse()) void this.#ask(session);
  }

  async deliver(caller: Caller, news: string | null | undefined): Promise<void> {
    const { session } = caller;
    const text = [this.#owed.get(session), news].filter(Boolean).join("\n\n");
    if (!text) return;
    this.#owed.delete(session);
    this.onBusy(session);
    try {
      await this.#startTurn(session, text);
    } catch {
      this.#owed.set(session, [this.#owed.get(session), text].filter(Boolean).join("\n\n"));
      await this.rest(caller, { by: "host" });
    }
  }

  async #ask(session: string): Promise<void> {
    const caller = this.#idle.get(session);
    if (!caller) return;
    const result = await this.#bridge.attempt("wake", caller);
    await this.deliver(caller, result?.wake);
  }
}
