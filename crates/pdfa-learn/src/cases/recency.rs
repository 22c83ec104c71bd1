//! Favours the latest cases in what comes next, if the process has changed.
//!
//! A large automaton has too few visits to most states to show a change, so it is measured after
//! each two symbols, and each state's probabilities are scaled by what changed on the ways into it.

use foldhash::HashMap;
use pdfa_core::{Edge, RowId, SymbolId};

use super::log::{Case, Log};
use super::open::OpenCases;
use crate::draft::Draft;

/// The shares of the cases after which a case's weight may halve.
pub(super) const HALF_LIVES: [f64; 3] = [1.0 / 4.0, 1.0 / 16.0, 1.0 / 64.0];

/// The share of the cases, the latest, that are each predicted from those before them.
const TRIED_ON: f64 = 0.1;

/// Their gain must be this many standard errors, since the steps of a case depend on each other.
const LEAST_ERRORS: f64 = 3.0;

/// They must also become this many times likelier. If nothing has changed, their likelihood ratio has
/// a mean of about 1 and so seldom gets there, even where a rare step is missing from all of them and
/// leaves their gains with no spread.
const LEAST_RATIO: f64 = 1000.0;

/// A reading of a case's end that is less likely than this is left out.
const LEAST_SHARE: f64 = 1e-3;

/// The recent visits that the whole history is worth.
const PRIOR_VISITS: f64 = 3.0;

/// The weight of `case` among so many, under a half-life that is a share of them.
pub(super) fn weight(case: usize, cases: usize, half_life: f64) -> f64 {
    libm::exp2((case as f64 - cases as f64) / (half_life * cases as f64))
}

/// Counts under no half-life, and then under each of the [`HALF_LIVES`].
type Weighted = [f64; 1 + HALF_LIVES.len()];

/// A symbol, or `None` for stop, and its count.
type Outcome = (Option<SymbolId>, Weighted);

/// What followed each two symbols.
#[derive(Default)]
struct Contexts {
    numbers: HashMap<[Option<SymbolId>; 2], usize>,
    /// The visits to each, and its outcomes in order.
    rows: Vec<(Weighted, Vec<Outcome>)>,
}

/// Scales `draft` towards the latest cases if that clearly predicts them better, and returns the
/// half-life.
pub(super) fn favour_recent(log: &Log<'_>, open: &OpenCases, draft: &mut Draft) -> Option<f64> {
    let mut contexts = Contexts::default();
    // The sums of each half-life's gains by case, and of their squares.
    let mut gains = [[0.0; 2]; HALF_LIVES.len()];
    let mut visits: HashMap<(RowId, usize), f64> = HashMap::default();
    for (index, case) in log.cases().enumerate() {
        let now: Weighted = std::array::from_fn(|own| {
            own.checked_sub(1).map_or(1.0, |own| weight(index, log.len(), HALF_LIVES[own]))
        });
        let steps: Vec<_> = steps(case, index, open)
            .map(|(position, next, share)| (position, contexts.number(case, position), next, share))
            .collect();
        if index as f64 >= (1.0 - TRIED_ON) * log.len() as f64 {
            for (own, sums) in gains.iter_mut().enumerate() {
                let gain = |&(_, context, next, share): &(_, _, _, f64)| {
                    share * libm::log(contexts.ratio(context, next, own + 1, now[own + 1]))
                };
                let gain: f64 = steps.iter().map(gain).sum();
                *sums = [sums[0] + gain, sums[1] + gain * gain];
            }
        }
        for (position, context, next, share) in steps {
            contexts.add(context, next, now.map(|weight| weight * share * case.count));
            *visits.entry((case.state_before(position, log.start).into(), context)).or_default() +=
                share * case.count;
        }
    }
    let best = (0..gains.len()).max_by(|&a, &b| gains[a][0].total_cmp(&gains[b][0]))?;
    if gains[best][0] <= f64::max(LEAST_ERRORS * gains[best][1].sqrt(), libm::log(LEAST_RATIO)) {
        return None;
    }
    let mut visits = Vec::from_iter(visits);
    visits.sort_unstable_by_key(|entry| entry.0);
    let scaled: Vec<_> = (visits.chunk_by(|a, b| a.0.0 == b.0.0))
        .map(|ways| {
            let (state, total) = (ways[0].0.0, ways.iter().map(|way| way.1).sum::<f64>());
            let ratio = |next| {
                ways.iter()
                    .map(|way| way.1 * contexts.ratio(way.0.1, next, best + 1, 1.0))
                    .sum::<f64>()
                    / total
            };
            let mut row = draft.0[state.index()].clone();
            row.stop *= ratio(None);
            // An edge is added only where a symbol has become much likelier, to keep the model's size.
            let seen = ways
                .iter()
                .flat_map(|way| &contexts.rows[way.0.1].1)
                .filter_map(|outcome| outcome.0);
            let risen = seen.filter(|&symbol| ratio(Some(symbol)) > 1.5);
            row.edges.extend(risen.filter_map(|symbol| draft.step(state, symbol)));
            row.edges.sort_by_key(|edge| edge.symbol);
            row.edges.dedup_by_key(|edge| edge.symbol);
            row.edges.iter_mut().for_each(|edge| {
                *edge = Edge { probability: edge.probability * ratio(Some(edge.symbol)), ..*edge }
            });
            (state, row)
        })
        .collect();
    scaled.into_iter().for_each(|(state, row)| draft.0[state.index()] = row);
    draft.normalise();
    Some(HALF_LIVES[best])
}

