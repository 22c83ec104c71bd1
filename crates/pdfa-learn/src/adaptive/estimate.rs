//! Turns counts into probabilities.
//!
//! A state's counts are discounted, and the mass set free is spread by the rows of its *kin*: the
//! other states that are entered mostly on the same symbol. Kin rows lean in turn on all rows. The
//! amounts maximise the leave-one-out likelihood, so a sparse source keeps its zeros nearly empty
//! and a smooth one is smoothed.

use foldhash::HashMap;
use pdfa_core::{Alphabet, Backoff, Edge, Pdfa, Row, RowId, StateId, SymbolId};

use crate::search::maximise;

/// How often each step of a fixed structure was taken.
pub(super) struct Counts {
    pub(super) start: StateId,
    /// By state: a row whose "probabilities" are counts.
    pub(super) rows: Vec<Row>,
    /// By symbol: where it leads from a state that has no edge for it.
    pub(super) fallback: Vec<StateId>,
}

/// A state's say in its kin's row levels off at about this many visits.
const VOICE: f64 = 20.0;

/// The most cells on which the amounts of smoothing are tuned.
const TUNING_CELLS: usize = 4000;

/// Where tuning starts, on the unbounded scale that it searches.
const MODERATE: [f64; 4] = [0.0, -1.0, -1.5, 2.0];

#[derive(Clone, Copy, Debug)]
struct Smoothing {
    concentration: f64,
    /// Taken from a count of one, and from a larger count.
    discounts: [f64; 2],
    /// The weight of the overall row beside the kin's.
    overall: f64,
}

/// A state's counts, each beside what the other states expect of it. Stop is outcome 0.
struct Evidence {
    cells: Vec<Cell>,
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

pub(super) fn estimate(alphabet: &Alphabet, counts: &Counts) -> Pdfa {
    let overall = overall_row(counts, alphabet.len());
    let mut families = families(counts);
    let mut pools = pools(counts, &families);
    let mut evidence = gather(counts, &families, &pools, &overall);
    let (mut smoothing, fit) = tune(&evidence);
    // Kin rows are extra rows in the model, so they have to earn their place.
    let strangers = vec![None; families.len()];
    let plain_evidence = gather(counts, &strangers, &HashMap::default(), &overall);
    let (plain, plain_fit) = tune(&plain_evidence);

    if fit < plain_fit + pools.len() as f64 {
        (families, evidence, smoothing) = (strangers, plain_evidence, plain);
        pools.clear();
    }

    tracing::debug!(?smoothing, kin_rows = pools.len());

    let overall_id = RowId::new(counts.rows.len());
    let edge = |outcome: usize, probability| {
        Edge::new(SymbolId::new(outcome - 1), counts.fallback[outcome - 1], probability)
    };
    let mut shared = vec![Row::new(
        overall[0],
        (1..overall.len()).map(|outcome| edge(outcome, overall[outcome])).collect(),
    )];
    let mut row_of_family = HashMap::default();
    let mut states = Vec::with_capacity(counts.rows.len());
    for ((row, evidence), family) in counts.rows.iter().zip(&evidence).zip(&families) {
        let freed = smoothing.freed(evidence) / (evidence.total + smoothing.concentration);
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
            smoothing.kept(cell.count) / (evidence.total + smoothing.concentration)
                + freed * smoothing.base(cell, evidence)
        };
        let edges = row.edges.iter().zip(&evidence.cells[1..]);
        states.push(Row {
            stop: probability(&evidence.cells[0]),
            edges: edges
                .map(|(edge, cell)| Edge { probability: probability(cell), ..*edge })
                .collect(),
            backoff: (row.edges.len() < alphabet.len()).then_some(backoff),
        });
    }
    if states.iter().all(|row| row.backoff.is_none()) {
        shared.clear();
    }
    Pdfa::with_shared_rows(alphabet.clone(), counts.start, states, shared)
        .expect("smoothed rows sum to one and can all stop")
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
        let cells = evidence.cells.iter().filter(|cell| cell.count > 0.0).map(|cell| {
            let kept = self.kept(cell.count - 1.0);
            let freed = freed + self.kept(cell.count) - kept - 1.0;
            cell.count * (kept + freed * self.base(cell, evidence)).ln()
        });
        cells.sum::<f64>()
            - evidence.total * ((evidence.total - 1.0).max(0.0) + self.concentration).ln()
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

fn total(row: &Row) -> f64 {
    outcomes(row).map(|(_, count)| count).sum()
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
    for edge in counts.rows.iter().flat_map(|row| &row.edges) {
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
        let voice = voice_per_visit(total(row));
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
        let total = total(row);
        let voice = voice_per_visit(total);
        let cell = |(outcome, count)| Cell {
            count,
            kin: pool.map_or(0.0, |pool| (pool.sum(outcome) - voice * count).max(0.0)),
            overall: overall[outcome],
        };
        let mut kinds = [0.0; 2];
        outcomes(row).for_each(|(_, count)| kinds[usize::from(count > 1.0)] += count.min(1.0));
        let kin_voice = pool.map_or(0.0, |pool| (pool.voice - voice * total).max(0.0));
        Evidence { cells: outcomes(row).map(cell).collect(), total, kinds, kin_voice }
    };
    counts.rows.iter().zip(families).map(gather).collect()
}

/// The best smoothing, and its leave-one-out log likelihood.
fn tune(evidence: &[Evidence]) -> (Smoothing, f64) {
    let cells: usize = evidence.iter().map(|state| state.cells.len()).sum();
    let stride = cells.div_ceil(TUNING_CELLS).min(evidence.len().div_ceil(50));
    let smoothing = |[concentration, once, more, overall]: [f64; 4]| Smoothing {
        concentration: concentration.exp(),
        discounts: [1.0 / (1.0 + (-once).exp()), 1.9 / (1.0 + (-more).exp())],
        overall: overall.exp(),
    };
    let fit = |point: &[f64; 4]| {
        let smoothing = smoothing(*point);
        let fit: f64 =
            evidence.iter().step_by(stride).map(|state| smoothing.leave_one_out(state)).sum();
        // A weak pull towards moderate values, for samples too small to choose.
        let offsets =
            point.iter().zip(MODERATE).map(|(value, moderate)| (value - moderate).powi(2));
        stride as f64 * fit - 0.1 * offsets.sum::<f64>()
    };
    let (point, fit) = maximise(MODERATE, 3, fit);
    (smoothing(point), fit)
}
