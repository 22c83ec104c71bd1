//! Drawing sequences, a step in constant expected time.

mod alias;

use rand::RngCore;

use self::alias::{BACK_OFF, BriefColumn, Column, Outcome, STOP, Span, push_alias_table};
use crate::{Backoff, Edge, Pdfa, RowId, Sample, SampleBuilder, StateId, SymbolId};

/// The most states times symbols for which back-off is applied in advance.
const FLATTEN_LIMIT: usize = 1 << 16;
/// The most draws that rejection may need for a step, on average, before a row is flattened.
const MAX_TRIES: f64 = 100.0;

/// More columns than this outgrow a core's cache, and get brief copies if their rows are short.
const CACHED_COLUMNS: usize = 1 << 15;
const SHORT_ROW: usize = 250;

/// A draw was abandoned because it passed the length limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a drawn sequence passed the limit of {limit} symbols; the model has a loop that it almost never leaves"
)]
pub struct TooLong {
    /// The limit in force.
    pub limit: usize,
}

/// Draws sequences from an automaton. Build one and reuse it.
///
/// ```
/// use pdfa_core::{RandomTarget, Sampler, seeded_rng};
///
/// let mut rng = seeded_rng(1);
/// let target = RandomTarget::new(5, 3).generate(&mut rng);
/// let sample = Sampler::new(&target).sample(100, &mut rng)?;
/// assert_eq!(sample.sequence_count(), 100);
/// # Ok::<(), pdfa_core::TooLong>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler<'a> {
    pdfa: &'a Pdfa,
    /// Indexed by `RowId`.
    spans: Vec<Span>,
    /// The rows' alias tables, end to end.
    columns: Vec<Column>,
    /// A copy of each column, or of none.
    brief_columns: Vec<BriefColumn>,
    max_length: usize,
}

impl<'a> Sampler<'a> {
    /// The default limit on the length of a drawn sequence.
    pub const DEFAULT_MAX_LENGTH: usize = 100_000_000;

    /// Prepares to draw from `pdfa`.
    pub fn new(pdfa: &'a Pdfa) -> Self {
        let small = pdfa.row_count().saturating_mul(pdfa.alphabet().len()) <= FLATTEN_LIMIT;
        let mut columns = Vec::new();
        let mut spans = Vec::with_capacity(pdfa.row_count());
        let mut outcomes = Vec::new();
        for (index, row) in pdfa.rows().enumerate() {
            let id = RowId::new(index);
            // Until every span is known, an outcome holds its target's id.
            let outcome =
                |symbol, id: usize| Outcome { symbol, next: Span { first: id as u32, count: 0 } };
            let step = |edge: &Edge| {
                (outcome(edge.symbol.index() as u32, edge.target.index()), edge.probability)
            };
            outcomes.push((outcome(STOP, index), row.stop));
            let mass = pdfa.backoff_mass(id);
            // So little may be rounding alone, and then rejection would never end.
            let doubtful = |backoff: Backoff| mass < 1e-7 * backoff.weight;
            if small || row.backoff.is_some_and(doubtful) || expected_tries(pdfa, id) > MAX_TRIES {
                outcomes.extend(pdfa.transitions(id).iter().map(step));
            } else {
                outcomes.extend(row.edges.iter().map(step));
                outcomes.push((outcome(BACK_OFF, index), mass));
            }
            outcomes.retain(|&(_, probability)| probability > 0.0);
            spans.push(Span { first: columns.len() as u32, count: outcomes.len() as u32 });
            push_alias_table(&mut outcomes, &mut columns);
        }
        for outcome in columns.iter_mut().flat_map(|column| &mut column.outcomes) {
            if outcome.symbol < BACK_OFF {
                outcome.next = spans[outcome.next.first as usize];
            }
        }
        let is_worthwhile = columns.len() > CACHED_COLUMNS && pdfa.alphabet().len() <= SHORT_ROW;
        let brief_columns =
            columns.iter().filter(|_| is_worthwhile).map(BriefColumn::new).collect();
        Self { pdfa, spans, columns, brief_columns, max_length: Self::DEFAULT_MAX_LENGTH }
    }

