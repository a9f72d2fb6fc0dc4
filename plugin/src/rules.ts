// Permission rules as both versions of OpenCode read them: the last one that matches wins.

export type Effect = "allow" | "ask" | "deny";

/** `action` and `resource` are patterns, in which `*` is any text and `?` any character. */
export interface Rule {
  action: string;
  resource: string;
  effect: Effect;
}

const STRICTNESS: Record<Effect, number> = { allow: 0, ask: 1, deny: 2 };

export function matches(text: string, pattern: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${source.replace(/ \.\*$/, "( .*)?")}$`, "s").test(text);
}

/** Rules that give, for whatever `agent` covers, the stricter of its answer and the user's. */
export function narrowed(agent: Rule[], user: Rule[]): Rule[] {
  const rules: Rule[] = [];
  for (const rule of agent) {
    rules.push(rule);
    if (rule.effect === "deny") continue;
    for (const theirs of user) {
      const effect = STRICTNESS[theirs.effect] > STRICTNESS[rule.effect] ? theirs.effect : rule.effect;
      for (const action of overlap(rule.action, theirs.action)) {
        for (const resource of overlap(rule.resource, theirs.resource)) rules.push({ action, resource, effect });
      }
    }
  }
  return rules;
}

/** Patterns that together match just what both of these do. */
function overlap(left: string, right: string): string[] {
  if (left === "*") return [right];
  if (right === "*" || left === right) return [left];
  const patterns = new Set<string>();
  for (const one of spellings(left)) {
    for (const other of spellings(right)) {
      for (const pattern of common(one, other, new Map())) patterns.add(pattern);
    }
  }
  return [...patterns];
}

/** OpenCode lets `git log *` match a bare `git log` too. */
function spellings(pattern: string): string[] {
  return pattern.endsWith(" *") ? [pattern, pattern.slice(0, -2)] : [pattern];
}

function common(left: string, right: string, known: Map<string, string[]>): string[] {
  if (left === "*") return [right];
  if (right === "*") return [left];
  const key = `${left.length} ${right.length}`;
  const earlier = known.get(key);
  if (earlier) return earlier;

  const first = left.charAt(0);
  const second = right.charAt(0);
  const found = new Set<string>();
  const add = (start: string, restOfLeft: string, restOfRight: string) => {
    for (const rest of common(restOfLeft, restOfRight, known)) found.add(`${start}${rest}`.replace("**", "*"));
  };
  if (first === "*" || second === "*") {
    // A star either ends here, or takes in what the other pattern has next.
    if (left) add(second === "*" ? first : "", left.slice(1), right);
    if (right) add(first === "*" ? second : "", left, right.slice(1));
  } else if (!left || !right) {
    if (left === right) found.add("");
  } else if (first === second || first === "?" || second === "?") {
    add(first === "?" ? second : first, left.slice(1), right.slice(1));
  }
  known.set(key, [...found]);
  return [...found];
}
