//! Putting finished sessions back in the order in which they began.

use std::collections::VecDeque;

use pdfa_core::SymbolId;

/// Sessions stop waiting for an earlier one once there are so many, if few of them are still open.
const PATIENCE: usize = 1000;
/// Few is one in so many.
const FEW: usize = 20;
/// The most sessions that are held.
const MOST_HELD: usize = 1 << 18;

/// Holds each finished session until those that began before it are over.
///
/// The first sessions to end are the short ones, so in that order a stream seems to have changed.
#[derive(Debug, Default)]
pub struct StartOrder {
    /// The number of the first of `slots`.
    first: u64,
    slots: VecDeque<Slot>,
    open: usize,
}

#[derive(Debug)]
enum Slot {
    Open,
    Over(Option<Box<[SymbolId]>>),
}

impl StartOrder {
    /// Takes the session with this [number](super::Report::number), with no `symbols` if it is to be
    /// passed over, and gives `next` each session whose turn has come.
    #[inline]
    pub fn push(
        &mut self,
        number: u64,
        symbols: Option<&[SymbolId]>,
        mut next: impl FnMut(&[SymbolId]),
    ) {
        if number < self.first || number == self.first && self.slots.is_empty() {
            self.first = self.first.max(number + 1);
            return symbols.into_iter().for_each(next);
        }
        let index = (number - self.first) as usize;
        while self.slots.len() <= index {
            self.slots.push_back(Slot::Open);
            self.open += 1;
        }
        let earlier = std::mem::replace(&mut self.slots[index], Slot::Over(symbols.map(Box::from)));
        self.open -= usize::from(matches!(earlier, Slot::Open));
        self.release(PATIENCE, &mut next);
    }

    /// Gives `next` the sessions that are held, unless too many among them never ended.
    pub fn finish(&mut self, mut next: impl FnMut(&[SymbolId])) {
        self.release(0, &mut next);
    }

    fn release(&mut self, patience: usize, next: &mut impl FnMut(&[SymbolId])) {
        while let Some(slot) = self.slots.front() {
            let held = self.slots.len();
            match slot {
                Slot::Over(symbols) => symbols.iter().for_each(|symbols| next(symbols)),
                Slot::Open if held > patience.max(FEW * self.open).min(MOST_HELD) => self.open -= 1,
                Slot::Open => return,
            }
            self.slots.pop_front();
            self.first += 1;
        }
    }
}
