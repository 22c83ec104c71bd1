//! Picks the few states worth a close look, by their next-token rows alone.

use multiversion::multiversion;
use smallvec::SmallVec;
use wide::f32x4;

use super::corpus::{STOP, Token};
use super::prior::Prior;

/// The most frequent tokens have a column each, and all the others share one more.
const COLUMNS: usize = 64;

/// The states that are scored together, in vector registers.
const LANES: usize = 16;

type Block = [f32; LANES];

/// Every state's log probabilities, up to a term that depends on the token alone.
pub(super) struct Profiles {
    /// By column, then by state. The shared column is for a token that the state has not seen.
    columns: Vec<Vec<Block>>,
    /// By token without a column: the states that have seen it, sorted, and what that adds.
    sightings: Vec<SmallVec<[(u32, f32); 2]>>,
    /// Zero for a state, and minus infinity for a lane that has none.
    blank: Vec<Block>,
    pseudo_counts: Vec<f32>,
}

/// Working space and result of [`Profiles::shortlist`].
#[derive(Default)]
pub(super) struct Shortlist {
    scores: Vec<Block>,
    /// Columns, and the counts that they are multiplied by.
    terms: Vec<(usize, f32)>,
    /// The best states and their scores, best first.
    pub(super) best: Vec<(f32, u32)>,
}

impl Profiles {
    pub(super) fn new(prior: &Prior) -> Self {
        let tokens = prior.token_kinds();
        Self {
            columns: vec![Vec::new(); tokens.min(COLUMNS)],
            sightings: vec![SmallVec::new(); tokens.saturating_sub(COLUMNS - 1)],
            blank: Vec::new(),
            pseudo_counts: (0..tokens)
                .map(|token| prior.pseudo_count(token as Token) as f32)
                .collect(),
        }
    }

    /// Sets the row of `state`, whose counts can only have grown, given its [`Prior::scales`].
    /// A state never set is never listed.
    pub(super) fn set(
        &mut self,
        state: usize,
        [for_stop, for_symbol]: [f64; 2],
        counts: impl Iterator<Item = (Token, u32)>,
    ) {
        let blocks = self.blank.len().max(state / LANES + 1);
        self.blank.resize(blocks, [f32::NEG_INFINITY; LANES]);
        self.blank.as_flattened_mut()[state] = 0.0;
        let unseen = (for_symbol as f32).ln();
        for column in &mut self.columns {
            column.resize(blocks, [0.0; LANES]);
            column.as_flattened_mut()[state] = unseen;
        }
        self.columns[usize::from(STOP)].as_flattened_mut()[state] = (for_stop as f32).ln();
        counts.for_each(|(token, count)| {
            let token = usize::from(token);
            let lift = (1.0 + count as f32 / self.pseudo_counts[token]).ln();
            let Some(rare) = token.checked_sub(COLUMNS - 1) else {
                return self.columns[token].as_flattened_mut()[state] += lift;
            };
            let sightings = &mut self.sightings[rare];
            match sightings.binary_search_by_key(&(state as u32), |sighting| sighting.0) {
                Ok(position) => sightings[position].1 = lift,
                Err(position) => sightings.insert(position, (state as u32, lift)),
            }
        });
    }

