// Installed by `meridian-tui init`, which also upgrades it. Settings are in .meridian/config.yaml.
import type { Plugin as Plugin2 } from "@opencode/plugin";
import type { PluginModule } from "@opencode-ai/plugin";
import { server } from "../meridian/opencode1.ts";
import { setup } from "../meridian/opencode2.ts";

export default { id: "meridian", server, setup } satisfies PluginModule & Plugin2.Plugin;
