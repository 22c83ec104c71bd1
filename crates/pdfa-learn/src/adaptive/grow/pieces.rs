//! Cuts long sequences into pieces that begin alike.
//!
//! A sequence waits at one candidate at a time, so a few long ones give every candidate a few
//! suffixes however much data there is. After a fixed word, though, the source is usually in the
//! same state, and what follows each use of the word can stand for a sequence of its own.

use crate::adaptive::corpus::{Corpus, STOP, Token};

/// Enough pieces to give candidates ample evidence.
const WANTED: usize = 20_000;

const MAX_WORD: usize = 16;

/// The tokens that are read to choose the word.
const SURVEYED: usize = 1 << 20;

/// The positions at which pieces begin, in order. There are none if sequences are short or many.
pub(super) fn cuts(corpus: &Corpus) -> Vec<u32> {
    if !corpus.has_long_sequences() || corpus.starts().len() > WANTED / 4 {
        return Vec::new();
    }
    let word = landmark(corpus, (corpus.tokens.len() / WANTED).clamp(30, 2000));
    let mut cuts = Vec::new();
    for (start, window) in corpus.tokens.windows(word.len() + 1).enumerate() {
        let is_clear = cuts.last().is_none_or(|&last| start >= last as usize + MAX_WORD);
        if window.iter().zip(&word).all(|(token, wanted)| token == wanted) && is_clear {
            cuts.push((start + word.len()) as u32);
        }
    }
    cuts
}

/// The commonest word, built greedily, that occurs at most about once in `gap` tokens.
fn landmark(corpus: &Corpus, gap: usize) -> Vec<Token> {
    let tokens = &corpus.tokens[..corpus.tokens.len().min(SURVEYED)];
    let mut ends: Vec<u32> = (0..tokens.len() as u32).collect();
    let mut word = Vec::new();
    while word.len() < MAX_WORD && ends.len() * gap > tokens.len() {
        let mut counts = vec![0u32; corpus.token_kinds()];
        ends.retain(|&end| tokens.get(end as usize).is_some_and(|&token| token != STOP));
        ends.iter().for_each(|&end| counts[usize::from(tokens[end as usize])] += 1);
        let commonest = (1..counts.len()).max_by_key(|&token| counts[token]).unwrap_or(1) as Token;
        ends.retain(|&end| tokens[end as usize] == commonest);
        ends.iter_mut().for_each(|end| *end += 1);
        word.push(commonest);
    }
    word
}
