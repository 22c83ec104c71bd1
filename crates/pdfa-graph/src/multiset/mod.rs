//! Suffix multisets and the L-infinity test between them.
//!
//! A [`Multiset`] is a trie that is opened only where a question needs it. Its strings are either
//! written out or simulated: a simulated multiset knows how many of them
//! stand in each state of a target, and draws what they do next when it is first asked. Both kinds
//! answer in counts alone, and their answers have the same distribution.

mod explicit;
mod simulated;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

pub use explicit::Collector;
use pdfa_core::counts::Count;
use pdfa_core::{Sample, StateId, SymbolId};
pub use simulated::SuffixLaws;

/// The most prefixes that a simulated multiset may open. A sample bounds its own trie.
const MAX_SIMULATED_PREFIXES: usize = 4_000_000;

/// A comparison of simulated multisets was abandoned because it passed the limit on its memory.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "comparing two simulated multisets at a distance of {threshold:e} opened over {MAX_SIMULATED_PREFIXES} prefixes; use a larger mu, or larger multisets if the target has very long loops"
)]
#[non_exhaustive]
pub struct TooManyPrefixes {
    /// The distance that was being resolved.
    pub threshold: f64,
}

/// A multiset of strings.
///
/// ```
/// use std::sync::Arc;
///
/// use pdfa_core::Sample;
/// use pdfa_graph::multiset::Multiset;
///
/// let sample = Arc::new(Sample::from_sequences([vec!["a"], vec!["a", "a"]]));
/// let mut whole = Multiset::of_suffixes(&sample, [(0, 0), (1, 0)]);
/// let mut after_a = Multiset::of_suffixes(&sample, [(0, 1), (1, 1)]);
/// assert!(whole.is_within(&mut after_a, 0.5)?);
/// assert!(!whole.is_within(&mut after_a, 0.4)?);
/// # Ok::<(), pdfa_graph::multiset::TooManyPrefixes>(())
/// ```
#[derive(Clone, Debug)]
pub struct Multiset {
    size: Count,
    /// The empty prefix comes first. The children of a prefix are adjacent, in order of symbol.
    prefixes: Vec<Prefix>,
}

/// What the strings of a multiset begin with, as shares of its size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FirstSymbols {
    /// The share of empty strings.
    pub stop: f64,
    /// Each symbol that begins a string, in order, and its share.
    pub symbols: Vec<(SymbolId, f64)>,
}

#[derive(Clone, Debug)]
struct Prefix {
    /// The last symbol. The empty prefix has none, and this is not read.
    symbol: SymbolId,
    /// The number of strings that begin so. Rounding it moves a frequency by at most 1e-16.
    count: f64,
    /// Of those that have been read past it, how many end here, and where the others go.
    stop: f64,
    children: Range<usize>,
    unread: Option<Unread>,
}

/// The strings below a prefix that no question has needed yet.
#[derive(Clone, Debug)]
enum Unread {
    Explicit(explicit::Suffixes),
    Simulated(simulated::Suffixes),
}

/// The same string in two multisets, as far as each has it.
type Pair = [Option<usize>; 2];

impl Default for Multiset {
    fn default() -> Self {
        Self { size: Count::ZERO, prefixes: vec![Prefix::new(SymbolId::new(0), 0.0, None)] }
    }
}

impl Multiset {
    /// Suffixes of a sample. Each is the index of a distinct sequence, which brings its count, and
    /// the number of symbols to skip.
    ///
    /// # Panics
    ///
    /// If an index is out of range.
    pub fn of_suffixes(
        sample: &Arc<Sample>,
        suffixes: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let mut collector = Collector::default();
        for (index, skipped) in suffixes {
            let (symbols, count) = sample.get(index);
            collector.push(&symbols[skipped..], count);
        }
        collector.finish()
    }

