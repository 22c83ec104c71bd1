//! Searching one stretch of a log for an interval that differs from the rest of it.

use pdfa_core::{CancelToken, Cancelled, SeededRng};
use rand::seq::SliceRandom;

use super::steps::{Bundle, Information, MOST_BUNDLES, Steps, reaches};

/// The intervals that are scanned are made of at least so many blocks.
const FEWEST_BLOCKS: usize = 32;
/// About the number of intervals for each block.
const INTERVALS_A_BLOCK: usize = 6;
/// The shuffles after which a search may stop, and the fewest of any test.
const FIRST_SHUFFLES: usize = 40;

/// What a test is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Test {
    /// Whether any interval differs from the rest.
    Intervals,
    /// The same, but it stops early once the answer is plain, and its p-value is then a guess.
    Search,
    /// Whether the two sides of any one cut differ.
    Cuts,
}

/// The intervals that one test looks at.
struct Grid {
    blocks: usize,
    /// Each one's first block, and the block after its last.
    intervals: Vec<(usize, usize)>,
}

/// A stretch of cases, and the weight of the evidence from each choice in it.
pub(super) struct Scan {
    steps: Steps,
    weights: Vec<f64>,
    noises: Vec<f64>,
    information: Information,
}

impl Scan {
    pub(super) fn new(steps: Steps) -> Self {
        let weight = |row: &std::ops::Range<usize>| {
            row.len() as f64 / steps.dispersion[row.clone()].iter().sum::<f64>()
        };
        // The mean of a chi-squared variable, and a standard deviation.
        let noise = |row: &std::ops::Range<usize>| {
            let freedom = (row.len() - 1) as f64;
            freedom + (2.0 * freedom).sqrt()
        };
        Self {
            noises: steps.rows.iter().map(noise).collect(),
            weights: steps.rows.iter().map(weight).collect(),
            steps,
            information: Information::new(),
        }
    }

    /// If the stretch has a change at `rate`: its p-value, and the interval that stands out most.
    /// Cases are shuffled at least `least_bundle` at a time.
    pub(super) fn test(
        &self,
        test: Test,
        rate: f64,
        least_bundle: usize,
        rng: &mut SeededRng,
        cancel: &CancelToken,
    ) -> Result<Option<(f64, [usize; 2])>, Cancelled> {
        let cases: Vec<usize> = (0..self.steps.case_count()).collect();
        let size = (cases.len() / MOST_BUNDLES).max(least_bundle);
        let mut bundles = self.steps.bundles(&cases, size);
        let grid = Grid::new(&bundles, self.steps.cells.len(), test);
        let (observed, interval) = self.best_interval(&bundles, &grid);
        let trials = (2.0 / rate).ceil().max(FIRST_SHUFFLES as f64);
        let (mut shuffled, mut reached) = (Vec::new(), 1.0);
        for trial in 1..trials as usize {
            cancel.check()?;
            bundles.shuffle(rng);
            shuffled.push(self.best_interval(&bundles, &grid).0);
            reached += f64::from(reaches(shuffled[trial - 1], observed));
            if reached / trials > rate {
                return Ok(None);
            }
            if test == Test::Search && trial == FIRST_SHUFFLES {
                shuffled.sort_unstable_by(f64::total_cmp);
                let (median, largest) = (shuffled[trial / 2], shuffled[trial - 1]);
                if observed > largest + 3.0 * (largest - median) {
                    break;
                }
            }
        }
        let case = |bundle| if bundle == bundles.len() { cases.len() } else { bundle * size };
        Ok(Some((reached / trials, interval.map(case))))
    }

