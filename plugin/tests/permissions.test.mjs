import assert from "node:assert/strict";
import { test } from "node:test";
import { listed, offerApproval, tabled } from "../build/permissions1.js";
import { matches, narrowed } from "../build/rules.js";

const EFFECTS = ["allow", "ask", "deny"];
const APPROVAL = { tool: "plan_exit", prefix: "approve " };

const answer = (rules, action, resource) =>
  rules.findLast((rule) => matches(action, rule.action) && matches(resource, rule.resource))?.effect;

test("narrowed rules give the stricter of the agent's answer and the user's, as a list and as a table", () => {
  const actions = ["*", "read", "mem_add", "mem_*", "*_add", "*e*"];
  const resources = ["*", "git *", "git log*", "git log *", "*.env", "*secret*", "*.e?v", "git*--out*", "a"];
  const calls = ["read", "mem_add", "mem_drop", "x_add", "bash"].flatMap((action) =>
    ["a", "git", "git log", "git logs", "git log secret.env", "git --out.env", "secret", ".exv"].map((resource) => [
      action,
      resource,
    ]),
  );
  let seed = 1;
  const pick = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  const draw = () =>
    Array.from({ length: 5 }, () => ({ action: pick(actions), resource: pick(resources), effect: pick(EFFECTS) }));

  for (let round = 0; round < 300; round++) {
    const agent = draw();
    const user = draw();
    const base = [{ action: "*", resource: "*", effect: "allow" }, ...user];
    const rules = narrowed(agent, user);
    const forms = [rules, listed(tabled(rules))].map((form) => [...base, ...form]);
    for (const call of calls) {
      const strictness = Math.max(...[agent, base].map((list) => EFFECTS.indexOf(answer(list, ...call))));
      for (const form of forms) {
        assert.equal(answer(form, ...call), EFFECTS[strictness], JSON.stringify({ agent, user, call }));
      }
    }
  }
});

test("an action that takes no patterns is never given a table", () => {
  const rules = [{ action: "webfetch", resource: "*", effect: "allow" }];
  assert.deepEqual(tabled(rules), { webfetch: "allow" });
  const table = tabled([...rules, { action: "*", resource: "*internal*", effect: "deny" }]);
  assert.ok(!("webfetch" in table));
  assert.deepEqual(
    ["https://internal/", "https://public/"].map((address) => answer(listed(table), "webfetch", address)),
    ["deny", "allow"],
  );
});

test("approval is not offered against the user's rules", () => {
  const effect = (permission, action) => {
    const config = { permission };
    offerApproval(config, APPROVAL);
    return answer([...listed(config.permission), ...listed(config.agent.build.permission)], action, "*");
  };
  assert.equal(effect({}, "plan_exit"), "allow");
  assert.equal(effect({ "*": "deny" }, "plan_exit"), "deny");
  assert.equal(effect({ "plan_*": "deny" }, "plan_exit"), "deny");
  assert.equal(effect({ "approve *": "deny" }, "approve TASK-001"), "deny");
  assert.equal(effect({ "approve *": "allow" }, "approve TASK-001"), "ask");
});
