//! How a register's value follows from the tokens.

use crate::search::corpus::{STOP, Token};
use crate::search::tuning::REGISTER_TOKENS;

#[derive(Clone, PartialEq)]
pub(super) struct Register {
    /// By token. The last is for all the rarer ones, and stop clears the value.
    actions: [Action; REGISTER_TOKENS + 1],
    /// A value of `limit` becomes `wrapped`: zero to count in a circle, or one less to stay.
    limit: u32,
    wrapped: u32,
}

/// The new value is the old one, masked by `kept`, plus `added`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Action {
    kept: u32,
    added: i32,
}

impl Action {
    const KEEP: Self = Self { kept: u32::MAX, added: 0 };
    pub(super) const RAISE: Self = Self { kept: u32::MAX, added: 1 };
    pub(super) const LOWER: Self = Self { kept: u32::MAX, added: -1 };
    pub(super) const CLEAR: Self = Self { kept: 0, added: 0 };
    pub(super) const ALL: [Self; 4] = [Self::KEEP, Self::RAISE, Self::LOWER, Self::CLEAR];

    #[inline]
    fn on(self, value: u32) -> u32 {
        ((value & self.kept).cast_signed() + self.added).max(0).cast_unsigned()
    }
}

impl Register {
    /// The number of tokens so far.
    pub(super) fn position() -> Self {
        Self::uniform(Action::RAISE)
    }

    /// A register on which only `token` acts.
    pub(super) fn of(token: Token, action: Action) -> Self {
        Self::uniform(Action::KEEP).with(token, action)
    }

    pub(super) fn with(mut self, token: Token, action: Action) -> Self {
        self.actions[usize::from(token)] = action;
        self
    }

    pub(super) fn capped(self, largest: u32) -> Self {
        Self { limit: largest + 1, wrapped: largest, ..self }
    }

    pub(super) fn modulo(self, period: u32) -> Self {
        Self { limit: period, wrapped: 0, ..self }
    }

    #[inline]
    pub(super) fn after(&self, token: Token, value: u32) -> u32 {
        let value = self.action(token).on(value);
        std::hint::select_unpredictable(value >= self.limit, self.wrapped, value)
    }

    /// Appends the value after each of `tokens`.
    pub(super) fn follow(&self, tokens: &[Token], values: &mut Vec<u32>) {
        let mut value = 0;
        // Each value waits for the one before, so even the test of the limit is worth leaving out.
        if self.limit == u32::MAX {
            values.extend(tokens.iter().map(|&token| {
                value = self.action(token).on(value);
                value
            }));
        } else {
            values.extend(tokens.iter().map(|&token| {
                value = self.after(token, value);
                value
            }));
        }
    }

    pub(super) fn keeps_value(&self, token: Token) -> bool {
        self.action(token).kept != 0
    }

    #[inline]
    fn action(&self, token: Token) -> Action {
        self.actions[usize::from(token).min(REGISTER_TOKENS)]
    }

    fn uniform(action: Action) -> Self {
        Self { actions: [action; _], limit: u32::MAX, wrapped: 0 }.with(STOP, Action::CLEAR)
    }
}
