//! Picks, from all that is odd about a sequence, the one thing to tell.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use pdfa_core::{Measure, StateId, SymbolId};

use crate::evidence::Weights;
use crate::examiner::{Examiner, Extent};
use crate::finding::{Cause, Expectation, Finding};
use crate::measures::Measurer;

/// An earlier step or a plainer measure is told instead of the most surprising one if it has this
/// share of the surprise. What follows a fault is often odder than the fault.
const NEARLY: f64 = 0.75;
/// A step with less surprise than this never takes the place of a rarer measure.
const ORDINARY_STEP: f64 = 5.0;
/// The surprise that a step loses by being taken a few times instead of once.
const STRAY: f64 = 1.5;
/// The expected steps are the likeliest, up to this many or this share of the probability.
const EXPECTED: (usize, f64) = (3, 0.95);

/// `unheard_of` is the surprise of a step that the normal sequences would be expected to take once.
pub(crate) fn explain(
    examiner: &mut Examiner<'_>,
    weights: &Weights,
    unheard_of: f64,
    symbols: &[SymbolId],
    extent: Extent,
) -> Finding {
    let evidence = examiner.examine(symbols, extent);
    let (measure, score) = (evidence.measure, weights.score(&evidence));
    // The score splits a rare symbol's surprise between step and count. The reader wants the step.
    let mut worst = f64::NEG_INFINITY;
    examiner.for_each_step(symbols, |_, step| worst = worst.max(step.surprise));
    let unknown = symbols.iter().position(|&symbol| !examiner.measurer.knows(symbol));
    let outranks = |surprise: f64| surprise >= NEARLY * measure.max(worst);
    if let Some(index) = unknown.filter(|_| outranks(examiner.unknown)) {
        return explain_unknown(examiner, symbols, index);
    }
    let unheard_of = unheard_of.max(ORDINARY_STEP);
    // A long loop is sustained too, and its count is the plainer account.
    if measure < unheard_of
        && weights.single(evidence.step, measure) < score
        && evidence.fit.unlikely > 1.0
    {
        let share = weights.scoring.map_or(0.0, |scoring| scoring.unlikely_share);
        return explain_sustained(examiner, symbols, evidence.fit.steps * share);
    }
    // A step that the training data has as a stray fault is still the best account of that fault.
    let unheard_of =
        weights.scoring.map_or(unheard_of, |_| (unheard_of - STRAY).max(ORDINARY_STEP));
    if measure > 0.0 && worst < measure.min(unheard_of) {
        return explain_measure(examiner, symbols, NEARLY * measure);
    }
    let (enough, mut culprit) = ((NEARLY * worst).max(unheard_of).min(worst), None);
    examiner.for_each_step(symbols, |index, step| {
        if culprit.is_none() && step.surprise >= enough {
            culprit = Some((index, step.symbol, expected_steps(examiner, step.state, step.symbol)));
        }
    });
    // An empty window has no step at all.
    let (index, symbol, expectation) = culprit.unwrap_or((0, None, Expectation::Steps(Vec::new())));
    let cause = symbol.map_or(Cause::EarlyEnd(symbols.last().copied()), Cause::WrongStep);
    Finding { cause, position: index + 1, expectation }
}

fn explain_unknown(examiner: &Examiner<'_>, symbols: &[SymbolId], index: usize) -> Finding {
    let mut walk = examiner.start(examiner.extent.from);
    let is_possible = symbols[..index].iter().all(|&symbol| {
        examiner.advance(&mut walk, Some(symbol)).is_some_and(|step| step.surprise.is_finite())
    });
    // After an impossible step there is no state from which to expect anything.
    let expectation = if is_possible {
        expected_steps(examiner, walk.state, Some(symbols[index]))
    } else {
        Expectation::Steps(Vec::new())
    };
    Finding { cause: Cause::UnknownSymbol(symbols[index]), position: index + 1, expectation }
}

