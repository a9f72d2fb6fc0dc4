// What the hooks of both versions of OpenCode have to remember between requests.
import { isDeepStrictEqual } from "node:util";
import type { Bridge } from "./bridge.ts";
import { reviewerRefusal } from "./limits.ts";
import { lastKnownRefusal } from "./outage.ts";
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

/** A call that has begun. */
interface Open {
  /** OpenCode's, which need not be unique. */
  id: string;
  call: Caller & Call;
  innerCalls: number;
}

export class Hooks {
  readonly #bridge: Bridge;
  readonly #contexts = new SessionMap<Partial<Context>>();
  readonly #open = new Set<Open>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Falls back on the last answer, so that an outage neither loses the block nor spoils the prompt cache. */
  async context(caller: Caller): Promise<Partial<Context>> {
    const fresh = await this.#bridge.attempt("context", caller);
    const context = fresh ?? this.#contexts.get(caller.session) ?? {};
    this.#contexts.set(caller.session, context);
    return context;
  }

  /** Throws if the call is refused, which is how both versions block one. */
  async before(reported: Caller & Call): Promise<void> {
    const { session, call: id } = reported;
    // A call inside `execute` has its id in OpenCode 2, and an id that begins with it in OpenCode 1.
    const script = [...this.#open].find(
      (open) => open.call.session === session && open.call.tool === "execute" && `${id}/`.startsWith(`${open.id}/`),
    );
    let call = reported;
    if (script) {
      script.innerCalls += 1;
      call = { ...reported, call: `${script.id}/${script.innerCalls}`, nested: true };
    }
    const open: Open = { id, call, innerCalls: 0 };
    this.#open.add(open);
    const answer = await this.#bridge.attempt("before", call);
    const guarded = answer ? answer.refuse : lastKnownRefusal(this.#bridge.project, call, this.#bridge.lastFailure);
    const refuse = guarded ?? reviewerRefusal(call);
    if (!refuse) return;
    await this.#end(open, { error: refuse });
    throw new Error(refuse);
  }

  /** Gives the text to add to the result. Calls that share an id are told apart by their tool and arguments. */
  async after({ session, call: id, tool, args }: Caller & Call, outcome: Outcome): Promise<string | undefined> {
    const candidates = this.#withId(session, id);
    const alike = candidates.filter(({ call }) => call.tool === tool);
    const open = alike.find(({ call }) => isDeepStrictEqual(call.args, args)) ?? alike[0] ?? candidates[0];
    return open ? this.#end(open, outcome) : undefined;
  }

  /** For a failure that OpenCode reports by an event, with or without a hook before it. */
  async failed(session: string, id: string, error: string): Promise<void> {
    const innerFirst = this.#withId(session, id).reverse();
    await Promise.all(innerFirst.map((open) => this.#end(open, { error })));
  }

  openCalls(): (Caller & Call)[] {
    return [...this.#open].map(({ call }) => call);
  }

  #withId(session: string, id: string): Open[] {
    return [...this.#open].filter((open) => open.call.session === session && open.id === id);
  }

  /** The first report counts. */
  async #end(open: Open, outcome: Outcome): Promise<string | undefined> {
    if (!this.#open.delete(open)) return undefined;
    const result = await this.#bridge.attempt("after", { ...open.call, ...outcome });
    return result?.append ?? undefined;
  }
}

/** Marks a shell as the agent's, so that `meridian-tui` run from it cannot act as the person. */
export function shellEnv(caller: Caller): Record<string, string> {
  return { MERIDIAN_AGENT: caller.agent ?? "agent", MERIDIAN_SESSION: caller.session };
}
