// Translates the hooks of OpenCode 1.
import type { Config, Hooks as PluginHooks, PluginInput, ToolContext, ToolDefinition } from "@opencode-ai/plugin";
import type { Message, Part, UserMessage } from "@opencode-ai/sdk";
import type { Event } from "@opencode-ai/sdk/v2";
import { Bridge } from "./bridge.ts";
import { Hooks, SessionMap, shellEnv } from "./hooks.ts";
import { findBinary, findProject } from "./locate.ts";
import { pathWith } from "./path.ts";
import { limitAgents, offerApproval, type Rules } from "./permissions1.ts";
import { Prompts } from "./prompts.ts";
import { followPrompts } from "./prompts1.ts";
import { APPROVAL, type Caller, type Context, type Hello, type Stopped } from "./protocol.ts";
import { Rewinds, type Undo, type UndoneStep } from "./rewinds.ts";
import { type Origin, originOf } from "./sessions1.ts";
import { type Host, Tools } from "./tools.ts";
import { Waker } from "./waker.ts";

/** The system hook is not told what a request is for, so these are known by how their prompts begin. */
const SIDE_PROMPTS = { title: "You are a title generator", compaction: "You are a context summarization agent" };

/** In its experimental plan mode OpenCode has a `plan_exit` of its own, which a plugin's would replace for every agent. */
const APPROVAL_TOOL = hasPlanMode(process.env) ? `meridian_${APPROVAL.tool}` : APPROVAL.tool;

/** The published types lack the model's variant. */
type Turn = Pick<UserMessage, "agent" | "system"> & { model: UserMessage["model"] & { variant?: string } };

type Revert = { messageID: string; partID?: string; snapshot?: string };

export async function server({ client, directory }: PluginInput): Promise<PluginHooks> {
  const project = findProject(directory);
  return project ? new Adapter(client, project, directory).start() : {};
}

class Adapter {
  readonly #client: PluginInput["client"];
  readonly #bridge: Bridge;
  readonly #hooks: Hooks;
  readonly #tools: Tools;
  readonly #waker: Waker;
  readonly #prompts: Prompts;
  readonly #sessions = new SessionMap<{ turn: Turn; origin: Origin }>();
  readonly #rewinds: Rewinds;
  readonly #busy = new SessionMap<Context["descriptions"] | undefined>();
  /** A turn that fails goes idle before its last message has the error. */
  readonly #errors = new SessionMap<Stopped>();
  readonly #sidePrompts = Object.values(SIDE_PROMPTS);
  #hello: Hello | undefined;

  constructor(client: PluginInput["client"], project: string, directory: string) {
    this.#client = client;
    this.#bridge = new Bridge({
      project,
      directory,
      binary: () => findBinary(project),
      onHello: () => this.#prompts.onRestart(),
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
    this.#waker = new Waker(this.#bridge, (id, text) => this.#startTurn(id, text));
    this.#rewinds = new Rewinds(this.#bridge, directory, (_id, text) => this.#warn(text));
  }

