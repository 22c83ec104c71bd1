//! Points in time, and a compact list of them.

pub(super) const DAY: i64 = 86_400;

/// The bits of a detail that hold nanoseconds. The two above them are an index into [`FLAGS`].
const NANOSECOND_BITS: u32 = 30;

/// Each possible open mark and presence of an offset. A number has no offset.
const FLAGS: [(Option<u8>, bool); 4] =
    [(None, false), (None, true), (Some(b','), false), (Some(b'.'), false)];

/// A point in time under each [`DateOrder`](crate::DateOrder).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stamp {
    pub(super) seconds: i64,
    pub(super) nanoseconds: u32,
    /// The days to add if the month, or the year, comes first.
    pub(super) shifts: [i32; 2],
    /// In a number such as `1,234`, the mark that may be decimal or may group thousands.
    pub(super) open_mark: Option<u8>,
    pub(super) has_offset: bool,
}

/// A list of stamps. Few logs use every part of one, so the later lists end at their last entry
/// that is not zero.
#[derive(Default)]
pub(super) struct Stamps {
    seconds: Vec<i64>,
    /// Nanoseconds and flags.
    details: Vec<u32>,
    shifts: Vec<[i32; 2]>,
}

/// One way to read the values that are ambiguous.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// A `DateOrder`.
    pub(super) order: usize,
    pub(super) thousands_mark: u8,
}

impl Stamp {
    #[inline]
    pub(super) fn key(&self, reading: Reading) -> (i64, u32) {
        if self.open_mark == Some(reading.thousands_mark) {
            return (self.seconds * 1000 + i64::from(self.nanoseconds / 1_000_000), 0);
        }
        let shift = reading.order.checked_sub(1).map_or(0, |index| self.shifts[index]);
        (self.seconds + i64::from(shift) * DAY, self.nanoseconds)
    }

    pub(super) fn is_midnight(&self) -> bool {
        self.seconds % DAY == 0 && self.nanoseconds == 0
    }

    /// This date at the time of day `clock`.
    pub(super) fn at(self, clock: Self) -> Self {
        Self { seconds: self.seconds + clock.seconds, shifts: self.shifts, ..clock }
    }
}

impl Stamps {
    #[inline(always)]
    pub(super) fn push(&mut self, stamp: Stamp) {
        let flags = FLAGS.iter().position(|&flags| flags == (stamp.open_mark, stamp.has_offset));
        let detail = stamp.nanoseconds | (flags.unwrap_or(0) as u32) << NANOSECOND_BITS;
        put(&mut self.details, self.seconds.len(), detail);
        put(&mut self.shifts, self.seconds.len(), stamp.shifts);
        self.seconds.push(stamp.seconds);
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Stamp {
        let detail = self.details.get(index).copied().unwrap_or_default();
        let (open_mark, has_offset) = FLAGS[(detail >> NANOSECOND_BITS) as usize];
        Stamp {
            seconds: self.seconds[index],
            nanoseconds: detail % (1 << NANOSECOND_BITS),
            shifts: self.shifts.get(index).copied().unwrap_or_default(),
            open_mark,
            has_offset,
        }
    }

    /// Whether the order of some date's parts matters.
    pub(super) fn has_open_date(&self) -> bool {
        !self.shifts.is_empty()
    }
}

/// Sets an entry past the end of a list in which those left out are zero.
#[inline]
fn put<T: Copy + Default + PartialEq>(list: &mut Vec<T>, index: usize, value: T) {
    if value != T::default() {
        list.resize(index, T::default());
        list.push(value);
    }
}