/// The position, outcome and weight of each step of the case at `index`. The last is shared among its
/// stop and what it may be waiting for, or the latest cases would seem to take only quick steps.
fn steps(
    case: Case<'_>,
    index: usize,
    open: &OpenCases,
) -> impl Iterator<Item = (usize, Option<SymbolId>, f64)> {
    let seen = case.symbols.iter().enumerate().map(|(at, &symbol)| (at, Some(symbol), 1.0));
    let awaited = open.awaited_by(index).iter().map(|own| (Some(own.symbol), own.chance));
    let last = awaited.chain([(None, 1.0 - open.chances[index])]).filter(|own| own.1 > LEAST_SHARE);
    seen.chain(last.map(move |(next, share)| (case.symbols.len(), next, share)))
}

impl Contexts {
    fn number(&mut self, case: Case<'_>, position: usize) -> usize {
        let before = [1, 2].map(|back| position.checked_sub(back).map(|at| case.symbols[at]));
        *self.numbers.entry(before).or_insert_with(|| {
            self.rows.push(Default::default());
            self.rows.len() - 1
        })
    }

    fn add(&mut self, context: usize, next: Option<SymbolId>, weights: Weighted) {
        let (visits, outcomes) = &mut self.rows[context];
        let found =
            outcomes.binary_search_by_key(&next, |outcome| outcome.0).unwrap_or_else(|place| {
                outcomes.insert(place, (next, Weighted::default()));
                place
            });
        for counts in [visits, &mut outcomes[found].1] {
            counts.iter_mut().zip(weights).for_each(|(count, weight)| *count += weight);
        }
    }

    /// How much likelier `next` is under the weights at `column` than over the whole history, where a
    /// case of today weighs `now`.
    fn ratio(&self, context: usize, next: Option<SymbolId>, column: usize, now: f64) -> f64 {
        let (visits, outcomes) = &self.rows[context];
        let Ok(found) = outcomes.binary_search_by_key(&next, |outcome| outcome.0) else {
            return 1.0;
        };
        let (counts, prior) = (&outcomes[found].1, PRIOR_VISITS * now);
        (counts[column] * visits[0] / counts[0] + prior) / (visits[column] + prior)
    }
}
