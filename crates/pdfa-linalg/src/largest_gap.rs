//! The sequence on which two states' distributions differ most: their L-infinity distance.

use std::collections::BinaryHeap;

use foldhash::HashMap;
use pdfa_core::{StateId, SymbolId};

use crate::graph::Both;
use crate::ranked::{Prefix, Ranked, Trail};
use crate::{Analysis, Interval};

/// The largest difference between the probabilities that two distributions give one sequence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LargestGap {
    /// The difference.
    pub gap: Interval,
    /// A sequence whose probabilities differ by the lower limit.
    pub witness: Vec<SymbolId>,
}

/// A prefix below which automaton `leader` may exceed the other. Index 0 of each pair is the leader's.
struct Open {
    leader: usize,
    states: Both<StateId>,
    mass: Both<f64>,
    prefix: Prefix,
}

/// The work that expanding a prefix counts for, beside one step for each symbol.
const OVERHEAD: usize = 8;
/// The most prefixes held, whatever the effort: under 1 GB.
const MOST_KEPT: usize = 8_000_000;

/// Searches until the gap is known, is found to be at least `enough`, or `steps` are used up.
pub(crate) fn search(
    sides: Both<&Analysis>,
    states: Both<StateId>,
    enough: f64,
    steps: &mut usize,
) -> LargestGap {
    let mut best = (0.0, Vec::new());
    let mut queue = BinaryHeap::new();
    // Each side's likeliest sequence is often the witness, or at least enough.
    for (leader, other) in [(0, 1), (1, 0)] {
        let states = [states[leader], states[other]];
        let symbols: Vec<SymbolId> = sides[leader].suffixes().symbols(states[0].index()).collect();
        *steps = steps.saturating_sub(symbols.len() + 1);
        let own = sides[leader].probability(states[0], &symbols);
        let gap = (own - sides[other].probability(states[1], &symbols)).abs();
        if gap > best.0 {
            best = (gap, symbols);
        }
        queue.push(Ranked(own, Open { leader, states, mass: [1.0; 2], prefix: None }));
    }

    let mut trail = Trail::default();
    let mut expanded: HashMap<(usize, Both<StateId>), Both<f64>> = HashMap::default();
    let mut upper = 0.0;
    while let Some(Ranked(bound, Open { leader, states, mass, prefix })) = queue.pop() {
        if bound <= best.0
            || best.0 >= enough
            || *steps == 0
            || sides[0].is_cancelled()
            || queue.len() + trail.len() > MOST_KEPT
        {
            upper = bound;
            break;
        }
        // A lighter prefix at the same states can do better only if the leader's share is larger.
        let share = mass[1] / mass[0];
        let record = expanded.entry((leader, states)).or_insert([0.0, f64::INFINITY]);
        if mass[0] <= record[0] && share >= record[1] * (1.0 - 4.0 * f64::EPSILON) {
            continue;
        }
        *record = [mass[0], share];

        let (ahead, behind) = (sides[leader], sides[1 - leader].automaton());
        let gap = mass[0] * ahead.automaton().stop(states[0]) - mass[1] * behind.stop(states[1]);
        if gap > best.0 {
            best = (gap, trail.spell(prefix));
        }
        let parent = trail.keep(prefix);
        let edges = ahead.automaton().transitions(states[0]);
        *steps = steps.saturating_sub(edges.len() + OVERHEAD);
        for edge in edges {
            let leading = mass[0] * edge.probability;
            let bound = leading * ahead.best_probability(edge.target);
            if bound <= best.0 {
                continue;
            }
            let prefix = Some((parent, edge.symbol));
            if let Some(other) = behind.step(states[1], edge.symbol) {
                let mass = [leading, mass[1] * other.probability];
                let states = [edge.target, other.target];
                queue.push(Ranked(bound, Open { leader, states, mass, prefix }));
            } else {
                best = (bound, trail.spell(prefix));
                best.1.extend(ahead.suffixes().symbols(edge.target.index()));
            }
        }
    }
    LargestGap { gap: Interval { lower: best.0, upper: best.0.max(upper) }, witness: best.1 }
}
