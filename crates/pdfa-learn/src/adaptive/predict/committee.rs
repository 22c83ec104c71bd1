//! What several compact and latent models predict, on average, at each position of a sample.

use pdfa_core::{CancelToken, Cancelled, Pdfa, Sample, Scorer, StateId};

use rayon::prelude::*;

use super::latent::Latent;
use crate::adaptive::compact::Compact;

/// Positions count each distinct sequence's symbols and then its stop.
pub(super) struct Committee {
    /// The number of outcomes: stop, then the symbols.
    width: usize,
    /// By member: its rows, dense and already divided by the number of members.
    rows: Vec<Vec<f32>>,
    /// By position and then member.
    states: Vec<StateId>,
    /// By position and then outcome: the summed predictions of the latent models, if there are any.
    latent: Vec<f32>,
}

impl Committee {
    pub(super) fn new(
        sample: &Sample,
        members: &[Compact],
        latents: &[&Latent],
        cancel: &CancelToken,
    ) -> Result<Self, Cancelled> {
        let width = sample.alphabet().len() + 1;
        let mut states = vec![
            StateId::default();
            (sample.distinct_length() + sample.distinct_count()) * members.len()
        ];
        let mut rows = Vec::new();
        for (index, Compact { model, .. }) in members.iter().enumerate() {
            cancel.check()?;
            let mut dense = vec![0.0; model.state_count() * width];
            for (state, row) in model.states().zip(dense.chunks_mut(width)) {
                row[0] = model.stop(state) as f32;
                model
                    .transitions(state)
                    .iter()
                    .for_each(|edge| row[edge.symbol.index() + 1] = edge.probability as f32);
                row.iter_mut().for_each(|probability| *probability /= members.len() as f32);
            }
            rows.push(dense);
            let slots = states.iter_mut().skip(index).step_by(members.len());
            slots.zip(states_along(model, sample)).for_each(|(slot, state)| *slot = state);
        }
        let latent = latent_predictions(sample, latents, cancel);
        cancel.check().map(|()| Self { width, rows, states, latent })
    }

    /// The length of a prediction, which is zero if there are no members.
    pub(super) fn width(&self) -> usize {
        if self.rows.is_empty() { 0 } else { self.width }
    }

    pub(super) fn has_latent(&self) -> bool {
        !self.latent.is_empty()
    }

    /// Adds `weight` times the predictions at `position` to `sums`: the members', then the latent one.
    #[inline]
    pub(super) fn add_prediction(&self, position: usize, weight: f32, sums: &mut [f32]) {
        let latent = self.latent.get(position * self.width..).unwrap_or_default();
        sums[self.width..]
            .iter_mut()
            .zip(latent)
            .for_each(|(sum, probability)| *sum += weight * probability);
        for (rows, state) in self.rows.iter().zip(&self.states[position * self.rows.len()..]) {
            let row = &rows[state.index() * self.width..][..self.width];
            sums.iter_mut().zip(row).for_each(|(sum, probability)| *sum += weight * probability);
        }
    }
}

fn latent_predictions(sample: &Sample, latents: &[&Latent], cancel: &CancelToken) -> Vec<f32> {
    if latents.is_empty() {
        return Vec::new();
    }
    let width = sample.alphabet().len() + 1;
    let mut sums = vec![0.0; (sample.distinct_length() + sample.distinct_count()) * width];
    let mut rest = &mut sums[..];
    let mut sequences: Vec<_> = (sample.iter())
        .map(|(symbols, _)| {
            (
                symbols,
                rest.split_off_mut(..(symbols.len() + 1) * width).expect("each position has a row"),
            )
        })
        .collect();
    for model in latents {
        sequences
            .par_iter_mut()
            .filter(|_| !cancel.is_cancelled())
            .for_each(|(symbols, sums)| model.add_predictions(symbols, sums));
    }
    sums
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
