import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something truthy. The limit is generous because only a failure ever reaches it. */
export async function until(what, probe, limitMs = 90_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${typeof what === "function" ? what() : what}`);
    await sleep(40);
  }
}
