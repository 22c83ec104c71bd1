//! Looks at eight bytes at a time, where the runs are too short to repay a call to `memchr`.

const ONES: u64 = u64::from_le_bytes([1; 8]);
pub(super) const SPACES: u64 = ONES * b' ' as u64;

/// The bytes from `position`, first in the lowest place, and spaces past the end of the line.
#[inline]
pub(super) fn eight_bytes(line: &[u8], position: usize) -> u64 {
    let Some(last) = line.len().checked_sub(8) else {
        return line[position..].iter().rfold(SPACES, |bytes, &byte| bytes << 8 | u64::from(byte));
    };
    // Reading from further back and shifting avoids a branch that each line's end would mispredict.
    let start = position.min(last);
    let bytes = line[start..].first_chunk().map_or(SPACES, |bytes| u64::from_le_bytes(*bytes));
    let shift = 8 * (position - start);
    bytes >> shift | SPACES << 1 << (63 - shift)
}

/// A bit for each of 64 bytes from `first` that is a space or a tab, and one for the line's end.
#[inline]
pub(super) fn gaps(line: &[u8], first: usize) -> u64 {
    let length = line.len() - first;
    let mut gaps = 0;
    for chunk in 0..length.div_ceil(8).min(8) {
        let bytes = eight_bytes(line, first + 8 * chunk);
        let marks = equal_to(bytes, b' ') | equal_to(bytes, b'\t');
        // The product gathers the top bits of the eight bytes in its last byte.
        gaps |= marks.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * chunk);
    }
    if length < 64 { gaps & !(u64::MAX << length) | 1 << length } else { gaps }
}

/// The top bit of each of eight bytes that equals `byte`.
#[inline]
pub(super) fn equal_to(bytes: u64, byte: u8) -> u64 {
    let (differences, low) = (bytes ^ (ONES * u64::from(byte)), ONES * 0x7f);
    !(((differences & low) + low) | differences | low)
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn gaps_are_those_found_a_byte_at_a_time() {
        let mut rng = pdfa_core::seeded_rng(1);
        for length in (0..200).cycle().take(2000) {
            let line: Vec<u8> =
                (0..length).filter_map(|_| b"a \t\0!\xa0\x89".choose(&mut rng).copied()).collect();
            for first in (0..=length).step_by(64) {
                let is_gap = |at| at == length || matches!(line.get(at), Some(b' ' | b'\t'));
                let expected: u64 = (0..64).map(|bit| u64::from(is_gap(first + bit)) << bit).sum();
                assert_eq!(gaps(&line, first), expected, "{line:?} from {first}");
            }
        }
    }
}
