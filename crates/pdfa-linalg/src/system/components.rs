//! Strongly connected components, by Tarjan's algorithm without recursion.

use super::sparse::Sparse;

/// The nodes grouped by component, each component after those that it leads to.
///
/// Within a component they are in breadth-first order, so that one sweep of the iteration carries
/// a walk far, even round a long ring.
#[derive(Debug)]
pub(super) struct Components {
    pub(super) order: Vec<u32>,
    /// Where each component ends in `order`.
    pub(super) ends: Vec<usize>,
}

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

struct Frame {
    node: u32,
    number: u32,
    next: usize,
}

pub(super) fn find(steps: &Sparse) -> Components {
    let mut found = Components { order: Vec::with_capacity(steps.len()), ends: Vec::new() };
    let mut low = vec![UNSEEN; steps.len()];
    let mut path: Vec<Frame> = Vec::new();
    let mut number = 0;
    for root in 0..steps.len() as u32 {
        let mut entering = Some(root).filter(|&root| low[root as usize] == UNSEEN);
        loop {
            if let Some(node) = entering.take() {
                number += 1;
                low[node as usize] = number;
                path.push(Frame { node, number, next: 0 });
            }
            let Some(frame) = path.last_mut() else { break };
            let node = frame.node as usize;
            // A step is read again after the search returns from it, to take its low number.
            for &target in &steps.columns(node)[frame.next..] {
                if low[target as usize] == UNSEEN {
                    entering = Some(target);
                    break;
                }
                low[node] = low[node].min(low[target as usize]);
                frame.next += 1;
            }
            if entering.is_none() {
                if low[node] == frame.number {
                    found.place(frame.node, steps, &mut low);
                }
                path.pop();
            }
        }
    }
    found
}

impl Components {
    /// Adds the component of `root`: all that it reaches and that is not yet placed.
    fn place(&mut self, root: u32, steps: &Sparse, low: &mut [u32]) {
        let mut next = self.order.len();
        self.order.push(root);
        low[root as usize] = PLACED;
        while let Some(&node) = self.order.get(next) {
            for &target in steps.columns(node as usize) {
                if std::mem::replace(&mut low[target as usize], PLACED) != PLACED {
                    self.order.push(target);
                }
            }
            next += 1;
        }
        self.ends.push(next);
    }
}
