//! RON files that people edit: presets, palettes and settings.
//!
//! A field is described once, where it is declared. Its doc comment, `unit` and `range` go into a
//! schema, from which come the checks, the error messages and the annotated printout.

mod edit;
mod file;
mod locate;
mod omit;
mod print;
mod schema;

use std::{fmt, path::Path};

use ron::extensions::Extensions;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub use edit::{edited, has};
pub(crate) use file::read_bytes;
pub use file::read_text;
pub use omit::omitted;
pub use schema::{Field, Kind, Steps, at, value_of};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// A struct that is kept as a RON file. Fields left out take their defaults.
pub trait Document: Serialize + DeserializeOwned + JsonSchema {
    /// Checks what the ranges of single fields cannot say. Those are known to hold.
    fn check_together(&self) -> Result<(), Refusal> {
        Ok(())
    }

    /// Checks every field.
    fn check(&self) -> Result<(), Refusal> {
        Field::of::<Self>().check(&schema::value_of(self), "")?;
        self.check_together()
    }

    /// Makes the paths in it that are relative start from the folder of its own file.
    fn anchor(&mut self, _folder: &Path) {}

    /// Reads and checks a file.
    fn read(path: &Path) -> Result<Self, ConfigError> {
        let (name, text) = (path.display().to_string(), read_text(path, MAX_FILE_BYTES)?);
        Self::parse_in(&name, &text, path.parent().unwrap_or(Path::new("")))
    }

    /// Parses and checks RON text. Errors call it `name`.
    fn parse(name: &str, text: &str) -> Result<Self, ConfigError> {
        Self::parse_in(name, text, Path::new(""))
    }

    /// The same for the text of a file in `folder`.
    fn parse_in(name: &str, text: &str, folder: &Path) -> Result<Self, ConfigError> {
        let mut document: Self = parse_fields(name, text)?;
        document.check_together().map_err(|refusal| refused(name, text, &refusal))?;
        document.anchor(folder);
        Ok(document)
    }

    /// A copy with fields replaced, each given as its dotted path and its value in RON.
    ///
    /// The copy is checked after the last, so fields that depend on each other can change together.
    fn with(&self, name: &str, changes: &[(String, String)]) -> Result<Self, ConfigError> {
        let root = Field::of::<Self>();
        if let Some(unknown) = changes.iter().find_map(|(path, _)| root.find(path).err()) {
            return Err(ConfigError::new(name, unknown));
        }
        let text = print::annotated(&root, &schema::value_of(self), changes);
        Self::parse(name, &text).map_err(|error| ConfigError { place: None, ..error })
    }

    /// Every field as RON, under a comment with its meaning, unit and range.
    fn annotated(&self) -> String {
        print::annotated(&Field::of::<Self>(), &schema::value_of(self), &[])
    }
}

/// Makes a name that is a file's lead from `folder`. Those of built-in things have no dot.
pub(crate) fn anchor_path(name: &mut String, folder: &Path) {
    if crate::Preset::is_path(name) {
        let path = folder.join(&name);
        // A save opens a model's file again, and may do so from any folder.
        let whole = std::path::absolute(&path).ok().filter(|_| crate::model::Source::is_file(name));
        *name = whole.unwrap_or(path).to_string_lossy().into();
    }
}

/// A field with a value that is not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} is {value}; it must be {accepted}")]
pub struct Refusal {
    /// The field's dotted path.
    pub field: String,
    /// The value, as text.
    pub value: String,
    /// What would be accepted.
    pub accepted: String,
}

impl Refusal {
    /// The same, as a field of the struct at `path`.
    #[must_use]
    pub fn inside(self, path: &str) -> Self {
        Self { field: format!("{path}.{}", self.field), ..self }
    }

    /// Refuses a band whose ends are the wrong way round.
    pub(crate) fn unless_rising(field: &str, [low, high]: [f32; 2]) -> Result<(), Self> {
        Self::unless(
            low <= high,
            field,
            format_args!("({low}, {high})"),
            "the lower value and then the higher",
        )
    }

    /// Refuses `value` for `field` unless `holds`.
    pub fn unless(
        holds: bool,
        field: &str,
        value: impl fmt::Display,
        accepted: impl fmt::Display,
    ) -> Result<(), Self> {
        if holds {
            return Ok(());
        }
        Err(Self { field: field.into(), value: value.to_string(), accepted: accepted.to_string() })
    }
}

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    /// The file or flag. Text that has neither is spoken of with no place.
    pub name: String,
    /// The line and column, from 1.
    pub place: Option<(usize, usize)>,
    /// The cause, and what is accepted.
    pub cause: String,
}

