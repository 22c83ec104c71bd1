//! Suffix multisets and the L-infinity test between them.
//!
//! A [`Multiset`] is a trie that is opened only where a question needs it. Its strings are either
//! suffixes of a sample, or are never written out: a simulated multiset knows how many of them
//! stand in each state of a target, and draws what they do next when it is first asked. Both kinds
//! answer in counts alone, and their answers have the same distribution.

mod explicit;
mod simulated;

use std::ops::Range;
use std::sync::Arc;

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
    below: Below,
}

#[derive(Clone, Debug)]
enum Below {
    Explicit(explicit::Suffixes),
    Simulated(simulated::Suffixes),
    Open { stop: f64, children: Range<usize> },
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
        let suffixes = explicit::Suffixes::new(sample, suffixes.into_iter().collect());
        Self::new(suffixes.size(), Below::Explicit(suffixes))
    }

    /// Independent suffixes of a target, so many from each of some states. `seed` settles all of
    /// them, whatever is asked and in whatever order.
    pub fn simulated(laws: &Arc<SuffixLaws>, counts: Vec<(StateId, Count)>, seed: u64) -> Self {
        let suffixes = simulated::Suffixes::new(laws, counts, seed);
        Self::new(suffixes.size(), Below::Simulated(suffixes))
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

    fn new(size: Count, below: Below) -> Self {
        Self {
            size,
            prefixes: vec![Prefix { symbol: SymbolId::new(0), count: size.as_f64(), below }],
        }
    }

    /// The largest difference above `floor`, or the first that is found above `enough`.
    fn search(
        &mut self,
        other: &mut Self,
        floor: f64,
        enough: f64,
    ) -> Result<f64, TooManyPrefixes> {
        let mut largest = floor;
        // Breadth first, because the strings that tell two states apart tend to be short.
        let mut pending = std::collections::VecDeque::from([(Some(0), Some(0))]);
        while let Some((ours, theirs)) = pending.pop_front() {
            // Two frequencies between zero and `largest` cannot differ by more.
            if self.is_light(ours, largest) && other.is_light(theirs, largest) {
                continue;
            }
            if self.is_full(ours) || other.is_full(theirs) {
                return Err(TooManyPrefixes { threshold: floor });
            }
            let (our_stop, ours) = ours.map_or((0.0, 0..0), |prefix| self.open(prefix));
            let (their_stop, theirs) = theirs.map_or((0.0, 0..0), |prefix| other.open(prefix));
            largest = largest.max((self.share(our_stop) - other.share(their_stop)).abs());
            if largest > enough {
                break;
            }
            let (mut ours, mut theirs) = (ours.peekable(), theirs.peekable());
            while let Some(symbol) = (ours.peek().map(|&child| self.prefixes[child].symbol))
                .into_iter()
                .chain(theirs.peek().map(|&child| other.prefixes[child].symbol))
                .min()
            {
                pending.push_back((
                    ours.next_if(|&child| self.prefixes[child].symbol == symbol),
                    theirs.next_if(|&child| other.prefixes[child].symbol == symbol),
                ));
            }
        }
        Ok(largest)
    }

    fn share(&self, count: f64) -> f64 {
        count / self.prefixes[0].count.max(1.0)
    }

    /// Whether no string with this prefix has a frequency above `share`.
    fn is_light(&self, prefix: Option<usize>, share: f64) -> bool {
        let Some(Prefix { count, below, .. }) = prefix.map(|prefix| &self.prefixes[prefix]) else {
            return true;
        };
        self.share(*count) <= share
            || matches!(below, Below::Simulated(suffixes)
                if suffixes.none_repeats_more_than(share * self.prefixes[0].count))
    }

    fn is_full(&self, prefix: Option<usize>) -> bool {
        self.prefixes.len() > MAX_SIMULATED_PREFIXES
            && prefix
                .is_some_and(|prefix| matches!(self.prefixes[prefix].below, Below::Simulated(_)))
    }

    /// The number of strings that end at a prefix, and its children. Each prefix is split once.
    fn open(&mut self, prefix: usize) -> (f64, Range<usize>) {
        let (stop, children) = match &mut self.prefixes[prefix].below {
            Below::Open { stop, children } => return (*stop, children.clone()),
            Below::Explicit(suffixes) => suffixes.split(),
            Below::Simulated(suffixes) => suffixes.split(),
        };
        let range = self.prefixes.len()..self.prefixes.len() + children.len();
        self.prefixes.extend(children);
        self.prefixes[prefix].below = Below::Open { stop, children: range.clone() };
        (stop, range)
    }
}
