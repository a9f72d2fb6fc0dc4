// A model on loopback for Claude Code and Codex. It follows a script, records what it was sent, and as their proxy lets nothing out.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A subagent's prompt begins with this, by which its requests are told from its parent's. */
export const ERRAND = "Errand:";

export class Model {
  requests = [];
  #scripts = { main: [], subagent: [] };
  #ids = 0;
  #protocol;
  #server = createServer((request, response) => this.#answer(request, response));

  /** `protocol` reads one host's requests and writes its events. */
  constructor(protocol) {
    this.#protocol = protocol;
    this.#server.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** A step is a call, several calls, a text, a status to fail with, or makes one from what was sent. Then it says "Done." */
  script(steps, whose = "main") {
    this.#scripts[whose] = [...steps];
  }

  get isFinished() {
    return this.#scripts.main.length === 0 && this.requests.findLast(({ whose }) => whose === "main")?.isLast;
  }

  async #answer(request, response) {
    if (request.method !== "POST" || new URL(request.url, this.url).pathname !== this.#protocol.path) {
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const { isOfLoop, isSubagent, texts } = this.#protocol.read(body, request.headers);
    const whose = isSubagent ? "subagent" : "main";
    let step = { text: "A summary." };
    if (isOfLoop) {
      const next = this.#scripts[whose].shift();
      step = (typeof next === "function" ? next(texts.join("\n")) : next) ?? { text: "Done." };
      // The hosts try again after a failure.
      if (step.status) this.#scripts[whose].unshift(step);
      this.requests.push({ whose, body, text: texts.join("\n"), isLast: !next });
    }
    if (step.hang) return;
    if (step.status) {
      const error = { type: "error", error: { type: "invalid_request_error", message: "Scripted failure" } };
      response.writeHead(step.status, { "content-type": "application/json" }).end(JSON.stringify(error));
      return;
    }
    const parts = (step.calls ?? [step]).map((part) => ({ ...part, id: `toolu_${Date.now()}_${++this.#ids}` }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of this.#protocol.events(parts, body)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}

/** Every string in a part of a request, in order. */
export function stringsIn(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}
