//! Finds where a field's value stands in RON text.

use std::fmt;

use ron::value::RawValue;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// The names and indices of a path such as `rings[2].radius_m`.
pub(super) fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|segment| !segment.is_empty())
}

/// The part of `text` that holds the value at `path`, if the text is well formed and has one.
pub(super) fn value<'a>(text: &'a str, path: &str) -> Option<&'a str> {
    segments(path).try_fold(text, |text, segment| {
        let found = ron::Options::default().from_str_seed(text, Part(segment)).ok()??;
        Some(found.trim().get_ron())
    })
}

/// The part of `text` between the comments before and after its one value.
pub(super) fn whole(text: &str) -> Option<&str> {
    // A raw value may not end in a line comment that has no line feed.
    let closed = format!("{text}\n");
    let value = ron::from_str::<&RawValue>(&closed).ok()?.trim().get_ron();
    Some(&text[offset(&closed, value)..][..value.len()])
}

/// How many bytes of `text` come before `part`, which must be a slice of it.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The line and column, from 1, at which such a part begins.
pub(super) fn place(text: &str, part: &str) -> (usize, usize) {
    let before = &text[..offset(text, part)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// Picks one field of a struct, or one item of a list.
struct Part<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for Part<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a struct or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(name) = fields.next_key::<String>()? {
            if name == self.0 {
                found = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let items: Vec<_> =
            std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>()?;
        Ok(self.0.parse().ok().and_then(|index: usize| items.get(index).copied()))
    }
}
