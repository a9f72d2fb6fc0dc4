// Reads the question and permission prompts of OpenCode 2, where a question is a form.
import type { Call, Caller, Prompt } from "./protocol.ts";

export interface PermissionRequest {
  id: string;
  sessionID: string;
  action: string;
  resources: string[];
  source?: { id?: string };
}

export interface Form {
  id: string;
  sessionID: string;
  title: string;
  metadata?: { tool?: { id?: string } };
  fields: { title?: string; description?: string; options?: { label: string; description?: string }[] }[];
}

/** The request has only parts of a command, so the whole is taken from its call. */
export function permissionPrompt(request: PermissionRequest, openCalls: (Caller & Call)[]): Prompt {
  const { id, sessionID, action, resources, source } = request;
  const shell = openCalls.find(
    ({ session, call, tool }) => session === sessionID && call === source?.id && tool === "shell",
  );
  const command = (shell?.args as { command?: unknown } | null | undefined)?.command;
  const prompt = { kind: "permission", id, permission: action, patterns: resources } as const;
  return typeof command === "string" ? { ...prompt, command } : prompt;
}

export function questionPrompt({ id, title, fields }: Form): Prompt {
  const questions = fields.map((field) => ({
    question: field.description || field.title || title,
    options: field.options ?? [],
  }));
  return { kind: "question", id, questions };
}