    /// Finds the `size` states under which `counts` are likeliest, with `bonuses` added, leaving out
    /// any that are over `margin` behind the best.
    pub(super) fn shortlist(
        &self,
        counts: &[(Token, u32)],
        bonuses: impl Iterator<Item = (u32, f32)>,
        size: usize,
        margin: f32,
        list: &mut Shortlist,
    ) {
        let Shortlist { scores, terms, best } = list;
        best.clear();
        // Where every token is rare, only the few states that have met one need be looked at.
        if !self.sightings.is_empty()
            && counts.iter().all(|&(token, _)| usize::from(token) >= COLUMNS - 1)
        {
            let (unseen, total) = (
                self.columns[COLUMNS - 1].as_flattened(),
                counts.iter().map(|cell| cell.1 as f32).sum::<f32>(),
            );
            best.extend(bonuses.map(|(state, bonus)| (bonus, state)));
            for &(token, count) in counts {
                let sightings = &self.sightings[usize::from(token) - (COLUMNS - 1)];
                best.extend(sightings.iter().map(|&(state, lift)| (count as f32 * lift, state)));
            }
            best.push((0.0, 0));
            best.sort_by_key(|&(_, state)| state);
            best.dedup_by(|later, first| {
                first.0 += if later.1 == first.1 { later.0 } else { 0.0 };
                later.1 == first.1
            });
            best.iter_mut().for_each(|(score, state)| *score += total * unseen[*state as usize]);
            if best.len() > size {
                best.select_nth_unstable_by(size, by_score);
            }
            best.truncate(size);
            return best.sort_unstable_by(by_score);
        }
        scores.clone_from(&self.blank);
        bonuses.for_each(|(state, bonus)| scores.as_flattened_mut()[state as usize] += bonus);
        terms.clear();
        let mut rare_count = 0;
        for &(token, count) in counts {
            if let Some(rare) = usize::from(token).checked_sub(COLUMNS - 1) {
                let scores = scores.as_flattened_mut();
                self.sightings[rare]
                    .iter()
                    .for_each(|&(state, lift)| scores[state as usize] += count as f32 * lift);
                rare_count += count;
            } else {
                terms.push((token.into(), count as f32));
            }
        }
        terms.extend((rare_count > 0).then_some((COLUMNS - 1, rare_count as f32)));
        rank(scores, &self.columns, terms, size, margin, best);
    }
}

fn by_score(a: &(f32, u32), b: &(f32, u32)) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

/// Adds multiples of some columns to `scores`, and lists the `size` best within `margin`.
#[multiversion(targets("x86_64+avx2"))]
fn rank(
    scores: &mut [Block],
    columns: &[Vec<Block>],
    terms: &[(usize, f32)],
    size: usize,
    margin: f32,
    best: &mut Vec<(f32, u32)>,
) {
    let sums = scores.as_flattened_mut();
    let (pairs, odd) = terms.as_chunks::<2>();
    for &[(first, a), (second, b)] in pairs {
        let log_probs = columns[first].as_flattened().iter().zip(columns[second].as_flattened());
        sums.iter_mut().zip(log_probs).for_each(|(sum, (x, y))| *sum = *sum + a * x + b * y);
    }
    for &(column, count) in odd {
        let log_probs = columns[column].as_flattened();
        sums.iter_mut().zip(log_probs).for_each(|(sum, log_prob)| *sum += count * log_prob);
    }
    let mut peaks = [f32::NEG_INFINITY; LANES];
    for block in &*scores {
        for lane in 0..LANES {
            peaks[lane] = if block[lane] > peaks[lane] { block[lane] } else { peaks[lane] };
        }
    }

    // Each lane's peak is a different state, so a peak that `size` peaks reach is a floor.
    let mut floor = peaks.into_iter().fold(f32::MIN, f32::max) - margin;
    for peak in peaks {
        let reaching = reaching(&peaks, peak).count_ones();
        floor = if reaching as usize >= size { floor.max(peak) } else { floor };
    }
    for (first, block) in (0..).step_by(LANES).zip(&*scores) {
        let mut passing = reaching(block, floor);
        while passing != 0 {
            let lane = passing.trailing_zeros();
            best.push((block[lane as usize], first + lane));
            passing &= passing - 1;
        }
        // Many states can have one row, and then the first of them will do.
        if best.len() > 4 * size {
            floor = best.select_nth_unstable_by(size - 1, by_score).1.0.next_up();
            best.truncate(size);
        }
    }
    best.sort_unstable_by(by_score);
    best.truncate(size);
}

/// A bit for each lane that is at least `floor`.
#[inline(always)]
fn reaching(block: &Block, floor: f32) -> u32 {
    let quarters = block.as_chunks::<4>().0.iter().rev();
    quarters.fold(0, |bits, &lanes| {
        bits << 4 | f32x4::from_array(lanes).simd_ge(f32x4::splat(floor)).to_bitmask()
    })
}
