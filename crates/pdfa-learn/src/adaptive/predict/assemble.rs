//! Turns a tree of contexts into an automaton, leaving out what makes no difference.

use pdfa_core::{
    Alphabet, Backoff, CancelToken, Cancelled, Edge, Pdfa, Row, RowId, StateId, SymbolId,
};

use rayon::prelude::*;

use super::columns::{Outcome, outcome};
use super::contexts::{Cell, Contexts};
use super::gate::{Description, Gate, Table, sources};
use crate::draft::{Draft, normalise_row};

/// The nats, over the whole sample, that a context must be expected to gain to become a state.
const LEAST_STATE_GAIN: f64 = 0.002;

/// The same for an edge that would otherwise be left to back-off.
const LEAST_EDGE_GAIN: f64 = 0.003;

/// An outcome that never came in a context is expected there at most this often, whatever others say.
const MOST_EXPECTED: f64 = 10.0;

pub(super) fn assemble(
    tree: Contexts<'_>,
    gate: &Gate,
    alphabet: &Alphabet,
    max_states: usize,
    cancel: &CancelToken,
) -> Result<Pdfa, Cancelled> {
    let (owned, gate) = (tree, &gate.table());
    let tree = &owned;
    // Row 0 is the base, and node `n` has row `n + 1`. Targets are nodes.
    let base_edge = |symbol: SymbolId| {
        let target = longer(tree, tree.next_root(None, symbol), 0, outcome(symbol));
        Edge::new(symbol, target, tree.base[outcome(symbol) as usize])
    };
    let mut draft =
        Draft(vec![Row::new(tree.base[0], alphabet.symbols().map(base_edge).collect())]);
    draft.0.resize(tree.nodes.len() + 1, Row::default());
    let mut gains = vec![0.0; tree.nodes.len()];
    let depth = |&node: &u32| tree.nodes[node as usize].depth;
    let mut order = Vec::from_iter(0..tree.nodes.len() as u32);
    order.sort_by_key(depth);
    // A row needs only those of shorter contexts.
    for nodes in order.chunk_by(|a, b| depth(a) == depth(b)).flat_map(|level| level.chunks(1 << 14))
    {
        cancel.check()?;
        let rows: Vec<_> = nodes.par_iter().map(|&node| row(tree, gate, &draft, node)).collect();
        for (&node, (row, divergence)) in nodes.iter().zip(rows) {
            gains[node as usize] = f64::from(tree.nodes[node as usize].visits) * divergence;
            draft.0[node as usize + 1] = row;
        }
    }

    let kept = keep(tree, &draft, &order, gains, max_states);
    let mut states = 0;
    let mut state_of_node: Vec<StateId> = Vec::with_capacity(kept.len());
    for (node, &kept) in tree.nodes.iter().zip(&kept) {
        let stand_in = node.parent.filter(|_| !kept).map(|parent| state_of_node[parent as usize]);
        state_of_node.push(stand_in.unwrap_or(StateId::new(states)));
        states += usize::from(kept);
    }
    let renumber = |mut row: Row| {
        row.edges.iter_mut().for_each(|edge| edge.target = state_of_node[edge.target.index()]);
        if let Some(backoff) = &mut row.backoff {
            backoff.row = backoff
                .row
                .index()
                .checked_sub(1)
                .map_or(RowId::new(states), |node| state_of_node[node].into());
        }
        row
    };
    let mut rows = draft.0.into_iter();
    let base = rows.next().map(renumber);
    let rows = rows.zip(kept).filter(|(_, kept)| *kept).map(|(row, _)| renumber(row));
    let start = state_of_node[longer(tree, tree.start(), 0, 0).index()];
    drop(owned);
    Ok(Pdfa::with_shared_rows(alphabet.clone(), start, rows, base)
        .expect("mixtures of rows sum to one and can all stop"))
}

/// `node` with `key` before it, if `node` has this `depth` and the tree has such a context.
fn longer(tree: &Contexts<'_>, node: u32, depth: u8, key: Outcome) -> StateId {
    let child = (tree.nodes[node as usize].depth == depth).then(|| tree.child(node, key)).flatten();
    StateId::new(child.unwrap_or(node) as usize)
}

