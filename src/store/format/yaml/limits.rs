//! Refusing YAML that would take minutes or gigabytes to parse.

use std::cell::Cell;
use std::fmt;

use serde::de;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::error::Result;
use crate::store::format::yaml::malformed::Malformed;

const MAX_BYTES: usize = 8 << 20;
const MAX_VALUES: usize = 500_000;
/// The parser slows with the square of it.
const MAX_DEPTH: usize = 128;
/// So much text weighs as much as one more value.
const BYTES_PER_VALUE: usize = 64;

fn over(line: Option<usize>, limit: String) -> Malformed {
    Malformed { line, cause: format!("over the limit of {limit}") }
}

pub fn check(text: &str) -> Result<(), Malformed> {
    check_shape(text)?;
    check_aliases(text)
}

/// For a text that is parsed in parts, each of which has its shape checked.
pub fn check_size(text: &str) -> Result<(), Malformed> {
    // Each value needs one of these marks, and counting them is much quicker than judging them.
    let marks = || b"[{,:-?".iter().map(|&mark| memchr::memchr_iter(mark, text.as_bytes()).count()).sum::<usize>();
    if text.len() > MAX_BYTES || (text.len() > MAX_VALUES && marks() > MAX_VALUES) { check_shape(text) } else { Ok(()) }
}

/// Judges by punctuation alone, before the parser has allocated anything.
fn check_shape(text: &str) -> Result<(), Malformed> {
    if text.len() > MAX_BYTES {
        return Err(over(None, format!("{} MB for YAML", MAX_BYTES >> 20)));
    }
    let mut values = 0;
    let mut depth: usize = 0;
    let mut line = 1;
    let mut at_value = true;
    // The byte that ends the quote, comment or tag that is being passed over.
    let mut closer = None;
    for (&byte, &next) in text.as_bytes().iter().zip(text.as_bytes().iter().skip(1)) {
        // A quote that was misjudged must not hide the rest of the file, so each line starts afresh.
        if closer.is_some() && byte != b'\n' {
            if closer == Some(byte) {
                closer = None;
            }
            continue;
        }
        match byte {
            b'\n' => {
                line += 1;
                at_value = true;
                closer = None;
            }
            b' ' | b'\t' if next == b'#' => closer = Some(b'\n'),
            b' ' | b'\t' | b'\r' => {}
            b'"' | b'\'' if at_value => closer = Some(byte),
            b'[' | b'{' if at_value || depth > 0 => {
                depth += 1;
                values += 1;
                at_value = true;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' if depth > 0 => {
                values += 1;
                at_value = true;
            }
            b':' | b'-' | b'?' if next.is_ascii_whitespace() => {
                values += 1;
                at_value = true;
            }
            // What follows a tag or an anchor is still the value.
            b'!' | b'&' if at_value => closer = Some(b' '),
            _ => at_value = false,
        }
        if depth > MAX_DEPTH {
            return Err(over(Some(line), format!("{MAX_DEPTH} levels of nesting")));
        }
    }
    if values > MAX_VALUES { Err(over(None, format!("{MAX_VALUES} values"))) } else { Ok(()) }
}

/// A few aliases can stand for millions of values, so they are counted before any is copied.
fn check_aliases(text: &str) -> Result<(), Malformed> {
    let left = Cell::new(Some(MAX_VALUES));
    if text.contains('&') && text.contains('*') {
        // The parser's own cap on aliases may be reached first. Any other failure is for it to report.
        let counted = Counter(&left).deserialize(serde_yaml::Deserializer::from_str(text));
        if counted.is_err_and(|error| error.to_string().starts_with("repetition limit")) {
            left.set(None);
        }
    }
    match left.get() {
        Some(_) => Ok(()),
        None => Err(over(None, format!("{MAX_VALUES} values, once its aliases are expanded"))),
    }
}

/// How many values may still come, or nothing once there were too many.
#[derive(Clone, Copy)]
struct Counter<'a>(&'a Cell<Option<usize>>);

impl Counter<'_> {
    fn spend<E: de::Error>(self, values: usize) -> Result<(), E> {
        let left = self.0.get().and_then(|left| left.checked_sub(values));
        self.0.set(left);
        if left.is_some() { Ok(()) } else { Err(E::custom("too many values")) }
    }
}

impl<'de> DeserializeSeed<'de> for Counter<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.spend(1)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($($kind:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Counter<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    scalars!(visit_unit(), visit_none(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len() / BYTES_PER_VALUE)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        while pairs.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        let ((), content) = tagged.variant_seed(self)?;
        content.newtype_variant_seed(self)
    }
}
