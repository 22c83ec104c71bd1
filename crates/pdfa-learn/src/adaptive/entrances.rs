//! The prior on an edge's target: states that its token already enters are likelier.

use smallvec::SmallVec;

use super::corpus::Token;

/// How a source's edges choose their targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wiring {
    /// The last token says much about the state, so a wrong turn is soon forgotten.
    Clustered,
    /// It says little. A wrong turn spoils the rest of the sequence, and is worse than admitting
    /// to being lost.
    Scattered,
}

impl Wiring {
    /// The pseudo-count of edges that every state has on every token.
    fn spread(self) -> f32 {
        match self {
            Self::Clustered => 0.1,
            Self::Scattered => 1.0,
        }
    }

    /// The log odds of a state that `edges` edges on some token enter, against one that none does.
    pub(super) fn bonus(self, edges: u32) -> f32 {
        (1.0 + edges as f32 / self.spread()).ln()
    }
}

/// For each token, the states that its edges enter and how many edges enter each.
pub(super) struct Entrances {
    /// Most tokens of a large alphabet enter one state.
    by_token: Vec<SmallVec<[Entrance; 1]>>,
    /// By token: the number of its edges.
    edges: Vec<u32>,
    wiring: Wiring,
    /// The log odds of clustered against scattered wiring, from the edges witnessed.
    clustered_odds: f32,
}

#[derive(Clone, Copy)]
struct Entrance {
    state: u32,
    edges: u32,
    /// Indexed by `Wiring`.
    bonuses: [f32; 2],
}

impl Entrances {
    pub(super) fn new(tokens: usize, wiring: Wiring) -> Self {
        Self {
            by_token: vec![SmallVec::new(); tokens],
            edges: vec![0; tokens],
            wiring,
            clustered_odds: 0.0,
        }
    }

    pub(super) fn wiring(&self) -> Wiring {
        self.wiring
    }

    /// Learns about the wiring from an edge, not yet added, that surely enters `state` of `states`.
    pub(super) fn witness(&mut self, token: Token, state: u32, states: usize) {
        let edges = self.edges(token, state);
        let log_prob = |wiring: Wiring| wiring.bonus(edges) - self.log_total(wiring, token, states);
        self.clustered_odds += log_prob(Wiring::Clustered) - log_prob(Wiring::Scattered);
        self.wiring =
            if self.clustered_odds < -1.0 { Wiring::Scattered } else { Wiring::Clustered };
    }

    pub(super) fn add(&mut self, token: Token, state: u32) {
        self.edges[usize::from(token)] += 1;
        let entered = &mut self.by_token[usize::from(token)];
        let position = entered.binary_search_by_key(&state, |entrance| entrance.state);
        let position = position.unwrap_or_else(|position| {
            entered.insert(position, Entrance { state, edges: 0, bonuses: [0.0; 2] });
            position
        });
        let edges = entered[position].edges + 1;
        let bonuses = [Wiring::Clustered, Wiring::Scattered].map(|wiring| wiring.bonus(edges));
        entered[position] = Entrance { state, edges, bonuses };
    }

    /// The number of edges on `token` that enter `state`.
    pub(super) fn edges(&self, token: Token, state: u32) -> u32 {
        self.find(token, state).map_or(0, |entrance| entrance.edges)
    }

    pub(super) fn bonus(&self, token: Token, state: u32) -> f32 {
        self.find(token, state).map_or(0.0, |entrance| entrance.bonuses[self.wiring as usize])
    }

    /// The states whose bonus is not zero.
    pub(super) fn bonuses(&self, token: Token) -> impl Iterator<Item = (u32, f32)> {
        let entered = self.by_token[usize::from(token)].iter();
        entered.map(|entrance| (entrance.state, entrance.bonuses[self.wiring as usize]))
    }

    /// The bonus of all `states` together.
    pub(super) fn joint_bonus(&self, token: Token, states: usize) -> f32 {
        self.log_total(self.wiring, token, states)
    }

    fn log_total(&self, wiring: Wiring, token: Token, states: usize) -> f32 {
        (states as f32 + self.edges[usize::from(token)] as f32 / wiring.spread()).ln()
    }

    fn find(&self, token: Token, state: u32) -> Option<Entrance> {
        let entered = &self.by_token[usize::from(token)];
        Some(entered[entered.binary_search_by_key(&state, |entrance| entrance.state).ok()?])
    }
}
