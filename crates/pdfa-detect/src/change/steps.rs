//! Cases as counts of steps, and the likelihood ratios of those counts.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use pdfa_core::{CancelToken, Cancelled, StateId, SymbolId};

use super::links::{Link, link_cells};
use super::study::Study;

/// Cases are shuffled in at most about this many bundles of equal size, which keeps a test exact
/// and its time flat.
pub(super) const MOST_BUNDLES: usize = 2048;

/// An outcome that is taken less often than this says nothing by itself about a change.
const FEWEST_APART: u32 = 4;

/// One outcome of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Cell {
    /// A symbol in a state, or the stop.
    Step(StateId, Option<SymbolId>),
    /// Whether a case stops in a state, where that is a choice of its own.
    Stop(StateId, bool),
    /// Whether the wait between two symbols is above its median.
    Wait([SymbolId; 2], bool),
    /// For the link with this index: whether a case has its first trait, and its second.
    Link(u8, bool, bool),
}

/// What can change in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    Steps,
    Waits,
}

/// Some cases, each as the cells that it falls in. Choices with one outcome are left out.
pub(super) struct Steps {
    /// In order, so that those of one choice are adjacent.
    pub(super) cells: Vec<Cell>,
    pub(super) totals: Vec<u32>,
    /// The cells of each choice.
    pub(super) rows: Vec<Range<usize>>,
    /// By cell: its variance between cases, over what independent steps would give. At least 1.
    pub(super) dispersion: Vec<f64>,
    pub(super) medians: Medians,
    taken: Vec<u32>,
    ends: Vec<usize>,
}

/// For each two symbols, the wait between them that a long one is above.
pub(super) type Medians = HashMap<[SymbolId; 2], f32>;

/// The counts of some cases, by cell.
pub(super) type Bundle = Vec<(u32, u32)>;

impl Steps {
    /// The first `most_steps` of each case, their waits if those are wanted, and the `links` of the
    /// cases that are whole.
    pub(super) fn of(
        study: &Study,
        cases: Range<usize>,
        has_waits: bool,
        links: &[Link],
        most_steps: impl Fn(usize) -> usize,
    ) -> Result<Self, Cancelled> {
        let waits = |case| {
            study.log.waits(case).take(if has_waits {
                most_steps(case).saturating_sub(1)
            } else {
                0
            })
        };
        let medians = medians(cases.clone().flat_map(waits));
        let cells = |case| {
            let (symbols, most) = (study.log.case(case), most_steps(case));
            let steps =
                study.walk(case).take(most).map(|(state, symbol)| Cell::Step(state, symbol));
            let waits = waits(case).map(|(pair, wait)| Cell::Wait(pair, wait > medians[&pair]));
            steps
                .chain(waits)
                .chain(link_cells(if most > symbols.len() { links } else { &[] }, symbols))
        };
        let steps = Self::new(cases.map(cells), &study.cancel)?;
        Ok(Self { medians, ..steps })
    }

    pub(super) fn new(
        cases: impl Iterator<Item = impl Iterator<Item = Cell>>,
        cancel: &CancelToken,
    ) -> Result<Self, Cancelled> {
        let (mut numbers, mut taken, mut ends) = (HashMap::default(), Vec::new(), Vec::new());
        for case in cases {
            cancel.check()?;
            for cell in case {
                let next = numbers.len() as u32;
                taken.push(*numbers.entry(cell).or_insert(next));
            }
            ends.push(taken.len());
        }
        let mut sorted: Vec<(Cell, u32)> = numbers.into_iter().collect();
        sorted.sort_unstable();
        Ok(Self::renumbered(&sorted, taken, ends))
    }

