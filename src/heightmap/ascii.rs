//! ESRI ASCII grids.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DVec2;
use talweg_worldgen::{Grid, config::read_text};

use super::{Raster, Scale, format};
use crate::raster::{CUT_OFF, Footprint, Units, check_size};

const KEYS: [&str; 13] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "xllcentre",
    "yllcentre",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];

fn key(word: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))
}

/// Whether a file's first bytes are those of a grid.
pub(super) fn begins(head: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(head).0.split_whitespace().next().and_then(key).is_some()
}

/// Grids that were written under a European locale have decimal commas.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

struct Header(Vec<(&'static str, f64)>);

impl Header {
    fn of(text: &str) -> Result<Self> {
        let (mut words, mut fields) = (text.split_whitespace(), Vec::new());
        while let Some(key) = words.next().and_then(key) {
            let word = words.next().context(CUT_OFF)?;
            let value =
                number(word).ok_or_else(|| anyhow!("its {key} is {word:?}, which is no number"))?;
            ensure!(fields.iter().all(|&(known, _)| known != key), "its header has {key} twice");
            fields.push((key, value));
        }
        Ok(Self(fields))
    }

    fn get(&self, keys: &[&str]) -> Option<f64> {
        self.0.iter().find(|(key, _)| keys.contains(key)).map(|&(_, value)| value)
    }

    fn size(&self) -> Result<[usize; 2]> {
        let side = |key| match self.get(&[key]) {
            Some(side) if side >= 0.0 && side.fract() == 0.0 => Ok(side as u64),
            Some(side) => bail!("its {key} is {side}; it must be a count of cells"),
            None => bail!("its header has no {key}"),
        };
        check_size([side("ncols")?, side("nrows")?])
    }

    fn footprint(&self, [width, height]: [usize; 2], units: Units) -> Option<Footprint> {
        let cell = DVec2::new(self.get(&["cellsize", "dx"])?, self.get(&["cellsize", "dy"])?);
        let edge = |corner, centres: [&str; 2], cell: f64| {
            self.get(&[corner]).or(self.get(&centres).map(|at| at - cell / 2.0)).unwrap_or(0.0)
        };
        let corner = DVec2::new(
            edge("xllcorner", ["xllcenter", "xllcentre"], cell.x),
            edge("yllcorner", ["yllcenter", "yllcentre"], cell.y),
        );
        let size = cell * DVec2::new(width as f64, height as f64);
        Some(Footprint { cell, corners: [corner, corner + size], units })
    }
}

pub(super) fn read(path: &Path) -> Result<Raster> {
    let [width, height] = Header::of(&encoding_rs::UTF_8.decode(&format::head(path)?).0)?.size()?;
    let count = width * height;
    let text = read_text(path, (1 << 20) + 64 * count as u64).map_err(|it| anyhow!(it.cause))?;
    let header = Header::of(&text)?;
    let no_data = header.get(&["nodata_value", "nodata"]).map(|value| value as f32);

    let lines = (1..).zip(text.lines());
    let words =
        lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let cell = |(line, word): (usize, &str)| match number(word).map(|value| value as f32) {
        Some(value) if Some(value) == no_data => Ok(f32::NAN),
        Some(value) => Ok(value),
        None => bail!("line {line} has \"{word:.40}\"; heights are numbers with spaces between"),
    };
    // Some editors of DOS's time end a file with this sign.
    let words = words.skip(2 * header.0.len()).filter(|&(_, word)| word != "\x1a");
    let cells = words.map(cell).collect::<Result<Vec<_>>>()?;
    let found = cells.len();
    ensure!(found >= count, "{CUT_OFF}: it has {found} of {width} x {height} values");
    ensure!(found == count, "it has {found} values, and its header says {width} x {height}");

    let beside = ["prj", "PRJ"].map(|ending| path.with_extension(ending));
    let prj = beside.iter().find(|prj| prj.is_file()).map(|prj| read_text(prj, 1 << 20));
    let prj = prj.transpose()?;
    let units = prj.as_deref().map_or(Units::Unstated, Units::of_prj);
    Ok(Raster {
        values: Grid::from_cells(width, height, cells),
        scale: Scale::Heights {
            unit_m: prj.as_deref().and_then(Units::height_unit_m),
            levels: None,
        },
        footprint: header.footprint([width, height], units),
    })
}
