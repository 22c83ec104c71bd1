//! Grows the graph: the largest candidate merges into a state that explains it, or becomes one.

mod frontier;
mod pieces;
mod probe;

use pdfa_core::{CancelToken, Cancelled, StateId, SymbolId};

use self::frontier::{Frontier, PIECES_ROW};
pub(super) use self::pieces::cuts;
use self::probe::Probe;
use super::corpus::{Corpus, STOP, Token};
use super::counts::TransitionCounts;
use super::prior::Prior;
use super::score::state_penalty;
use super::shortlist::{Profiles, Shortlist};
use super::target_prior::TargetPrior;
use super::tuning::{DECISIVE, ROWS_TO_FIT, SHORTLIST, SMALL_ALPHABET};
use crate::{Candidate, Hypothesis};

struct Grower<'a> {
    prior: Prior,
    state_penalty: f64,
    frontier: Frontier<'a>,
    /// Its edges are labelled with tokens.
    graph: Hypothesis<Grown>,
    /// Indexed by the frontier's rows. Only the entries of states' rows mean anything.
    state_of_row: Vec<StateId>,
    profiles: Profiles,
    targets: TargetPrior,
    probe: Probe<'a>,
    shortlist: Shortlist,
}

/// A state's row in the frontier, and that row's total when its profile was last set.
struct Grown {
    row: u32,
    profiled: u32,
}

/// Grows from the starts of the sequences, and from the pieces that begin at `cuts`.
pub(super) fn grow(
    corpus: &Corpus,
    cuts: &[u32],
    cancel: &CancelToken,
) -> Result<TransitionCounts, Cancelled> {
    let mut frontier = Frontier::new(corpus, cuts);
    let prior = Prior::fitted(&corpus.frequencies, &frontier.first_rows(ROWS_TO_FIT), 0.0);
    let mut grower = Grower {
        state_penalty: state_penalty(corpus),
        frontier,
        graph: Hypothesis::new(Grown { row: 0, profiled: 0 }),
        state_of_row: vec![StateId::new(0)],
        profiles: Profiles::new(&prior),
        prior,
        targets: TargetPrior::new(corpus.token_kinds()),
        probe: Probe::default(),
        shortlist: Shortlist::default(),
    };
    let mut until_refresh = 0;
    while let Some((row, token)) = grower.frontier.next_candidate() {
        cancel.check()?;
        if until_refresh == 0 {
            grower.graph.nodes().for_each(|state| grower.refresh_profile(state));
            until_refresh = 1 + grower.graph.node_count() / 16;
        }
        until_refresh -= 1;
        grower.settle(row, token);
    }
    let (graph, targets) = grower.into_graph();
    // Only a sequence that was read in pieces can meet a missing edge.
    Ok(TransitionCounts::take(corpus, |(state, _), token| {
        let target = graph.target(StateId::new(state as usize), label(token));
        (target.map_or_else(|| targets.likeliest(token), |target| target.index() as u32), 0)
    }))
}

impl Grower<'_> {
    fn into_graph(self) -> (Hypothesis<Grown>, TargetPrior) {
        (self.graph, self.targets)
    }

    fn refresh_profile(&mut self, state: StateId) {
        let Grown { row, profiled } = &mut self.graph[state];
        if self.frontier.total(*row) > *profiled + *profiled / 4 {
            *profiled = self.frontier.total(*row);
            let scales = self.prior.scales(*profiled, self.frontier.count(*row, STOP));
            self.profiles.set(state.index(), scales, self.frontier.counts(*row));
        }
    }

    fn settle(&mut self, row: u32, token: Token) {
        let suffixes = self.frontier.open(row, token);
        // Suffixes that all end where the next piece takes over say nothing.
        if self.frontier.total(suffixes) == 0 {
            return;
        }
        let target = if let Some(state) = self.similar_state(token, suffixes) {
            self.frontier.merge(row, token, self.graph[state].row);
            state
        } else {
            self.frontier.promote(row, token);
            let state = self.graph.add_node(Grown { row: suffixes, profiled: 0 });
            self.refresh_profile(state);
            self.state_of_row.resize(self.state_of_row.len().max(suffixes as usize + 1), state);
            self.state_of_row[suffixes as usize] = state;
            if state.index().is_multiple_of(100) {
                tracing::info!("growing: {state} states");
            }
            state
        };
        if row != PIECES_ROW {
            let source = self.state_of_row[row as usize];
            self.graph.merge(Candidate { source, symbol: label(token) }, target);
            self.targets.add(token, target.index() as u32);
        }
    }

    /// The likeliest state that the test does not tell from the `suffixes` after `token`, unless a
    /// new state is likelier.
    fn similar_state(&mut self, token: Token, suffixes: u32) -> Option<StateId> {
        let Self { frontier, prior, probe, targets, graph, shortlist, .. } = self;
        probe.load(frontier, suffixes, prior);
        // Over a small alphabet one row says little, so that more states have to be looked at.
        let outcomes = prior.token_kinds() as f64;
        let listed = SHORTLIST
            + (SMALL_ALPHABET.powi(2) / (outcomes.powi(2) * prior.flatness()))
                .min(9.0 * SHORTLIST as f64) as usize;
        self.profiles.shortlist(
            probe.counts(),
            targets.favoured(token),
            listed,
            DECISIVE as f32,
            shortlist,
        );
        // Few suffixes can hardly pay for a state, so they have to differ more to get one.
        let size = f64::from(frontier.total(suffixes));
        let allowed = 0.5 + self.state_penalty.powi(3) / (5.0 * size);
        // A doubtful merge spoils all that follows it, unless the rows are much alike anyway.
        let novel = f64::from(targets.joint_log_odds(token, graph.node_count()))
            - 3.0 * prior.flatness().ln_1p()
            - allowed / size.powi(3);
        let mut best = (novel, None);
        for &(_, state) in &shortlist.best {
            let node = StateId::new(state as usize);
            let similarity = probe.compare(frontier, graph[node].row, prior);
            let log_odds = similarity.same + f64::from(targets.log_odds(token, state));
            if similarity.difference < allowed && log_odds > best.0 {
                best = (log_odds, Some(node));
            }
        }
        best.1
    }
}

fn label(token: Token) -> SymbolId {
    SymbolId::new(token.into())
}
