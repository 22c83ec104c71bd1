//! Which states each token tends to lead to: the prior on an edge's target.

use super::corpus::Token;

/// For each token, the states that its edges enter and how many edges enter each.
pub(super) struct Entrances(Vec<Vec<Entrance>>);

#[derive(Clone, Copy)]
struct Entrance {
    state: u32,
    edges: u32,
    bonus: f32,
}

impl Entrances {
    pub(super) fn new(tokens: usize) -> Self {
        Self(vec![Vec::new(); tokens])
    }

    pub(super) fn add(&mut self, token: Token, state: u32) {
        let entered = &mut self.0[usize::from(token)];
        let position = entered.binary_search_by_key(&state, |entrance| entrance.state);
        let position = position.unwrap_or_else(|position| {
            entered.insert(position, Entrance { state, edges: 0, bonus: 0.0 });
            position
        });
        entered[position].edges += 1;
        entered[position].bonus = bonus(entered[position].edges);
    }

    /// The number of edges on `token` that enter `state`.
    pub(super) fn edges(&self, token: Token, state: u32) -> u32 {
        self.find(token, state).map_or(0, |entrance| entrance.edges)
    }

    pub(super) fn bonus(&self, token: Token, state: u32) -> f32 {
        self.find(token, state).map_or(0.0, |entrance| entrance.bonus)
    }

    /// The states whose bonus is not zero.
    pub(super) fn bonuses(&self, token: Token) -> impl Iterator<Item = (u32, f32)> {
        self.0[usize::from(token)].iter().map(|entrance| (entrance.state, entrance.bonus))
    }

    fn find(&self, token: Token, state: u32) -> Option<Entrance> {
        let entered = &self.0[usize::from(token)];
        Some(entered[entered.binary_search_by_key(&state, |entrance| entrance.state).ok()?])
    }
}

/// The log odds of a state that `edges` edges on some token enter, against one that none does.
pub(super) fn bonus(edges: u32) -> f32 {
    (1.0 + edges as f32 / knob!("BETA", 0.05) as f32).ln()
}
