//! Standard output, progress bars and files.

use std::{
    io::{BufWriter, ErrorKind, Write},
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use talweg_worldgen::Grid;

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("standard output")
        }
        _ => Ok(()),
    }
}

/// Prints results as one JSON object, or as a table with a row for each value.
pub fn report(results: &Value, json: bool) -> Result<()> {
    if json {
        return print(&format!("{results}\n"));
    }
    let rows_of = |value: &Value| {
        let mut rows = Vec::new();
        flatten("", value, &mut rows);
        rows
    };
    // The runs of a sweep stand side by side.
    let mut rest = results.clone();
    let runs = rest.as_object_mut().and_then(|fields| fields.shift_remove("runs"));
    let runs: Vec<_> = runs.iter().filter_map(Value::as_array).flatten().map(rows_of).collect();
    let across = |(row, (name, _)): (usize, &(String, String))| {
        (
            name.clone(),
            runs.iter()
                .filter_map(|run| run.get(row))
                .map(|(_, value)| format!("{value:14} "))
                .collect::<String>(),
        )
    };
    let rows: Vec<_> =
        runs.iter().take(1).flatten().enumerate().map(across).chain(rows_of(&rest)).collect();
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    print(
        &rows
            .iter()
            .map(|(name, value)| format!("{name:width$}  {}\n", value.trim_end()))
            .collect::<String>(),
    )
}

fn flatten(path: &str, value: &Value, rows: &mut Vec<(String, String)>) {
    let mut nested =
        |name: &str, value| flatten(format!("{path}.{name}").trim_start_matches('.'), value, rows);
    match value {
        Value::Object(fields) => fields.iter().for_each(|(name, value)| nested(name, value)),
        Value::Array(items) if items.iter().all(is_flat_object) && !items.is_empty() => {
            let row = |item: &Value| {
                item.as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, value)| format!("{name} {}", cell(value)))
                    .collect::<Vec<_>>()
                    .join("; ")
            };
            rows.extend(items.iter().map(|item| (path.into(), row(item))));
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().enumerate().for_each(|(index, item)| nested(&index.to_string(), item));
        }
        _ => rows.push((path.into(), cell(value))),
    }
}

fn is_flat_object(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| !fields.values().any(Value::is_object))
}

fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => {
            let text = format!("{:.3}", number.as_f64().unwrap_or_default());
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => value.to_string(),
    }
}

/// A bar of `steps` on standard error, shown only on a terminal and cleared when dropped.
pub fn bar(label: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:40} {percent:>3} %")
        .expect("the template is well formed");
    ProgressBar::new(steps).with_style(style).with_message(label)
}

/// Does `work` while a bar shows its `share`.
pub fn watch<T>(
    label: &'static str,
    share: impl Fn() -> f32 + Send,
    work: impl FnOnce() -> T,
) -> T {
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = bar(label, 1000);
            while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((share() * 1000.0) as u64);
            }
        });
        work()
    })
}

/// Refuses a path that cannot become a file, so that no work is done for nothing.
pub fn check_target(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "{}: is a folder; give the name of a file", path.display());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(
        folder.is_dir(),
        "{}: cannot be written: there is no folder {}",
        path.display(),
        folder.display()
    );
    Ok(())
}

/// Writes a file whole or not at all.
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut AtomicWriteFile>) -> Result<()>,
) -> Result<()> {
    let attempt = || {
        let mut file = AtomicWriteFile::open(path)?;
        let mut buffered = BufWriter::new(&mut file);
        write(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        anyhow::Ok(file.commit()?)
    };
    attempt().with_context(|| format!("{}: cannot be written", path.display()))
}

/// The first three channels of each pixel, as a picture.
pub fn picture_of<const N: usize>(pixels: &Grid<[u8; N]>) -> image::RgbImage {
    let rgb = |x, y| image::Rgb(std::array::from_fn(|i| pixels[(x as usize, y as usize)][i]));
    image::RgbImage::from_fn(pixels.width() as u32, pixels.height() as u32, rgb)
}

/// Writes a picture as a PNG.
pub fn write_png(path: &Path, picture: &image::RgbImage) -> Result<()> {
    write_file(path, |file| Ok(picture.write_to(file, image::ImageFormat::Png)?))
}

/// Parses the path of a file to write, which must have one of these extensions.
pub fn ending_in(
    extensions: &'static [&str],
) -> impl Fn(&str) -> Result<std::path::PathBuf, String> + Clone {
    move |text| {
        let fits = Path::new(text).extension().is_some_and(|found| {
            extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted))
        });
        if fits { Ok(text.into()) } else { Err(format!("it must end in .{}", extensions[0])) }
    }
}
