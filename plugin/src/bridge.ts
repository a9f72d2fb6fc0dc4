// Keeps a `meridian-tui bridge` running, and reports once when it cannot.
import { Child } from "./child.ts";
import { type Greeting, type Hello, type Input, type Op, PROTOCOL, type Result, type Subject } from "./protocol.ts";

const HOOK_MS = 5000;
/** A cold start competes with OpenCode's own. */
const HELLO_MS = 10_000;
/** Tools may wait for the lock, or build an index. */
const TOOL_MS = 30_000;
/** The first restart is immediate; later ones wait this long, doubling each time. */
const BACK_OFF_MS = 1000;
/** The longest wait. A child that lived this long was healthy, so its end is a new outage. */
const HEALTHY_MS = 60_000;

export interface BridgeOptions {
  project: string;
  directory: string;
  /** What a leading `~` in a tool's path stands for, if OpenCode expands it. */
  home?: string;
  /** Asked at every start, so that a binary installed later is found. */
  binary(): string | undefined;
  onHello?(hello: Hello): void;
  /** Also keeps the child running between requests. `onChanged` follows each restart, for what was missed. */
  watch?: { events: Subject; onChanged(): void };
}

export class Bridge {
  readonly #options: BridgeOptions;
  #running: { child: Child; ready: Promise<Hello> } | undefined;
  #binary: string | undefined;
  #failures = 0;
  #retryAt = 0;
  #restart: NodeJS.Timeout | undefined;
  #cause = "";
  #lastFailure = "";
  #told = false;
  #notice: string | undefined;

  constructor(options: BridgeOptions) {
    this.#options = options;
  }

  /** Starts the child, if it can be started. */
  async hello(): Promise<Hello | undefined> {
    try {
      return await this.#start().ready;
    } catch {
      return undefined;
    }
  }

  /** For tools, whose caller must learn that nothing happened. */
  async request<O extends Op>(op: O, input: Input<O>): Promise<Result<O>> {
    try {
      return await this.#send(op, input, TOOL_MS);
    } catch (error) {
      throw new Error(`meridian-tui failed: ${messageOf(error)}`);
    }
  }

  /** For hooks, which must never stop OpenCode. */
  async attempt<O extends Op>(op: O, input: Input<O>): Promise<Result<O> | undefined> {
    try {
      return await this.#send(op, input, HOOK_MS);
    } catch (error) {
      this.#lastFailure = messageOf(error);
      this.#report(this.#lastFailure);
      return undefined;
    }
  }

  get project(): string {
    return this.#options.project;
  }

  /** The program that was last started. */
  get binary(): string | undefined {
    return this.#binary;
  }

  /** Why the last attempt that had no answer had none. */
  get lastFailure(): string {
    return this.#lastFailure;
  }

  /** What the user has yet to be told. It is kept until asked for, since at start-up nobody is looking. */
  takeNotice(): string | undefined {
    const notice = this.#notice;
    this.#notice = undefined;
    return notice;
  }

  async close(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    clearTimeout(this.#restart);
    this.#retryAt = Number.POSITIVE_INFINITY;
    this.#cause = "it was closed";
    // Requests already made are waiting on the same promise, and get written first.
    await running?.ready.catch(() => {});
    await running?.child.close();
  }

  async #send<O extends Op>(op: O, input: Input<O>, timeoutMs: number): Promise<Result<O>> {
    const { child, ready } = this.#start();
    await ready;
    return (await child.send({ op, ...input }, timeoutMs)) as Result<O>;
  }

  #start(): { child: Child; ready: Promise<Hello> } {
    if (this.#running) return this.#running;
    if (Date.now() < this.#retryAt) throw new Error(this.#cause);
    try {
      const child = this.#spawn();
      this.#running = { child, ready: this.#greet(child) };
      return this.#running;
    } catch (error) {
      this.#fail(messageOf(error), 0);
      throw error;
    }
  }

  #spawn(): Child {
    const binary = this.#options.binary();
    if (!binary) throw new Error("it was not found");
    this.#binary = binary;
    const started = Date.now();
    return new Child(binary, ["-C", this.#options.project, "bridge"], {
      onEvent: (event) => {
        if (event === "changed" && this.#running) this.#options.watch?.onChanged();
      },
      onEnd: (cause) => {
        if (this.#running) this.#fail(cause, Date.now() - started);
      },
    });
  }

  async #greet(child: Child): Promise<Hello> {
    try {
      const { directory, home, watch } = this.#options;
      const greeting: Greeting = { protocol: PROTOCOL, directory, home, events: watch?.events };
      const hello = (await child.send({ op: "hello", ...greeting }, HELLO_MS)) as Hello;
      if (!Array.isArray(hello.tools) || !hello.approval) throw new Error("its greeting was not understood");
      this.#options.onHello?.(hello);
      return hello;
    } catch (error) {
      child.kill(messageOf(error));
      throw error;
    }
  }

  #fail(cause: string, livedMs: number): void {
    if (livedMs >= HEALTHY_MS) {
      this.#failures = 0;
      this.#told = false;
    }
    const waitMs = this.#failures === 0 ? 0 : Math.min(BACK_OFF_MS * 2 ** (this.#failures - 1), HEALTHY_MS);
    this.#failures += 1;
    this.#retryAt = Date.now() + waitMs;
    this.#running = undefined;
    this.#cause = cause;
    this.#report(cause);
    clearTimeout(this.#restart);
    // Unreferenced, so that it never keeps `opencode run` alive.
    if (this.#options.watch) this.#restart = setTimeout(() => this.#resume(), waitMs).unref();
  }

  async #resume(): Promise<void> {
    // A timer can fire a moment before the clock agrees.
    this.#retryAt = 0;
    await this.hello();
    this.#options.watch?.onChanged();
  }

  #report(cause: string): void {
    if (this.#told) return;
    this.#told = true;
    this.#notice =
      `meridian-tui failed: ${cause}. Meridian's memory and guardrails are off until it answers again, ` +
      "but a session whose edits were held stays held. " +
      "If this lasts, install or upgrade meridian-tui, run `meridian-tui init` and restart OpenCode.";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