    /// The steps of some of the cases. The outcomes of a choice that are too rare to tell anything
    /// apart count as one.
    pub(super) fn part(&self, cases: Range<usize>) -> Self {
        let first = cases.start.checked_sub(1).map_or(0, |before| self.ends[before]);
        let ends = Vec::from_iter(self.ends[cases].iter().map(|end| end - first));
        let taken = &self.taken[first..first + ends.last().unwrap_or(&0)];
        let mut totals = vec![0; self.cells.len()];
        taken.iter().for_each(|&cell| totals[cell as usize] += 1);
        let (mut sorted, mut numbers) = (Vec::new(), vec![0; totals.len()]);
        for row in &self.rows {
            let mut rare = None;
            for cell in row.clone().filter(|&cell| totals[cell] > 0) {
                let next = sorted.len() as u32;
                numbers[cell] =
                    if totals[cell] < FEWEST_APART { *rare.get_or_insert(next) } else { next };
                sorted.extend((numbers[cell] == next).then_some((self.cells[cell], next)));
            }
        }
        Self::renumbered(&sorted, taken.iter().map(|&cell| numbers[cell as usize]).collect(), ends)
    }

    /// `sorted` has each cell with the number that it has in `taken`.
    fn renumbered(sorted: &[(Cell, u32)], mut taken: Vec<u32>, mut ends: Vec<usize>) -> Self {
        let (mut cells, mut rows, mut places) = (Vec::new(), Vec::new(), vec![None; sorted.len()]);
        for row in sorted.chunk_by(|a, b| a.0.is_beside(b.0)).filter(|row| row.len() > 1) {
            rows.push(cells.len()..cells.len() + row.len());
            for &(cell, number) in row {
                places[number as usize] = Some(cells.len() as u32);
                cells.push(cell);
            }
        }
        let (mut totals, mut kept, mut read) = (vec![0; cells.len()], 0, 0);
        for end in &mut ends {
            for index in std::mem::replace(&mut read, *end)..*end {
                if let Some(place) = places[taken[index] as usize] {
                    taken[kept] = place;
                    totals[place as usize] += 1;
                    kept += 1;
                }
            }
            *end = kept;
        }
        taken.truncate(kept);
        let (dispersion, medians) = Default::default();
        let mut steps = Self { cells, totals, rows, dispersion, medians, taken, ends };
        steps.dispersion = steps.measure_dispersion();
        steps
    }

    pub(super) fn case_count(&self) -> usize {
        self.ends.len()
    }

    /// The cells of a case, counted from the first of those given, with repeats.
    pub(super) fn case(&self, case: usize) -> &[u32] {
        &self.taken[case.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[case]]
    }

    /// Each `size` cases in turn. Any that are left over are dropped.
    pub(super) fn bundles(&self, cases: &[usize], size: usize) -> Vec<Bundle> {
        let mut counts = vec![0; self.cells.len()];
        let bundle = |cases: &[usize]| {
            let mut cells = Vec::new();
            for &cell in cases.iter().flat_map(|&case| self.case(case)) {
                cells.extend((counts[cell as usize] == 0).then_some(cell));
                counts[cell as usize] += 1;
            }
            cells
                .into_iter()
                .map(|cell| (cell, std::mem::take(&mut counts[cell as usize])))
                .collect()
        };
        cases.chunks_exact(size).map(bundle).collect()
    }

    /// By cell: the index of its row.
    pub(super) fn row_indices(&self) -> Vec<usize> {
        (0..self.rows.len()).flat_map(|row| self.rows[row].clone().map(move |_| row)).collect()
    }

