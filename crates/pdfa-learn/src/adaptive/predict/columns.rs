//! The outcomes that dense predictions tell apart.

use pdfa_core::{Sample, SymbolId};

/// A symbol's index plus one. Zero is stop as an outcome, and the start as part of a context.
pub(super) type Outcome = u32;

pub(super) fn outcome(symbol: SymbolId) -> Outcome {
    symbol.index() as Outcome + 1
}

/// The positions times columns that are affordable.
pub(super) const CELLS: usize = 20_000_000;

/// The symbols that can have a column of their own, in a large sample and in a small one.
const OWN_COLUMNS: (usize, usize) = (63, 200);

/// Stop has column 0 and the commonest symbols have one each. Any others, and those seen once, share the last, in
/// proportion to their counts, so that a large alphabet costs no more than a moderate one.
#[derive(Clone)]
pub(super) struct Columns {
    /// The symbols of the columns from 1, in order of id.
    pub(super) own: Vec<SymbolId>,
    /// By outcome: its column, and its share of that.
    places: Vec<(u32, f32)>,
}

impl Columns {
    pub(super) fn new(sample: &Sample) -> Self {
        let positions = sample.distinct_length() + sample.distinct_count();
        let most = (CELLS / positions).clamp(OWN_COLUMNS.0, OWN_COLUMNS.1);
        let counts = symbol_counts(sample);
        let mut own = Vec::from_iter(sample.alphabet().symbols());
        own.retain(|symbol| counts[symbol.index()] > 2.0);
        own.sort_by(|a, b| counts[b.index()].total_cmp(&counts[a.index()]));
        own.truncate(most);
        own.sort_unstable();
        Self::sharing(own, sample)
    }

    /// The same columns, with the last one shared out by the counts in `sample`.
    pub(super) fn recounted(&self, sample: &Sample) -> Self {
        Self::sharing(self.own.clone(), sample)
    }

    fn sharing(own: Vec<SymbolId>, sample: &Sample) -> Self {
        let mut counts = symbol_counts(sample);
        own.iter().for_each(|symbol| counts[symbol.index()] = 0.0);
        let (last, total) = (own.len() as u32 + 1, counts.iter().sum::<f64>());
        let shares = counts.iter().map(|count| (last, (count / total) as f32));
        let mut places = Vec::from_iter(std::iter::once((0, 1.0)).chain(shares));
        (1..).zip(&own).for_each(|(column, symbol)| places[symbol.index() + 1] = (column, 1.0));
        Self { own, places }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len().min(self.own.len() + 2)
    }

    /// The column that rare symbols share, if there are any.
    pub(super) fn shared(&self) -> Option<usize> {
        (self.own.len() + 1 < self.len()).then_some(self.own.len() + 1)
    }

    #[inline]
    pub(super) fn of(&self, outcome: Outcome) -> usize {
        self.places[outcome as usize].0 as usize
    }

    /// The part of its column's probability that goes to `outcome`.
    #[inline]
    pub(super) fn share(&self, outcome: Outcome) -> f32 {
        self.places[outcome as usize].1
    }
}

/// By symbol: its occurrences, and half a one more so that none is impossible.
fn symbol_counts(sample: &Sample) -> Vec<f64> {
    let mut counts = vec![0.5; sample.alphabet().len()];
    for (symbols, count) in sample.iter() {
        symbols.iter().for_each(|symbol| counts[symbol.index()] += count as f64);
    }
    counts
}
