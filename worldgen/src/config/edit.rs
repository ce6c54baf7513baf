//! Changes one field in RON text, and leaves the rest as it was typed.

use super::locate;

/// `text` with `value` as the field at a dotted `path`. The text must be a well-formed document.
///
/// Every comment is kept. One that stood inside the old value goes before the new.
pub fn edited(text: &str, path: &str, value: &str) -> String {
    let indented = |line_break: &str| value.replace('\n', line_break);
    let Some(root) = locate::whole(text) else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return format!("{text}{gap}(\n    {},\n)\n", entry(path, &indented("\n    ")));
    };
    let splice = |part: &str, with: &str| {
        let start = locate::offset(text, part);
        [&text[..start], with, &text[start + part.len()..]].concat()
    };
    if let Some(old) = locate::value(text, path) {
        let line_break = line_break(text, old, 0);
        let kept: String = comments(old).map(|comment| [comment, &line_break].concat()).collect();
        return splice(old, &(kept + &indented(&line_break)));
    }

    let deepest = |(dot, _)| Some((locate::value(text, &path[..dot])?, &path[dot + 1..]));
    let (holder, rest) = path.rmatch_indices('.').find_map(deepest).unwrap_or((root, path));
    let line_break = line_break(text, holder, 4);
    splice(holder, &appended(holder, &entry(rest, &indented(&line_break)), &line_break))
}

/// A struct with one more field at its end, on a line of its own if the closing bracket has one.
fn appended(holder: &str, entry: &str, line_break: &str) -> String {
    let open = holder.strip_suffix(')').unwrap_or(holder);
    let without = |code, comment: &str| {
        str::strip_suffix(code, comment.trim_end()).map_or(code, str::trim_end)
    };
    let code = comments(open).collect::<Vec<_>>().into_iter().rfold(open.trim_end(), without);
    let (remarks, closing) = open[code.len()..].split_at(open.trim_end().len() - code.len());
    let comma = if code.ends_with([',', '(']) { "" } else { "," };
    match closing.contains('\n') {
        true => format!("{code}{comma}{remarks}{line_break}{entry},{closing})"),
        false if code.ends_with('(') => format!("{code}{entry}{remarks}{closing})"),
        false => format!("{code}{comma} {entry}{remarks}{closing})"),
    }
}

/// Whether well-formed text gives a value for the field at a path.
pub fn has(text: &str, path: &str) -> bool {
    locate::value(text, path).is_some()
}

/// A field as RON, inside a struct for each part of its path but the last.
fn entry(path: &str, value: &str) -> String {
    match path.split_once('.') {
        Some((outer, rest)) => format!("{outer}: ({})", entry(rest, value)),
        None => format!("{path}: {value}"),
    }
}

/// A new line, indented by `more` than the one on which `part` begins.
fn line_break(text: &str, part: &str, more: usize) -> String {
    let line = text[..locate::offset(text, part)].rsplit('\n').next().unwrap_or_default();
    format!("\n{}{}", &line[..line.len() - line.trim_start().len()], " ".repeat(more))
}

/// The comments in a well-formed value.
pub(super) fn comments(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find(['"', '/'])?..];
            let length = if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if rest.starts_with("/*") {
                rest.find("*/").map_or(rest.len(), |end| end + 2)
            } else {
                let mut is_escaped = true;
                1 + rest.find(|letter| {
                    let was_escaped = is_escaped;
                    is_escaped = letter == '\\' && !was_escaped;
                    letter == '"' && !was_escaped
                })?
            };
            let token;
            (token, rest) = rest.split_at(length);
            if token.starts_with('/') {
                return Some(token);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_replaced_or_added_and_nothing_else_moves() {
        let text = "// mine (really)\n( // top\n    a: (b: 1), // one\n    c: (),\n)\n// end";
        let with = |path| edited(text, path, "9");
        assert_eq!(with("a.b"), text.replace("b: 1", "b: 9"));
        assert_eq!(with("a.x"), text.replace("b: 1", "b: 1, x: 9"));
        assert_eq!(with("c.y.z"), text.replace("c: ()", "c: (y: (z: 9))"));
        assert_eq!(with("d"), text.replace("(),\n", "(),\n    d: 9,\n"));
        assert_eq!(edited("(\n  a: 1 // one\n)", "b", "2"), "(\n  a: 1, // one\n    b: 2,\n)");
        assert_eq!(edited("// empty", "a.b", "2"), "// empty\n(\n    a: (b: 2),\n)\n");
    }

    #[test]
    fn comments_inside_a_replaced_list_are_kept() {
        let text = "(\n  a: [\"x//y\\\"\", // first\n /* second */ \"z\"],\n)";
        assert_eq!(edited(text, "a", "[]"), "(\n  a: // first\n  /* second */\n  [],\n)");
    }
}
