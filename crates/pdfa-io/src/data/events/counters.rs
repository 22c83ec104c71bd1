//! Columns that may number the events of each case.

use super::rules::CounterRule;
use crate::data::number::{plain_number, whole_number};

pub(super) struct Counter {
    pub(super) rule: CounterRule,
    /// By event, until one has something other than such a number. Fractions are kept as millionths.
    values: Option<Vec<u64>>,
}

impl Counter {
    pub(super) fn new(rule: CounterRule) -> Self {
        Self { rule, values: Some(Vec::new()) }
    }

    #[inline]
    pub(super) fn push(&mut self, value: &[u8]) {
        let Some(values) = &mut self.values else { return };
        let scaled = || match (plain_number(value)?, self.rule.has_fractions) {
            ((whole, rest), true) => {
                whole.checked_mul(1_000_000)?.checked_add(i64::from(rest / 1000))
            }
            ((whole, rest), false) => (rest == 0).then_some(whole),
        };
        let whole = whole_number(value).filter(|_| !self.rule.has_fractions);
        match whole.or_else(|| scaled()?.try_into().ok()) {
            Some(number) => values.push(number),
            None => self.values = None,
        }
    }

    pub(super) fn values(&self) -> Option<&[u64]> {
        self.values.as_deref()
    }
}
