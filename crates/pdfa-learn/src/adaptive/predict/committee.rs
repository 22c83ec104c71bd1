//! What several compact and latent models predict, on average, at each position of a sample.

use half::bf16;
use pdfa_core::{CancelToken, Cancelled, Pdfa, Sample, Scorer, StateId};
use rayon::prelude::*;

use super::columns::{CELLS, Columns};
use super::latent::Latent;
use crate::adaptive::compact::Compact;

/// Positions count each distinct sequence's symbols and then its stop.
pub(super) struct Committee {
    pub(super) columns: Columns,
    /// By member: its rows, by state and then column.
    rows: Vec<Vec<f32>>,
    /// By member and then position.
    states: Vec<Vec<StateId>>,
    /// By position and then column: the summed predictions of the latent models. Past [`CELLS`]
    /// there are none, and contexts that occur only there do without.
    latent: Vec<bf16>,
}

impl Committee {
    pub(super) fn new(
        sample: &Sample,
        columns: Columns,
        members: &[Compact],
        latents: &[&Latent],
        cancel: &CancelToken,
    ) -> Result<Self, Cancelled> {
        let member = |Compact { model, .. }: &Compact| {
            cancel.check()?;
            Ok((dense_rows(model, &columns), states_along(model, sample)))
        };
        let (rows, states) = members.par_iter().map(member).collect::<Result<_, _>>()?;
        let latent = latent_predictions(sample, &columns, latents, cancel);
        cancel.check().map(|()| Self { columns, rows, states, latent })
    }

    /// Adds `weight` times the predictions at `position` to `sums`: the members', then the latent one.
    #[inline(always)]
    pub(super) fn add_prediction(&self, position: usize, weight: f32, sums: &mut [f32]) {
        let width = sums.len() / 2;
        let latent = self.latent.get(position * width..).unwrap_or_default();
        for (sum, probability) in sums[width..].iter_mut().zip(latent) {
            *sum += weight * widen(*probability);
        }
        for (rows, states) in self.rows.iter().zip(&self.states) {
            let row = &rows[states[position].index() * width..][..width];
            sums.iter_mut().zip(row).for_each(|(sum, probability)| *sum += weight * probability);
        }
    }
}

/// `bf16::to_f32` has a branch for NaN, which keeps a loop from using vector instructions.
#[inline(always)]
pub(super) fn widen(number: bf16) -> f32 {
    f32::from_bits(u32::from(number.to_bits()) << 16)
}

fn dense_rows(model: &Pdfa, columns: &Columns) -> Vec<f32> {
    let mut rows = Vec::with_capacity(model.state_count() * columns.len());
    for state in model.states() {
        let steps = columns.own.iter().map(|&symbol| model.step(state, symbol));
        let symbols = steps.map(|edge| edge.map_or(0.0, |edge| edge.probability));
        let mut left = 1.0;
        for probability in std::iter::once(model.stop(state)).chain(symbols) {
            rows.push(probability as f32);
            left -= probability;
        }
        rows.extend(columns.shared().map(|_| left.max(0.0) as f32));
    }
    rows
}

fn latent_predictions(
    sample: &Sample,
    columns: &Columns,
    latents: &[&Latent],
    cancel: &CancelToken,
) -> Vec<bf16> {
    let positions = sample.distinct_length() + sample.distinct_count();
    let width = columns.len();
    let mut cells = vec![bf16::ZERO; positions.min(CELLS / width) * width];
    let mut rest = &mut cells[..];
    let mut sequences = Vec::from_iter(sample.iter().map_while(|(symbols, _)| {
        let length = rest.len().min((symbols.len() + 1) * width);
        Some((symbols, rest.split_off_mut(..length).filter(|_| length > 0)?))
    }));
    // A batch keeps each model in the cache for a while.
    let batch_size = (10_000 * sample.distinct_count()).div_ceil(positions);
    sequences.par_chunks_mut(batch_size).filter(|_| !cancel.is_cancelled()).for_each(|batch| {
        let mut sums = vec![0.0; batch.iter().map(|sequence| sequence.1.len()).sum()];
        for model in latents {
            let mut rest = &mut sums[..];
            for (symbols, cells) in &*batch {
                let sums = rest.split_off_mut(..cells.len()).expect("each position has a row");
                model.add_predictions(symbols, columns, sums);
            }
        }
        let cells = batch.iter_mut().flat_map(|sequence| &mut *sequence.1);
        cells.zip(sums).for_each(|(cell, sum)| *cell = bf16::from_f32(sum));
    });
    cells
}

/// The state of a learned model at each position of `sample`.
pub(super) fn states_along(model: &Pdfa, sample: &Sample) -> Vec<StateId> {
    let scorer = Scorer::new(model);
    let mut states = Vec::with_capacity(sample.distinct_length() + sample.distinct_count());
    for (symbols, _) in sample.iter() {
        let mut state = model.start();
        states.push(state);
        for &symbol in symbols {
            state = scorer.step(state, symbol).expect("a learned model allows every symbol").0;
            states.push(state);
        }
    }
    states
}
