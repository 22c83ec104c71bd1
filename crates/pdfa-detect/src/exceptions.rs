//! Which cases of a log stand apart from all the rest of it.
//!
//! Every log has an oddest case, so a rank cannot say whether any is a fault. Each case gets a
//! strength, in nats, for each kind of exception that it may be. It stands apart if that is high and
//! few cases are just below it. That is a heuristic: a rare but proper case looks the same.

use std::mem::discriminant;

use foldhash::HashMap;
use pdfa_core::{Measure, Pdfa, SymbolId, Tally};

use crate::examiner::{Examiner, Extent};

/// The least strength of an exception. What happens `k` times in `n` chances has `ln(n / k²)`, since
/// the more cases share it, the more it is a habit.
const LEAST: f64 = 3.25;
/// A large log has many seldom visited places, so there `k` counts as at least the root of the
/// number of cases over this.
const SMALL_LOG: f64 = 40.0;
/// The cases within this of the weakest exception are just below it.
const BAND: f64 = 2.5;
/// Exceptions outnumber those at least so many times.
const OUTNUMBER: f64 = 2.0;
/// The largest share of a log that can be exceptions of one kind.
const MOST: f64 = 0.1;
/// How a measure falls off is estimated from at least so many of its outermost cases.
const OUTERMOST: f64 = 30.0;
/// A leap is followed for at most so many values.
const LONGEST_LEAP: u64 = 10_000;

/// Some cases that are alike.
pub(crate) struct Alike<'a> {
    pub(crate) symbols: &'a [SymbolId],
    pub(crate) count: u64,
    pub(crate) extent: Extent,
    /// The index of an examiner that was made without one of them.
    pub(crate) examiner: usize,
    /// The strength of their slowest step.
    pub(crate) slowness: f64,
}

/// The strengths of one value of a measure.
#[derive(Clone, Copy, Default)]
struct Strengths {
    /// Of having a symbol at all.
    rare_symbol: f64,
    /// Of passing a limit at which the other cases stop short.
    past_limit: f64,
    /// Of lying further out than the other cases' values trail off.
    far_out: f64,
    /// Whether it holds for a case with events missing too.
    is_certain: bool,
}

/// For each of `cases`, whether it stands apart. `tallies` are those of them all, and `whole` has them.
pub(crate) fn stand_apart(
    cases: &[Alike<'_>],
    examiners: &mut [Examiner<'_>],
    tallies: &[Tally],
    whole: &mut Examiner<'_>,
) -> Vec<bool> {
    let key =
        |measure: &Measure, value: i64| (discriminant(measure), measure.symbols().next(), value);
    let chances = (tallies.iter().filter(|tally| tally.values.len() > 1).count() as f64).ln();
    let mut of_values = HashMap::default();
    for tally in tallies {
        weigh_values(tally, chances, |value, own| {
            of_values.insert(key(&tally.measure, value), own);
        });
    }
    let strengths = |(case, step): (&Alike<'_>, f64)| {
        let mut found = [step, case.slowness, 0.0, 0.0, 0.0];
        whole.measurer.read(case.symbols);
        whole.for_each_measure(|rarity, value, _| {
            let own = of_values.get(&key(&rarity.measure, value));
            if let Some(own) = own.filter(|own| own.is_certain || case.extent == Extent::WHOLE) {
                let own = [own.rare_symbol, own.past_limit, own.far_out];
                found[2..].iter_mut().zip(own).for_each(|(found, own)| *found = own.max(*found));
            }
        });
        found
    };
    let found = Vec::from_iter(cases.iter().zip(weigh_steps(cases, examiners)).map(strengths));
    let least: [f64; 5] = std::array::from_fn(|kind| {
        weakest_exception(found.iter().zip(cases).map(|(own, case)| (own[kind], case.count as f64)))
    });
    found.iter().map(|own| own.iter().zip(least).any(|(&own, least)| own >= least)).collect()
}

/// The shortest of some `waits` for one step from which on they stand apart, if few lie within half
/// of it. Those up to `usual` never do.
pub(crate) fn shortest_exception(waits: &[f64], usual: f64) -> f64 {
    let strength = |wait: &f64| (LEAST + BAND * ((wait / usual).log2() - 1.0), 1.0);
    let weakest = weakest_exception(waits.iter().map(strength));
    let apart = waits.iter().filter(|wait| strength(wait).0 >= weakest);
    apart.copied().fold(f64::INFINITY, f64::min)
}

/// The lowest of some strengths, each with its cases, from which on they stand apart.
fn weakest_exception(strengths: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let most = (MOST * strengths.clone().map(|own| own.1).sum::<f64>()).max(1.0);
    let mut strengths = Vec::from_iter(strengths.filter(|own| own.0 > LEAST - BAND));
    strengths.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut as_strong = vec![0.0];
    strengths.iter().for_each(|own| as_strong.push(as_strong[as_strong.len() - 1] + own.1));
    let reaching = |least: f64| as_strong[strengths.partition_point(|own| own.0 >= least)];
    let stands_apart = |&least: &f64| {
        let (marked, near) = (reaching(least), reaching(least - BAND));
        least >= LEAST && marked <= most && OUTNUMBER * (near - marked) <= marked
    };
    strengths.iter().map(|own| own.0).rfind(stands_apart).unwrap_or(f64::INFINITY)
}

/// For each of `cases`, the strength of its most exceptional step.
fn weigh_steps(cases: &[Alike<'_>], examiners: &mut [Examiner<'_>]) -> Vec<f64> {
    let (mut odd, mut own) = (Vec::new(), Vec::new());
    let visits = Vec::from_iter(examiners.iter().map(|own| visits(own.automaton(), cases)));
    // The cases that take each step with each whole surprise.
    let mut takers = HashMap::<_, f64>::default();
    for (index, &Alike { symbols, count, extent, examiner, .. }) in cases.iter().enumerate() {
        examiners[examiner].read(symbols, extent);
        examiners[examiner].for_each_step(symbols, |at, taken| {
            let step = (at.checked_sub(1).map(|before| symbols[before]), taken.symbol);
            own.extend((taken.surprise > LEAST - BAND).then_some((step, taken)));
        });
        own.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.surprise.total_cmp(&a.1.surprise)));
        own.dedup_by_key(|own| own.0);
        for (step, taken) in own.drain(..) {
            *takers.entry((step, level(taken.surprise))).or_default() += count as f64;
            odd.push((index, step, taken.surprise, visits[examiner][taken.state.index()]));
        }
    }
    let all: f64 = cases.iter().map(|case| case.count as f64).sum();
    let mut strengths = vec![0.0_f64; cases.len()];
    for (index, step, surprise, chances) in odd {
        let as_surprised = level(surprise / 2.0)..=level(f64::INFINITY);
        let takers: f64 = as_surprised.filter_map(|level| takers.get(&(step, level))).sum();
        // An automaton can be surer of a rule than the times that it was put to the test show.
        let strength = surprise.min((chances / takers).ln()) - habit(takers, all);
        strengths[index] = strengths[index].max(strength);
    }
    strengths
}

