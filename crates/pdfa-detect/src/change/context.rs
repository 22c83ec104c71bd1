//! Putting a place of the model in terms that can be counted in the data.

use std::collections::BTreeMap;
use std::ops::Range;

use pdfa_core::{Cancelled, StateId, SymbolId};

use super::links::Link;
use super::steps::{Cell, Information, Steps, median};
use super::study::Study;

const LONGEST_CONTEXT: usize = 4;
/// A longer or further context has to show a difference better by this factor.
const CLEARLY: f64 = 0.9;
const EXAMPLES: usize = 3;
/// About the most cases of a group on which a context is chosen. It is then counted in all.
const SURVEYED: usize = 5000;

/// A step that groups take at different rates, or after different waits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Set if the step depends on something further back than a context reaches. `seen` then counts
    /// cases: those among them that have the context and the symbol anywhere, and all of them.
    pub among: Option<Among>,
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

/// The cases that have some symbols in a row, or those that do not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Among {
    /// One symbol, or two.
    pub symbols: Vec<SymbolId>,
    /// Whether it is the cases that have them.
    pub are_present: bool,
}

/// What is counted in each group to show a difference.
#[derive(Clone, PartialEq)]
enum Counted {
    /// The symbol after a context.
    Step(Vec<SymbolId>, Option<SymbolId>),
    /// The waits between two symbols that are above a median.
    Wait([SymbolId; 2], f32),
    /// The second trait, among the cases that have the first or among the others.
    Link(Link, bool),
}

/// Describes cells, each with its p-value and effect. Those that come to the same are left out.
pub(super) fn describe(
    study: &Study,
    steps: &Steps,
    links: &[Link],
    groups: &[Range<usize>],
    found: &[(usize, f64, f64)],
) -> Result<Vec<Difference>, Cancelled> {
    let (mut differences, mut known) = (Vec::new(), Vec::new());
    for &(cell, p_value, effect) in found {
        study.cancel.check()?;
        let (state, counted) = match steps.cells[cell] {
            Cell::Step(state, symbol) => {
                let is_taken = |_, step| step == (state, symbol);
                (state, best_context(study, groups, symbol, is_taken))
            }
            Cell::Wait(_, false) | Cell::Stop(..) | Cell::Link(_, _, false) => continue,
            Cell::Wait(pair, true) => {
                let position = |case: &[SymbolId]| case.windows(2).position(|own| own == pair);
                let state = state_at(study, groups, |case| Some(position(case)? + 1));
                (state, Counted::Wait(pair, steps.medians[&pair]))
            }
            Cell::Link(index, has_given, true) => {
                let link = links[usize::from(index)];
                let is_among = |case: &[SymbolId]| link.given.is_in(case) == has_given;
                let position =
                    |case: &[SymbolId]| link.then.position_in(case).filter(|_| is_among(case));
                let symbol = Some(link.then.1);
                let is_taken =
                    |case, step: (_, _)| step.1 == symbol && is_among(study.log.case(case));
                let [near, far] =
                    [best_context(study, groups, symbol, is_taken), Counted::Link(link, has_given)];
                let is_near = near.evidence(study, groups) >= CLEARLY * far.evidence(study, groups);
                (state_at(study, groups, position), if is_near { near } else { far })
            }
        };
        if known.contains(&counted) {
            continue;
        }
        let (mut seen, mut waits, mut examples) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            let (mut counts, mut takers) = ([0, 0], Vec::new());
            for case in group.clone() {
                let [taken, chances] = counted.count(study, case).map(u64::from);
                counts = [counts[0] + taken, counts[1] + chances];
                takers.extend((taken > 0 && takers.len() < EXAMPLES).then_some(case));
            }
            seen.push(counts);
            if let Counted::Wait(pair, _) = counted {
                let all = group.clone().flat_map(|case| study.log.waits(case));
                let own = all.filter(|own| own.0 == pair).map(|own| own.1);
                waits.push(f64::from(median(&mut Vec::from_iter(own))));
            }
            examples.push((counts[0] as f64 / counts[1].max(1) as f64, takers));
        }
        let most = examples.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let examples = most.map(|most| most.1).unwrap_or_default();
        let (among, context, symbol) = match counted.clone() {
            Counted::Step(context, symbol) => (None, context, symbol),
            Counted::Wait(pair, _) => (None, vec![pair[0]], Some(pair[1])),
            Counted::Link(Link { given, then }, are_present) => {
                let symbols = given.0.into_iter().chain([given.1]).collect();
                (Some(Among { symbols, are_present }), Vec::from_iter(then.0), Some(then.1))
            }
        };
        known.push(counted);
        differences.push(Difference {
            among,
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

impl Counted {
    /// How often it happens in a case, and how often it could have.
    fn count(&self, study: &Study, case: usize) -> [u32; 2] {
        let add = |[taken, chances]: [u32; 2], is_taken| [taken + u32::from(is_taken), chances + 1];
        let symbols = study.log.case(case);
        match self {
            Self::Step(context, symbol) => {
                followers(symbols, context).map(|next| next == *symbol).fold([0; 2], add)
            }
            Self::Wait(pair, median) => {
                let waits = study.log.waits(case).filter(|own| own.0 == *pair);
                waits.map(|own| own.1 > *median).fold([0; 2], add)
            }
            Self::Link(link, has_given) if link.given.is_in(symbols) == *has_given => {
                add([0; 2], link.then.is_in(symbols))
            }
            Self::Link(..) => [0; 2],
        }
    }

    /// How clearly the groups differ in it.
    fn evidence(&self, study: &Study, groups: &[Range<usize>]) -> f64 {
        let side = |group| {
            let counts = surveyed(group).map(|case| self.count(study, case));
            counts.fold([0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]])
        };
        Information::new().ratio(groups.iter().map(side))
    }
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
    symbol: Option<SymbolId>,
    is_taken: impl Fn(usize, (StateId, Option<SymbolId>)) -> bool,
) -> Counted {
    let mut counts = BTreeMap::<&[SymbolId], usize>::new();
    let takers = groups.iter().flat_map(|group| {
        let places = group
            .clone()
            .flat_map(|case| study.walk(case).enumerate().map(move |step| (case, step)));
        places.filter(|&(case, (_, step))| is_taken(case, step)).take(100)
    });
    for (case, (end, _)) in takers {
        for length in end.min(1)..=end.min(LONGEST_CONTEXT) {
            *counts.entry(&study.log.case(case)[end - length..end]).or_default() += 1;
        }
    }
    let mut common: Vec<_> = counts.into_iter().collect();
    common.sort_by_key(|&(context, count)| (std::cmp::Reverse(count), context.len()));
    let scored = common.into_iter().take(12).rev().map(|(context, _)| {
        let counted = Counted::Step(context.to_vec(), symbol);
        (counted.evidence(study, groups) * CLEARLY.powi(context.len() as i32), counted)
    });
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Counted::Step(Vec::new(), symbol), |best| best.1)
}

/// The state before the symbol at `position`, in the first case that has one.
fn state_at(
    study: &Study,
    groups: &[Range<usize>],
    position: impl Fn(&[SymbolId]) -> Option<usize>,
) -> StateId {
    let in_case = |case| study.walk(case).nth(position(study.log.case(case))?);
    groups.iter().cloned().flatten().find_map(in_case).expect("the step was counted").0
}
