// Tells the bridge which of OpenCode's own prompts each session has stopped at.
import type { Bridge } from "./bridge.ts";
import type { Caller, Prompt } from "./protocol.ts";

/** `opencode run` answers its prompts by itself well within this, and those wait for nobody. */
const GRACE_MS = 1000;

interface Open {
  caller: Caller;
  prompt: Prompt;
  /** OpenCode's id for the tool call that raised it. */
  call: string | undefined;
  timer: NodeJS.Timeout;
  isReported: boolean;
}

export class Prompts {
  readonly #bridge: Bridge;
  readonly #open = new Set<Open>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  onAsked(caller: Caller, prompt: Prompt, call: string | undefined): void {
    const report = (): void => {
      open.isReported = true;
      this.#report(caller);
    };
    const open: Open = { caller, prompt, call, timer: setTimeout(report, GRACE_MS).unref(), isReported: false };
    this.#open.add(open);
  }

  onAnswered(id: string): void {
    this.#close((open) => open.prompt.id === id);
  }

  /** Neither version has an event for every prompt that an abort leaves behind. */
  onCallFailed(session: string, call: string): void {
    this.#close((open) => open.caller.session === session && open.call === call);
  }

  /** Its turn has ended, or it was deleted. */
  onStopped(session: string): void {
    this.#close((open) => open.caller.session === session);
  }

  /** What an earlier bridge was told ended with it. */
  onRestart(): void {
    for (const { caller, isReported } of this.#open) if (isReported) this.#report(caller);
  }

  #close(matches: (open: Open) => boolean): void {
    const closed = [...this.#open].filter(matches);
    for (const open of closed) {
      clearTimeout(open.timer);
      this.#open.delete(open);
    }
    // They are all of one session.
    const reported = closed.find((open) => open.isReported);
    if (reported) this.#report(reported.caller);
  }

  #report({ session, parent }: Caller): void {
    const waiting = [...this.#open].filter((open) => open.isReported && open.caller.session === session);
    void this.#bridge.attempt("asking", { session, parent, prompts: waiting.map((open) => open.prompt) });
  }
}
