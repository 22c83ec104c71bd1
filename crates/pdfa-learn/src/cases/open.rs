//! Which cases had not ended when the log was cut, and what they were waiting for.
//!
//! A case that has been silent for some time has either ended, or is waiting for a step that takes
//! longer than that. Expectation maximisation shares it out among those, which also corrects for
//! slow branches being seen less often than quick ones. Waits have no assumed shape.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use pdfa_core::{Edge, Pdfa, RowId, StateId, SymbolId};

use super::log::Log;
use super::waits::Waits;
use crate::draft::Draft;

const MOST_ROUNDS: usize = 60;

/// The rounds end once no case's chance of being open moves further than this.
const SETTLED: f64 = 2e-3;

/// The visits that what follows a state's last symbol is worth, beside the state's own.
const PRIOR_VISITS: f64 = 2.0;

/// Below this share of stops, a state needs evidence that cases do end there.
const DOUBTFUL_STOPS: f64 = 0.2;

/// That evidence: the steps that its silent cases would have taken by now, were they all open.
const TELLING_SILENCE: f64 = 10.0;

/// How the ends of a log's cases are shared out.
pub(super) struct OpenCases {
    /// By case, the chance that it is open.
    pub(super) chances: Vec<f64>,
    /// By the state at which cases are silent, and by their last symbol.
    states: BTreeMap<StateId, Silent>,
    lasts: BTreeMap<Option<SymbolId>, Silent>,
}

/// Some cases that go no further.
#[derive(Default)]
struct Silent {
    all: f64,
    open: f64,
    /// The open cases that are waiting for each symbol.
    waiting: BTreeMap<SymbolId, f64>,
    /// The last symbol of one of them.
    last: Option<SymbolId>,
}

/// The end of a case that may be open.
struct Silence {
    case: usize,
    count: f64,
    state: StateId,
    last: SymbolId,
    seconds: f64,
    is_surely_open: bool,
    /// Its entries among the prospects.
    prospects: Range<usize>,
}

/// A step that a silent case may be waiting for.
struct Prospect {
    pair: usize,
    /// The first of the pair's steps that takes longer than the silence so far.
    first_longer: usize,
    /// Its position among the counts of steps from states.
    edge: usize,
    /// The chance that the case is waiting for this.
    chance: f64,
}

struct Estimator<'a> {
    waits: &'a mut Waits,
    silences: Vec<Silence>,
    prospects: Vec<Prospect>,
    /// The steps seen from a state on a symbol.
    edges: Vec<f64>,
    /// The cases that surely or perhaps ended, by state and by last symbol.
    ends: [Vec<f64>; 2],
    chances: Vec<f64>,
}

impl OpenCases {
    /// Also adds to the mass of each of `waits` the open cases that are expected to take that long.
    pub(super) fn estimate(
        log: &Log<'_>,
        pdfa: &Pdfa,
        waits: &mut Waits,
        ends_with: &[SymbolId],
    ) -> Self {
        let mut visits = vec![0.0; pdfa.state_count()];
        for case in log.cases() {
            visits[log.start.index()] += case.count;
            case.states.iter().for_each(|state| visits[state.index()] += case.count);
        }
        let mut estimator = Estimator::new(log, pdfa, waits, ends_with);
        estimator.settle();
        if ends_with.is_empty() && estimator.open_doubtful_states(&visits) {
            estimator.settle();
        }
        let Estimator { waits, silences, prospects, chances, .. } = estimator;
        let (mut states, mut lasts) = (BTreeMap::<_, Silent>::new(), BTreeMap::<_, Silent>::new());
        for (case, chance) in log.cases().zip(&chances) {
            let (state, last) =
                (case.state_before(case.symbols.len(), log.start), case.symbols.last().copied());
            for own in [states.entry(state).or_default(), lasts.entry(last).or_default()] {
                (own.all, own.open, own.last) =
                    (own.all + case.count, own.open + chance * case.count, last);
            }
        }
        for silence in &silences {
            for own in [
                states.entry(silence.state).or_default(),
                lasts.entry(Some(silence.last)).or_default(),
            ] {
                for prospect in &prospects[silence.prospects.clone()] {
                    *own.waiting.entry(waits.pairs[prospect.pair].symbol).or_default() +=
                        prospect.chance * silence.count;
                }
            }
        }
        Self { chances, states, lasts }
    }

