//! Two things in a case that go together in some cases of a log, and not in others.
//!
//! If `card` leads to `ship` in one group and to `hold` in the other, and `invoice` the other way
//! round, then in all cases together nothing depends on the first step. Their model has one state
//! after it, where the groups agree. So such links are sought apart from the model.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use pdfa_core::{Cancelled, SymbolId};

use super::steps::{Cell, Information};
use super::study::Study;

/// The share of the false-alarm rate at which a link is taken up.
const RATE_SHARE: f64 = 0.05;
const MOST_LINKS: usize = 4;
/// The most single symbols that are tried, and the most pairs.
const MOST_TRAITS: usize = 64;
/// About the most cases that are looked at.
const SURVEYED: usize = 1 << 15;
/// A log is searched for intervals that are made of so many blocks.
const BLOCKS: usize = 16;

/// A symbol, right after another if one is given, anywhere in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Trait(pub(super) Option<SymbolId>, pub(super) SymbolId);

/// Whether a case has `then` depends on whether it has `given`, which tends to come earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link {
    pub(super) given: Trait,
    pub(super) then: Trait,
}

impl Trait {
    fn all_in(case: &[SymbolId]) -> impl Iterator<Item = Self> {
        let pairs = case.windows(2).map(|pair| Self(Some(pair[0]), pair[1]));
        case.iter().map(|&symbol| Self(None, symbol)).chain(pairs)
    }

    pub(super) fn position_in(self, case: &[SymbolId]) -> Option<usize> {
        (0..case.len()).find(|&at| {
            case[at] == self.1 && self.0.is_none_or(|before| case[..at].last() == Some(&before))
        })
    }

    pub(super) fn is_in(self, case: &[SymbolId]) -> bool {
        self.position_in(case).is_some()
    }
}

impl Link {
    /// Those that differ between `groups`.
    pub(super) fn between(study: &Study, groups: &[Range<usize>]) -> Result<Vec<Self>, Cancelled> {
        find(study, groups, &Vec::from_iter((0..groups.len()).map(|group| group..group + 1)))
    }

    /// Those that differ between some interval of the log and the rest of it.
    pub(super) fn over_time(study: &Study) -> Result<Vec<Self>, Cancelled> {
        let edge = |block: usize| block * study.log.len() / BLOCKS;
        let blocks = Vec::from_iter((0..BLOCKS).map(|block| edge(block)..edge(block + 1)));
        let intervals = (1..BLOCKS).flat_map(|end| (0..end).map(move |start| start..end));
        find(study, &blocks, &Vec::from_iter(intervals))
    }
}

/// The cell that `case` falls in for each of `links`.
pub(super) fn link_cells(links: &[Link], case: &[SymbolId]) -> impl Iterator<Item = Cell> {
    let cell = |(index, link): (usize, &Link)| {
        Cell::Link(index as u8, link.given.is_in(case), link.then.is_in(case))
    };
    links.iter().enumerate().map(cell)
}

/// The links that differ between one of `intervals` of the `blocks` and the other blocks, by far
/// more than their two traits do alone.
fn find(
    study: &Study,
    blocks: &[Range<usize>],
    intervals: &[Range<usize>],
) -> Result<Vec<Link>, Cancelled> {
    let survey = |block: &Range<usize>| {
        let cases = block.clone().step_by(block.len().div_ceil(SURVEYED / blocks.len()).max(1));
        Vec::from_iter(cases.map(|case| study.log.case(case)))
    };
    let blocks = Vec::from_iter(blocks.iter().map(survey));
    let traits = traits(&blocks);
    let sizes = running(blocks.iter().map(|block| block.len() as u32));
    // How many cases have both of two traits, before each block.
    let shared = |a: &Holders, b: &Holders| {
        let both = |(a, b): (&Vec<u64>, &Vec<u64>)| -> u32 {
            a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
        };
        running(a.iter().zip(b).map(both))
    };
    let alone = Vec::from_iter(traits.iter().map(|own| shared(&own.1, &own.1)));
    let (whole, information) = (0..blocks.len(), Information::new());
    let mut found = Vec::new();
    for second in 0..traits.len() {
        study.cancel.check()?;
        for first in 0..second {
            let both = shared(&traits[first].1, &traits[second].1);
            let counts = |blocks: &Range<usize>| {
                [&sizes, &alone[first], &alone[second], &both]
                    .map(|before| before[blocks.end] - before[blocks.start])
            };
            let all = counts(&whole);
            let pooled = fits(all, information);
            let evidence = |interval| {
                let inside = counts(interval);
                let outside = std::array::from_fn(|at| all[at] - inside[at]);
                let [inside, outside] = [inside, outside].map(|side| fits(side, information));
                let [together, apart] = [0, 1].map(|at| inside[at] + outside[at] - pooled[at]);
                if together > 2.0 * apart { together - apart } else { 0.0 }
            };
            found.push((intervals.iter().map(evidence).fold(0.0, f64::max), [first, second]));
        }
    }
    // The evidence is at most half a chi-squared variable with two degrees of freedom.
    let needed = ((found.len() * intervals.len()) as f64 / (RATE_SHARE * study.false_alarm)).ln();
    found.retain(|own| own.0 > needed);
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut is_used = vec![false; traits.len()];
    found.retain(|(_, pair)| {
        let is_new = pair.iter().all(|&own| !is_used[own]);
        pair.iter().for_each(|&own| is_used[own] |= is_new);
        is_new
    });
    let link = |(_, pair): (f64, [usize; 2])| {
        let [a, b] = pair.map(|own| traits[own].0);
        let order =
            |case: &&[SymbolId]| Some(a.position_in(case)?.cmp(&b.position_in(case)?) as i64);
        let is_later = blocks.iter().flatten().filter_map(order).sum::<i64>() > 0;
        if is_later { Link { given: b, then: a } } else { Link { given: a, then: b } }
    };
    Ok(found.into_iter().take(MOST_LINKS).map(link).collect())
}

