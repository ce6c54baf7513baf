//! Where villagers and bots can walk in one place, and the ways there.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{
    Grid, Lattice, Passability, Rect, Skeleton, Solid, on_triangles, props::Prop, search::Frontier,
    vegetation::Layer,
};

const STEP_M: f32 = 0.5;
/// Open points lie this far from every obstacle.
const CLEARANCE_M: f32 = 0.62;
/// What lies between these heights above the ground is in the way.
const IN_THE_WAY_M: [f32; 2] = [0.25, 1.9];

/// A lattice of points that can be stood on, all joined.
#[derive(Debug)]
pub struct Floorplan {
    lattice: Lattice,
    is_open: Grid<bool>,
    /// The true ground outdoors, from the same origin. A room's floor is at 0.
    heights: Option<Grid<f32>>,
}

impl Floorplan {
    /// What can be reached from a point of a level floor.
    pub(super) fn level(area: &Rect, solids: impl Iterator<Item = Solid>, start: Vec2) -> Self {
        let lattice = area.lattice(STEP_M);
        let mut plan = Self { lattice, is_open: lattice.grid(true), heights: None };
        solids.for_each(|solid| plan.add_solid(&solid));
        plan.reached_from(start)
    }

    /// What can be reached from a point outdoors, round barriers, buildings, props and trunks.
    pub(super) fn outdoors(level: &Skeleton, area: &Rect, start: Vec2) -> Self {
        let mask = level.passability(area);
        let (area, lattice) = (mask.lattice.bounds(), mask.lattice.bounds().lattice(STEP_M));
        let is_open = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            mask.allows(lattice.point(column, row)) && mask.is_dry[(column / 2, row / 2)]
        });
        let Passability { heights, .. } = mask;
        let mut plan = Self { lattice, is_open, heights: Some(heights) };
        let near = |prop: &&Prop| area.grown(8.0).contains(prop.position.xz());
        let props = level.layout.props().filter(near).flat_map(|prop| level.prop_solids(prop));
        props.chain(level.places.solids(area)).for_each(|solid| plan.add_solid(&solid));
        for tree in level.ground.plants(&[Layer::Canopy], &area) {
            let radius_m = level.ground.flora().trunk_m(&tree) + CLEARANCE_M;
            lattice.disc(tree.at, radius_m).for_each(|cell| plan.is_open[cell] = false);
        }
        plan.reached_from(start)
    }

    fn add_solid(&mut self, solid: &Solid) {
        let (bounds, back) = (solid.bounds(), solid.rotation.inverse());
        let floor_m = self.height_at(solid.centre.xz());
        if bounds.max.y < floor_m + IN_THE_WAY_M[0] || bounds.min.y > floor_m + IN_THE_WAY_M[1] {
            return;
        }
        let near = Rect { min: bounds.min.xz(), max: bounds.max.xz() }.grown(CLEARANCE_M);
        let y = (floor_m + 1.0).clamp(bounds.min.y, bounds.max.y);
        for (column, row) in self.lattice.cells_in(&near) {
            let own = back * (self.lattice.point(column, row).extend(y).xzy() - solid.centre);
            self.is_open[(column, row)] &=
                (own.abs() - solid.half_size).max(Vec3::ZERO).length() >= CLEARANCE_M;
        }
    }

    fn reached_from(self, start: Vec2) -> Self {
        let mut reached = self.lattice.grid(false);
        let mut open = Vec::from_iter(self.nearest_open(start).map(|at| self.cell(at)));
        while let Some(cell) = open.pop() {
            if self.has(cell)
                && !std::mem::replace(&mut reached[(cell.x as usize, cell.y as usize)], true)
            {
                open.extend(crate::kit::STEPS.map(|step| cell + step));
            }
        }
        Self { is_open: reached, ..self }
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        ((point - self.lattice.origin) / STEP_M + 0.5).floor().as_ivec2()
    }

    fn point(&self, cell: IVec2) -> Vec2 {
        self.lattice.origin + cell.as_vec2() * STEP_M
    }

    fn has(&self, cell: IVec2) -> bool {
        let (column, row) = (cell.x as usize, cell.y as usize);
        column < self.lattice.columns && row < self.lattice.rows && self.is_open[(column, row)]
    }

    /// Whether one can stand at a point.
    pub fn is_open(&self, point: Vec2) -> bool {
        self.has(self.cell(point))
    }

    /// The height of the ground or the floor at a point.
    pub fn height_at(&self, point: Vec2) -> f32 {
        self.heights.as_ref().map_or(0.0, |it| on_triangles(it, point - self.lattice.origin))
    }

    /// The nearest point within 4 m at which one can stand.
    pub fn nearest_open(&self, point: Vec2) -> Option<Vec2> {
        let open = self.lattice.disc(point, 4.0).filter(|&cell| self.is_open[cell]);
        let points = open.map(|(column, row)| self.lattice.point(column, row));
        points.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }

    /// Whether the straight way between two points is open.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let steps = (from.distance(to) / 0.1) as u32 + 1;
        (0..=steps).all(|step| self.is_open(from.lerp(to, step as f32 / steps as f32)))
    }

    /// The corners of a short way from near one point to near another, its end first.
    pub fn way(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let [start, goal] = [self.nearest_open(from)?, self.nearest_open(to)?];
        if self.is_clear(from, goal) {
            return Some(vec![goal]);
        }
        // Searching from the goal gives the cells in the order that is wanted.
        let cells = self.search(self.cell(goal), self.cell(start))?;
        let (mut corners, mut seen) = (vec![goal], goal);
        for at in cells.into_iter().map(|cell| self.point(cell)) {
            if !self.is_clear(corners[corners.len() - 1], at) {
                corners.push(seen);
            }
            seen = at;
        }
        corners.extend((!self.is_clear(corners[corners.len() - 1], from)).then_some(start));
        Some(corners)
    }

    /// A*, weighted to be quick rather than shortest.
    fn search(&self, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
        let width = self.lattice.columns as i32;
        let number = |cell: IVec2| (cell.y * width + cell.x) as usize;
        let cell = |number: usize| IVec2::new(number as i32 % width, number as i32 / width);
        let mut frontier = Frontier::new(self.is_open.cells().len());
        frontier.start(number(from), 0.0);
        while let Some((here, so_far)) = frontier.next() {
            if here == number(to) {
                return Some(frontier.path(here).into_iter().map(cell).collect());
            }
            for step in crate::kit::STEPS {
                let [ahead, aside] = [step, step.perp()].map(|step| cell(here) + step);
                let nexts = [(ahead, 1.0, true), (ahead + step.perp(), 1.42, self.has(aside))];
                for (next, cost, _) in
                    nexts.into_iter().filter(|it| it.2 && self.has(ahead) && self.has(it.0))
                {
                    frontier.offer(here, number(next), so_far + cost, || {
                        1.6 * (next - to).as_vec2().length()
                    });
                }
            }
        }
        None
    }
}
