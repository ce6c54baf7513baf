//! The land on one rung of the ladder, while it erodes.

use rayon::prelude::*;

use super::{
    ErosionSettings, Rate, Solver, Step, alluvium,
    ladder::Rung,
    press::Press,
    refine::Surface,
    rock::{Strata, covered},
    spurs, survey, talus,
};
use crate::{
    Grid, Lattice, Seed,
    flow::Wander,
    grid::combine,
    math::{at_least, at_most, mix, pow, saturate, smoothstep},
    region::Layer,
    relief::Relief,
};

/// Uplift goes with this power of the relief, which sets ranges off from the valleys between them.
const UPLIFT_CONTRAST: f32 = 1.4;

/// Rivers are graded after the last step of a rung, and after every this many before it.
const STEPS_PER_DEPOSIT: u32 = 4;

/// The widest cell in which a cliff keeps its full slope.
const CLIFF_WIDTH_M: f32 = 16.0;

pub(super) struct Land<'a> {
    rung: &'a Rung,
    settings: &'a ErosionSettings,
    seed: Seed,
    solver: Solver,
    /// The top of the rock. All between it and the solver's heights is loose.
    bedrock: Grid<f32>,
    relief: Grid<f32>,
    uplift: Grid<f32>,
    strata: Strata,
    hardness: Grid<f32>,
    press: Press,
    work: [Grid<f32>; 2],
}

impl<'a> Land<'a> {
    pub fn new(
        coarser: Option<Surface>,
        rung: &'a Rung,
        relief: &Relief,
        settings: &'a ErosionSettings,
        seed: Seed,
    ) -> Self {
        let lattice = &rung.lattice;
        let rung_seed = seed.stream("erosion").nth(lattice.spacing_m.to_bits().into());
        let per_height = 1.0 / at_least(relief.amplitude_m(), 1e-3);
        let fastest = settings.uplift_m_per_year;
        let relief = relief.on(lattice);
        let mut uplift = lattice.grid(0.0);
        combine(
            &mut uplift,
            [&relief],
            #[inline(always)]
            |_, [height]| fastest * pow(at_least(height * per_height, 1e-6), UPLIFT_CONTRAST),
        );
        let [heights, bedrock] = match coarser {
            Some(coarser) if settings.steps > 0 => coarser.refined(lattice, &relief, rung_seed),
            Some(_) => [relief.clone(), relief.clone()],
            None => {
                // The edge of all the land is the sea level that every river cuts down to.
                let mut heights = relief.clone();
                heights.border().for_each(|cell| heights[cell] = 0.0);
                [heights.clone(), heights]
            }
        };
        Self {
            rung,
            settings,
            seed: rung_seed,
            solver: Solver::new(heights, lattice.spacing_m),
            bedrock,
            uplift,
            relief,
            strata: Strata::new(&settings.rock, seed, lattice),
            hardness: lattice.grid(0.0),
            press: Press::default(),
            work: [lattice.grid(0.0), lattice.grid(0.0)],
        }
    }

    pub fn step(&mut self, index: u32) {
        let left = self.rung.steps - 1 - index;
        self.press.apply(&mut self.solver.heights, &mut self.bedrock, false);
        self.strata.expose(&self.bedrock, &mut self.hardness);
        // Rivers come after the slides, and so clear what would otherwise dam them.
        self.collapse();
        if left == 0 && self.rung.is_refining && self.rung.kept && self.settings.rock.spurs > 0.0 {
            self.cut_spurs();
        }
        self.cut();
        if left.is_multiple_of(STEPS_PER_DEPOSIT) {
            self.breach();
            if self.rung.is_refining {
                let floor_m = self.settings.deposition.floor_depth_m / 2.0;
                self.deposit(if left == 0 { floor_m } else { 0.0 });
            }
        }
        self.strip_bedrock();
    }

    /// Holds the land to a mould from now on. The last rungs keep the valleys of those before them.
    pub fn hold(&mut self, press: Press) {
        if !self.rung.is_refining || self.rung.steps == 0 {
            press.apply(&mut self.solver.heights, &mut self.bedrock, true);
        }
        press.still(&mut self.uplift);
        self.press = press;
    }

    /// Uplift, rivers and creep.
    fn cut(&mut self) {
        let &ErosionSettings { erodibility, area_exponent, creep_m2_per_year, ref rock, .. } =
            self.settings;
        let [by_cell, _] = &mut self.work;
        combine(
            by_cell,
            [&self.hardness],
            #[inline(always)]
            |_, [hardness]| erodibility * (1.0 - rock.contrast * hardness),
        );
        self.solver.step(&Step {
            years: self.rung.step_years,
            uplift: Rate::Varying(&self.uplift),
            erodibility: Rate::Varying(by_cell),
            area_exponent,
            diffusion: creep_m2_per_year,
            wander: Some(Wander(self.seed)),
        });
    }

