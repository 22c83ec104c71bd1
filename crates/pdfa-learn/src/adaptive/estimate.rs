//! Turns counts into probabilities.
//!
//! A state's counts are discounted, and the mass set free is spread by the rows of its *kin*: the
//! other states that are entered mostly on the same symbol. Kin rows lean in turn on all rows. The
//! amounts maximise the leave-one-out likelihood, so a sparse source keeps its zeros nearly empty
//! and a smooth one is smoothed.

use foldhash::HashMap;
use pdfa_core::{Backoff, Edge, Row, RowId, StateId, SymbolId};

use pdfa_graph::maximise;

use super::counts::{Counts, visits};
use crate::draft::Draft;

/// A state's say in its kin's row levels off at about this many visits.
const VOICE: f64 = 20.0;

/// The most cells on which the amounts of smoothing are tuned.
const TUNING_CELLS: usize = 4000;

/// Where tuning starts, on the unbounded scale that it searches.
const MODERATE: [f64; 5] = [0.0, -1.0, -1.5, 2.0, 0.5];

#[derive(Clone, Copy, Debug)]
struct Smoothing {
    concentration: f64,
    /// Taken from a count of one, and from a larger count.
    discounts: [f64; 2],
    /// The weight of the overall row beside the kin's.
    overall: f64,
    /// The concentration of the choice between stopping and going on.
    stopping: f64,
}

/// A state's counts, each beside what the other states expect of it. Stop is outcome 0.
struct Evidence {
    cells: Vec<Cell>,
    /// The visits that went on.
    total: f64,
    /// The number of counts of one, and of larger counts.
    kinds: [f64; 2],
    /// The total voice of the state's kin, itself left out.
    kin_voice: f64,
}

struct Cell {
    count: f64,
    kin: f64,
    overall: f64,
}

/// The voice-weighted sum of some states' rows, by outcome.
#[derive(Default)]
struct Pool {
    voice: f64,
    members: usize,
    sums: HashMap<usize, f64>,
}

pub(super) fn estimate(counts: &Counts) -> Draft {
    let overall = overall_row(counts, counts.entered.len());
    let families = families(counts);
    let pools = pools(counts, &families);
    let evidence = gather(counts, &families, &pools, &overall);
    let smoothing = tune(&evidence);
    let overall_id = RowId::new(counts.rows.len());
    let edge = |outcome: usize, probability| {
        Edge::new(SymbolId::new(outcome - 1), counts.unknown(), probability)
    };
    let mut shared = vec![Row::new(
        overall[0],
        (1..overall.len()).map(|outcome| edge(outcome, overall[outcome])).collect(),
    )];
    let mut row_of_family = HashMap::default();
    let mut states = Vec::with_capacity(counts.rows.len());
    for ((row, evidence), family) in counts.rows.iter().zip(&evidence).zip(&families) {
        let (stop, expected_stop) =
            (&evidence.cells[0], smoothing.base(&evidence.cells[0], evidence));
        let all = stop.count + evidence.total + smoothing.stopping;
        let going_on = (evidence.total + smoothing.stopping * (1.0 - expected_stop)) / all;
        let per_count = going_on / (evidence.total + smoothing.concentration);
        let freed = per_count * smoothing.freed(evidence) / (1.0 - expected_stop);
        let mut backoff = Backoff { row: overall_id, weight: freed };
        if let Some((family, pool)) = family.and_then(|family| pools.get_key_value(&family)) {
            let whole = pool.voice + smoothing.overall;
            backoff.weight *= whole / (evidence.kin_voice + smoothing.overall);
            backoff.row = *row_of_family.entry(family).or_insert_with(|| {
                let share =
                    |outcome| (pool.sum(outcome) + smoothing.overall * overall[outcome]) / whole;
                let symbols = pool.sums.keys().filter(|&&outcome| outcome > 0);
                shared.push(Row {
                    stop: share(0),
                    edges: symbols.map(|&outcome| edge(outcome, share(outcome))).collect(),
                    backoff: Some(Backoff { row: overall_id, weight: smoothing.overall / whole }),
                });
                RowId::new(overall_id.index() + shared.len() - 1)
            });
        }
        let probability = |cell: &Cell| {
            smoothing.kept(cell.count) * per_count + freed * smoothing.base(cell, evidence)
        };
        let edges = row.edges.iter().zip(&evidence.cells[1..]);
        let edges =
            edges.map(|(edge, cell)| Edge { probability: probability(cell), ..*edge }).collect();
        let stop = (stop.count + smoothing.stopping * expected_stop) / all;
        states.push(Row { stop, edges, backoff: Some(backoff) });
    }
    shared.iter_mut().for_each(|row| row.edges.sort_unstable_by_key(|edge| edge.symbol));
    states.append(&mut shared);
    let mut draft = Draft(states);
    for (state, row) in counts.rows.iter().enumerate() {
        let Some(target) = counts.common_target(row) else { continue };
        let mut edges = draft.transitions(RowId::new(state));
        edges.iter_mut().for_each(|edge| edge.target = target);
        draft.0[state].edges.iter().for_each(|&edge| edges[edge.symbol.index()] = edge);
        draft.0[state].edges = edges;
    }
    draft
}

impl Smoothing {
    fn kept(&self, count: f64) -> f64 {
        (count - self.discounts[usize::from(count > 1.0)]).max(0.0)
    }

    fn freed(&self, evidence: &Evidence) -> f64 {
        self.concentration
            + self.discounts[0] * evidence.kinds[0]
            + self.discounts[1] * evidence.kinds[1]
    }

    fn base(&self, cell: &Cell, evidence: &Evidence) -> f64 {
        (cell.kin + self.overall * cell.overall) / (evidence.kin_voice + self.overall)
    }

