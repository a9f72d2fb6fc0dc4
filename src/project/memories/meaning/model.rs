//! The model, in a build with the `semantic` feature.

use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use crate::error::Result;
use crate::model::memory::vector::Vector;
use crate::project::memories::meaning::obstacle::Obstacle;
use crate::search::Encoder;
use crate::search::semantic::model_files::ModelFiles;

static MODEL: OnceLock<Model> = OnceLock::new();
/// Held while it is loaded, so that there is never a second copy.
static LOADING: Mutex<()> = Mutex::new(());

pub struct Model(Encoder);

impl Model {
    /// Whether there is one, without loading it.
    pub fn check() -> Result<(), Obstacle> {
        if ModelFiles::of_this_user().is_ok_and(|files| files.are_installed()) {
            return Ok(());
        }
        Err(Obstacle { cause: "the model is not installed", ..Obstacle::NO_VECTORS })
    }

    pub fn install(source: Option<&Path>, report: impl FnMut(u64, u64)) -> Result<()> {
        ModelFiles::of_this_user()?.install(source, report)
    }

    pub fn verify() -> Result<()> {
        ModelFiles::of_this_user()?.verify()
    }

    /// Loaded at its first use. A failure is not kept, so that a running session gets the model once it is mended.
    pub fn shared() -> Result<&'static Self> {
        let _loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = MODEL.get() {
            return Ok(model);
        }
        let files = ModelFiles::of_this_user()?;
        let encoder = Encoder::load(&files.tokenizer()?, &files.weights()?)?;
        Ok(MODEL.get_or_init(|| Self(encoder)))
    }

    pub fn is_loaded() -> bool {
        MODEL.get().is_some()
    }

    /// A failure is left for a search to report.
    pub fn load_in_background() {
        if !Self::is_loaded() {
            thread::spawn(|| Self::shared().is_ok());
        }
    }

    pub fn embed(&self, text: &str) -> Result<Vector> {
        self.0.embed(text)
    }
}
