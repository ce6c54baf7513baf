use super::*;
use crate::{Grid, Preset};

fn step(uplift: f32, area_exponent: f32, diffusion: f32) -> Step<'static> {
    Step {
        years: 50_000.0,
        uplift: Rate::Uniform(uplift),
        erodibility: Rate::Uniform(2e-5),
        area_exponent,
        diffusion,
        wander: None,
    }
}

fn rough_plain(side: usize) -> Grid<f32> {
    Grid::from_fn(side, side, |column, row| Seed(4).nth((row * side + column) as i64).unit())
}

#[test]
fn rivers_settle_at_the_analytic_slope() {
    for m in [0.5, 0.4] {
        let mut solver = Solver::new(rough_plain(40), 100.0);
        (0..400).for_each(|_| solver.step(&step(0.001, m, 0.0)));
        let Solver { heights, flow, .. } = &mut solver;
        for (column, row) in (1..39).flat_map(|row| (1..39).map(move |column| (column, row))) {
            let receiver = crate::flow::Receiver(flow.receivers()[(column, row)]);
            let (east, south) = receiver.step();
            let below = heights
                [(column.wrapping_add_signed(east.into()), row.wrapping_add_signed(south.into()))];
            let slope = (heights[(column, row)] - below) / (100.0 * receiver.distance());
            let steepness = slope * libm::powf(flow.drained_cells()[(column, row)] as f32 * 1e4, m);
            assert!((steepness - 50.0).abs() < 0.05, "S A^m is {steepness}, and U / K is 50");
        }
    }
}

#[test]
fn the_solver_gives_the_same_bytes_on_any_number_of_threads() {
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut solver = Solver::new(rough_plain(500), 100.0);
            (0..6).for_each(|_| solver.step(&step(0.001, 0.5, 0.2)));
            solver.into_heights()
        })
    };
    let alone = run(1);
    assert!(alone == run(2) && alone == run(8));
    assert_eq!(alone[(0, 7)], rough_plain(500)[(0, 7)], "the border is fixed");
}

fn small_region(change: impl Fn(&mut Preset), progress: &Progress) -> Result<Region, Cancelled> {
    let mut preset =
        Preset { region: RegionSettings { cells: 256, cell_size_m: 16.0 }, ..Preset::default() };
    change(&mut preset);
    let relief = Relief::new(&preset.relief, Seed(2), &coarsest_lattice(&preset.region));
    evolve(&relief, None, &preset.region, &preset.erosion, Seed(2), progress, |_| Ok(()))
}

#[test]
fn deposition_builds_level_valley_floors() {
    let floor_share = |change: fn(&mut Preset)| {
        let region = small_region(change, &Progress::default()).unwrap();
        let land = region.finest();
        let is_floor = Grid::from_fn(256, 256, |column, row| {
            land.sediment_m[(column, row)] > 2.0
                && land.heights.gradient(column, row).length() < 0.07 * 16.0
        });
        is_floor.cells().iter().filter(|&&is| is).count() as f32 / 65_536.0
    };
    let (with, without) = (
        floor_share(|_| {}),
        floor_share(|preset| {
            preset.erosion.deposition = Deposition { fan_grade: 0.0, floor_depth_m: 0.0 }
        }),
    );
    assert!(with > 0.02 && without < with / 3.0, "{with} with deposition, {without} without");
}

#[test]
fn progress_advances_and_cancelling_stops_the_work() {
    let progress = Progress::default();
    assert!(small_region(|_| {}, &progress).is_ok());
    assert_eq!(progress.share(), 0.7);
    progress.cancel();
    assert_eq!(small_region(|_| {}, &progress), Err(Cancelled));
}
