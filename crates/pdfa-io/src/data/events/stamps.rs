//! Points in time, and a compact list of them.

pub(super) const DAY: i64 = 86_400;

/// The bits of [`Packed::rest`] that hold nanoseconds. The two above them are an index into [`FLAGS`].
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

/// A list of stamps, at 12 bytes each unless some date has several readings.
#[derive(Default)]
pub(super) struct Stamps {
    packed: Vec<Packed>,
    /// By stamp, up to the last that has any.
    shifts: Vec<[i32; 2]>,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Packed {
    seconds: i64,
    rest: u32,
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
    #[inline]
    pub(super) fn push(&mut self, stamp: Stamp) {
        if stamp.shifts != [0, 0] {
            self.shifts.resize(self.packed.len(), [0, 0]);
            self.shifts.push(stamp.shifts);
        }
        let flags = FLAGS.iter().position(|&flags| flags == (stamp.open_mark, stamp.has_offset));
        let rest = stamp.nanoseconds | (flags.unwrap_or(0) as u32) << NANOSECOND_BITS;
        self.packed.push(Packed { seconds: stamp.seconds, rest });
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Stamp {
        let Packed { seconds, rest } = self.packed[index];
        let (open_mark, has_offset) = FLAGS[(rest >> NANOSECOND_BITS) as usize];
        let shifts = self.shifts.get(index).copied().unwrap_or_default();
        Stamp { seconds, nanoseconds: rest % (1 << NANOSECOND_BITS), shifts, open_mark, has_offset }
    }

    /// Whether the order of some date's parts matters.
    pub(super) fn has_open_date(&self) -> bool {
        !self.shifts.is_empty()
    }
}
