//! Points in time, and a compact list of them.

pub(in crate::data) const DAY: i64 = 86_400;

/// The bits of a detail that hold nanoseconds. The two above them are an index into [`FLAGS`].
const NANOSECOND_BITS: u32 = 30;

/// Each possible open mark and presence of an offset. A number has no offset.
const FLAGS: [(Option<u8>, bool); 4] =
    [(None, false), (None, true), (Some(b','), false), (Some(b'.'), false)];

/// A point in time under each [`DateOrder`](crate::DateOrder).
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::data) struct Stamp {
    pub(in crate::data) seconds: i64,
    pub(in crate::data) nanoseconds: u32,
    /// The days to add if the month, or the year, comes first.
    pub(in crate::data) shifts: [i32; 2],
    /// In a number such as `1,234`, the mark that may be decimal or may group thousands.
    pub(in crate::data) open_mark: Option<u8>,
    pub(in crate::data) has_offset: bool,
}

/// A list of stamps. Few logs use every part of one, so the later lists end at their last entry
/// that is not zero.
#[derive(Default)]
pub(in crate::data) struct Stamps {
    seconds: Vec<i64>,
    /// Nanoseconds and flags, XOR `usual`.
    details: Vec<u32>,
    /// The flags of the first stamp.
    usual: u32,
    shifts: Vec<[i32; 2]>,
}

/// One way to read the values that are ambiguous.
#[derive(Clone, Copy)]
pub(in crate::data) struct Reading {
    /// A `DateOrder`.
    pub(in crate::data) order: usize,
    pub(in crate::data) thousands_mark: u8,
}

impl Stamp {
    pub(in crate::data) fn of(since_1970: jiff::SignedDuration, has_offset: bool) -> Self {
        let (seconds, nanoseconds) = (since_1970.as_secs(), since_1970.subsec_nanos());
        Self {
            seconds: seconds.saturating_sub(i64::from(nanoseconds < 0)),
            nanoseconds: nanoseconds.rem_euclid(1_000_000_000) as u32,
            has_offset,
            ..Self::default()
        }
    }

    /// A [`Self::key`] as seconds, where it counts units of this many seconds.
    #[inline]
    pub(in crate::data) fn in_seconds((whole, billionths): (i64, u32), unit: f64) -> f64 {
        if unit >= 1.0 {
            return (whole as f64 + f64::from(billionths) / 1e9) * unit;
        }
        // In two parts, so that a time comes out the same whatever unit it was written in.
        let per_second = (1.0 / unit).round() as i64;
        let rest = whole.rem_euclid(per_second) as f64 + f64::from(billionths) / 1e9;
        whole.div_euclid(per_second) as f64 + rest / per_second as f64
    }

    #[inline]
    pub(in crate::data) fn key(&self, reading: Reading) -> (i64, u32) {
        if self.open_mark == Some(reading.thousands_mark) {
            return (self.seconds * 1000 + i64::from(self.nanoseconds / 1_000_000), 0);
        }
        let shift = reading.order.checked_sub(1).map_or(0, |index| self.shifts[index]);
        (self.seconds + i64::from(shift) * DAY, self.nanoseconds)
    }

    pub(in crate::data) fn is_midnight(&self) -> bool {
        self.seconds % DAY == 0 && self.nanoseconds == 0
    }

    /// This date at the time of day `clock`.
    pub(in crate::data) fn at(self, clock: Self) -> Self {
        Self { seconds: self.seconds + clock.seconds, shifts: self.shifts, ..clock }
    }
}

impl Stamps {
    #[inline(always)]
    pub(in crate::data) fn push(&mut self, stamp: Stamp) {
        let flags = match stamp.open_mark {
            None => u32::from(stamp.has_offset),
            Some(mark) => 2 + u32::from(mark == b'.'),
        } << NANOSECOND_BITS;
        if self.seconds.is_empty() {
            self.usual = flags;
        }
        put(&mut self.details, self.seconds.len(), (stamp.nanoseconds | flags) ^ self.usual);
        put(&mut self.shifts, self.seconds.len(), stamp.shifts);
        self.seconds.push(stamp.seconds);
    }

    #[inline(always)]
    pub(in crate::data) fn get(&self, index: usize) -> Stamp {
        let detail = self.details.get(index).copied().unwrap_or_default() ^ self.usual;
        let (open_mark, has_offset) = FLAGS[(detail >> NANOSECOND_BITS) as usize];
        Stamp {
            seconds: self.seconds[index],
            nanoseconds: detail % (1 << NANOSECOND_BITS),
            shifts: self.shifts.get(index).copied().unwrap_or_default(),
            open_mark,
            has_offset,
        }
    }

    #[inline(always)]
    pub(in crate::data) fn key(&self, index: usize, reading: Reading) -> (i64, u32) {
        self.get(index).key(reading)
    }

    /// Brings some stamps into the cache, all at once, which is quicker than as each is needed.
    #[inline]
    pub(in crate::data) fn fetch(&self, indices: impl Iterator<Item = usize>) {
        let detail = |index| self.details.get(index).map_or(0, |&detail| i64::from(detail));
        std::hint::black_box(
            indices.fold(0, |sum, index| sum ^ self.seconds[index] ^ detail(index)),
        );
    }

    /// Whether they never step back, under any reading.
    pub(in crate::data) fn is_sorted(&self) -> bool {
        let detail = |index| self.details.get(index).copied().unwrap_or_default();
        let is_plain = self.shifts.is_empty()
            && self.usual >> NANOSECOND_BITS < 2
            && self.details.iter().all(|detail| detail >> NANOSECOND_BITS == 0);
        is_plain && self.seconds.iter().enumerate().map(|(at, &own)| (own, detail(at))).is_sorted()
    }

    pub(in crate::data) fn clear(&mut self) {
        self.seconds.clear();
        self.details.clear();
        self.shifts.clear();
    }

    /// The least and the greatest whole seconds.
    pub(in crate::data) fn range(&self, stride: usize) -> Option<(i64, i64)> {
        let seconds = self.seconds.iter().step_by(stride).copied();
        seconds.clone().min().zip(seconds.max())
    }

    /// Whether some stamps have an offset and others lack one.
    pub(in crate::data) fn mixes_offsets(&self, stride: usize) -> bool {
        self.details.iter().step_by(stride).any(|detail| detail >> NANOSECOND_BITS != 0)
    }

    /// Whether the order of some date's parts matters.
    pub(in crate::data) fn has_open_date(&self) -> bool {
        !self.shifts.is_empty()
    }
}

/// Sets an entry past the end of a list in which those left out are zero.
#[inline(always)]
fn put<T: Copy + Default + PartialEq>(list: &mut Vec<T>, index: usize, value: T) {
    if value != T::default() {
        list.resize(index, T::default());
        list.push(value);
    }
}
