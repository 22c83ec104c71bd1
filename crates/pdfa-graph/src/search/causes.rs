//! Finds earlier edges on which a state's next token depends, and doubles the paths between them.
//!
//! This is a case-control study. Each outcome of a state gives the same number of visits, so that
//! a rare one counts as much as a common one, and their histories are compared edge by edge.

use std::ops::Range;

use foldhash::HashMap;
use petgraph::Direction::Outgoing;

use super::corpus::Corpus;
use super::counts::{TransitionCounts, UsedEdge};
use super::score::Score;
use super::tuning::{FEWEST_CASES, WINDOWS};

/// A visit, and the edges that led to it.
struct Case {
    state: u32,
    /// The edge that it left by, or 0 for stop.
    exit: u32,
    weight: u32,
    history: Range<u32>,
}

/// An edge that is worth remembering.
struct Cause {
    edge: u32,
    gain: f64,
    /// The edges along which to remember it, sorted.
    paths: Vec<u32>,
}

/// How many of some cases have an edge in their history, and how many visits they stand for.
#[derive(Clone, Copy, Default)]
struct Exposure {
    cases: u32,
    visits: f64,
}

/// The graph with a copy of the paths from each cause to its effect, if they are expected to
/// gain `least_gain`. The histories that are read have about `budget` steps.
pub(super) fn product(
    corpus: &Corpus,
    graph: &TransitionCounts,
    score: &Score,
    budget: usize,
    least_gain: f64,
) -> Option<TransitionCounts> {
    let (cases, histories) = draw_cases(corpus, graph, budget);
    let mut study = Study {
        graph,
        histories: &histories,
        last_case: vec![u32::MAX; graph.edges().len()],
        pooled: vec![Default::default(); graph.edges().len()],
        counts: vec![Default::default(); graph.edges().len()],
        least_evidence: (cases.len() as f64).ln() + 3.0,
    };
    let mut causes: Vec<Cause> = Vec::new();
    for cases in cases.chunk_by(|a, b| a.state == b.state) {
        study.causes(cases, &mut causes);
    }
    causes.sort_by_key(|cause| cause.edge);
    causes.dedup_by(|later, cause| {
        let is_same = later.edge == cause.edge;
        if is_same {
            cause.gain += later.gain;
            cause.paths.append(&mut later.paths);
        }
        is_same
    });
    for cause in &mut causes {
        cause.paths.sort_unstable();
        cause.paths.dedup();
        let mut copied: Vec<u32> =
            cause.paths.iter().chain([&cause.edge]).map(|&edge| graph.edge(edge).target).collect();
        copied.sort_unstable();
        copied.dedup();
        cause.gain -= copied.into_iter().map(|state| score.copy_cost(graph, state)).sum::<f64>();
    }
    causes.retain(|cause| cause.gain > 0.0);
    if causes.iter().map(|cause| cause.gain).sum::<f64>() <= least_gain {
        return None;
    }
    causes.sort_by(|a, b| a.gain.total_cmp(&b.gain));
    let mut values = vec![0; graph.edges().len()];
    (1..).zip(&causes).for_each(|(value, cause)| values[cause.edge as usize] = value);
    Some(graph.product(corpus, |edge, value| {
        let is_kept =
            value > 0 && causes[value as usize - 1].paths.binary_search(&edge.index).is_ok();
        // Of two causes, the one that gains more is remembered.
        values[edge.index as usize].max(if is_kept { value } else { 0 })
    }))
}

