//! Long text that is given as an argument, or piped in.

use std::io;

use crate::error::{Error, Result};
use crate::model::text;

/// The argument, or standard input where it is `-`.
pub(super) fn long_text(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    // Four bytes a character, and one more, so that text past the limit is still seen to be.
    let input = io::Read::take(io::stdin(), 4 * text::MAX_TEXT_CHARS as u64 + 4);
    io::read_to_string(input)
        .map_err(|error| Error::new(format!("cannot read standard input: {error}")).hint("pipe in UTF-8 text"))
}
