//! The slow ends of a log's waits, and how slow the slowest step of each case is.

use pdfa_core::{Slowness, SymbolId, Tail, usual_waits};

use super::waits::{Step, Waits};

/// The least scale of a tail, so that a step which always took the same time may take a little more.
const LEAST_SCALE: f64 = 0.05;
/// A tail of so many waits or fewer borrows one from the log as a whole, and a longer one less.
const FEW_WAITS: f64 = 3.0;
/// Times since 1970 are not held more finely than this.
const LEAST_TICK: f64 = 1e-6;
/// The decay past the slowest case is measured on so many of the slowest.
const SLOWEST_CASES: usize = 10;
/// The decays by which the slowest case may lead the next. By chance, 1 in 20 leads by more.
const MOST_LEAD: f64 = 3.0;

/// The tails of the waits in a log that may hold faults, with no ranks. Each case has its symbols
/// and their times. Slow steps do not hide each other until they are half of a tail.
pub fn robust_slowness<'a>(cases: impl Iterator<Item = (&'a [SymbolId], &'a [f64])>) -> Slowness {
    let waits = Waits::of(cases.map(|(symbols, times)| (symbols, times, 1.0)));
    tails(&waits, |tail, slowest, tick| {
        let median = tail.excess(slowest[slowest.len() / 2].seconds, tick);
        tail.scale = (median / std::f64::consts::LN_2).max(LEAST_SCALE);
    })
}

/// The slowness of normal cases, of which `timed` have times among so many `cases`.
pub(super) fn slowness(waits: &Waits, cases: usize, timed: usize) -> Slowness {
    let (mut slowest, mut sums) = (Vec::new(), Vec::new());
    let mut slowness = tails(waits, |tail, steps, tick| {
        sums.push(steps.iter().map(|step| tail.excess(step.seconds, tick)).sum::<f64>());
        slowest.push(steps.to_vec());
    });
    let (tick, mut surprises) = (slowness.tick, vec![0.0; cases]);
    let pooled =
        sums.iter().sum::<f64>() / slowness.tails.iter().map(|tail| tail.count).sum::<f64>();
    // A few waits that happen to be alike do not show that a step is steadier than the others.
    let scale_of = |sum: f64, count: f64| {
        let borrowed = FEW_WAITS / count.max(FEW_WAITS);
        ((sum + borrowed * pooled) / (count + borrowed)).max(LEAST_SCALE)
    };
    for ((tail, steps), sum) in slowness.tails.iter_mut().zip(slowest).zip(sums) {
        tail.scale = scale_of(sum, tail.count);
        // Each wait is judged by the others, as a new one is by a tail that lacks it.
        for step in steps {
            let scale = scale_of(sum - tail.excess(step.seconds, tick), tail.count - 1.0);
            let others = Tail { count: (tail.count - 1.0).max(1.0), scale, ..*tail };
            let own = &mut surprises[step.case as usize];
            *own = others.surprise(step.seconds, tick).max(*own);
        }
    }
    surprises.retain(|&surprise| surprise > 0.0);
    surprises.sort_unstable_by(|a, b| b.total_cmp(a));
    // One case does not set the bar: it may be a fault, and all below it would then pass.
    if let [slowest, others @ ..] = &mut surprises[..] {
        *slowest = slowest.min(others.first().unwrap_or(&0.0) + MOST_LEAD * decay(others));
    }
    let at_rank = |rank: usize| surprises.get(rank - 1).copied().unwrap_or(0.0);
    // A case that passes the surprise of rank r has at most r - 1 above it.
    let ranks = std::iter::successors(Some(1), |rank| Some(rank + 1 + rank / 8))
        .take_while(|&rank| rank <= surprises.len() + 1)
        .map(|rank| (at_rank(rank), rank as f64 / (timed + 1) as f64));
    Slowness { ranks: ranks.collect(), decay: decay(&surprises), ..slowness }
}

/// The mean excess of the highest of some `falling` surprises over the next.
fn decay(falling: &[f64]) -> f64 {
    let next = falling.get(SLOWEST_CASES).unwrap_or(&0.0);
    let excess: f64 = falling.iter().take(SLOWEST_CASES).map(|own| own - next).sum();
    (excess / SLOWEST_CASES as f64).max(1.0)
}

/// The tail of each pair of symbols, and of all waits after each symbol. `set_scale` gets each with
/// its waits, rising, and the clock's tick.
fn tails(waits: &Waits, mut set_scale: impl FnMut(&mut Tail, &[Step], f64)) -> Slowness {
    let positive = waits.steps.iter().map(|step| step.seconds).filter(|&seconds| seconds > 0.0);
    let Some(tick) = positive.min_by(f64::total_cmp).map(|tick| tick.max(LEAST_TICK)) else {
        return Slowness::default();
    };
    let (mut tails, mut pooled) = (Vec::new(), Vec::new());
    let mut add = |after, symbol, rising: &[Step]| {
        // A longer tail is measured better, and a shorter one assumes less.
        let count = (2 * rising.len().isqrt()).min(rising.len() / 2);
        let (usual, slowest) = rising.split_at(rising.len() - count);
        let Some(last_usual) = usual.last().filter(|_| count > 0) else { return };
        let longest = rising[usual_waits(rising, |step| step.seconds) - 1];
        let mut tail = Tail {
            after,
            symbol,
            median: rising[(rising.len() - 1) / 2].seconds,
            from: last_usual.seconds,
            longest: longest.seconds,
            share: (count + 1) as f64 / (rising.len() + 1) as f64,
            count: count as f64,
            scale: LEAST_SCALE,
        };
        set_scale(&mut tail, slowest, tick);
        tails.push(tail);
    };
    for pairs in waits.pairs.chunk_by(|a, b| a.after == b.after) {
        waits.steps[pairs[0].steps.start..pairs[pairs.len() - 1].steps.end].clone_into(&mut pooled);
        // This sort merges the pairs, which are each in order.
        pooled.sort_by_key(|step| step.seconds.to_bits());
        add(pairs[0].after, None, &pooled);
        for pair in pairs.iter().filter(|_| pairs.len() > 1) {
            add(pair.after, Some(pair.symbol), &waits.steps[pair.steps.clone()]);
        }
    }
    Slowness { tails, tick, ..Slowness::default() }
}