/// Evenly spaced visits of each outcome, sorted by state and outcome, and all their histories.
fn draw_cases(corpus: &Corpus, graph: &TransitionCounts, budget: usize) -> (Vec<Case>, Vec<u32>) {
    let (edges, length) = (graph.edges().len(), corpus.tokens.len());
    // Histories go back as far as the sequences do, if there are enough of those to pay for it.
    let (sequences, [.., far, _]) = (corpus.starts().len(), WINDOWS);
    let wanted = (2 * length / sequences).min(sequences).max(8 * far);
    let window = wanted.min(4 * length / (FEWEST_CASES * edges)).max(far);
    let mean = (length / sequences / 2).clamp(1, window);
    let each = (budget / mean / edges).clamp(FEWEST_CASES, 1000) as u32;
    let outcomes = graph.edges().map(|edge| (edge.source, edge.count));
    let stops = graph.states().map(|state| (state, graph.stops(state)));
    let stride = |(state, count): (u32, u32)| {
        if (3..graph.visits(state)).contains(&count) { count.div_ceil(each) } else { u32::MAX }
    };
    // By edge, then by state for its stop: the spacing, and the visits until the next case.
    let mut due: Vec<[u32; 2]> =
        outcomes.chain(stops).map(stride).map(|stride| [stride, stride.div_ceil(2)]).collect();

    let targets: Vec<u32> = graph.edges().map(|edge| edge.target).collect();
    let (mut cases, mut histories, mut recent) = (Vec::new(), Vec::new(), Vec::new());
    // Histories that overlap share their steps. This is the position after the last one stored.
    let (mut stored, mut drawn) = (0, Vec::new());
    graph.walk(corpus, |first, block| {
        recent.drain(..recent.len().saturating_sub(window));
        let carried = recent.len();
        recent.extend_from_slice(block);
        // Counting down is a loop of its own, in which little waits. Each step ends the visit before it.
        let skipped = usize::from(first == 0);
        let (steps, due) = (recent[carried + skipped - 1..].windows(2), &mut due[..]);
        let mut weights = corpus.weights_from(first + skipped - 1).iter();
        for (at, pair) in (carried + skipped..).zip(steps) {
            let stop = edges as u32 + targets[pair[0] as usize];
            let outcome = std::hint::select_unpredictable(pair[1] == 0, stop, pair[1]);
            let ([stride, left], count) =
                (&mut due[outcome as usize], *weights.next().unwrap_or(&1));
            if count < *left {
                *left -= count;
            } else {
                let past = count - *left;
                *left = *stride - past % *stride;
                drawn.push((at, 1 + past / *stride));
            }
        }
        for (at, weight) in drawn.drain(..) {
            let (state, exit) = (targets[recent[at - 1] as usize], recent[at]);
            let position = first + at - carried;
            let new = recent[..at].iter().rev().take(window.min(position - stored));
            let new = new.take_while(|&&edge| edge != 0).count();
            let shared = cases.last().filter(|_| new == position - stored);
            let length = window.min(new + shared.map_or(0, |last: &Case| last.history.len()));
            histories.extend_from_slice(&recent[at - new..at]);
            stored = position;
            cases.push(Case {
                state,
                exit,
                weight,
                history: (histories.len() - length) as u32..histories.len() as u32,
            });
        }
    });
    cases.sort_unstable_by_key(|case| u64::from(case.state) << 32 | u64::from(case.exit));
    (cases, histories)
}

struct Study<'a> {
    graph: &'a TransitionCounts,
    histories: &'a [u32],
    /// By edge: the history in which it was last met, its exposure in all of a state's cases, and
    /// its count in one outcome's.
    last_case: Vec<u32>,
    pooled: Vec<[Exposure; WINDOWS.len()]>,
    counts: Vec<[u32; WINDOWS.len()]>,
    /// The nats that an association needs, to stand out among all that are tried.
    least_evidence: f64,
}

