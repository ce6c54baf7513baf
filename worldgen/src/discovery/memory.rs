//! A discovery as a save keeps it.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Discovery, Mark, SheetKey, Sight, blank_sheet};

/// What a cell can be remembered as, in the order of their codes.
const CODES: [Option<Mark>; 4] = [None, Some(Mark::Land), Some(Mark::Trail), Some(Mark::Wall)];

/// All that was seen, without what is in sight just now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// Each sheet's cells in rows, as runs: four times the length, plus the code.
    sheets: BTreeMap<[i16; 2], Vec<u16>>,
    nodes: BTreeMap<u32, Vec2>,
}

impl From<&Discovery> for Memory {
    fn from(discovery: &Discovery) -> Self {
        let run = |cells: &[Sight]| {
            let code = CODES.iter().take_while(|&&mark| mark != cells[0].mark()).count();
            (CODES.len() * cells.len() + code) as u16
        };
        let sheets = discovery.sheets.iter().map(|(key, sheet)| {
            let runs = sheet.cells().chunk_by(|a, b| a.mark() == b.mark());
            (key.map(|index| index as i16), runs.map(run).collect())
        });
        Self { sheets: sheets.collect(), nodes: discovery.nodes.clone() }
    }
}

impl From<&Memory> for Discovery {
    fn from(memory: &Memory) -> Self {
        let sheets = memory.sheets.iter().map(|(key, runs)| {
            let marks = runs
                .iter()
                .map(|&run| usize::from(run))
                .flat_map(|run| std::iter::repeat_n(CODES[run % CODES.len()], run / CODES.len()));
            let mut sheet = blank_sheet();
            for (sight, mark) in sheet.cells_mut().iter_mut().zip(marks) {
                *sight = mark.map_or(Sight::Unknown, Sight::Discovered);
            }
            (key.map(i32::from) as SheetKey, sheet)
        });
        Self { sheets: sheets.collect(), nodes: memory.nodes.clone(), ..Self::default() }
    }
}
