//! Small random automata against sums over their sequences.

use std::collections::{BTreeMap, BTreeSet};

use pdfa_core::{Pdfa, StateId, SymbolId, seeded_rng};
use pdfa_linalg::{Analysis, Comparison, Divergence, Effort};

use crate::assert_close;
use crate::models::{automaton, enumerate, probability, row, small};

fn singles() -> impl Iterator<Item = Pdfa> {
    (0..120).map(|seed| small(&["a", "b"], seed % 2 == 0, seed % 3 == 0, &mut seeded_rng(seed)))
}

/// The states that `symbols` pass through, start included, for as long as they are possible.
fn path(pdfa: &Pdfa, symbols: &[SymbolId]) -> Vec<StateId> {
    (0..=symbols.len()).map_while(|length| pdfa.walk(&symbols[..length])).collect()
}

/// Enumeration leaves out a little mass, which shows in a small result.
#[track_caller]
fn assert_near(found: f64, expected: f64) {
    if (found - expected).abs() > 1e-12 {
        assert_close(found, expected);
    }
}

#[test]
fn weights_lengths_and_entropy() {
    for pdfa in singles() {
        let (analysis, all) = (Analysis::new(&pdfa), enumerate(&pdfa, pdfa.start()));
        let paths: Vec<_> = all.iter().map(|(symbols, p)| (path(&pdfa, symbols), *p)).collect();
        let mean =
            |of: &dyn Fn(&[StateId]) -> f64| paths.iter().map(|(path, p)| p * of(path)).sum();
        assert_close(analysis.entropy().unwrap(), all.iter().map(|(_, p)| -p * p.ln()).sum());
        let mut bound: f64 = 0.0;
        for state in pdfa.states() {
            let visits = mean(&|path| path.iter().filter(|&&q| q == state).count() as f64);
            assert_near(analysis.weights().unwrap()[state.index()], visits);
            let ever = mean(&|path| path.contains(&state).into());
            assert_near(analysis.visit_probability(state).unwrap(), ever);
            for (depth, weights) in analysis.weights_by_depth().take(4).enumerate() {
                assert_near(
                    weights[state.index()],
                    mean(&|p| (p.get(depth) == Some(&state)).into()),
                );
            }
            let rest = enumerate(&pdfa, state);
            let length: f64 = rest.iter().map(|(s, p)| p * s.len() as f64).sum();
            assert_close(analysis.expected_lengths().unwrap()[state.index()], length);
            let variance = rest.iter().map(|(s, p)| p * (s.len() as f64 - length).powi(2)).sum();
            assert_near(analysis.length_variances().unwrap()[state.index()], variance);
            assert_eq!(analysis.is_reachable(state), visits > 0.0);
            bound = bound.max(if visits > 0.0 { length } else { 0.0 });
        }
        assert_close(analysis.length_bound().unwrap(), bound);
        for (length, p) in analysis.length_distribution().take(4).enumerate() {
            assert_near(p, mean(&|path| (path.len() == length + 1).into()));
        }
    }
}

#[test]
fn the_chance_of_reaching_a_symbol() {
    for pdfa in singles() {
        for symbol in pdfa.alphabet().symbols() {
            let chances = Analysis::new(&pdfa).reach_probabilities(symbol).unwrap();
            for state in pdfa.states() {
                let rest = enumerate(&pdfa, state).into_iter();
                let reaching = rest.filter(|(symbols, _)| symbols.contains(&symbol));
                assert_near(chances[state.index()], reaching.map(|(_, p)| p).sum());
            }
        }
    }
}

