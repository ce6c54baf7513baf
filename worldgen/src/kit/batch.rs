//! Tiles that have been placed, with the tileset that they are of.

use std::sync::Arc;

use glam::{Affine3A, Vec2};

use super::{Lamp, Mask, Piece, Role, STEPS, Tileset};
use crate::{Anchor, Seed, Solid};

/// Placed tiles of one tileset. A placement never leaves its batch without its piece.
#[derive(Clone, Debug)]
pub struct Batch {
    tileset: Arc<Tileset>,
    placements: Vec<(u16, Anchor)>,
}

/// One placed tile.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// What it is.
    pub piece: &'a Piece,
    /// That piece's place in its tileset.
    pub number: usize,
    /// Where it is.
    pub anchor: Anchor,
}

impl Placed<'_> {
    /// From its model to the space of its batch.
    pub fn placement(&self) -> Affine3A {
        self.anchor.placement() * self.piece.fit
    }

    /// The sides on which it goes on, if it lies along the grid.
    pub fn mask(&self) -> Mask {
        let turns = STEPS.iter().position(|step| step.as_vec2().dot(self.anchor.facing) > 0.7);
        self.piece.mask.turned(turns.unwrap_or(0) as u8)
    }
}

impl Batch {
    /// An empty one.
    pub fn new(tileset: &Arc<Tileset>) -> Self {
        Self::with_capacity(tileset, 0)
    }

    pub(super) fn with_capacity(tileset: &Arc<Tileset>, tiles: usize) -> Self {
        Self { tileset: Arc::clone(tileset), placements: Vec::with_capacity(tiles) }
    }

    /// What its tiles are of.
    pub fn tileset(&self) -> &Arc<Tileset> {
        &self.tileset
    }

    /// How many tiles it has.
    pub fn len(&self) -> usize {
        self.placements.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.placements.is_empty()
    }

    /// Its tiles, in the order in which they were placed.
    pub fn iter(&self) -> impl Iterator<Item = Placed<'_>> + Clone {
        self.placements.iter().map(|&(number, anchor)| Placed {
            piece: &self.tileset.pieces()[usize::from(number)],
            number: number.into(),
            anchor,
        })
    }

    /// The colliders of its tiles.
    pub fn solids(&self) -> impl Iterator<Item = Solid> {
        self.iter()
            .flat_map(|tile| tile.piece.colliders.iter().map(move |it| tile.anchor.solid(it)))
    }

    /// The lamps of its tiles.
    pub fn lamps(&self) -> impl Iterator<Item = Lamp> {
        self.iter().flat_map(|Placed { piece, anchor, .. }| {
            piece
                .lamps
                .iter()
                .map(move |lamp| Lamp { position: anchor.point(lamp.position), ..*lamp })
        })
    }

    /// Places by hand a tile of a role. Returns false if the tileset has none.
    pub fn place(&mut self, role: Role, anchor: Anchor, seed: Seed) -> bool {
        self.place_by(role, seed.bits(), |piece| (piece.cells == [1, 1]).then_some(anchor))
    }

    /// Places one tile of a role, wherever `site` puts it. One that `site` refuses gives way to the next.
    pub(crate) fn place_by(
        &mut self,
        role: Role,
        bits: u32,
        mut site: impl FnMut(&Piece) -> Option<Anchor>,
    ) -> bool {
        let pieces = self.tileset.pieces();
        let found = self
            .tileset
            .choices(role, bits)
            .find_map(|number| Some((number, site(&pieces[usize::from(number)])?)));
        self.placements.extend(found);
        found.is_some()
    }

    /// Places at a point what matches a mask: of one role, or of any that joins.
    #[inline]
    pub fn fit(&mut self, role: Option<Role>, mask: Mask, at: Vec2, bits: u32) {
        for &(number, turns) in self.tileset.fit(role, mask, bits) {
            self.placements
                .push((number, Anchor::on_plan(at, STEPS[usize::from(turns & 3)].as_vec2())));
        }
    }

    /// The same, moved from an anchor's own space into that round it.
    #[must_use]
    pub(crate) fn anchored(mut self, anchor: &Anchor) -> Self {
        self.placements.iter_mut().for_each(|(_, own)| *own = anchor.of(*own));
        self
    }
}