/// A node's row, and its divergence from its parent's.
fn row(tree: &Contexts<'_>, gate: &Table, draft: &Draft, index: u32) -> (Row, f64) {
    let node = &tree.nodes[index as usize];
    let parent = RowId::new(node.parent.map_or(0, |parent| parent as usize + 1));
    let mixture = gate.mix(&Description::of(tree, node));
    let (cells, opinion) = (tree.cells(node), tree.opinion(node));
    let mix = |cell, outcome: Outcome, inherited| {
        let opinion = opinion.map(|opinion| opinion.of(outcome)).unwrap_or_default();
        mixture.probability(sources(cell, cells.len(), opinion), inherited)
    };

    let inherited_stop = draft.0[parent.index()].stop;
    let stop_cell = cells.first().filter(|cell| cell.outcome == 0);
    let visits = f64::from(node.visits);
    let if_unseen = |probability: f64| probability.min(MOST_EXPECTED / visits);
    let stop = mix(stop_cell, 0, inherited_stop);
    let stop = if stop_cell.is_some() { stop } else { if_unseen(stop) };
    let mut divergence = stop * (stop / inherited_stop).ln();
    let mut remainder = 1.0 - inherited_stop;
    let mut edges = Vec::with_capacity(cells.len());
    let mut add = |inherited: Edge, edge: Edge| {
        divergence += edge.probability * (edge.probability / inherited.probability).ln();
        remainder -= inherited.probability;
        edges.push(edge);
    };
    for cell in &cells[usize::from(stop_cell.is_some())..] {
        let symbol = SymbolId::new(cell.outcome as usize - 1);
        let inherited = draft.step(parent, symbol).expect("the base has every symbol");
        let target = match node.parent {
            Some(_) => longer(tree, inherited.target.index() as u32, node.depth, node.key),
            None => longer(tree, tree.next_root(Some(index), symbol), 0, cell.outcome),
        };
        let probability = mix(Some(cell), cell.outcome, inherited.probability);
        add(inherited, Edge::new(symbol, target, probability));
    }

    let mut weight = mixture.backoff;
    if let Some(opinion) = opinion {
        // Unseen symbols get an edge only where the opinion is far from a multiple of the parent's row.
        let (mut unseen, mut rare) = (Vec::new(), 1.0 - inherited_stop);
        for &symbol in &opinion.columns.own {
            let edge = draft.step(parent, symbol).expect("the base has every symbol");
            rare -= edge.probability;
            if tree.cell(node, outcome(symbol)).is_none() {
                unseen.push((edge, if_unseen(mix(None, outcome(symbol), edge.probability))));
            }
        }
        // Those that share a column never get one. These are their total here and in the parent.
        let rare = opinion.columns.shared().map_or((0.0, 0.0), |shared| {
            let seen = cells.iter().filter(|cell| opinion.columns.of(cell.outcome) == shared);
            let mut share = 1.0;
            for &Cell { outcome, .. } in seen {
                let edge = draft.step(parent, SymbolId::new(outcome as usize - 1));
                rare -= edge.map_or(0.0, |edge| edge.probability);
                share -= opinion.columns.share(outcome);
            }
            let sources = sources(None, cells.len(), opinion.part(shared, share.max(0.0)));
            (mixture.probability(sources, rare.max(0.0)), rare.max(0.0))
        });
        let ratio = |unseen: &[(Edge, f64)]| {
            let (mixed, inherited) = unseen
                .iter()
                .fold(rare, |sums, (edge, mixed)| (sums.0 + mixed, sums.1 + edge.probability));
            if inherited > 0.0 { (mixed / inherited).min(MAX_WEIGHT) } else { 1.0 }
        };
        let first_ratio = ratio(&unseen);
        unseen.retain(|&(inherited, probability)| {
            let plain = first_ratio * inherited.probability;
            let gain = (probability - plain).powi(2) / (probability + plain);
            let matters = f64::from(node.visits) * gain > LEAST_EDGE_GAIN;
            if matters {
                add(inherited, Edge { probability, ..inherited });
            }
            !matters
        });
        weight = ratio(&unseen);
    } else if if_unseen(weight) < weight {
        for &inherited in &draft.0[parent.index()].edges {
            let plain = weight * inherited.probability;
            if if_unseen(plain) < plain && tree.cell(node, outcome(inherited.symbol)).is_none() {
                add(inherited, Edge { probability: if_unseen(plain), ..inherited });
            }
        }
    }
    edges.sort_unstable_by_key(|edge| edge.symbol);
    edges.shrink_to_fit();
    let remainder = remainder.max(0.0);
    let mut row = Row { stop, edges, backoff: Some(Backoff { row: parent, weight }) };
    normalise_row(&mut row, remainder);
    (row, divergence + weight * remainder * weight.ln())
}

/// A larger back-off weight would magnify rounding in the rows below.
const MAX_WEIGHT: f64 = 2.0;

/// By node: whether it becomes a state. Roots do, and a context is worth as much as the longer ones
/// that back off to it or are reached through it.
fn keep(
    tree: &Contexts<'_>,
    draft: &Draft,
    by_depth: &[u32],
    mut worth: Vec<f64>,
    max_states: usize,
) -> Vec<bool> {
    let depth = |node: usize| tree.nodes[node].depth;
    for node in by_depth.iter().rev().map(|&node| node as usize) {
        let targets = draft.0[node + 1].edges.iter().map(|edge| edge.target.index());
        let onward =
            targets.filter(|&target| depth(target) > depth(node)).map(|target| worth[target]);
        worth[node] = onward.fold(worth[node], f64::max);
        match tree.nodes[node].parent {
            Some(parent) => worth[parent as usize] = worth[parent as usize].max(worth[node]),
            None => worth[node] = f64::INFINITY,
        }
    }
    let mut least = LEAST_STATE_GAIN;
    if worth.len() > max_states {
        least =
            least.max(*worth.clone().select_nth_unstable_by(max_states, |a, b| b.total_cmp(a)).1);
    }
    worth.into_iter().map(|worth| worth > least).collect()
}