#[test]
fn likeliest_sequences_and_prefixes() {
    for pdfa in singles() {
        let analysis = Analysis::new(&pdfa);
        for state in pdfa.states() {
            let mut all = enumerate(&pdfa, state);
            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            let found = analysis.likeliest_suffixes(state, 6);
            let distinct: BTreeSet<_> = found.iter().map(|likely| &likely.symbols).collect();
            assert_eq!(distinct.len(), all.len().min(6));
            for (likely, (_, expected)) in found.iter().zip(&all) {
                assert_close(likely.log_prob.exp(), *expected);
                assert_close(probability(&pdfa, state, &likely.symbols), *expected);
            }
        }
        let mut best = BTreeMap::new();
        for (symbols, _) in enumerate(&pdfa, pdfa.start()) {
            let mut mass = 1.0;
            for (depth, state) in path(&pdfa, &symbols).into_iter().enumerate() {
                best.entry(state)
                    .and_modify(|best: &mut f64| *best = best.max(mass))
                    .or_insert(mass);
                mass *=
                    symbols.get(depth).map_or(0.0, |&s| pdfa.step(state, s).unwrap().probability);
            }
        }
        for (state, mass) in best {
            let prefix = analysis.likeliest_prefix(state).unwrap();
            assert_eq!(pdfa.walk(&prefix.symbols), Some(state));
            assert_close(prefix.log_prob.exp(), mass);
        }
    }
}

#[test]
fn distinguishability_and_minimisation() {
    for pdfa in singles() {
        // Two copies that lead into each other have the same states, twice.
        let size = pdfa.state_count();
        let doubled = (0..2 * size).map(|index| {
            let state = StateId::new(index % size);
            let edges: Vec<_> = (pdfa.transitions(state).iter())
                .map(|e| (e.symbol.index(), e.target.index(), e.probability))
                .map(|(symbol, to, p)| (symbol, to + size * ((index + symbol) % 2), p))
                .collect();
            row(pdfa.stop(state), &edges)
        });
        let pdfa = automaton(2, doubled);
        let analysis = Analysis::new(&pdfa);
        let gap =
            |p, q, s: &[SymbolId]| (probability(&pdfa, p, s) - probability(&pdfa, q, s)).abs();
        let futures: Vec<_> = pdfa.states().map(|state| enumerate(&pdfa, state)).collect();
        let distance = |p: StateId, q: StateId| {
            let both = futures[p.index()].iter().chain(&futures[q.index()]);
            both.map(|(symbols, _)| gap(p, q, symbols)).fold(0.0, f64::max)
        };
        let (classes, mut mu) = (analysis.equivalence_classes(), 1.0_f64);
        let reachable: Vec<_> = pdfa.states().filter(|&q| analysis.is_reachable(q)).collect();
        for (&p, &q) in reachable.iter().flat_map(|p| reachable.iter().map(move |q| (p, q))) {
            let distance = if p < q { distance(p, q) } else { continue };
            assert_eq!(classes[p.index()] == classes[q.index()], distance == 0.0);
            mu = if distance > 0.0 { mu.min(distance) } else { mu };
        }
        let found = analysis.distinguishability(Effort::DEFAULT);
        assert!(found.mu.is_exact());
        assert_close(found.mu.lower, mu);
        if let Some([p, q]) = found.states {
            assert_close(gap(p, q, &found.witness), mu);
        }
        for effort in [0.0, 1e-6, 1e-5] {
            assert!(analysis.distinguishability(Effort::times(effort)).mu.contains(mu));
        }
        let minimal = analysis.minimized();
        let distinct: BTreeSet<_> = reachable.iter().map(|q| classes[q.index()]).collect();
        assert_eq!(minimal.state_count(), distinct.len());
        let comparison = Comparison::new(&pdfa, &minimal).unwrap();
        assert!(comparison.is_equivalent());
        assert_eq!((comparison.kl().unwrap(), comparison.l2().unwrap()), (0.0, 0.0));
        assert_eq!(comparison.l1(Effort::DEFAULT).unwrap().upper, 0.0);
    }
}