    /// The expected number of open cases.
    pub(super) fn count(&self) -> f64 {
        self.states.values().map(|silent| silent.open).sum()
    }

    /// The share of the cases that are open, of those that go no further than `state` and `last`.
    pub(super) fn share(&self, state: StateId, last: Option<SymbolId>) -> f64 {
        let silent = self.states.get(&state).or(self.lasts.get(&last));
        silent.map_or(0.0, |silent| silent.open / silent.all)
    }

    /// Moves the probability that `draft` has from taking open cases for ended, to their next steps.
    ///
    /// A learner pools the stops of rare states, so a state's share of open cases is pooled with that
    /// of all cases with its last symbol.
    pub(super) fn correct(&self, draft: &mut Draft, state_count: usize) {
        /// The ended cases that are counted where there seem to be none, so that a stop stays possible.
        const FEWEST_ENDS: f64 = 0.01;
        /// The silent cases that the pool is worth.
        const POOLED_CASES: f64 = 3.0;
        let mut entered_by = vec![None; state_count];
        draft
            .0
            .iter()
            .flat_map(|row| &row.edges)
            .for_each(|edge| entered_by[edge.target.index()] = Some(edge.symbol));
        let (nothing, mut corrected) = (Silent::default(), Vec::new());
        for (index, entered_by) in entered_by.into_iter().enumerate() {
            let own = self.states.get(&StateId::new(index));
            let pool = self.lasts.get(&own.map_or(entered_by, |own| own.last));
            let Some(pool) = pool.filter(|pool| pool.open > 0.0) else { continue };
            let (own, scale) = (own.unwrap_or(&nothing), POOLED_CASES.min(pool.all) / pool.all);
            let mut row = draft.0[index].clone();
            let per_case = row.stop / (own.all + scale * pool.all + FEWEST_ENDS);
            row.stop -= per_case * (own.open + scale * pool.open);
            let raised = pool.waiting.iter().filter_map(|(&symbol, pooled)| {
                let moved = per_case * (own.waiting.get(&symbol).unwrap_or(&0.0) + scale * pooled);
                let edge =
                    draft.step(RowId::new(index), symbol).filter(|edge| edge.probability > 0.0)?;
                // A new edge is stored only for a change that matters.
                let matters = moved > 1e-3 || draft.0[index].edges.contains(&edge);
                matters.then_some(Edge { probability: edge.probability + moved, ..edge })
            });
            row.edges.splice(0..0, raised);
            row.edges.sort_by_key(|edge| edge.symbol);
            row.edges.dedup_by_key(|edge| edge.symbol);
            corrected.push((index, row));
        }
        corrected.into_iter().for_each(|(index, row)| draft.0[index] = row);
        draft.normalise();
    }
}

