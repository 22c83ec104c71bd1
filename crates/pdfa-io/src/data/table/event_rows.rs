//! Tables with an event a row.

use super::header::EventRoles;
use super::time_columns::TimeColumns;
use super::{Row, TOTAL_ROW, Table};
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
    let (events_before, cases_before) = (log.event_count(), log.case_count());
    let mut rows = Rows { table, file, skips_incomplete, log, symbols, notes };
    // The usual shapes are compiled apart, with no loops over their columns.
    match (&case[..], &symbol[..], &time[..]) {
        (&[case], &[symbol], &[time]) => rows.read(&[case], &[symbol], &[time])?,
        (&[case], &[symbol], []) => rows.read(&[case], &[symbol], &[])?,
        _ => rows.read(&case, &symbol, &time)?,
    }
    let table = rows.table;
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

/// A table on its way into a log.
struct Rows<'a> {
    table: Table,
    file: usize,
    skips_incomplete: bool,
    log: &'a mut EventLog,
    symbols: &'a mut Symbols,
    notes: &'a mut Notes,
}

impl Rows<'_> {
    #[inline(always)]
    fn read(&mut self, case: &[usize], symbol: &[usize], time: &[usize]) -> Result<()> {
        let Self { table, file, skips_incomplete, log, symbols, notes } = self;
        let twins = twins(table, &[case, symbol, time].concat());
        let mut symbol_name = Vec::new();
        while table.advance(notes)? {
            let Table { row, header, line, .. } = &*table;
            match missing(row, case, symbol, time) {
                Some(column) if !time.contains(&column) && is_total(table, [case, symbol]) => {
                    notes.add(TOTAL_ROW, 1);
                    continue;
                }
                Some(_) if *skips_incomplete => {
                    notes.add(SKIPPED_EVENT, 1);
                    continue;
                }
                Some(column) => return Err(incomplete("row", &header.names[column]).at(*line)),
                None => {}
            }
            if let Some(&(column, _)) =
                twins.iter().find(|twins| row.get(twins.0) != row.get(twins.1))
            {
                let name = quote(&header.names[column]);
                let message = format!("the two columns called {name} differ; rename one of them");
                return Err(Error::invalid(message).at(*line));
            }
            let at_line = |error: Error| error.at(*line);
            let field = |column: &usize| row.get(*column);
            let name = join(symbol.iter().map(field), &mut symbol_name);
            let symbol = symbols.id_of_bytes(name).map_err(at_line)?;
            let place = Place { file: *file, line: *line };
            log.push(case.iter().map(field), symbol, place, time.iter().map(field))
                .map_err(at_line)?;
        }
        Ok(())
    }
}

/// A column that lacks a value. One part of a symbol is enough.
#[inline(always)]
fn missing(row: &Row, case: &[usize], symbol: &[usize], time: &[usize]) -> Option<usize> {
    let is_empty = |column: &usize| row.get(*column).is_empty();
    if let Some(&column) = case.iter().find(|column| is_empty(column)) {
        Some(column)
    } else if symbol.iter().all(is_empty) {
        symbol.first().copied()
    } else {
        time.iter().find(|&&column| is_missing_time(row.get(column))).copied()
    }
}

/// Whether the row has a label for totals, and nothing else in the columns of cases and symbols.
fn is_total(table: &Table, columns: [&[usize]; 2]) -> bool {
    let is_blank = |&column: &usize| column == 0 || table.row.get(column).is_empty();
    table.is_labelled_total() && columns.into_iter().flatten().all(is_blank)
}

/// Each column in use, paired with any later one of the same name.
fn twins(table: &Table, used: &[usize]) -> Vec<(usize, usize)> {
    let names = &table.header.names;
    let pairs = used.iter().flat_map(|&own| (own + 1..names.len()).map(move |other| (own, other)));
    pairs.filter(|&(own, other)| names[own] == names[other]).collect()
}
