//! Cuts long sequences into pieces that begin alike.
//!
//! A sequence waits at one candidate at a time, so a few long ones give every candidate a few
//! suffixes however much data there is. After a fixed word, though, the source is usually in the
//! same state, and what follows each use of the word can stand for a sequence of its own.

use crate::search::corpus::{Corpus, STOP, Token};

/// Enough pieces to give candidates ample evidence.
const WANTED: usize = 20_000;

/// A word has to be this rare to say much about the state.
const SHORTEST: usize = 30;

/// The positions at which pieces begin, in order. There are none unless they outnumber the
/// sequences, since they would add little.
pub(in crate::search) fn cuts(corpus: &Corpus) -> Vec<u32> {
    if corpus.tokens.len() < SHORTEST * corpus.starts().len() {
        return Vec::new();
    }
    let word = landmark(corpus, (corpus.tokens.len() / WANTED).clamp(SHORTEST, 2000));
    let mut cuts = Vec::new();
    for (start, window) in corpus.tokens.windows(word.len() + 1).enumerate() {
        let is_clear = cuts.last().is_none_or(|&last| start >= last as usize + SHORTEST / 2);
        if window.iter().zip(&word).all(|(token, wanted)| token == wanted) && is_clear {
            cuts.push((start + word.len()) as u32);
        }
    }
    if cuts.len() <= corpus.starts().len() {
        cuts.clear()
    }
    cuts
}

/// The commonest word, built greedily, that occurs at most about once in `gap` tokens.
fn landmark(corpus: &Corpus, gap: usize) -> Vec<Token> {
    let tokens = &corpus.tokens[..corpus.tokens.len().min(WANTED * SHORTEST)];
    let mut ends: Vec<u32> = (0..tokens.len() as u32).collect();
    let mut word = Vec::new();
    while word.len() < SHORTEST / 2 && ends.len() * gap > tokens.len() {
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
