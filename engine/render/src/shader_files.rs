//! Shaders read from a folder, in place of those that are built in.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use talweg_shaders::Shader;
use talweg_worldgen::config::{ConfigError, MAX_FILE_BYTES, read_text};
use wgpu::naga;

/// The text of each shader by its name. The default has none, and so gives the built-in ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShaderFiles(Arc<BTreeMap<&'static str, String>>);

impl ShaderFiles {
    /// Reads and validates every shader from a folder like the shader crate's `wgsl`.
    pub fn read(folder: &Path) -> Result<Self, ConfigError> {
        let read = |shader: &Shader| Ok((shader.name, assemble(shader, folder)?));
        Ok(Self(Arc::new(
            talweg_shaders::ALL.iter().map(read).collect::<Result<_, ConfigError>>()?,
        )))
    }

    pub(crate) fn source(&self, shader: Shader) -> &str {
        self.0.get(shader.name).map_or(shader.source, String::as_str)
    }
}

fn assemble(shader: &Shader, folder: &Path) -> Result<String, ConfigError> {
    let (mut source, mut starts) = (String::new(), Vec::new());
    for part in shader.parts {
        let path = folder.join(part).with_extension("wgsl");
        starts.push((source.lines().count(), path.display().to_string()));
        source += read_text(&path, MAX_FILE_BYTES)?.trim_end();
        source.push('\n');
    }
    let fault = |place: Option<naga::SourceLocation>, cause: String| {
        let (line, column) = place
            .map_or((usize::MAX, 0), |it| (it.line_number as usize, it.line_position as usize));
        let (before, name) =
            starts.iter().rfind(|(before, _)| *before < line).cloned().unwrap_or_default();
        ConfigError { name, place: place.map(|_| (line - before, column)), cause }
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| fault(error.location(&source), error.message().into()))?;
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::empty(),
    );
    validator.validate(&module).map_err(|error| {
        let causes =
            std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |it| {
                it.source()
            });
        let place = error.spans().last().map(|(span, _)| span.location(&source));
        fault(place, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    })?;
    Ok(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_placed_in_its_own_file() {
        let folder = tempfile::tempdir().unwrap();
        let shader = Shader { name: "b", parts: &["a", "b"], source: "" };
        std::fs::write(folder.path().join("a.wgsl"), "const A = 1;\r\nconst B = 2;").unwrap();
        let with = |text| {
            std::fs::write(folder.path().join("b.wgsl"), text).unwrap();
            assemble(&shader, folder.path()).map_err(|error| error.to_string())
        };
        assert_eq!(with("const C = A;").unwrap(), "const A = 1;\nconst B = 2;\nconst C = A;\n");
        assert!(
            with("\nconst C = D;").unwrap_err().contains("b.wgsl:2:11: no definition in scope")
        );
        assert!(with("fn f() -> f32 {\n\n  return true;\n}").unwrap_err().contains("b.wgsl:3:"));
    }
}
