//! Columns that may number the events of each case.

use super::rules::CounterRule;
use crate::data::number::{plain_number, whole_number};

pub(super) struct Counter {
    pub(super) rule: CounterRule,
    /// By event, until one has something other than a whole number.
    values: Option<Vec<u64>>,
}

impl Counter {
    pub(super) fn new(rule: CounterRule) -> Self {
        Self { rule, values: Some(Vec::new()) }
    }

    #[inline]
    pub(super) fn push(&mut self, value: &[u8]) {
        let Some(values) = &mut self.values else { return };
        let as_float = || plain_number(value).filter(|number| number.1 == 0)?.0.try_into().ok();
        match whole_number(value).or_else(as_float) {
            Some(number) => values.push(number),
            None => self.values = None,
        }
    }

    pub(super) fn values(&self) -> Option<&[u64]> {
        self.values.as_deref()
    }
}
