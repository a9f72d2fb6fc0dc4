//! Search by meaning: the model, its download, and ranking with its vectors.

#[cfg(feature = "semantic")]
mod bert;
#[cfg(feature = "semantic")]
mod download;
#[cfg(feature = "semantic")]
pub(super) mod encoder;
pub(super) mod meaning;
#[cfg(feature = "semantic")]
pub mod model_files;
