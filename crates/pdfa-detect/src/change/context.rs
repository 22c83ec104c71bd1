//! Putting a place of the model in terms that can be counted in the data.

use std::collections::BTreeMap;
use std::ops::Range;

use pdfa_core::{Cancelled, StateId, SymbolId};

use super::steps::{Cell, Information, Steps, median};
use super::study::Study;

const LONGEST_CONTEXT: usize = 4;
const EXAMPLES: usize = 3;
/// About the most cases of a group on which a context is chosen. It is then counted in all.
const SURVEYED: usize = 5000;

/// A step that groups take at different rates, or after different waits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The state that the step leaves.
    pub state: StateId,
    /// The symbols just before it that show the difference best. None stands for the start of a case.
    pub context: Vec<SymbolId>,
    /// Its symbol, or `None` for the end.
    pub symbol: Option<SymbolId>,
    /// For each group: how often the symbol follows the context, and how often the context occurs.
    /// For waits: how many are above the median of all groups, and how many there are.
    pub seen: Vec<[u64; 2]>,
    /// Each group's median wait in seconds, if that is what differs. NaN where it has none.
    pub waits: Vec<f64>,
    /// For the step in that state, corrected for the number of places.
    pub p_value: f64,
    /// The steps per case that would have to move for the groups to agree here.
    pub effect: f64,
    /// The indices of some cases that take it, from the group that does most often.
    pub examples: Vec<usize>,
}

/// Describes cells, each with its p-value and effect. Those that come to the same are left out.
pub(super) fn describe(
    study: &Study,
    steps: &Steps,
    groups: &[Range<usize>],
    found: &[(usize, f64, f64)],
) -> Result<Vec<Difference>, Cancelled> {
    let mut differences: Vec<Difference> = Vec::new();
    for &(cell, p_value, effect) in found {
        study.cancel.check()?;
        let (state, context, symbol, median_wait) = match steps.cells[cell] {
            Cell::Step(state, symbol) => {
                (state, best_context(study, groups, state, symbol), symbol, None)
            }
            Cell::Wait(_, false) | Cell::Stop(..) => continue,
            Cell::Wait(pair, true) => {
                let state = state_between(study, groups, pair);
                (state, vec![pair[0]], Some(pair[1]), Some(steps.medians[&pair]))
            }
        };
        let is_wait = median_wait.is_some();
        let is_same = |known: &Difference| {
            (&known.context, known.symbol) == (&context, symbol)
                && known.waits.is_empty() != is_wait
        };
        if differences.iter().any(is_same) {
            continue;
        }
        let (mut seen, mut waits, mut examples) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            let (mut counts, mut own_waits, mut takers) = ([0, 0], Vec::new(), Vec::new());
            for case in group.clone() {
                let before = counts[0];
                let mut count =
                    |is_taken: bool| counts = [counts[0] + u64::from(is_taken), counts[1] + 1];
                match median_wait {
                    None => followers(study.log.case(case), &context)
                        .for_each(|next| count(next == symbol)),
                    Some(median) => (study.log.waits(case))
                        .filter(|(pair, _)| (pair[0], Some(pair[1])) == (context[0], symbol))
                        .for_each(|(_, wait)| {
                            own_waits.push(wait);
                            count(wait > median);
                        }),
                }
                takers.extend((counts[0] > before && takers.len() < EXAMPLES).then_some(case));
            }
            seen.push(counts);
            waits.extend(is_wait.then(|| f64::from(median(own_waits))));
            examples.push((counts[0] as f64 / counts[1].max(1) as f64, takers));
        }
        let most = examples.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let examples = most.map(|most| most.1).unwrap_or_default();
        differences.push(Difference {
            state,
            context,
            symbol,
            seen,
            waits,
            p_value,
            effect,
            examples,
        });
    }
    Ok(differences)
}

/// What follows each occurrence of `context` in a case.
fn followers(case: &[SymbolId], context: &[SymbolId]) -> impl Iterator<Item = Option<SymbolId>> {
    let ends = context.len()..=if context.is_empty() { 0 } else { case.len() };
    ends.filter(move |&end| case[..end].last() == context.last() && case[..end].ends_with(context))
        .map(|end| case.get(end).copied())
}

fn surveyed(group: &Range<usize>) -> impl Iterator<Item = usize> {
    group.clone().step_by(group.len().div_ceil(SURVEYED))
}

/// Of the commonest contexts in which the step is taken, the one after which the groups differ most.
fn best_context(
    study: &Study,
    groups: &[Range<usize>],
    state: StateId,
    symbol: Option<SymbolId>,
) -> Vec<SymbolId> {
    let mut counts = BTreeMap::<&[SymbolId], usize>::new();
    let takers = groups.iter().flat_map(|group| {
        let places = group
            .clone()
            .flat_map(|case| study.walk(case).enumerate().map(move |step| (case, step)));
        places.filter(|(_, (_, step))| *step == (state, symbol)).take(100)
    });
    for (case, (end, _)) in takers {
        for length in end.min(1)..=end.min(LONGEST_CONTEXT) {
            *counts.entry(&study.log.case(case)[end - length..end]).or_default() += 1;
        }
    }
    let mut common: Vec<_> = counts.into_iter().collect();
    common.sort_by_key(|&(context, count)| (std::cmp::Reverse(count), context.len()));
    let score = |context: &[SymbolId]| {
        let side = |group| {
            let all = surveyed(group).flat_map(|case| followers(study.log.case(case), context));
            all.fold([0, 0], |[taken, visits], next| {
                [taken + u32::from(next == symbol), visits + 1]
            })
        };
        // A longer context has to be clearly better.
        Information::new().ratio(groups.iter().map(side)) * 0.9f64.powi(context.len() as i32)
    };
    let scored = common.into_iter().take(12).rev().map(|(context, _)| (score(context), context));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1.to_vec()).unwrap_or_default()
}

/// The state between the two symbols, where they first follow each other.
fn state_between(study: &Study, groups: &[Range<usize>], pair: [SymbolId; 2]) -> StateId {
    let in_case = |case| {
        let first = study.log.case(case).windows(2).position(|own| own == pair)?;
        study.walk(case).nth(first + 1)
    };
    groups.iter().cloned().flatten().find_map(in_case).expect("the pair was counted").0
}
