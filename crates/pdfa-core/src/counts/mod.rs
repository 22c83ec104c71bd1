//! Drawing counts instead of strings.
//!
//! How many of 10^40 strings take each step is a random variable that can be drawn directly, in a
//! time that barely depends on their number. Every draw here conserves its total exactly, and is
//! exact in distribution up to floating-point rounding of probabilities.
//!
//! ```
//! use pdfa_core::counts::{Count, multinomial};
//!
//! let strings = Count::ONE << 150;
//! let counts = multinomial(strings, &[0.5, 0.25, 0.25], &mut pdfa_core::seeded_rng(1));
//! assert_eq!(counts.iter().sum::<Count>(), strings);
//! assert!((counts[0].as_f64() / strings.as_f64() - 0.5).abs() < 1e-15);
//! ```

mod binomial;
mod chain;

pub use binomial::binomial;
pub use chain::{Chain, ChainError, ChainStep};
use ethnum::{AsI256, AsU256};
use rand::Rng;

/// A number of strings or steps, 256 bits wide.
pub type Count = ethnum::U256;

/// The largest count that is simulated, 2^230. The bits above it leave room for sums.
pub const MAX_COUNT: Count = Count::from_words(1 << 102, 0);

/// The least count that is at least `value`, or `None` for NaN, a negative number or one above
/// [`MAX_COUNT`].
pub fn ceiling(value: f64) -> Option<Count> {
    (0.0..=MAX_COUNT.as_f64()).contains(&value).then(|| value.ceil().as_u256())
}

/// Deals `total` trials among outcomes whose probabilities are in proportion to `weights`.
///
/// # Panics
///
/// If there are trials and no weight is positive.
pub fn multinomial(total: Count, weights: &[f64], rng: &mut impl Rng) -> Vec<Count> {
    // Summed from the end, because one minus a running total would lose the small weights.
    let mut later = vec![0.0; weights.len()];
    for index in (1..weights.len()).rev() {
        later[index - 1] = later[index] + weights[index];
    }
    let mut left = total;
    let counts = (weights.iter().zip(later))
        .map(|(&weight, later)| {
            let count = binomial(left, weight, later, rng);
            left -= count;
            count
        })
        .collect();
    assert!(left == 0, "some outcome has a positive weight");
    counts
}

/// The failures before the last of `successes`, or `None` if their mean passes [`MAX_COUNT`].
fn negative_binomial(successes: Count, failure_odds: f64, rng: &mut impl Rng) -> Option<Count> {
    if successes == 0 || failure_odds == 0.0 {
        return Some(Count::ZERO);
    }
    let shape = successes.as_f64();
    if shape < 1e15 {
        let gamma = rand_distr::Gamma::new(shape, 1.0).expect("the shape is positive");
        return poisson(Count::ONE, rng.sample(gamma) * failure_odds, 0, rng);
    }
    // Wilson and Hilferty's cube, whose error is of order 1/shape. A float cannot hold both the
    // size of the gamma variate and its noise, so only the distance from the mean is one.
    let normal: f64 = rng.sample(rand_distr::StandardNormal);
    let root = normal / (3.0 * shape.sqrt()) - 1.0 / (9.0 * shape);
    let offset = shape * libm::expm1(3.0 * libm::log1p(root));
    let gamma = successes.wrapping_add(offset.round().as_i256().as_u256());
    poisson(gamma, failure_odds, Count::BITS - successes.leading_zeros(), rng)
}

/// A Poisson count of mean `whole * factor`, as a binomial with nearly as many trials as can be
/// written. `whole` is at most `2^bits`, or a hair above.
fn poisson(whole: Count, factor: f64, bits: u32, rng: &mut impl Rng) -> Option<Count> {
    (whole.as_f64() * factor <= MAX_COUNT.as_f64()).then(|| {
        let shift = Count::BITS - 1 - bits;
        let p = libm::ldexp(factor, -(shift as i32));
        binomial(whole << shift, p, 1.0 - p, rng)
    })
}