    /// Independent suffixes of a target, so many from each of some states. `seed` settles all of
    /// them, whatever is asked and in whatever order.
    pub fn simulated(laws: &Arc<SuffixLaws>, counts: Vec<(StateId, Count)>, seed: u64) -> Self {
        let suffixes = simulated::Suffixes::new(laws, counts, seed);
        Self::new(suffixes.size(), Unread::Simulated(suffixes))
    }

    /// Adds the strings of `other`, in a time that does not depend on how far this one was opened.
    ///
    /// # Panics
    ///
    /// If `other` has been asked a question, or one multiset is simulated and the other is not.
    pub fn absorb(&mut self, mut other: Self) {
        let added = other.prefixes.swap_remove(0);
        assert!(added.is_unopened(), "the multiset added is unopened");
        self.size += other.size;
        self.prefixes[0].absorb(added);
    }

    /// The number of strings, repeats included.
    pub fn size(&self) -> Count {
        self.size
    }

    /// What the strings begin with. Every share of an empty multiset is zero.
    pub fn first_symbols(&mut self) -> FirstSymbols {
        let (stop, children) = self.open(0);
        let symbols = self.prefixes[children].iter();
        FirstSymbols {
            stop: self.share(stop),
            symbols: symbols.map(|child| (child.symbol, self.share(child.count))).collect(),
        }
    }

    /// Whether no string's frequencies in the two multisets differ by more than `threshold`.
    ///
    /// # Errors
    ///
    /// If a simulated multiset passes the limit on its memory.
    pub fn is_within(&mut self, other: &mut Self, threshold: f64) -> Result<bool, TooManyPrefixes> {
        Ok(self.search(other, threshold, threshold)? <= threshold)
    }

    /// The L-infinity distance between the frequencies, or `floor` if that is larger. The cost
    /// grows as the result shrinks, so simulated multisets need a positive floor.
    ///
    /// # Errors
    ///
    /// If a simulated multiset passes the limit on its memory.
    pub fn distance(&mut self, other: &mut Self, floor: f64) -> Result<f64, TooManyPrefixes> {
        self.search(other, floor, f64::INFINITY)
    }

    /// Whether `accept` holds for the two frequencies of every string that is above one of the
    /// two `floors`. It may be asked about other strings too.
    ///
    /// # Errors
    ///
    /// If a simulated multiset passes the limit on its memory.
    pub fn all_above(
        &mut self,
        other: &mut Self,
        floors: [f64; 2],
        mut accept: impl FnMut([f64; 2]) -> bool,
    ) -> Result<bool, TooManyPrefixes> {
        self.visit(other, floors, |shares| accept(shares).then_some(floors))
    }

    fn new(size: Count, unread: Unread) -> Self {
        Self { size, prefixes: vec![Prefix::new(SymbolId::new(0), size.as_f64(), Some(unread))] }
    }

    /// The largest difference above `floor`, or the first that is found above `enough`.
    fn search(
        &mut self,
        other: &mut Self,
        floor: f64,
        enough: f64,
    ) -> Result<f64, TooManyPrefixes> {
        let mut largest = floor;
        self.visit(other, [floor; 2], |[ours, theirs]| {
            largest = largest.max((ours - theirs).abs());
            // Two frequencies between zero and `largest` cannot differ by more.
            (largest <= enough).then_some([largest; 2])
        })?;
        Ok(largest)
    }

