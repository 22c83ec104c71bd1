//! Tables with an event a row.

use super::header::EventRoles;
use super::time_columns::TimeColumns;
use super::{TOTAL_ROW, Table};
use crate::Error;
use crate::data::events::{EventLog, Place, SKIPPED_EVENT, incomplete, is_missing_time, join};
use crate::data::{Notes, Symbols};
use crate::error::{Result, quote};

/// Adds every row to `log`, and returns a description of the table.
pub(in crate::data) fn read_events(
    mut table: Table,
    file: usize,
    roles: EventRoles,
    skips_incomplete: bool,
    log: &mut EventLog,
    symbols: &mut Symbols,
    notes: &mut Notes,
) -> Result<String> {
    let EventRoles { case, symbol, time, is_case_doubtful } = roles;
    let times = TimeColumns::find(&mut table, time, &[&case[..], &symbol].concat())?;
    times.announce(&table, log)?;
    let time = times.all();
    log.doubts().points |= table.separator == b';';
    let twins = twins(&table, [&case, &symbol, &time]);
    let (events_before, cases_before) = (log.event_count(), log.case_count());
    let mut symbol_name = Vec::new();
    while table.advance(notes)? {
        let Table { row, header, line, .. } = &table;
        let is_empty = |column: &&usize| row.get(**column).is_empty();
        let missing = (case.iter().find(is_empty))
            .or(symbol.first().filter(|_| symbol.iter().all(|column| is_empty(&column))))
            .or_else(|| time.iter().find(|&&column| is_missing_time(row.get(column))));
        match missing {
            Some(column) if !time.contains(column) && is_total(&table, [&case, &symbol]) => {
                notes.add(TOTAL_ROW, 1);
                continue;
            }
            Some(_) if skips_incomplete => {
                notes.add(SKIPPED_EVENT, 1);
                continue;
            }
            Some(&column) => return Err(incomplete("row", &header.names[column]).at(*line)),
            None => {}
        }
        if let Some(&(column, _)) = twins.iter().find(|twins| row.get(twins.0) != row.get(twins.1))
        {
            let name = quote(&header.names[column]);
            let message = format!("the two columns called {name} differ; rename one of them");
            return Err(Error::invalid(message).at(*line));
        }
        let mut add = || {
            let case = case.iter().map(|&column| row.get(column));
            let name = join(symbol.iter().map(|&column| row.get(column)), &mut symbol_name);
            let times = time.iter().map(|&column| row.get(column));
            log.push(case, symbols.id_of_bytes(name)?, Place { file, line: *line }, times)
        };
        add().map_err(|error| error.at(*line))?;
    }
    let events = log.event_count() - events_before;
    if is_case_doubtful && events > 1 && log.case_count() - cases_before == events {
        return Err(Error::invalid(format!(
            "the column {} differs in every row, so it numbers events; name the column of cases \
             with --case, or pass --case none --window N",
            table.header.show(&case)
        )));
    }
    let role = |role: &str, columns: &[usize], otherwise: &str| match columns {
        [] => otherwise.to_owned(),
        _ => format!("{role} {}", table.header.show(columns)),
    };
    Ok(format!(
        "{} ({}, {}, {})",
        table.format_name(),
        role("case", &case, "no cases"),
        role("symbol", &symbol, ""),
        role("time", times.first(), "in file order")
    ))
}

/// Whether the row has a label for totals, and nothing else in the columns of cases and symbols.
fn is_total(table: &Table, columns: [&Vec<usize>; 2]) -> bool {
    let is_blank = |&column: &usize| column == 0 || table.row.get(column).is_empty();
    table.is_labelled_total() && columns.into_iter().flatten().all(is_blank)
}

/// Each column in use, paired with any later one of the same name.
fn twins(table: &Table, used: [&Vec<usize>; 3]) -> Vec<(usize, usize)> {
    let names = &table.header.names;
    let pairs = used
        .into_iter()
        .flatten()
        .flat_map(|&own| (own + 1..names.len()).map(move |other| (own, other)));
    pairs.filter(|&(own, other)| names[own] == names[other]).collect()
}
