//! Chooses the lamps that light a frame.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use talweg_render::{LocalLight, MAX_LIGHTS, TimeOfDay};
use talweg_world::World;
use talweg_worldgen::{Rect, Viewpoint, kit::Lamp, math::smoothstep};

/// Street lamps light the ground within this distance.
const STREET_M: f32 = 150.0;

/// What multiplies the light that comes through a window.
pub(super) fn daylight(time: TimeOfDay) -> Vec3 {
    Vec3::ONE.lerp(vec3(0.015, 0.022, 0.05), time.dusk())
}

/// What multiplies a flame's light. Two waves that never fall into step, with a phase for each place.
fn flicker(position: Vec3, seconds: f32) -> Vec3 {
    let phase = position.element_sum() * 7.0;
    Vec3::splat(1.0 + 0.05 * (7.3 * seconds + phase).sin() + 0.03 * (12.9 * seconds - phase).sin())
}

/// Those nearest to what is looked at. The furthest fade, so that none is seen to come or go.
pub(super) fn nearest(
    world: &World,
    view: Viewpoint,
    time: TimeOfDay,
    seconds: f32,
) -> Vec<LocalLight> {
    let light = |lamp: Lamp, share: Vec3| LocalLight {
        position: lamp.position,
        reach_m: lamp.reach_m,
        intensity: lamp.intensity * share,
    };
    let (places, dusk) = (&world.skeleton().places, time.dusk());
    let mut lights: Vec<_> = match places.interior(world.player().space) {
        Some(interior) => interior
            .lamps()
            .map(|it| {
                light(it, if it.is_window { daylight(time) } else { flicker(it.position, seconds) })
            })
            .collect(),
        None if dusk == 0.0 => return Vec::new(),
        None => {
            let near = places.touching(Rect::around(view.eye.xz(), Vec2::splat(2.0 * STREET_M)));
            let headlights = world.drawn_car().filter(|car| car.is_driven).map(|car| {
                let position = car.placement().transform_point3(vec3(0.0, 4.0, -12.0));
                Lamp {
                    position,
                    reach_m: 26.0,
                    intensity: vec3(130.0, 115.0, 80.0),
                    is_window: false,
                }
            });
            near.flat_map(|place| place.tiles.lamps())
                .chain(headlights)
                .map(|it| light(it, Vec3::splat(dusk)))
                .collect()
        }
    };
    let focus = view.eye + 9.0 * view.forward();
    let distance_m = |light: &LocalLight| light.position.distance(focus);
    lights.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
    let limit_m = lights.get(MAX_LIGHTS).map_or(STREET_M, distance_m).min(STREET_M);
    lights.truncate(MAX_LIGHTS);
    lights.iter_mut().for_each(|light| {
        light.intensity *= smoothstep(limit_m, 0.75 * limit_m, distance_m(light))
    });
    lights
}