    /// Shapes the rock, and leaves the sediment on it as deep as it was.
    fn cut_spurs(&mut self) {
        let sediment = self.sediment();
        let heights = &mut self.solver.heights;
        spurs::cut(
            heights,
            &self.rung.lattice,
            self.settings.rock.spurs,
            self.seed.stream("spurs"),
        );
        combine(&mut self.bedrock, [heights, &sediment], |_, [height, sediment]| height - sediment);
    }

    /// Cuts each river down to the lowest point upstream, through the border too.
    ///
    /// A gorge is narrower than a cell, so the grid dams it, and the basin behind would silt up.
    fn breach(&mut self) {
        self.solver.flow.downstream(&mut self.solver.heights, at_most);
    }

    /// Lets slopes that are too steep for their material slide.
    fn collapse(&mut self) {
        let rise = |degrees: f32| libm::tanf(degrees.to_radians()) * self.rung.lattice.spacing_m;
        let (loose, cliff) =
            (rise(self.settings.rock.talus_deg), rise(self.settings.rock.cliff_deg));
        // A coarse cell spans cliffs and ledges both, and its mean slope is less than a cliff's.
        let cliff = mix(loose, cliff, saturate(CLIFF_WIDTH_M / self.rung.lattice.spacing_m));
        let Solver { heights, scratch, .. } = &mut self.solver;
        let [critical, mobility] = &mut self.work;
        combine(
            critical,
            [heights, &self.bedrock, &self.hardness],
            #[inline(always)]
            |_, [height, bedrock, hardness]| {
                mix(loose, cliff, hardness * hardness * (1.0 - covered(height - bedrock)))
            },
        );
        steepen_beyond(self.settings.rock.jagged_beyond_m, self.rung.lattice, critical);
        mobility.border().for_each(|cell| mobility[cell] = 0.0);
        for _ in 0..self.settings.rock.slides {
            talus::mobilise(heights, critical, mobility);
            talus::slide(heights, mobility, scratch, talus::mean);
        }
    }

    /// Builds river beds up to their graded profiles, and spreads the new sediment.
    fn deposit(&mut self, fill_m: f32) {
        let Solver { heights, flow, scratch, .. } = &mut self.solver;
        let [mobility, surface] = &mut self.work;
        let cell_m = self.rung.lattice.spacing_m;
        alluvium::graded_surface(
            heights,
            flow,
            &self.uplift,
            self.settings,
            cell_m,
            fill_m,
            [mobility, surface],
        );
        let most_m = 0.25 * cell_m + 2.0 * fill_m;
        combine(
            surface,
            [heights],
            #[inline(always)]
            |new, [old]| at_most(new, old + most_m),
        );
        combine(
            mobility,
            [heights, surface],
            #[inline(always)]
            |_, [old, new]| smoothstep(0.0, 0.02 * cell_m, new - old),
        );
        std::mem::swap(heights, surface);
        // Sediment levels out over itself, and hardly draws on the valley's walls.
        for _ in 0..4 {
            talus::slide(heights, mobility, scratch, |a, b| 0.9 * at_most(a, b) + 0.05 * (a + b));
        }
    }

    /// Lifts the rock with the land, and takes off what now lies above the surface.
    fn strip_bedrock(&mut self) {
        let years = self.rung.step_years;
        combine(
            &mut self.bedrock,
            [self.solver.heights(), &self.uplift],
            #[inline(always)]
            |bedrock, [height, uplift]| at_most(bedrock + uplift * years, height),
        );
    }

    fn sediment(&self) -> Grid<f32> {
        let mut sediment = self.rung.lattice.grid(0.0);
        combine(&mut sediment, [self.solver.heights(), &self.bedrock], |_, [height, bedrock]| {
            height - bedrock
        });
        sediment
    }

    /// What the next rung starts from.
    pub fn surface(&self) -> Surface {
        let (heights, relief) = (self.solver.heights().clone(), self.relief.clone());
        Surface { lattice: self.rung.lattice, heights, sediment: self.sediment(), relief }
    }

    /// The land as later stages read it. The survey is where memory peaks, so all else goes first.
    pub fn into_layer(mut self) -> Layer {
        self.strata.expose(&self.bedrock, &mut self.hardness);
        let sediment = self.sediment();
        let Self { rung, seed, mut solver, hardness, strata, .. } = self;
        drop((self.bedrock, self.relief, self.uplift, self.press, self.work));
        solver.flow.route(&solver.heights, Some(Wander(seed)));
        let (heights, flow) = solver.into_drained();
        survey::layer(rung.lattice, heights, &flow, sediment, &hardness, &strata)
    }
}

/// Lets slopes grow up to twice as steep further than `gentle_m` from the centre.
fn steepen_beyond(gentle_m: f32, lattice: Lattice, critical: &mut Grid<f32>) {
    if gentle_m >= lattice.bounds().max.x {
        return;
    }
    critical.par_rows_mut().for_each(|(row, critical)| {
        for (column, critical) in critical.iter_mut().enumerate() {
            let beyond_m = lattice.point(column, row).abs().max_element() - gentle_m;
            *critical *= 1.0 + smoothstep(0.0, 700.0, beyond_m);
        }
    });
}