#[test]
fn distances_and_joint_weights() {
    for seed in 0..200 {
        let (mut rng, is_cyclic) = (seeded_rng(seed), seed % 2 == 0);
        let first = small(&["a", "b"], is_cyclic, false, &mut rng);
        let names: &[&str] = [&["a", "b"][..], &["b", "c", "a"], &["c", "b"]][seed as usize % 3];
        let second = small(names, is_cyclic, seed % 5 < 3, &mut rng);
        let comparison = Comparison::new(&first, &second).unwrap();
        let to_second = |symbols: &[SymbolId]| -> Vec<SymbolId> {
            let id = |&s| second.alphabet().id(comparison.alphabet().name(s));
            symbols.iter().map(|s| id(s).unwrap_or(SymbolId::new(9))).collect()
        };
        let both = |symbols: &[SymbolId]| {
            let a = probability(&first, first.start(), symbols);
            (a, probability(&second, second.start(), &to_second(symbols)))
        };
        let mut all: BTreeSet<_> =
            enumerate(&first, first.start()).into_iter().map(|e| e.0).collect();
        for (symbols, _) in enumerate(&second, second.start()) {
            let id = |&s| comparison.alphabet().id(second.alphabet().name(s)).unwrap();
            all.insert(symbols.iter().map(id).collect());
        }
        let pairs: Vec<(f64, f64)> = all.iter().map(|symbols| both(symbols)).collect();
        let sum =
            |term: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|&(a, b)| term(a, b)).sum::<f64>();

        let kl = sum(&|a, b| if a > 0.0 { a * (a / b).ln() } else { 0.0 });
        assert_near(comparison.kl().unwrap(), kl);
        let hellinger = sum(&|a, b| (a.sqrt() - b.sqrt()).powi(2) / 2.0);
        assert_close(comparison.hellinger().unwrap(), hellinger.sqrt());
        assert_close(comparison.l2().unwrap(), sum(&|a, b| (a - b).powi(2)).sqrt());
        assert_eq!(comparison.is_equivalent(), hellinger == 0.0);

        let linf = pairs.iter().map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        let found = comparison.linf(Effort::DEFAULT).unwrap();
        assert!(found.gap.is_exact());
        assert_close(found.gap.lower, linf);
        assert_close((both(&found.witness).0 - both(&found.witness).1).abs(), linf);
        assert!(comparison.linf(Effort::times(0.0)).unwrap().gap.contains(linf));

        let l1 = sum(&|a, b| (a - b).abs());
        for effort in [0.0, 1e-5, 1e-4, 1e-3] {
            assert!(comparison.l1(Effort::times(effort)).unwrap().contains(l1), "seed {seed}");
        }
        let limits = comparison.l1(Effort::DEFAULT).unwrap();
        assert_close(limits.lower, l1);
        assert_close(limits.upper, l1);

        let ruled_out = |symbols: &[SymbolId]| both(symbols).0 > 0.0 && both(symbols).1 == 0.0;
        let shortest = all.iter().filter(|symbols| ruled_out(symbols)).map(Vec::len).min();
        let witness = comparison.impossible_sequence();
        assert_eq!(witness.as_ref().map(Vec::len), shortest);
        assert!(witness.is_none_or(|symbols| ruled_out(&symbols)));

        let mut joint = BTreeMap::new();
        for (symbols, p) in enumerate(&first, first.start()) {
            for pair in path(&first, &symbols).into_iter().zip(path(&second, &to_second(&symbols)))
            {
                *joint.entry([pair.0, pair.1]).or_insert(0.0) += p;
            }
        }
        for found in comparison.joint_weights().unwrap() {
            assert_near(found.weight, joint.remove(&found.states).unwrap_or(0.0));
        }
        assert!(joint.is_empty());

        let differences = comparison.differences(usize::MAX).unwrap();
        assert_eq!(differences.divergence == Divergence::Kl, kl.is_finite());
        assert_near(differences.total, if kl.is_finite() { kl } else { hellinger });
        assert!(differences.places.is_sorted_by(|a, b| a.share >= b.share));
        for place in &differences.places {
            assert_eq!(first.walk(&place.prefix), Some(place.states[0]));
            assert_eq!(second.walk(&to_second(&place.prefix)), Some(place.states[1]));
            assert_close(place.next.iter().map(|next| next.probabilities[1]).sum(), 1.0);
        }
    }
}
