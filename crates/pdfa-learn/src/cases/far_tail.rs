//! Which step the cases that have been silent longest are waiting for.
//!
//! A log shows how many cases wait about as long as it lasts, but hardly for what. Left alone, they
//! all go to the step that happened to have the longest wait. Here they are shared out by a
//! log-normal curve that is fitted to each step's shorter waits.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::waits::{Step, Waits};

/// The far tail of the waits after a symbol is where only so many were seen.
const SEEN: usize = 20;
const ROUNDS: usize = 30;

/// The waits of one step short of the far tail, and its mass in that tail.
struct Branch {
    /// The sums of the mass times each power of the logarithm, from 0 to 2.
    moments: [f64; 3],
    seen: f64,
    expected: f64,
    /// Of the logarithm.
    mean: f64,
    deviation: f64,
}

/// Shares out again the mass that open cases gave to the longest of `waits`.
pub(super) fn share_out(waits: &mut Waits) {
    let Waits { steps, pairs } = waits;
    for pairs in pairs.chunk_by(|a, b| a.after == b.after).filter(|pairs| pairs.len() > 1) {
        let longest =
            pairs.iter().flat_map(|pair| steps[pair.steps.clone()].iter().rev().take(SEEN + 1));
        let mut longest = Vec::from_iter(longest.map(|step| step.seconds));
        longest.sort_unstable_by(|a, b| b.total_cmp(a));
        let Some(&from) = longest.get(SEEN) else { continue };
        let far = Vec::from_iter(pairs.iter().filter_map(|pair| {
            let near = steps[pair.steps.clone()].partition_point(|step| step.seconds <= from);
            (1..pair.steps.len()).contains(&near).then(|| (pair.steps.clone(), near))
        }));
        let in_tail = far.iter().flat_map(|(own, near)| &steps[own.clone()][*near..]);
        let open: f64 = in_tail.map(|step| step.mass - step.count).sum();
        if far.len() < 2 || open < 1.0 {
            continue;
        }
        let edge = libm::log1p(from);
        let mut branches =
            Vec::from_iter(far.iter().map(|(own, near)| Branch::of(&steps[own.clone()], *near)));
        for _ in 0..ROUNDS {
            let beyond = Vec::from_iter(branches.iter_mut().map(|branch| branch.fit(edge)));
            let total: f64 = beyond.iter().sum();
            branches
                .iter_mut()
                .zip(beyond)
                .for_each(|(own, beyond)| own.expected = open * beyond / total);
        }
        for ((own, near), branch) in far.into_iter().zip(branches) {
            let tail = &mut steps[own][near..];
            tail.iter_mut()
                .for_each(|step| step.mass = step.count * (1.0 + branch.expected / branch.seen));
        }
    }
}

impl Branch {
    /// The first `near` of `steps` are short of the tail.
    fn of(steps: &[Step], near: usize) -> Self {
        let mut moments = [0.0; 3];
        for step in &steps[..near] {
            let log = libm::log1p(step.seconds);
            moments = [
                moments[0] + step.mass,
                moments[1] + step.mass * log,
                moments[2] + step.mass * log * log,
            ];
        }
        let seen = steps[near..].iter().map(|step| step.count).sum();
        Self { moments, seen, expected: 0.0, mean: moments[1] / moments[0], deviation: 1.0 }
    }

    /// One round of fitting the curve, with the tail censored at `edge`. Returns the mass that the
    /// curve has beyond that.
    fn fit(&mut self, edge: f64) -> f64 {
        let (mean, deviation, far) = (self.mean, self.deviation, self.seen + self.expected);
        let z = ((edge - mean) / deviation).min(6.0);
        let beyond = libm::erfc(z * FRAC_1_SQRT_2) / 2.0;
        let rise = deviation * libm::exp(-z * z / 2.0) / TAU.sqrt() / beyond;
        let [near, sum, squares] = self.moments;
        let far_square = mean * mean + deviation * deviation + rise * (edge + mean);
        self.mean = (sum + far * (mean + rise)) / (near + far);
        let variance = (squares + far * far_square) / (near + far) - self.mean * self.mean;
        self.deviation = variance.max(1e-4).sqrt();
        (near + far) * beyond
    }
}
