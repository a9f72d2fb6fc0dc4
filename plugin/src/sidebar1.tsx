// The sidebar in OpenCode 1.
import type { TuiPluginApi, TuiPluginModule } from "@opencode-ai/plugin/tui";
import { createEffect, createRoot, onCleanup } from "solid-js";
import { findProject } from "./locate.ts";
import { PICK, type Screen, Sidebar } from "./sidebar.tsx";

const COLORS = { normal: "text", muted: "textMuted", success: "success", warning: "warning", error: "error" } as const;
/** Between OpenCode's own Context, at 100, and its lists of servers and files, which can be long. */
const ORDER = 150;

async function tui(api: TuiPluginApi): Promise<void> {
  // The server may not have told the interface its directory yet.
  const project = findProject(api.state.path.directory || process.cwd());
  if (!project) return;
  const sidebar = new Sidebar(project, screen(api));
  api.lifecycle.onDispose(() => sidebar.close());
  api.slots.register({
    order: ORDER,
    slots: { sidebar_content: (_context, props) => sidebar.view(() => root(api, props.session_id)) },
  });
  createRoot((dispose) => {
    api.lifecycle.onDispose(dispose);
    sidebar.follow(() => shown(api));
    createEffect(() => {
      const title = sidebar.command();
      if (!title) return;
      const command = { name: PICK.id, title, category: PICK.group, namespace: "palette", slashName: PICK.slash };
      onCleanup(api.keymap.registerLayer({ commands: [{ ...command, run: () => void sidebar.pick(shown(api)) }] }));
    });
  });
}

function screen({ theme, ui }: TuiPluginApi): Screen {
  return {
    color: (tone) => theme.current[COLORS[tone]],
    toast: (message, variant) => ui.toast({ message, variant }),
    select: (title, options) =>
      new Promise((resolve) => {
        const onSelect = ({ value }: { value: string }): void => {
          resolve(value);
          ui.dialog.clear();
        };
        ui.dialog.replace(
          () => <ui.DialogSelect title={title} options={options} onSelect={onSelect} />,
          () => resolve(undefined),
        );
      }),
  };
}

function shown(api: TuiPluginApi): string | undefined {
  const route = api.route.current;
  const session = "params" in route ? route.params?.sessionID : undefined;
  return typeof session === "string" ? root(api, session) : undefined;
}

function root(api: TuiPluginApi, session: string): string {
  const parent = api.state.session.get(session)?.parentID;
  return parent ? root(api, parent) : session;
}

export default { id: "meridian.sidebar", tui } satisfies TuiPluginModule;
