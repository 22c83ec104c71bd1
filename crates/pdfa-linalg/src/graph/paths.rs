//! Cheapest paths from a node to all, and from all to a stop.
//!
//! Dijkstra's algorithm settles the nodes' own steps. A pass over the relays then offers each
//! step that back-off supplies, and the two alternate until nothing improves.

use std::collections::BinaryHeap;

use pdfa_core::SymbolId;

use super::Graph;
use crate::ranked::Ranked;

/// What a path pays for.
#[derive(Clone, Copy)]
pub(crate) enum Cost {
    /// Minus the log of its probability under the first automaton.
    Surprise,
    /// Its symbols.
    Length,
}

/// A tree of cheapest paths.
#[derive(Debug)]
pub(crate) struct Routes {
    /// Infinite where there is no path.
    pub(crate) costs: Vec<f64>,
    /// The neighbour towards the root, and the symbol between the two.
    links: Vec<Option<(u32, SymbolId)>>,
}

/// A node at one end of a step, and the step's symbol and cost.
#[derive(Clone, Copy)]
struct End {
    node: u32,
    symbol: SymbolId,
    cost: f64,
}

/// A relay's steps, and the pairs that back off to it with what that costs them.
struct Relay {
    node: usize,
    steps: Vec<End>,
    heirs: Vec<(u32, f64)>,
}

struct Search {
    routes: Routes,
    queue: BinaryHeap<Ranked<u32>>,
}

impl Graph {
    /// The cheapest path from `start` to each pair. [`Routes::symbols`] reads them backwards.
    pub(crate) fn routes_from(&self, start: usize, cost: Cost) -> Routes {
        let mut search = Search::new(self.len());
        search.offer(start as u32, 0.0, None);
        let mut relays = self.relays_with_heirs(cost);
        while search.settle(|node| self.ends(node, cost)) {
            for Relay { node, steps, heirs } in &mut relays {
                let costs = &search.routes.costs;
                heirs.sort_by(|a, b| {
                    (costs[a.0 as usize] + a.1).total_cmp(&(costs[b.0 as usize] + b.1))
                });
                for step in &*steps {
                    let has_it = |heir: &&(u32, _)| !self.shadows(heir.0 as _, *node, step.symbol);
                    let costs = &search.routes.costs;
                    let improves = |&&(heir, extra): &&(u32, f64)| {
                        costs[heir as usize] + (step.cost + extra) < costs[step.node as usize]
                    };
                    if let Some(&(heir, extra)) = heirs.iter().take_while(improves).find(has_it) {
                        search.extend(heir, End { cost: step.cost + extra, ..*step });
                    }
                }
            }
        }
        search.routes
    }

    /// The cheapest path from each pair to a stop of the first automaton.
    pub(crate) fn routes_to_stop(&self, cost: Cost) -> Routes {
        let mut search = Search::new(self.len());
        let mut entering = Vec::new();
        for node in self.pairs() {
            let stop = self.nodes[node].stop[0];
            if stop > 0.0 {
                search.offer(node as u32, cost.of_factor(stop).max(0.0), None);
            }
            let reversed = |end: End| (end.node, End { node: node as u32, ..end });
            entering.extend(self.ends(node, cost).map(reversed));
        }
        entering.sort_unstable_by_key(|entry| entry.0);
        let mut starts = vec![0; self.len() + 1];
        entering.iter().for_each(|entry| starts[entry.0 as usize + 1] += 1);
        (0..self.len()).for_each(|node| starts[node + 1] += starts[node]);

        let mut relays = self.relays_with_heirs(cost);
        while search.settle(|node| entering[starts[node]..starts[node + 1]].iter().map(|e| e.1)) {
            for Relay { node, steps, heirs } in &mut relays {
                let total = |step: &End| search.routes.costs[step.node as usize] + step.cost;
                steps.sort_by(|a, b| total(a).total_cmp(&total(b)));
                for &(heir, extra) in &*heirs {
                    let has_it = |step: &&End| !self.shadows(heir as usize, *node, step.symbol);
                    let costs = &search.routes.costs;
                    let improves = |step: &&End| {
                        costs[step.node as usize] + (step.cost + extra) < costs[heir as usize]
                    };
                    if let Some(step) = steps.iter().take_while(improves).find(has_it) {
                        let end = End { node: heir, cost: step.cost + extra, ..*step };
                        search.extend(step.node, end);
                    }
                }
            }
        }
        search.routes
    }

