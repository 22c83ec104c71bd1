//! Learning, timed beside FlexFringe and AALpy on the same sequences.

use std::path::Path;

use anyhow::Result;

use super::measure::Cost;
use super::peers::Peer;
use super::report::{Figures, MISSING, number, say};
use super::{Bench, data};

pub(super) struct Race<'a> {
    bench: &'a Bench,
    peers: Vec<Peer>,
    speedups: Figures,
    savings: Figures,
}

impl<'a> Race<'a> {
    pub(super) fn new(bench: &'a Bench) -> Result<Self> {
        let mut peers = Vec::new();
        for peer in [Peer::FlexFringe, Peer::Aalpy] {
            peers.extend(peer.is_present(bench)?.then_some(peer));
        }
        Ok(Self { bench, peers, speedups: Figures::default(), savings: Figures::default() })
    }

    /// The headings of the cells that [`Self::against`] gives.
    pub(super) fn columns(&self) -> Vec<String> {
        let mut columns = vec!["time".to_owned(), "memory".to_owned()];
        for peer in &self.peers {
            columns.extend(["time", "memory"].map(|what| format!("{} {what}", peer.name())));
        }
        columns.extend((!self.peers.is_empty()).then(|| "times faster".to_owned()));
        columns
    }

    /// Runs the peers on `train`, from which `pdfa` learned at the cost `own`.
    pub(super) fn against(&mut self, case: &str, train: &Path, own: Cost) -> Result<Vec<String>> {
        let mut cells = vec![own.time(), own.memory()];
        if self.peers.is_empty() {
            return Ok(cells);
        }
        let input = self.bench.file("train.dat");
        data::Sequences::read(train)?.write_abbadingo(&input)?;
        let mut finishes = Vec::new();
        for &peer in &self.peers {
            let Some(cost) = peer.measure(self.bench, &input)? else {
                cells.extend(["failed", MISSING].map(String::from));
                continue;
            };
            cells.extend([cost.time(), cost.memory()]);
            finishes.push(cost);
            if peer == Peer::FlexFringe {
                self.savings.push(case, cost.bytes / own.bytes);
            }
        }
        let fastest = finishes.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        cells.push(fastest.map_or(MISSING.to_owned(), |peer| {
            self.speedups.push(case, peer.seconds / own.seconds);
            peer.bound(number(peer.seconds / own.seconds))
        }));
        Ok(cells)
    }

    pub(super) fn summarize(&self) -> Result<()> {
        self.speedups.summarize_gains("Times faster than the faster peer")?;
        self.savings.summarize_gains("FlexFringe's peak memory over ours")?;
        if !self.peers.is_empty() {
            say("FlexFringe runs with `spdfa.ini`, and AALpy is `run_Alergia(traces, \"mc\")`. \
                 A peer marked > was stopped, and counts with what it had used by then.")?;
        }
        Ok(())
    }
}
