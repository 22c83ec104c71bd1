//! Simulated counts, generated strings and a dealt-out sample agree in distribution.

use std::collections::BTreeMap;

use pdfa_core::counts::Count;
use pdfa_core::{Alphabet, Pdfa, SampleBuilder, Sampler, StateId, SymbolId, seeded_rng};
use pdfa_graph::Candidate;
use pdfa_learn::pac::{Algorithm, Graph, PacError, Parameters, Plan, Simulation, Source, Strings};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::{automaton, generator, sizes, three_states};

const RUNS: u64 = 20_000;

type Observe<'a> = &'a dyn Fn(&mut dyn Source) -> Vec<u64>;

/// The p-value of Pearson's test that two series of equal length have one distribution.
fn homogeneity(series: [Vec<Vec<u64>>; 2]) -> f64 {
    let mut cells = BTreeMap::<_, [f64; 2]>::new();
    for (side, outcomes) in series.into_iter().enumerate() {
        outcomes.into_iter().for_each(|outcome| cells.entry(outcome).or_default()[side] += 1.0);
    }
    let (mut cells, thin): (Vec<_>, Vec<_>) =
        cells.into_values().partition(|c| c[0] + c[1] >= 20.0);
    assert!(cells.len() >= 8, "too few outcomes for the test to tell anything");
    cells.extend(thin.into_iter().reduce(|sum, cell| [sum[0] + cell[0], sum[1] + cell[1]]));
    let statistic = cells.iter().map(|[left, right]| (left - right).powi(2) / (left + right)).sum();
    ChiSquared::new(cells.len() as f64 - 1.0).unwrap().sf(statistic)
}

fn agreement(simulated: &Pdfa, generated: &Pdfa, observe: Observe) -> f64 {
    let (mut counts, mut strings) = (Simulation::new(simulated, 1), generator(generated, 2));
    let sources: [&mut dyn Source; 2] = [&mut counts, &mut strings];
    homogeneity(sources.map(|source| (0..RUNS).map(|_| observe(source)).collect()))
}

/// Also checks that the observation can tell the target from one close to it.
fn assert_agree(observe: Observe) {
    let target = three_states();
    let nearby = automaton(&[
        (0.1, &[(0, 1, 0.5), (1, 2, 0.4)]),
        (0.4, &[(0, 1, 0.2), (1, 2, 0.4)]),
        (0.6, &[(0, 0, 0.25), (1, 1, 0.15)]),
    ]);
    assert!(agreement(&target, &target, observe) > 1e-3);
    assert!(agreement(&target, &nearby, observe) < 1e-6);
}

fn graph(edges: &[(usize, usize, usize)]) -> Graph {
    let mut graph = Graph::new(());
    for &(source, symbol, target) in edges {
        let candidate = Candidate { source: StateId::new(source), symbol: SymbolId::new(symbol) };
        if target == graph.node_count() {
            graph.promote(candidate, ());
        } else {
            graph.merge(candidate, StateId::new(target));
        }
    }
    graph
}

/// A part of the target, and a graph whose second node mixes all three of its states.
fn right_and_wrong_graphs() -> [Graph; 2] {
    [
        graph(&[(0, 0, 1), (0, 1, 2), (1, 0, 1), (2, 0, 0)]),
        graph(&[(0, 1, 1), (0, 0, 0), (1, 0, 1)]),
    ]
}

#[test]
fn candidate_sizes_and_first_symbols_agree() {
    for graph in right_and_wrong_graphs() {
        assert_agree(&|source| {
            let mut seen = Vec::new();
            for (candidate, mut suffixes) in source.draw_suffixes(&graph, Count::new(8)).unwrap() {
                let stops = suffixes.first_symbols().stop * suffixes.size().as_f64();
                let node = candidate.source.index() as u64;
                seen.extend([node, suffixes.size().as_u64(), stops.round() as u64]);
            }
            seen
        });
    }
}

