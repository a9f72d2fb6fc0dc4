// The plugin, as both versions of OpenCode load it.
import type { Plugin as Plugin2 } from "@opencode/plugin";
import type { PluginModule } from "@opencode-ai/plugin";
import { server } from "./opencode1.ts";
import { setup } from "./opencode2.ts";

export default { id: "meridian", server, setup } satisfies PluginModule & Plugin2.Plugin;
