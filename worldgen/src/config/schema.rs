//! A document's fields, as its JSON schema describes them.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;

use super::{Refusal, unknown};

pub(super) struct Field {
    pub name: String,
    pub help: String,
    pub unit: Option<String>,
    pub kind: Kind,
    /// Whether it may be `None`. Only whole numbers and switches may, as JSON shows NaN the same way.
    pub is_optional: bool,
}

pub(super) enum Kind {
    Struct(Vec<Field>),
    /// With `fixed`, an array, which RON writes in round brackets.
    List {
        item: Box<Field>,
        min: u64,
        max: u64,
        fixed: bool,
    },
    Number {
        whole: bool,
        min: f64,
        max: f64,
    },
    Choice(Vec<String>),
    Switch,
    Text,
}

pub(super) fn value_of(document: &impl Serialize) -> Value {
    serde_json::to_value(document).expect("documents hold only plain data")
}

impl Field {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        Self::from_schema("", settings.into_generator().into_root_schema_for::<T>().as_value())
    }

    fn from_schema(name: &str, schema: &Value) -> Self {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let kind = if let Some(fields) = schema["properties"].as_object() {
            Kind::Struct(
                fields.iter().map(|(name, field)| Self::from_schema(name, field)).collect(),
            )
        } else if let Some(choices) = schema["oneOf"].as_array() {
            Kind::Choice(choices.iter().filter_map(|choice| text(&choice["const"])).collect())
        } else {
            match schema["type"].as_str().or(schema["type"][0].as_str()) {
                Some("array") => {
                    let min = schema["minItems"].as_u64().unwrap_or(0);
                    let max =
                        schema["maxItems"].as_u64().expect("each list states its longest length");
                    let item = Box::new(Self::from_schema("", &schema["items"]));
                    Kind::List { item, min, max, fixed: min == max }
                }
                Some(kind @ ("number" | "integer")) => {
                    let bound = |key| schema[key].as_f64().expect("each number states its range");
                    Kind::Number {
                        whole: kind == "integer",
                        min: bound("minimum"),
                        max: bound("maximum"),
                    }
                }
                Some("boolean") => Kind::Switch,
                _ => Kind::Text,
            }
        };
        let help = text(&schema["description"]).unwrap_or_default();
        Self {
            name: name.into(),
            help,
            unit: text(&schema["unit"]),
            kind,
            is_optional: schema["type"].is_array(),
        }
    }

    /// The field at a path such as `erosion.steps` or `lod_distances_m[2]`.
    pub fn find(&self, path: &str) -> Result<&Self, String> {
        super::locate::segments(path).try_fold(self, |field, segment| match &field.kind {
            Kind::List { item, .. } if segment.parse::<usize>().is_ok() => Ok(&**item),
            Kind::Struct(fields) => {
                fields.iter().find(|field| field.name == segment).ok_or_else(|| {
                    match fields.iter().find(|inner| inner.find(segment).is_ok()) {
                        Some(inner) => format!(
                            "there is no field `{segment}` here; did you mean `{}.{segment}`?",
                            inner.name
                        ),
                        None => unknown(
                            "field",
                            segment,
                            &fields.iter().map(|field| &*field.name).collect::<Vec<_>>(),
                        ),
                    }
                })
            }
            _ => Err(format!("`{}` has no part `{segment}`", field.name)),
        })
    }

    /// The path of each whole number in it, outside lists.
    pub fn whole_numbers(&self, path: &str) -> Vec<String> {
        match &self.kind {
            Kind::Struct(fields) => {
                fields.iter().flat_map(|field| field.whole_numbers(&field.path_in(path))).collect()
            }
            Kind::Number { whole: true, .. } => vec![path.into()],
            _ => Vec::new(),
        }
    }

    /// Its path, given that of the struct which holds it.
    pub fn path_in(&self, parent: &str) -> String {
        if parent.is_empty() { self.name.clone() } else { format!("{parent}.{}", self.name) }
    }

    /// What the field accepts, as the end of a sentence that begins "it must be".
    pub fn accepted(&self) -> Option<String> {
        let accepted = match &self.kind {
            Kind::Struct(_) => return None,
            Kind::List { item, min, max, fixed } => {
                let each = item.accepted().map(|each| format!(", each {each}")).unwrap_or_default();
                if *fixed {
                    format!("{max} values in round brackets{each}")
                } else {
                    format!("{min} to {max} values in square brackets{each}")
                }
            }
            Kind::Number { whole: true, min, max } => format!("a whole number from {min} to {max}"),
            Kind::Number { min, max, .. } => format!("from {} to {}", *min as f32, *max as f32),
            Kind::Choice(choices) => format!("one of {}, without quotes", choices.join(", ")),
            Kind::Switch => "true or false".into(),
            Kind::Text => "text in double quotes".into(),
        };
        Some(if self.is_optional { accepted + ", or None" } else { accepted })
    }

    pub fn check(&self, value: &Value, path: &str) -> Result<(), Refusal> {
        let holds = match &self.kind {
            _ if self.is_optional && value.is_null() => true,
            Kind::Struct(fields) => {
                let check = |field: &Self| field.check(&value[&field.name], &field.path_in(path));
                return fields.iter().try_for_each(check);
            }
            Kind::List { item, min, max, .. } => {
                let items = value.as_array().map_or(&[][..], Vec::as_slice);
                for (i, value) in items.iter().enumerate() {
                    item.check(value, &format!("{path}[{i}]"))?;
                }
                (*min..=*max).contains(&(items.len() as u64))
            }
            // Bounds are compared as `f32`, which the fields are. JSON has NaN and infinity as null.
            Kind::Number { min, max, .. } => {
                value.as_f64().is_some_and(|x| (*min as f32..=*max as f32).contains(&(x as f32)))
            }
            Kind::Choice(_) | Kind::Switch | Kind::Text => true,
        };
        let shown = if value.is_null() {
            "not a finite number".into()
        } else {
            super::print::inline(self, value)
        };
        Refusal::unless(holds, path, shown, self.accepted().unwrap_or_default())
    }
}
