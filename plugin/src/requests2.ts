// What the plugin adds to a request that OpenCode 2 is about to send to the model.
import type { SessionContext } from "@opencode/plugin/promise/session";
import type { Context } from "./protocol.ts";

type Message = SessionContext["messages"][number];
type Part = Extract<Message, { role: "tool" }>["content"][number];

/** Stands for a message that is meant only for the person. */
export const SHOWN = "<meridian-notice/>";

export function amend(request: SessionContext, { system, descriptions, told }: Partial<Context>): void {
  request.messages = request.messages.filter(({ content: [part] }) => part?.type !== "text" || part.text !== SHOWN);
  if (system) {
    const last = request.system.pop();
    request.system.push(last ? { ...last, text: `${last.text}\n\n${system}` } : { type: "text", text: system });
  }
  for (const [name, description] of Object.entries(descriptions ?? {})) {
    const tool = request.tools[name];
    if (tool) request.tools[name] = { ...tool, description };
  }
  for (const { call, text } of told ?? []) {
    const index = request.messages.findLastIndex(({ content }) =>
      content.some((part) => part.type === "tool-result" && part.id === call),
    );
    const message = request.messages[index];
    if (message?.role !== "tool") continue;
    const content = message.content.map((part) => (part.id === call ? withText(part, text) : part));
    request.messages[index] = { ...message, content };
  }
}

/** After everything that the request shares with the chat, so that the provider's cache of that still applies. */
export function addLast(request: SessionContext, text: string): void {
  request.messages.push({ role: "user", content: [{ type: "text", text }] });
}

function withText(part: Part, text: string): Part {
  const { result } = part;
  if (result.type === "content") {
    if (result.value.some((item) => item.type === "text" && item.text.includes(text))) return part;
    return { ...part, result: { type: "content", value: [...result.value, { type: "text", text }] } };
  }
  const value = typeof result.value === "string" ? result.value : JSON.stringify(result.value);
  if (value.includes(text)) return part;
  return { ...part, result: { type: result.type === "error" ? "error" : "text", value: `${value}\n\n${text}` } };
}