    fn ends(&self, node: usize, cost: Cost) -> impl Iterator<Item = End> {
        self.own(node).iter().filter_map(move |step| {
            let node = step.target()? as u32;
            Some(End { node, symbol: step.symbol, cost: cost.of_step(step.p[0]) })
        })
    }

    fn relays_with_heirs(&self, cost: Cost) -> Vec<Relay> {
        let mut heirs = Vec::new();
        for node in self.pairs() {
            let heir =
                |(relay, scale): (_, [f64; 2])| (relay, node as u32, cost.of_factor(scale[0]));
            heirs.extend(self.chain(node).skip(1).map(heir));
        }
        heirs.sort_by_key(|heir| heir.0);
        let relay = |heirs: &[(usize, u32, f64)]| Relay {
            node: heirs[0].0,
            steps: self.ends(heirs[0].0, cost).collect(),
            heirs: heirs.iter().map(|heir| (heir.1, heir.2)).collect(),
        };
        heirs.chunk_by(|a, b| a.0 == b.0).map(relay).collect()
    }
}

impl Cost {
    fn of_step(self, probability: f64) -> f64 {
        match self {
            Self::Surprise => -probability.ln(),
            Self::Length => 1.0,
        }
    }

    /// The cost of a factor that comes with no symbol: a stop or a back-off weight.
    fn of_factor(self, factor: f64) -> f64 {
        match self {
            Self::Surprise => -factor.ln(),
            Self::Length => 0.0,
        }
    }
}

impl Routes {
    pub(crate) fn reaches(&self, node: usize) -> bool {
        self.costs[node].is_finite()
    }

    /// The symbols between `node` and the root, nearest first.
    pub(crate) fn symbols(&self, node: usize) -> impl Iterator<Item = SymbolId> {
        let links = std::iter::successors(self.links[node], |link| self.links[link.0 as usize]);
        links.map(|link| link.1)
    }

    /// The symbols from the root to `node`.
    pub(crate) fn prefix(&self, node: usize) -> Vec<SymbolId> {
        let mut symbols: Vec<SymbolId> = self.symbols(node).collect();
        symbols.reverse();
        symbols
    }
}

impl Search {
    fn new(nodes: usize) -> Self {
        let routes = Routes { costs: vec![f64::INFINITY; nodes], links: vec![None; nodes] };
        Self { routes, queue: BinaryHeap::new() }
    }

    /// Follows `ends` from every improved node, and returns whether there was one.
    fn settle<Ends: Iterator<Item = End>>(&mut self, ends: impl Fn(usize) -> Ends) -> bool {
        let had_work = !self.queue.is_empty();
        while let Some(Ranked(rank, node)) = self.queue.pop() {
            if -rank == self.routes.costs[node as usize] {
                ends(node as usize).for_each(|end| self.extend(node, end));
            }
        }
        had_work
    }

    fn extend(&mut self, from: u32, end: End) {
        // A probability may round to just over one, and a negative cycle would never settle.
        let cost = self.routes.costs[from as usize] + end.cost.max(0.0);
        self.offer(end.node, cost, Some((from, end.symbol)));
    }

    fn offer(&mut self, node: u32, cost: f64, link: Option<(u32, SymbolId)>) {
        if cost < self.routes.costs[node as usize] {
            self.routes.costs[node as usize] = cost;
            self.routes.links[node as usize] = link;
            self.queue.push(Ranked(-cost, node));
        }
    }
}
