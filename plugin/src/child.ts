// One child process that answers JSON lines.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";

const GRACE_MS = 2000;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export interface Listener {
  onEvent(event: string): void;
  onEnd(cause: string): void;
}

export class Child {
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<unknown>;
  readonly #listener: Listener;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;
  #stderr = "";
  #cause: string | undefined;

  constructor(program: string, args: string[], listener: Listener) {
    this.#listener = listener;
    this.#process = spawn(program, args, { windowsHide: true });
    this.#closed = new Promise((resolve) => this.#process.on("exit", resolve).on("error", resolve));
    this.#process.on("error", (error) => this.kill(error.message));
    this.#process.on("close", (code, signal) => {
      const complaint = this.#stderr.trim().split("\n")[0];
      this.kill(`it ended with ${signal ?? `status ${code}`}${complaint ? ` (${complaint})` : ""}`);
    });
    // A broken pipe is followed by `close`, which knows the cause.
    this.#process.stdin.on("error", () => {});
    this.#process.stderr.on("data", (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(0, 300);
    });
    createInterface({ input: this.#process.stdout }).on("line", (line) => this.#receive(line));
  }

  send(message: object, timeoutMs: number): Promise<unknown> {
    if (this.#cause) return Promise.reject(new Error(this.#cause));
    const id = ++this.#lastId;
    const line = `${JSON.stringify({ id, ...message }, wellFormed)}\n`;
    const timer = setTimeout(() => this.#expire(id, timeoutMs), timeoutMs);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#process.stdin.write(line);
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(id);
    });
  }

  /** Lets the child finish what it was sent. */
  async close(): Promise<void> {
    this.#process.stdin.end();
    const timer = setTimeout(() => this.kill("it was closed"), GRACE_MS);
    await this.#closed;
    clearTimeout(timer);
  }

  kill(cause: string): void {
    if (this.#cause) return;
    this.#cause = cause;
    this.#process.kill("SIGKILL");
    this.#listener.onEnd(cause);
    for (const waiting of this.#waiting.values()) waiting.reject(new Error(cause));
  }

  #receive(line: string): void {
    const reply = parse(line);
    if (!reply) return;
    if (reply.event) this.#listener.onEvent(reply.event);
    // A request that could not be read is answered in its turn, without an id.
    const [oldest = 0] = this.#waiting.keys();
    const waiting = this.#waiting.get(reply.id ?? oldest);
    if (reply.error) waiting?.reject(new Error(reply.error));
    else if (reply.result) waiting?.resolve(reply.result);
  }

  #expire(id: number, timeoutMs: number): void {
    const cause = `it did not answer within ${timeoutMs / 1000} s`;
    const [oldest] = this.#waiting.keys();
    // Answers come in order, so a hook stuck behind a slow tool says nothing about the child's health.
    if (id === oldest) this.kill(cause);
    else this.#waiting.get(id)?.reject(new Error(cause));
  }
}

function parse(line: string): { id?: number; event?: string; result?: unknown; error?: string } | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Text cut in the middle of an emoji holds a lone surrogate, which strict JSON parsers refuse. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
