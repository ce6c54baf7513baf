//! The ground of a GLB, in squares that each have their own texture, and its water.

use std::{collections::BTreeMap, ops::Range};

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;
use talweg_worldgen::{Grid, Rect, Skeleton, noise::Fbm};

use super::document::{Document, matt, picture};
use crate::export::{
    Plan,
    overlap::{Feed, feed},
    sampling::{Block, Span, runs},
};

/// A position, a normal and a texel, and a share of what squares of one size have in common.
pub const SAMPLE_BYTES: f64 = 29.0;
/// Cells along a square's side. Its vertices then fit 16 bits, for engines that want that.
const CELLS: usize = 255;

struct Square {
    size: [usize; 2],
    /// From the first, which lies at `corner`.
    positions: Vec<Vec3>,
    corner: Vec2,
    normals: Vec<[f32; 3]>,
    png: Vec<u8>,
}

impl Square {
    fn new(
        level: &Skeleton,
        plan: &Plan,
        (columns, rows): &(Range<usize>, Range<usize>),
    ) -> Result<Self> {
        let (size, block) = ([columns.len(), rows.len()], Block::new(plan, columns, rows, 0));
        let heights = Block::new(plan, columns, rows, 1).ground(level).map(|it| it.height_m);
        let corner = block.point(0, 0);
        let positions = Grid::from_fn(size[0], size[1], |column, row| {
            let offset = block.point(column, row) - corner;
            Vec3::new(offset.x, heights[(column + 1, row + 1)], offset.y)
        });
        let normals = Grid::from_fn(size[0], size[1], |column, row| {
            let rise = heights.gradient(column + 1, row + 1) / plan.resolution_m as f32;
            Vec3::new(-rise.x, 1.0, -rise.y).normalize().to_array()
        });

        let points = (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (column, row)));
        let (xs, zs): (Vec<f32>, Vec<f32>) = points.map(|(i, j)| block.point(i, j).into()).unzip();
        let (mut mottle, seed) = (vec![0.0; xs.len()], level.look.texture_seed);
        Fbm::new(seed, 48.0, 0.22, 5, 0.8).add_at_points(
            &xs,
            &zs,
            plan.resolution_m as f32,
            &mut mottle,
        );
        let splat = block.splat(level);
        let png = picture(size, |column, row| {
            let albedo = splat[(column, row)].albedo(&level.look.palette);
            (albedo * (1.0 + mottle[row * size[0] + column]), 255)
        })?;
        let (positions, normals) = (positions.cells().to_vec(), normals.cells().to_vec());
        Ok(Self { size, positions, corner, normals, png })
    }

    /// Returns its node. `indices` and `uvs` are the accessors that squares of its size share.
    fn add(
        &self,
        document: &mut Document,
        name: &str,
        [indices, uvs]: [usize; 2],
    ) -> Result<usize> {
        let texture = document.texture(&self.png, false)?;
        let primitive = json!({
            "attributes": {
                "POSITION": document.positions(&self.positions)?,
                "NORMAL": document.attribute(&self.normals)?,
                "TEXCOORD_0": uvs,
            },
            "indices": indices,
            "material": document.add("materials", &matt(name, Some(texture)))?,
        });
        let mesh = document.add("meshes", &json!({ "name": name, "primitives": [primitive] }))?;
        let translation = [self.corner.x, 0.0, self.corner.y];
        document.add("nodes", &json!({ "name": name, "mesh": mesh, "translation": translation }))
    }
}

/// Returns the range of the heights.
pub fn add(
    document: &mut Document,
    level: &Skeleton,
    plan: &Plan,
    bar: &ProgressBar,
) -> Result<[f64; 2]> {
    let cut = |samples: usize| runs(&(0..samples - 1), CELLS).map(|run| run.start..run.end + 1);
    let spans: Vec<_> = cut(plan.samples[1])
        .flat_map(|rows| cut(plan.samples[0]).map(move |columns| (columns, rows.clone())))
        .collect();
    let (mut nodes, mut grids, mut span) = (Vec::new(), BTreeMap::new(), Span::NONE);
    let batches = spans.chunks(2 * rayon::current_num_threads());
    let make = |batch: &[_]| batch.par_iter().map(|span| Square::new(level, plan, span)).collect();
    let write = |batches: Feed<Vec<Square>>| {
        for batch in batches {
            for square in batch.iter() {
                let grid = match grids.get(&square.size) {
                    Some(&known) => known,
                    None => *grids.entry(square.size).or_insert(add_grid(document, square.size)?),
                };
                nodes.push(square.add(document, &format!("ground {}", nodes.len()), grid)?);
                span = span.with(square.positions.iter().map(|position| position.y));
                bar.inc(square.positions.len() as u64);
            }
        }
        Ok(())
    };
    feed(batches.map(make), [write])?;
    document.group("ground", &nodes)?;
    Ok(span.rounded())
}

/// The triangles and texture coordinates of a square. Cells split as those of the true ground do.
fn add_grid(document: &mut Document, [width, height]: [usize; 2]) -> Result<[usize; 2]> {
    let cells = Grid::from_fn(width - 1, height - 1, |column, row| {
        [0, width, 1, 1, width, width + 1].map(|step| (row * width + column + step) as u32)
    });
    let uvs = Grid::from_fn(width, height, |column, row| {
        [(column as f32 + 0.5) / width as f32, (row as f32 + 0.5) / height as f32]
    });
    Ok([document.indices(cells.cells().as_flattened())?, document.attribute(uvs.cells())?])
}

pub fn add_water(document: &mut Document, level: &Skeleton, area: &Rect) -> Result<()> {
    let (vertices, indices) = level.ground.water().surface();
    let triangles =
        indices.as_chunks::<3>().0.iter().map(|it| it.map(|i| vertices[i as usize].position));
    let inside = triangles.filter(|corners| corners.iter().any(|it| area.contains(it.xz())));
    let positions: Vec<_> = inside.flatten().collect();
    if positions.is_empty() {
        return Ok(());
    }
    let material = json!({
        "name": "water",
        "alphaMode": "BLEND",
        "doubleSided": true,
        "pbrMetallicRoughness": { "baseColorFactor": [0.03, 0.08, 0.09, 0.8], "metallicFactor": 0, "roughnessFactor": 0.08 },
    });
    let primitive = json!({
        "attributes": {
            "POSITION": document.positions(&positions)?,
            "NORMAL": document.attribute(&vec![Vec3::Y.to_array(); positions.len()])?,
        },
        "material": document.add("materials", &material)?,
    });
    let mesh = document.add("meshes", &json!({ "name": "water", "primitives": [primitive] }))?;
    let node = document.add("nodes", &json!({ "name": "creeks and lakes", "mesh": mesh }))?;
    document.group("water", &[node])
}
