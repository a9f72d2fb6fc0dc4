#[derive(Clone, Copy, Debug, Default)]
pub enum View {
    #[default]
    Backlog,
}
impl View {
    pub const ALL: [View; 1] = [View::Backlog];
    pub fn name(self) -> &'static str {
        "backlog"
    }
}
pub struct Options {
    pub directory: std::path::PathBuf,
    pub actor: crate::model::audit::Actor,
    pub view: View,
    pub theme: Option<String>,
    pub demo: bool,
}
pub fn run(_: Options) -> crate::error::Result<std::process::ExitCode> {
    Err(crate::error::Error::new("the dashboard is not built yet"))
}
