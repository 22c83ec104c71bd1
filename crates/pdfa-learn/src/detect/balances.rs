//! Finds symbols whose counts move in step, such as one `close` for each `open`.
//!
//! No finite automaton can keep such a balance over any number of rounds.

use pdfa_core::{Measure, Sample, SymbolId};

use super::measures::Measurer;

/// The most symbols among which balances are sought. The search is cubic in this.
const MOST_SYMBOLS: usize = 96;
/// Each further term must leave at most this share of the variance.
const GAIN: f64 = 0.5;

/// Indices into the symbols searched, each with its factor.
type Terms = Vec<(usize, i8)>;

/// For each of the first of `symbols`, the whole multiples of one or two others that explain its
/// count best, if they explain most of it.
pub(super) fn propose(sample: &Sample, symbols: &[SymbolId]) -> Vec<Measure> {
    let symbols = &symbols[..symbols.len().min(MOST_SYMBOLS)];
    let covariance = covariance(sample, symbols);
    let mut proposed: Vec<Measure> = Vec::new();
    for (target, &symbol) in symbols.iter().enumerate() {
        let terms = regress(&covariance, target).into_iter();
        let balance = Measure::Balance(
            symbol,
            terms.map(|(other, factor)| (symbols[other], factor)).collect(),
        );
        let restates = |known: &Measure| {
            balance.symbols().all(|symbol| known.symbols().any(|other| other == symbol))
        };
        if balance.symbols().count() > 1 && !proposed.iter().any(restates) {
            proposed.push(balance);
        }
    }
    proposed
}

/// Least squares with the factors rounded, over every choice of one or two other symbols.
fn regress(covariance: &[Vec<f64>], target: usize) -> Terms {
    let of = |a: usize, b: usize| covariance[a][b];
    let others = || (0..covariance.len()).filter(move |&other| other != target);
    // The floor keeps rounding from making an exact fit look improvable.
    let floor = 1e-9 * of(target, target);
    let mut best = (of(target, target), Terms::new());
    let mut consider = |terms: &[(usize, f64)], limit: f64| {
        let rounded = || terms.iter().map(|&(other, factor)| (other, factor.round() as i8));
        let mut left = of(target, target);
        for (a, x) in rounded() {
            let overlap: f64 = rounded().map(|(b, y)| f64::from(y) * of(a, b)).sum();
            left += f64::from(x) * (overlap - 2.0 * of(a, target));
        }
        if rounded().all(|term| term.1 != 0) && left.max(floor) < limit.min(best.0) {
            best = (left.max(floor), rounded().collect());
        }
        best.0
    };
    let mut left = of(target, target);
    for a in others() {
        left = consider(&[(a, of(a, target) / of(a, a))], GAIN * of(target, target));
    }
    for (a, b) in others().flat_map(|a| others().filter(move |&b| b > a).map(move |b| (a, b))) {
        let determinant = of(a, a) * of(b, b) - of(a, b) * of(a, b);
        if determinant > 1e-9 * of(a, a) * of(b, b) {
            let factor = |a, b| (of(a, target) * of(b, b) - of(b, target) * of(a, b)) / determinant;
            consider(&[(a, factor(a, b)), (b, factor(b, a))], GAIN * left);
        }
    }
    best.1
}

fn covariance(sample: &Sample, symbols: &[SymbolId]) -> Vec<Vec<f64>> {
    let mut index_of = vec![None; sample.alphabet().len()];
    symbols.iter().zip(0..).for_each(|(symbol, index)| index_of[symbol.index()] = Some(index));
    let total = sample.sequence_count() as f64;
    let mut means = vec![0.0; symbols.len()];
    let mut products = vec![means.clone(); symbols.len()];
    let mut measurer = Measurer::new(index_of.len());
    let mut counts: Vec<(usize, f64)> = Vec::new();
    for (sequence, weight) in sample.iter() {
        measurer.read(sequence);
        counts.clear();
        counts.extend(measurer.present().iter().filter_map(|&symbol| {
            Some((index_of[symbol.index()]?, measurer.value(&Measure::Count(symbol)) as f64))
        }));
        for &(a, count) in &counts {
            let share = count * weight as f64 / total;
            means[a] += share;
            counts.iter().for_each(|&(b, other)| products[a][b] += share * other);
        }
    }
    for (row, mean) in products.iter_mut().zip(&means) {
        row.iter_mut().zip(&means).for_each(|(product, other)| *product -= mean * other);
    }
    products
}
