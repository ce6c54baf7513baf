//! Finds the cheapest way for a trail, over open ground and along the trails already there.
//!
//! Open ground is a 4 m lattice with steps in sixteen directions, fine enough for switchbacks. A
//! turn costs extra, which keeps their legs long. Water is crossed only by fords in the network.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Boulder, Land, Network, Trail, TrailSettings,
    crossings::{ford_ends, is_gentle},
};
use crate::{
    Grid, Lattice, Rect, Seed, noise::Fbm, patches::patches, search::Frontier, water::Ford,
};

const CELL_M: f32 = 4.0;
/// Trails keep this far from water, from the hidden wall and from a district's edge.
const CLEARANCE_M: f32 = 7.0;
/// Cells this near to a trail count as beside it.
const BESIDE_M: f32 = 14.0;
/// No step rises more than this over its run. Earthworks bring it down to a trail's limit.
const STEEPEST_STEP: f32 = 0.5;
/// The metres that turning right round costs.
const TURN_COST_M: f32 = 110.0;
const GRADE_STEPS: usize = 64;
const NO_POINT: u32 = u32::MAX;

const STEPS: [(i8, i8); 16] = [
    (1, 0),
    (2, 1),
    (1, 1),
    (1, 2),
    (0, 1),
    (-1, 2),
    (-1, 1),
    (-2, 1),
    (-1, 0),
    (-2, -1),
    (-1, -1),
    (-1, -2),
    (0, -1),
    (1, -2),
    (1, -1),
    (2, -1),
];

#[derive(Clone)]
pub(super) struct Router {
    lattice: Lattice,
    heights: Grid<f32>,
    /// What a metre costs on the level in each cell. Infinite where no trail may go.
    costs: Grid<f32>,
    /// Whether each cell is in the largest part that trails can get round.
    is_main: Grid<bool>,
    /// That part reaches into this.
    heart: Rect,
    is_wet: Grid<bool>,
    /// The fords in the area that a trail can take.
    pub fords: Vec<Ford>,
    is_beside: Grid<bool>,
    /// A point of the network that each cell gives onto.
    doors: Grid<u32>,
    by_grade: [f32; GRADE_STEPS],
    settings: TrailSettings,
}

/// One stop on a way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Open(Vec2),
    Point(usize),
}

impl Router {
    pub fn new(land: &Land<'_>, area: &Rect) -> Self {
        let lattice = area.grown(2.0 * CELL_M).lattice(CELL_M);
        let (surface, settings) = (land.ground.surface(&lattice), land.settings.trails.clone());
        let heights = surface.heights;
        let is_wet = surface.wet.map_or_else(
            || lattice.grid(false),
            |wet| wet.shore_m.map(|&shore_m| shore_m < CLEARANCE_M - 1.0),
        );
        let fords = land
            .ground
            .water()
            .fords()
            .filter(|ford| area.contains(ford.middle.at) && is_gentle(land, ford))
            .collect();
        let costs = level_costs(land, area, &lattice, &heights, &is_wet);
        let by_grade = grade_costs(&settings);
        let mut router = Self {
            lattice,
            heights,
            costs,
            is_wet,
            fords,
            is_main: lattice.grid(false),
            heart: land.heart(),
            is_beside: lattice.grid(false),
            doors: lattice.grid(NO_POINT),
            by_grade,
            settings,
        };
        router.find_main_part(&[]);
        router
    }

