//! Puts boxes in rows, so that most traffic flows downwards.

use super::Arrow;
use super::simplex::{Spring, solve};

/// The row of each of `count` boxes. Box 0 is the start, from which arrows lead to all others.
pub(super) fn assign(count: usize, arrows: &[Arrow]) -> Vec<usize> {
    let mut by_traffic: Vec<&Arrow> = arrows.iter().collect();
    by_traffic.sort_by(|a, b| b.traffic.total_cmp(&a.traffic));

    // A loop can be busier than the way into it, so a tree of the busiest ways in goes first.
    let (mut reached, mut chosen) = (vec![false; count], Vec::new());
    reached[0] = true;
    while let Some(next) = by_traffic.iter().position(|a| reached[a.from] && !reached[a.to]) {
        reached[by_traffic[next].to] = true;
        chosen.push(by_traffic.remove(next));
    }
    let (mut below, mut springs) = (vec![Vec::new(); count], Vec::new());
    for arrow in chosen.into_iter().chain(by_traffic).filter(|arrow| arrow.from != arrow.to) {
        let turns_back = leads(&below, arrow.to, arrow.from);
        let (from, to) = if turns_back { (arrow.to, arrow.from) } else { (arrow.from, arrow.to) };
        below[from].push(to);
        springs.push(Spring { from, to, length: 1, weight: arrow.stiffness() });
    }
    solve(count, &springs).into_iter().map(|rank| rank as usize).collect()
}

fn leads(below: &[Vec<usize>], from: usize, to: usize) -> bool {
    let (mut seen, mut stack) = (vec![false; below.len()], vec![from]);
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            stack.extend(&below[node]);
        }
    }
    seen[to]
}
