//! Alarms grouped by cause.

use std::collections::BTreeMap;

use crate::finding::{Cause, Finding};

/// Counts alarms by cause, in memory that follows the causes. Each keeps its first example.
#[derive(Clone, Debug)]
pub struct Groups<Example>(BTreeMap<Cause, Group<Example>>);

/// The alarms that have one cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group<Example> {
    /// How many there were.
    pub alarms: u64,
    /// The finding of the first.
    pub finding: Finding,
    /// What the caller kept of the first.
    pub example: Example,
}

impl<Example> Groups<Example> {
    /// Counts `alarms` more alarms. `example` is called for the first of each cause.
    pub fn add(&mut self, finding: Finding, alarms: u64, example: impl FnOnce() -> Example) {
        let group = self.0.entry(finding.cause).or_insert_with(|| Group {
            alarms: 0,
            finding,
            example: example(),
        });
        group.alarms = group.alarms.saturating_add(alarms);
    }

    /// The groups, largest first.
    pub fn into_sorted(self) -> Vec<Group<Example>> {
        let mut groups: Vec<_> = self.0.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.alarms));
        groups
    }
}

impl<Example> Default for Groups<Example> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}
