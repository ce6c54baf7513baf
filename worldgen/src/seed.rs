//! The seed of a level, and the independent streams that are derived from it.

use std::{fmt, num::IntErrorKind, str::FromStr};

use glam::Vec2;
use rand_chacha::{ChaCha8Rng, rand_core::SeedableRng};
use serde::{Deserialize, Serialize};

/// Any 64-bit integer. A negative one and its unsigned twin, such as -1 and 2^64 - 1, are one seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub i64);

impl Seed {
    /// The seed of a named part of generation, unrelated to that of any other name.
    #[must_use]
    pub fn stream(self, name: &str) -> Self {
        name.bytes().fold(self, |seed, byte| seed.nth(byte.into()))
    }

    /// The seed of a numbered part, such as an octave or a chunk.
    #[must_use]
    pub fn nth(self, index: i64) -> Self {
        Self(scramble(scramble(self.0 as u64) ^ index as u64) as i64)
    }

    /// A generator of this stream's random numbers.
    pub(crate) fn rng(self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.0 as u64)
    }

    /// One number from 0 up to 1 that follows from this seed.
    pub fn unit(self) -> f32 {
        unit(self.bits())
    }

    pub(crate) fn bits(self) -> u32 {
        (scramble(self.0 as u64) >> 32) as u32
    }
}

/// A quick run of random numbers from one seed.
#[derive(Clone)]
pub(crate) struct Dice(u32);

impl Dice {
    pub fn new(seed: Seed) -> Self {
        Self(seed.bits())
    }

    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        unit(hash(self.0))
    }

    /// From -1 up to 1.
    pub fn signed(&mut self) -> f32 {
        self.between(-1.0, 1.0)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A point of the unit square.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit())
    }

    /// A point of the unit circle.
    pub fn heading(&mut self) -> Vec2 {
        loop {
            let point = 2.0 * self.point() - 1.0;
            if (0.01..1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }
}

/// One round of SplitMix64 (Steele, Lea and Flood 2014).
fn scramble(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// Scatters the bits of a lattice key, with only operations that SIMD lanes have.
#[inline(always)]
pub(crate) fn hash(key: u32) -> u32 {
    let x = (key ^ (key >> 16)).wrapping_mul(0x7feb_352d);
    let x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}

/// Maps random bits evenly to the numbers from 0 up to 1.
#[inline(always)]
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as i32 as f32 / 16_777_216.0
}

/// Why some text is not a seed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; a seed is a whole number from {} to {}", i64::MIN, u64::MAX)]
pub struct SeedError {
    cause: String,
}

impl FromStr for Seed {
    type Err = SeedError;

    fn from_str(text: &str) -> Result<Self, SeedError> {
        let text = text.trim();
        let cause = match text.parse::<i128>().map_err(|error| *error.kind()) {
            Ok(n) if (i64::MIN.into()..=u64::MAX.into()).contains(&n) => return Ok(Self(n as i64)),
            Ok(_) | Err(IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => "is past 64 bits",
            Err(_) => "is not a whole number",
        };
        Err(SeedError { cause: format!("{text:?} {cause}") })
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_64_bit_integer_is_a_seed() {
        assert_eq!(" 42 ".parse(), Ok(Seed(42)));
        assert_eq!("-9223372036854775808".parse(), Ok(Seed(i64::MIN)));
        assert_eq!("18446744073709551615".parse(), Ok(Seed(-1)));
    }

    #[test]
    fn other_text_is_refused_with_the_cause() {
        let message = |text: &str| text.parse::<Seed>().unwrap_err().to_string();
        assert!(message("18446744073709551616").contains("is past 64 bits"));
        assert!(message(&"9".repeat(60)).contains("is past 64 bits"));
        assert!(message("1.5").starts_with("\"1.5\" is not a whole number"));
        assert!(message("").contains("is not a whole number"));
    }

    #[test]
    fn streams_do_not_collide() {
        let streams = (-40..40).flat_map(|seed| (-40..40).map(move |i| Seed(seed).nth(i).0));
        assert_eq!(streams.collect::<std::collections::BTreeSet<_>>().len(), 6400);
    }
}
