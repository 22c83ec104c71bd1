//! Finds the places in a log's messages where the word is a value.
//!
//! Taking a value for a word only splits an event in several, while taking a word for a value hides
//! the difference between events. So a place stays as it is unless the evidence is good.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::words::{
    ANY, Token, introduces_a_name, is_event_key, is_level, is_naming_key, is_outcome, tokens,
};

/// This many words in one place are values, if the words before it or their rarity suggest so.
const SEVERAL: usize = 4;
/// This many are values with no further sign.
const MANY: usize = 24;
/// A word in so few lines is a sign that more are to come.
const RARE: u64 = 2;
/// A message must keep this many words.
const LEAST_CONTEXT: usize = 2;

/// Distinct shapes, each with its number of lines.
type Shapes<'a> = Vec<(Vec<Token<'a>>, u64)>;

/// The patterns, in order.
pub(super) fn mine<'a>(shapes: impl IntoIterator<Item = (&'a str, u64)>) -> Vec<String> {
    let mut shapes: Shapes =
        shapes.into_iter().map(|(shape, lines)| (tokens(shape).collect(), lines)).collect();
    open_keyed_values(&mut shapes);
    loop {
        let mut distinct = BTreeMap::new();
        shapes.into_iter().for_each(|(shape, lines)| *distinct.entry(shape).or_default() += lines);
        shapes = distinct.into_iter().collect();
        if !open_lone_differences(&mut shapes) {
            break;
        }
    }
    let patterns = shapes.iter().filter(|(shape, _)| shape.iter().any(|token| token.word == ANY));
    patterns
        .map(|(shape, _)| shape.iter().flat_map(|token| [token.before, token.word]).collect())
        .collect()
}

/// Opens the place after each key that has several values anywhere in the log. This finds values
/// that only ever change together, such as the two ends of a route.
fn open_keyed_values(shapes: &mut Shapes<'_>) {
    let mut by_key: HashMap<&str, HashMap<&str, u64>> = HashMap::default();
    for (shape, lines) in shapes.iter() {
        for (at, key) in (0..shape.len()).filter_map(|at| Some((at, key_of(shape, at)?))) {
            *by_key.entry(key).or_default().entry(shape[at].word).or_default() += lines;
        }
    }
    by_key.retain(|key, words| {
        words.len() >= SEVERAL && !is_event_key(key) && !are_verbs(words.keys().copied())
    });
    for (shape, _) in shapes {
        for at in 0..shape.len() {
            if key_of(shape, at).is_some_and(|key| by_key.contains_key(key))
                && has_context(shape, at)
            {
                shape[at].word = ANY;
            }
        }
    }
}

/// The key of a value written as `key=value`, `"key":"value"`, `[key: value]` or `for user value`.
fn key_of<'a>(shape: &[Token<'a>], at: usize) -> Option<&'a str> {
    let (key, value) = (shape[at.checked_sub(1)?], shape[at]);
    let is_enclosed =
        shape.get(at + 1).is_some_and(|next| next.before.starts_with([']', ',', ')', '}']));
    let is_keyed = value.before.trim_end_matches(['"', '\'', ' ']).ends_with('=')
        && !value.before.ends_with("= ")
        || value.before == " = "
        || value.before == " " && is_naming_key(key.word) && follows_preposition(shape, at - 1)
        || value.before.starts_with("\":")
        || value.before.starts_with(':') && is_enclosed;
    (is_keyed && key.is_constant() && !value.word.is_empty()).then_some(key.word)
}