/// By block, a bit for each case.
type Holders = Vec<Vec<u64>>;

/// The traits that divide the cases most evenly, each in a way of its own, with the cases that have them.
fn traits(blocks: &[Vec<&[SymbolId]>]) -> Vec<(Trait, Holders)> {
    // By trait: its cases, and the number of the latest.
    let (mut counts, mut cases) = (HashMap::<Trait, [usize; 2]>::default(), 0);
    for case in blocks.iter().flatten() {
        cases += 1;
        for own in Trait::all_in(case) {
            let [count, latest] = counts.entry(own).or_default();
            *count += usize::from(std::mem::replace(latest, cases) != cases);
        }
    }
    let mut even = Vec::from_iter(counts.into_iter().map(|(own, [n, _])| (n.min(cases - n), own)));
    even.sort_unstable_by_key(|&(fewer, own)| (Reverse(fewer), own));
    let of_kind = |is_pair| {
        let kind = even.iter().filter(move |own| own.0 > 1 && own.1.0.is_some() == is_pair);
        kind.take(MOST_TRAITS).map(|own| own.1)
    };
    let nobody = Vec::from_iter(blocks.iter().map(|block| vec![0; block.len().div_ceil(64)]));
    let mut traits =
        Vec::from_iter(of_kind(false).chain(of_kind(true)).map(|own| (own, nobody.clone())));
    let indices: HashMap<_, _> = traits.iter().map(|own| own.0).zip(0..).collect();
    for (block, cases) in blocks.iter().enumerate() {
        for (number, case) in cases.iter().enumerate() {
            for &index in Trait::all_in(case).filter_map(|own| indices.get(&own)) {
                let (_, holders): &mut (_, Holders) = &mut traits[index as usize];
                holders[block][number / 64] |= 1 << (number % 64);
            }
        }
    }
    // A trait divides the cases as its absence does.
    let mut known = HashSet::default();
    traits.retain(|(_, holders)| {
        let bits = holders.iter().zip(blocks).flat_map(|(words, block)| {
            (0..block.len()).map(|number| words[number / 64] >> (number % 64) & 1 == 1)
        });
        let first = bits.clone().next();
        known.insert(Vec::from_iter(bits.map(|bit| Some(bit) == first)))
    });
    traits
}

/// The log likelihood of some cases by two traits together, and by each apart.
#[inline]
fn fits([cases, first, second, both]: [u32; 4], information: Information) -> [f64; 2] {
    let fit = |parts: [u32; 4]| parts.map(|n| information.of(n)).iter().sum::<f64>();
    [
        fit([both, first - both, second - both, cases + both - first - second])
            - information.of(cases),
        fit([first, cases - first, second, cases - second]) - 2.0 * information.of(cases),
    ]
}

/// The sum before each of `counts`, and of them all.
fn running(counts: impl Iterator<Item = u32>) -> Vec<u32> {
    let sums = counts.scan(0, |sum, count| {
        *sum += count;
        Some(*sum)
    });
    [0].into_iter().chain(sums).collect()
}
