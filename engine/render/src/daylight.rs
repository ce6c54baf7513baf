//! All that follows from the time of day: the sky, the light, the exposure and the land's shadows.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles};
use half::f16;
use rayon::prelude::*;
use talweg_worldgen::{Grid, Skeleton, Weather, math::smoothstep, panorama::Panorama};

use crate::{
    TimeOfDay,
    atmosphere::{Atmosphere, Ray},
    shader_struct,
};

/// As in `air.wgsl`.
pub(crate) const SKY_SIZE: [u32; 2] = [64, 65];

/// Kilometres above the sea: where the sky is seen from, and where clouds are lit.
const OBSERVER: f32 = 0.9;
const CLOUDS: f32 = 3.0;
/// Far brighter and bluer than it is, as an eye that is used to the dark sees it.
const MOONLIGHT: Vec3 = Vec3::new(1.8e-4, 3.0e-4, 5.4e-4);
/// The sky lights shade more than it should, as the eye's own adapting does.
const COOL_SHADE: Vec3 = Vec3::new(1.45, 1.6, 1.75);
/// What dust near the ground leaves of a low sun, besides what the air does.
const LOW_SUN: Vec3 = Vec3::new(1.0, 0.82, 0.62);
const GREEN_LAND: Vec3 = Vec3::new(0.18, 0.175, 0.11);
const DRY_LAND: Vec3 = Vec3::new(0.46, 0.35, 0.24);

shader_struct! {
    struct Daylight {
        towards_light: Vec3,
        night: f32,
        light: Vec3,
        mist_per_m: f32,
        ambient: Vec3,
        mist_floor_m: f32,
        ambient_up: Vec3,
        cloud_base_m: f32,
        ambient_ahead: Vec3,
        cloud_threshold: f32,
        cloud_light: Vec3,
        haze_per_m: f32,
        shaded_air: Vec3,
        sun_sign: f32,
    }
}

/// What the light of a level is worked out from.
pub(crate) struct Climate {
    atmosphere: Atmosphere,
    weather: Weather,
    /// Dry land is brighter than green: it throws more light into the shade, and is exposed less.
    aridity: f32,
    pub panorama: Panorama,
    mist_floor_m: f32,
    cloud_base_m: f32,
}

/// The light of one time, ready for the GPU.
pub(crate) struct Hour {
    pub daylight: Daylight,
    pub sky: Grid<[f16; 4]>,
    pub horizons: [Grid<[f16; 4]>; 2],
}

fn halves(colour: Vec3) -> [f16; 4] {
    colour.extend(1.0).to_array().map(f16::from_f32)
}

