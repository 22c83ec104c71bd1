//! Grows the graph: the largest candidate merges into a state that explains it, or becomes one.

mod frontier;
mod pieces;
mod probe;

use foldhash::HashSet;
use pdfa_core::StateId;
use pdfa_graph::{Candidate, Hypothesis};

use self::frontier::{Frontier, PIECES_ROW};
use self::probe::Probe;
use super::corpus::{Corpus, Token, label};
use super::entrances::{Entrances, Wiring};
use super::prior::Prior;
use super::shortlist::{Profiles, Shortlist};
use super::structure::Structure;

/// A state whose row explains a candidate's this much worse than the best one is not weighed.
const SHORTLIST_MARGIN: f32 = 15.0;

/// A candidate with this many suffixes is trusted to say how the source is wired.
pub(super) const RELIABLE_SIZE: u32 = 10;

/// Where wrong turns are costly: the log odds by which a target must beat the next best, and the
/// log prior of a state not yet found.
const SURE_ODDS: f64 = 1.0;
const NOVELTY: f64 = -0.5;

/// A doubtful candidate with fewer suffixes waits, in case it gains some.
const PATIENT_SIZE: u32 = 30;

struct Grower<'a> {
    corpus: &'a Corpus,
    least_size: u32,
    prior: Prior,
    frontier: Frontier<'a>,
    graph: Hypothesis<Grown>,
    /// Indexed by the frontier's rows. Only the entries of states' rows mean anything.
    state_of_row: Vec<StateId>,
    profiles: Profiles,
    entrances: Entrances,
    probe: Probe<'a>,
    shortlist: Shortlist,
    /// Candidates that have waited already, at these sizes.
    postponed: HashSet<(u32, Token, u32)>,
}

/// A state's row in the frontier, and that row's total when its profile was last set.
#[derive(Clone)]
struct Grown {
    row: u32,
    profiled: u32,
}

enum Verdict {
    Merge(StateId),
    Promote,
    Postpone,
    /// Leave the edge missing, so that it leads to the ground state.
    GiveUp,
}

/// A candidate needs `least_size` suffixes to become a state, or half that where wrong turns are costly.
pub(super) fn grow(corpus: &Corpus, least_size: u32) -> Structure {
    let mut frontier = Frontier::new(corpus, &pieces::cuts(corpus));
    let prior = Prior::fitted(&corpus.frequencies, &frontier.first_rows(Prior::ROWS_TO_FIT), 0.0);
    let mut grower = Grower {
        corpus,
        least_size,
        frontier,
        graph: Hypothesis::new(Grown { row: 0, profiled: 0 }),
        state_of_row: vec![StateId::new(0)],
        profiles: Profiles::new(&prior, corpus.token_kinds()),
        prior,
        entrances: Entrances::new(corpus.token_kinds(), Wiring::Clustered),
        probe: Probe::default(),
        shortlist: Shortlist::default(),
        postponed: HashSet::default(),
    };
    let mut until_refresh = 0;
    while let Some((row, token)) = grower.frontier.next_candidate() {
        if until_refresh == 0 {
            grower.refresh_profiles();
            until_refresh = 1 + grower.graph.node_count() / 16;
        }
        until_refresh -= 1;
        grower.settle(row, token);
    }
    tracing::debug!(states = grower.graph.node_count(), wiring = ?grower.entrances.wiring(), "grown");
    let grounded = grower.may_give_up();
    Structure::new(grower.graph.map(|_| ()), corpus.token_kinds(), grounded)
}

impl Grower<'_> {
    fn refresh_profiles(&mut self) {
        for node in self.graph.nodes() {
            let Grown { row, profiled } = &mut self.graph[node];
            if self.frontier.total(*row) > *profiled + *profiled / 4 {
                *profiled = self.frontier.total(*row);
                self.profiles.set(node.index(), *profiled, self.frontier.counts(*row));
            }
        }
    }

    fn settle(&mut self, row: u32, token: Token) {
        let suffixes = self.frontier.open(row, token);
        let size = self.frontier.total(suffixes);
        self.probe.load(&mut self.frontier, suffixes, &self.prior);
        let target = match self.judge(row, token, size) {
            Verdict::Merge(state) => {
                self.frontier.merge(row, token, self.graph[state].row);
                state
            }
            Verdict::Promote => {
                self.frontier.promote(row, token);
                let state = self.graph.add_node(Grown { row: suffixes, profiled: size });
                self.profiles.set(state.index(), size, self.frontier.counts(suffixes));
                self.state_of_row.resize(self.state_of_row.len().max(suffixes as usize + 1), state);
                self.state_of_row[suffixes as usize] = state;
                if state.index().is_multiple_of(100) {
                    tracing::info!("growing: {state} states");
                }
                state
            }
            Verdict::Postpone => return self.frontier.postpone(row, token, size / 3),
            Verdict::GiveUp => return,
        };
        if row != PIECES_ROW {
            self.graph.merge(
                Candidate { source: self.state_of_row[row as usize], symbol: label(token) },
                target,
            );
            self.entrances.add(token, target.index() as u32);
        }
    }

    fn judge(&mut self, row: u32, token: Token, size: u32) -> Verdict {
        let scattered = self.entrances.wiring() == Wiring::Scattered;
        let may_promote = size >= if scattered { self.least_size / 2 } else { self.least_size };
        // In a small alphabet one row says little, and in scattered wiring so does the token.
        let (listed, least_odds) = if scattered {
            (12 + 2400 / self.corpus.token_kinds().pow(2), 1.5)
        } else {
            (12, -0.5)
        };
        let bonuses = self.entrances.bonuses(token);
        self.profiles.shortlist(
            self.probe.counts(),
            bonuses,
            listed,
            SHORTLIST_MARGIN,
            &mut self.shortlist,
        );

        let (mut best, mut best_score, mut runner_up) =
            (None, f64::NEG_INFINITY, f64::NEG_INFINITY);
        for &(_, state) in &self.shortlist.best {
            let node = StateId::new(state as usize);
            let evidence = self.probe.weigh(&mut self.frontier, self.graph[node].row, &self.prior);
            if !may_promote || evidence.same > evidence.different + least_odds {
                let score = evidence.same + f64::from(self.entrances.bonus(token, state));
                runner_up = runner_up.max(score.min(best_score));
                if score > best_score {
                    (best, best_score) = (Some(node), score);
                }
            }
        }
        let Some(best) = best else { return Verdict::Promote };

        let states = self.graph.node_count();
        let novel = NOVELTY + f64::from(self.entrances.joint_bonus(token, states));
        if scattered && best_score < runner_up.max(novel) + SURE_ODDS {
            if size < PATIENT_SIZE && self.postponed.insert((row, token, size)) {
                return Verdict::Postpone;
            } else if may_promote && best_score < novel {
                return Verdict::Promote;
            } else if !may_promote && self.may_give_up() {
                return Verdict::GiveUp;
            }
        }
        // Among states with nearly the same rows, targets look scattered and it does not matter.
        if size >= RELIABLE_SIZE && self.prior.has_sharp_rows() {
            self.entrances.witness(token, best.index() as u32, states);
        }
        Verdict::Merge(best)
    }

    /// The ground state is never left, which costs too much in a long sequence.
    fn may_give_up(&self) -> bool {
        self.entrances.wiring() == Wiring::Scattered && !self.corpus.has_long_sequences()
    }
}