impl ConfigError {
    /// A fault of a whole file.
    pub fn new(name: &str, cause: impl Into<String>) -> Self {
        Self { name: name.into(), place: None, cause: cause.into() }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            _ if self.name.is_empty() => write!(f, "{}", self.cause),
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.name, self.cause),
            None => write!(f, "{}: {}", self.name, self.cause),
        }
    }
}

impl std::error::Error for ConfigError {}

/// Parses a document, and checks each field alone.
pub(crate) fn parse_fields<T: Document>(name: &str, text: &str) -> Result<T, ConfigError> {
    let document: T = deserialize(name, text)?;
    let checked = Field::of::<T>().check(&value_of(&document), "");
    checked.map(|()| document).map_err(|refusal| refused(name, text, &refusal))
}

/// `own`, which was parsed from `text`, with the fields that the text leaves out taken from `base`.
pub(crate) fn over<T: Document>(own: &T, text: &str, base: &T) -> T {
    fn lay(own: Value, text: &str, below: &mut Value) {
        let Value::Object(fields) = own else { return *below = own };
        for (name, own) in fields {
            locate::value(text, &name)
                .into_iter()
                .for_each(|text| lay(own.clone(), text, &mut below[&name]));
        }
    }
    let mut values = value_of(base);
    lay(value_of(own), text, &mut values);
    serde_json::from_value(values).expect("both are documents whose fields were checked")
}

fn deserialize<T: Document>(name: &str, text: &str) -> Result<T, ConfigError> {
    let at_span = |error: ron::error::SpannedError| {
        let cause = match &error.code {
            ron::Error::NoSuchStructField { expected, found, .. } => {
                unknown("field", found, expected)
            }
            ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                unknown("choice", found, expected)
            }
            ron::Error::SuggestRawIdentifier(found) if found.parse::<f64>().is_ok() => {
                format!(
                    "a field's name should stand where `{found}` does; decimals are written with a point"
                )
            }
            other => other.to_string(),
        };
        ConfigError {
            name: name.into(),
            place: Some((error.span.start.line, error.span.start.col)),
            cause,
        }
    };
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let mut parser = ron::Deserializer::from_str_with_options(text, &options).map_err(at_span)?;
    if parser.end().is_ok() {
        // A file of nothing but comments leaves every field out.
        return deserialize(name, "()");
    }
    let error = match serde_path_to_error::deserialize(&mut parser) {
        Ok(document) => {
            return parser.end().map(|()| document).map_err(|e| at_span(parser.span_error(e)));
        }
        Err(error) => error,
    };

    // A well-formed value of the wrong kind reads better as a refusal than as a parser's complaint.
    let root = Field::of::<T>();
    // A whole number is read up to its point, and the fault then laid on the struct round it.
    let has_point = |path: &String| {
        locate::value(text, path)
            .is_some_and(|value| value.parse::<f64>().is_ok() && value.contains(['.', 'e']))
    };
    let field = root
        .whole_numbers("")
        .into_iter()
        .find(has_point)
        .unwrap_or_else(|| error.path().to_string());
    let accepted = root.find(&field).ok().and_then(|field| field.accepted());
    Err(match (accepted, locate::value(text, &field)) {
        (Some(accepted), Some(value)) => {
            refused(name, text, &Refusal { field, value: value.into(), accepted })
        }
        (accepted, _) => {
            let mut error = at_span(parser.span_error(error.into_inner()));
            error.cause.extend(accepted.map(|accepted| format!("; {field} must be {accepted}")));
            error
        }
    })
}

/// Places a refusal at its value in the text, and quotes that value as it was typed.
pub(crate) fn refused(name: &str, text: &str, refusal: &Refusal) -> ConfigError {
    let Some(value) = locate::value(text, &refusal.field) else {
        return ConfigError::new(name, refusal.to_string());
    };
    let cause = Refusal { value: value.into(), ..refusal.clone() }.to_string();
    ConfigError { name: name.into(), place: Some(locate::place(text, value)), cause }
}

/// The name that was probably meant.
pub(crate) fn meant<'a>(found: &str, known: &[&'a str]) -> Option<&'a str> {
    let likeness = |name: &&str| strsim::jaro_winkler(&found.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.filter(|name| likeness(name) > 0.8)
}

/// Says that a name is unknown, with the one that was probably meant or else all that exist.
pub(crate) fn unknown(kind: &str, found: &str, known: &[&str]) -> String {
    match meant(found, known) {
        Some(name) => format!("there is no {kind} `{found}`; did you mean `{name}`?"),
        None => format!("there is no {kind} `{found}`; there are: {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests;