    /// Finds the largest part that trails can get round, by open ground, fords and `kept` trails.
    pub fn find_main_part(&mut self, kept: &[Trail]) {
        let mut is_open = self.costs.map(|cost| cost.is_finite());
        kept.iter()
            .flatten()
            .flat_map(|point| self.lattice.disc(point.xz(), 3.5))
            .for_each(|cell| is_open[cell] = true);
        self.is_main.cells_mut().fill(false);
        for ford in &self.fords {
            let [from, to] = ford_ends(ford);
            if [from, to].iter().all(|&end| self.is_open(end)) {
                let steps = from.distance(to) as u8;
                for at in (0..=steps).map(|step| from.lerp(to, f32::from(step) / f32::from(steps)))
                {
                    [at, at + Vec2::X * CELL_M]
                        .into_iter()
                        .for_each(|at| is_open[self.lattice.nearest(at)] = true);
                }
            }
        }
        let open_parts = patches(&is_open).into_iter().filter(|part| is_open.cells()[part[0]]);
        let is_in_heart = |cell: &usize| self.heart.contains(self.lattice.point_of(*cell));
        open_parts
            .filter(|part| part.iter().any(is_in_heart))
            .max_by_key(Vec::len)
            .into_iter()
            .flatten()
            .for_each(|cell| self.is_main.cells_mut()[cell] = true);
    }

    pub fn is_open(&self, point: Vec2) -> bool {
        self.costs[self.lattice.nearest(point)].is_finite()
    }

