// Runs Meridian's own tools, including the one that asks the person for approval.
import type { Bridge } from "./bridge.ts";
import { SessionMap } from "./hooks.ts";
import type { Ask, Caller, ToolResult } from "./protocol.ts";

/** How long the event for a reply may trail the reply itself. */
const EVENT_LAG_MS = 3000;

/** What one call needs from its version of OpenCode. */
export interface Host {
  signal: AbortSignal;
  /** The name that the tool is offered under. */
  tool: string;
  show(text: string): Promise<unknown>;
  /** Applies the user's rules for this tool, and rejects unless they or the person allow the call. */
  permit(): Promise<void>;
  /** Rejects unless permission is given. */
  ask(permission: string): Promise<void>;
  reply(promptId: string, decision: "once" | "reject"): Promise<unknown>;
  /** The person's words, if `ask` was rejected with some. */
  feedback(error: unknown): string | undefined;
  switchAgent(agent: string): Promise<unknown>;
}

interface Prompt {
  session: string;
  permission: string;
  host: Host;
  isApproval: boolean;
  id?: string;
  settle(reply: string | undefined): void;
}

export class Tools {
  readonly #bridge: Bridge;
  readonly #prompts = new Set<Prompt>();
  readonly #latest = new SessionMap<Promise<string>>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Throws on failure, which is how both versions show one to the model. */
  run(caller: Caller, tool: string, args: unknown, host: Host): Promise<string> {
    // An `answer` is about the session's last `ask`, so calls made in parallel must take turns.
    const turn = Promise.allSettled([this.#latest.get(caller.session)]).then(() => this.#run(caller, tool, args, host));
    this.#latest.set(caller.session, turn);
    return turn;
  }

  onAsked(session: string, permission: string, id: string): void {
    for (const prompt of this.#prompts) {
      if (!prompt.id && prompt.session === session && prompt.permission === permission) {
        prompt.id = id;
        return;
      }
    }
  }

  /** Closes a prompt that the person has settled elsewhere. A rejection would end the turn, and the bridge ignores this answer. */
  async onChanged(): Promise<void> {
    for (const { session, id, host, isApproval } of [...this.#prompts]) {
      if (!id || !isApproval) continue;
      const result = await this.#bridge.attempt("overtaken", { session });
      if (result?.overtaken) await host.reply(id, "once").catch(() => {});
    }
  }

  onReplied(id: string, reply: string): void {
    for (const prompt of this.#prompts) if (prompt.id === id) prompt.settle(reply);
  }

  async #run(caller: Caller, tool: string, args: unknown, host: Host): Promise<string> {
    host.signal.throwIfAborted();
    await this.#permit(caller.session, host);
    const first = await this.#bridge.request("tool", { ...caller, tool, args });
    const result = first.ask ? await this.#ask(caller, first.ask, host) : first;
    if (result.failed) throw new Error(result.text ?? "");
    if (result.handover) await host.switchAgent(result.handover);
    return result.text ?? "";
  }

  /** Neither version applies an `ask` rule to a plugin's tool by itself. */
  async #permit(session: string, host: Host): Promise<void> {
    const prompt: Prompt = { session, permission: host.tool, host, isApproval: false, settle: () => {} };
    this.#prompts.add(prompt);
    try {
      await Promise.race([host.permit(), aborted(host.signal)]);
    } finally {
      this.#prompts.delete(prompt);
      // OpenCode would leave the prompt of a stopped turn open.
      if (host.signal.aborted && prompt.id) await host.reply(prompt.id, "reject").catch(() => {});
    }
  }

  async #ask(caller: Caller, ask: Ask, host: Host): Promise<ToolResult> {
    await host.show(ask.show);
    const { reply, refusal } = await this.#raise(caller.session, ask.permission, host);
    const prompted = reply !== undefined;
    const feedback = refusal && prompted ? host.feedback(refusal.error) : undefined;
    const approved = prompted && !refusal;
    const result = await this.#bridge.request("answer", { ...caller, prompted, approved, feedback });
    // OpenCode ends the turn when it gets its own error back, as a bare "Reject" should.
    if (refusal && prompted && !feedback) throw refusal.error;
    // OpenCode 1 moves its selector to `build` whenever this tool succeeds.
    return approved ? result : { ...result, failed: true };
  }

  /** `ask` also resolves when a rule allows it unseen, so only OpenCode's events prove that there was a prompt. */
  async #raise(session: string, permission: string, host: Host) {
    const prompt: Prompt = { session, permission, host, isApproval: true, settle: () => {} };
    const replied = new Promise<string | undefined>((resolve) => {
      prompt.settle = resolve;
    });
    this.#prompts.add(prompt);
    let refusal: { error: unknown } | undefined;
    try {
      await Promise.race([host.ask(permission), aborted(host.signal)]);
    } catch (error) {
      refusal = { error };
    }
    if (host.signal.aborted) {
      // Stopping the turn is no decision on the plan, and OpenCode would leave the prompt open.
      prompt.settle(undefined);
      if (prompt.id) await host.reply(prompt.id, "reject").catch(() => {});
    }
    const timer = setTimeout(() => prompt.settle(undefined), EVENT_LAG_MS);
    const reply = await replied;
    clearTimeout(timer);
    this.#prompts.delete(prompt);
    return { reply, refusal };
  }
}

function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}
