//! Changes one field in RON text, and leaves the rest as it was typed.

use super::locate;

/// `text` with `value` as the field at a dotted `path`. The text must be a well-formed document.
///
/// Every comment is kept. One that stood inside the old value goes before the new.
pub fn edited(text: &str, path: &str, value: &str) -> String {
    let Some(root) = locate::whole(text) else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return format!("{text}{gap}(\n    {},\n)\n", entry(path, value));
    };
    let splice = |part: &str, with: &str| {
        let start = locate::offset(text, part);
        [&text[..start], with, &text[start + part.len()..]].concat()
    };
    if let Some(old) = locate::value(text, path) {
        let line_break = line_break(text, old, 0);
        let kept: String = comments(old).map(|comment| [comment, &line_break].concat()).collect();
        return splice(old, &(kept + value));
    }

    let deepest = |(dot, _)| Some((locate::value(text, &path[..dot])?, &path[dot + 1..]));
    let (holder, rest) = path.rmatch_indices('.').find_map(deepest).unwrap_or((root, path));
    let (opening, inside) = holder.split_at(holder.find('(').map_or(0, |bracket| bracket + 1));
    let entry = entry(rest, value);
    let indented = line_break(text, holder, 4);
    splice(
        holder,
        &match inside.split_once('\n') {
            // What follows the bracket on its line stays there, unless it is a field.
            Some((end, others)) if end.trim().is_empty() || end.trim().starts_with("//") => {
                format!("{opening}{end}{indented}{entry},\n{others}")
            }
            _ if inside.trim() == ")" => format!("{opening}{entry})"),
            _ => format!("{opening}{entry}, {inside}"),
        },
    )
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
fn comments(mut rest: &str) -> impl Iterator<Item = &str> {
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
        assert_eq!(with("a.x"), text.replace("b: 1", "x: 9, b: 1"));
        assert_eq!(with("c.y.z"), text.replace("c: ()", "c: (y: (z: 9))"));
        assert_eq!(with("d"), text.replace("top\n", "top\n    d: 9,\n"));
        assert_eq!(edited("// empty", "a.b", "2"), "// empty\n(\n    a: (b: 2),\n)\n");
    }

    #[test]
    fn comments_inside_a_replaced_list_are_kept() {
        let text = "(\n  a: [\"x//y\\\"\", // first\n /* second */ \"z\"],\n)";
        assert_eq!(edited(text, "a", "[]"), "(\n  a: // first\n  /* second */\n  [],\n)");
    }
}
