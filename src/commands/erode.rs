//! `talweg erode`.

use std::{path::PathBuf, time::Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use talweg_worldgen::{
    Grid,
    erosion::{Rate, Solver, Step},
    flow::Flow,
};

use crate::{cli::within, geotiff, heightmap, output};

/// The most D dt / dx² of one step. The work of diffusion grows with its square root.
const MOST_DIFFUSION: f32 = 1e4;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// A single-band TIFF of heights in metres, with row 0 in the north.
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The float32 TIFF to write.
    #[arg(long, value_name = "OUT.tif", value_parser = output::ending_in(&["tif", "tiff"]))]
    out: PathBuf,
    /// How many steps to take.
    #[arg(long, value_name = "N", value_parser = within(0..=1_000_000u32))]
    steps: u32,
    /// The length of a step.
    #[arg(long, value_name = "YEARS", value_parser = within(0.0..=1e9f32))]
    dt: f32,
    /// How fast all but the border rises.
    #[arg(long, value_name = "M_PER_YEAR", value_parser = within(-1.0..=1f32))]
    uplift: f32,
    /// Erodibility: K in dh/dt = -K A^m S.
    #[arg(long, value_parser = within(0.0..=1e3f32))]
    k: f32,
    /// The exponent of the drainage area.
    #[arg(long, default_value = "0.5", value_parser = within(0.0..=1f32))]
    m: f32,
    /// Hillslope diffusivity.
    #[arg(long, value_name = "M2_PER_YEAR", default_value = "0", value_parser = within(0.0..=1e6f32))]
    diffusion: f32,
    /// The distance between cells, if the file does not say.
    #[arg(long, value_name = "M", value_parser = within(0.001..=1e6f32))]
    cell_size: Option<f32>,
    /// Also write the input's drainage area, in square metres.
    #[arg(long, value_name = "F.tif", value_parser = output::ending_in(&["tif", "tiff"]))]
    area_out: Option<PathBuf>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

/// The input's heights as they are stored, its place, and the size of its cells.
fn read(args: &Args) -> Result<(Grid<f32>, geotiff::Placement, f32)> {
    let geotiff::Band { mut values, placement, .. } = geotiff::read(&args.input)?;
    let (width, height) = (values.width(), values.height());
    ensure!(width.min(height) >= 3, "it has {width} x {height} cells; each side needs 3");
    heightmap::mark_gaps(&mut values);
    if let Some(cell) = values.cells().iter().position(|height| height.is_nan()) {
        bail!("column {}, row {} has no height; every cell needs one", cell % width, cell / width);
    }
    let stated = || {
        let [x, z] = heightmap::cell_size_m(placement.footprint(width, height).as_ref())?.into();
        let is_square = (x / z - 1.0).abs() < 1e-3;
        ensure!(is_square, "its cells of {x:.3} x {z:.3} m are not square; give --cell-size");
        Ok(x as f32)
    };
    let cell_m = args.cell_size.map_or_else(stated, Ok)?;
    Ok((values, placement, cell_m))
}

pub fn run(args: &Args) -> Result<()> {
    std::iter::once(&args.out)
        .chain(&args.area_out)
        .try_for_each(|path| output::check_target(path))?;
    let resolved = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let files: Vec<_> =
        [&args.input, &args.out].into_iter().chain(&args.area_out).map(resolved).collect();
    ensure!(
        (1..files.len()).all(|i| !files[..i].contains(&files[i])),
        "IN, --out and --area-out must be different files"
    );
    let (heights, placement, cell_m) =
        read(args).with_context(|| args.input.display().to_string())?;
    let most = MOST_DIFFUSION * cell_m * cell_m;
    ensure!(
        args.diffusion * args.dt <= most,
        "--diffusion times --dt must be at most {most} on cells of {cell_m} m; take shorter steps"
    );

    if let Some(path) = &args.area_out {
        let mut flow = Flow::new(heights.width(), heights.height());
        flow.route(&heights, None);
        geotiff::write(
            path,
            &flow.drained_cells().map(|&cells| cells as f32 * cell_m * cell_m),
            &placement,
        )?;
    }

    let step = Step {
        years: args.dt,
        uplift: Rate::Uniform(args.uplift),
        erodibility: Rate::Uniform(args.k),
        area_exponent: args.m,
        diffusion: args.diffusion,
        wander: None,
    };
    let bar = output::bar("eroding", args.steps.into());
    let start = Instant::now();
    let mut solver = Solver::new(heights, cell_m);
    bar.wrap_iter(0..args.steps).for_each(|_| solver.step(&step));
    let solver_seconds = start.elapsed().as_secs_f64();
    drop(bar);

    geotiff::write(&args.out, solver.heights(), &placement)?;
    output::report(&json!({ "solver_seconds": solver_seconds }), args.json)
}