  async start(): Promise<PluginHooks> {
    this.#hello = await this.#bridge.hello();
    return {
      dispose: () => this.#bridge.close(),
      config: async (config) => this.#configure(config),
      // The plugin types still describe an older set of events.
      event: ({ event }) => this.#onEvent(event as Event).catch(() => {}),
      tool: Object.fromEntries((this.#hello?.tools ?? []).map((tool) => [offeredAs(tool.name), this.#define(tool)])),
      "tool.definition": async ({ toolID }, output) => this.#describe(toolID, output),
      "chat.message": (_input, { message, parts }) => this.#onMessage(message, parts),
      "experimental.chat.messages.transform": async (_input, { messages }) => {
        const user = messages.findLast(({ info }) => info.role === "user")?.info;
        if (user?.role === "user") {
          await this.#track(user);
          const { told } = await this.#hooks.context(this.#caller(user.sessionID));
          for (const { call, text } of told ?? []) completeResult(messages, call, text);
        }
        messages.splice(0, messages.length, ...messages.flatMap(withAttachment));
      },
      "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
        if (!sessionID || !this.#sessions.has(sessionID)) return;
        if (this.#sidePrompts.some((prompt) => system[0]?.startsWith(prompt))) return;
        const block = await this.#refresh(sessionID);
        // A second entry would become a second system message, which some providers reject.
        if (block) system[0] = `${system[0] ?? ""}\n\n${block}`;
        this.#notify();
      },
      "experimental.session.compacting": async ({ sessionID }, { context }) => {
        const attach = (await this.#bridge.attempt("compacting", this.#caller(sessionID)))?.attach;
        if (attach) context.push(attach);
      },
      "tool.execute.before": ({ sessionID, callID, tool }, { args }) =>
        this.#hooks.before({ ...this.#caller(sessionID), call: callID, tool, args }),
      "tool.execute.after": async ({ sessionID, callID, tool, args }, output) => {
        // A call to a tool that the agent lacks becomes a successful call to `invalid`.
        const error = tool === "invalid" ? String(args?.error) : undefined;
        const exit = tool === "bash" ? output?.metadata?.exit : undefined;
        const append = await this.#hooks.after({ session: sessionID, call: callID, tool, args }, { error, exit });
        // An MCP tool's result has no `output` yet. It gets its news in each request.
        if (append && typeof output?.output === "string") output.output += `\n\n${append}`;
      },
      "shell.env": async ({ sessionID, callID }, { env }) => {
        // The person's own `!command` and terminals come through here too, but are not tool calls.
        const call = this.#hooks.openCalls().find((open) => open.session === sessionID && open.call === callID);
        if (call) Object.assign(env, shellEnv(call), pathWith(this.#bridge.binary, { ...process.env, ...env }));
      },
    };
  }

  #configure(config: Config): void {
    for (const name of Object.keys(SIDE_PROMPTS)) {
      const prompt = config.agent?.[name]?.prompt;
      if (prompt) this.#sidePrompts.push(prompt);
    }
    limitAgents(config as Rules, APPROVAL_TOOL);
    if (this.#hello) offerApproval(config as Rules, { ...this.#hello.approval, tool: APPROVAL_TOOL });
  }

  #define({ name, description, schema }: Hello["tools"][number]): ToolDefinition {
    return {
      description,
      // OpenCode takes JSON Schema here, though its types name only Zod.
      args: (schema.properties ?? {}) as ToolDefinition["args"],
      execute: (args, context) =>
        this.#tools.run(this.#caller(context.sessionID), name, args, this.#host(offeredAs(name), context)),
    };
  }

  #describe(offered: string, output: { description: string; jsonSchema?: unknown }): void {
    const tool = this.#hello?.tools.find((candidate) => offeredAs(candidate.name) === offered);
    if (!tool) return;
    const { name } = tool;
    // Without this, every argument is advertised as required.
    output.jsonSchema = tool.schema;
    // The hook is not told the session, so an agent's wording is safe only while all running sessions share it.
    const [wording, ...others] = new Set([...this.#busy.values()].map((descriptions) => descriptions?.[name]));
    if (wording && others.length === 0) output.description = wording;
    if (offered !== name) output.description += ` Call this wherever Meridian says ${name}.`;
  }

  #host(tool: string, { sessionID, abort, ask }: ToolContext): Host {
    return {
      signal: abort,
      tool,
      permit: () => ask({ permission: tool, patterns: ["*"], always: ["*"], metadata: {} }),
      show: (text) => this.#say(sessionID, { text, ignored: true }),
      // With nothing in `always`, "Allow always" covers this prompt only.
      ask: (permission) => ask({ permission, patterns: ["*"], always: [], metadata: {} }),
      reply: (permissionID, response) =>
        this.#client.postSessionIdPermissionsPermissionId({
          path: { id: sessionID, permissionID },
          body: { response },
        }),
      feedback: (error) => (error as { feedback?: string } | undefined)?.feedback,
      switchAgent: (agent) => this.#say(sessionID, { text: agent, ignored: true, synthetic: true }, agent),
    };
  }

  async #onMessage(message: UserMessage, parts: Part[]): Promise<void> {
    const { sessionID } = message;
    this.#waker.onBusy(sessionID);
    this.#errors.delete(sessionID);
    await this.#rewinds.done();
    await this.#track(message);
    const texts = parts.filter((part) => part.type === "text");
    if (!texts.some((part) => part.metadata?.meridian)) {
      const text = texts
        .filter((part) => !part.synthetic)
        .map((part) => part.text)
        .join("\n");
      const attach = (await this.#bridge.attempt("prompt", { ...this.#caller(sessionID), text }))?.attach;
      const last = parts.at(-1);
      if (attach && last) parts.push(attachment(last, attach));
    }
    // Tools are described before the system hook runs, so their wording is fetched now.
    await this.#refresh(sessionID);
  }

  async #refresh(session: string): Promise<string | undefined> {
    const { system, descriptions } = await this.#hooks.context(this.#caller(session));
    this.#busy.set(session, descriptions);
    return system;
  }

  async #onEvent(event: Event): Promise<void> {
    followPrompts(event, this.#prompts, (session) => this.#caller(session));
    if (event.type === "permission.asked") {
      this.#tools.onAsked(event.properties.sessionID, event.properties.permission, event.properties.id);
    } else if (event.type === "permission.replied") {
      this.#tools.onReplied(event.properties.requestID, event.properties.reply);
    } else if (event.type === "message.part.updated") {
      const { part } = event.properties;
      // No hook runs when a tool throws.
      if (part.type !== "tool" || part.state.status !== "error") return;
      await this.#hooks.failed(part.sessionID, part.callID, part.state.error);
    } else if (event.type === "session.status") {
      // A manual compaction and a `!command` begin without a message.
      if (event.properties.status.type !== "idle") this.#waker.onBusy(event.properties.sessionID);
    } else if (event.type === "session.updated") {
      const { id, revert } = event.properties.info;
      if (revert) this.#rewinds.onUndone(id, () => this.#describeUndo(id, revert));
      else this.#rewinds.onRedone(id);
    } else if (event.type === "message.removed" || event.type === "message.part.removed") {
      // An undo becomes final by losing its messages. Otherwise that looks like a redo.
      this.#rewinds.onKept(event.properties.sessionID);
    } else if (event.type === "session.deleted") {
      const { id } = event.properties.info;
      this.#rewinds.onKept(id);
      this.#busy.delete(id);
      if (this.#sessions.delete(id)) await this.#waker.onDeleted(id);
    } else if (event.type === "session.error") {
      const { sessionID, error } = event.properties;
      if (sessionID && error) this.#errors.set(sessionID, stoppedBy(error));
    } else if (event.type === "session.idle") {
      await this.#onIdle(event.properties.sessionID);
    }
  }

  async #describeUndo(id: string, { messageID, partID, snapshot }: Revert): Promise<Undo | undefined> {
    if (!snapshot) return undefined;
    const { data } = await this.#client.session.messages({ path: { id }, throwOnError: true });
    const steps: UndoneStep[] = [];
    let isUndone = false;
    for (const { info, parts } of data) {
      if (!partID && info.id === messageID) isUndone = true;
      if (isUndone && info.role === "assistant") steps.push({ at: info.time.created });
      for (const part of parts) {
        if (isUndone && part.type === "patch") {
          steps.push({ at: info.time.created, tree: part.hash, files: part.files });
        }
        if (part.id === partID) isUndone = true;
      }
    }
    return { snapshot, steps };
  }

  async #onIdle(id: string): Promise<void> {
    this.#busy.delete(id);
    // A child that is idle has already given its result to its parent.
    if (!this.#sessions.has(id) || this.#caller(id).parent) return;
    const page = await this.#client.session.messages({ path: { id }, query: { limit: 1 } }).catch(() => undefined);
    const { stopped, reply } = ending(page?.data?.at(-1));
    if (reply !== undefined) {
      const result = await this.#bridge.attempt("idle", { ...this.#caller(id), reply });
      if (result?.remind) return this.#waker.deliver(this.#caller(id), result.remind);
    }
    // The person's next message may have come meanwhile.
    if (!this.#busy.has(id)) await this.#waker.rest(this.#caller(id), stopped && (this.#errors.get(id) ?? stopped));
  }

  #startTurn(id: string, text: string): Promise<unknown> {
    const body = this.#body(id, { text, synthetic: true });
    return this.#client.session.promptAsync({ path: { id }, body, throwOnError: true });
  }

  /** Adds a message without starting a turn. `ignored` hides it from the model, `synthetic` from the person. */
  #say(id: string, part: PluginText, agent?: string): Promise<unknown> {
    const body = { ...this.#body(id, part), noReply: true };
    if (agent) body.agent = agent;
    return this.#client.session.prompt({ path: { id }, body, throwOnError: true });
  }

  /** A message that names no agent and model would run as `build` on the default model. */
  #body(id: string, part: PluginText) {
    const { agent, model, system } = this.#sessions.get(id)?.turn ?? {};
    const parts = [{ type: "text" as const, metadata: { meridian: "message" }, ...part }];
    return { agent, model, system, variant: model?.variant, parts };
  }

  async #track(message: UserMessage): Promise<void> {
    const id = message.sessionID;
    const origin = this.#sessions.get(id)?.origin ?? (await originOf(this.#client, id));
    this.#sessions.set(id, { turn: message, origin });
  }

