// What the hooks of both versions of OpenCode have to remember between requests.
import type { Bridge } from "./bridge.ts";
import type { Call, Caller, Context, Outcome } from "./protocol.ts";

/** Bounds the memory of a server that runs for weeks. */
const MAX_SESSIONS = 200;

export class SessionMap<Value> extends Map<string, Value> {
  override set(session: string, value: Value): this {
    this.delete(session);
    const [oldest] = this.keys();
    if (oldest !== undefined && this.size >= MAX_SESSIONS) this.delete(oldest);
    return super.set(session, value);
  }
}

export class Hooks {
  readonly #bridge: Bridge;
  readonly #contexts = new SessionMap<Context>();
  readonly #open = new Map<string, Caller & Call>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Falls back on the last answer, so that an outage neither loses the block nor spoils the prompt cache. */
  async context(caller: Caller): Promise<Context> {
    const context = (await this.#bridge.attempt("context", caller)) ?? this.#contexts.get(caller.session) ?? {};
    this.#contexts.set(caller.session, context);
    return context;
  }

  /** Throws if the call is refused, which is how both versions block one. */
  async before(call: Caller & Call): Promise<void> {
    this.#open.set(key(call.session, call.call), call);
    const refuse = (await this.#bridge.attempt("before", call))?.refuse;
    if (!refuse) return;
    await this.after(call.session, call.call, { error: refuse });
    throw new Error(refuse);
  }

  /** OpenCode may report the end of a call by a hook, an event or both. The first report counts. */
  async after(session: string, id: string, outcome: Outcome): Promise<string | undefined> {
    const call = this.#open.get(key(session, id));
    if (!call) return undefined;
    this.#open.delete(key(session, id));
    return (await this.#bridge.attempt("after", { ...call, ...outcome }))?.append ?? undefined;
  }

  openCalls(): (Caller & Call)[] {
    return [...this.#open.values()];
  }
}

/** Marks a shell as the agent's, so that `meridian-tui` run from it cannot act as the person. */
export function shellEnv(caller: Caller): Record<string, string> {
  return { MERIDIAN_AGENT: caller.agent ?? "agent", MERIDIAN_SESSION: caller.session };
}

function key(session: string, call: string): string {
  return `${session} ${call}`;
}
