//! What an alarm is about, in words.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::time::Duration;

use pdfa_core::{Alphabet, SlowStep, SymbolId, duration};

/// The oddest thing about a sequence.
///
/// Its methods take the alphabet that the sequence was read with, which names unknown symbols too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of fault it is, and the symbol concerned.
    pub cause: Cause,
    /// Where it shows, from 1. One past the last symbol is the end.
    pub position: usize,
    /// What would have been normal.
    pub expectation: Expectation,
}

/// A kind of fault. Alarms with the same one belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The automaton does not know this symbol.
    UnknownSymbol(SymbolId),
    /// This symbol came where others were expected.
    WrongStep(SymbolId),
    /// The sequence ended after this symbol, or was empty.
    EarlyEnd(Option<SymbolId>),
    /// A loop through this symbol was taken too often in a row.
    LongLoop(SymbolId),
    /// A loop through this symbol was taken too seldom in a row.
    ShortLoop(SymbolId),
    /// This symbol occurred too often.
    TooMany(SymbolId),
    /// This symbol occurred too seldom.
    TooFew(SymbolId),
    /// The sequence had too many symbols.
    TooLong,
    /// The sequence had too few symbols.
    TooShort,
    /// Many steps were each a little unlikely, and most of them had this symbol.
    UnlikelySteps(SymbolId),
    /// The second symbol came far too long after the first.
    SlowStep(SymbolId, SymbolId),
    /// Nothing has followed this symbol for far too long.
    Overdue(SymbolId),
}

/// What would have been normal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expectation {
    /// The likeliest other steps, where `None` is the end.
    Steps(Vec<Option<SymbolId>>),
    /// A number of rounds, occurrences, symbols or unlikely steps.
    Amount {
        /// The sequence's own.
        found: i64,
        /// The nearest normal ones.
        usual: RangeInclusive<i64>,
        /// The counts of other symbols from which `usual` follows.
        given: Vec<(SymbolId, i64)>,
    },
    /// The time between two events.
    Wait {
        /// The sequence's own.
        found: Duration,
        /// The median.
        usual: Duration,
    },
}

const END: &str = "(end)";

impl Finding {
    /// That of a slow step, whose later symbol has this `index` or would have.
    pub(crate) fn slow(index: usize, step: SlowStep) -> Self {
        let [found, usual] = [step.seconds, step.usual]
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        let cause = (step.symbol)
            .map_or(Cause::Overdue(step.after), |symbol| Cause::SlowStep(step.after, symbol));
        Self { cause, position: index + 1, expectation: Expectation::Wait { found, usual } }
    }

    /// What the sequence has: `commit`, `(end)`, `retry 14 times in a row`.
    pub fn found<'a>(&'a self, alphabet: &'a Alphabet) -> impl Display + 'a {
        fmt::from_fn(move |out| match (&self.expectation, self.cause) {
            (Expectation::Amount { found, .. }, _) => {
                self.write_amount(out, alphabet, &(*found..=*found))
            }
            (Expectation::Wait { found, .. }, cause) => {
                let found = duration(found.as_secs_f64());
                match cause {
                    Cause::SlowStep(_, symbol) => {
                        write!(out, "{} after {found}", alphabet.name(symbol))
                    }
                    _ => write!(out, "nothing for {found}"),
                }
            }
            (_, Cause::UnknownSymbol(symbol) | Cause::WrongStep(symbol)) => {
                out.write_str(alphabet.name(symbol))
            }
            _ => out.write_str(END),
        })
    }

    /// What normal sequences have: `ack or wait`, `retry 1 to 4 times in a row`.
    pub fn expected<'a>(&'a self, alphabet: &'a Alphabet) -> impl Display + 'a {
        fmt::from_fn(move |out| match &self.expectation {
            Expectation::Steps(steps) => steps.iter().enumerate().try_for_each(|(index, step)| {
                out.write_str(if index == 0 { "" } else { " or " })?;
                out.write_str(step.map_or(END, |symbol| alphabet.name(symbol)))
            }),
            Expectation::Wait { usual, .. } => {
                let next = match self.cause {
                    Cause::SlowStep(_, symbol) => alphabet.name(symbol),
                    _ => "the next event",
                };
                write!(out, "{next} after about {}", duration(usual.as_secs_f64()))
            }
            Expectation::Amount { usual, given, .. } => {
                self.write_amount(out, alphabet, usual)?;
                given.iter().enumerate().try_for_each(|(index, &(symbol, count))| {
                    let joint = if index == 0 { "given" } else { "and" };
                    write!(out, " {joint} {} {count} {}", alphabet.name(symbol), times(count))
                })
            }
        })
    }

    fn write_amount(
        &self,
        out: &mut fmt::Formatter<'_>,
        alphabet: &Alphabet,
        amount: &RangeInclusive<i64>,
    ) -> fmt::Result {
        let (low, high) = (*amount.start(), *amount.end());
        let number = fmt::from_fn(|out| {
            if low == high { write!(out, "{low}") } else { write!(out, "{low} to {high}") }
        });
        match self.cause {
            Cause::LongLoop(symbol) | Cause::ShortLoop(symbol) => {
                write!(out, "{} {number} {} in a row", alphabet.name(symbol), times(high))
            }
            Cause::TooMany(symbol) | Cause::TooFew(symbol) => {
                write!(out, "{} {number} {}", alphabet.name(symbol), times(high))
            }
            Cause::UnlikelySteps(_) => write!(out, "{number} unlikely steps"),
            _ => write!(out, "length {number}"),
        }
    }
}

impl Cause {
    /// The cause in a few words: `early end after write`, `too many auth_fail`.
    pub fn describe(self, alphabet: &Alphabet) -> impl Display {
        let (words, symbol) = match self {
            Self::UnknownSymbol(symbol) => ("unknown symbol ", Some(symbol)),
            Self::WrongStep(symbol) => ("unexpected ", Some(symbol)),
            Self::EarlyEnd(Some(symbol)) => ("early end after ", Some(symbol)),
            Self::EarlyEnd(None) => ("empty sequence", None),
            Self::LongLoop(symbol) => ("long loop through ", Some(symbol)),
            Self::ShortLoop(symbol) => ("short loop through ", Some(symbol)),
            Self::TooMany(symbol) => ("too many ", Some(symbol)),
            Self::TooFew(symbol) => ("too few ", Some(symbol)),
            Self::UnlikelySteps(symbol) => ("many unlikely steps, most often ", Some(symbol)),
            Self::SlowStep(after, _) => ("slow step from ", Some(after)),
            Self::Overdue(symbol) => ("overdue after ", Some(symbol)),
            Self::TooLong => ("too long", None),
            Self::TooShort => ("too short", None),
        };
        fmt::from_fn(move |out| {
            out.write_str(words)?;
            out.write_str(symbol.map_or("", |symbol| alphabet.name(symbol)))?;
            match self {
                Self::SlowStep(_, symbol) => write!(out, " to {}", alphabet.name(symbol)),
                _ => Ok(()),
            }
        })
    }
}

fn times(count: i64) -> &'static str {
    if count == 1 { "time" } else { "times" }
}
