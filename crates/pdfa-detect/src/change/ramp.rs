//! Whether some numbers rise by jumps or steadily, by least squares.

use std::ops::Range;

/// Numbers in order, less their mean.
pub(super) struct Series {
    /// The sums of those before each, and of each of those times its index.
    before: Vec<[f64; 2]>,
    squares: f64,
}

impl Series {
    pub(super) fn new(values: Vec<f64>) -> Self {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let (mut before, mut squares) = (vec![[0.0; 2]], 0.0);
        for (index, value) in values.iter().map(|value| value - mean).enumerate() {
            before.push([before[index][0] + value, before[index][1] + value * index as f64]);
            squares += value * value;
        }
        Self { before, squares }
    }

    /// The best of `ramps` between two levels, and by how many variances of the noise it fits better
    /// than levels that change at `jumps`. Ramps that do not fit in the series are passed over.
    pub(super) fn best_ramp(
        &self,
        ramps: impl Iterator<Item = Range<usize>>,
        jumps: &[usize],
    ) -> Option<(f64, Range<usize>)> {
        let ramps = ramps.filter(|ramp| ramp.len() > 1 && ramp.end <= self.len());
        let fits = ramps.map(|ramp| (self.explained_by_ramp(&ramp), ramp));
        let (by_ramp, ramp) = fits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let by_jumps = self.explained_by_jumps(jumps);
        // A perfect fit leaves only rounding.
        let noise = (self.squares - by_ramp.max(by_jumps)).max(1e-9 * self.squares);
        (noise > 0.0).then(|| ((by_ramp - by_jumps) / noise * self.len() as f64, ramp))
    }

    fn explained_by_jumps(&self, jumps: &[usize]) -> f64 {
        let ends = [&[0], jumps, &[self.len()]].concat();
        let level = |ends: &[usize]| {
            let sum = self.before[ends[1]][0] - self.before[ends[0]][0];
            sum * sum / (ends[1] - ends[0]).max(1) as f64
        };
        ends.windows(2).map(level).sum()
    }

    fn explained_by_ramp(&self, &Range { start, end }: &Range<usize>) -> f64 {
        let (width, after) = ((end - start) as f64, (self.len() - end) as f64);
        let [sum, moment] = [0, 1].map(|power| self.before[end][power] - self.before[start][power]);
        let product = (moment + (0.5 - start as f64) * sum) / width - self.before[end][0];
        let squares = width / 3.0 - 1.0 / (12.0 * width) + after;
        product.powi(2) / (squares - (width / 2.0 + after).powi(2) / self.len() as f64)
    }

    fn len(&self) -> usize {
        self.before.len() - 1
    }
}