    /// A case that loops takes one step many times, and is still only one case.
    fn measure_dispersion(&self) -> Vec<f64> {
        let row_of = self.row_indices();
        let (mut counts, mut visits) = (vec![0.0; self.cells.len()], vec![0.0; self.rows.len()]);
        // Over the cases: count squared and count times visits by cell, and visits squared by row.
        let (mut sums, mut squares) = (vec![[0.0; 2]; counts.len()], vec![0.0; visits.len()]);
        for case in 0..self.case_count() {
            let cells =
                || self.case(case).iter().map(|&cell| (cell as usize, row_of[cell as usize]));
            for (cell, row) in cells() {
                counts[cell] += 1.0;
                visits[row] += 1.0;
            }
            for (cell, row) in cells() {
                sums[cell] = [sums[cell][0] + counts[cell], sums[cell][1] + visits[row]];
                squares[row] += visits[row];
            }
            cells().for_each(|(cell, row)| (counts[cell], visits[row]) = (0.0, 0.0));
        }
        let of_row = |(row, square): (&Range<usize>, f64)| {
            let visits = f64::from(self.totals[row.clone()].iter().sum::<u32>());
            let sums = &sums;
            row.clone().map(move |cell| {
                let (p, [own, mixed]) = (f64::from(self.totals[cell]) / visits, sums[cell]);
                ((own - 2.0 * p * mixed + p * p * square) / (visits * p * (1.0 - p))).max(1.0)
            })
        };
        self.rows.iter().zip(squares).flat_map(of_row).collect()
    }
}

impl Cell {
    pub(super) fn aspect(self) -> Aspect {
        if matches!(self, Self::Wait(..)) { Aspect::Waits } else { Aspect::Steps }
    }

    fn is_beside(self, other: Self) -> bool {
        match (self, other) {
            (Self::Step(own, _), Self::Step(theirs, _)) => own == theirs,
            (Self::Stop(own, _), Self::Stop(theirs, _)) => own == theirs,
            (Self::Wait(own, _), Self::Wait(theirs, _)) => own == theirs,
            (Self::Link(own, given, _), Self::Link(theirs, other, _)) => {
                (own, given) == (theirs, other)
            }
            _ => false,
        }
    }
}

/// The medians of some waits. Where many equal theirs, those go with the fewer others.
pub(super) fn medians(waits: impl Iterator<Item = ([SymbolId; 2], f32)>) -> Medians {
    let mut by_pair = HashMap::<_, Vec<f32>>::default();
    waits.for_each(|(pair, wait)| by_pair.entry(pair).or_default().push(wait));
    let divide = |mut all: Vec<f32>| {
        let median = median(&mut all);
        let above: i64 = all.iter().map(|wait| wait.total_cmp(&median) as i64).sum();
        if above < 0 { median.next_down() } else { median }
    };
    by_pair.into_iter().map(|(pair, all)| (pair, divide(all))).collect()
}

/// The lower median, or NaN of nothing.
pub(super) fn median(values: &mut [f32]) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return f32::NAN };
    *values.select_nth_unstable_by(last / 2, f32::total_cmp).1
}

/// Computes `n ln n`, from a table for the small counts that most are.
#[derive(Clone, Copy)]
pub(super) struct Information(&'static [f64]);

impl Information {
    pub(super) fn new() -> Self {
        static TABLE: LazyLock<Vec<f64>> =
            LazyLock::new(|| (0..1 << 15).map(|n| Information(&[]).of(n)).collect());
        Self(&TABLE)
    }

    #[inline]
    pub(super) fn of(self, n: u32) -> f64 {
        let computed = || f64::from(n) * f64::from(n.max(1)).ln();
        self.0.get(n as usize).copied().unwrap_or_else(computed)
    }

    /// Twice the log likelihood ratio for some sides, each with its takes and its visits, having
    /// rates of their own.
    pub(super) fn ratio(self, sides: impl Iterator<Item = [u32; 2]>) -> f64 {
        let fit =
            |[taken, visits]: [u32; 2]| self.of(taken) + self.of(visits - taken) - self.of(visits);
        let (apart, all) = sides.fold((0.0, [0, 0]), |(sum, all), side| {
            (sum + fit(side), [all[0] + side[0], all[1] + side[1]])
        });
        2.0 * (apart - fit(all))
    }
}

/// Whether a shuffle's statistic reaches the data's, with ties counted in spite of rounding.
pub(super) fn reaches(shuffled: f64, observed: f64) -> bool {
    shuffled >= observed - 1e-6
}
