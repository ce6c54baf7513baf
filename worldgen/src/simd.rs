//! Picks the SIMD instruction set at run time.
//!
//! Hot loops are plain scalar code that the compiler vectorises once for each instruction set.
//! None of them reorders or fuses floating-point operations, so every set gives the same bits.

use std::sync::OnceLock;

use fearless_simd::{Level, prelude::*, u8x64};

static LEVEL: OnceLock<Level> = OnceLock::new();

/// The widest instruction set that generation may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// What every processor of this architecture has.
    Baseline,
    /// AVX2, even where the processor has AVX-512.
    Avx2,
}

/// Caps the instruction set for this process. Returns false if one was already in use.
pub fn limit(limit: Limit) -> bool {
    let capped = match limit {
        Limit::Baseline => None,
        #[cfg(target_arch = "x86_64")]
        Limit::Avx2 => Level::new().as_avx2().map(Level::Avx2),
        #[cfg(not(target_arch = "x86_64"))]
        Limit::Avx2 => None,
    };
    LEVEL.set(capped.unwrap_or(Level::baseline())).is_ok()
}

/// The name of the instruction set in use, such as `avx2`.
pub fn name() -> String {
    let level = format!("{:?}", level()).to_lowercase();
    level.split('(').next().unwrap_or_default().to_owned()
}

pub(crate) fn level() -> Level {
    *LEVEL.get_or_init(Level::new)
}

/// Runs an expression compiled for the instruction set in use. Whatever it calls must be inlined.
macro_rules! vectorised {
    ($body:expr) => {
        fearless_simd::dispatch!($crate::simd::level(), _ => $body)
    };
}
pub(crate) use vectorised;

/// Calls `visit` with the index of each byte that is not zero, testing 64 at a time.
pub(crate) fn for_each_nonzero(bytes: &[u8], mut visit: impl FnMut(usize)) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    fearless_simd::dispatch!(level(), simd => {
        for (block, values) in blocks.iter().enumerate() {
            let mut bits = !u8x64::from_slice(simd, values).simd_eq(0).to_bitmask();
            while bits != 0 {
                visit(block * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    });
    (0..rest.len()).filter(|&i| rest[i] != 0).for_each(|i| visit(blocks.len() * 64 + i));
}
