//! The prior on an edge's target: states that its token already enters are likelier.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::corpus::Token;
use super::counts::TransitionCounts;
use super::tuning::TARGET_SPREAD;

/// For each token, the states that its edges enter and how many edges enter each.
pub(super) struct TargetPrior {
    /// Sorted by state. Most tokens of a large alphabet enter one.
    by_token: Vec<SmallVec<[Entered; 1]>>,
    /// By token: the number of its edges.
    edges: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entered {
    state: u32,
    edges: u32,
    log_odds: f32,
}

/// The log odds of a state that `edges` edges on some token enter, against one that none does.
pub(super) fn log_odds(edges: u32) -> f32 {
    (1.0 + edges as f32 / TARGET_SPREAD).ln()
}

/// The nats needed to name the targets of a graph's edges in turn. The first edge into a state names
/// nothing, and a target is cheaper for each earlier edge to it on the same token or from the same source.
pub(super) fn description_length(counts: &TransitionCounts, tokens: usize) -> f64 {
    let (mut alike, mut parallel) = (HashMap::<_, u32>::default(), HashMap::<_, u32>::default());
    let (mut by_token, mut by_source) = (vec![0; tokens], vec![0; counts.states().len()]);
    let (mut states, mut length) = (1, 0.0);
    for edge in counts.edges().skip(1) {
        let alike = alike.entry((edge.token, edge.target)).or_default();
        let parallel = parallel.entry((edge.source, edge.target)).or_default();
        let [token, source] =
            [&mut by_token[usize::from(edge.token)], &mut by_source[edge.source as usize]];
        if edge.target == states {
            states += 1;
        } else {
            let all = TARGET_SPREAD * states as f32 + (*token + *source) as f32;
            length += f64::from((all / (TARGET_SPREAD + (*alike + *parallel) as f32)).ln());
        }
        [alike, parallel, token, source].into_iter().for_each(|count| *count += 1);
    }
    length
}

impl TargetPrior {
    pub(super) fn new(tokens: usize) -> Self {
        Self { by_token: vec![SmallVec::new(); tokens], edges: vec![0; tokens] }
    }

    pub(super) fn add(&mut self, token: Token, state: u32) {
        self.edges[usize::from(token)] += 1;
        let entered = &mut self.by_token[usize::from(token)];
        let position = entered.binary_search_by_key(&state, |entered| entered.state);
        let position = position.unwrap_or_else(|position| {
            entered.insert(position, Entered { state, edges: 0, log_odds: 0.0 });
            position
        });
        let edges = entered[position].edges + 1;
        entered[position] = Entered { state, edges, log_odds: log_odds(edges) };
    }

    /// The number of edges on `token` that enter `state`.
    pub(super) fn edges(&self, token: Token, state: u32) -> u32 {
        self.find(token, state).map_or(0, |entered| entered.edges)
    }

    pub(super) fn log_odds(&self, token: Token, state: u32) -> f32 {
        self.find(token, state).map_or(0.0, |entered| entered.log_odds)
    }

    /// The states whose log odds are not zero.
    pub(super) fn favoured(&self, token: Token) -> impl Iterator<Item = (u32, f32)> {
        self.by_token[usize::from(token)].iter().map(|entered| (entered.state, entered.log_odds))
    }

    /// The state that most edges on `token` enter, or else the start.
    pub(super) fn likeliest(&self, token: Token) -> u32 {
        let entered = self.by_token[usize::from(token)].iter();
        entered.max_by_key(|entered| entered.edges).map_or(0, |entered| entered.state)
    }

    /// The log odds of all `states` together.
    pub(super) fn joint_log_odds(&self, token: Token, states: usize) -> f32 {
        (states as f32 + self.edges[usize::from(token)] as f32 / TARGET_SPREAD).ln()
    }

    fn find(&self, token: Token, state: u32) -> Option<Entered> {
        let entered = &self.by_token[usize::from(token)];
        Some(entered[entered.binary_search_by_key(&state, |entered| entered.state).ok()?])
    }
}
