//! A random share of a log's cases, in bounded memory.

use std::ops::Range;

use pdfa_core::SymbolId;

/// The events that are kept, which bounds the time that estimating from them takes too.
const MOST_EVENTS: usize = 1 << 18;

/// Cases with their times. Past 262,144 events it keeps a random share of the cases.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseSample {
    pub(super) symbols: Vec<SymbolId>,
    /// One for each symbol, or NaN in a case with no times.
    pub(super) times: Vec<f64>,
    pub(super) cases: Vec<Kept>,
    /// The latest time of any case, kept or not.
    pub(super) log_end: f64,
    keeps_untimed: bool,
    seen: u64,
    /// A case is kept if its lot is no higher.
    highest_lot: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Kept {
    pub(super) length: usize,
    pub(super) count: u64,
    lot: u64,
}

impl CaseSample {
    /// An empty sample. Cases with no times are of use only with
    /// [`RefineOptions::ends_with`](super::RefineOptions::ends_with).
    pub fn new(keeps_untimed: bool) -> Self {
        let (symbols, times, cases) = Default::default();
        Self {
            symbols,
            times,
            cases,
            log_end: f64::NEG_INFINITY,
            keeps_untimed,
            seen: 0,
            highest_lot: u64::MAX,
        }
    }

    /// Whether the next case may be kept. If not, [`Self::push`] needs only the last of its times.
    #[inline]
    pub fn wants_next(&self) -> bool {
        scramble(self.seen + 1) <= self.highest_lot
    }

    /// Offers a case that occurred `count` times. `times` is empty, or has one for each symbol.
    #[inline]
    pub fn push(&mut self, symbols: &[SymbolId], times: &[f64], count: u64) {
        let is_timed = !times.is_empty() && times.len() == symbols.len();
        if count == 0 || times.is_empty() && !self.keeps_untimed {
            return;
        }
        self.log_end = times.last().map_or(self.log_end, |last| last.max(self.log_end));
        self.seen += 1;
        let lot = scramble(self.seen);
        if lot > self.highest_lot || symbols.len() > MOST_EVENTS / 2 {
            return;
        }
        self.symbols.extend_from_slice(symbols);
        // A time that goes against the order of its case counts as the one before it.
        let rising = times.iter().scan(f64::NEG_INFINITY, |latest, &time| {
            *latest = time.max(*latest);
            Some(*latest)
        });
        self.times.extend(rising.filter(|_| is_timed));
        self.times.resize(self.symbols.len(), f64::NAN);
        self.cases.push(Kept { length: symbols.len(), count, lot });
        self.thin_to(MOST_EVENTS);
    }

    /// Adds a sample of other cases, whose symbols have the `ids` here.
    ///
    /// # Panics
    ///
    /// If `ids` lacks one of its symbols.
    pub fn merge(&mut self, other: &Self, ids: &[SymbolId]) {
        self.symbols.extend(other.symbols.iter().map(|symbol| ids[symbol.index()]));
        self.times.extend(&other.times);
        self.cases.extend(&other.cases);
        (self.log_end, self.seen) = (self.log_end.max(other.log_end), self.seen + other.seen);
        self.keep_lots_to(self.highest_lot.min(other.highest_lot));
        self.thin_to(MOST_EVENTS);
        self.sort();
    }

    /// The sample for another process of the same version, thinned as one of many parts.
    pub fn to_numbers(&self) -> Vec<u64> {
        let mut part = self.clone();
        part.thin_to(MOST_EVENTS / 8);
        let head = [part.log_end.to_bits(), part.seen, part.highest_lot, part.cases.len() as u64];
        let cases = part.cases.iter().flat_map(|case| [case.length as u64, case.count, case.lot]);
        let events = part
            .symbols
            .iter()
            .zip(&part.times)
            .flat_map(|(symbol, time)| [symbol.index() as u64, time.to_bits()]);
        head.into_iter().chain(cases).chain(events).collect()
    }

    /// Reads what [`Self::to_numbers`] gave for an alphabet of this size.
    pub fn from_numbers(numbers: &[u64], alphabet_size: usize) -> Option<Self> {
        let (&[log_end, seen, highest_lot, count], rest) = numbers.split_first_chunk()?;
        let (cases, events) =
            rest.split_at_checked(usize::try_from(count).ok()?.checked_mul(3)?)?;
        let (cases, events) = (cases.as_chunks::<3>().0, events.as_chunks::<2>().0);
        let length = cases.iter().try_fold(0u64, |sum, case| sum.checked_add(case[0]))?;
        let is_whole = length == events.len() as u64
            && events.iter().all(|event| event[0] < alphabet_size as u64);
        is_whole.then(|| Self {
            symbols: events.iter().map(|event| SymbolId::new(event[0] as usize)).collect(),
            times: events.iter().map(|event| f64::from_bits(event[1])).collect(),
            cases: cases
                .iter()
                .map(|&[length, count, lot]| Kept { length: length as usize, count, lot })
                .collect(),
            log_end: f64::from_bits(log_end),
            keeps_untimed: false,
            seen,
            highest_lot,
        })
    }

    /// Whether it holds no case.
    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// Puts the cases in an order of their own, so that parts can be merged in any order.
    fn sort(&mut self) {
        let mut end = 0;
        let mut placed = Vec::from_iter(self.cases.iter().map(|&case| {
            end += case.length;
            (case, end - case.length..end)
        }));
        let times = |at: &Range<usize>| self.times[at.clone()].iter().map(|time| time.to_bits());
        placed.sort_by(|(a, at_a), (b, at_b)| {
            let by_symbols = || self.symbols[at_a.clone()].cmp(&self.symbols[at_b.clone()]);
            let by_times = || times(at_a).cmp(times(at_b));
            (a.lot, a.count).cmp(&(b.lot, b.count)).then_with(by_times).then_with(by_symbols)
        });
        let events = || placed.iter().flat_map(|(_, at)| at.clone());
        self.symbols = events().map(|event| self.symbols[event]).collect();
        self.times = events().map(|event| self.times[event]).collect();
        self.cases = placed.iter().map(|&(case, _)| case).collect();
    }

    #[inline]
    fn thin_to(&mut self, most_events: usize) {
        while self.symbols.len().max(self.cases.len()) > most_events && self.highest_lot > 0 {
            self.keep_lots_to(self.highest_lot / 4 * 3);
        }
    }

    #[cold]
    fn keep_lots_to(&mut self, highest_lot: u64) {
        self.highest_lot = highest_lot;
        let (mut read, mut written) = (0, 0);
        self.cases.retain(|case| {
            let is_kept = case.lot <= self.highest_lot;
            if is_kept {
                self.symbols.copy_within(read..read + case.length, written);
                self.times.copy_within(read..read + case.length, written);
                written += case.length;
            }
            read += case.length;
            is_kept
        });
        self.symbols.truncate(written);
        self.times.truncate(written);
    }
}

/// A number that looks random, and is the same on every machine.
#[inline]
pub(super) fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
