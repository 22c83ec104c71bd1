//! Looks at eight bytes at a time, where the runs are too short to repay a call to `memchr`.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const SPACES: u64 = ONES * b' ' as u64;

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

/// How many of eight bytes come before the first space or control code.
#[inline]
pub(super) fn plain_length(bytes: u64) -> usize {
    let below = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
    below.trailing_zeros() as usize / 8
}

/// The top bit of each of eight bytes that equals `byte`.
#[inline]
pub(super) fn equal_to(bytes: u64, byte: u8) -> u64 {
    let (differences, low) = (bytes ^ (ONES * u64::from(byte)), ONES * 0x7f);
    !(((differences & low) + low) | differences | low)
}