  #caller(session: string): Caller {
    const known = this.#sessions.get(session);
    return { session, agent: known?.turn.agent, ...known?.origin };
  }

  #notify(): void {
    const message = this.#bridge.takeNotice();
    if (message) this.#warn(message);
  }

  #warn(message: string): void {
    // `opencode run` shows no toasts, and has no screen that this could spoil.
    if (process.argv.includes("run")) process.stderr.write(`${message}\n`);
    void Promise.allSettled([
      this.#client.tui.showToast({ body: { title: "Meridian", message, variant: "warning", duration: 15_000 } }),
      this.#client.app.log({ body: { service: "meridian", level: "warn", message } }),
    ]);
  }
}

function hasPlanMode(env: NodeJS.ProcessEnv): boolean {
  const flag = env.OPENCODE_EXPERIMENTAL_PLAN_MODE ?? env.OPENCODE_EXPERIMENTAL ?? "";
  return /^(true|yes|on|1|y)$/i.test(flag) && (env.OPENCODE_CLIENT ?? "cli") === "cli";
}

function offeredAs(tool: string): string {
  return tool === APPROVAL.tool ? APPROVAL_TOOL : tool;
}

/** Adds `text` to the call's result in this request, unless it is there. */
function completeResult(messages: { parts: Part[] }[], call: string, text: string): void {
  const part = messages.flatMap(({ parts }) => parts).findLast((part) => part.type === "tool" && part.callID === call);
  if (part?.type !== "tool" || part.state.status !== "completed" || part.state.output.includes(text)) return;
  part.state.output += `\n\n${text}`;
}