    /// The best place to cut the cases from `start` to `end` in two, and the evidence for it.
    pub(super) fn best_cut(&self, start: usize, end: usize) -> (f64, usize) {
        let (steps, of) = (&self.steps, |n| self.information.of(n));
        let row_of = steps.row_indices();
        // The counts on each side, by cell and by row.
        let (mut cells, mut rows) = (vec![[0; 2]; row_of.len()], vec![[0; 2]; steps.rows.len()]);
        for &cell in (start..end).flat_map(|case| steps.case(case)) {
            cells[cell as usize][1] += 1;
            rows[row_of[cell as usize]][1] += 1;
        }
        let shift = |sides: &mut [u32; 2]| {
            let [left, right] = *sides;
            *sides = [left + 1, right - 1];
            of(left + 1) - of(left) + of(right - 1) - of(right)
        };
        let (mut gains, mut evidence) = (vec![0.0; rows.len()], 0.0);
        let mut best = (f64::NEG_INFINITY, start);
        for case in start..end.saturating_sub(1) {
            for &cell in steps.case(case) {
                let row = row_of[cell as usize];
                evidence -= self.evidence(row, gains[row]);
                gains[row] += shift(&mut cells[cell as usize]) - shift(&mut rows[row]);
                evidence += self.evidence(row, gains[row]);
            }
            if evidence > best.0 {
                best = (evidence, case + 1);
            }
        }
        best
    }

    /// That of a choice whose log likelihood gains so much by a split. What noise alone would give is
    /// left out, so that the many quiet choices do not drown the few that changed.
    #[inline]
    fn evidence(&self, row: usize, gain: f64) -> f64 {
        (2.0 * self.weights[row] * gain - self.noises[row]).max(0.0)
    }

    /// The largest evidence that an interval of blocks differs from the rest, and its bundles.
    fn best_interval(&self, bundles: &[Bundle], grid: &Grid) -> (f64, [usize; 2]) {
        let (width, of) = (self.steps.cells.len(), |n| self.information.of(n));
        let blocks = grid.blocks;
        let edge = |block: usize| block * bundles.len() / blocks;
        // The counts before each block, end to end.
        let mut before = Vec::with_capacity((blocks + 1) * width);
        before.resize(width, 0);
        for block in 0..blocks {
            before.extend_from_within(block * width..);
            let counts = &mut before[(block + 1) * width..];
            let own = bundles[edge(block)..edge(block + 1)].iter().flatten();
            own.for_each(|&(cell, count)| counts[cell as usize] += count);
        }
        let before = |block: usize| &before[block * width..][..width];
        let totals = before(blocks);
        let pooled = |row: &std::ops::Range<usize>| {
            let (own, visits) = (&totals[row.clone()], totals[row.clone()].iter().sum::<u32>());
            (visits, own.iter().map(|&n| of(n)).sum::<f64>() - of(visits))
        };
        let pooled: Vec<_> = self.steps.rows.iter().map(pooled).collect();
        let mut best = (0.0, [0, bundles.len()]);
        for &(first, last) in &grid.intervals {
            let mut evidence = 0.0;
            for (index, (row, &(visits, fit))) in self.steps.rows.iter().zip(&pooled).enumerate() {
                let (mut inside, mut gain) = (0, -fit);
                let ends = before(last)[row.clone()].iter().zip(&before(first)[row.clone()]);
                for ((to, from), total) in ends.zip(&totals[row.clone()]) {
                    inside += to - from;
                    gain += of(to - from) + of(total - (to - from));
                }
                evidence += self.evidence(index, gain - of(inside) - of(visits - inside));
            }
            if evidence > best.0 {
                best = (evidence, [edge(first), edge(last)]);
            }
        }
        best
    }
}

impl Grid {
    /// As fine as costs about what adding up the `bundles` does, whatever their order.
    fn new(bundles: &[Bundle], cells: usize, test: Test) -> Self {
        let affordable =
            bundles.iter().map(Vec::len).sum::<usize>() / (INTERVALS_A_BLOCK * cells.max(1));
        let blocks = affordable.max(FEWEST_BLOCKS).min(bundles.len()).max(1);
        // An interval that reaches the end is the rest of one that begins at the start.
        let firsts = |last| 0..if test == Test::Cuts { 1 } else { last };
        let intervals = (1..blocks).flat_map(|last| firsts(last).map(move |first| (first, last)));
        // Long intervals that are a block apart have much the same cases.
        let is_needed = |&(first, last): &(usize, usize)| {
            first == 0 || (first | last) % ((last - first) / 3).next_power_of_two() == 0
        };
        Self { blocks, intervals: intervals.filter(is_needed).collect() }
    }
}
