//! `talweg bench`, which `cargo bench` also runs.

mod baseline;
mod chunks;
mod edit;
mod erosion;
mod export;
mod flight;
mod frame;
mod load;
mod meshes;
mod places;
mod play;
mod plot;
mod regeneration;
mod runs;
mod stream;
mod threads;

use std::{hint::black_box, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use glam::UVec2;
use serde_json::{Map, Value, json};
use talweg_worldgen::{Document, simd};

use crate::{
    cli,
    level::{LevelArgs, Order},
    output,
    settings::Settings,
};
use plot::Plot;
use runs::Runs;

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.default_value("1").help("Any 64-bit integer")))]
pub struct Args {
    /// What to time.
    #[arg(default_value = "all")]
    name: Workload,
    #[command(flatten)]
    level: LevelArgs,
    /// Repeat for each value of a setting, such as stream.chunk_size_m=32,64,128.
    #[arg(long, value_name = "KEY=A,B,C", value_parser = cli::key_and_value)]
    sweep: Option<(String, String)>,
    /// How fast the flight of `stream` and `frame` goes.
    #[arg(long, value_name = "M_PER_S", default_value = "50", value_parser = cli::within(0.0..=10_000f32))]
    speed: f32,
    /// How long `stream` flies, in real time.
    #[arg(long, value_name = "N", default_value = "20", value_parser = cli::within(0.1..=86_400f32))]
    seconds: f32,
    /// The size of the picture of `frame`.
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = cli::size)]
    size: UVec2,
    /// How many frames `frame` draws [default: 600, or 12 on a software adapter].
    #[arg(long, value_name = "N", value_parser = cli::within(1..=1_000_000u32))]
    frames: Option<u32>,
    /// Run it this many times, and give each figure's median and noise [default: 3 to save or compare, else 1].
    #[arg(long, value_name = "N", value_parser = cli::within(1..=100u32))]
    runs: Option<u32>,
    /// Keep the figures of each run in a JSON file.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Set the figures beside those of such a file.
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Draw `threads`' gains, or the times of `frame` or `stream` along the flight.
    #[arg(long, value_name = "F.png", conflicts_with = "sweep", value_parser = output::ending_in(&["png"]))]
    plot: Option<PathBuf>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graphics: cli::GraphicsArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Workload {
    /// The solver on 1024 x 1024 cells of noise, for 50 steps.
    Erosion,
    /// From nothing to a spawn that can be stood on.
    Load,
    /// Drawing the layout again, "here" and by Fear in turn.
    Regeneration,
    /// From a change of a preset to its first picture in the editor.
    Edit,
    /// Making chunks, at each LOD and by stage.
    Chunks,
    /// Exporting to each target, beside the making of chunks.
    Export,
    /// Chunks and erosion on 1, 2, 4 and more threads, up to all.
    Threads,
    /// Growing each species, and a small forest.
    Meshes,
    /// Laying out roads, towns, dungeons and rooms, on one thread.
    Places,
    /// The main thread's streaming work on a flight, with no GPU.
    Stream,
    /// The main thread's share of play on a run along the trails: ticks, discovery and the map.
    Play,
    /// Drawing along a flight.
    Frame,
    /// Each of the others.
    All,
}

pub fn run(args: &Args, settings: &Settings) -> Result<()> {
    let order = args.level.order()?;
    let settings = args.graphics.apply_fixed(settings.clone());
    let is_drawable = matches!(args.name, Workload::Threads | Workload::Frame | Workload::Stream);
    ensure!(args.plot.is_none() || is_drawable, "--plot draws only threads, frame and stream");
    args.save.iter().chain(&args.plot).try_for_each(|path| output::check_target(path))?;
    let earlier = args.compare.as_deref().map(Runs::read).transpose()?;
    let count = args.runs.unwrap_or(if earlier.is_some() || args.save.is_some() { 3 } else { 1 });
    let (mut runs, mut results) = (Runs::default(), Value::Null);
    for _ in 0..count {
        results = swept(args, &order, &settings)?;
        runs.add(&mut results);
    }
    if count > 1 {
        results["noise_percent"] = runs.noise();
    }
    if let Some(earlier) = &earlier {
        results["compared"] = runs.against(earlier);
    }
    results = joined(results, conditions(&order, &settings));
    if let Some(path) = &args.save {
        runs.write(path, &results)?;
    }
    output::report(&results, args.json)
}

