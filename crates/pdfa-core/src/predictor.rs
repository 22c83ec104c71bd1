//! The most probable next symbols.

use std::sync::OnceLock;

use crate::{Edge, Pdfa, RowId, StateId, SymbolId};

/// Ranks what can come next in a state. Build one and reuse it.
///
/// ```
/// use pdfa_core::{Predictor, RandomTarget, seeded_rng};
///
/// let model = RandomTarget::new(5, 3).generate(&mut seeded_rng(1));
/// let state = model.walk(&[]).expect("the empty prefix is possible");
/// let next = Predictor::new(&model).top(state, 2);
/// assert!(next[0].probability >= next[1].probability);
/// ```
#[derive(Clone, Debug)]
pub struct Predictor<'a> {
    pdfa: &'a Pdfa,
    /// Indexed by `RowId`: the row's own edges, most probable first, sorted on first use.
    ranked: Vec<OnceLock<Box<[Edge]>>>,
}

/// Something that can come next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Next {
    /// The symbol, or `None` for stop.
    pub symbol: Option<SymbolId>,
    /// Its probability in the state.
    pub probability: f64,
}

impl<'a> Predictor<'a> {
    /// Prepares to predict with `pdfa`.
    pub fn new(pdfa: &'a Pdfa) -> Self {
        Self { pdfa, ranked: vec![OnceLock::new(); pdfa.row_count()] }
    }

    /// The `count` most probable steps from `state`, best first, leaving out impossible ones.
    ///
    /// Among equals, stop comes first and then the lowest id.
    pub fn top(&self, state: StateId, count: usize) -> Vec<Next> {
        let mut found = vec![Next { symbol: None, probability: self.pdfa.stop(state) }];
        let (mut row, mut scale, mut earlier) = (RowId::from(state), 1.0, Vec::new());
        loop {
            let shadowed =
                |symbol| earlier.iter().any(|&row| self.pdfa.row(row).edge(symbol).is_some());
            let edges = self.ranked(row).iter().filter(|edge| !shadowed(edge.symbol)).take(count);
            found.extend(edges.map(|edge| Next {
                symbol: Some(edge.symbol),
                probability: scale * edge.probability,
            }));
            let Some(backoff) = self.pdfa.row(row).backoff else { break };
            earlier.push(row);
            (row, scale) = (backoff.row, scale * backoff.weight);
        }
        found.retain(|next| next.probability > 0.0);
        found.sort_by(|a, b| b.probability.total_cmp(&a.probability).then(a.symbol.cmp(&b.symbol)));
        found.truncate(count);
        found
    }

    fn ranked(&self, row: RowId) -> &[Edge] {
        self.ranked[row.index()].get_or_init(|| {
            let mut edges: Box<[Edge]> = self.pdfa.row(row).edges.into();
            edges.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            edges
        })
    }

    /// The state that `prefix` leads to or, if it has symbols outside the alphabet, the likeliest.
    ///
    /// Such a symbol is as likely to be an extra one as to stand in for one that was expected, and
    /// the symbols after it tell which. It is `None` only if those are impossible either way.
    pub fn likeliest_state(&self, prefix: &[SymbolId]) -> Option<StateId> {
        /// How many states, and how many symbols for each, are kept in mind.
        const WIDTH: usize = 8;
        let pdfa = self.pdfa;
        let is_known = |symbol: &SymbolId| symbol.index() < pdfa.alphabet().len();
        let (known, rest) =
            prefix.split_at(prefix.iter().take_while(|symbol| is_known(symbol)).count());
        let first = pdfa.walk(known)?;
        if rest.is_empty() {
            return Some(first);
        }
        let mut guesses = vec![(first, 1.0)];
        for symbol in rest {
            let mut next: Vec<(StateId, f64)> = Vec::new();
            for &(state, weight) in &guesses {
                let step = |symbol| {
                    pdfa.step(state, symbol).map(|edge| (edge.target, weight * edge.probability))
                };
                if is_known(symbol) {
                    next.extend(step(*symbol));
                } else {
                    next.push((state, weight));
                    next.extend(self.top(state, WIDTH).iter().filter_map(|own| step(own.symbol?)));
                }
            }
            next.sort_by_key(|guess| guess.0);
            let total: f64 = next.iter().map(|guess| guess.1).sum();
            let merged = |same: &[(StateId, f64)]| {
                (same[0].0, same.iter().map(|guess| guess.1).sum::<f64>() / total)
            };
            guesses = next.chunk_by(|a, b| a.0 == b.0).map(merged).collect();
            guesses.sort_by(|a, b| b.1.total_cmp(&a.1));
            guesses.truncate(WIDTH);
        }
        guesses.first().map(|guess| guess.0)
    }
}
