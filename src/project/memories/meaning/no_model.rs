//! Stands in for `model.rs` in a build without the `semantic` feature.

use std::path::Path;

use crate::error::{Error, Result};
use crate::model::memory::vector::Vector;
use crate::project::memories::meaning::obstacle::Obstacle;

const NOT_BUILT: Obstacle =
    Obstacle { cause: "this build cannot run the model", remedy: "install Meridian with `--features semantic`" };

pub enum Model {}

impl Model {
    pub fn check() -> Result<(), Obstacle> {
        Err(NOT_BUILT)
    }

    pub fn install(_: Option<&Path>, _: impl FnMut(u64, u64)) -> Result<()> {
        Err(not_built())
    }

    pub fn verify() -> Result<()> {
        Err(not_built())
    }

    pub fn shared() -> Result<&'static Self> {
        Err(not_built())
    }

    pub fn is_loaded() -> bool {
        false
    }

    pub fn load_in_background() {}

    pub fn embed(&self, _: &str) -> Result<Vector> {
        match *self {}
    }
}

fn not_built() -> Error {
    Error::new(NOT_BUILT.cause).hint(NOT_BUILT.remedy)
}
