//! `talweg export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::Vec2;
use talweg_worldgen::Rect;

use crate::{
    cli,
    export::{self, Plan, Plants, Target},
    level::LevelArgs,
    output,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The tool that it is for.
    #[arg(long)]
    to: Target,
    /// The distance between samples.
    #[arg(long, value_name = "M", default_value = "1", value_parser = cli::within(0.01..=10_000f64))]
    resolution: f64,
    /// The north-western and south-eastern corners [default: the window].
    #[arg(long, value_name = "X0,Z0,X1,Z1", allow_hyphen_values = true, value_parser = area)]
    area: Option<Rect>,
    /// Which plants to write.
    #[arg(long, default_value = "canopy")]
    plants: Plants,
    /// The folder to write into.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files of the same names in that folder.
    #[arg(long)]
    force: bool,
    /// Print export.json as one line.
    #[arg(long)]
    json: bool,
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
    let order = args.level.order()?;
    let spec = &order.save.spec;
    let plan = |window: Rect| {
        let area = args.area.unwrap_or(window);
        let plan = Plan::new(args.to, area, args.resolution, args.plants, &spec.preset)?;
        export::check_folder(&args.out, &plan, args.force).map(|()| plan)
    };
    // The window's size is all that can refuse an export, and that is known before the level is.
    plan(Rect::around(Vec2::ZERO, spec.window_size_m()))?;

    let level = order.generate()?;
    let land = level.ground.region().bounds();
    ensure!(
        args.area.is_none_or(|area| land.contains(area.min) && land.contains(area.max)),
        "--area must lie within the land, which ends at ±{} m",
        land.max.x
    );
    let manifest = export::write(&level, &plan(level.window)?, &args.out)?;
    if args.json {
        output::report(&serde_json::to_value(&manifest)?, true)
    } else {
        output::print(&manifest.summary(&args.out))
    }
}
