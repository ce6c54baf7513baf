//! The stored form of a layout.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Result, SkeletonFileError, corners, ensure, rect};
use crate::{
    Anchor, Fault, Paint, Rect, Relaxation, Solid, Tile,
    layout::{Boulder, Clearing, District, Earthworks, Layout, Node, Plot, Regeneration, Tease},
    props::Prop,
};

type Point = [f32; 3];
/// Centre, half size, rotation, colour and pattern.
type Wall = (Point, Point, [f32; 4], [u8; 3], Name);

/// Node, role, position, facing and radius.
#[derive(Serialize, Deserialize)]
pub(super) struct PlotRecord(u32, Name, Point, [f32; 2], f32);

/// A choice by its name in RON, so that a later release can add others anywhere among them.
#[derive(Serialize, Deserialize)]
struct Name(String);

impl Name {
    fn of(choice: impl Serialize) -> Self {
        Self(ron::to_string(&choice).expect("a choice is plain data"))
    }

    fn restore<T: DeserializeOwned>(&self) -> Result<T> {
        ron::from_str(&self.0).map_err(|_| SkeletonFileError::Damaged("a name in it is unknown"))
    }

    fn restore_or<T: DeserializeOwned>(&self, other: fn(String) -> T) -> T {
        self.restore().unwrap_or_else(|_| other(self.0.clone()))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct LayoutRecord {
    districts: Vec<DistrictRecord>,
    /// The tile's q and r, and the kind.
    history: Vec<(i32, i32, Name)>,
}

#[derive(Serialize, Deserialize)]
struct DistrictRecord {
    area: [[f32; 2]; 2],
    gates: Vec<Point>,
    /// Id, kind, position, pad radius and items.
    nodes: Vec<(u32, Name, Point, f32, Vec<String>)>,
    trails: Vec<Vec<Point>>,
    /// From, to, sight line, and the straight and the walked distance.
    teases: Vec<(u32, u32, [Point; 2], f32, f32)>,
    /// Centre, radius, turn, shape and whether it is fixed.
    boulders: Vec<(Point, f32, f32, usize, bool)>,
    walls: Vec<Wall>,
    /// Kind, position, heading, span and rise.
    props: Vec<(Name, Point, f32, f32, f32)>,
    /// Line and half widths.
    clearings: Vec<([Point; 2], [f32; 2])>,
    ravine: Option<Vec<[f32; 2]>>,
    relaxations: Vec<Name>,
    faults: Vec<Name>,
    reach_m2: [u32; 2],
}

impl LayoutRecord {
    pub fn of(layout: &Layout) -> Self {
        Self {
            districts: each(&layout.districts, |district| DistrictRecord::of(district)),
            history: each(&layout.history, |it| (it.tile.q, it.tile.r, Name::of(it.kind))),
        }
    }

    pub fn restore(&self, window: &Rect, plots: &[Vec<PlotRecord>]) -> Result<Layout> {
        ensure(plots.len() == self.districts.len(), "its layout is broken")?;
        let districts = self.districts.iter().zip(plots);
        Ok(Layout {
            districts: districts
                .map(|(it, plots)| it.restore(window, plots).map(Arc::new))
                .collect::<Result<_>>()?,
            history: try_each(&self.history, |&(q, r, ref kind)| {
                Ok(Regeneration { tile: Tile { q, r }, kind: kind.restore()? })
            })?,
        })
    }
}

impl DistrictRecord {
    fn of(district: &District) -> Self {
        Self {
            area: corners(&district.area),
            gates: each(&district.gates, Vec3::to_array),
            nodes: each(&district.nodes, |it| {
                (it.id, Name::of(it.kind), it.position.into(), it.pad_radius_m, it.items.clone())
            }),
            trails: each(&district.trails, |trail| each(trail, Vec3::to_array)),
            teases: each(&district.teases, |it| {
                (it.from, it.to, it.sight_line.map(Into::into), it.straight_m, it.walked_m)
            }),
            boulders: each(&district.boulders, |it| {
                (it.centre.into(), it.radius_m, it.turn, it.shape, it.is_fixed)
            }),
            walls: each(&district.walls, |&Solid { centre, half_size, rotation, paint }| {
                let pattern = Name::of(paint.pattern());
                (centre.into(), half_size.into(), rotation.into(), paint.roots(), pattern)
            }),
            props: each(&district.props, |it| {
                (Name::of(it.kind), it.position.into(), it.heading, it.span_m, it.rise_m)
            }),
            clearings: each(&district.clearings, |it| (it.line.map(Into::into), it.half_width_m)),
            ravine: district.ravine.as_ref().map(|line| each(line, |&at| at.into())),
            relaxations: each(&district.relaxations, |it| Name::of(it)),
            faults: each(&district.faults, |it| Name::of(it)),
            reach_m2: district.reach_m2,
        }
    }

    fn restore(&self, window: &Rect, plots: &[PlotRecord]) -> Result<District> {
        let mut district = District {
            area: rect(self.area),
            gates: each(&self.gates, |&at| at.into()),
            nodes: try_each(&self.nodes, |&(id, ref kind, at, pad_radius_m, ref items)| {
                let (kind, items) = (kind.restore()?, items.clone());
                Ok(Node { id, kind, position: at.into(), pad_radius_m, items })
            })?,
            trails: each(&self.trails, |trail| each(trail, |&at| at.into())),
            teases: each(&self.teases, |&(from, to, line, straight_m, walked_m)| Tease {
                from,
                to,
                sight_line: line.map(Into::into),
                straight_m,
                walked_m,
            }),
            boulders: each(&self.boulders, |&(centre, radius_m, turn, shape, is_fixed)| Boulder {
                centre: centre.into(),
                radius_m,
                turn,
                shape: shape % Boulder::SHAPES,
                is_fixed,
            }),
            walls: try_each(&self.walls, |&(centre, half_size, rotation, roots, ref pattern)| {
                Ok(Solid {
                    centre: centre.into(),
                    half_size: half_size.into(),
                    rotation: Quat::from_array(rotation),
                    paint: Paint::from_roots(roots, pattern.restore()?),
                })
            })?,
            props: try_each(&self.props, |&(ref kind, at, heading, span_m, rise_m)| {
                Ok(Prop { kind: kind.restore()?, position: at.into(), heading, span_m, rise_m })
            })?,
            plots: try_each(plots, |&PlotRecord(node, ref role, at, facing, radius_m)| {
                ensure((0.0..50.0).contains(&radius_m), "its layout is broken")?;
                Ok(Plot {
                    node,
                    role: role.restore()?,
                    anchor: anchor(at, facing, window)?,
                    radius_m,
                })
            })?,
            clearings: (self.clearings.iter())
                .map(|&(line, half_width_m)| Clearing { line: line.map(Into::into), half_width_m })
                .collect(),
            ravine: self.ravine.as_ref().map(|line| each(line, |&at| at.into())),
            relaxations: each(&self.relaxations, |it| it.restore_or(Relaxation::Other)),
            faults: each(&self.faults, |it| it.restore_or(Fault::Other)),
            reach_m2: self.reach_m2,
            earthworks: Arc::default(),
        };
        ensure(is_sound(&district, window), "its layout is broken")?;
        district.earthworks = Earthworks::of(&district);
        Ok(district)
    }
}

pub(super) fn plots_of(district: &District) -> Vec<PlotRecord> {
    each(&district.plots, |&Plot { node, role, anchor, radius_m }| {
        PlotRecord(node, Name::of(role), anchor.position.into(), anchor.facing.into(), radius_m)
    })
}

pub(super) fn anchor(position: Point, facing: [f32; 2], window: &Rect) -> Result<Anchor> {
    let anchor = Anchor { position: position.into(), facing: facing.into() };
    let is_sound = window.contains(anchor.position.xz())
        && anchor.position.is_finite()
        && anchor.facing.is_normalized();
    ensure(is_sound, "its layout is broken").map(|()| anchor)
}

/// Whether all of a district lies in the window, and each of its lines has two ends.
fn is_sound(district: &District, window: &Rect) -> bool {
    let District { area, gates, nodes, trails, ravine, .. } = district;
    let places = trails.iter().flatten().chain(gates).chain(nodes.iter().map(|it| &it.position));
    places.clone().all(|at| at.is_finite())
        && places.map(|at| at.xz()).chain([area.min, area.max]).all(|at| window.contains(at))
        && ravine.iter().flatten().all(|at| at.is_finite())
        && nodes.iter().all(|node| node.pad_radius_m.is_finite())
        && trails.iter().map(Vec::len).chain(ravine.iter().map(Vec::len)).all(|count| count > 1)
}

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> U) -> Vec<U> {
    items.iter().map(convert).collect()
}

fn try_each<T, U>(items: &[T], convert: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    items.iter().map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_comes_back_as_itself_and_one_that_is_unknown_as_its_words() {
        let fault = Fault::TrailTooSteep { at: [1.5, -2.0].into(), degrees: 31.0 };
        assert_eq!(Name::of(&fault).restore_or(Fault::Other), fault);
        let unknown = Name("the moon is too low".into()).restore_or(Fault::Other);
        assert_eq!(Name::of(unknown).restore_or(Fault::Other).to_string(), "the moon is too low");
    }
}
