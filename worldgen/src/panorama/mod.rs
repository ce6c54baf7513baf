//! The whole land as two maps, which shade and shadow it the same at any LOD.

mod horizon;

use glam::Vec3;

use crate::{Grid, Ground, Lattice, Rect, chunk, texture::MipChain};
pub use horizon::Shadow;

/// A map of all the land, and a finer one of the region's finest layer.
#[derive(Clone, Debug)]
pub struct Panorama {
    /// The wide one, then the fine one.
    pub sheets: [Sheet; 2],
}

/// One square of land round the origin.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The middles of its texels.
    pub lattice: Lattice,
    /// Metres.
    pub heights: Grid<f32>,
    /// The share of the sky that the land round each texel leaves open.
    pub openness: Grid<f32>,
}

/// The squares that the two maps cover. They share their centre with the region.
fn widths_m(ground: &Ground) -> [f32; 2] {
    [&ground.region().layers()[0], ground.region().finest()]
        .map(|layer| -2.0 * layer.lattice.origin.x)
}

fn texel_middles(width_m: f32, side: usize) -> Lattice {
    let texel_m = width_m / side as f32;
    Lattice::square(glam::Vec2::splat((texel_m - width_m) / 2.0), side, texel_m)
}

impl Panorama {
    /// Maps of `side` texels. They leave out trails, so a regeneration does not change them.
    pub fn new(ground: &Ground, side: usize) -> Self {
        let bare = ground.with_earthworks(Vec::new());
        let sheet = |width_m| {
            let lattice = texel_middles(width_m, side);
            let heights = lattice.par_bands(|band| bare.heights(band));
            Sheet { openness: horizon::openness(&heights, lattice.spacing_m), lattice, heights }
        };
        Self { sheets: widths_m(ground).map(sheet) }
    }

    /// The normals of the same two squares, packed as a chunk's are. `side` is a power of two.
    pub fn normals(ground: &Ground, side: usize) -> [MipChain<u32>; 2] {
        let bare = ground.with_earthworks(Vec::new());
        let mean = |four: [u32; 4]| {
            let field = |shift: u32| {
                ((four.iter().map(|bits| bits >> shift & 1023).sum::<u32>() + 2) / 4) << shift
            };
            field(0) | field(10) | field(20)
        };
        widths_m(ground).map(|width_m| {
            let normals = texel_middles(width_m, side).par_bands(|band| {
                chunk::normals(&bare.heights(&band.with_apron()), band.spacing_m)
            });
            MipChain::new(normals, mean)
        })
    }

    /// Where the land hides a light, on each sheet.
    pub fn shadows(&self, towards_light: Vec3) -> [Grid<Shadow>; 2] {
        let [wide, fine] = &self.sheets;
        let outer = horizon::shadows(wide, towards_light, |_| Shadow::NONE);
        let inner = horizon::shadows(fine, towards_light, |at| outer[wide.lattice.nearest(at)]);
        [outer, inner]
    }
}

impl Sheet {
    /// The square that it covers, to the outer edges of its texels.
    pub fn bounds(&self) -> Rect {
        self.lattice.bounds().grown(self.lattice.spacing_m / 2.0)
    }
}
