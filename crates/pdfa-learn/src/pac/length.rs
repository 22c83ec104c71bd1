//! Noticing that data refutes a bound on expected lengths.

use pdfa_core::Sample;

/// Data that meets the bound is rejected with a chance of at most one in a million.
const NATS: f64 = 13.9;

/// Suffixes that are too long for the bound that was assumed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "{place}, {sequences} sequences go on for a mean of {mean:.3} symbols, which refutes a length of {length}"
)]
#[non_exhaustive]
pub struct LongSuffixes {
    /// Where they begin, in words.
    pub place: String,
    /// Their number.
    pub sequences: f64,
    /// Their mean length.
    pub mean: f64,
    /// The bound.
    pub length: f64,
}

/// Checks that `data` could come from an automaton in which the expected suffix from every state
/// is at most `length` long. It looks at what follows the start, each power of two of symbols,
/// and the first occurrence of each symbol.
///
/// # Errors
///
/// With the clearest evidence that it could not.
pub fn check_length(data: &Sample, length: f64) -> Result<(), LongSuffixes> {
    let (symbols, depths) = (data.alphabet().len(), usize::BITS as usize);
    let depth = |place: usize| (1usize << (place - symbols)) / 2;
    // For each symbol and then each depth: the sequences that get there, and their total rest.
    let mut totals = vec![[0.0; 2]; symbols + depths];
    let mut last_seen_in = vec![usize::MAX; symbols];
    for (index, (sequence, count)) in data.iter().enumerate() {
        let firsts = (sequence.iter().zip(1..))
            .filter(|(symbol, _)| {
                std::mem::replace(&mut last_seen_in[symbol.index()], index) != index
            })
            .map(|(symbol, read)| (symbol.index(), read));
        let deep = (symbols..symbols + depths).map(|place| (place, depth(place)));
        for (place, read) in firsts.chain(deep.take_while(|&(_, read)| read <= sequence.len())) {
            totals[place][0] += count as f64;
            totals[place][1] += count as f64 * (sequence.len() - read) as f64;
        }
    }
    // No such suffix has a larger moment generating function than the geometric law of that mean.
    let evidence = |[sequences, total]: [f64; 2]| {
        let mean = total / sequences;
        let each =
            mean * (mean / length).ln() - (mean + 1.0) * ((mean + 1.0) / (length + 1.0)).ln();
        if mean > length { sequences * each } else { 0.0 }
    };
    let by_evidence = |a: &usize, b: &usize| evidence(totals[*a]).total_cmp(&evidence(totals[*b]));
    let worst = (0..totals.len()).max_by(by_evidence).expect("there are depths");
    if evidence(totals[worst]) <= NATS + (totals.len() as f64).ln() {
        return Ok(());
    }
    let place = match data.alphabet().names().nth(worst) {
        Some(name) => format!("after their first {name:?}"),
        None if worst == symbols => "from the start".to_owned(),
        None => format!("after {} symbols", depth(worst)),
    };
    let [sequences, total] = totals[worst];
    Err(LongSuffixes { place, sequences, mean: total / sequences, length })
}