    fn leave_one_out(&self, evidence: &Evidence) -> f64 {
        let freed = self.freed(evidence);
        let (stops, expected_stop) =
            (evidence.cells[0].count, self.base(&evidence.cells[0], evidence));
        let cells = evidence.cells[1..].iter().map(|cell| {
            let kept = self.kept(cell.count - 1.0);
            let freed = freed + self.kept(cell.count) - kept - 1.0;
            cell.count * (kept + freed * self.base(cell, evidence) / (1.0 - expected_stop)).ln()
        });
        let left_out = |count: f64, pseudo: f64| {
            if count > 0.0 { count * (count - 1.0 + pseudo).ln() } else { 0.0 }
        };
        cells.sum::<f64>() - left_out(evidence.total, self.concentration)
            + left_out(stops, self.stopping * expected_stop)
            + left_out(evidence.total, self.stopping * (1.0 - expected_stop))
            - left_out(stops + evidence.total, self.stopping)
    }
}

impl Pool {
    fn sum(&self, outcome: usize) -> f64 {
        self.sums.get(&outcome).copied().unwrap_or(0.0)
    }
}

/// A row's outcomes and their counts: stop, then its edges.
fn outcomes(row: &Row) -> impl Iterator<Item = (usize, f64)> {
    let edges = row.edges.iter().map(|edge| (edge.symbol.index() + 1, edge.probability));
    std::iter::once((0, row.stop)).chain(edges)
}

/// The voice that each visit has in a row of `total` visits.
fn voice_per_visit(total: f64) -> f64 {
    VOICE / (total + VOICE)
}

/// Each outcome's share, by the number of states that have it. None is zero.
fn overall_row(counts: &Counts, symbols: usize) -> Vec<f64> {
    let mut row = vec![0.5; symbols + 1];
    for (outcome, count) in counts.rows.iter().flat_map(outcomes) {
        row[outcome] += count.min(1.0);
    }
    let sum: f64 = row.iter().sum();
    row.into_iter().map(|share| share / sum).collect()
}

/// By state: the symbol on which it is most often entered.
fn families(counts: &Counts) -> Vec<Option<SymbolId>> {
    let mut entered: HashMap<(StateId, SymbolId), f64> = HashMap::default();
    let mut best = vec![(0.0, None); counts.rows.len()];
    let edges = counts.rows.iter().flat_map(|row| &row.edges);
    for edge in edges.filter(|edge| edge.target != counts.unknown()) {
        let count = entered.entry((edge.target, edge.symbol)).or_default();
        *count += edge.probability;
        if *count > best[edge.target.index()].0 {
            best[edge.target.index()] = (*count, Some(edge.symbol));
        }
    }
    best.into_iter().map(|(_, symbol)| symbol).collect()
}

fn pools(counts: &Counts, families: &[Option<SymbolId>]) -> HashMap<SymbolId, Pool> {
    let mut pools: HashMap<SymbolId, Pool> = HashMap::default();
    for (row, family) in counts.rows.iter().zip(families) {
        let Some(family) = family else { continue };
        let pool = pools.entry(*family).or_default();
        let voice = voice_per_visit(visits(row));
        pool.members += 1;
        for (outcome, count) in outcomes(row) {
            *pool.sums.entry(outcome).or_default() += voice * count;
            pool.voice += voice * count;
        }
    }
    pools.retain(|_, pool| pool.members > 1);
    pools
}

fn gather(
    counts: &Counts,
    families: &[Option<SymbolId>],
    pools: &HashMap<SymbolId, Pool>,
    overall: &[f64],
) -> Vec<Evidence> {
    let gather = |(row, family): (&Row, &Option<SymbolId>)| {
        let pool = family.and_then(|family| pools.get(&family));
        let total = visits(row);
        let voice = voice_per_visit(total);
        let cell = |(outcome, count)| Cell {
            count,
            kin: pool.map_or(0.0, |pool| (pool.sum(outcome) - voice * count).max(0.0)),
            overall: overall[outcome],
        };
        let mut kinds = [0.0; 2];
        row.edges.iter().for_each(|edge| kinds[usize::from(edge.probability > 1.0)] += 1.0);
        let kin_voice = pool.map_or(0.0, |pool| (pool.voice - voice * total).max(0.0));
        Evidence {
            cells: outcomes(row).map(cell).collect(),
            total: total - row.stop,
            kinds,
            kin_voice,
        }
    };
    counts.rows.iter().zip(families).map(gather).collect()
}

/// The smoothing with the best leave-one-out log likelihood.
fn tune(evidence: &[Evidence]) -> Smoothing {
    let cells: usize = evidence.iter().map(|state| state.cells.len()).sum();
    let stride = cells.div_ceil(TUNING_CELLS).min(evidence.len().div_ceil(50));
    let smoothing = |[concentration, once, more, overall, stopping]: [f64; 5]| Smoothing {
        concentration: concentration.exp(),
        discounts: [1.0 / (1.0 + (-once).exp()), 1.9 / (1.0 + (-more).exp())],
        overall: overall.exp(),
        stopping: stopping.exp(),
    };
    let fit = |point: &[f64; 5]| {
        let smoothing = smoothing(*point);
        let fit: f64 =
            evidence.iter().step_by(stride).map(|state| smoothing.leave_one_out(state)).sum();
        // A weak pull towards moderate values, for samples too small to choose.
        let offsets =
            point.iter().zip(MODERATE).map(|(value, moderate)| (value - moderate).powi(2));
        stride as f64 * fit - 0.15 * offsets.sum::<f64>()
    };
    smoothing(maximise(MODERATE, 0.5, fit).0)
}
