// Follows the question and permission prompts of OpenCode 1.
import type { Event } from "@opencode-ai/sdk/v2";
import type { Prompts } from "./prompts.ts";
import type { Caller } from "./protocol.ts";

export function followPrompts(event: Event, prompts: Prompts, callerOf: (session: string) => Caller): void {
  switch (event.type) {
    case "permission.asked": {
      const { id, sessionID, permission, patterns, metadata, tool } = event.properties;
      const command = typeof metadata?.command === "string" ? metadata.command : undefined;
      prompts.onAsked(callerOf(sessionID), { kind: "permission", id, permission, patterns, command }, tool?.callID);
      break;
    }
    case "question.asked": {
      const { id, sessionID, questions, tool } = event.properties;
      prompts.onAsked(callerOf(sessionID), { kind: "question", id, questions }, tool?.callID);
      break;
    }
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      prompts.onAnswered(event.properties.requestID);
      break;
    case "message.part.updated": {
      const { part } = event.properties;
      if (part.type === "tool" && part.state.status === "error") prompts.onCallFailed(part.sessionID, part.callID);
      break;
    }
    case "session.idle":
      prompts.onStopped(event.properties.sessionID);
      break;
    case "session.deleted":
      prompts.onStopped(event.properties.info.id);
      break;
  }
}