function stoppedBy({ name, data }: { name: string; data?: { message?: unknown } }): Stopped {
  return name === "MessageAbortedError" ? { by: "person" } : { by: "error", message: String(data?.message ?? name) };
}

/** How a turn ended, from its last message. A manual compaction and a `!command` end well, but with no reply. */
function ending(last: { info: Message; parts: Part[] } | undefined): { stopped?: Stopped; reply?: string } {
  if (last?.info.role !== "assistant") return { stopped: { by: "host" } };
  const { error, summary, finish, time } = last.info;
  if (error) return { stopped: stoppedBy(error) };
  // A turn that ends on a tool call was stopped by a rejected permission.
  if (finish === "tool-calls" || !(finish || time.completed)) return { stopped: { by: "host" } };
  if (summary || !finish) return {};
  const texts = last.parts.filter((part) => part.type === "text");
  return { reply: texts.map((part) => part.text).join("\n") };
}

interface PluginText {
  text: string;
  ignored?: boolean;
  synthetic?: boolean;
}

/** Stored as `ignored`, which keeps it out of title requests; `withAttachment` reveals it to the others. */
function attachment({ id, sessionID, messageID }: Part, text: string): Part {
  const hidden = { synthetic: true, ignored: true, metadata: { meridian: "attachment" } };
  // Parts are ordered by id.
  return { id: `${id}m`, sessionID, messageID, type: "text", text, ...hidden };
}

/** A title request may share this list, but reads only as far as the user's first message. */
function withAttachment(message: { info: Message; parts: Part[] }): { info: Message; parts: Part[] }[] {
  const part = message.parts.find((part) => part.type === "text" && part.metadata?.meridian === "attachment");
  if (part?.type !== "text") return [message];
  return [message, { info: { ...message.info, id: `${message.info.id}m` }, parts: [{ ...part, ignored: false }] }];
}
