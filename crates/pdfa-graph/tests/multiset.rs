//! The L-infinity test against enumeration and closed forms.

use std::collections::HashMap;
use std::sync::Arc;

use pdfa_core::counts::Count;
use pdfa_core::{
    Alphabet, Edge, Pdfa, RandomTarget, Row, Sample, Sampler, StateId, SymbolId, seeded_rng,
};
use pdfa_graph::multiset::{Multiset, SuffixLaws};

fn whole(sample: &Sample) -> Multiset {
    Multiset::of_suffixes(&Arc::new(sample.clone()), (0..sample.distinct_count()).map(|i| (i, 0)))
}

/// A state for each stop probability, which loops on the one symbol.
fn loops(stops: &[f64]) -> Arc<SuffixLaws> {
    let rows = stops.iter().enumerate().map(|(state, &stop)| {
        Row::new(stop, vec![Edge::new(SymbolId::new(0), StateId::new(state), 1.0 - stop)])
    });
    let target = Pdfa::new(Alphabet::numbered(1), StateId::new(0), rows).unwrap();
    Arc::new(SuffixLaws::new(&target, |state| stops[state.index()]))
}

fn from_state(laws: &Arc<SuffixLaws>, state: usize, size: Count, seed: u64) -> Multiset {
    Multiset::simulated(laws, vec![(StateId::new(state), size)], seed)
}

#[test]
fn explicit_distances_match_enumeration() {
    let mut rng = seeded_rng(1);
    for case in 0..200 {
        let samples = [5 + case, 40].map(|size| {
            let target = RandomTarget { stop: 0.3, ..RandomTarget::new(3, 3) }.generate(&mut rng);
            Sampler::new(&target).sample(size, &mut rng).unwrap()
        });
        let mut gaps = HashMap::<_, f64>::new();
        for (sample, sign) in samples.iter().zip([1.0, -1.0]) {
            for (symbols, count) in sample.iter() {
                *gaps.entry(symbols).or_default() +=
                    sign * count as f64 / sample.sequence_count() as f64;
            }
        }
        let exact = gaps.values().fold(0.0, |most: f64, gap| most.max(gap.abs()));
        let [mut left, mut right] = samples.each_ref().map(whole);
        assert!(left.is_within(&mut right, exact).unwrap());
        assert!(!left.is_within(&mut right, exact * 0.999).unwrap());
        assert_eq!(right.distance(&mut left, 0.0).unwrap(), exact);
    }
}

#[test]
fn a_multiset_built_in_pieces_equals_the_whole_whenever_it_was_opened() {
    let mut rng = seeded_rng(2);
    let target = RandomTarget { stop: 0.3, ..RandomTarget::new(3, 4) }.generate(&mut rng);
    let (mut all, mut pieces) = (pdfa_core::SampleBuilder::new(), Multiset::default());
    for size in [1, 2, 0, 30, 5, 400, 7] {
        let piece = Sampler::new(&target).sample(size, &mut rng).unwrap();
        piece.iter().for_each(|(symbols, count)| all.push(symbols, count));
        pieces.absorb(whole(&piece));
        let mut expected = whole(&all.clone().finish(target.alphabet().clone()));
        // Opens a different part of the trie each time.
        assert!(pieces.is_within(&mut expected, 1.0 / (size + 1) as f64).unwrap());
    }
    let mut expected = whole(&all.finish(target.alphabet().clone()));
    assert_eq!((pieces.size(), pieces.distance(&mut expected, 0.0)), (Count::new(445), Ok(0.0)));
}

#[test]
fn first_symbols_count_only_the_first() {
    let sample = Sample::from_sequences([vec!["a", "b", "b"], vec![], vec!["a"], vec!["b", "a"]]);
    let first = whole(&sample).first_symbols();
    assert_eq!(first.stop, 0.25);
    assert_eq!(first.symbols, [(SymbolId::new(0), 0.5), (SymbolId::new(1), 0.25)]);
}

#[test]
fn huge_simulated_multisets_are_at_the_true_distance() {
    let (laws, size) = (loops(&[0.5, 0.25]), Count::ONE << 150);
    let mut fast = from_state(&laws, 0, size, 1);
    let mut mixed =
        Multiset::simulated(&laws, vec![(StateId::new(0), size), (StateId::new(1), size)], 2);
    assert!(
        (fast.distance(&mut from_state(&laws, 1, size, 3), 1e-3).unwrap() - 0.25).abs() < 1e-12
    );
    assert!((fast.distance(&mut mixed, 1e-3).unwrap() - 0.125).abs() < 1e-12);
    assert!(fast.is_within(&mut from_state(&laws, 0, size, 4), 1e-12).unwrap());
}

#[test]
fn answers_do_not_depend_on_the_order_of_questions() {
    let laws = loops(&[0.2, 0.1]);
    let draw = |state, seed| from_state(&laws, state, Count::new(50), seed);
    for seed in 0..50 {
        let fresh = draw(0, seed).distance(&mut draw(0, 100), 1e-9).unwrap();
        let mut used = draw(0, seed);
        used.is_within(&mut draw(1, 200), 0.1).unwrap();
        assert_eq!(used.distance(&mut draw(0, 100), 1e-9).unwrap(), fresh);
    }
}

#[test]
fn a_very_long_loop_is_skipped_or_refused_but_never_followed() {
    let laws = loops(&[1e-12]);
    let compare = |size| {
        let [mut left, mut right] = [1, 2].map(|seed| from_state(&laws, 0, Count::new(size), seed));
        left.is_within(&mut right, 0.1)
    };
    assert_eq!(compare(1000), Ok(true));
    assert!(compare(3).is_err());
}
