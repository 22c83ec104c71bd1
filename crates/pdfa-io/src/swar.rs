//! Looks at many bytes at a time, where the runs are too short to repay a call to `memchr`.

use wide::u8x16;

const ONES: u64 = u64::from_le_bytes([1; 8]);
pub(crate) const SPACES: u64 = ONES * b' ' as u64;

/// The bytes from `position`, first in the lowest place, and spaces past the end of the line.
#[inline]
pub(crate) fn eight_bytes(line: &[u8], position: usize) -> u64 {
    let Some(last) = line.len().checked_sub(8) else {
        return line[position..].iter().rfold(SPACES, |bytes, &byte| bytes << 8 | u64::from(byte));
    };
    // Reading from further back and shifting avoids a branch that each line's end would mispredict.
    let start = position.min(last);
    let bytes = line[start..].first_chunk().map_or(SPACES, |bytes| u64::from_le_bytes(*bytes));
    let shift = 8 * (position - start);
    bytes >> shift | SPACES << 1 << (63 - shift)
}

/// Fewer than eight bytes as a number that no other run gives: the first in the lowest place, and
/// a one above the last.
#[inline]
pub(crate) fn packed(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    let byte = |index: usize| u64::from(bytes[index]) << (8 * index);
    let four = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    // Parts that overlap cover every length without a loop.
    let number = match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((first, last)) => four(first) | four(last) << (8 * (length - 4)),
        None if length > 0 => byte(0) | byte(length / 2) | byte(length - 1),
        None => 0,
    };
    number | 1 << (8 * length)
}

/// The top bit of each of the first `count` of eight bytes that is a control code, a space, `!`, `"`
/// or not ASCII. Text with none needs no checking.
#[inline]
pub(crate) fn unusual(bytes: u64, count: usize) -> u64 {
    let low = ONES * 0x7f;
    let is_usual = ((bytes & low) + ONES * (0x80 - b'#' as u64)) & !bytes;
    !is_usual & !low & u64::MAX.unbounded_shr(64 - 8 * count.min(8) as u32)
}

/// A bit for each of 64 bytes that is one of the two `wanted`.
#[inline(always)]
pub(crate) fn places_of(wanted: [u8; 2], block: &[u8; 64]) -> u64 {
    let [first, second] = wanted.map(u8x16::splat);
    block.as_chunks().0.iter().rfold(0, |places, &bytes| {
        let bytes = u8x16::from_array(bytes);
        places << 16 | u64::from((bytes.simd_eq(first) | bytes.simd_eq(second)).to_bitmask())
    })
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn packing_and_classing_agree_with_a_loop() {
        for length in 0..8 {
            let bytes = &b"a\0\xff 1~z"[..length];
            let expected = bytes.iter().rfold(1, |number, &byte| number << 8 | u64::from(byte));
            assert_eq!(packed(bytes), expected);
        }
        for byte in 0..=u8::MAX {
            let expected = if (b'#'..0x80).contains(&byte) { 0 } else { ONES << 7 };
            assert_eq!(unusual(ONES * u64::from(byte), 9), expected);
            assert_eq!(unusual(ONES * u64::from(byte), 3), expected >> 40);
        }
    }

    #[test]
    fn gaps_are_those_found_a_byte_at_a_time() {
        let mut rng = pdfa_core::seeded_rng(1);
        for _ in 0..2000 {
            let block = [(); 64].map(|()| *b"a \t\0!\xa0\x89".choose(&mut rng).unwrap());
            let is_gap = |at: usize| u64::from(matches!(block[at], b' ' | b'\t'));
            assert_eq!(
                places_of(*b" \t", &block),
                (0..64).map(|bit| is_gap(bit) << bit).sum::<u64>(),
                "{block:?}"
            );
        }
    }
}
