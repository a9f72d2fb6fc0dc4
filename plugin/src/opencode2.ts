// Translates the hooks of OpenCode 2.
import { homedir } from "node:os";
import type { Plugin } from "@opencode/plugin";
import type { SessionContext } from "@opencode/plugin/promise/session";
import type { Result, ToolContext } from "@opencode/plugin/promise/tool";
import { BackgroundCommands } from "./background2.ts";
import { Bridge, messageOf } from "./bridge.ts";
import { Hooks, SessionMap, shellEnv } from "./hooks.ts";
import { isOwnAgent } from "./limits.ts";
import { findBinary, findProject } from "./locate.ts";
import { pathWith } from "./path.ts";
import { applyPermissions } from "./permissions2.ts";
import { Prompts } from "./prompts.ts";
import { permissionPrompt, questionPrompt } from "./prompts2.ts";
import { APPROVAL, type Caller, type Hello, type Outcome, type Prompt, type Stopped } from "./protocol.ts";
import { addLast, amend, SHOWN } from "./requests2.ts";
import { Rewinds, timeOfMessage, type Undo } from "./rewinds.ts";
import { type Host, Tools } from "./tools.ts";
import { Waker } from "./waker.ts";

/** `opencode run` rejects every prompt with these words, which are not the person's. */
const NOBODY_TO_ASK = "non-interactive run cannot ask the user";
const RECENT_SESSIONS = 20;
/** The longest that OpenCode may take to load this plugin. */
const START_MS = 120_000;
const EVENTS = [
  "form.cancelled",
  "form.created",
  "form.replied",
  "permission.asked",
  "permission.replied",
  "session.deleted",
  "session.execution.failed",
  "session.execution.interrupted",
  "session.execution.started",
  "session.execution.succeeded",
  "session.revert.cleared",
  "session.revert.committed",
  "session.revert.staged",
  "session.tool.failed",
  "shell.exited",
] as const;

type Revert = { messageID: string; snapshot?: string; files?: readonly { file: string }[] };

export async function setup(ctx: Plugin.Context): Promise<Plugin.Cleanup | undefined> {
  // OpenCode 1 calls this too, with a context that has no tools.
  if (!ctx.tool?.transform) return undefined;
  const project = findProject(ctx.location.directory);
  return project ? new Adapter(ctx, project).start() : undefined;
}

class Adapter {
  readonly #ctx: Plugin.Context;
  readonly #bridge: Bridge;
  readonly #hooks: Hooks;
  readonly #tools: Tools;
  readonly #waker: Waker;
  readonly #prompts: Prompts;
  readonly #background: BackgroundCommands;
  readonly #rewinds: Rewinds;
  /** A message would make an undo final, so these wait for the session's next prompt. */
  readonly #warnings = new SessionMap<string>();
  /** What goes with the prompt that follows an undo. */
  readonly #afterUndo = new SessionMap<string | null | undefined>();
  readonly #callers = new SessionMap<Caller>();
  #hello: Hello | undefined;
  #permissions: Promise<void> | undefined;

