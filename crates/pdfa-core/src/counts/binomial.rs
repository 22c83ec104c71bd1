//! Binomial draws for any number of trials.

use ethnum::AsI256;
use libm::{exp, log, log1p};
use rand::Rng;

use super::Count;

/// Above this mean, no successes at all is rarer than a 53-bit uniform can tell.
const INVERSION_MEAN: f64 = 40.0;

/// Above this variance the normal distribution function is within 1e-15 (Berry and Esseen).
const NORMAL_VARIANCE: f64 = (1u128 << 100) as f64;

/// The successes in `trials` trials, each with odds of `success` to `failure`.
///
/// Two weights keep a probability near one as accurate as a probability near zero. Both must be
/// finite and not negative. If `success` is zero, so is the result.
pub fn binomial(trials: Count, success: f64, failure: f64, rng: &mut impl Rng) -> Count {
    if success > failure {
        return trials - binomial(trials, failure, success, rng);
    }
    if trials == 0 || success == 0.0 {
        return Count::ZERO;
    }
    let p = success / (success + failure);
    let n = trials.as_f64();
    if n * p < INVERSION_MEAN {
        return invert(n, p, rng).into();
    }
    // The mean's whole part is an exact integer, and only the offset from it is a float.
    let (whole, fraction) = split_mean(trials, p);
    let variance = n * p * (1.0 - p);
    let offset = if variance < NORMAL_VARIANCE {
        offset_by_rejection(n, p, fraction, rng).as_i256()
    } else {
        let deviation = variance.sqrt();
        let normal: f64 = rng.sample(rand_distr::StandardNormal);
        // Fills the bits below the float's last.
        let blur = (deviation / (1u64 << 48) as f64) as i128;
        (normal * deviation).as_i256() + rng.random_range(-blur..=blur)
    };
    whole.wrapping_add(offset.as_u256())
}

fn invert(n: f64, p: f64, rng: &mut impl Rng) -> u32 {
    let odds = p / (1.0 - p);
    let none = exp(n * log1p(-p));
    // Rounding can leave the masses short of the uniform, which is then drawn again.
    loop {
        let (mut left, mut mass, mut count) = (rng.random::<f64>(), none, 0);
        while mass > 0.0 {
            if left < mass {
                return count;
            }
            left -= mass;
            mass *= odds * (n - f64::from(count)) / f64::from(count + 1);
            count += 1;
        }
    }
}

/// The whole and fractional parts of `trials * p`, for `p` at most a half and a product above one.
fn split_mean(trials: Count, p: f64) -> (Count, f64) {
    let (significand, exponent) = libm::frexp(p);
    let mantissa = libm::ldexp(significand, 53) as u64;
    // What is dropped to make the product fit is far below one standard deviation.
    let dropped = 53u32.saturating_sub(trials.leading_zeros());
    let product = (trials >> dropped) * Count::from(mantissa);
    let shift = 53 - exponent - dropped as i32;
    let whole = product >> shift;
    (whole, libm::ldexp((product - (whole << shift)).as_f64(), -shift))
}

/// Stadlober's ratio of uniforms, for the distance from the whole part of the mean.
fn offset_by_rejection(n: f64, p: f64, fraction: f64, rng: &mut impl Rng) -> f64 {
    const SCALE: f64 = 0.857_763_884_960_706_8; // sqrt(2 / e)
    const SHIFT: f64 = 0.449_458_081_029_449_4; // 3/2 - sqrt(3 / e)
    let (successes, failures) = (n * p, n * (1.0 - p));
    let half_width = SCALE * (successes * (1.0 - p) + 0.5).sqrt() + SHIFT;
    let log_mass = |offset: f64| {
        log_poisson_term(successes, offset - fraction)
            + log_poisson_term(failures, fraction - offset)
    };
    let at_mode = log_mass((fraction + p).floor());
    loop {
        let height = 1.0 - rng.random::<f64>();
        let across = 2.0 * rng.random::<f64>() - 1.0;
        let offset = (fraction + 0.5 + half_width * across / height).floor();
        let excess = offset - fraction;
        let inside = successes + excess > 0.5 && failures - excess > 0.5;
        if inside && 2.0 * log(height) <= log_mass(offset) - at_mode {
            return offset;
        }
    }
}

/// `ln(mean^k / k!) - excess` at `k = mean + excess`, up to a term free of `k`.
///
/// It is Stirling's series about the mean, so that no two large logarithms are subtracted.
fn log_poisson_term(mean: f64, excess: f64) -> f64 {
    let t = excess / mean;
    let log_ratio = log1p(t);
    let deviance = if t.abs() < 1e-3 {
        t * t * (1.0 / 2.0 - t * (1.0 / 6.0 - t * (1.0 / 12.0 - t * (1.0 / 20.0 - t / 30.0))))
    } else {
        (1.0 + t) * log_ratio - t
    };
    let inverse = 1.0 / (mean + excess);
    let square = inverse * inverse;
    let stirling = inverse * (1.0 / 12.0 - square * (1.0 / 360.0 - square / 1260.0));
    -mean * deviance - log_ratio / 2.0 - stirling
}
