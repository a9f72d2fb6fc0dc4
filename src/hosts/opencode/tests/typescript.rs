//! Keeps the plugin's `protocol.ts` the same as the bridge's types.

use ts_rs::{Config, TS};

use crate::hosts::opencode::approval;
use crate::hosts::opencode::protocol::*;
use crate::testing::assert_generated;

const HEAD: &str = "\
// The messages of `meridian-tui bridge`. Made from src/hosts/opencode/protocol.rs by `INSTA_UPDATE=always tests/run`.
// biome-ignore-all format: the generator decides the layout
";

const BY_OPERATION: &str = r#"
export type Caller = Sender & { session: string };
export type Op = Exclude<Request["op"], "hello">;
/** OpenCode's home screen has no session. */
type SenderOf<O extends Op> = O extends "panel" | "choose" ? Sender : Caller;
export type Input<O extends Op> = SenderOf<O> & Omit<Extract<Request, { op: O }>, "op">;
type Results = { [R in Reply as R["op"]]: R["result"] };
export type Result<O extends Op> = Results[O];
"#;

/// On several lines where it has comments or alternatives with keys.
fn declaration<T: TS>() -> String {
    let config = Config::new().with_large_int("number");
    let declaration =
        T::decl(&config).replace(" \n", "\n").replace(", }", " }").replace(" | { \"op\"", "\n  | { \"op\"");
    format!("\n{}export {declaration}\n", T::docs().unwrap_or_default())
}

#[test]
fn the_plugins_types_are_the_bridges() {
    let Approval { tool, prefix } = approval::names();
    let constants = format!(
        "\nexport const PROTOCOL = {PROTOCOL};\n\
         /** What the permission rules go by until the bridge has answered. */\n\
         export const APPROVAL: Approval = {{ tool: {tool:?}, prefix: {prefix:?} }};\n"
    );
    let declarations = [
        declaration::<Request>(),
        declaration::<Reply>(),
        declaration::<Sender>(),
        declaration::<Greeting>(),
        declaration::<Subject>(),
        declaration::<Stopped>(),
        declaration::<Hello>(),
        declaration::<ToolDefinition>(),
        declaration::<Approval>(),
        declaration::<Call>(),
        declaration::<Outcome>(),
        declaration::<Prompt>(),
        declaration::<PromptQuestion>(),
        declaration::<PromptOption>(),
        declaration::<ToolRun>(),
        declaration::<ToolResult>(),
        declaration::<Ask>(),
        declaration::<Answer>(),
        declaration::<Context>(),
        declaration::<Told>(),
        declaration::<UndoReport>(),
        declaration::<Panel>(),
        declaration::<PanelLine>(),
        declaration::<Tone>(),
        declaration::<Picker>(),
        declaration::<PickerOption>(),
    ];
    let text = format!("{HEAD}{constants}{BY_OPERATION}{}", declarations.concat());
    assert_generated("plugin/src/protocol.ts", &text);
}