    /// Sets the length past which a draw fails.
    #[must_use]
    pub fn max_length(self, max_length: usize) -> Self {
        Self { max_length, ..self }
    }

    /// Replaces the contents of `symbols` with one drawn sequence.
    ///
    /// # Errors
    ///
    /// If the sequence passes the length limit.
    #[inline]
    pub fn draw(&self, rng: &mut impl RngCore, symbols: &mut Vec<SymbolId>) -> Result<(), TooLong> {
        symbols.clear();
        self.extend(self.pdfa.start(), rng, symbols)
    }

    /// Appends to `symbols` the rest of a sequence that stands in `state`.
    ///
    /// # Errors
    ///
    /// If the sequence passes the length limit.
    #[inline]
    pub fn extend(
        &self,
        state: StateId,
        rng: &mut impl RngCore,
        symbols: &mut Vec<SymbolId>,
    ) -> Result<(), TooLong> {
        let mut span = self.spans[state.index()];
        loop {
            let outcome = self.step(span, rng);
            if outcome.symbol == STOP {
                return Ok(());
            }
            if symbols.len() >= self.max_length {
                return Err(TooLong { limit: self.max_length });
            }
            symbols.push(SymbolId::new(outcome.symbol as usize));
            span = outcome.next;
        }
    }

    /// Draws `size` sequences.
    ///
    /// # Errors
    ///
    /// If one passes the length limit.
    pub fn sample(&self, size: u64, rng: &mut impl RngCore) -> Result<Sample, TooLong> {
        let mut builder = SampleBuilder::new();
        let mut symbols = Vec::new();
        for _ in 0..size {
            self.draw(rng, &mut symbols)?;
            builder.push(&symbols, 1);
        }
        Ok(builder.finish(self.pdfa.alphabet().clone()))
    }

    #[inline]
    fn step(&self, Span { first, count }: Span, rng: &mut impl RngCore) -> Outcome {
        // The product's high half picks a column, and its low half is uniform within it.
        let spread = u128::from(rng.next_u64()) * u128::from(count);
        let (column, random) = (first as usize + (spread >> 64) as usize, spread as u64);
        if let Some(outcome) =
            self.brief_columns.get(column).and_then(|brief| brief.outcome(random))
        {
            return outcome;
        }
        let outcome = self.columns[column].outcome(random);
        if outcome.symbol == BACK_OFF {
            self.back_off(RowId::new(outcome.next.first as usize), rng)
        } else {
            outcome
        }
    }

    #[cold]
    fn back_off(&self, row: RowId, rng: &mut impl RngCore) -> Outcome {
        let row = self.pdfa.row(row);
        let backoff = row.backoff.expect("only a row that backs off has this outcome");
        loop {
            let outcome = self.step(self.spans[backoff.row.index()], rng);
            if outcome.symbol != STOP && row.edge(SymbolId::new(outcome.symbol as usize)).is_none()
            {
                return outcome;
            }
        }
    }
}

/// The mean number of draws for a step from `row`. Rejection takes `weight` tries on the next row.
fn expected_tries(pdfa: &Pdfa, row: RowId) -> f64 {
    std::iter::successors(pdfa.row(row).backoff, |backoff| pdfa.row(backoff.row).backoff)
        .scan(1.0, |tries, backoff| {
            *tries *= backoff.weight;
            Some(*tries)
        })
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{RandomTarget, seeded_rng};

    #[test]
    fn brief_columns_change_no_draw() {
        let pdfa = RandomTarget::new(10_000, 20).generate(&mut seeded_rng(1));
        let brief = Sampler::new(&pdfa);
        assert!(!brief.brief_columns.is_empty());
        let full = Sampler { brief_columns: Vec::new(), ..brief.clone() };
        assert_eq!(brief.sample(5000, &mut seeded_rng(2)), full.sample(5000, &mut seeded_rng(2)));
    }
}
