//! Small functions that vectorise and give the same bits everywhere.

/// Adding this to a whole number below 2^22 leaves that number in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

/// `a` at `t` = 0 and `b` at `t` = 1, both exactly.
#[inline(always)]
pub fn mix(a: f32, b: f32, t: f32) -> f32 {
    a * (1.0 - t) + b * t
}

/// `x` held between 0 and 1.
#[inline(always)]
pub fn saturate(x: f32) -> f32 {
    at_most(at_least(x, 0.0), 1.0)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline(always)]
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = saturate((x - from) / (to - from));
    t * t * (3.0 - 2.0 * t)
}

/// `f32::max` without its care for NaN, which costs two more instructions.
#[inline(always)]
pub(crate) fn at_least(x: f32, floor: f32) -> f32 {
    if x > floor { x } else { floor }
}

/// `f32::min` without its care for NaN.
#[inline(always)]
pub(crate) fn at_most(x: f32, ceiling: f32) -> f32 {
    if x < ceiling { x } else { ceiling }
}

/// The bits of `x` as a key: equal numbers have the same, even 0 and -0.
#[inline(always)]
pub(crate) fn key_bits(x: f32) -> u32 {
    (x + 0.0).to_bits()
}

/// Splits `x` into its floor, wrapped to 32 bits, and its fraction. `as` would not vectorise.
#[inline(always)]
pub(crate) fn split(x: f32) -> (u32, f32) {
    let floor = x.floor();
    ((floor + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()), x - floor)
}

/// A share from 0 to 1 as the nearest whole number from 0 to `levels`.
#[inline(always)]
pub(crate) fn quantise(share: f32, levels: f32) -> u32 {
    (saturate(share) * levels + ROUNDER).to_bits() - ROUNDER.to_bits()
}

/// The base-2 logarithm of a positive, normal `x`, from the series of atanh.
#[inline(always)]
pub(crate) fn log2(x: f32) -> f32 {
    let exponent = (x.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits((x.to_bits() as i32 - (exponent << 23)) as u32);
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let s = t * t;
    let series = 1.0 + s * (1.0 / 3.0 + s * (1.0 / 5.0 + s * (1.0 / 7.0)));
    exponent as f32 + 2.0 * std::f32::consts::LOG2_E * t * series
}

/// A rise over a run in degrees, within a tenth of one.
#[inline(always)]
pub(crate) fn slope_deg(rise: f32) -> f32 {
    let low = |x: f32| 45.0 * x + x * (1.0 - x) * (14.02 + 3.8 * x);
    if rise > 1.0 { 90.0 - low(1.0 / rise) } else { low(rise) }
}

/// The cosine and sine of an angle, within 1 part in 100,000, from the series for a quarter of it.
#[inline(always)]
pub(crate) fn turn(radians: f32) -> glam::Vec2 {
    use std::f32::consts::TAU;
    let turns = radians * (1.0 / TAU);
    let x = (turns - ((turns + ROUNDER) - ROUNDER)) * (TAU / 4.0);
    let s = x * x;
    let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0))));
    let quarter = glam::Vec2::new(
        cosine,
        x * (1.0 + s * (-1.0 / 6.0 + s * (1.0 / 120.0 - s * (1.0 / 5040.0)))),
    );
    let half = quarter.rotate(quarter);
    half.rotate(half)
}

/// `x` to the power `y`, within 3 parts in a million, for a positive `x` and a normal result.
#[inline(always)]
pub(crate) fn pow(x: f32, y: f32) -> f32 {
    let (whole, fraction) = split(y * log2(x) + 0.5);
    let t = (fraction - 0.5) * std::f32::consts::LN_2;
    let tail = 1.0 / 6.0 + t * (1.0 / 24.0 + t * (1.0 / 120.0 + t * (1.0 / 720.0)));
    let series = 1.0 + t * (1.0 + t * (0.5 + t * tail));
    f32::from_bits(series.to_bits().wrapping_add(whole << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pow_agrees_with_libm_over_every_drainage_area() {
        for x in (0..280).map(|i| libm::exp2f(i as f32 * 0.1)) {
            for y in [-0.5, 0.0, 0.3, 0.45, 0.5, 1.0] {
                let error = pow(x, y) / libm::powf(x, y) - 1.0;
                assert!(error.abs() < 3e-6, "{x}^{y} is off by {error}");
            }
        }
    }

    #[test]
    fn turns_and_slopes_agree_with_libm() {
        for rise in (0..99).map(|i| i as f32 * 0.05) {
            assert!((slope_deg(rise) - libm::atanf(rise).to_degrees()).abs() < 0.1, "{rise}");
        }
        for angle in (-200..200).map(|i| i as f32 * 0.07) {
            assert!(turn(angle).distance(glam::Vec2::from_angle(angle)) < 1e-5, "{angle}");
        }
    }

    #[test]
    fn split_rounds_negatives_down() {
        assert_eq!(split(2.25), (2, 0.25));
        assert_eq!(split(-0.25), (u32::MAX, 0.75));
    }
}
