// The panel and the task picker, for the interface of either version. It has a bridge of its own, in that process.
import type { RGBA } from "@opentui/core";
import type { JSX } from "@opentui/solid";
import { type Accessor, createEffect, createSignal, Index, Show } from "solid-js";
import { Bridge, messageOf } from "./bridge.ts";
import { findBinary } from "./locate.ts";
import type { Panel, Picker, Tone } from "./protocol.ts";

export const PICK = { id: "meridian.pick", slash: "pick", group: "Meridian" };

/** What the sidebar needs from its version of OpenCode. */
export interface Screen {
  color(tone: Tone): RGBA;
  toast(message: string, variant: "info" | "success" | "error"): void;
  /** Gives nothing if the person backs out. */
  select(title: string, options: Picker["options"]): Promise<string | undefined>;
}

export class Sidebar {
  /** The picker's label in the palette, unknown until the bridge has answered. */
  readonly command: Accessor<string | undefined>;
  readonly #bridge: Bridge;
  readonly #screen: Screen;
  readonly #changes: Accessor<number>;

  constructor(project: string, screen: Screen) {
    const [changes, setChanges] = createSignal(0);
    const [command, setCommand] = createSignal<string>();
    const onChanged = async (): Promise<void> => {
      setChanges((count) => count + 1);
      if (command()) return;
      const panel = await this.#bridge.attempt("panel", {});
      setCommand(panel?.picker.command);
    };
    this.command = command;
    this.#screen = screen;
    this.#changes = changes;
    this.#bridge = new Bridge({
      project,
      directory: project,
      binary: () => findBinary(project),
      watch: { events: "all", onChanged },
    });
    void onChanged();
  }

  /** Empty while the bridge is down, which the server plugin reports. */
  view(session: Accessor<string>): JSX.Element {
    const [panel, setPanel] = createSignal<Panel>();
    createEffect(() => {
      this.#changes();
      // Answers come in order, so the last one is about the session on the screen.
      void this.#bridge.attempt("panel", { session: session() }).then(setPanel);
    });
    return (
      <box>
        <Show when={panel()}>
          <text fg={this.#screen.color("normal")}>
            <b>{panel()?.title}</b>
          </text>
          <Index each={panel()?.lines}>
            {(line) => <text fg={this.#screen.color(line().tone)}>{plain(line().text)}</text>}
          </Index>
        </Show>
      </box>
    );
  }

  /** OpenCode never closes a session, so only its screen shows that the person has gone on to another. */
  follow(shown: Accessor<string | undefined>): void {
    createEffect((previous: string | undefined) => {
      const session = shown();
      if (session === previous) return session;
      if (previous) void this.#bridge.attempt("shown", { session: previous, isShown: false });
      if (session) void this.#bridge.attempt("shown", { session, isShown: true });
      return session;
    });
  }

  async pick(session: string | undefined): Promise<void> {
    try {
      const { title, options, empty } = (await this.#bridge.request("panel", { session })).picker;
      if (options.length === 0) return this.#screen.toast(empty, "info");
      const task = await this.#screen.select(
        title,
        options.map(({ title, value, description }) => ({
          title: plain(title),
          value,
          description: plain(description),
        })),
      );
      if (task === undefined) return;
      const { text } = await this.#bridge.request("choose", { session, task });
      this.#screen.toast(plain(text), "success");
    } catch (error) {
      this.#screen.toast(plain(messageOf(error)), "error");
    }
  }

  close(): Promise<void> {
    return this.#bridge.close();
  }
}

/** Titles come from files that anyone may have written, and a terminal obeys control characters. */
function plain(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}
