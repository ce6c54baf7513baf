//! The time of day, and where that puts the sun.

use std::{f32::consts::TAU, fmt, str::FromStr};

use glam::Vec3;

/// Solar time on a summer's day at 46° north. The sun is up from about 05:00 to 19:00, and
/// a full moon stands opposite it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeOfDay {
    /// Hours after midnight.
    pub hours: f32,
}

impl Default for TimeOfDay {
    fn default() -> Self {
        Self { hours: 16.0 }
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = (self.hours * 60.0).round() as u32;
        write!(f, "{:02}:{:02}", minutes / 60 % 24, minutes % 60)
    }
}

impl TimeOfDay {
    /// The time this many hours on, or back.
    #[must_use]
    pub fn later(self, hours: f32) -> Self {
        Self { hours: (self.hours + hours).rem_euclid(24.0) }
    }

    /// How far windows and street lamps are lit: 0 by day, and 1 once the sun is down.
    pub fn dusk(self) -> f32 {
        talweg_worldgen::math::smoothstep(0.12, -0.03, self.towards_sun().y)
    }

    /// The unit direction towards the sun.
    pub fn towards_sun(self) -> Vec3 {
        let (latitude, declination) = (46f32.to_radians(), 15f32.to_radians());
        let hour_angle = (self.hours - 12.0) / 24.0 * TAU;
        let (axial, round) = (declination.sin(), declination.cos() * hour_angle.cos());
        Vec3::new(
            -declination.cos() * hour_angle.sin(),
            axial * latitude.sin() + round * latitude.cos(),
            round * latitude.sin() - axial * latitude.cos(),
        )
    }
}

impl FromStr for TimeOfDay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .trim()
            .split_once(':')
            .map(|(hours, minutes)| (hours.parse::<u8>(), minutes.parse::<u8>()));
        match parts {
            Some((Ok(hours @ 0..24), Ok(minutes @ 0..60))) => {
                Ok(Self { hours: f32::from(hours) + f32::from(minutes) / 60.0 })
            }
            _ => Err("a time is HH:MM, from 00:00 to 23:59"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_rises_in_the_east_and_stands_in_the_south_at_noon() {
        let sun = |time: &str| time.parse::<TimeOfDay>().unwrap().towards_sun();
        assert!(sun("06:00").x > 0.9 && sun("18:00").x < -0.9);
        let noon = sun("12:00");
        assert!((noon.y.asin().to_degrees() - 59.0).abs() < 0.01 && noon.z > 0.5);
        assert!("24:00".parse::<TimeOfDay>().is_err() && "noon".parse::<TimeOfDay>().is_err());
    }
}