    /// Whether trails from the rest of the district can get to a point, and to all round it.
    pub fn can_reach(&self, point: Vec2) -> bool {
        self.is_main[self.lattice.nearest(point)]
            && [Vec2::ZERO, Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                .iter()
                .all(|&way| self.is_open(point + way * 6.0))
    }

    /// How steep the way in from a point on the district's edge is. Infinite if there is none.
    pub fn gate_cost(&self, at: Vec2, inwards: Vec2) -> f32 {
        let slope = |depth_m: f32| {
            let (column, row) = self.lattice.nearest(at + inwards * depth_m);
            self.heights.gradient(column, row).length() / CELL_M
        };
        let is_dry = self.lattice.disc(at, 12.0).all(|cell| !self.is_wet[cell]);
        if is_dry && self.can_reach(at + inwards * 16.0) {
            [0.0, 8.0, 16.0, 32.0].map(slope).iter().sum::<f32>() / 4.0
        } else {
            f32::INFINITY
        }
    }

    /// Sets the cost of each cell within `radius_m` of a point, where `applies`.
    fn set_costs(
        &mut self,
        centre: Vec2,
        radius_m: f32,
        cost: f32,
        applies: impl Fn(Vec2) -> bool,
    ) {
        for cell in self
            .lattice
            .disc(centre, radius_m)
            .filter(|&(column, row)| applies(self.lattice.point(column, row)))
        {
            self.costs[cell] = cost;
        }
    }

    /// Keeps trails out of a disc.
    pub fn close(&mut self, centre: Vec2, radius_m: f32) {
        self.close_where(centre, radius_m, |_| true);
    }

    pub fn close_where(&mut self, centre: Vec2, radius_m: f32, applies: impl Fn(Vec2) -> bool) {
        self.set_costs(centre, radius_m, f32::INFINITY, applies);
    }

    pub fn close_boulders(&mut self, boulders: &[Boulder]) {
        boulders.iter().for_each(|boulder| self.close(boulder.centre.xz(), boulder.radius_m + 5.0));
    }

    /// Opens the margin of the district at a gate.
    pub fn open_gate(&mut self, gate: Vec2, area: &Rect) {
        self.set_costs(gate, 11.0, 1.5, |at| area.contains(at));
    }

    /// Makes the ground round a pad level in the router's eyes, as it will be.
    pub fn level(&mut self, centre: Vec3, radius_m: f32) {
        self.lattice.disc(centre.xz(), radius_m).for_each(|cell| self.heights[cell] = centre.y);
    }

    /// Makes a way of an earlier trail wherever the land alone would allow none.
    pub fn remember(&mut self, trail: &Trail) {
        for point in trail {
            for cell in self.lattice.disc(point.xz(), 3.0) {
                if (self.heights[cell] - point.y).abs() > 0.8 {
                    self.heights[cell] = point.y;
                }
            }
        }
    }

    /// Lets ways join and leave the network at a point, from open cells within `reach_m`.
    pub fn add_door(&mut self, point: usize, at: Vec2, reach_m: f32) {
        self.lattice.disc(at, reach_m).for_each(|cell| self.doors[cell] = point as u32);
    }

    /// Makes running beside a point of a trail dear.
    pub fn add_trail_point(&mut self, at: Vec2) {
        self.lattice.disc(at, BESIDE_M).for_each(|cell| self.is_beside[cell] = true);
    }

    /// The cheapest way from a point of the network to any of `goals`.
    ///
    /// With `must_leave`, it sets out over open ground rather than along the network.
    pub fn route(
        &self,
        network: &Network,
        from: usize,
        goals: &[usize],
        must_leave: bool,
    ) -> Option<Vec<Stop>> {
        let search = Search::new(self, network, from, goals);
        let mut frontier = Frontier::new(search.cells + network.points.len());
        frontier.start(search.cells + from, 0.0);
        while let Some((node, so_far)) = frontier.next() {
            match node.checked_sub(search.cells) {
                None => search.leave_cell(&mut frontier, node, so_far),
                Some(point) if point != from && goals.contains(&point) => {
                    return Some(
                        frontier.path(node).into_iter().map(|it| search.stop(it)).collect(),
                    );
                }
                Some(point) => {
                    if point != from || !must_leave {
                        search.follow_trails(&mut frontier, point, so_far);
                    }
                    search.leave_trail(&mut frontier, point, so_far);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn grade_cost(&self, grade: f32) -> f32 {
        self.by_grade
            [((grade * (GRADE_STEPS as f32 / STEEPEST_STEP)) as usize).min(GRADE_STEPS - 1)]
    }

    fn door_cost(&self, cell: usize, point: Vec3) -> f32 {
        let at = self.lattice.point_of(cell);
        4.0 * at.distance(point.xz()) + 6.0 * (self.heights.cells()[cell] - point.y).abs() + 4.0
    }
}

/// One A* search. Its nodes are the router's cells, and after them the network's points.
struct Search<'a> {
    router: &'a Router,
    network: &'a Network,
    cells: usize,
    /// The few goals that are nearest to the start, which the search makes for.
    aims: Vec<Vec2>,
    /// Each of [`STEPS`] in cells and in metres, with its direction and its length.
    steps: [(isize, Vec2, Vec2, f32); 16],
}

impl<'a> Search<'a> {
    fn new(router: &'a Router, network: &'a Network, from: usize, goals: &[usize]) -> Self {
        let start = network.points[from].xz();
        let mut aims: Vec<_> = goals.iter().map(|&goal| network.points[goal].xz()).collect();
        aims.sort_by(|a, b| a.distance(start).total_cmp(&b.distance(start)));
        aims.truncate(4);
        let steps = STEPS.map(|(east, south)| {
            let step = Vec2::new(east.into(), south.into()) * CELL_M;
            let offset = isize::from(south) * router.lattice.columns as isize + isize::from(east);
            (offset, step, step.normalize(), step.length())
        });
        Self { router, network, cells: router.costs.cells().len(), aims, steps }
    }

    #[inline]
    fn place(&self, node: usize) -> Vec2 {
        match node.checked_sub(self.cells) {
            None => self.router.lattice.point_of(node),
            Some(point) => self.network.points[point].xz(),
        }
    }

    fn stop(&self, node: usize) -> Stop {
        node.checked_sub(self.cells).map_or_else(|| Stop::Open(self.place(node)), Stop::Point)
    }

    /// A guess at the cost from a point on.
    #[inline]
    fn to_go(&self, at: Vec2) -> f32 {
        1.3 * self.aims.iter().map(|aim| aim.distance_squared(at)).fold(f32::MAX, f32::min).sqrt()
    }

    /// Offers the steps to other cells, and the way onto any trail that the cell gives onto.
    #[inline]
    fn leave_cell(&self, frontier: &mut Frontier, cell: usize, so_far: f32) {
        let (router, here) = (self.router, self.place(cell));
        let (heights, costs) = (router.heights.cells(), router.costs.cells());
        let before = frontier.came_from(cell).filter(|&before| before < self.cells);
        let heading = before.map(|before| (here - self.place(before)).normalize());
        for &(offset, step, direction, length_m) in &self.steps {
            // Open cells are at least two from the lattice's edge.
            let next = cell.wrapping_add_signed(offset);
            let grade = (heights[next] - heights[cell]).abs() / length_m;
            if frontier.is_done(next) || grade >= STEEPEST_STEP {
                continue;
            }
            let turn = heading.map_or(0.0, |heading| 0.5 - 0.5 * heading.dot(direction));
            let beside =
                if router.is_beside.cells()[next] { router.settings.beside_cost } else { 1.0 };
            let cost = length_m * costs[next] * beside * router.grade_cost(grade)
                + TURN_COST_M * turn * turn.sqrt();
            frontier.offer(cell, next, so_far + cost, || self.to_go(here + step));
        }
        let door = router.doors.cells()[cell] as usize;
        if door != NO_POINT as usize {
            let point = self.network.points[door];
            let cost = router.door_cost(cell, point);
            frontier.offer(cell, self.cells + door, so_far + cost, || self.to_go(point.xz()));
        }
    }

    fn follow_trails(&self, frontier: &mut Frontier, point: usize, so_far: f32) {
        let (router, points, node) = (self.router, &self.network.points, self.cells + point);
        for &next in &self.network.links[point] {
            let along = points[next] - points[point];
            let cost = along.xz().length()
                * router.settings.reuse_cost
                * router.grade_cost((along.y.abs() / along.xz().length().max(0.1)).min(0.2));
            frontier
                .offer(node, self.cells + next, so_far + cost, || self.to_go(points[next].xz()));
        }
    }

    /// Offers the open cells that give onto a point.
    fn leave_trail(&self, frontier: &mut Frontier, point: usize, so_far: f32) {
        let (router, here, node) = (self.router, self.network.points[point], self.cells + point);
        let near = router.lattice.disc(here.xz(), 2.0 * CELL_M);
        let is_door =
            |&cell: &_| router.doors[cell] == point as u32 && router.costs[cell].is_finite();
        for (column, row) in near.filter(is_door) {
            let next = row * router.lattice.columns + column;
            let cost = router.door_cost(next, here);
            frontier.offer(node, next, so_far + cost, || self.to_go(self.place(next)));
        }
    }
}

/// What a metre costs on the level in each cell.
fn level_costs(
    land: &Land<'_>,
    area: &Rect,
    lattice: &Lattice,
    heights: &Grid<f32>,
    is_wet: &Grid<bool>,
) -> Grid<f32> {
    let whim = Fbm::new(Seed(0).stream("trails"), 70.0, 1.1, 2, 0.6).on(lattice);
    let inside = area.grown(-CLEARANCE_M);
    let from_estate = land.ground.estate().and_then(|estate| estate.distances_m(lattice));
    let mut costs = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
        let (cell, at) = ((column, row), lattice.point(column, row));
        let is_built = from_estate.as_ref().is_some_and(|it| it[cell] < 4.0);
        if is_wet[cell] || is_built || !inside.contains(at) {
            return f32::INFINITY;
        }
        // A bench in a steep side slope is a scar, so gentler ground is worth a detour.
        let side_slope = (heights.gradient(column, row).length() / CELL_M - 0.35).max(0.0);
        (1.25 + whim[cell]).max(0.7) + 9.0 * side_slope * side_slope
    });
    for (row, costs) in costs.rows_mut().enumerate() {
        land.boundary
            .for_runs_beyond(lattice, row, 2.0 * CLEARANCE_M, |run| costs[run].fill(f32::INFINITY));
    }
    costs
}

/// How many times as much it costs at each grade.
fn grade_costs(settings: &TrailSettings) -> [f32; GRADE_STEPS] {
    let usual = libm::tanf((settings.usual_deg - 2.5).to_radians());
    std::array::from_fn(|step| {
        let grade = (step as f32 + 0.5) * STEEPEST_STEP / GRADE_STEPS as f32;
        libm::expf(settings.slope_cost * grade)
            + 600.0 * (grade - usual).max(0.0) * (grade - usual).max(0.0)
            + 25.0 * (grade - usual).max(0.0)
    })
}