#[test]
fn the_joint_law_of_all_edge_counts_agrees() {
    for graph in right_and_wrong_graphs() {
        assert_agree(&|source| {
            let visits = source.draw_visits(&graph, Count::new(3)).unwrap();
            let counts = visits.iter().flat_map(|node| {
                let step =
                    |symbol| node.steps.get(&SymbolId::new(symbol)).copied().unwrap_or_default();
                [node.stops, step(0), step(1)]
            });
            counts.map(Count::as_u64).collect()
        });
    }
}

#[test]
fn overlapping_comparisons_agree_after_a_wrong_merge() {
    let wrong = graph(&[(0, 0, 0)]);
    let mixed = graph(&[(0, 1, 0)]);
    assert_agree(&|source| {
        let mut exit = |graph| source.draw_suffixes(graph, Count::new(40)).unwrap().remove(0).1;
        let [mut a, mut b, mut c] = [&mixed, &mixed, &wrong].map(&mut exit);
        let similar =
            [a.is_within(&mut b, 0.15), b.is_within(&mut c, 0.35), c.is_within(&mut a, 0.35)];
        let mut seen = similar.map(|similar| u64::from(similar.unwrap())).to_vec();
        seen.push((a.first_symbols().stop * 8.0) as u64);
        seen
    });
}

#[test]
fn whole_starved_runs_agree_on_the_graph() {
    for algorithm in [Algorithm::ClarkThollard, Algorithm::PalmerGoldberg] {
        let parameters = Parameters {
            states: 3,
            symbols: 2,
            mu: 0.5,
            epsilon: 0.5,
            delta: 0.1,
            length: Some(3.0),
        };
        let plan = Plan::with_sizes(&parameters.check(algorithm).unwrap(), sizes(4, 16)).unwrap();
        assert_agree(&|source| {
            let learned = plan.learn(source).unwrap().automaton;
            let edges = learned.rows().flat_map(|row| row.edges);
            edges.map(|edge| (2 * edge.target.index() + edge.symbol.index()) as u64).collect()
        });
    }
}

#[test]
fn successive_draws_from_a_sample_are_like_fresh_strings() {
    let (target, graph) = (three_states(), Graph::new(()));
    let (sampler, mut rng) = (Sampler::new(&target), seeded_rng(3));
    // The larger size is dealt by coins, the smaller one singly.
    for (size, runs, bin) in [(5, RUNS, 1), (1500, 1500, 12)] {
        let observe = |source: &mut dyn Source| {
            let mut stops = || source.draw_visits(&graph, size.into()).unwrap()[0].stops.as_u64();
            vec![stops() / bin, stops() / bin]
        };
        let dealt = (0..runs).map(|seed| {
            let sample = sampler.sample(2 * size + 1, &mut rng).unwrap();
            observe(&mut Strings::from_sample(&sample, seed))
        });
        let mut fresh = generator(&target, 4);
        assert!(
            homogeneity([dealt.collect(), (0..runs).map(|_| observe(&mut fresh)).collect()]) > 1e-3
        );
    }
}

#[test]
fn a_sample_with_huge_counts_is_used_exactly_once() {
    let mut builder = SampleBuilder::new();
    builder.push(&[], 3 << 50);
    builder.push(&[SymbolId::new(0)], 1 << 50);
    let sample = builder.finish(Alphabet::numbered(1));
    let (mut source, graph) = (Strings::from_sample(&sample, 1), Graph::new(()));
    let mut stops = || source.draw_visits(&graph, Count::ONE << 51).unwrap()[0].stops;
    assert_eq!(stops() + stops(), 3 << 50);
    assert!(matches!(source.draw_strings(Count::ONE), Err(PacError::TooFewSequences { .. })));
}

#[test]
fn a_faulty_generator_is_an_error() {
    let draw = |size: u128, symbol: Option<usize>| {
        let generate = |symbols: &mut Vec<_>| {
            symbol.map(|symbol| symbols.push(SymbolId::new(symbol))).ok_or("broken")
        };
        Strings::from_generator(Alphabet::numbered(2), generate).draw_strings(size.into())
    };
    assert!(matches!(draw(1, None), Err(PacError::Generator(_))));
    assert!(matches!(draw(1, Some(2)), Err(PacError::UnknownSymbol { .. })));
    assert!(matches!(draw(1 << 60, Some(0)), Err(PacError::TooManyToGenerate { .. })));
}
