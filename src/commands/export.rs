//! `talweg export`.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use serde_json::json;
use talweg_worldgen::{Lattice, Rect, flow::MAX_SIDE};

use crate::{cli, geotiff, level::LevelArgs, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The format.
    #[arg(long)]
    to: Target,
    /// The distance between samples.
    #[arg(long, value_name = "M", default_value = "1", value_parser = cli::within(0.01..=10_000f32))]
    resolution: f32,
    /// The north-western and south-eastern corners [default: the window].
    #[arg(long, value_name = "X0,Z0,X1,Z1", allow_hyphen_values = true, value_parser = area)]
    area: Option<Rect>,
    /// The folder to write height.tif and export.json into.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace an earlier export in that folder.
    #[arg(long)]
    force: bool,
    /// Print export.json as one line.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// Float32 heights in metres, with easting = x and northing = -z.
    Geotiff,
}

fn area(text: &str) -> Result<Rect, String> {
    let [x0, z0, x1, z1] = cli::numbers(text)?;
    let area = Rect { min: Vec2::new(x0, z0), max: Vec2::new(x1, z1) };
    if x0 < x1 && z0 < z1 {
        Ok(area)
    } else {
        Err("X0 must be less than X1, and Z0 less than Z1".into())
    }
}

pub fn run(args: &Args) -> Result<()> {
    let Target::Geotiff = args.to;
    let order = args.level.order()?;
    let (heights_path, facts_path) = (args.out.join("height.tif"), args.out.join("export.json"));
    for path in [&heights_path, &facts_path] {
        ensure!(
            args.force || !path.exists(),
            "{}: exists already; give --force to replace it",
            path.display()
        );
    }
    let window_size =
        Vec2::new(order.save.spec.preset.window.width_m, order.save.spec.preset.window.depth_m);
    let Lattice { columns, rows, .. } =
        args.area.unwrap_or(Rect::around(Vec2::ZERO, window_size)).lattice(args.resolution);
    ensure!(
        columns.max(rows) <= MAX_SIDE + 1,
        "--resolution {} gives {columns} x {rows} samples; the limit is {} a side",
        args.resolution,
        MAX_SIDE + 1
    );

    let level = order.generate()?;
    let (area, land) = (args.area.unwrap_or(level.window), level.ground.region().bounds());
    ensure!(
        land.contains(area.min) && land.contains(area.max),
        "--area must lie within the land, which ends at ±{} m",
        land.max.x
    );
    std::fs::create_dir_all(&args.out)
        .with_context(|| format!("{}: cannot be made a folder", args.out.display()))?;

    let lattice = area.lattice(args.resolution);
    let bar = output::bar("exporting", lattice.rows as u64);
    let (mut lowest, mut highest) = (f32::INFINITY, f32::NEG_INFINITY);
    geotiff::write_strips(
        &heights_path,
        [lattice.columns, lattice.rows],
        &geotiff::Placement::of(&lattice),
        |first, rows| {
            let strip = Lattice { origin: lattice.point(0, first), rows, ..lattice };
            let heights = strip.par_bands(|band| level.ground.true_heights(band));
            let (low, high) = heights.range();
            (lowest, highest) = (lowest.min(low), highest.max(high));
            bar.inc(rows as u64);
            heights.cells().to_vec()
        },
    )?;
    drop(bar);

    let sampled = lattice.bounds();
    let facts = json!({
        "format": "geotiff",
        "heights": "height.tif",
        "seed": order.save.spec.seed,
        "samples": [lattice.columns, lattice.rows],
        "resolution_m": lattice.spacing_m,
        "area": [sampled.min.x, sampled.min.y, sampled.max.x, sampled.max.y],
        "height_range_m": [lowest, highest],
    });
    output::write_file(&facts_path, |file| Ok(writeln!(file, "{facts:#}")?))?;
    output::report(&facts, args.json)
}
