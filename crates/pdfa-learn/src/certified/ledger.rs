//! The account of the sequences and the risk that a run has spent.

use pdfa_core::counts::{Count, ceiling};
use pdfa_core::{CancelToken, SampleBuilder};

use crate::pac::{PacError, Supply};

pub(super) struct Ledger<'a> {
    pub(super) supply: Supply<'a>,
    cancel: CancelToken,
    /// The sequences drawn, and the most that may be before the hand-over.
    pub(super) drawn: f64,
    pub(super) budget: f64,
    pub(super) attempts: u32,
    fits: u32,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(supply: Supply<'a>, cancel: &CancelToken) -> Self {
        let cancel = cancel.clone();
        Self { supply, cancel, drawn: 0.0, budget: f64::INFINITY, attempts: 0, fits: 0 }
    }

    pub(super) fn is_simulated(&self) -> bool {
        matches!(self.supply, Supply::Simulation(_))
    }

    pub(super) fn used(&self) -> Count {
        ceiling(self.drawn).unwrap_or(Count::MAX)
    }

    /// The most sequences that can still be drawn, as far as is known.
    pub(super) fn left(&mut self) -> Result<f64, PacError> {
        self.cancel.check()?;
        let (in_hand, is_all) = self.supply.in_hand()?;
        Ok((self.budget - self.drawn).max(0.0).min(if is_all { in_hand } else { f64::INFINITY }))
    }

    pub(super) fn write_out(
        &mut self,
        size: f64,
        symbols: usize,
        builder: &mut SampleBuilder,
    ) -> Result<f64, PacError> {
        let drawn = self.supply.write_out(size as u64, symbols, builder)? as f64;
        self.drawn += drawn;
        Ok(drawn)
    }

    /// The next graph's part of the risk `exp(-nats)`.
    pub(super) fn next_graph(&mut self, nats: f64) -> f64 {
        self.attempts += 1;
        nats - graph_share(self.attempts).ln()
    }

    /// The next fit's part, if one is made.
    pub(super) fn fit_nats(&self, nats: f64) -> f64 {
        nats - fit_share(self.fits + 1).ln()
    }

    pub(super) fn next_fit(&mut self, nats: f64) -> f64 {
        let nats = self.fit_nats(nats);
        self.fits += 1;
        nats
    }
}

/// The shares of delta for the papers' learner, and for data that ends first. The graphs get 0.75
/// in all, and the fits 0.1.
pub(super) const HAND_OVER_SHARE: f64 = 0.1;
pub(super) const LAST_RESORT_SHARE: f64 = 0.05;

/// The first model nearly always succeeds, so it gets most. Turns count from 1.
pub(super) fn graph_share(turn: u32) -> f64 {
    0.75 * 4.0 / 5f64.powf(turn.into())
}

pub(super) fn fit_share(turn: u32) -> f64 {
    0.1 / (f64::from(turn) * f64::from(turn + 1))
}
