// A model on loopback that speaks OpenAI's chat protocol, follows a script and records what it was sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const call = (tool, args = {}) => ({ tool, args });
/** Several calls in one message. */
export const together = (...calls) => ({ calls });
export const say = (text) => ({ text });
export const FAIL = { status: 400 };
export const HANG = { hang: true };

export class Model {
  requests = [];
  #scripts = new Map();
  #responders = new Map();
  calls = 0;
  #server = createServer(async (request, response) => this.#answer(request.headers, await json(request), response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}/v1`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** One step answers one request of the agent loop. Without steps the model says "Done." */
  script(session, steps) {
    this.#scripts.set(session, [...steps]);
  }

  /** Whenever the session's steps have run out, `stepsFor` gives the next from the request. */
  respond(session, stepsFor) {
    this.#responders.set(session, stepsFor);
  }

  /** For a session whose id is not known yet, such as a child. */
  scriptNext(steps) {
    this.script(undefined, steps);
  }

  async #answer(headers, body, response) {
    // In OpenCode 2 a child shares `x-session-id` with its parent.
    const request = describe(headers["x-opencode-session-id"] ?? headers["x-session-id"], body);
    this.requests.push(request);
    const step = request.kind === "loop" ? this.#next(request) : say("## Objective\nCarry on.");
    // What the person does while the model thinks.
    await step.before?.();
    if (step.hang) return;
    if (step.status) {
      response.writeHead(step.status, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { message: "scripted failure" } }));
      return;
    }
    const calls = (step.tool ? [step] : step.calls)?.map(({ tool, args }, index) => ({
      index,
      id: `call_${++this.calls}`,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(args) },
    }));
    const delta = calls ? { tool_calls: calls } : { content: step.text };
    const usage = { prompt_tokens: step.tokens ?? 10, completion_tokens: 1 };
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: calls ? "tool_calls" : "stop" }], usage },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  }

  #next(request) {
    const { session } = request;
    if (!this.#scripts.has(session)) {
      this.script(session, this.#scripts.get(undefined) ?? []);
      this.#scripts.delete(undefined);
    }
    if (this.#scripts.get(session).length === 0) this.script(session, this.#responders.get(session)?.(request) ?? []);
    return this.#scripts.get(session).shift() ?? say("Done.");
  }
}

function describe(session, body) {
  const messages = body.messages.map(({ role, content }) => ({
    role,
    text: Array.isArray(content) ? content.map((part) => part.text).join("\n") : (content ?? ""),
  }));
  const texts = (role) => messages.filter((message) => message.role === role).map((message) => message.text);
  const system = texts("system").join("\n");
  return {
    session,
    kind: kindOf(system, messages.at(-1).text),
    model: body.model,
    temperature: body.temperature,
    effort: body.reasoning_effort,
    messages,
    system,
    systemMessages: texts("system").length,
    results: texts("tool"),
    text: messages.map((message) => message.text).join("\n"),
    tools: Object.fromEntries((body.tools ?? []).map((tool) => [tool.function.name, tool.function])),
  };
}

function kindOf(system, last) {
  if (/^You (are a title generator|name conversations)/.test(system)) return "title";
  if (/^You are a context summarization agent/.test(system)) return "compaction";
  return /^(You MUST summarize|Update the existing checkpoint)/.test(last) ? "compaction" : "loop";
}
