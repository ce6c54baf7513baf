//! Writes a document as RON, with each field explained.

use serde_json::Value;

use super::schema::{Field, Kind};

/// The whole document. `changes` give text to write instead of the value at a path; the last wins.
pub(super) fn annotated(root: &Field, value: &Value, changes: &[(String, String)]) -> String {
    block(root, value, "", 0, changes) + "\n"
}

fn block(
    field: &Field,
    value: &Value,
    path: &str,
    depth: usize,
    changes: &[(String, String)],
) -> String {
    if let Some((_, text)) = changes.iter().rfind(|(changed, _)| changed == path) {
        return text.clone();
    }
    let indent = "    ".repeat(depth + 1);
    // In a list of structs, only the first is explained.
    if let (Kind::List { item, .. }, Value::Array(items)) = (&field.kind, value)
        && matches!(item.kind, Kind::Struct(_))
    {
        let line = |(i, value)| {
            let text = if i == 0 {
                block(item, value, &format!("{path}[0]"), depth + 1, changes)
            } else {
                inline(item, value)
            };
            format!("{indent}{text},\n")
        };
        return format!(
            "[\n{}{}]",
            items.iter().enumerate().map(line).collect::<String>(),
            &indent[4..]
        );
    }
    let Kind::Struct(fields) = &field.kind else {
        return inline(field, value);
    };
    let entry = |field: &Field| {
        let mut lines: Vec<_> = field.help.lines().map(str::to_owned).collect();
        if field.is_optional || !matches!(field.kind, Kind::Switch | Kind::Text) {
            let unit = field.unit.as_ref().map(|unit| format!("{unit}, ")).unwrap_or_default();
            lines.extend(field.accepted().map(|accepted| format!("[{unit}{accepted}]")));
        }
        let comment: String = lines.iter().map(|line| format!("{indent}// {line}\n")).collect();
        let path = field.path_in(path);
        let value = block(field, &value[&field.name], &path, depth + 1, changes);
        format!("{comment}{indent}{}: {value},\n", field.name)
    };
    format!("(\n{}{})", fields.iter().map(entry).collect::<String>(), &indent[4..])
}

pub(super) fn brief(field: &Field, value: &Value) -> String {
    match (&field.kind, value) {
        (Kind::List { item, .. }, Value::Array(items)) if matches!(item.kind, Kind::Struct(_)) => {
            let line =
                |value| format!("    {},\n", differences(item, value, &item.default_value()));
            format!("[\n{}]", items.iter().map(line).collect::<String>())
        }
        _ => inline(field, value),
    }
}

/// A struct on one line, with its text and those other fields that are not as in `usual`.
fn differences(field: &Field, value: &Value, usual: &Value) -> String {
    let Kind::Struct(fields) = &field.kind else { return inline(field, value) };
    let entry = |field: &Field| {
        let (value, usual) = (&value[&field.name], &usual[&field.name]);
        (value != usual || matches!(field.kind, Kind::Text))
            .then(|| format!("{}: {}", field.name, differences(field, value, usual)))
    };
    format!("({})", fields.iter().filter_map(entry).collect::<Vec<_>>().join(", "))
}

/// A value on one line.
pub(super) fn inline(field: &Field, value: &Value) -> String {
    match (&field.kind, value) {
        (_, Value::Null) if field.is_optional => "None".into(),
        (Kind::Struct(fields), _) => {
            let entry =
                |field: &Field| format!("{}: {}", field.name, inline(field, &value[&field.name]));
            format!("({})", fields.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        (Kind::List { item, fixed, .. }, Value::Array(items)) => {
            let items =
                items.iter().map(|value| inline(item, value)).collect::<Vec<_>>().join(", ");
            if *fixed { format!("({items})") } else { format!("[{items}]") }
        }
        (Kind::Number { whole: false, .. }, Value::Number(_) | Value::Null) => {
            format!("{:?}", value.as_f64().unwrap_or(f64::NAN) as f32)
        }
        (Kind::Choice(_), Value::String(choice)) => choice.clone(),
        (_, Value::String(text)) => ron::to_string(text).expect("any text can be written as RON"),
        _ => value.to_string(),
    }
}
