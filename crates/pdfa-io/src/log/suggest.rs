//! Proposes case patterns from the ids that recur in a log.

use std::collections::{BTreeMap, BTreeSet};

use super::case_pattern::CasePattern;
use super::parser::{Line, Parser};
use super::stamp;
use super::words::{is_event_key, is_naming_key, tokens};

/// The most patterns that are tried on the lines, and the most that are proposed.
const MOST_TRIED: usize = 24;
const MOST_PROPOSED: usize = 3;
/// A pattern must match this share of the events.
const LEAST_COVERAGE: f64 = 0.2;
/// Shorter values are counts or codes, unless a key says otherwise.
const SHORTEST_BARE_ID: usize = 6;

/// A case pattern, with what it gave when it was tried.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// The regular expression.
    pub pattern: String,
    /// The share of the events that it matched.
    pub coverage: f64,
    /// The number of cases among them.
    pub cases: usize,
    /// The first id.
    pub example: String,
}

/// The likeliest case patterns for the log that begins with `head`, best first.
pub fn suggest_case_patterns(head: &str) -> Vec<Suggestion> {
    let mut counts = BTreeMap::<String, usize>::new();
    for line in head.lines() {
        candidates(line).into_iter().for_each(|pattern| *counts.entry(pattern).or_default() += 1);
    }
    let mut patterns: Vec<_> = counts.into_iter().collect();
    patterns.sort_by_key(|(_, lines)| std::cmp::Reverse(*lines));
    let tried =
        patterns.into_iter().take(MOST_TRIED).filter_map(|(pattern, _)| try_on(head, pattern));
    let mut tried: Vec<_> = tried.collect();
    // Of two that find the same ids, the one that names their key reads better.
    let is_bare = |found: &Suggestion| !found.pattern.contains('(');
    tried.sort_by(|a, b| b.0.total_cmp(&a.0).then(is_bare(&a.1).cmp(&is_bare(&b.1))));
    let mut examples = BTreeSet::new();
    let distinct = tried
        .into_iter()
        .map(|(_, found)| found)
        .filter(|found| examples.insert(found.example.clone()));
    distinct.take(MOST_PROPOSED).collect()
}

/// Patterns for the values of a line: by the key before each, by its own prefix, and by its form.
fn candidates(line: &str) -> BTreeSet<String> {
    let (mut patterns, mut key) = (BTreeSet::new(), "");
    for token in tokens(line).take(200) {
        let (word, has_digit) =
            (token.word, |text: &str| text.contains(|letter: char| letter.is_ascii_digit()));
        let is_assigned = token.before.contains('=') || token.before.starts_with("\":");
        let is_keyed = token.before.len() <= 4 && (token.before != " " || is_naming_key(key));
        if is_keyed
            && !is_event_key(key)
            && stamp::find(word).is_none()
            && !key.to_ascii_lowercase().contains("time")
            && key != "ts"
            && key.starts_with(char::is_alphabetic)
            && !has_digit(key)
            && (has_digit(word) || is_assigned)
        {
            let lead = regex::escape(&[key, token.before].concat()).replace("\\-", "-");
            let id = if is_assigned { r"[\w.@-]*\w" } else { r"[\w-]*\d[\w-]*" };
            // A quote of this kind could not be pasted into a shell between such quotes.
            patterns.insert(format!(r"\b{}({id})", lead.replace('\'', ".")));
        }
        let prefix =
            word.find(['_', '-']).map(|end| &word[..=end]).filter(|prefix| prefix.len() > 1);
        let is_name =
            |prefix: &&str| prefix.bytes().rev().skip(1).all(|byte| byte.is_ascii_alphabetic());
        let hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
        if has_digit(word) && word.len() == 36 && word.split('-').all(hex) {
            patterns.insert(r"\b[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}".to_owned());
        } else if let Some(prefix) = prefix.filter(is_name).filter(|_| has_digit(word)) {
            patterns.insert(format!(r"\b{prefix}[\w-]+"));
        } else if has_digit(word)
            && word.len() >= SHORTEST_BARE_ID
            && hex(word)
            && word.parse::<u64>().is_err()
        {
            patterns.insert(format!(r"\b[0-9a-fA-F]{{{}}}\b", word.len()));
        } else if has_digit(word)
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && token.before.ends_with('[')
        {
            patterns.insert(r"\[([A-Za-z]*\d\w*)\]".to_owned());
        } else if word.split('.').count() == 4 && word.parse::<std::net::Ipv4Addr>().is_ok() {
            patterns.insert(r"\b\d+\.\d+\.\d+\.\d+\b".to_owned());
        }
        key = word;
    }
    patterns
}

/// How well `pattern` cuts `head` into cases. Cases begin alike, and an id comes back with another
/// kind of event and then is gone for good, which a thread's or a host's name is not.
fn try_on(head: &str, pattern: String) -> Option<(f64, Suggestion)> {
    let mut parser = Parser::new(Some(CasePattern::new(&pattern).ok()?));
    // For each id: its first shape, whether another followed, and the numbers of its first and last events.
    let mut cases = BTreeMap::<String, (String, bool, usize, usize)>::new();
    let (mut events, mut matched, mut example) = (0, 0, None);
    for line in head.lines() {
        let Line::Event(event) = parser.parse(line) else { continue };
        events += 1;
        let Some(id) = event.case else { continue };
        matched += 1;
        example.get_or_insert_with(|| id.to_owned());
        let case = cases
            .entry(id.to_owned())
            .or_insert_with(|| (event.shape.to_owned(), false, events, events));
        (case.1, case.3) = (case.1 || case.0 != event.shape, events);
    }
    let (coverage, count) = (matched as f64 / events as f64, cases.len() as f64);
    let varied = cases.values().filter(|case| case.1).count() as f64 / count;
    let span =
        cases.values().map(|case| case.3 - case.2).sum::<usize>() as f64 / count / events as f64;
    let size = matched as f64 / count;
    let mut beginnings = BTreeMap::<&str, f64>::new();
    cases.values().for_each(|case| *beginnings.entry(&case.0).or_default() += 1.0 / count);
    let alike = beginnings.into_values().fold(0.0, f64::max);
    let merit = alike.sqrt()
        * coverage
        * varied.sqrt()
        * (1.0 - span)
        * (1.0 - 1.0 / count)
        * (1.0 - 0.5 / size);
    let found = Suggestion { pattern, coverage, cases: cases.len(), example: example? };
    (coverage >= LEAST_COVERAGE && cases.len() > 2 && merit > 0.0).then_some((merit, found))
}