fn luminance(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

impl Climate {
    /// `texels` is the side of the maps of the land's shadows.
    pub fn new(level: &Skeleton, texels: usize) -> Self {
        let weather = level.look.palette.weather;
        let panorama = Panorama::new(&level.ground, texels);
        let floor =
            level.ground.heights(&level.window.lattice(level.window.size().max_element() / 32.0));
        // Clouds are drawn behind all land, so they must be above it.
        let cloud_base_m = (panorama.sheets[1].heights.range().1 + 150.0).max(1700.0);
        Self {
            atmosphere: Atmosphere::new(weather.haze),
            weather,
            aridity: level.look.palette.aridity,
            panorama,
            mist_floor_m: floor.range().0,
            cloud_base_m,
        }
    }

    pub fn at(&self, time: TimeOfDay) -> Hour {
        let (daylight, sky) = self.light(time);
        let shadows = self.panorama.shadows(daylight.towards_light);
        let horizons = [0, 1].map(|i| {
            let sheet = &self.panorama.sheets[i];
            let texels = shadows[i].cells().par_iter().zip(sheet.openness.cells()).map(
                |(shadow, &openness)| {
                    // The sun's own width blurs a shadow by a hundredth of its length.
                    halves(Vec3::new(
                        shadow.height_m,
                        0.25 * sheet.lattice.spacing_m + 0.01 * shadow.caster_m,
                        openness,
                    ))
                },
            );
            Grid::from_cells(sheet.lattice.columns, sheet.lattice.rows, texels.collect())
        });
        Hour { daylight, sky, horizons }
    }

    /// The light scattered once and more often, and the share of what lies behind that it replaces.
    fn look(&self, direction: Vec3, sun: Vec3, length: f32) -> [Vec3; 3] {
        let by_sun = self.atmosphere.look(OBSERVER, direction, sun, length);
        let by_moon = if sun.y < 0.05 {
            self.atmosphere.look(OBSERVER, direction, -sun, length)
        } else {
            Ray::default()
        };
        [
            by_sun.once + by_moon.once * MOONLIGHT,
            by_sun.often + by_moon.often * MOONLIGHT,
            1.0 - by_sun.clear,
        ]
    }

    fn light(&self, time: TimeOfDay) -> (Daylight, Grid<[f16; 4]>) {
        let towards_sun = time.towards_sun();
        let Weather { clouds, mist, haze } = self.weather;
        // The sky is worked out with the sun's bearing along x.
        let sun = Vec3::new(towards_sun.xz().length(), towards_sun.y, 0.0);
        let (sun_sign, up) = (sun.y.signum(), sun.y.abs());
        let (light, cloud_light) = self.direct_light(sun);
        let [above, ahead, behind] = [Vec3::Y, Vec3::X, Vec3::NEG_X].map(|normal| {
            self.skylight(normal, sun) * COOL_SHADE
                + cloud_light * (0.025 + 0.09 * clouds) * (0.5 + 0.5 * normal.y) * up
        });
        let bounce = GREEN_LAND.lerp(DRY_LAND, self.aridity) * (light * up / PI + above);

        let exposure = self.exposure(light * (0.5 * up + 0.27) / PI + above);
        // Under a low sun whole valleys lie in shade, and must stay readable.
        let shade =
            exposure * (1.0 + 0.6 * smoothstep(0.55, 0.2, sun.y) * smoothstep(-0.03, 0.12, sun.y));
        let [_, often, lost] = self.look(Vec3::Z, sun, 25.0);
        let dawn = ((time.hours - 5.5) / 24.0 * TAU).cos().mul_add(0.5, 0.5).powi(7);
        let daylight = Daylight {
            towards_light: towards_sun * sun_sign,
            night: smoothstep(-0.06, -0.18, sun.y),
            light: light * exposure,
            mist_per_m: mist * (2e-5 + 7e-4 * dawn + 4e-5 * smoothstep(0.35, 0.05, sun.y)),
            ambient: (0.25 * (ahead + behind + above) + 0.5 * bounce) * shade,
            mist_floor_m: self.mist_floor_m,
            ambient_up: 0.5 * (above - bounce) * shade,
            cloud_base_m: self.cloud_base_m,
            ambient_ahead: 0.4 * (ahead - behind) * sun_sign * shade,
            // The cover's noise is about normal, and this is near the inverse of its distribution.
            cloud_threshold: 0.42 * ((1.0 - clouds) / clouds.max(1e-4)).ln() + 0.1,
            cloud_light: cloud_light * exposure,
            haze_per_m: 2.6e-5 * haze,
            shaded_air: (often / lost + 0.25 * above) * exposure,
            sun_sign,
        };
        (daylight, self.sky(sun).map(|&colour| halves(colour * exposure)))
    }

    /// The sky by bearing from the sun and by height. The last row is the colour of the haze.
    fn sky(&self, sun: Vec3) -> Grid<Vec3> {
        let [columns, rows] = SKY_SIZE.map(|count| count as usize);
        let direction = |column: usize, up: f32| {
            let cosine = 1.0 - 2.0 * (column as f32 / (columns - 1) as f32).powi(2);
            let level = (1.0 - up * up).sqrt();
            Vec3::new(cosine * level, up, (1.0 - cosine * cosine).sqrt() * level)
        };
        Grid::from_fn(columns, rows, |column, row| {
            let is_sky = row < rows - 1;
            let up =
                if is_sky { (row as f32 / (rows - 2) as f32).powi(2).max(0.012) } else { 0.06 };
            let [once, often, lost] =
                self.look(direction(column, up), sun, if is_sky { f32::MAX } else { 25.0 });
            (once + often) / if is_sky { Vec3::ONE } else { lost }
        })
    }

    /// What the sun or the moon casts on the land, and on the clouds.
    fn direct_light(&self, sun: Vec3) -> (Vec3, Vec3) {
        let up = sun.y.abs();
        let dusty = Vec3::ONE.lerp(LOW_SUN, smoothstep(0.5, 0.12, sun.y));
        let source = if sun.y >= 0.0 { dusty } else { MOONLIGHT };
        let on_land = source * self.atmosphere.sunlight(OBSERVER, up) * smoothstep(0.0, 0.02, up);
        let on_clouds = if sun.y > -0.03 {
            dusty * self.atmosphere.sunlight(CLOUDS, sun.y)
        } else {
            MOONLIGHT * self.atmosphere.sunlight(CLOUDS, up)
        };
        (on_land, on_clouds)
    }

    /// It is fixed by the light that falls, never by the view, and makes up for most of the dark.
    fn exposure(&self, falling: Vec3) -> f32 {
        let level = luminance(falling);
        1.45 * (1.0 - 0.22 * self.aridity) * (level / 0.24).powf(0.17).min(1.0) / level
    }

    /// The mean of the sky as a surface sees it.
    fn skylight(&self, normal: Vec3, sun: Vec3) -> Vec3 {
        const RAYS: u8 = 32;
        let ray = |i: f32| {
            let up = (i + 0.5) / f32::from(RAYS);
            let plan = glam::Vec2::from_angle(i * TAU * 0.618_034) * (1.0 - up * up).sqrt();
            let direction = Vec3::new(plan.x, up, plan.y);
            let [once, often, _] = self.look(direction, sun, f32::MAX);
            (once + often) * direction.dot(normal).max(0.0)
        };
        (0..RAYS).map(f32::from).map(ray).sum::<Vec3>() * 2.0 / f32::from(RAYS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exposure_is_steady_round_the_clock_and_shade_and_night_stay_readable() {
        let climate = Climate::new(&Skeleton::greybox(), 64);
        let on_level_white = |minutes: u32| {
            let (day, _) = climate.light(TimeOfDay { hours: minutes as f32 / 60.0 });
            let shade = luminance(day.ambient + day.ambient_up);
            (shade + luminance(day.light) * day.towards_light.y / PI, shade)
        };
        let lights: Vec<_> = (0..=144).map(|step| on_level_white(10 * step)).collect();
        for (step, pair) in lights.windows(2).enumerate() {
            let [(lit, shade), (next, _)] = [pair[0], pair[1]];
            assert!((0.08..2.0).contains(&lit) && shade > 0.1 * lit, "{lit}, {shade} at {step}");
            assert!((0.6..1.6).contains(&(next / lit)), "{lit} became {next} at {step}");
        }
        assert!(lights[0].0 < 0.4 * lights[72].0);
    }
}
