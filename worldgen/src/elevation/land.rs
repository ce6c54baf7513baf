//! Makes a region of real land, and carries it on beyond the data's edge.

use glam::Vec2;
use rayon::prelude::*;

use super::{Elevation, damaged, fitting, mend, sheet::Heights};
use crate::{
    GenerateError, Grid, Lattice, Preset, Progress, Rect, Region, Seed, erosion,
    math::{mix, smoothstep},
    skeleton::EROSION_SHARE,
};

impl Elevation {
    /// Whether the data reaches the horizon of a level of this preset.
    pub(crate) fn reaches_horizon(&self, preset: &Preset) -> bool {
        let all = fitting::lattices(preset, &self.adapted(preset).region)[0].bounds();
        self.covered().within(&all) == all
    }

    /// `beyond` is generated land, which lends its hills to all that the data does not cover.
    pub(crate) fn region(
        &self,
        preset: &Preset,
        beyond: Option<&Region>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Region, GenerateError> {
        let sheets: Option<Vec<_>> = self.sheets.par_iter().map(|sheet| sheet.unpacked()).collect();
        let (sheets, fitted) = (sheets.ok_or_else(damaged)?, self.adapted(preset));
        let mut layers: Vec<crate::Layer> = Vec::new();
        for lattice in fitting::lattices(preset, &fitted.region) {
            let mut heights = self.measured(&sheets, &lattice);
            if heights.cells().iter().any(|height| height.is_nan()) {
                // Each layer goes on as the one round it does, so that they agree where they meet.
                let coarser = (!layers.is_empty()).then(|| Region::of(layers.clone()));
                heights = continued(&heights, (&lattice, self.covered()), beyond, coarser.as_ref());
            }
            let (land, steps) = ((lattice, heights), self.erosion_steps);
            layers.push(erosion::measured(land, layers.last(), &fitted, steps, seed, progress)?);
        }
        progress.advance(EROSION_SHARE)?;
        Ok(Region::of(layers))
    }

    /// The data at each point of a lattice, and NaN beyond its edge.
    fn measured(&self, sheets: &[Heights], lattice: &Lattice) -> Grid<f32> {
        let (covered, reaches) =
            (self.covered(), Vec::from_iter(sheets.iter().map(Heights::reach)));
        // Cells much finer than the lattice's would alias.
        let fits = |sheet: &Heights| 2.0 * sheet.cell_m.min_element() > lattice.spacing_m;
        let count = sheets.iter().rposition(fits).unwrap_or(0) + 1;
        let at = |point: Vec2| {
            let finest = reaches[..count].iter().rposition(|reach| reach.contains(point));
            let sheet = finest.filter(|_| covered.contains(point));
            sheet.map_or(f32::NAN, |sheet| sheets[sheet].at(point) - self.datum_m)
        };
        Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
            at(lattice.point(column, row))
        })
    }
}

/// Fills all beyond `covered` with the generated land, bent to meet the data: their difference is
/// spread smoothly outwards. Its hills grow by degrees from the
/// edge, which would otherwise show as a line. The border is held to the `coarser` land.
fn continued(
    measured: &Grid<f32>,
    (lattice, covered): (&Lattice, Rect),
    generated: Option<&Region>,
    coarser: Option<&Region>,
) -> Grid<f32> {
    let read = |region: &Region| {
        lattice.par_bands(|band| region.sampler(band).read(|layer| &layer.heights))
    };
    let (generated, mut known) = (generated.map_or(lattice.grid(0.0), read), measured.clone());
    if let Some(coarser) = coarser.map(read) {
        let open = measured.border().filter(|&cell| measured[cell].is_nan());
        open.for_each(|cell| known[cell] = coarser[cell]);
    }
    let smooth = mend::filled(&known);
    crate::grid::combine(&mut known, [&generated], |known, [generated]| known - generated);
    let (bend, fade_m) = (mend::filled(&known), (0.2 * covered.size().min_element()).max(500.0));
    Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
        let (cell, beyond_m) = ((column, row), covered.distance(lattice.point(column, row)));
        mix(smooth[cell], generated[cell] + bend[cell], smoothstep(0.0, fade_m, beyond_m))
    })
}
