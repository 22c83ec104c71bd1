//! Roles to propose for columns whose names do not give them.

use super::context::Context;
use super::lists::{are_sequences, list_style};
use super::values::Values;
use crate::data::number::serial_number;
use crate::data::time::{Kind, kind_of};
use crate::error::Error;

/// Words for whom or what several cases may belong to.
pub(super) const OWNERS: &str = "user username userid customer visitor client device account host ip \
    member patient player student subject participant machine person agent";

/// `error`, with the likeliest ways to read the table. The column `rejected` is no case or symbol.
pub(super) fn with_proposals(
    mut error: Error,
    values: &Values<'_>,
    rejected: Option<usize>,
    context: Context<'_>,
) -> Error {
    let given = &context.given.columns;
    // A first line with a date in it is data, and an error with a remedy has another cause.
    let is_time =
        |column| kind_of(values.name(column).as_bytes()).is_some_and(|kind| kind != Kind::Number);
    if values.columns().any(is_time) || !error.remedies().is_empty() || given.sequence.is_some() {
        return error;
    }
    let free = || {
        values
            .columns()
            .filter(|&column| Some(column) != rejected && values.cells(column).next().is_some())
    };
    let is_dated = |column| values.holds(column, &[Kind::Date, Kind::DateAndClock, Kind::Clock]);
    let is_text = |column| !is_dated(column) && !values.holds(column, &[Kind::Number]);
    let is_id =
        |column| values.has_word(column, "id key no nr number") || values.has_word(column, OWNERS);

    let lists = free().find(|&column| list_style(values.cells(column)).is_some());
    let wordy =
        || free().rfind(|&column| is_text(column) && are_sequences(values.cells(column), context));
    let first_is_key = values.is_key(&[0]);
    let sequence = match (lists, numbered_run(values)) {
        (Some(column), _) => Some((values.name(column).to_owned(), column)),
        (None, Some((first, last))) => {
            Some((format!("{}..{}", values.name(first), values.name(last)), first))
        }
        (None, None) => wordy()
            .filter(|&column| first_is_key || column == 0)
            .map(|column| (values.name(column).to_owned(), column)),
    };
    if let Some((sequence, column)) =
        sequence.filter(|_| given.case.is_empty() && given.symbol.is_empty())
    {
        let mut settings = vec![("sequence", sequence.as_str())];
        settings.extend((first_is_key && column > 0).then(|| ("id", values.name(0))));
        return error.advise("if a row is a sequence", &settings);
    }

    let (case, symbol) = values.header.known_event_columns(context);
    let repeats =
        |&column: &usize| Some(column) != symbol && !is_dated(column) && !values.is_key(&[column]);
    let new_case = free().filter(repeats).min_by_key(|&column| !is_id(column));
    let Some(own_case) =
        case.filter(|&case| Some(case) != rejected || !values.is_key(&[case])).or(new_case)
    else {
        return error;
    };
    let new_symbol = free().filter(|&column| column != own_case && !is_dated(column));
    let Some(own_symbol) =
        symbol.or(new_symbol.min_by_key(|&column| (!is_text(column), is_id(column))))
    else {
        return error;
    };
    let roles = [("case", own_case, case), ("symbol", own_symbol, symbol)].into_iter();
    let settings: Vec<_> = roles
        .filter(|role| Some(role.1) != role.2)
        .map(|role| (role.0, values.name(role.1)))
        .collect();
    if !settings.is_empty() {
        error = error.advise("if a row is an event", &settings);
    }
    error
}

/// The first and last of the columns called like `step1`, `step2` and so on.
fn numbered_run(values: &Values<'_>) -> Option<(usize, usize)> {
    let stem = |column| values.name(column).trim_end_matches(|last: char| last.is_ascii_digit());
    let number = |column| serial_number(&values.name(column).as_bytes()[stem(column).len()..]);
    let follows = |&next: &usize| {
        stem(next) == stem(next - 1)
            && number(next - 1).is_some_and(|own| own.checked_add(1) == number(next))
    };
    let second = values.columns().skip(1).find(follows)?;
    Some((second - 1, values.columns().skip(second).take_while(follows).last()?))
}
