//! A document's fields, as its JSON schema describes them.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;

use super::{Refusal, unknown};

/// One field of a document, or the whole of one: all that checks, printouts and panels know of it.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in the struct that holds it.
    pub name: String,
    /// Its doc comment.
    pub help: String,
    /// What it is measured in.
    pub unit: Option<String>,
    /// What it holds.
    pub kind: Kind,
    /// Whether it may be `None`. A number with a fraction may not, as JSON shows NaN the same way.
    pub is_optional: bool,
    /// If it is a list of points to be shown as a curve, how far the first of their numbers usually goes.
    pub curve_span: Option<f64>,
    /// What it is when it is left out of its struct.
    default: Value,
}

/// What a field holds.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Other fields.
    Struct(Vec<Field>),
    /// Items of one kind.
    List {
        /// What each is.
        item: Box<Field>,
        /// The fewest.
        min: u64,
        /// The most.
        max: u64,
        /// Whether it is an array, which RON writes in round brackets.
        fixed: bool,
    },
    /// A number in a range.
    Number {
        /// Whether it is written without a point.
        whole: bool,
        /// Which numbers of the range it may be.
        steps: Steps,
        /// The least.
        min: f64,
        /// The greatest.
        max: f64,
    },
    /// One of these names.
    Choice(Vec<String>),
    /// True or false.
    Switch,
    /// Any text.
    Text,
}

/// Which numbers of its range a field may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steps {
    /// All.
    Any,
    /// Multiples of this. A field asks for that with `extend("every" = 128)`.
    Every(u64),
    /// Powers of two. A field asks for that with `extend("doubling" = true)`.
    Doubling,
}

/// A document as the values that its [`Field`]s describe.
pub fn value_of(document: &impl Serialize) -> Value {
    serde_json::to_value(document).expect("documents hold only plain data")
}

/// The part of such values at a dotted path, or null.
pub fn at<'a>(values: &'a Value, path: &str) -> &'a Value {
    let part = |value: &'a Value, segment: &str| {
        segment.parse().map_or(&value[segment], |i: usize| &value[i])
    };
    super::locate::segments(path).fold(values, part)
}

impl Field {
    /// The description of a whole document.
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
                    let steps = match schema["every"].as_u64() {
                        _ if schema["doubling"] == true => Steps::Doubling,
                        every => every.map_or(Steps::Any, Steps::Every),
                    };
                    let (whole, min, max) = (kind == "integer", bound("minimum"), bound("maximum"));
                    Kind::Number { whole, steps, min, max }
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
            curve_span: schema["curve"].as_f64(),
            default: schema["default"].clone(),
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
    pub(super) fn whole_numbers(&self, path: &str) -> Vec<String> {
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
    pub(crate) fn accepted(&self) -> Option<String> {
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
            &Kind::Number { whole, steps, min, max } => {
                let sort = match steps {
                    Steps::Any => if whole { "a whole number " } else { "" }.into(),
                    Steps::Every(step) => format!("a multiple of {step} "),
                    Steps::Doubling => "a power of two ".into(),
                };
                format!("{sort}from {} to {}", min as f32, max as f32)
            }
            Kind::Choice(choices) => format!("one of {}, without quotes", choices.join(", ")),
            Kind::Switch => "true or false".into(),
            Kind::Text => "text in double quotes, with / in paths or each \\ doubled".into(),
        };
        Some(if self.is_optional { accepted + ", or None" } else { accepted })
    }

    /// One of its values as RON, on one line.
    pub fn ron(&self, value: &Value) -> String {
        super::print::inline(self, value)
    }

    /// The same for a file that people read: a list of structs has a line for each, with only the
    /// fields that differ from their defaults.
    pub fn brief_ron(&self, value: &Value) -> String {
        super::print::brief(self, value)
    }

    /// What it is when it is left out. A struct has each of its fields' defaults.
    pub fn default_value(&self) -> Value {
        match &self.kind {
            Kind::Struct(fields) if self.default.is_null() => {
                fields.iter().map(|field| (&*field.name, field.default_value())).collect()
            }
            _ => self.default.clone(),
        }
    }

    pub(super) fn check(&self, value: &Value, path: &str) -> Result<(), Refusal> {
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
            Kind::Number { steps, min, max, .. } => value.as_f64().is_some_and(|x| {
                let is_on_a_step = match *steps {
                    Steps::Any => true,
                    Steps::Every(step) => x % step as f64 == 0.0,
                    Steps::Doubling => x.fract() == 0.0 && (x as u64).is_power_of_two(),
                };
                is_on_a_step && (*min as f32..=*max as f32).contains(&(x as f32))
            }),
            Kind::Choice(_) | Kind::Switch | Kind::Text => true,
        };
        let shown = if value.is_null() { "not a finite number".into() } else { self.ron(value) };
        Refusal::unless(holds, path, shown, self.accepted().unwrap_or_default())
    }
}
