//! How often the walkers of an absorbing Markov chain take each step.

use rand::Rng;

use super::{Count, multinomial, negative_binomial};

/// The most nodes for which the dense tables of elimination are built.
const MAX_ELIMINATED_NODES: usize = 1024;

/// The most draws spent on moving walkers a step at a time.
const MAX_SWEEP_DRAWS: usize = 200_000_000;

/// Walkers seldom all leave in fewer sweeps than this.
const USEFUL_SWEEPS: usize = 200;

/// One way to leave a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainStep {
    /// The node entered, or `None` if the walk ends.
    pub target: Option<usize>,
    /// The probability of this step.
    pub probability: f64,
}

/// Why a chain's counts could not be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum ChainError {
    #[error("a loop would be taken more than 2^230 times, which is the limit of a simulated count")]
    TooManySteps,
    #[error(
        "the walks are very long and pass through {nodes} states; such walks are simulated up to {MAX_ELIMINATED_NODES} states"
    )]
    TooManyNodes { nodes: usize },
}

/// A Markov chain in which every walk ends.
///
/// ```
/// use pdfa_core::counts::{Chain, Count, ChainStep};
///
/// // A loop that is left once in 10^12 steps.
/// let stay = ChainStep { target: Some(0), probability: 1.0 - 1e-12 };
/// let leave = ChainStep { target: None, probability: 1e-12 };
/// let walkers = Count::new(10).pow(30);
/// let counts = Chain::new(vec![vec![stay, leave]]).walk(walkers, &mut pdfa_core::seeded_rng(1))?;
/// assert_eq!(counts[0][1], walkers);
/// assert!((counts[0][0].as_f64() / 1e42 - 1.0).abs() < 1e-9);
/// # Ok::<(), pdfa_core::counts::ChainError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chain {
    rows: Vec<Vec<ChainStep>>,
}

impl Chain {
    /// A chain with the steps of each node in turn. Walks start at node 0.
    pub fn new(rows: Vec<Vec<ChainStep>>) -> Self {
        Self { rows }
    }

    /// Draws how often `walkers` independent walks take each step, laid out as the rows are.
    ///
    /// # Errors
    ///
    /// If a count, or the size of a chain with very long walks, passes its limit.
    ///
    /// # Panics
    ///
    /// If there is no node, a target is out of range, or some walk can never end.
    pub fn walk(&self, walkers: Count, rng: &mut impl Rng) -> Result<Vec<Vec<Count>>, ChainError> {
        let nodes = self.rows.len();
        let mut taken: Vec<_> = self.rows.iter().map(|row| vec![Count::ZERO; row.len()]).collect();
        let mut waiting = vec![Count::ZERO; nodes];
        waiting[0] = walkers;
        // Sweeps cost steps times walk length, and elimination the cube of the nodes. A walker's
        // future depends on its node alone, so one method can take over from the other.
        let steps: usize = self.rows.iter().map(Vec::len).sum();
        let sweeps = (nodes.saturating_pow(3) / 3).min(MAX_SWEEP_DRAWS) / steps;
        for _ in 0..if sweeps < USEFUL_SWEEPS { 0 } else { sweeps } {
            self.sweep(&mut waiting, &mut taken, rng);
            if waiting.iter().all(|&count| count == 0) {
                return Ok(taken);
            }
        }
        if nodes > MAX_ELIMINATED_NODES {
            return Err(ChainError::TooManyNodes { nodes });
        }
        let moves = Elimination::new(self).moves(waiting, rng)?;
        for (node, row) in self.rows.iter().enumerate() {
            for (column, &count) in moves[node].iter().enumerate().filter(|entry| *entry.1 != 0) {
                let parallel = |step: &ChainStep| step.target.unwrap_or(nodes) == column;
                let weights: Vec<f64> = (row.iter())
                    .map(|step| if parallel(step) { step.probability } else { 0.0 })
                    .collect();
                let shares = multinomial(count, &weights, rng);
                taken[node].iter_mut().zip(shares).for_each(|(total, share)| *total += share);
            }
        }
        Ok(taken)
    }

