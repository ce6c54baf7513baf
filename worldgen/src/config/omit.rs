//! Takes a field out of RON text, so that it follows its default again.

use super::{edit::comments, locate};

/// `text` without the field at a dotted `path`, and without any struct that this leaves empty.
///
/// None if it has no such field, or if a comment would go with it.
pub fn omitted(text: &str, path: &str) -> Option<String> {
    let value = locate::value(text, path)?;
    let (holder, name) = path.rsplit_once('.').unwrap_or(("", path));
    let start = locate::offset(text, value);
    let (before, after) = (&text[..start], &text[start + value.len()..]);
    if comments(value).next().is_some() {
        return None;
    }
    let before = before.trim_end().strip_suffix(':')?.trim_end().strip_suffix(name)?;
    let after = after.trim_start().strip_prefix(',').unwrap_or(after).trim_start_matches(' ');

    let code = before.trim_end_matches([' ', '\t']);
    let shorter = match after.strip_prefix('\n') {
        Some(below) if code.ends_with('\n') => [code, below].concat(),
        Some(_) => [code, after].concat(),
        None if after.starts_with(')') => [code.trim_end_matches(','), after].concat(),
        None => [before, after].concat(),
    };
    let is_emptied = before.trim_end().ends_with('(') && after.trim_start().starts_with(')');
    let without_holder = (is_emptied && !holder.is_empty()).then(|| omitted(&shorter, holder));
    without_holder.flatten().or(Some(shorter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_goes_with_its_comma_its_line_and_an_emptied_struct_and_comments_stay() {
        let text = "(\n    a: (b: 1, c: 2),\n    d: (e: (f: 3)),\n    g: 4, // four\n    h: [5, /* or */ 6],\n)";
        let cases = [
            ("a.b", "b: 1, "),
            ("a.c", ", c: 2"),
            ("d.e.f", "    d: (e: (f: 3)),\n"),
            ("g", "g: 4, "),
        ];
        for (path, gone) in cases {
            assert_eq!(omitted(text, path), Some(text.replace(gone, "")), "{path}");
        }
        assert_eq!([omitted(text, "h"), omitted(text, "a.z")], [None, None]);
    }
}
