//! Improves a graph by local moves until they stop paying.

mod census;
mod lookahead;
mod retarget;
mod split;

use pdfa_core::StateId;

pub(super) use self::census::Census;
use self::retarget::Retargeting;
use super::corpus::Corpus;
use super::entrances::Wiring;
use super::prior::Prior;
use super::structure::Structure;

/// Returns the census of the best graph met, and its score.
pub(super) fn refine(
    corpus: &Corpus,
    mut structure: Structure,
    max_states: usize,
) -> (Census, f64) {
    let prior = Prior::new(&corpus.frequencies, knob!("ALPHA", 2.0), knob!("LEN", 0.5));
    let state_cost = knob!("COST", 3.0);
    let kinds = corpus.token_kinds();
    let wiring = if structure.ground.is_some() { Wiring::Scattered } else { Wiring::Clustered };
    let score = |census: &Census| census.score(&prior) - state_cost * census.state_count() as f64;
    let mut census = Census::take(corpus, &structure);
    let mut best = score(&census);
    for pass in 0..knob!("PASSES", 20.0) as usize {
        tracing::info!("refining: pass {}, {} states", pass + 1, census.state_count());
        if knob!("TRACE", 0.0) > 0.0 {
            eprintln!(
                "pass {pass} states {} edges {} score {best:.0}",
                census.state_count(),
                census.edges.len()
            );
        }
        structure = census.structure(kinds);
        let targets = Retargeting::new(corpus, &census, &prior, &structure.fallback, wiring)
            .targets(state_cost, pass);
        let mut entering = entering(&census, &targets);
        if let Some(ground) = census.ground {
            entering[ground as usize].clear();
        }
        let mut splits = split::find(&census, entering, &prior, kinds, state_cost);
        splits.truncate(max_states.saturating_sub(census.state_count()));

        let moves =
            census.edges.iter().zip(&targets).filter(|(edge, target)| edge.target != **target);
        let moves: Vec<_> =
            moves.map(|(edge, &target)| (edge.place(), StateId::new(target as usize))).collect();
        if moves.is_empty() && splits.is_empty() {
            break;
        }
        structure.graph.redirect(moves);
        let places = |edges: Vec<u32>| {
            edges.into_iter().map(|edge| census.edges[edge as usize].place()).collect()
        };
        let splits: Vec<_> = splits
            .into_iter()
            .map(|split| (StateId::new(split.state as usize), places(split.edges)))
            .collect();
        structure.graph.split(&splits);

        let next = Census::take(corpus, &structure);
        let gain = score(&next) - best;
        if gain > 0.0 {
            (census, best) = (next, best + gain);
        }
        if gain < knob!("TOL", 0.0002) * -best {
            break;
        }
    }
    (census, best)
}

/// By state: the edges that enter it, when edges have these `targets`.
fn entering(census: &Census, targets: &[u32]) -> Vec<Vec<u32>> {
    let mut entering = vec![Vec::new(); census.state_count()];
    (0..).zip(targets).for_each(|(edge, &target)| entering[target as usize].push(edge));
    entering
}
