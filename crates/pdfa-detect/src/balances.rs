//! Finds symbols whose counts move in step, such as one `close` for each `open`.
//!
//! No finite automaton can keep such a balance over any number of rounds.

use pdfa_core::{Measure, Sample, SymbolId};

use crate::measures::Measurer;

/// The most symbols among which balances are sought. The search is cubic in this.
pub(crate) const MOST_SYMBOLS: usize = 96;
/// Each further term must leave at most this share of the variance.
const GAIN: f64 = 0.5;

/// Indices into the symbols searched, each with its factor.
type Terms = Vec<(usize, i8)>;

/// For each symbol of `moments`, the whole multiples of one or two others that explain its count
/// best, if they explain most of it.
pub(crate) fn propose(moments: &Moments) -> Vec<Measure> {
    let (symbols, covariance) = (&moments.symbols, moments.covariance());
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

/// Sums over the sequences of a sample, from which the covariance of some symbols' counts follows.
pub(crate) struct Moments {
    symbols: Vec<SymbolId>,
    sequences: f64,
    /// Of each count, and of each product of two, in the order of `symbols`.
    sums: Vec<f64>,
    products: Vec<Vec<f64>>,
}

impl Moments {
    pub(crate) fn of(sample: &Sample, symbols: &[SymbolId]) -> Self {
        let mut index_of = vec![None; sample.alphabet().len()];
        symbols.iter().zip(0..).for_each(|(symbol, index)| index_of[symbol.index()] = Some(index));
        let (mut sequences, mut sums) = (0.0, vec![0.0; symbols.len()]);
        let mut products = vec![sums.clone(); symbols.len()];
        let mut measurer = Measurer::new(index_of.len());
        let mut counts: Vec<(usize, f64)> = Vec::new();
        for (sequence, weight) in sample.iter() {
            sequences += weight as f64;
            measurer.read(sequence);
            counts.clear();
            counts.extend(measurer.present().iter().filter_map(|&symbol| {
                Some((index_of[symbol.index()]?, measurer.value(&Measure::Count(symbol)) as f64))
            }));
            for &(a, count) in &counts {
                let (weighted, row) = (count * weight as f64, &mut products[a]);
                sums[a] += weighted;
                counts.iter().for_each(|&(b, other)| row[b] += weighted * other);
            }
        }
        Self { symbols: symbols.to_vec(), sequences, sums, products }
    }

    /// The moments of `symbols` in the sample without `part`, if these cover all of them.
    pub(crate) fn without(&self, part: &Sample, symbols: &[SymbolId]) -> Option<Self> {
        let place = |symbol| self.symbols.iter().position(|known| known == symbol);
        let places: Vec<usize> = symbols.iter().map(place).collect::<Option<_>>()?;
        let less = |whole: &[f64], part: &[f64]| {
            places.iter().zip(part).map(|(&place, part)| whole[place] - part).collect()
        };
        let part = Self::of(part, symbols);
        let rows = places.iter().zip(&part.products);
        Some(Self {
            sequences: self.sequences - part.sequences,
            sums: less(&self.sums, &part.sums),
            products: rows.map(|(&place, row)| less(&self.products[place], row)).collect(),
            symbols: part.symbols,
        })
    }

    fn covariance(&self) -> Vec<Vec<f64>> {
        let mean = |sum: &f64| sum / self.sequences;
        let row = |(products, sum): (&Vec<f64>, &f64)| {
            let entries = products.iter().zip(&self.sums);
            entries.map(|(product, other)| mean(product) - mean(sum) * mean(other)).collect()
        };
        self.products.iter().zip(&self.sums).map(row).collect()
    }
}
