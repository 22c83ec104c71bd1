//! Grows a graph by the L-infinity test: `cargo run -p pdfa-graph --example merge_or_promote`.

use std::sync::Arc;

use pdfa_core::{RandomTarget, Sampler, seeded_rng};
use pdfa_graph::multiset::Multiset;
use pdfa_graph::{Candidate, Hypothesis};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = seeded_rng(3);
    let target = RandomTarget { stop: 0.3, ..RandomTarget::new(3, 2) }.generate(&mut rng);
    let sample = Arc::new(Sampler::new(&target).sample(100_000, &mut rng)?);
    let indices = 0..sample.distinct_count();
    let mut graph =
        Hypothesis::new(Multiset::of_suffixes(&sample, indices.clone().map(|i| (i, 0))));

    loop {
        let Some(candidate) = graph.candidates(sample.alphabet().len()).next() else { break };
        let exits = indices.clone().filter_map(|index| {
            let symbols = sample.get(index).0;
            let (exit, suffix) = graph.trace(symbols).err()?;
            (exit == candidate).then_some((index, symbols.len() - suffix.len()))
        });
        let mut suffixes = Multiset::of_suffixes(&sample, exits);
        let mut nearest = (f64::INFINITY, graph.start());
        for node in graph.nodes() {
            let distance = suffixes.distance(&mut graph[node], 0.0)?;
            if distance < nearest.0 {
                nearest = (distance, node);
            }
        }
        let Candidate { source, symbol } = candidate;
        let (distance, node) = nearest;
        if distance <= 0.03 || suffixes.size() < 1000 {
            graph.merge(candidate, node);
            println!("{source} on {symbol}: merged into {node}, at a distance of {distance:.3}");
        } else {
            let node = graph.promote(candidate, suffixes);
            println!(
                "{source} on {symbol}: promoted to {node}, at least {distance:.3} from the rest"
            );
        }
    }
    println!("{} nodes, for a target of {} states", graph.node_count(), target.state_count());
    Ok(())
}
