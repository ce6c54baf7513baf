//! Stands the plants of an export on the true ground, and lists them as CSV.

use std::{fmt, io::Write, path::Path};

use anyhow::Result;
use glam::{Vec2, Vec3};
use indicatif::ProgressBar;
use rayon::prelude::*;
use talweg_worldgen::{
    Ground, Lattice, Rect, Skeleton, on_triangles,
    species::VARIANTS,
    vegetation::{Layer, Plant},
};

use super::{
    Plan,
    overlap::{Feed, feed},
};
use crate::output;

pub const FILE: &str = "plants.csv";

/// Plants are held a batch at a time, and placed a square at a time.
const BATCH_M: f32 = 1024.0;
const SQUARE_M: f32 = 128.0;

/// The plants of each square, and their lines of CSV.
type Batch = (Vec<Vec<Standing>>, Vec<Vec<u8>>);

/// A plant on its ground.
pub struct Standing {
    pub plant: Plant,
    pub foot: Vec3,
    /// The ground's rise for each metre east and south.
    pub rise: Vec2,
}

impl Standing {
    /// Clockwise, seen from above.
    pub fn yaw_deg(&self) -> f32 {
        f32::from(self.plant.yaw) * (360.0 / 256.0)
    }
}

/// The parts of an area in squares of `side_m`, row by row.
fn squares(area: Rect, side_m: f32) -> Vec<Rect> {
    let (first, end) =
        ((area.min / side_m).floor().as_ivec2(), (area.max / side_m).ceil().as_ivec2());
    let corners = (first.y..end.y)
        .flat_map(|z| (first.x..end.x).map(move |x| Vec2::new(x as f32, z as f32) * side_m));
    corners.map(|min| Rect { min, max: min + side_m }.within(&area)).collect()
}

fn standing(ground: &Ground, layers: &[Layer], square: &Rect) -> Vec<Standing> {
    let plants = ground.plants(layers, square);
    if plants.is_empty() {
        return Vec::new();
    }
    let lattice = Lattice::under(square);
    let heights = ground.heights(&lattice);
    let stand = |plant: Plant| {
        let (column, row) = lattice.nearest(plant.at);
        let foot =
            Vec3::new(plant.at.x, on_triangles(&heights, plant.at - lattice.origin), plant.at.y);
        Standing { plant, foot, rise: heights.gradient(column, row) }
    };
    plants.into_iter().map(stand).collect()
}

/// Hands each batch to `also` as well. Returns how many plants there are.
pub fn write(
    level: &Skeleton,
    plan: &Plan,
    folder: &Path,
    bar: &ProgressBar,
    mut also: impl FnMut(&[Vec<Standing>]) -> Result<()> + Send,
) -> Result<usize> {
    let kinds = level.ground.flora().kinds.iter();
    let names: Vec<_> =
        kinds.map(|kind| cells([kind.layer.name(), &kind.name])).collect::<Result<_>>()?;
    let lines = |square: &Rect| {
        let (plants, mut text) = (standing(&level.ground, plan.layers, square), Vec::new());
        for it in &plants {
            let name = &names[usize::from(it.plant.model / VARIANTS)];
            let [x, y, z, yaw, height] =
                [it.foot.x, it.foot.y, it.foot.z, it.yaw_deg(), it.plant.height_m()]
                    .map(Thousandths);
            writeln!(text, "{name},{x},{y},{z},{yaw},{height}")?;
        }
        anyhow::Ok((plants, text))
    };
    let (batches, mut count) = (squares(plan.area(), BATCH_M), 0);
    output::write_file(&folder.join(FILE), |file| {
        writeln!(file, "layer,species,x,y,z,yaw,height")?;
        let make = |&batch: &Rect| squares(batch, SQUARE_M).par_iter().map(lines).collect();
        let write = |made: Feed<Batch>| {
            for batch in made {
                let (plants, texts) = &*batch;
                texts.iter().try_for_each(|text| file.write_all(text))?;
                count += plants.iter().map(Vec::len).sum::<usize>();
                bar.inc(plan.samples_in_tiles() / batches.len() as u64);
                also(plants)?;
            }
            Ok(())
        };
        feed(batches.iter().map(make), [write])
    })?;
    Ok(count)
}

/// Texts as the start of a line. One that a spreadsheet would run as a formula gets a ' before it.
fn cells(texts: [&str; 2]) -> Result<String> {
    let as_text = |text: &str| match text.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{text}"),
        false => text.into(),
    };
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(texts.map(as_text))?;
    let mut line = String::from_utf8(line.into_inner()?)?;
    line.pop();
    Ok(line)
}

/// A number with three decimals. `{:.3}` takes longer than placing the plant does.
struct Thousandths(f32);

impl fmt::Display for Thousandths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = (f64::from(self.0.abs()) * 1000.0 + 0.5) as u64;
        let sign = if self.0 < 0.0 && units > 0 { "-" } else { "" };
        write!(f, "{sign}{}.{:03}", units / 1000, units % 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_numbers_keep_their_sign() {
        assert_eq!(cells(["canopy", "oak"]).unwrap(), "canopy,oak");
        assert_eq!(cells(["a", "=SUM(1,\"2\")\n.ron"]).unwrap(), "a,\"'=SUM(1,\"\"2\"\")\n.ron\"");
        let printed = [-0.25, -0.0001, 12.9996].map(|number| Thousandths(number).to_string());
        assert_eq!(printed, ["-0.250", "0.000", "13.000"]);
    }
}
