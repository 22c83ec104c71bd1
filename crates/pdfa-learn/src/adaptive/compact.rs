//! The compact learner: grow a graph, refine it, and estimate its probabilities.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, Sample, StateId, SymbolId};

use super::corpus::{Corpus, STOP};
use super::entrances::Wiring;
use super::estimate::{Counts, estimate};
use super::grow::grow;
use super::refine::{Census, refine};
use super::structure::Structure;
use crate::tally::Tally;

pub(super) fn learn(sample: &Sample, max_states: usize, seed: u64) -> Pdfa {
    let corpus = Corpus::new(sample, seed);
    let (graph, wiring) = grow(&corpus, max_states);
    let grounded = wiring == Wiring::Scattered && graph.node_count() < max_states;
    let (census, _) =
        refine(&corpus, Structure::new(graph, corpus.token_kinds(), grounded), max_states);
    let counts = counts(&corpus, &census, sample.alphabet());
    tracing::info!("estimating {} states", counts.rows.len());
    let model = estimate(sample.alphabet(), &counts);
    if corpus.is_exact { model } else { recount(&model, counts.fallback, sample) }
}

/// Estimates `model`'s probabilities afresh from `sample`.
fn recount(model: &Pdfa, fallback: Vec<StateId>, sample: &Sample) -> Pdfa {
    let mut tally = Tally::new(model, None);
    sample.iter().for_each(|(symbols, count)| _ = tally.add(symbols, count));
    estimate(sample.alphabet(), &Counts { start: model.start(), rows: tally.into_rows(), fallback })
}

/// A census in terms of symbols, with the busiest states first after the start.
fn counts(corpus: &Corpus, census: &Census, alphabet: &Alphabet) -> Counts {
    // The ground state is for unseen edges too, and edges seen once show how common those are.
    let is_needed =
        |&ground: &u32| census.edges.iter().any(|edge| edge.target == ground || edge.count == 1);
    let ground = census.ground.filter(is_needed);
    let mut order: Vec<u32> =
        (0..census.state_count() as u32).filter(|&state| Some(state) != census.ground).collect();
    order[1..].sort_by_key(|&state| std::cmp::Reverse(census.totals[state as usize]));
    let mut rows: Vec<Row> = order
        .iter()
        .map(|&state| Row::new(census.counts.get(state, STOP).into(), Vec::new()))
        .collect();
    // With no counts of its own, the ground state gets the overall row.
    rows.extend(ground.map(|_| Row::default()));
    let mut renumbered = vec![StateId::new(order.len()); census.state_count()];
    order.iter().enumerate().for_each(|(new, &old)| renumbered[old as usize] = StateId::new(new));

    let mut symbols = vec![SymbolId::default(); corpus.token_kinds()];
    alphabet.symbols().for_each(|symbol| symbols[usize::from(corpus.token(symbol))] = symbol);
    for edge in census.edges[1..].iter().filter(|edge| Some(edge.source) != ground) {
        let counted = Edge::new(
            symbols[usize::from(edge.token)],
            renumbered[edge.target as usize],
            edge.count.into(),
        );
        rows[renumbered[edge.source as usize].index()].edges.push(counted);
    }
    let usual = census.usual_targets(corpus.token_kinds());
    let fallback = |symbol| {
        ground.map_or(usual[usize::from(corpus.token(symbol))].index(), |ground| ground as usize)
    };
    let fallback = alphabet.symbols().map(|symbol| renumbered[fallback(symbol)]).collect();
    Counts { start: StateId::new(0), rows, fallback }
}
