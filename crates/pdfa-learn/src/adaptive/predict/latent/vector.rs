//! Arithmetic on a number for each hidden state.
//!
//! Sums are taken in a fixed order, so that they are the same whatever instructions compute them.

pub(super) const STATES: usize = 64;

pub(super) type Vector = [f32; STATES];

/// A state with less of the belief is left out of a step.
const NEGLIGIBLE: f32 = 1e-4;

/// The states that are not negligible.
#[inline(always)]
pub(super) fn likely(belief: &Vector) -> impl Iterator<Item = usize> {
    let mut bits = 0u64;
    for (state, &share) in belief.iter().enumerate() {
        bits |= u64::from(share > NEGLIGIBLE) << state;
    }
    std::iter::from_fn(move || {
        let state = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        (state < STATES).then_some(state)
    })
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[inline(always)]
pub(super) fn sum(vector: &Vector) -> f32 {
    dot(vector, &[1.0; STATES])
}

#[inline(always)]
pub(super) fn dot(a: &Vector, b: &Vector) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6]))
        + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}
