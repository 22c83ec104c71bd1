//! Improves a graph by local moves until they stop paying.

mod census;
mod lookahead;
mod retarget;
mod split;

use pdfa_core::StateId;
use pdfa_graph::Hypothesis;

pub(super) use self::census::{Census, Fallback};
use super::entrances::Wiring;
use self::retarget::Retargeting;
use super::corpus::Corpus;
use super::prior::Prior;

/// Returns the best graph met, and its score.
pub(super) fn refine(
    corpus: &Corpus,
    mut graph: Hypothesis<()>,
    wiring: Wiring, max_states: usize) -> (Hypothesis<()>, f64, Fallback) {
    let prior = Prior::new(&corpus.frequencies, knob!("ALPHA", 2.0), knob!("LEN", 0.5));
    let state_cost = knob!("COST", 3.0);
    let kinds = corpus.token_kinds();
    let ground = (wiring == Wiring::Scattered && graph.node_count() < max_states).then(|| graph.add_node(()).index() as u32);
    let mut fallback = Fallback { ground, usual: vec![ground.unwrap_or(0); kinds] };
    let mut best = (graph.clone(), f64::NEG_INFINITY, fallback.clone());
    let mut stalls = 0;
    for pass in 0.. {
        let census = Census::take(corpus, &graph, &fallback);
        graph = census.graph();
 fallback = census.fallback(kinds);
        let score = census.score(&prior) - state_cost * census.state_count() as f64;
        tracing::debug!(pass, states = census.state_count(), edges = census.edges.len(), score);
        if knob!("TRACE", 0.0) > 0.0 {
            eprintln!(
                "pass {pass} states {} edges {} score {score:.0}",
                census.state_count(),
                census.edges.len()
            );
        }
        if score < best.1 + knob!("TOL", 0.0002) * -score {
            stalls += 1;
        }
        if score > best.1 {
            best = (graph.clone(), score, fallback.clone());
        }
        if stalls >= knob!("STALLS", 1.0) as usize || pass >= knob!("PASSES", 20.0) as usize {
            break;
        }

        
        let targets =
            Retargeting::new(corpus, &census, &prior, &fallback.usual, wiring).targets(state_cost, pass);
        let mut entering = entering(&census, &targets);
 if let Some(ground) = census.ground { entering[ground as usize].clear(); }
        let live = entering.iter().filter(|edges| !edges.is_empty()).count();
        let mut splits = split::find(&census, entering, &prior, kinds, state_cost);
        splits.truncate(
            max_states.saturating_sub(live).min(max_states.saturating_sub(census.state_count())),
        );

        let moves =
            census.edges.iter().zip(&targets).filter(|(edge, target)| edge.target != **target);
        let moves: Vec<_> =
            moves.map(|(edge, &target)| (edge.place(), StateId::new(target as usize))).collect();
        if moves.is_empty() && splits.is_empty() {
            break;
        }
        graph.redirect(moves);
        let places = |edges: Vec<u32>| {
            edges.into_iter().map(|edge| census.edges[edge as usize].place()).collect()
        };
        let splits: Vec<_> = splits
            .into_iter()
            .map(|split| (StateId::new(split.state as usize), places(split.edges)))
            .collect();
        graph.split(&splits);
    }
    best
}

/// By state: the edges that enter it, when edges have these `targets`.
fn entering(census: &Census, targets: &[u32]) -> Vec<Vec<u32>> {
    let mut entering = vec![Vec::new(); census.state_count()];
    (0..).zip(targets).for_each(|(edge, &target)| entering[target as usize].push(edge));
    entering
}
