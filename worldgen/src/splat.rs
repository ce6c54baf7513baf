//! Which materials lie on the ground, as weights for another engine to paint by.
//!
//! These are the broad rules of `ground_cover.wgsl`. That shader also frays each border with its
//! textures, pixel by pixel, which weights a metre apart cannot hold.

use glam::Vec3;

use crate::{
    Grid, Lattice, Palette, Skeleton, Surface,
    math::{saturate, smoothstep},
};

/// The share of each material at a point, in the order of [`Splat::MATERIALS`]. They add up to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Splat {
    /// The shares.
    pub weights: [f32; 8],
    /// From 0 where grass is dry heath to 1 where it is meadow.
    pub lushness: f32,
}

impl Splat {
    /// Scree counts as gravel, since eight layers are the most that Unity's HDRP paints.
    pub const MATERIALS: [&str; 8] =
        ["grass", "forest_floor", "soil", "trail", "gravel", "sand", "rock", "snow"];

    /// The linear colour of each material.
    pub fn albedos(palette: &Palette) -> [Vec3; 8] {
        let Palette { meadow, forest_floor, soil, trail, gravel, sand, rock, snow, .. } = *palette;
        [meadow, forest_floor, soil, trail, gravel, sand, rock, snow].map(|it| it.0.into())
    }

    /// The linear colour of the mix.
    pub fn albedo(&self, palette: &Palette) -> Vec3 {
        let mut albedos = Self::albedos(palette);
        albedos[0] = Vec3::from(palette.heath.0).lerp(albedos[0], self.lushness);
        albedos.iter().zip(self.weights).map(|(albedo, weight)| albedo * weight).sum()
    }

    /// The weights as bytes that add up to 255.
    pub fn bytes(&self) -> [u8; 8] {
        let (mut sum, mut given) = (0.0, 0);
        let mut bytes = self.weights.map(|weight| {
            sum += weight;
            let so_far = ((sum * 255.0 + 0.5) as u8).max(given);
            so_far - std::mem::replace(&mut given, so_far)
        });
        bytes[0] += 255 - given;
        bytes
    }
}

impl Skeleton {
    /// The materials at each point of a lattice.
    pub fn splat(&self, lattice: &Lattice) -> Grid<Splat> {
        let Surface { heights, wet, trail_m } = self.ground.surface(&lattice.with_apron());
        let (left, palette) = (crate::chunk::cover(&self.ground, lattice), &self.look.palette);
        let (soft_m, thinning) = (lattice.spacing_m.max(0.8), (1.6 / lattice.spacing_m).min(1.0));
        let mark = |distance_m: f32| thinning * saturate(0.5 - 0.5 * distance_m / soft_m);
        Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            let cell = (column + 1, row + 1);
            let rise = heights.gradient(cell.0, cell.1) / lattice.spacing_m;
            let normal = Vec3::new(-rise.x, 1.0, -rise.y).normalize();
            let [moisture, sediment, stony, wooded] =
                left[(column, row)].map(|byte| f32::from(byte) / 255.0);
            let trail = trail_m.as_ref().map_or(0.0, |trail_m| mark(trail_m[cell]));
            let shore = wet.as_ref().map_or(0.0, |wet| mark(wet.shore_m[cell] - 0.9));

            let steepness = rise.length() * normal.y;
            let felt_m = heights[cell] - 170.0 * normal.z;
            let above_grass_m = felt_m - palette.grass_line_m - 380.0 * moisture;
            let alpine = smoothstep(-420.0, 260.0, above_grass_m + 500.0 * (steepness - 0.42));
            let cold = (felt_m - palette.snow_line_m) / 600.0;
            let snow = (cold + 0.7 * moisture - 0.1).min(0.69 + 0.13 * cold.min(1.3) - steepness);
            let craggy = steepness + 0.13 * alpine + 0.1 * palette.aridity + 0.12 * (stony - 0.5)
                - 0.07 * sediment
                - 0.2 * shore;
            let beach = smoothstep(0.1, 0.3, 0.3 - 3.0 * steepness);
            let strand = smoothstep(0.3, 0.75, shore);
            let shed = smoothstep(0.5, 0.66, steepness) * (0.25 + 0.3 * sediment);
            let rubble = alpine + shed + 0.42 * stony + palette.aridity * (0.25 * stony + 0.3);
            let moisture = moisture + 0.15 * sediment - 0.3 * alpine;
            let dryness = 1.7 * palette.aridity - 0.6 - moisture - shore - 0.4 * wooded;
            let parched = smoothstep(0.0, 0.25, dryness);
            let bared = smoothstep(0.6, 0.74, steepness).max(0.8 * smoothstep(0.0, 0.5, trail));

            // From the top down, each covers its share of what those above it leave.
            let [grass, forest_floor, soil, trodden, gravel, sand, rock, snowy] =
                [0, 1, 2, 3, 4, 5, 6, 7];
            let layers = [
                (snowy, smoothstep(0.0, 0.07, snow) * (1.0 - 0.7 * trail)),
                (rock, smoothstep(0.66, 0.76, craggy) * (1.0 - trail)),
                (gravel, strand * (1.0 - beach) * smoothstep(0.8, 0.5, steepness)),
                (trodden, smoothstep(0.25, 0.8, trail)),
                (gravel, smoothstep(0.55, 0.97, rubble) * smoothstep(0.25, 0.0, shore)),
                (sand, strand * beach),
                (sand, parched * smoothstep(0.2, 0.02, steepness + 0.2 * stony)),
                (soil, (0.75 * bared).max(strand).max(parched)),
                (forest_floor, 0.92 * smoothstep(0.3, 0.85, wooded)),
                (grass, 1.0),
            ];
            let (mut weights, mut free) = ([0.0; 8], 1.0);
            for (material, covers) in layers {
                weights[material] += free * covers;
                free -= free * covers;
            }
            Splat {
                weights,
                lushness: smoothstep(-0.2, 0.85, (moisture - 0.85 * palette.aridity).min(0.58)),
            }
        })
    }
}
