//! What the cases that go no further were waiting for, if anything.
//!
//! A case that has been silent for some time has either stopped for good, or is waiting for a step
//! that takes longer than that. Expectation maximisation shares it out among those, which also
//! corrects for slow branches being seen less often than quick ones. Waits have no assumed shape.

use std::ops::Range;

use foldhash::HashMap;
use pdfa_core::{Pdfa, StateId, SymbolId};

use super::far_tail::share_out;
use super::log::Log;
use super::waits::Waits;

const MOST_ROUNDS: usize = 60;

/// The rounds end once no case's chance of being open moves further than this.
const SETTLED: f64 = 2e-3;

/// The visits that what follows a state's last symbol is worth, beside the state's own.
const PRIOR_VISITS: f64 = 2.0;

/// A case that is surely open needs some step to wait for.
const LEAST_TRUST: f64 = 1e-12;

/// Below this share of stops, a state needs evidence that cases do end there.
const DOUBTFUL_STOPS: f64 = 0.2;

/// That evidence: the steps that its silent cases would have taken by now, were they all open.
const TELLING_SILENCE: f64 = 10.0;

/// A step that a silent case may be waiting for, and the chance that it is.
#[derive(Clone, Copy)]
pub(super) struct Awaited {
    pub(super) case: usize,
    pub(super) symbol: SymbolId,
    pub(super) chance: f64,
}

/// Each case's chance of waiting for a step, and the steps in the order of their cases. Also adds to
/// the mass of each of `waits` the cases that are expected to take that long.
///
/// A case whose last symbol is one of `ends_with` waits for nothing.
pub(super) fn awaited(
    log: &Log<'_>,
    pdfa: &Pdfa,
    waits: &mut Waits,
    ends_with: &[SymbolId],
) -> (Vec<f64>, Vec<Awaited>) {
    let visits = log.visits();
    let mut estimator = Estimator::new(log, pdfa, waits, ends_with, &visits);
    estimator.settle();
    // Where no case is meant to end, any number of stops is in doubt.
    let doubtful_stops = if ends_with.is_empty() { DOUBTFUL_STOPS } else { f64::INFINITY };
    if estimator.open_doubtful_states(&visits, doubtful_stops) {
        estimator.settle();
    }
    let Estimator { waits, silences, prospects, chances, .. } = estimator;
    let before = waits.sums(|step| step.mass - step.count);
    share_out(waits);
    let (after, mut awaited) = (waits.sums(|step| step.mass - step.count), Vec::new());
    for silence in &silences {
        let prospects = prospects[silence.prospects.clone()].iter();
        awaited.extend(prospects.filter(|own| own.chance > 0.0 && before[own.pair] > 0.0).map(
            |own| {
                let chance = own.chance * after[own.pair] / before[own.pair];
                Awaited { case: silence.case, symbol: waits.pairs[own.pair].symbol, chance }
            },
        ));
    }
    (chances, awaited)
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
    /// The visits to its state that its last symbol's steps are worth, as a share of the usual.
    trust: f64,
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

impl<'a> Estimator<'a> {
    fn new(
        log: &Log<'_>,
        pdfa: &Pdfa,
        waits: &'a mut Waits,
        ends_with: &[SymbolId],
        visits: &[f64],
    ) -> Self {
        let (mut silences, mut prospects, mut chances) =
            (Vec::new(), Vec::new(), vec![0.0; log.len()]);
        let mut ends = [vec![0.0; pdfa.state_count()], vec![0.0; pdfa.alphabet().len()]];
        let mut edges: HashMap<(StateId, SymbolId), usize> = HashMap::default();
        for (index, case) in log.cases().enumerate() {
            let Some((&last, &state)) = case.symbols.last().zip(case.states.last()) else {
                continue;
            };
            if ends_with.contains(&last) {
                continue;
            }
            ends[0][state.index()] += case.count;
            ends[1][last.index()] += case.count;
            let Some(&time) = case.times.last().filter(|_| !log.is_stray(case)) else { continue };
            let (seconds, first, pairs) =
                (log.end.silence(time), prospects.len(), waits.following(last));
            // A case that a batch has passed by is not waiting for it.
            let pairs = pairs.filter(|&pair| waits.pairs[pair].batch.is_none_or(|at| at <= time));
            let steps = |pair: usize| waits.pairs[pair].steps.clone();
            let longest = |pair: &usize| waits.steps[steps(*pair).end - 1].seconds;
            let mut add = |pair: usize, first_longer: usize| {
                let count = edges.len();
                let edge = *edges.entry((state, waits.pairs[pair].symbol)).or_insert(count);
                prospects.push(Prospect { pair, first_longer, edge, trust: 1.0, chance: 0.0 });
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
            chances[index] = if is_possible { 0.5 } else { 0.0 };
            let prospects = first..prospects.len();
            silences.push(Silence {
                case: index,
                count: case.count,
                state,
                last,
                seconds,
                is_surely_open: false,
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
        // A step that no case took from a state is as likely there as after its last symbol only if
        // the state's other visits could all have missed it.
        let (seen, mut totals) = (waits.sums(|step| step.count), ends[1].clone());
        waits.pairs.iter().zip(&seen).for_each(|(pair, seen)| totals[pair.after.index()] += seen);
        for silence in &silences {
            let own = prospects[silence.prospects.clone()].iter_mut();
            for own in own.filter(|own| counts[own.edge] == 0.0) {
                let missed = 1.0 - seen[own.pair] / totals[silence.last.index()];
                own.trust = libm::pow(missed, visits[silence.state.index()] - 1.0).max(LEAST_TRUST);
            }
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
        let (mut awaited, mut ends) = (vec![0.0; self.edges.len()], self.ends.clone());
        for silence in active.iter().map(|&index| &self.silences[index]) {
            let open = silence.count * self.chances[silence.case];
            ends[0][silence.state.index()] -= open;
            ends[1][silence.last.index()] -= open;
            self.prospects[silence.prospects.clone()]
                .iter()
                .for_each(|own| awaited[own.edge] += silence.count * own.chance);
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
                // Where the log cannot tell, open cases confirm each other without limit. So `n` steps
                // that were seen stand for at most `n` times as many that were not.
                let seen = self.edges[own.edge];
                let unseen = (awaited[own.edge] - own.chance).clamp(0.0, seen * seen);
                own.chance =
                    (seen + unseen + own.trust * prior * mass) * tails[own.first_longer] / mass;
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
    fn open_doubtful_states(&mut self, visits: &[f64], few: f64) -> bool {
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
            if ended[state] < few * visits[state] && missed[state] < TELLING_SILENCE {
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
