//! Picks, from all that is odd about a sequence, the one thing to tell.

use std::ops::RangeInclusive;

use pdfa_core::{Measure, Predictor, Step, SymbolId};

use crate::evidence::Examiner;
use crate::measures::Measurer;
use crate::{Cause, Expectation, Finding};

/// An earlier step or a plainer measure is told instead of the most surprising one if it has this
/// share of the surprise. What follows a fault is often odder than the fault.
const NEARLY: f64 = 0.75;
/// A step with less surprise than this never takes the place of a rarer measure.
const ORDINARY_STEP: f64 = 5.0;
/// The expected steps are the likeliest, up to this many or this share of the probability.
const EXPECTED: (usize, f64) = (3, 0.95);

pub(crate) fn explain(
    examiner: &mut Examiner<'_>,
    predictor: &Predictor<'_>,
    unheard_of: f64,
    symbols: &[SymbolId],
) -> Finding {
    let measure = examiner.examine(symbols).measure;
    // The score splits a rare symbol's surprise between step and count. The reader wants the step.
    let mut worst = f64::NEG_INFINITY;
    examiner.scorer.for_each_step(symbols, |step| worst = worst.max(-step.log_prob));
    let unheard_of = unheard_of.max(ORDINARY_STEP);
    if measure > 0.0 && worst < measure.min(unheard_of) {
        return explain_measure(examiner, symbols, NEARLY * measure);
    }
    let enough = (NEARLY * worst).max(unheard_of).min(worst);
    let (mut index, mut culprit) = (0, None);
    examiner.scorer.for_each_step(symbols, |step| match culprit {
        None if -step.log_prob >= enough => culprit = Some(step),
        None => index += 1,
        Some(_) => {}
    });
    let step = culprit.expect("some step has the largest surprise");
    let known = examiner.scorer.automaton().alphabet().len();
    let unknown = symbols[index..].iter().position(|symbol| symbol.index() >= known);
    let (cause, index) = match (unknown, step.symbol) {
        (Some(0), _) => (Cause::UnknownSymbol(symbols[index]), index),
        // An impossible step came first, so there is no state from which to expect anything.
        (Some(later), _) => {
            let cause = Cause::UnknownSymbol(symbols[index + later]);
            return Finding {
                cause,
                position: index + later + 1,
                expectation: Expectation::Steps(Vec::new()),
            };
        }
        (None, Some(symbol)) => (Cause::WrongStep(symbol), index),
        (None, None) => (Cause::EarlyEnd(symbols.last().copied()), index),
    };
    Finding { cause, position: index + 1, expectation: expected_steps(predictor, step) }
}

fn expected_steps(predictor: &Predictor<'_>, taken: Step) -> Expectation {
    let (most, mut wanted) = EXPECTED;
    let mut steps = Vec::new();
    for next in predictor.top(taken.state, most) {
        if next.symbol != taken.symbol && wanted > 0.0 {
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
