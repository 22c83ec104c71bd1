//! Columns that may number the events of each case.

use super::rules::CounterRule;
use crate::data::number::{plain_number, whole_number};

pub(super) struct Counter {
    pub(super) rule: CounterRule,
    /// By event, until one has something other than a small whole number.
    values: Option<Vec<u32>>,
}

/// What a counter's values are like in every case so far.
#[derive(Clone, Copy)]
pub(super) struct Findings {
    /// No two are equal.
    pub(super) is_distinct: bool,
    /// They are also consecutive.
    pub(super) is_unbroken: bool,
}

impl Counter {
    pub(super) fn new(rule: CounterRule) -> Self {
        Self { rule, values: Some(Vec::new()) }
    }

    #[inline]
    pub(super) fn push(&mut self, value: &[u8]) {
        let Some(values) = &mut self.values else { return };
        let as_float = || plain_number(value).filter(|number| number.1 == 0)?.0.try_into().ok();
        match whole_number(value).or_else(as_float).and_then(|number| number.try_into().ok()) {
            Some(number) => values.push(number),
            None => self.values = None,
        }
    }

    pub(super) fn values(&self) -> Option<&[u32]> {
        self.values.as_deref()
    }
}

impl Findings {
    pub(super) const NONE_YET: Self = Self { is_distinct: true, is_unbroken: true };

    /// Takes in the values of one case, and leaves them sorted.
    pub(super) fn add(&mut self, values: &mut [u32]) {
        values.sort_unstable();
        self.is_distinct &= values.windows(2).all(|pair| pair[0] != pair[1]);
        self.is_unbroken &= values.windows(2).all(|pair| pair[1] - pair[0] == 1);
    }
}