/// Names the symbol of the most unlikely steps, of which a normal sequence has `usual` on average.
fn explain_sustained(examiner: &Examiner<'_>, symbols: &[SymbolId], usual: f64) -> Finding {
    let is_unknown = |index: &usize| !examiner.measurer.knows(symbols[*index]);
    let mut unlikely: Vec<usize> = (0..symbols.len()).filter(is_unknown).collect();
    examiner.for_each_step(symbols, |index, step| {
        if step.symbol.is_some() && step.surprise >= examiner.unlikely() {
            unlikely.push(index);
        }
    });
    unlikely.sort_by_key(|&index| symbols[index]);
    let runs = unlikely.chunk_by(|&a, &b| symbols[a] == symbols[b]);
    let commonest = runs.max_by_key(|run| (run.len(), Reverse(run[0])));
    let first = commonest.expect("of two unlikely steps, only one is the stop")[0];
    let usual = 0..=(usual + 2.0 * usual.sqrt()).ceil() as i64;
    Finding {
        cause: Cause::UnlikelySteps(symbols[first]),
        position: first + 1,
        expectation: Expectation::Amount { found: unlikely.len() as i64, usual, given: Vec::new() },
    }
}

fn expected_steps(examiner: &Examiner<'_>, state: StateId, taken: Option<SymbolId>) -> Expectation {
    let (most, mut wanted) = EXPECTED;
    let mut steps = Vec::new();
    for next in examiner.predictor.top(state, most) {
        let can_come = next.symbol.is_some() || examiner.windowing().is_none();
        if can_come && next.symbol != taken && wanted > 0.0 {
            steps.push(next.symbol);
        }
        wanted -= next.probability;
    }
    Expectation::Steps(steps)
}

fn explain_measure(examiner: &mut Examiner<'_>, symbols: &[SymbolId], enough: f64) -> Finding {
    let plainness = |measure: &Measure| match measure {
        Measure::Repeats(_) => 0,
        Measure::Count(_) => 1,
        Measure::Balance(..) => 2,
        Measure::Length => 3,
    };
    let mut best = None;
    examiner.for_each_measure(|rarity, value, surprise| {
        let rank = (plainness(&rarity.measure), -surprise);
        if surprise >= enough && best.is_none_or(|(best, _, _)| rank < best) {
            best = Some((rank, rarity, value));
        }
    });
    let (_, rarity, value) = best.expect("some measure has the largest surprise");
    let (measure, usual) = (rarity.measure.clone(), rarity.usual_beside(value));
    amount(&mut examiner.measurer, symbols, &measure, value, usual)
}

/// Restates a measure in what a reader would count: rounds, occurrences or symbols.
fn amount(
    measurer: &mut Measurer,
    symbols: &[SymbolId],
    measure: &Measure,
    value: i64,
    usual: RangeInclusive<i64>,
) -> Finding {
    let count = |symbol| measurer.value(&Measure::Count(symbol));
    let (found, [over, under]) = match *measure {
        Measure::Length => (value, [Cause::TooLong, Cause::TooShort]),
        Measure::Repeats(symbol) if count(symbol) > 0 => {
            (value + 1, [Cause::LongLoop(symbol), Cause::ShortLoop(symbol)])
        }
        Measure::Repeats(symbol) => {
            let usual = usual.start().saturating_add(1)..=usual.end().saturating_add(1);
            let expectation = Expectation::Amount { found: 0, usual, given: Vec::new() };
            return Finding {
                cause: Cause::ShortLoop(symbol),
                position: symbols.len() + 1,
                expectation,
            };
        }
        Measure::Count(symbol) | Measure::Balance(symbol, _) => {
            (count(symbol), [Cause::TooMany(symbol), Cause::TooFew(symbol)])
        }
    };
    let given = measure.symbols().skip(1).map(|symbol| (symbol, count(symbol))).collect();
    let restate = |bound: &i64| bound.saturating_add(found - value).max(0);
    let is_over = value > *usual.end();
    let usual = restate(usual.start())..=restate(usual.end());

    // Too many shows at the first one too many, and too few just after the last.
    let mut index = symbols.len();
    match measure.symbols().next() {
        None if is_over => index = index.min(*usual.end() as usize),
        None => {}
        Some(symbol) if is_over => measurer.read_with(symbols, |at, count, repeats| {
            let so_far = if matches!(measure, Measure::Repeats(_)) { repeats + 1 } else { count };
            if symbols[at] == symbol && so_far as i64 > *usual.end() {
                index = index.min(at);
            }
        }),
        Some(symbol) => {
            index =
                symbols.iter().rposition(|&other| other == symbol).map_or(index, |last| last + 1)
        }
    }
    let cause = if is_over { over } else { under };
    Finding { cause, position: index + 1, expectation: Expectation::Amount { found, usual, given } }
}