/// Opens, where the words there look like values, each place in which alone some shapes differ.
fn open_lone_differences(shapes: &mut Shapes<'_>) -> bool {
    // Each shape with each of its words left out, as the hash of the rest.
    let hash = |at: usize, word: &str| FixedState::default().hash_one((at, word));
    let mut holes = Vec::new();
    for (index, (shape, _)) in shapes.iter().enumerate() {
        let parts = shape.iter().enumerate();
        let parts = parts
            .flat_map(|(at, token)| [hash(2 * at, token.before), hash(2 * at + 1, token.word)]);
        let whole = parts.fold(0, u64::wrapping_add);
        let words = shape.iter().enumerate().filter(|(_, token)| !token.word.is_empty());
        holes.extend(
            words.map(|(at, token)| (whole.wrapping_sub(hash(2 * at + 1, token.word)), at, index)),
        );
    }
    holes.sort_unstable();
    let groups = holes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|group| group.len() > 1);
    let opened: Vec<_> = groups
        .filter(|group| {
            let words: Vec<_> = group
                .iter()
                .map(|&(_, at, index)| (shapes[index].0[at], shapes[index].1))
                .collect();
            are_values(&shapes[group[0].2].0, group[0].1, &words)
        })
        .flatten()
        .collect();
    let mut has_changed = false;
    for &(_, at, index) in opened {
        let shape = &mut shapes[index].0;
        if shape[at].word != ANY && has_context(shape, at) {
            (shape[at].word, has_changed) = (ANY, true);
        }
    }
    has_changed
}

/// Whether `words`, each with its number of lines, are values at the place `at` of `shape`.
fn are_values(shape: &[Token<'_>], at: usize, words: &[(Token<'_>, u64)]) -> bool {
    let constants = || words.iter().filter(|(token, _)| token.is_constant());
    let earlier = at.checked_sub(1).map(|at| shape[at]).filter(Token::is_constant);
    let key = key_of(shape, at);
    if key.is_some_and(is_event_key)
        || are_verbs(constants().map(|(token, _)| token.word))
        || constants().any(|(token, _)| is_level(token.word)) && at <= 1
    {
        return false;
    }
    // The word that begins a message or follows a value is as a rule the one that says what happened,
    // so it takes more words after it to show that it is not.
    let is_attached = key.is_some()
        || earlier.is_some_and(|token| !is_level(token.word) && token.word != "-")
            && shape[at].before.trim_end_matches(['"', '\'', '[', '(']).trim().is_empty();
    let is_followed =
        shape[at + 1..].iter().filter(|token| token.is_constant()).count() >= LEAST_CONTEXT;
    let has_masked = constants().count() < words.len();
    let rare = constants().filter(|(_, lines)| *lines <= RARE).count();
    let is_open =
        words.len() >= SEVERAL && rare >= 3 && 3 * rare >= words.len() || words.len() >= MANY;
    // A message that begins `user login` names nobody, and one that begins `user ada logged` does.
    let is_named = earlier.is_some_and(|token| {
        let is_subject = shape
            .get(at + 1)
            .is_some_and(|next| next.before == " " && are_verbs([next.word].into_iter()));
        introduces_a_name(token.word)
            || is_naming_key(token.word) && (is_subject || follows_preposition(shape, at - 1))
    });
    if is_attached {
        has_masked || is_open || is_named && words.len() >= SEVERAL
    } else {
        is_followed && (is_open || has_masked && words.len() >= SEVERAL)
    }
}

fn follows_preposition(shape: &[Token<'_>], at: usize) -> bool {
    shape[at].before == " " && at.checked_sub(1).is_some_and(|at| introduces_a_name(shape[at].word))
}

fn has_context(shape: &[Token<'_>], at: usize) -> bool {
    let others = shape[..at].iter().chain(&shape[at + 1..]);
    others.filter(|token| token.is_constant() && !is_level(token.word)).count() >= LEAST_CONTEXT
}

/// Whether a third of `words` are participles or outcomes, which tell of events.
fn are_verbs<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let is_verb = |word: &str| {
        let word = word.trim_end_matches(['.', '!']);
        is_outcome(word)
            || word.len() > 4 && ["ed", "ing", "ED", "ING"].iter().any(|end| word.ends_with(end))
    };
    let (verbs, all) =
        words.fold((0, 0), |(verbs, all), word| (verbs + usize::from(is_verb(word)), all + 1));
    verbs > 0 && 3 * verbs >= all
}
