//! A census in the terms of the finished model: symbols for tokens, and the busiest states first.

use pdfa_core::{Alphabet, Edge, Row, StateId, SymbolId};

use super::census::{Census, UsedEdge};
use super::corpus::{Corpus, STOP, Token};
use super::estimate::Counts;
use super::following::Following;
use super::offshoots::Entrance;

/// The most edges that are weighed for an offshoot.
const MAX_ENTRANCES: usize = 200;

pub(super) struct Outline<'a> {
    corpus: &'a Corpus,
    census: &'a Census,
    alphabet: &'a Alphabet,
    /// The census's states in their new order, without the ground state, which comes last.
    order: Vec<u32>,
    /// Indexed by the census's states.
    renumbered: Vec<StateId>,
    /// Indexed by token.
    symbols: Vec<SymbolId>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(corpus: &'a Corpus, census: &'a Census, alphabet: &'a Alphabet) -> Self {
        let mut order: Vec<u32> = (0..census.state_count() as u32)
            .filter(|&state| Some(state) != census.ground)
            .collect();
        order[1..].sort_by_key(|&state| std::cmp::Reverse(census.totals[state as usize]));
        let mut renumbered = vec![StateId::new(order.len()); census.state_count()];
        order
            .iter()
            .enumerate()
            .for_each(|(new, &old)| renumbered[old as usize] = StateId::new(new));
        let mut symbols = vec![SymbolId::default(); corpus.token_kinds()];
        alphabet.symbols().for_each(|symbol| symbols[usize::from(corpus.token(symbol))] = symbol);
        Self { corpus, census, alphabet, order, renumbered, symbols }
    }

    pub(super) fn counts(&self) -> Counts {
        let census = self.census;
        // The ground state is for unseen edges too, and edges seen once show how common those are.
        let is_needed = |&ground: &u32| {
            census.edges.iter().any(|edge| edge.target == ground || edge.count == 1)
        };
        let ground = census.ground.filter(is_needed);
        let stops = self.order.iter().map(|&state| census.counts.get(state, STOP).into());
        let mut rows: Vec<Row> = stops.map(|stop| Row::new(stop, Vec::new())).collect();
        // With no counts of its own, the ground state gets the overall row.
        rows.extend(ground.map(|_| Row::default()));
        for edge in census.edges[1..].iter().filter(|edge| Some(edge.source) != ground) {
            let counted =
                Edge::new(self.symbol(edge.token), self.state(edge.target), edge.count.into());
            rows[self.state(edge.source).index()].edges.push(counted);
        }
        let usual = census.usual_targets(census.targets(), self.corpus.token_kinds());
        let fallback = |symbol| {
            self.state(
                ground.unwrap_or(usual[usize::from(self.corpus.token(symbol))].index() as u32),
            )
        };
        Counts {
            start: StateId::new(0),
            rows,
            fallback: self.alphabet.symbols().map(fallback).collect(),
        }
    }

    /// The busiest of the edges that bring their target at most half its visits.
    pub(super) fn entrances(&self) -> Vec<Entrance> {
        let census = self.census;
        let is_minor = |edge: &&UsedEdge| {
            edge.count > 1
                && edge.count <= census.totals[edge.target as usize] / 2
                && Some(edge.target) != census.ground
        };
        let mut edges: Vec<_> = census.edges[1..].iter().filter(is_minor).collect();
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.count));
        edges.truncate(MAX_ENTRANCES);
        let least = edges.last().map_or(u32::MAX, |edge| edge.count);
        let following =
            Following::new(self.corpus, census, |edge| edge.count >= least && is_minor(&edge));
        edges.into_iter().map(|edge| self.entrance(edge, &following)).collect()
    }

    fn entrance(&self, edge: &UsedEdge, following: &Following) -> Entrance {
        let (census, target) = (self.census, self.state(edge.target));
        let other_visits = f64::from(census.totals[edge.target as usize] - edge.count);
        let (mut counts, mut cells) = (Row::default(), Vec::new());
        for (token, count) in following.after(edge) {
            let elsewhere = f64::from(census.counts.get(edge.target, token) - count);
            cells.push((count.into(), elsewhere.max(0.5) / other_visits));
            match token {
                STOP => counts.stop = count.into(),
                _ => counts.edges.push(Edge::new(self.symbol(token), target, count.into())),
            }
        }
        Entrance {
            source: self.state(edge.source),
            symbol: self.symbol(edge.token),
            target,
            counts,
            cells,
            others: other_visits / f64::from(census.totals[edge.target as usize]),
        }
    }

    fn state(&self, state: u32) -> StateId {
        self.renumbered[state as usize]
    }

    fn symbol(&self, token: Token) -> SymbolId {
        self.symbols[usize::from(token)]
    }
}