    /// Shows `look` the frequencies of the strings that may be above the floors. It returns new
    /// floors, or `None` to end the visit, whose result is then `false`.
    fn visit(
        &mut self,
        other: &mut Self,
        mut floors: [f64; 2],
        mut look: impl FnMut([f64; 2]) -> Option<[f64; 2]>,
    ) -> Result<bool, TooManyPrefixes> {
        // Breadth first, because the strings that tell two states apart tend to be short.
        let mut pending: VecDeque<Pair> = VecDeque::from([[Some(0), Some(0)]]);
        while let Some([ours, theirs]) = pending.pop_front() {
            if self.is_light(ours, floors[0]) && other.is_light(theirs, floors[1]) {
                continue;
            }
            if self.is_full(ours) || other.is_full(theirs) {
                return Err(TooManyPrefixes { threshold: floors[0] });
            }
            let (our_stop, ours) = ours.map_or((0.0, 0..0), |prefix| self.open(prefix));
            let (their_stop, theirs) = theirs.map_or((0.0, 0..0), |prefix| other.open(prefix));
            let Some(next) = look([self.share(our_stop), other.share(their_stop)]) else {
                return Ok(false);
            };
            floors = next;
            let (mut ours, mut theirs) = (ours.peekable(), theirs.peekable());
            while let Some(symbol) = (ours.peek().map(|&child| self.prefixes[child].symbol))
                .into_iter()
                .chain(theirs.peek().map(|&child| other.prefixes[child].symbol))
                .min()
            {
                pending.push_back([
                    ours.next_if(|&child| self.prefixes[child].symbol == symbol),
                    theirs.next_if(|&child| other.prefixes[child].symbol == symbol),
                ]);
            }
        }
        Ok(true)
    }

    fn share(&self, count: f64) -> f64 {
        count / self.prefixes[0].count.max(1.0)
    }

    /// Whether no string with this prefix has a frequency above `share`.
    fn is_light(&self, prefix: Option<usize>, share: f64) -> bool {
        let Some(prefix) = prefix.map(|prefix| &self.prefixes[prefix]) else { return true };
        self.share(prefix.count) <= share
            || prefix.is_unopened()
                && matches!(&prefix.unread, Some(Unread::Simulated(suffixes))
                    if suffixes.none_repeats_more_than(share * self.prefixes[0].count))
    }

    fn is_full(&self, prefix: Option<usize>) -> bool {
        self.prefixes.len() > MAX_SIMULATED_PREFIXES
            && prefix.is_some_and(|prefix| {
                matches!(self.prefixes[prefix].unread, Some(Unread::Simulated(_)))
            })
    }

    /// The number of strings that end at a prefix, and its children. Each string is read once.
    fn open(&mut self, prefix: usize) -> (f64, Range<usize>) {
        if let Some(unread) = self.prefixes[prefix].unread.take() {
            let (stop, mut added) = match unread {
                Unread::Explicit(suffixes) => suffixes.split(),
                Unread::Simulated(suffixes) => suffixes.split(),
            };
            self.prefixes[prefix].stop += stop;
            let known = self.prefixes[prefix].children.clone();
            let siblings = &mut self.prefixes[known.clone()];
            added.retain_mut(|child| {
                let place = siblings.binary_search_by_key(&child.symbol, |known| known.symbol);
                place.map(|place| siblings[place].absorb(child.take())).is_err()
            });
            // Children must stay adjacent, so new ones move the old ones to the end with them.
            if !added.is_empty() {
                added.extend(siblings.iter_mut().map(Prefix::take));
                added.sort_unstable_by_key(|child| child.symbol);
                let first = self.prefixes.len();
                self.prefixes.append(&mut added);
                self.prefixes[prefix].children = first..self.prefixes.len();
            }
        }
        (self.prefixes[prefix].stop, self.prefixes[prefix].children.clone())
    }
}

impl Prefix {
    fn new(symbol: SymbolId, count: f64, unread: Option<Unread>) -> Self {
        Self { symbol, count, stop: 0.0, children: 0..0, unread }
    }

    fn is_unopened(&self) -> bool {
        self.stop == 0.0 && self.children.is_empty()
    }

    fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.symbol, 0.0, None))
    }

    /// Adds an unopened prefix of the same string.
    fn absorb(&mut self, other: Self) {
        self.count += other.count;
        match (&mut self.unread, other.unread) {
            (_, None) => {}
            (None, added) => self.unread = added,
            (Some(Unread::Explicit(own)), Some(Unread::Explicit(added))) => own.absorb(added),
            (Some(Unread::Simulated(own)), Some(Unread::Simulated(added))) => own.absorb(added),
            _ => panic!("simulated and explicit strings do not mix"),
        }
    }
}