impl<'a> Estimator<'a> {
    fn new(log: &Log<'_>, pdfa: &Pdfa, waits: &'a mut Waits, ends_with: &[SymbolId]) -> Self {
        let (mut silences, mut prospects, mut chances) =
            (Vec::new(), Vec::new(), vec![0.0; log.len()]);
        let mut ends = [vec![0.0; pdfa.state_count()], vec![0.0; pdfa.alphabet().len()]];
        let mut edges: HashMap<(StateId, SymbolId), usize> = HashMap::default();
        for (index, case) in log.cases().enumerate() {
            let is_surely_open = !ends_with.is_empty()
                && case.symbols.last().is_none_or(|last| !ends_with.contains(last));
            chances[index] = f64::from(is_surely_open);
            let Some((&last, &state)) = case.symbols.last().zip(case.states.last()) else {
                continue;
            };
            ends[0][state.index()] += case.count;
            ends[1][last.index()] += case.count;
            let Some(time) = case.times.last().filter(|_| is_surely_open || ends_with.is_empty())
            else {
                continue;
            };
            let (seconds, first, pairs) =
                ((log.end - time).max(0.0), prospects.len(), waits.following(last));
            let steps = |pair: usize| waits.pairs[pair].steps.clone();
            let longest = |pair: &usize| waits.steps[steps(*pair).end - 1].seconds;
            let mut add = |pair: usize, first_longer: usize| {
                let count = edges.len();
                let edge = *edges.entry((state, waits.pairs[pair].symbol)).or_insert(count);
                prospects.push(Prospect { pair, first_longer, edge, chance: 0.0 });
            };
            let mut is_possible = false;
            for pair in pairs.clone().filter(|pair| longest(pair) > seconds) {
                add(
                    pair,
                    steps(pair).start
                        + waits.steps[steps(pair)].partition_point(|step| step.seconds <= seconds),
                );
                is_possible = true;
            }
            // If it is open after so long, it is likeliest to be waiting for the slowest step.
            if let Some(slowest) =
                pairs.max_by(|a, b| longest(a).total_cmp(&longest(b))).filter(|_| !is_possible)
            {
                add(slowest, steps(slowest).end - 1);
            }
            chances[index] = if is_possible && !is_surely_open { 0.5 } else { chances[index] };
            let prospects = first..prospects.len();
            silences.push(Silence {
                case: index,
                count: case.count,
                state,
                last,
                seconds,
                is_surely_open,
                prospects,
            });
        }
        let mut counts = vec![0.0; edges.len()];
        for case in log.cases() {
            let steps = case
                .states
                .iter()
                .zip(case.symbols.iter().skip(1))
                .filter(|(state, _)| ends[0][state.index()] > 0.0);
            steps
                .filter_map(|(&state, &symbol)| edges.get(&(state, symbol)))
                .for_each(|&edge| counts[edge] += case.count);
        }
        Self { waits, silences, prospects, edges: counts, ends, chances }
    }

    fn settle(&mut self) {
        // A case that has been silent for longer than any wait has ended, and takes no part.
        let active: Vec<usize> = (0..self.silences.len())
            .filter(|&index| self.chances[self.silences[index].case] > 0.0)
            .collect();
        let mut lasts: Vec<SymbolId> =
            active.iter().map(|&index| self.silences[index].last).collect();
        lasts.sort_unstable();
        lasts.dedup();
        let (mut tails, mut shares) =
            (vec![0.0; self.waits.steps.len()], vec![0.0; self.waits.steps.len()]);
        for _ in 0..MOST_ROUNDS {
            if self.round(&active, &lasts, &mut tails, &mut shares) < SETTLED {
                break;
            }
        }
    }

