// The sidebar in OpenCode 2.
import type { Plugin } from "@opencode/plugin/tui";
import type { RGBA } from "@opentui/core";
import { createRoot, Show } from "solid-js";
import { findProject } from "./locate.ts";
import type { Tone } from "./protocol.ts";
import { PICK, type Screen, Sidebar } from "./sidebar.tsx";

/** The theme's own types are in a package that the plugin's types only name as an optional peer. */
interface TextColors {
  base: RGBA;
  muted: RGBA;
  feedback: Partial<Record<Tone, { base: RGBA }>>;
}

function setup(ctx: Plugin.Context): Plugin.Cleanup | undefined {
  const { directory } = ctx.location ?? ctx.data.location.default();
  const project = findProject(directory);
  if (!project) return undefined;
  const sidebar = new Sidebar(project, screen(ctx));
  // One interface can show the sessions of several projects.
  const isOurs = (session: string): boolean =>
    findProject(ctx.data.session.get(session)?.location.directory ?? directory) === project;
  const shown = (): string | undefined => {
    const route = ctx.ui.router.current();
    return route.type === "session" ? ctx.data.session.root(route.sessionID) : undefined;
  };

  ctx.ui.slot({
    append: "sidebar.content",
    render: (props) => (
      <Show when={isOurs(props.sessionID)}>{sidebar.view(() => ctx.data.session.root(props.sessionID))}</Show>
    ),
  });
  ctx.keymap.layer(() => {
    const title = sidebar.command();
    const session = shown();
    if (!title || (session && !isOurs(session))) return { mode: "global", commands: [] };
    const command = { id: PICK.id, title, group: PICK.group, slash: { name: PICK.slash } };
    return { mode: "global", commands: [{ ...command, palette: true, run: () => sidebar.pick(session) }] };
  });
  const stopFollowing = createRoot((dispose) => {
    sidebar.follow(() => {
      const session = shown();
      return session && isOurs(session) ? session : undefined;
    });
    return dispose;
  });
  return () => {
    stopFollowing();
    return sidebar.close();
  };
}

function screen(ctx: Plugin.Context): Screen {
  return {
    color: (tone) => {
      const { base, muted, feedback }: TextColors = ctx.theme.text;
      return tone === "muted" ? muted : (feedback[tone]?.base ?? base);
    },
    toast: (message, variant) => ctx.ui.toast.show({ message, variant }),
    select: (title, options) => ctx.ui.dialog.select({ title, options }),
  };
}

export default { id: "meridian.sidebar", setup } satisfies Plugin.Definition;