    /// Moves the walkers of each node in turn by one step.
    fn sweep(&self, waiting: &mut [Count], taken: &mut [Vec<Count>], rng: &mut impl Rng) {
        for (node, row) in self.rows.iter().enumerate() {
            let walkers = std::mem::take(&mut waiting[node]);
            if walkers == 0 {
                continue;
            }
            let weights: Vec<f64> = row.iter().map(|step| step.probability).collect();
            for (index, count) in multinomial(walkers, &weights, rng).into_iter().enumerate() {
                taken[node][index] += count;
                if let Some(target) = row[index].target {
                    waiting[target] += count;
                }
            }
        }
    }
}

/// The chain with its nodes removed one at a time from the first, without any subtraction.
///
/// Each table has a row per node and a last, extra column for the end of the walk.
struct Elimination {
    /// The probability of moving from `i` to `j` in one step.
    direct: Vec<Vec<f64>>,
    /// The probability of moving from `i` to `j` by way of nodes before both.
    reduced: Vec<Vec<f64>>,
    /// The probability that a node is left for a later one before it is entered again.
    escape: Vec<f64>,
}

impl Elimination {
    fn new(chain: &Chain) -> Self {
        let nodes = chain.rows.len();
        let mut direct = vec![vec![0.0; nodes + 1]; nodes];
        for (row, steps) in direct.iter_mut().zip(&chain.rows) {
            steps.iter().for_each(|step| row[step.target.unwrap_or(nodes)] += step.probability);
        }
        let mut reduced = direct.clone();
        let mut escape = Vec::with_capacity(nodes);
        for node in 0..nodes {
            let (removed, later) = reduced.split_at_mut(node + 1);
            let onward = &removed[node][node + 1..];
            escape.push(onward.iter().sum());
            for row in later.iter_mut().filter(|row| row[node] > 0.0) {
                let through = row[node] / escape[node];
                row[node + 1..].iter_mut().zip(onward).for_each(|(sum, out)| *sum += through * out);
            }
        }
        Self { direct, reduced, escape }
    }

    /// Draws the number of single steps between each two nodes.
    fn moves(
        &self,
        mut waiting: Vec<Count>,
        rng: &mut impl Rng,
    ) -> Result<Vec<Vec<Count>>, ChainError> {
        let nodes = waiting.len();
        let mut moves = vec![vec![Count::ZERO; nodes + 1]; nodes];
        // First each walk is seen only when it reaches a later node than any before.
        for node in 0..nodes {
            let onward = multinomial(waiting[node], &self.reduced[node][node + 1..], rng);
            waiting[node + 1..].iter_mut().zip(&onward).for_each(|(sum, count)| *sum += count);
            moves[node][node + 1..].copy_from_slice(&onward);
        }
        // Then the nodes come back, and each move is told which of them it went through.
        for node in (0..nodes).rev() {
            let departures = moves[node][node + 1..].iter().sum();
            let odds = self.reduced[node][node] / self.escape[node];
            moves[node][node] =
                negative_binomial(departures, odds, rng).ok_or(ChainError::TooManySteps)?;
            (node..=nodes).for_each(|to| self.refine(&mut moves, node, to, rng));
            (node + 1..nodes).for_each(|from| self.refine(&mut moves, from, node, rng));
        }
        Ok(moves)
    }

    /// Splits the moves from `from` to `to` by the latest node on their way, if there is one.
    fn refine(&self, moves: &mut [Vec<Count>], from: usize, to: usize, rng: &mut impl Rng) {
        if moves[from][to] == 0 {
            return;
        }
        let earlier = from.min(to);
        let weights: Vec<f64> = (0..earlier)
            .map(|via| self.reduced[from][via] / self.escape[via] * self.reduced[via][to])
            .chain([self.direct[from][to]])
            .collect();
        let shares = multinomial(moves[from][to], &weights, rng);
        for (via, share) in shares[..earlier].iter().enumerate() {
            moves[from][via] += share;
            moves[via][to] += share;
        }
        moves[from][to] = shares[earlier];
    }
}