    /// Shares out each of the `active` silences again, and returns the largest change in a chance.
    fn round(
        &mut self,
        active: &[usize],
        lasts: &[SymbolId],
        tails: &mut [f64],
        shares: &mut [f64],
    ) -> f64 {
        let (mut edges, mut ends) = (self.edges.clone(), self.ends.clone());
        for silence in active.iter().map(|&index| &self.silences[index]) {
            let open = silence.count * self.chances[silence.case];
            ends[0][silence.state.index()] -= open;
            ends[1][silence.last.index()] -= open;
            self.prospects[silence.prospects.clone()]
                .iter()
                .for_each(|own| edges[own.edge] += silence.count * own.chance);
        }
        // For each step, the mass of it and of all that are slower in its pair.
        let mut totals = ends[1].clone();
        for pair in lasts.iter().flat_map(|&last| &self.waits.pairs[self.waits.following(last)]) {
            let mut tail = 0.0;
            for step in pair.steps.clone().rev() {
                tail += self.waits.steps[step].mass;
                (tails[step], shares[step]) = (tail, 0.0);
            }
            totals[pair.after.index()] += tail;
        }
        let mut change = 0.0;
        for silence in active.iter().map(|&index| &self.silences[index]) {
            let (old, prior) =
                (self.chances[silence.case], PRIOR_VISITS / totals[silence.last.index()]);
            // A case is left out of its own state's counts, or it would only confirm itself.
            let others = (ends[0][silence.state.index()] - (1.0 - old)).max(0.0);
            let ended = if silence.is_surely_open {
                0.0
            } else {
                others + prior * ends[1][silence.last.index()].max(0.0)
            };
            let prospects = &mut self.prospects[silence.prospects.clone()];
            for own in prospects.iter_mut() {
                let mass = tails[self.waits.pairs[own.pair].steps.start];
                own.chance = ((edges[own.edge] - own.chance).max(0.0) + prior * mass)
                    * tails[own.first_longer]
                    / mass;
            }
            let total = ended + prospects.iter().map(|own| own.chance).sum::<f64>();
            for own in prospects {
                own.chance /= total;
                shares[own.first_longer] += silence.count * own.chance / tails[own.first_longer];
            }
            self.chances[silence.case] = if ended > 0.0 { 1.0 - ended / total } else { 1.0 };
            change = f64::max(change, (self.chances[silence.case] - old).abs());
        }
        for pair in lasts.iter().flat_map(|&last| self.waits.following(last)).collect::<Vec<_>>() {
            let mut share = 0.0;
            for index in self.waits.pairs[pair].steps.clone() {
                share += shares[index];
                let step = &mut self.waits.steps[index];
                step.mass = step.count + share * step.mass;
            }
        }
        change
    }

    /// Marks as open the cases at states where few seem to end, if the log is too short to show that
    /// any does. Waits longer than the log would otherwise pass for ends. Returns whether any was.
    fn open_doubtful_states(&mut self, visits: &[f64]) -> bool {
        let mut tails: HashMap<SymbolId, (f64, f64)> = HashMap::default();
        let (mut ended, mut missed) = (vec![0.0; visits.len()], vec![0.0; visits.len()]);
        for silence in &self.silences {
            let (longest, rate) =
                *tails.entry(silence.last).or_insert_with(|| self.tail(silence.last));
            ended[silence.state.index()] += silence.count * (1.0 - self.chances[silence.case]);
            if silence.seconds >= longest {
                missed[silence.state.index()] +=
                    silence.count * rate * (silence.seconds - longest).max(1.0);
            }
        }
        let mut has_changed = false;
        for silence in &mut self.silences {
            let state = silence.state.index();
            if ended[state] < DOUBTFUL_STOPS * visits[state] && missed[state] < TELLING_SILENCE {
                (silence.is_surely_open, self.chances[silence.case], has_changed) =
                    (true, 1.0, true);
            }
        }
        has_changed
    }

    /// The longest wait after `last`, and the rate at which the slowest quarter of its waits end.
    fn tail(&self, last: SymbolId) -> (f64, f64) {
        let pairs = &self.waits.pairs[self.waits.following(last)];
        let mut seconds: Vec<f64> = pairs
            .iter()
            .flat_map(|pair| &self.waits.steps[pair.steps.clone()])
            .map(|step| step.seconds)
            .collect();
        if seconds.is_empty() {
            return (0.0, f64::INFINITY);
        }
        let quartile = (seconds.len() - 1) * 3 / 4;
        let (_, &mut from, slowest) = seconds.select_nth_unstable_by(quartile, f64::total_cmp);
        let excess: f64 = slowest.iter().map(|own| own - from).sum();
        (
            slowest.iter().copied().fold(from, f64::max),
            if excess > 0.0 { slowest.len() as f64 / excess } else { f64::INFINITY },
        )
    }
}
