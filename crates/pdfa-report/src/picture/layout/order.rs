//! Orders columns from left to right so that few arrows cross. This is a heuristic.
//!
//! One order covers all rows, so lanes never cross each other. Each column in turn is tried at every
//! place (global sifting), from several shuffled starts.

use pdfa_core::seeded_rng;
use rand::seq::SliceRandom;

use super::grid::{Grid, Side};

/// Starts, times the square of the number of columns.
const WORK: usize = 400_000;
const MOST_ROUNDS: usize = 8;

/// The sideways movement that is as bad as a crossing.
const SWAY_PER_CROSSING: f64 = 400.0;

/// The centre of each column in the best order found from at most `most_starts`.
pub(super) fn arrange(grid: &Grid, most_starts: usize) -> Vec<f64> {
    let count = grid.columns.len();
    let (mut sifter, mut rng) = (Sifter::new(grid), seeded_rng(0));
    let mut best = (f64::INFINITY, Vec::new());
    for start in 0..(WORK / (count * count)).clamp(1, most_starts) {
        sifter.follow_arrows(|next| {
            if start > 0 {
                next.shuffle(&mut rng);
            }
        });
        for _ in 0..MOST_ROUNDS {
            if (0..count).map(|column| sifter.sift(column)).sum::<i64>() == 0 {
                break;
            }
        }
        let crossings = SWAY_PER_CROSSING * sifter.crossings() as f64;
        if crossings < best.0 {
            let centres = grid.centres(&sifter.order);
            let cost = crossings + grid.sway(&centres);
            if cost < best.0 {
                best = (cost, centres);
            }
        }
    }
    best.1
}

/// A line through a gap, seen from one end: its other end and its weight.
type Chord = ((usize, Side), i64);

struct Sifter<'a> {
    grid: &'a Grid,
    /// By column and side.
    chords: Vec<[Vec<Chord>; 2]>,
    order: Vec<usize>,
    /// By column, its index in `order`.
    place: Vec<usize>,
}

impl<'a> Sifter<'a> {
    fn new(grid: &'a Grid) -> Self {
        let mut chords = vec![[Vec::new(), Vec::new()]; grid.columns.len()];
        for bend in &grid.bends {
            let [a, b] = bend.ends;
            chords[a.0][a.1 as usize].push((b, bend.weight));
            chords[b.0][b.1 as usize].push((a, bend.weight));
        }
        Self { grid, chords, order: Vec::new(), place: vec![0; grid.columns.len()] }
    }

    /// Starts from a depth-first order, in which a tree has no crossings.
    fn follow_arrows(&mut self, mut vary: impl FnMut(&mut [usize])) {
        let mut seen = vec![false; self.place.len()];
        let mut stack: Vec<usize> = (0..seen.len()).rev().collect();
        self.order.clear();
        while let Some(column) = stack.pop() {
            if !std::mem::replace(&mut seen[column], true) {
                self.place[column] = self.order.len();
                self.order.push(column);
                let known = stack.len();
                stack.extend(self.chords[column][Side::Bottom as usize].iter().map(|c| c.0.0));
                vary(&mut stack[known..]);
            }
        }
    }

    /// Moves `column` to its best place, and returns the change in crossings.
    fn sift(&mut self, column: usize) -> i64 {
        let (mut change, mut best) = (0, (0, self.place[column]));
        for target in [0, self.order.len() - 1] {
            while self.place[column] != target {
                let left = self.step_towards(column, target);
                change += self.change_by_swap(self.order[left], self.order[left + 1]);
                self.swap(left);
                if change < best.0 {
                    best = (change, self.place[column]);
                }
            }
        }
        while self.place[column] != best.1 {
            self.swap(self.step_towards(column, best.1));
        }
        best.0
    }

    /// The left one of the two places to swap.
    fn step_towards(&self, column: usize, target: usize) -> usize {
        self.place[column] - usize::from(target < self.place[column])
    }

    fn swap(&mut self, left: usize) {
        self.order.swap(left, left + 1);
        self.place[self.order[left]] = left;
        self.place[self.order[left + 1]] = left + 1;
    }

    /// Only the gaps just above and below the rows that both columns share can change.
    fn change_by_swap(&self, left: usize, right: usize) -> i64 {
        let (a, b) = (&self.grid.columns[left], &self.grid.columns[right]);
        let (first, last) = (a.first.max(b.first), a.last.min(b.last));
        if first > last {
            return 0;
        }
        let mut change = 0;
        for (side, opposite, ends_here) in [
            (Side::Top, Side::Bottom, [a.first == first, b.first == first]),
            (Side::Bottom, Side::Top, [a.last == last, b.last == last]),
        ] {
            let passing = [[((left, opposite), a.weight)], [((right, opposite), b.weight)]];
            let [of_left, of_right] = [0, 1].map(|index| match ends_here[index] {
                true => &self.chords[[left, right][index]][side as usize][..],
                false => &passing[index],
            });
            // Wrapping puts the ends that lie before the pair last, as on a circle.
            let onward = |end| self.around(end, side).wrapping_sub(self.place[right]);
            for &(a_end, a_weight) in of_left.iter().filter(|chord| chord.0 != (right, side)) {
                for &(b_end, b_weight) in of_right.iter().filter(|chord| chord.0 != (left, side)) {
                    change += onward(a_end).cmp(&onward(b_end)) as i64 * a_weight * b_weight;
                }
            }
        }
        change
    }

    /// An end's place on the rim of its gap: rightwards along the `near` side, then back along the
    /// other. Two chords cross if their ends alternate on the rim.
    fn around(&self, (column, side): (usize, Side), near: Side) -> usize {
        let place = self.place[column];
        if side == near { place } else { 2 * self.order.len() - 1 - place }
    }

    fn crossings(&self) -> i64 {
        let mut gaps = vec![Vec::new(); self.grid.rows + 1];
        let mut add = |gap: usize, ends: [(usize, Side); 2], weight: i64| {
            let [a, b] = ends.map(|end| self.around(end, Side::Top));
            gaps[gap].push((a.min(b), a.max(b), weight));
        };
        self.grid.bends.iter().for_each(|bend| add(bend.gap, bend.ends, bend.weight));
        for (index, lane) in self.grid.columns.iter().enumerate() {
            let ends = [(index, Side::Top), (index, Side::Bottom)];
            lane.rows().skip(1).for_each(|gap| add(gap, ends, lane.weight));
        }
        let pairs = gaps
            .iter()
            .flat_map(|gap| gap.iter().flat_map(move |a| gap.iter().map(move |b| (a, b))));
        pairs.filter(|(a, b)| a.0 < b.0 && b.0 < a.1 && a.1 < b.1).map(|(a, b)| a.2 * b.2).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{ranks, tests::random_graph};
    use super::*;

    #[test]
    fn sifting_removes_the_crossings_that_it_claims() {
        let mut removed = 0;
        for seed in 0..30 {
            let (sizes, arrows) = random_graph(seed);
            let grid = Grid::new(&sizes, &ranks::assign(sizes.len(), &arrows), &arrows);
            let mut sifter = Sifter::new(&grid);
            sifter.follow_arrows(|_| ());
            let before = sifter.crossings();
            let change: i64 = (0..grid.columns.len()).map(|column| sifter.sift(column)).sum();
            assert_eq!(sifter.crossings(), before + change, "seed {seed}");
            removed -= change;
        }
        assert!(removed > 0);
    }
}