/// What the figures were measured on.
fn conditions(order: &Order, settings: &Settings) -> Value {
    let system = sysinfo::System::new_with_specifics(
        sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing()),
    );
    json!({
        "cpu": system.cpus().first().map(|cpu| cpu.brand().trim()),
        "threads": rayon::current_num_threads(),
        "simd": simd::name(),
        "preset": order.save.playthrough.title,
        "seed": order.save.spec.seed,
        "settings": { "stream": settings.stream, "render": settings.render },
    })
}

/// One run, or one for each value of a sweep.
fn swept(args: &Args, order: &Order, settings: &Settings) -> Result<Value> {
    Ok(match &args.sweep {
        None => measure(args.name, args, order, settings)?,
        Some((key, values)) => {
            let vary = |value: &str| {
                Ok((value.to_owned(), settings.with("--sweep", &[(key.clone(), value.into())])?))
            };
            let variants = split_values(values).map(vary).collect::<Result<Vec<_>>>()?;
            let run = |(value, settings)| {
                Ok(joined(json!({ "value": value }), measure(args.name, args, order, &settings)?))
            };
            json!({ "sweep": key, "runs": variants.into_iter().map(run).collect::<Result<Vec<_>>>()? })
        }
    })
}

/// A workload's figures. Its plot, if it has one, is drawn or dropped.
fn measure(workload: Workload, args: &Args, order: &Order, settings: &Settings) -> Result<Value> {
    let mut results = figures(workload, args, order, settings)?;
    let plot = results.as_object_mut().and_then(|fields| fields.shift_remove("plot"));
    if let Some((path, plot)) = args.plot.as_ref().zip(plot) {
        output::write_png(path, &serde_json::from_value::<Plot>(plot)?.draw())?;
    }
    Ok(results)
}

fn figures(workload: Workload, args: &Args, order: &Order, settings: &Settings) -> Result<Value> {
    match workload {
        Workload::Erosion => Ok(erosion::measure(order.save.spec.seed)),
        Workload::Load => load::measure(order, &settings.stream),
        Workload::Regeneration => regeneration::measure(order),
        Workload::Edit => edit::measure(order),
        Workload::Chunks => chunks::measure(order, &settings.stream),
        Workload::Export => export::measure(order),
        Workload::Threads => threads::measure(order, &settings.stream),
        Workload::Meshes => meshes::measure(order),
        Workload::Places => places::measure(),
        Workload::Stream => stream::measure(order, &settings.stream, args.speed, args.seconds),
        Workload::Play => play::measure(order, &settings.stream),
        Workload::Frame => frame::measure(order, settings, args),
        Workload::All => {
            let each =
                Workload::value_variants().iter().filter(|&&workload| workload != Workload::All);
            let named = |&workload: &Workload| {
                let name = workload
                    .to_possible_value()
                    .map(|value| value.get_name().to_owned())
                    .unwrap_or_default();
                Ok((name, measure(workload, args, order, settings)?))
            };
            Ok(each.map(named).collect::<Result<Map<_, _>>>()?.into())
        }
    }
}

/// Splits at commas outside brackets, so that a value can be a list.
fn split_values(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |character| {
        depth +=
            i32::from(matches!(character, '[' | '(')) - i32::from(matches!(character, ']' | ')'));
        character == ',' && depth == 0
    })
}

fn joined(mut first: Value, mut second: Value) -> Value {
    if let Some((first, second)) = first.as_object_mut().zip(second.as_object_mut()) {
        first.append(second);
    }
    first
}

/// A figure of this process's memory, such as `VmRSS`, or `VmHWM` for the most so far. Only Linux says.
pub fn memory_mb(name: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

/// Does `work`, and returns its result with the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// The median microseconds of `runs` calls of `work`.
fn median_microseconds<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let mut times: Vec<_> = (0..runs).map(|_| 1e6 * timed(|| black_box(work())).1).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// The median, the 99th percentile and the greatest, by nearest rank. Null if there are no values.
fn spread(mut values: Vec<f64>) -> Value {
    values.sort_by(f64::total_cmp);
    let rank =
        |percent: usize| values.get((values.len() * percent).div_ceil(100).saturating_sub(1));
    json!({ "p50": rank(50), "p99": rank(99), "max": rank(100) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        assert_eq!(
            spread((1..=200).rev().map(f64::from).collect()),
            json!({ "p50": 100.0, "p99": 198.0, "max": 200.0 })
        );
    }

    #[test]
    fn a_swept_value_can_be_a_list() {
        assert_eq!(split_values("[100,300],[200]").collect::<Vec<_>>(), ["[100,300]", "[200]"]);
    }
}
