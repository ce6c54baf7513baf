//! Damages a file in a few places. The program's own tests use this file too.

use std::ops::Range;

use super::Seed;

const WHOLE: [u64; 14] = [
    0,
    1,
    2,
    3,
    8,
    127,
    255,
    16_384,
    16_385,
    65_535,
    (1 << 31) - 1,
    1 << 31,
    (1 << 32) - 1,
    u64::MAX,
];
const FLOATS: [f32; 10] =
    [0.0, -1.0, 1e-40, 1e-5, 3e4, 1e9, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
const WRITTEN: &str = "0 1 2 3 -1 0.5 90 1e-40 1e-5 1e9 -1e30 1e39 1e999 NaN inf 16384 65535 4294967296 18446744073709551615";

/// A copy of some bytes with up to three changes that begin `within` them, and those in words.
pub(crate) fn spoilt(bytes: &[u8], within: Range<usize>, seed: Seed) -> (Vec<u8>, String) {
    let mut draws = (0..).map(|i| seed.stream("spoil").nth(i).0 as u64 >> 8);
    let mut below = |count: usize| draws.next().unwrap() as usize % count.max(1);
    let (mut bytes, mut story) = (bytes.to_vec(), String::new());
    for _ in 0..[1, 1, 2, 3][below(4)] {
        let at = (within.start + below(within.len())).min(bytes.len());
        let over = |mut with: Vec<u8>, is_big_endian: bool| {
            if is_big_endian {
                with.reverse();
            }
            (at..at + with.len(), with)
        };
        let (span, with) = match below(16) {
            0..3 => over(vec![bytes.get(at).unwrap_or(&0) ^ 1 << below(8)], false),
            3..7 => {
                over(WHOLE[below(WHOLE.len())].to_le_bytes()[..1 << below(4)].into(), below(4) == 0)
            }
            7..9 => over(FLOATS[below(FLOATS.len())].to_le_bytes().into(), false),
            9 => over(f64::from(FLOATS[below(FLOATS.len())]).to_le_bytes().into(), false),
            10 => (at..[at + 1, at + 9, usize::MAX][below(3)], Vec::new()),
            11 => (at..at, bytes[at..].iter().take(1 + below(30)).copied().collect()),
            _ => {
                let numbers: Vec<_> = WRITTEN.split(' ').collect();
                (next_number(&bytes, at), numbers[below(numbers.len())].into())
            }
        };
        story += &format!(" {span:?} is {};", with.escape_ascii());
        bytes.splice(span.start..span.end.min(bytes.len()), with);
    }
    (bytes, story)
}

/// Where the first number in decimals stands, from a place on. If none does, it is that one byte.
fn next_number(bytes: &[u8], from: usize) -> Range<usize> {
    let Some(skipped) = bytes[from..].iter().position(u8::is_ascii_digit) else {
        return from..from + 1;
    };
    let digits = bytes[from + skipped..].iter().take_while(|it| matches!(it, b'0'..=b'9' | b'.'));
    from + skipped..from + skipped + digits.count()
}
