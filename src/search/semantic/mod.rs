//! Search by meaning: the model, its download, and ranking with its vectors.

#[cfg(feature = "semantic")]
pub mod bert;
#[cfg(feature = "semantic")]
pub mod download;
#[cfg(feature = "semantic")]
pub mod encoder;
pub mod meaning;
#[cfg(feature = "semantic")]
pub mod model_files;
