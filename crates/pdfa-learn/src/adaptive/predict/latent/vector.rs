//! Arithmetic on a number for each hidden state.
//!
//! Sums are taken in a fixed order, so that they are the same whatever instructions compute them.

use std::ops::{Deref, DerefMut};

pub(super) const STATES: usize = 64;

/// A state with less of the belief is left out of a step.
const NEGLIGIBLE: f32 = 1e-4;

/// Aligned, so that no load from it straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Vector(pub(super) [f32; STATES]);

impl Vector {
    pub(super) const ZERO: Self = Self([0.0; STATES]);

    #[inline(always)]
    pub(super) fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut vector = Self::ZERO;
        for state in 0..STATES {
            vector[state] = value(state);
        }
        vector
    }

    #[inline(always)]
    pub(super) fn scaled(&self, factor: f32) -> Self {
        Self::from_fn(|state| factor * self[state])
    }

    #[inline(always)]
    pub(super) fn times(&self, other: &Self) -> Self {
        Self::from_fn(|state| self[state] * other[state])
    }

    #[inline(always)]
    pub(super) fn sum(&self) -> f32 {
        let mut terms = self.0;
        for half in [32, 16, 8, 4, 2, 1] {
            for state in 0..half {
                terms[state] += terms[state + half];
            }
        }
        terms[0]
    }

    /// The states whose share of a belief is not negligible.
    #[inline(always)]
    pub(super) fn likely(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let mut halves = [0u32; 2];
        for (bits, shares) in halves.iter_mut().zip(self.as_chunks::<32>().0) {
            for (state, &share) in shares.iter().enumerate() {
                *bits |= u32::from(share > NEGLIGIBLE) << state;
            }
        }
        let mut bits = u64::from(halves[0]) | u64::from(halves[1]) << 32;
        std::iter::from_fn(move || {
            let state = (bits != 0).then(|| bits.trailing_zeros() as usize % STATES);
            bits &= bits.wrapping_sub(1);
            state
        })
    }

    /// The sum of some `rows`, each times its entry here.
    #[inline(always)]
    pub(super) fn combine(
        &self,
        states: impl Iterator<Item = usize>,
        rows: &[Self; STATES],
    ) -> Self {
        let mut sums = [[0.0f32; 8]; STATES / 8];
        for state in states {
            let (factor, row) = (self[state], &rows[state]);
            for block in 0..STATES / 8 {
                for lane in 0..8 {
                    sums[block][lane] += factor * row[8 * block + lane];
                }
            }
        }
        Self::from_fn(|state| sums[state / 8][state % 8])
    }
}

impl Deref for Vector {
    type Target = [f32; STATES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Vector {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[inline(always)]
pub(super) fn transpose(rows: &[Vector; STATES], columns: &mut [Vector; STATES]) {
    for (column, values) in columns.iter_mut().enumerate() {
        *values = Vector::from_fn(|row| rows[row][column]);
    }
}
