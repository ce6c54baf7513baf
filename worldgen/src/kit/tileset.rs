//! A kit that has been measured, and knows which of its tiles answers each mask.

use std::{ops::Range, sync::Arc};

use glam::Vec3Swizzles;

use super::{Kit, KitTile, Mask, Piece, Role};
use crate::{
    Catalogued,
    config::ConfigError,
    model::{Measures, Model, Source},
};

/// What a kit is to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Roads, hamlets and towns.
    Town,
    /// The insides of houses.
    Rooms,
    /// A dungeon.
    Dungeon,
    /// A race track.
    Track,
}

impl Use {
    /// The built-in kit for it, and the roles that it cannot do without.
    fn needs(self) -> (&'static str, &'static [Role]) {
        use Role::*;
        match self {
            Self::Town => ("town", &[Road, Building]),
            Self::Rooms => ("rooms", &[Floor, Wall, Exit, Light]),
            Self::Dungeon => ("dungeon", &[Floor, Wall, Exit, Light, Entrance, Chest]),
            Self::Track => ("town", &[Road]),
        }
    }
}

/// A piece, and its quarter turns clockwise.
type Turned = (u16, u8);

/// A kit at the size of its cells.
#[derive(Debug)]
pub struct Tileset {
    cell_m: f32,
    pieces: Vec<Piece>,
    /// For each role and then for any, and for each mask: its answers' places in `answers`.
    table: [[Range<u16>; 16]; Role::COUNT + 1],
    /// Each as often as its weight. An answer is one tile, or two that cover the mask between them.
    answers: Vec<Vec<Turned>>,
    /// The numbers of each role's pieces, each as often as its weight.
    by_role: [Vec<u16>; Role::COUNT],
}

impl Tileset {
    /// Reads a built-in kit or a kit's file, and measures its models.
    pub fn load(name_or_path: &str, purpose: Use, cell_m: f32) -> Result<Arc<Self>, ConfigError> {
        let kit = Kit::find(name_or_path)?;
        let measure = |source| Ok((Model::read(&source)?.measures(), source));
        let measured: Vec<_> = kit
            .tiles
            .iter()
            .filter_map(KitTile::source)
            .map(measure)
            .collect::<Result<_, ConfigError>>()?;
        let find = |source: &Source| measured.iter().find(|it| it.1 == *source).map(|it| &it.0);
        Ok(Self::new(&kit, purpose, cell_m, find))
    }

