//! Where on the plan a level's faults, detours and open ground are.

use glam::{Vec2, Vec3Swizzles};

use crate::{
    Grid, Skeleton, Subject,
    layout::{Node, Tease},
    passability::WalkGraph,
    patches::patches,
};

impl Skeleton {
    /// Where the subject of a fault or a relaxation is. One that is nowhere gets the window's middle.
    pub fn place_of(&self, subject: Subject) -> Vec2 {
        let place = |node: &Node| node.position.xz();
        let found = match subject {
            Subject::Point(at) => Some(at),
            Subject::Node(id) => self.layout.nodes().find(|node| node.id == id).map(place),
            Subject::The(kind) => self.layout.first(kind).map(place),
            Subject::LandOutOfReach => self.largest_cut_off(),
            Subject::Level => None,
        };
        found.unwrap_or(self.window.centre())
    }

    /// A point of the largest piece of dry land out of reach, in the district that has the most of it.
    fn largest_cut_off(&self) -> Option<Vec2> {
        let district = self
            .layout
            .districts
            .iter()
            .max_by_key(|it| it.reach_m2[1].saturating_sub(it.reach_m2[0]))?;
        let mask = self.passability(&district.area);
        let (is_reached, lattice) = (mask.reach(district.entry()), mask.lattice);
        let is_cut_off = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            mask.is_dry[(column, row)] && !is_reached[(column, row)]
        });
        let pieces = patches(&is_cut_off).into_iter().filter(|piece| is_cut_off.cells()[piece[0]]);
        let cell = pieces.max_by_key(Vec::len).map(|piece| piece[piece.len() / 2])?;
        Some(lattice.point_of(cell))
    }

    /// The point itself if the player could walk there, or else the nearest in its district that they could.
    pub fn reachable_near(&self, point: Vec2) -> Option<Vec2> {
        let district =
            self.layout.districts.iter().find(|district| district.area.contains(point))?;
        let mask = self.passability(&district.area);
        let is_reached = mask.reach(district.entry());
        if mask.allows(point) && is_reached[mask.lattice.nearest(point)] {
            return Some(point);
        }
        let near = |radius_m| {
            let cells = mask.lattice.disc(point, radius_m).filter(|&cell| is_reached[cell]);
            let points = cells.map(|(column, row)| mask.lattice.point(column, row));
            points.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        };
        near(30.0).or_else(|| near(district.area.size().length()))
    }

    /// Each tease, with the shortest walk over its district from its one end to the other.
    pub fn detours(&self) -> Vec<(&Tease, Vec<Vec2>)> {
        let districts = self.layout.districts.iter().filter(|district| !district.teases.is_empty());
        let walks = districts.flat_map(|district| {
            let graph = WalkGraph::new(&self.passability(&district.area));
            district.teases.iter().map(move |tease| {
                let [from, to] = tease.sight_line.map(Vec3Swizzles::xz);
                (tease, graph.cheapest(from, to, 1.0, Vec2::distance).unwrap_or_default().1)
            })
        });
        walks.collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{
        Fault,
        layout::{Boulder, NodeKind},
        tests::VALLEY,
    };

    #[test]
    fn the_faults_of_a_buried_node_are_placed_at_it() {
        let mut level = VALLEY.clone();
        let centre = level.layout.first(NodeKind::Key).unwrap().position;
        let boulder = Boulder { centre, radius_m: 9.0, turn: 0.0, shape: 0, is_fixed: true };
        Arc::make_mut(&mut level.layout.districts[0]).boulders.push(boulder);
        let faults = level.check();
        for words in ["cannot be reached", "a trail is blocked"] {
            let fault = faults.iter().find(|fault| fault.to_string().contains(words)).unwrap();
            assert!(level.place_of(fault.subject()).distance(centre.xz()) < 12.0, "{fault}");
        }
        let cut_off = VALLEY.place_of(Fault::LittleReach { percent: 60.0 }.subject());
        assert_ne!(VALLEY.reachable_near(cut_off), Some(cut_off));
        assert_eq!(level.place_of(Fault::NoTownSite.subject()), level.window.centre());
    }

    #[test]
    fn a_point_in_a_barrier_moves_to_open_ground_beside_it() {
        assert_eq!(VALLEY.reachable_near(VALLEY.spawn.xz()), Some(VALLEY.spawn.xz()));
        let wall = VALLEY.solids[0].centre.xz();
        let beside = VALLEY.reachable_near(wall).unwrap();
        assert!((0.5..3.0).contains(&beside.distance(wall)), "{beside} for {wall}");
        assert_eq!(VALLEY.reachable_near(VALLEY.window.max + 1.0), None);
    }

    #[test]
    fn a_detour_is_as_long_as_its_tease_says() {
        let detours = VALLEY.detours();
        assert!(detours.len() >= 2);
        for (tease, way) in detours {
            let length_m: f32 = way.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            assert!(
                (0.98..1.15).contains(&(length_m / tease.walked_m)),
                "{length_m} m for {tease:?}"
            );
        }
    }
}