  constructor(ctx: Plugin.Context, project: string) {
    this.#ctx = ctx;
    this.#bridge = new Bridge({
      project,
      directory: ctx.location.directory,
      home: homedir(),
      binary: () => findBinary(project),
      onHello: (hello) => this.#onHello(hello),
      watch: {
        events: "decisions",
        onChanged: () => {
          void this.#rewinds.done();
          this.#waker.onChanged();
          void this.#tools.onChanged();
        },
      },
    });
    this.#hooks = new Hooks(this.#bridge);
    this.#tools = new Tools(this.#bridge);
    this.#prompts = new Prompts(this.#bridge);
    this.#background = new BackgroundCommands(this.#bridge);
    this.#waker = new Waker(this.#bridge, (sessionID, text) =>
      ctx.session.synthetic({ sessionID, text, description: "Woken by Meridian" }),
    );
    this.#rewinds = new Rewinds(this.#bridge, ctx.location.directory, (id, text) => this.#warnings.set(id, text));
  }

  async start(): Promise<Plugin.Cleanup> {
    await this.#bridge.hello();
    await this.#registerTools();
    await this.#hookSessions();
    await this.#hookCalls();
    const events = new AbortController();
    this.#listen(events.signal).catch(() => {});
    this.#catchUpAtStart().catch(() => {});
    return () => {
      events.abort();
      return this.#bridge.close();
    };
  }

  #onHello(hello: Hello): void {
    const changed = JSON.stringify(hello) !== JSON.stringify(this.#hello);
    this.#hello = hello;
    this.#prompts.onRestart();
    // The binary was installed or upgraded while OpenCode ran.
    if (changed && this.#callers.size > 0) this.#ctx.tool.reload().catch(() => {});
  }

  async #registerTools(): Promise<void> {
    await this.#ctx.tool.transform((tools) => {
      for (const { name, description, schema } of this.#hello?.tools ?? []) {
        const execute = async (args: unknown, context: ToolContext) => {
          const caller = await this.#caller(context.sessionID, context.agent);
          return { content: await this.#tools.run(caller, name, args, this.#host(name, context)) };
        };
        tools.add({ name, description, input: unchecked(schema), options: { codemode: false }, execute });
      }
    });
  }

  /** Before anything that the rules bear on. */
  #applyPermissions(): Promise<void> {
    this.#permissions ??= applyPermissions(this.#ctx, this.#hello?.approval ?? APPROVAL);
    return this.#permissions;
  }

  async #hookSessions(): Promise<void> {
    const { session } = this.#ctx;
    await session.hook("prompt", async ({ sessionID, prompt }) => {
      this.#waker.onBusy(sessionID);
      await this.#applyPermissions();
      const info = await session.get({ sessionID }).catch(() => {});
      if (info) this.#catchUp(info);
      await this.#rewinds.done();
      const caller = await this.#caller(sessionID);
      const text = (await this.#bridge.attempt("prompt", { ...caller, text: prompt.text }))?.attach;
      // This prompt is about to make the undo final, which drops every message that is added before then.
      if (info?.revert) this.#afterUndo.set(sessionID, text);
      else await this.#attach(sessionID, text);
    });
    await session.hook("context", (request) => this.#prepare(request));
    await session.hook("generate", (request) => this.#prepare(request));
    await session.hook("compaction", async (request) => {
      await this.#prepare(request);
      const caller = await this.#caller(request.sessionID, request.agent);
      const text = (await this.#bridge.attempt("compacting", caller))?.attach;
      if (text) addLast(request, text);
    });
    await session.hook("experimental.idle", async ({ sessionID, background }) => {
      // The hook runs again when the session's own background work has ended.
      if (!background.some((job) => job.sessionID === sessionID)) await this.#onIdle(sessionID).catch(() => {});
    });
  }

  async #attach(sessionID: string, text: string | null | undefined): Promise<void> {
    if (text) await this.#ctx.session.synthetic({ sessionID, text, resume: false }).catch(() => {});
    await this.#notify(sessionID);
  }

  /** An undo or redo may be what made OpenCode load this plugin, too late for its event. */
  async #catchUpAtStart(): Promise<void> {
    const { data } = await this.#ctx.session.list({ directory: this.#ctx.location.directory, limit: RECENT_SESSIONS });
    for (const info of data) {
      const isRecent = Date.now() - new Date(info.time.updated).getTime() < START_MS;
      if (isRecent || !info.revert) this.#catchUp(info);
    }
  }

  #catchUp({ id, revert }: { id: string; revert?: Revert }): void {
    if (!revert) this.#rewinds.onRedone(id);
    else if (!this.#rewinds.isUndone(id)) this.#rewinds.onUndone(id, () => this.#describeUndo(id, revert));
  }

  /** Every request that repeats the conversation begins alike, so that the provider's cache serves them all. */
  async #prepare(request: SessionContext): Promise<void> {
    amend(request, await this.#hooks.context(await this.#caller(request.sessionID, request.agent)));
    await this.#applyTemperature(request);
  }

  async #hookCalls(): Promise<void> {
    await this.#ctx.tool.hook("execute.before", async ({ sessionID, agent, id, tool, input }) => {
      await this.#applyPermissions();
      await this.#hooks.before({ ...(await this.#caller(sessionID, agent)), call: id, tool, args: input });
      await this.#notify(sessionID);
    });
    await this.#ctx.tool.hook("execute.after", async (event) => {
      const outcome: Outcome = event.status === "error" ? failure(event.error) : success(event.tool, event.result);
      const call = { session: event.sessionID, call: event.id, tool: event.tool, args: event.input };
      const text = await this.#hooks.after(call, outcome);
      if (event.status !== "completed") return;
      if (outcome.running) this.#background.follow(event.result.metadata?.shellID, call);
      if (text) event.result = extend(event.result, text);
    });
    await this.#ctx.shell.hook("create.before", ({ command, env }) => {
      // The hook is not told the session, and also runs for the person's own `!command`, which is no tool call.
      const shells = this.#hooks.openCalls().filter(({ tool }) => tool === "shell");
      const call = shells.find(({ args }) => (args as { command?: string } | null)?.command === command) ?? shells[0];
      if (call) Object.assign(env, shellEnv(call), pathWith(this.#bridge.binary, env));
    });
  }

  /** Events come from every project on the server; those that match no known session, call or prompt are dropped. */
  async #listen(signal: AbortSignal): Promise<void> {
    for await (const { type, data, location } of this.#ctx.event.subscribe({ signal, types: EVENTS })) {
      switch (type) {
        case "permission.asked":
          this.#tools.onAsked(data.sessionID, data.action, data.id);
          this.#onAsked(data.sessionID, permissionPrompt(data, this.#hooks.openCalls()), data.source?.id, location);
          break;
        case "form.created":
          this.#onAsked(data.form.sessionID, questionPrompt(data.form), data.form.metadata?.tool?.id, location);
          break;
        case "form.replied":
        case "form.cancelled":
          this.#prompts.onAnswered(data.id);
          break;
        case "shell.exited":
          this.#background.onExited(data);
          break;
        case "permission.replied":
          this.#tools.onReplied(data.requestID, data.reply);
          this.#prompts.onAnswered(data.requestID);
          break;
        case "session.tool.failed":
          // No hook runs for a call that is interrupted or whose permission is rejected.
          void this.#hooks.failed(data.sessionID, data.id, failure(data.error).error);
          this.#prompts.onCallFailed(data.sessionID, data.id);
          break;
        case "session.revert.staged":
          this.#rewinds.onUndone(data.sessionID, () => this.#describeUndo(data.sessionID, data.revert));
          break;
        case "session.revert.cleared":
          this.#rewinds.onRedone(data.sessionID);
          break;
        case "session.revert.committed":
          this.#onUndoKept(data.sessionID);
          break;
        case "session.deleted":
          this.#rewinds.onKept(data.sessionID);
          this.#prompts.onStopped(data.sessionID);
          this.#background.onDeleted(data.sessionID);
          if (this.#callers.delete(data.sessionID)) void this.#waker.onDeleted(data.sessionID);
          break;
        case "session.execution.started":
          this.#waker.onBusy(data.sessionID);
          break;
        case "session.execution.succeeded":
          this.#onEnd(data.sessionID);
          break;
        case "session.execution.failed":
          this.#onEnd(data.sessionID, { by: "error", message: data.error.message });
          break;
        case "session.execution.interrupted":
          this.#onEnd(data.sessionID, { by: data.reason === "user" ? "person" : "host" });
          break;
      }
    }
  }

  async #describeUndo(sessionID: string, { messageID, snapshot, files }: Revert): Promise<Undo | undefined> {
    const info = await this.#ctx.session.get({ sessionID });
    if (!snapshot || info.location.directory !== this.#ctx.location.directory) return undefined;
    // These reach back only to the last compaction.
    const messages = await this.#ctx.session.context({ sessionID });
    const start = messages.findIndex(({ id }) => id === messageID);
    const replies = start < 0 ? [] : messages.slice(start + 1).filter((message) => message.type === "assistant");
    const steps = replies.map((reply) => ({
      at: new Date(reply.time.created).getTime(),
      tree: reply.snapshot?.start,
      files: reply.snapshot?.start ? reply.snapshot.files : [],
    }));
    const from = start < 0 ? timeOfMessage(messageID, new Date(info.time.created).getTime()) : undefined;
    return { snapshot, steps, files: files?.map(({ file }) => file), from };
  }

  #onUndoKept(session: string): void {
    this.#rewinds.onKept(session);
    if (!this.#afterUndo.has(session)) return;
    void this.#attach(session, this.#afterUndo.get(session));
    this.#afterUndo.delete(session);
  }

  /** A session that has moved to another folder is still known here. */
  #onAsked(session: string, prompt: Prompt, call: string | undefined, location?: { directory: string }): void {
    const caller = this.#callers.get(session);
    const isElsewhere = location && location.directory !== this.#ctx.location.directory;
    if (caller && !isElsewhere) this.#prompts.onAsked(caller, prompt, call);
  }

  #onEnd(session: string, stopped?: Stopped): void {
    this.#prompts.onStopped(session);
    const caller = this.#callers.get(session);
    if (caller && !caller.parent) void this.#waker.rest(caller, stopped);
  }

  #host(tool: string, { sessionID, agent, messageID, id, signal }: ToolContext): Host {
    const { session, permission } = this.#ctx;
    const source = { type: "tool", messageID, id } as const;
    return {
      signal,
      tool,
      permit: () => permission.assert({ sessionID, agent, action: tool, resources: ["*"], save: ["*"], source }),
      show: (text) => this.#tell(sessionID, text),
      ask: (action) => permission.assert({ sessionID, agent, action, resources: ["*"], source }),
      reply: (requestID, decision) => permission.reply({ sessionID, requestID, decision }),
      feedback: (error) => (messageOf(error).includes(NOBODY_TO_ASK) ? undefined : messageOf(error) || undefined),
      switchAgent: (next) => session.switchAgent({ sessionID, agent: next }),
    };
  }

  /** OpenCode 2.2 reads `temperature` from an agent's file but never sends it. Other agents are not ours to alter. */
  async #applyTemperature({ agent, options }: SessionContext): Promise<void> {
    if (!isOwnAgent(agent)) return;
    const info = await this.#ctx.agent.get({ agentID: agent }).catch(() => {});
    const temperature = info?.data.request.body.temperature;
    if (typeof temperature === "number") options.temperature ??= temperature;
  }

  async #onIdle(sessionID: string): Promise<void> {
    const last = (await this.#ctx.session.context({ sessionID })).findLast((message) => message.type === "assistant");
    const reply = (last?.content ?? [])
      .filter((part) => part.type === "text")
      .map((part) => part.text)
      .join("\n");
    const text = (await this.#bridge.attempt("idle", { ...(await this.#caller(sessionID)), reply }))?.remind;
    if (text) await this.#ctx.session.synthetic({ sessionID, text, description: "Meridian reminder" });
  }

  /** Not every hook is told the agent, and none the parent. */
  async #caller(session: string, agent?: string): Promise<Caller> {
    const known = this.#callers.get(session);
    const info = known && agent ? undefined : await this.#ctx.session.get({ sessionID: session }).catch(() => {});
    const caller = {
      session,
      agent: agent ?? info?.agent ?? known?.agent,
      parent: info?.parentID ?? known?.parent,
      forked_from: known?.forked_from ?? (await this.#origins(info?.fork?.sessionID)),
    };
    this.#callers.set(session, caller);
    return caller;
  }

  /** The whole line, since a fork may be forked again before the bridge has heard of it. */
  async #origins(sessionID: string | undefined): Promise<string[] | undefined> {
    if (!sessionID) return undefined;
    const info = await this.#ctx.session.get({ sessionID }).catch(() => {});
    return [sessionID, ...((await this.#origins(info?.fork?.sessionID)) ?? [])];
  }

  /** Only called when a request to the model is certain to follow, since a waiting message would cause one. */
  async #notify(sessionID: string): Promise<void> {
    const notices = [this.#bridge.takeNotice(), this.#warnings.get(sessionID)];
    this.#warnings.delete(sessionID);
    for (const notice of notices) {
      if (notice) await this.#tell(sessionID, notice).catch(() => {});
    }
  }

  /** The server has no toasts. A message's description is shown, and `amend` keeps the message from the model. */
  #tell(sessionID: string, text: string): Promise<unknown> {
    return this.#ctx.session.synthetic({ sessionID, text: SHOWN, description: text, resume: false });
  }
}

/** OpenCode would refuse a whole call, plan and all, for a number in place of a string. The bridge reads those. */
function unchecked(schema: unknown) {
  const jsonSchema = { input: () => schema, output: () => schema };
  return {
    "~standard": { version: 1, vendor: "meridian", validate: (value: unknown) => ({ value }), jsonSchema },
  } as const;
}

/** A rejected permission has no message. */
function failure({ message }: { message: string }): { error: string } {
  return { error: message || "rejected" };
}

function success(tool: string, { metadata }: Result): Outcome {
  if (tool !== "shell") return {};
  if (metadata?.status === "running") return { running: true };
  return { exit: metadata?.timeout === true ? null : metadata?.exit };
}

function extend(result: Result, text: string): Result {
  const { content = [] } = result;
  return {
    ...result,
    content: typeof content === "string" ? `${content}\n\n${text}` : [...content, { type: "text", text }],
  };
}
