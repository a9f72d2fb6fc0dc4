// Joins src/ into the three files that `init` installs. They are committed, so that building the binary needs no Node.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const HERE = dirname(fileURLToPath(import.meta.url));
const NOTICE = `// @ts-nocheck
// Generated from Meridian's plugin/src/, and installed and upgraded by \`meridian-tui init\`.
// Settings are in .meridian/config.yaml.`;
/** OpenCode compiles the JSX itself, and learns from this line for which library. */
const JSX_SOURCE = "/** @jsxImportSource @opentui/solid */";
/** OpenCode finds two of them by these names, and tui.json names the third. */
const PLACES = {
  "server.ts": "plugins/meridian.ts",
  "sidebar1.tsx": "meridian/sidebar1.tsx",
  "sidebar2.tsx": "plugins/meridian-sidebar/tui.tsx",
};

/** @returns {{ path: string, text: string }[]} */
export function bundles() {
  return Object.entries(PLACES).map(([entry, place]) => {
    const { outputFiles } = buildSync({
      absWorkingDir: HERE,
      entryPoints: [`src/${entry}`],
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      jsx: "preserve",
      charset: "utf8",
      banner: { js: entry.endsWith(".tsx") ? `${JSX_SOURCE}\n${NOTICE}` : NOTICE },
      write: false,
    });
    return { path: join(HERE, "opencode", place), text: outputFiles[0].text };
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { path, text } of bundles()) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