    /// A tile whose file has no measures is left out. A role that is needed and missing comes from
    /// the built-in kit.
    pub(crate) fn new<'a>(
        kit: &Kit,
        purpose: Use,
        cell_m: f32,
        measures: impl Fn(&Source) -> Option<&'a Measures>,
    ) -> Arc<Self> {
        let measured = |tile: &KitTile| measures(&tile.source()?);
        let scale = scale(kit.tiles.iter().filter_map(|it| Some((it, measured(it)?))), cell_m);
        let piece = |tile: &KitTile| match measured(tile) {
            Some(measures) => Some(Piece::measured(tile, measures, scale, cell_m)),
            None => Piece::built(tile, cell_m),
        };
        let mut pieces: Vec<_> = kit.tiles.iter().filter_map(piece).collect();
        let (fallback, needed) = purpose.needs();
        for &role in needed {
            if !pieces.iter().any(|it| it.role == role && it.cells == [1, 1]) {
                let spare = Kit::find(fallback).expect("it is built in").tiles;
                pieces.extend(spare.iter().filter(|it| it.role == role).filter_map(piece));
            }
        }

        let weighted = |role: Option<usize>| {
            let counts = |it: &Piece| role.map_or(it.role.joins(), |role| it.role as usize == role);
            let own = (0..).zip(&pieces).filter(move |(_, piece)| counts(piece));
            own.flat_map(|(number, piece)| std::iter::repeat_n(number, piece.weight.into()))
                .collect::<Vec<u16>>()
        };
        let mut answers = Vec::new();
        let table = std::array::from_fn(|role| {
            let numbers = weighted((role < Role::COUNT).then_some(role));
            std::array::from_fn(|mask| {
                let first = answers.len() as u16;
                answers.extend(answer(&pieces, &numbers, Mask(mask as u8)).into_iter().take(256));
                first..answers.len() as u16
            })
        });
        let by_role = std::array::from_fn(|role| weighted(Some(role)));
        Arc::new(Self { cell_m, pieces, table, answers, by_role })
    }

    /// The side of a cell.
    pub fn cell_m(&self) -> f32 {
        self.cell_m
    }

    /// Its tiles.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// How far a wall's face lies from the middle of its cell.
    pub(crate) fn wall_face_m(&self) -> f32 {
        let wall = self.pieces.iter().find(|piece| piece.role == Role::Wall);
        let halves = wall
            .into_iter()
            .flat_map(|wall| &wall.colliders)
            .map(|it| it.half_size.xz().min_element());
        halves.fold(0.0, f32::max)
    }

    #[inline]
    pub(super) fn fit(&self, role: Option<Role>, mask: Mask, bits: u32) -> &[Turned] {
        let Range { start, end } =
            self.table[role.map_or(Role::COUNT, |it| it as usize)][usize::from(mask.0 & 15)];
        let chosen = usize::from(start) + (((bits >> 16) * u32::from(end - start)) >> 16) as usize;
        if start == end { &[] } else { &self.answers[chosen] }
    }

    /// The pieces of a role, starting from a random one.
    pub(super) fn choices(&self, role: Role, bits: u32) -> impl Iterator<Item = u16> {
        let numbers = &self.by_role[role as usize];
        let (before, after) = numbers.split_at(((bits >> 16) as usize * numbers.len()) >> 16);
        after.iter().chain(before).copied()
    }
}

/// Metres to a unit of a kit's files. Its narrowest road or floor is one cell wide, or else its
/// widest wall or building is.
fn scale<'a>(tiles: impl Iterator<Item = (&'a KitTile, &'a Measures)>, cell_m: f32) -> f32 {
    let (mut ground, mut standing) = (None::<f32>, None::<f32>);
    for (tile, measures) in tiles {
        let width =
            measures.bounds.size().xz().max_element() / f32::from(tile.cells[0].max(tile.cells[1]));
        match tile.role {
            Role::Road | Role::Floor => ground = Some(ground.map_or(width, |it| it.min(width))),
            role if role.is_wall() || role == Role::Building => {
                standing = Some(standing.map_or(width, |it| it.max(width)))
            }
            _ => {}
        }
    }
    ground.or(standing).map_or(1.0, |width| cell_m / width.max(1e-6))
}

/// The tiles that open on every side of a mask and on the fewest others. If none does, the two that do.
fn answer(pieces: &[Piece], numbers: &[u16], wanted: Mask) -> Vec<Vec<Turned>> {
    let turned = |&number: &u16| {
        let piece = &pieces[usize::from(number)];
        let turns = 0..if piece.is_aligned { 1 } else { 4 };
        turns.map(move |turns| ((number, turns), piece.mask.turned(turns).0))
    };
    let mut all: Vec<_> = numbers.iter().flat_map(turned).collect();
    let extra = |mask: u8| (mask & wanted.0 == wanted.0).then(|| mask.count_ones());
    if let Some(fewest) = all.iter().filter_map(|&(_, mask)| extra(mask)).min() {
        return all
            .iter()
            .filter(|&&(_, mask)| extra(mask) == Some(fewest))
            .map(|&(it, _)| vec![it])
            .collect();
    }
    all.sort_by_key(|&(_, mask)| mask);
    all.dedup_by_key(|&mut (_, mask)| mask);
    let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (vec![a.0, b.0], a.1 | b.1)));
    pairs
        .filter_map(|(pair, mask)| Some((extra(mask)?, pair)))
        .min()
        .into_iter()
        .map(|it| it.1)
        .collect()
}
