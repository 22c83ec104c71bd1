//! The compact learner: search for a graph, estimate its probabilities, and add its recovery.

use foldhash::HashMap;
use pdfa_core::{CancelToken, Cancelled, Pdfa, Row, RowId, Sample, StateId, SymbolId};
use pdfa_graph::search::{Corpus, Found, Search};

use super::counts::Counts;
use super::estimate::estimate;
use super::recovery;
use crate::counter::StepCounter;
use crate::stream::Thinning;

/// Counts are thinned to total about this at most, which keeps them under 2^30.
const MAX_TOTAL: u64 = 1_000_000_000;

/// The symbols that [`restore_rare`] may add, and the count that is enough for a pair or a sequence.
const RESTORED: (usize, u32) = (Corpus::MAX_LENGTH / 16, 16);

/// A compact model, and what is needed to count its structure again.
pub(super) struct Compact {
    pub(super) model: Pdfa,
    /// By symbol: the state that it usually enters.
    pub(super) usual_targets: Vec<StateId>,
    /// The score that the search gave its graph.
    pub(super) score: f64,
    /// The states of that graph. Those of the recovery follow them.
    found_states: usize,
    max_states: usize,
}

impl Compact {
    pub(super) fn learn(
        sample: &Sample,
        search: Search,
        seed: u64,
        cancel: &CancelToken,
    ) -> Result<Self, Cancelled> {
        // More than this share would slow the search and change little.
        let total = sample.symbol_count().saturating_add(sample.sequence_count());
        let length = sample.distinct_length() + sample.distinct_count();
        let share =
            (Corpus::MAX_LENGTH as f64 / length as f64).min(MAX_TOTAL as f64 / total as f64);
        let mut counts = thinned_counts(sample, share.min(1.0), seed);
        if share < 1.0 {
            restore_rare(sample, &mut counts);
        }
        let corpus = Corpus::new(sample, &counts);
        drop(counts);
        let Found { rows, score } = search.run(&corpus, cancel)?;
        drop(corpus);
        let compact = Self::estimated(rows, sample, score, search.max_states);
        cancel.check()?;
        let is_exact = share >= 1.0 && sample.alphabet().len() <= Corpus::MAX_SYMBOLS;
        Ok(if is_exact { compact } else { compact.recount(sample) })
    }

    /// The same structure, with probabilities estimated from `sample` alone.
    pub(super) fn recount(&self, sample: &Sample) -> Self {
        let mut counter = StepCounter::new(&self.model, None);
        sample.iter().for_each(|(symbols, count)| _ = counter.add(symbols, count));
        let mut rows = counter.into_rows();
        rows.truncate(self.found_states);
        Self::estimated(rows, sample, self.score, self.max_states)
    }

    fn estimated(rows: Vec<Row>, sample: &Sample, score: f64, max_states: usize) -> Self {
        let (alphabet, found_states) = (sample.alphabet(), rows.len());
        tracing::info!("estimating {found_states} states");
        let counts = Counts::new(rows, alphabet.len());
        let mut draft = estimate(&counts);
        let added = recovery::add(&mut draft, &counts, max_states - found_states);
        let (mut rows, states) = (draft.0, found_states + added.len());
        rows.splice(found_states..found_states, added);
        for backoff in rows.iter_mut().filter_map(|row| row.backoff.as_mut()) {
            backoff.row = RowId::new(backoff.row.index() + states - found_states);
        }
        let mut shared = rows.split_off(states);
        if rows.iter().all(|row| row.edges.len() == alphabet.len()) {
            rows.iter_mut().for_each(|row| row.backoff = None);
            shared.clear();
        }
        let model = Pdfa::with_shared_rows(alphabet.clone(), StateId::new(0), rows, shared)
            .expect("smoothed rows sum to one and can all stop");
        let usual_targets = alphabet.symbols().map(|symbol| counts.usual_target(symbol)).collect();
        Self { model, usual_targets, score, found_states, max_states }
    }
}

/// By distinct sequence: about `share` of its count, and zero once there is no more room.
fn thinned_counts(sample: &Sample, share: f64, seed: u64) -> Vec<u32> {
    let mut thinning = Thinning::new(share, seed);
    let mut room = 2 * Corpus::MAX_LENGTH;
    let thin = |(index, (symbols, count)): (usize, (&[SymbolId], u64))| {
        // The first sequence always stays, so that there is one.
        let count = thinning.take(count).max((index == 0).into());
        let left =
            room.checked_sub(symbols.len().min(Corpus::MAX_LENGTH) + 1).filter(|_| count > 0);
        room = left.unwrap_or(room);
        left.map_or(0, |_| count as u32)
    };
    sample.iter().enumerate().map(thin).collect()
}

/// Undoes the thinning of sequences with a pair of symbols that it has left rare. A rare branch
/// would otherwise get no states, however certain it is.
fn restore_rare(sample: &Sample, counts: &mut [u32]) {
    fn pairs(symbols: &[SymbolId]) -> impl Iterator<Item = (Option<SymbolId>, Option<SymbolId>)> {
        let padded = || [None].into_iter().chain(symbols.iter().copied().map(Some)).chain([None]);
        padded().zip(padded().skip(1))
    }
    let (mut room, enough) = RESTORED;
    let mut uses = HashMap::<_, u32>::default();
    for ((symbols, _), &kept) in sample.iter().zip(&*counts).filter(|(_, kept)| **kept > 0) {
        pairs(symbols).for_each(|pair| *uses.entry(pair).or_default() += kept);
    }
    for ((symbols, count), kept) in sample.iter().zip(counts) {
        let added = (count.min(enough.into()) as u32).saturating_sub(*kept);
        let is_rare = |pair| uses.get(&pair).is_none_or(|&uses| uses < enough);
        if added > 0 && symbols.len() < room && pairs(symbols).any(is_rare) {
            pairs(symbols).for_each(|pair| *uses.entry(pair).or_default() += added);
            (*kept, room) = (*kept + added, room - symbols.len() - 1);
        }
    }
}