/// By state, how often `cases` are there.
fn visits(pdfa: &Pdfa, cases: &[Alike<'_>]) -> Vec<f64> {
    let mut visits = vec![0.0; pdfa.state_count()];
    for case in cases {
        let mut state = pdfa.start();
        for &symbol in case.symbols {
            visits[state.index()] += case.count as f64;
            state = pdfa.step(state, symbol).map_or(state, |edge| edge.target);
        }
        visits[state.index()] += case.count as f64;
    }
    visits
}

/// What a strength loses for being shared by so many `takers` of all `cases`.
fn habit(takers: f64, cases: f64) -> f64 {
    takers.max((cases / SMALL_LOG).sqrt()).ln()
}

fn level(surprise: f64) -> u8 {
    (surprise as u8).min(5)
}

/// Gives `found` each value of a tally that may be an exception. `chances` is the logarithm of the
/// number of measures in which a case could lie far out.
fn weigh_values(tally: &Tally, chances: f64, mut found: impl FnMut(i64, Strengths)) {
    let Some(mode) = (0..tally.values.len()).max_by_key(|&at| tally.values[at].1) else { return };
    let cases: f64 = tally.values.iter().map(|value| value.1 as f64).sum();
    let (above, below) = (&tally.values[mode..], tally.values[..=mode].iter().rev());
    for (outwards, is_above) in [(above.to_vec(), true), (below.copied().collect(), false)] {
        let count = |at: usize| outwards[at].1 as f64;
        let mut beyond: f64 = (1..outwards.len()).map(count).sum();
        // A symbol that comes three at a time goes from 6 to 9 in one stride.
        let second = outwards[1..].iter().rev().max_by_key(|value| value.1);
        let is_common = |value: &&(i64, u64)| value.1 as f64 >= cases.sqrt();
        let stride = second.filter(is_common).map_or(1, |value| value.0.abs_diff(outwards[0].0));
        let is_certain = is_above && !matches!(tally.measure, Measure::Balance(..));
        let mut own = Strengths { is_certain, ..Strengths::default() };
        for at in 1..outwards.len() {
            let decay = (count(at - 1) / count(at.saturating_sub(2))).min(1.0);
            let past_limit = (count(at - 1) * decay / beyond).ln() - habit(beyond, cases);
            match (&tally.measure, outwards[at - 1].0) {
                (Measure::Count(_), 0) => own.rare_symbol = past_limit,
                // A harmless change of order makes or breaks a round, and the count has any limit.
                (Measure::Repeats(_), _) => {}
                _ => own.past_limit = own.past_limit.max(past_limit),
            }
            let far_out = leap(&outwards[..at], outwards[at].0, stride) - beyond.ln() - chances;
            // A value that many cases have is a habit, however far out it lies.
            own.far_out = own.far_out.max(far_out).min((cases / count(at).powi(2)).ln());
            if own.rare_symbol.max(own.past_limit).max(own.far_out) > LEAST - BAND {
                found(outwards[at].0, own);
            }
            beyond -= count(at);
        }
    }
}

/// Minus the logarithm of how many cases should reach `value`, if the `inner` values, each with its
/// cases, fall off geometrically at a rate that the outermost of them show.
fn leap(inner: &[(i64, u64)], value: i64, stride: u64) -> f64 {
    let (mut cases, mut excess, mut base) = (0.0, 0.0, value);
    // The commonest value is often zero in all the cases that have no such loop, whatever the rate.
    let commonest = [(inner[0].0, inner[0].1.min(OUTERMOST as u64))];
    for &(own, count) in if inner.len() > 1 { &inner[1..] } else { &commonest }.iter().rev() {
        excess += cases * base.abs_diff(own) as f64 / stride as f64;
        (cases, base) = (cases + count as f64, own);
        if cases >= OUTERMOST {
            break;
        }
    }
    let steps = 1..=value.abs_diff(base).div_ceil(stride).min(LONGEST_LEAP);
    steps.map(|step| (cases / (excess + step as f64)).ln_1p()).sum::<f64>() - cases.ln()
}
