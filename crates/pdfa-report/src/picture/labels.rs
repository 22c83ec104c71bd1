//! Short labels for long names, no two of them alike.

use std::collections::BTreeMap;
use std::ops::Range;

use super::text::visible_name;

/// A longer name keeps this many characters of its head and of its tail, and loses its middle.
const LONGEST_NAME: usize = 40;
const ENDS: [usize; 2] = [25, 14];

/// Names with the same ends also keep the characters before and after each place where they part.
const AROUND: [usize; 2] = [4, 10];

/// Names that are still alike after this many such places are numbered.
const MOST_PLACES: usize = 3;

/// The labels of the names that are too long to show whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels<'a>(BTreeMap<&'a str, String>);

impl<'a> Labels<'a> {
    pub(crate) fn of(names: impl IntoIterator<Item = &'a str>) -> Self {
        let long = names.into_iter().filter(|name| name.chars().nth(LONGEST_NAME).is_some());
        let mut long = Vec::from_iter(long.map(|name| (name, Vec::from_iter(name.chars()))));
        long.sort_unstable();
        long.dedup();
        let mut labels = Self::default();
        labels.add(Vec::from_iter(&long), &[]);
        labels
    }

    /// What a picture shows for `name`.
    pub(crate) fn get(&self, name: &str) -> String {
        visible_name(self.0.get(name).map_or(name, String::as_str))
    }

    /// Each long name and its label.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(&name, label)| (name, label.as_str()))
    }

    /// Labels `names`, which are sorted, by their ends and by what is around `places`.
    fn add(&mut self, names: Vec<&(&'a str, Vec<char>)>, places: &[usize]) {
        let mut groups = BTreeMap::<String, Vec<_>>::new();
        for name in names {
            groups.entry(abridged(&name.1, places)).or_default().push(name);
        }
        for (label, group) in groups {
            match group[..] {
                [only] => drop(self.0.insert(only.0, label)),
                [first, .., last] if places.len() < MOST_PLACES => {
                    let shared = first.1.iter().zip(&last.1).take_while(|(a, b)| a == b).count();
                    self.add(group, &[places, &[shared]].concat());
                }
                _ => self.0.extend(
                    (group.iter().zip(1..))
                        .map(|(name, number)| (name.0, format!("{label} ({number})"))),
                ),
            }
        }
    }
}

fn abridged(name: &[char], places: &[usize]) -> String {
    let [head, tail] = ENDS;
    let around = places.iter().map(|&place| place.saturating_sub(AROUND[0])..place + AROUND[1]);
    let kept: Vec<Range<usize>> = around.chain([0..head, name.len() - tail..name.len()]).collect();
    let is_kept = |index: usize| kept.iter().any(|range| range.contains(&index));
    let shown = name.iter().enumerate().filter_map(|(index, &character)| match is_kept(index) {
        true => Some(character),
        false => is_kept(index - 1).then_some('…'),
    });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_names_get_one_label() {
        let padding = "x".repeat(30);
        let mut names = Vec::from_iter((38..60).map(|length| "a".repeat(length)));
        for bits in 0..64 {
            let parts = Vec::from_iter((0..6).map(|bit| (bits >> bit & 1).to_string()));
            names.push(format!("{padding}{}{padding}", parts.join(&padding)));
        }
        let labels = Labels::of(names.iter().map(String::as_str));
        let shown = BTreeSet::from_iter(names.iter().map(|name| labels.get(name)));
        assert_eq!(shown.len(), names.len());
        assert!(shown.iter().all(|label| label.chars().count() < 100));
    }
}
