// Stands in for `meridian-tui bridge`. A request's `text` says how to misbehave.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [, , , project] = process.argv;
const reply = (message) => console.log(JSON.stringify(message));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, text, args } = JSON.parse(line);
  appendFileSync(`${project}/requests`, `${line}\n`);
  if (text === "crash") process.exit(9);
  if (text === "hang") await sleep(600_000);
  if (text === "noise") console.log("not JSON\n42\nnull");
  if (text === "change") reply({ event: "changed" });
  if (args?.delayMs) await sleep(args.delayMs);

  if (op === "hello" && process.env.REFUSE) reply({ id, error: "protocol 1 is not supported" });
  else if (op === "hello") reply({ id, result: { tools: [], approval: { tool: "plan_exit", prefix: "approve " } } });
  else if (text === "fail") reply({ id, error: "the disk is full" });
  else if (text === "unreadable") reply({ id: null, error: "not a request" });
  else reply({ id, result: { attach: text, pid: process.pid, ...args?.result } });
}
