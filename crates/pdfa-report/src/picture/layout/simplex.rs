//! Puts points on a line as close together as their minimum distances allow.

/// `to` lies at least `length` past `from`, and each unit between them costs `weight`.
#[derive(Clone, Copy)]
pub(super) struct Spring {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) length: i64,
    pub(super) weight: i64,
}

/// Degenerate pivots can go round in a circle. Stopping early still leaves valid positions.
const PIVOTS_PER_POINT: usize = 4;

/// The cheapest positions of `count` points, from zero up, by the network simplex method.
///
/// The springs must form no cycle.
pub(super) fn solve(count: usize, springs: &[Spring]) -> Vec<i64> {
    // An extra point before all others roots the spanning tree of springs that are at their minimum.
    let root = count;
    let anchors = (0..count).map(|to| Spring { from: root, to, length: 0, weight: 0 });
    let springs: Vec<Spring> = anchors.chain(springs.iter().copied()).collect();
    let (mut position, holding) = packed(count, &springs);
    let (mut tree, mut pull) = (vec![Vec::new(); count + 1], vec![0; count + 1]);
    for &index in &holding[..count] {
        tree[springs[index].from].push(index);
        tree[springs[index].to].push(index);
    }
    for spring in &springs {
        pull[spring.to] += spring.weight;
        pull[spring.from] -= spring.weight;
    }

    let mut walk = Walk::default();
    for _ in 0..PIVOTS_PER_POINT * count {
        walk.visit(root, &tree, &springs, &pull);
        // A subtree can only move in the direction that stretches the spring it hangs from.
        let direction =
            |point: usize| if springs[walk.above[point].1].to == point { 1 } else { -1 };
        let slope = |point: usize| direction(point) * walk.pull[point];
        let best = (0..count).min_by_key(|&point| slope(point));
        let Some(top) = best.filter(|&point| slope(point) < 0) else { break };
        let subtree = walk.place[top]..walk.place[top] + walk.size[top];
        let shift = |point: usize| i64::from(subtree.contains(&walk.place[point])) * direction(top);
        let squeezed = springs.iter().enumerate().filter(|(_, s)| shift(s.to) < shift(s.from));
        let slacks =
            squeezed.map(|(index, s)| (position[s.to] - position[s.from] - s.length, index));
        let Some((slack, entering)) = slacks.min() else { break };
        for &point in &walk.order[subtree] {
            position[point] += direction(top) * slack;
        }
        let (parent, leaving) = walk.above[top];
        for point in [parent, top] {
            tree[point].retain(|&index| index != leaving);
        }
        tree[springs[entering].from].push(entering);
        tree[springs[entering].to].push(entering);
    }
    let least = position[..count].iter().copied().min().unwrap_or(0);
    position[..count].iter().map(|position| position - least).collect()
}

/// Each point as early as it can be, and the spring that holds it there.
fn packed(root: usize, springs: &[Spring]) -> (Vec<i64>, Vec<usize>) {
    let (mut leaving, mut waiting) = (vec![Vec::new(); root + 1], vec![0; root + 1]);
    for (index, spring) in springs.iter().enumerate() {
        leaving[spring.from].push(index);
        waiting[spring.to] += 1;
    }
    let (mut position, mut holding) = (vec![0; root + 1], vec![0; root + 1]);
    let mut ready = vec![root];
    while let Some(point) = ready.pop() {
        for &index in &leaving[point] {
            let Spring { to, length, .. } = springs[index];
            if position[point] + length >= position[to] {
                (position[to], holding[to]) = (position[point] + length, index);
            }
            waiting[to] -= 1;
            ready.extend((waiting[to] == 0).then_some(to));
        }
    }
    (position, holding)
}

/// The tree in preorder, in which a subtree is a range. All but `order` are indexed by point.
#[derive(Default)]
struct Walk {
    order: Vec<usize>,
    place: Vec<usize>,
    /// The parent, and the spring to it.
    above: Vec<(usize, usize)>,
    size: Vec<usize>,
    /// The cost of moving the whole subtree up by one.
    pull: Vec<i64>,
}

impl Walk {
    fn visit(&mut self, root: usize, tree: &[Vec<usize>], springs: &[Spring], pull: &[i64]) {
        self.order.clear();
        self.place.resize(tree.len(), 0);
        self.above.resize(tree.len(), (root, usize::MAX));
        self.size.resize(tree.len(), 1);
        pull.clone_into(&mut self.pull);
        let mut stack = vec![root];
        while let Some(point) = stack.pop() {
            (self.place[point], self.size[point]) = (self.order.len(), 1);
            self.order.push(point);
            for &index in &tree[point] {
                if index != self.above[point].1 {
                    let child = springs[index].from + springs[index].to - point;
                    self.above[child] = (point, index);
                    stack.push(child);
                }
            }
        }
        for &point in self.order[1..].iter().rev() {
            let parent = self.above[point].0;
            self.size[parent] += self.size[point];
            self.pull[parent] += self.pull[point];
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn finds_the_optimum_that_enumeration_finds() {
        let mut rng = pdfa_core::seeded_rng(1);
        for _ in 0..100 {
            let mut spring = || {
                let from = rng.random_range(0..3);
                let (length, weight) = (rng.random_range(0..3), rng.random_range(0..9));
                Spring { from, to: rng.random_range(from + 1..4), length, weight }
            };
            let springs: Vec<Spring> = (0..4).map(|_| spring()).collect();
            let cost = |x: &[i64]| -> Option<i64> {
                let each = |s: &Spring| {
                    (x[s.to] - x[s.from] >= s.length).then(|| s.weight * (x[s.to] - x[s.from]))
                };
                springs.iter().map(each).sum()
            };
            let all = (0..1 << 12).map(|code: i64| [0, 3, 6, 9].map(|bit| code >> bit & 7));
            assert_eq!(cost(&solve(4, &springs)), all.filter_map(|x| cost(&x)).min());
        }
    }
}