impl Study<'_> {
    /// Adds the best cause, if there is one, of each outcome of the state that has these cases.
    fn causes(&mut self, cases: &[Case], causes: &mut Vec<Cause>) {
        let state = cases[0].state;
        let (mut all, mut outcomes, mut exposed) = (Exposure::default(), Vec::new(), Vec::new());
        let (mut met, mut pooled_edges) = (Vec::new(), Vec::new());
        for cases in cases.chunk_by(|a, b| a.exit == b.exit) {
            let first = exposed.len();
            for case in cases {
                let history =
                    &self.histories[case.history.start as usize..case.history.end as usize];
                let mut window = 0;
                for (distance, &edge) in history.iter().rev().enumerate() {
                    window += usize::from(distance == WINDOWS[window]);
                    if std::mem::replace(&mut self.last_case[edge as usize], case.history.end)
                        != case.history.end
                    {
                        let counts = &mut self.counts[edge as usize];
                        met.extend((*counts == [0; WINDOWS.len()]).then_some(edge));
                        counts[window] += case.weight;
                    }
                }
            }
            let token = self.graph.edge(cases[0].exit).token;
            let outcome = Exposure {
                cases: cases.iter().map(|case| case.weight).sum(),
                visits: self.graph.next.get(state, token).into(),
            };
            let per_case = outcome.visits / f64::from(outcome.cases);
            for edge in met.drain(..) {
                let mut counts = std::mem::take(&mut self.counts[edge as usize]);
                (1..WINDOWS.len()).for_each(|window| counts[window] += counts[window - 1]);
                let pooled = &mut self.pooled[edge as usize];
                pooled_edges.extend((pooled[WINDOWS.len() - 1].cases == 0).then_some(edge));
                for (pooled, &cases) in pooled.iter_mut().zip(&counts) {
                    pooled.add(Exposure { cases, visits: per_case * f64::from(cases) });
                }
                // Over a large alphabet nearly all pairs are this rare, and they can show nothing.
                exposed.extend((counts[WINDOWS.len() - 1] > 2).then_some((edge, counts)));
            }
            all.add(outcome);
            outcomes.push((cases, outcome, first..exposed.len()));
        }
        let mut found: Vec<Cause> = Vec::new();
        for (cases, outcome, range) in outcomes {
            let association = |(edge, window, count): (u32, usize, u32)| {
                let (pooled, both) = (self.pooled[edge as usize][window], outcome.part(count));
                let table = [both, outcome, pooled, all];
                let [a, m, b, n] = table.map(|cell| f64::from(cell.cases));
                // The chi-squared statistic rules out most edges without a logarithm.
                let excess = a * n - m * b;
                let is_likely = excess > 0.0
                    && n * excess * excess > self.least_evidence * m * b * (n - m) * (n - b);
                (is_likely && information([a, m, b, n]) > self.least_evidence)
                    .then(|| (information(table.map(|cell| cell.visits)), edge, WINDOWS[window]))
            };
            let features = exposed[range].iter().flat_map(|&(edge, counts)| {
                (0..WINDOWS.len()).map(move |window| (edge, window, counts[window]))
            });
            let Some((gain, edge, window)) =
                features.filter_map(association).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            if !found.iter().any(|cause| cause.edge == edge && cause.gain > gain) {
                found.retain(|cause| cause.edge != edge);
                found.push(Cause { edge, gain, paths: self.paths(edge, window, cases) });
            }
        }
        causes.append(&mut found);
        pooled_edges.into_iter().for_each(|edge| self.pooled[edge as usize] = Default::default());
    }

    /// The edges that may come between `cause` and `cases`: all among the states that are often
    /// passed, but for those that are taken much less than usual.
    fn paths(&self, cause: u32, window: usize, cases: &[Case]) -> Vec<u32> {
        let graph = self.graph;
        let (mut taken, mut passed, mut paths) =
            (HashMap::<u32, u32>::default(), HashMap::<u32, u32>::default(), 0);
        for case in cases {
            let history = &self.histories[case.history.start as usize..case.history.end as usize];
            let Some(distance) = history.iter().rev().take(window).position(|&edge| edge == cause)
            else {
                continue;
            };
            for &edge in &history[history.len() - distance..] {
                *taken.entry(edge).or_default() += case.weight;
                *passed.entry(graph.edge(edge).source).or_default() += case.weight;
            }
            paths += case.weight;
        }
        passed.retain(|_, visits| 8 * *visits >= paths);
        let is_open = |edge: &UsedEdge, visits: u32| {
            let expected =
                f64::from(visits) * f64::from(edge.count) / f64::from(graph.visits(edge.source));
            let taken = taken.get(&edge.index).copied().unwrap_or(0);
            // One step closed in error cuts a long path, whereas a loop left open never forgets.
            let doubt = if edge.source == edge.target { 1.0 } else { 5.0 };
            (edge.target == cases[0].state || passed.contains_key(&edge.target))
                && expected - 3.0 * f64::from(taken) < doubt
        };
        let open = passed.iter().flat_map(|(&state, &visits)| {
            graph.adjacent(state, Outgoing).filter(move |edge| is_open(edge, visits))
        });
        open.map(|edge| edge.index).collect()
    }
}

impl Exposure {
    fn add(&mut self, other: Self) {
        self.cases += other.cases;
        self.visits += other.visits;
    }

    fn part(self, cases: u32) -> Self {
        Self { cases, visits: self.visits * f64::from(cases) / f64::from(self.cases) }
    }
}

/// The log likelihood ratio against independence of two events, from the counts of both, of each,
/// and of all trials.
fn information([both, first, second, all]: [f64; 4]) -> f64 {
    let term = |count: f64| if count > 0.0 { count * count.ln() } else { 0.0 };
    let cells = [both, first - both, second - both, all - first - second + both, all];
    let margins = [first, all - first, second, all - second];
    cells.map(term).iter().sum::<f64>() - margins.map(term).iter().sum::<f64>()
}
