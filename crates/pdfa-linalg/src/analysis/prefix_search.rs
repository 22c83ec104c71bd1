//! The likeliest sequences of a large automaton, without a pass over all of it.

use std::collections::BinaryHeap;

use super::{Analysis, Likely};
use crate::ranked::{Ranked, Trail};

impl Analysis<'_> {
    /// The `count` most probable sequences, as from [`Self::likeliest_suffixes`] at the start.
    ///
    /// This is faster where the automaton is large and those sequences are short.
    pub fn likeliest_sequences(&self, count: usize) -> Vec<Likely> {
        self.search_prefixes(count, 2 * self.pdfa.edge_count())
            .unwrap_or_else(|| self.likeliest_suffixes(self.pdfa.start(), count))
    }

    /// Extends prefixes in order of probability, or gives up after `most` steps. No sequence is
    /// likelier than its prefixes, so sequences come up in order too.
    fn search_prefixes(&self, count: usize, most: usize) -> Option<Vec<Likely>> {
        let (mut trail, mut found, mut steps) = (Trail::default(), Vec::new(), 0);
        let mut queue = BinaryHeap::from([Ranked(0.0, (Some(self.pdfa.start()), None))]);
        while found.len() < count {
            let Some(Ranked(log_prob, (state, prefix))) = queue.pop() else { break };
            let Some(state) = state else {
                found.push(Likely { symbols: trail.spell(prefix), log_prob });
                continue;
            };
            if self.pdfa.stop(state) > 0.0 {
                queue.push(Ranked(log_prob + self.pdfa.stop(state).ln(), (None, prefix)));
            }
            let parent = trail.keep(prefix);
            for edge in self.pdfa.transitions(state) {
                let longer = (Some(edge.target), Some((parent, edge.symbol)));
                queue.push(Ranked(log_prob + edge.probability.ln(), longer));
                steps += 1;
            }
            if steps > most {
                return None;
            }
        }
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use pdfa_core::{RandomTarget, seeded_rng};

    use super::*;

    #[test]
    fn the_search_agrees_with_the_method_that_visits_every_state() {
        for seed in 0..20 {
            let pdfa = RandomTarget::new(30, 3).generate(&mut seeded_rng(seed));
            let analysis = Analysis::new(&pdfa);
            let found = analysis.search_prefixes(6, usize::MAX).unwrap();
            let expected = analysis.likeliest_suffixes(pdfa.start(), 6);
            assert!(found.iter().map(|l| &l.symbols).eq(expected.iter().map(|l| &l.symbols)));
            assert!(
                found.iter().zip(expected).all(|(a, b)| (a.log_prob - b.log_prob).abs() < 1e-12)
            );
            assert_eq!(analysis.search_prefixes(6, 1), None);
        }
    }
}
