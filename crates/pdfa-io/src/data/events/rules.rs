//! What a source says of its events before it gives them.

use crate::data::time::TimeFormat;
use crate::remedy::Refusal;

/// How to order the events, and what to refuse if all of them together show a guess to be wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::data) struct Rules {
    /// How many times each event has. Later ones break ties.
    pub(in crate::data) time_count: usize,
    /// That of the first time.
    pub(in crate::data) format: Option<TimeFormat>,
    /// That of the second.
    pub(in crate::data) clock_format: Option<TimeFormat>,
    pub(in crate::data) lacks_year: bool,
    /// Whether the time within a day is in a column that can only be compared.
    pub(in crate::data) is_order_only: bool,
    /// Whether they are rows of a table. Lines of a raw log repeat as a matter of course.
    pub(in crate::data) are_rows: bool,
    /// Semicolons between fields suggest a country where `1.234` is over a thousand.
    pub(in crate::data) points_may_group: bool,
    /// For times that need not be those of the events, if they go against the order of the rows.
    pub(in crate::data) if_reordered: Option<Refusal>,
    /// For a column that need not be the case, if no case has two events.
    pub(in crate::data) if_all_alone: Option<Refusal>,
    pub(in crate::data) counters: Vec<CounterRule>,
}

/// A column of numbers that may number the events of each case.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) struct CounterRule {
    pub(in crate::data) name: String,
    /// Whether the name says that it does, as `step` does.
    pub(in crate::data) is_named_so: bool,
    pub(in crate::data) has_fractions: bool,
    /// The columns of the times whose ties it may settle, as an option names them.
    pub(in crate::data) times: String,
}
