//! A chunk made the plain way, with the `noise` and `fast_poisson` crates.
//!
//! It has the same samples, octaves and spacings as ours. It reads no region, carves no trail and
//! makes no collider, so it does less.

use fast_poisson::Poisson2D;
use glam::{Vec2, Vec3};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};
use talweg_worldgen::{Grid, Lattice, Preset, chunk::TEXELS_PER_CELL};

pub struct Baseline {
    noise: Fbm<Perlin>,
    spacings_m: [f32; 3],
}

impl Baseline {
    pub fn new(preset: &Preset) -> Self {
        let noise = Fbm::new(1)
            .set_octaves(preset.detail.octaves as usize)
            .set_persistence(preset.detail.gain.into());
        Self {
            noise: noise.set_frequency((1.0 / preset.detail.wavelength_m).into()),
            spacings_m: preset.vegetation.layers().map(|layer| layer.spacing_m),
        }
    }

    /// The noise at each texel of a chunk with these vertices.
    pub fn heights(&self, vertices: &Lattice) -> (Lattice, Grid<f32>) {
        let fine = Lattice::square(
            vertices.origin,
            (vertices.columns - 1) * TEXELS_PER_CELL + 1,
            vertices.spacing_m / TEXELS_PER_CELL as f32,
        );
        (
            fine,
            Grid::from_fn(fine.columns, fine.rows, |column, row| {
                self.noise.get(fine.point(column, row).as_dvec2().into()) as f32
            }),
        )
    }

    /// Heights, normals, a splat, and three layers of points on gentle ground.
    pub fn chunk(&self, vertices: &Lattice) -> impl Sized + use<> {
        let (fine, heights) = self.heights(vertices);
        let normals = Grid::from_fn(fine.columns, fine.rows, |column, row| {
            let rise = heights.gradient(column, row) / fine.spacing_m;
            Vec3::new(-rise.x, 1.0, -rise.y).normalize()
        });
        let splat = normals.map(|normal| (255.0 * normal.y) as u8);
        let layers = self.spacings_m.map(|spacing_m| {
            let points = Poisson2D::new()
                .with_dimensions(fine.bounds().size().into(), spacing_m)
                .with_seed(1)
                .generate();
            let cells =
                points.into_iter().map(|point| fine.nearest(fine.origin + Vec2::from(point)));
            cells
                .filter(|&cell| normals[cell].y > 0.75)
                .map(|cell| (cell, heights[cell]))
                .collect::<Vec<_>>()
        });
        (heights, normals, splat, layers)
    }
}
