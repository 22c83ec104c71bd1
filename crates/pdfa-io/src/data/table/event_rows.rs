//! Tables with an event a row.

use std::ops::ControlFlow;

use pdfa_core::message::option;

use super::plan::{EventPlan, Field, show};
use super::rows::{TOTAL_ROW, Table};
use crate::data::bytes::join;
use crate::data::events::{Builder, Place, SKIPPED_EVENT, Timeline, When, incomplete};
use crate::data::number::serial_number;
use crate::data::row::Row;
use crate::data::summary::Notes;
use crate::data::symbols::Symbols;
use crate::data::time::is_missing_time;
use crate::error::{Error, Result, quote};
use crate::input::text;
use crate::options::ReadOptions;
use crate::remedy::Refusal;

/// The rows of a table that are complete events.
pub(in crate::data) struct EventRows<'a> {
    table: Table,
    plan: &'a EventPlan,
    options: &'a ReadOptions,
    /// Each column in use, paired with any later one of the same name.
    twins: Vec<(usize, usize)>,
    /// The times of the row, where some are put together from several columns.
    times: Row,
}

/// The first cases, with short ids, each with a column of owners and its value there.
pub(in crate::data) type FirstOwners = Vec<(Vec<u8>, usize, Vec<u8>)>;

impl<'a> EventRows<'a> {
    pub(in crate::data) fn new(
        table: Table,
        plan: &'a EventPlan,
        options: &'a ReadOptions,
    ) -> Self {
        let names = &table.plan.names;
        let times = plan.times.iter().flat_map(Field::columns);
        let used = plan.case.iter().chain(&plan.symbol).copied().chain(times);
        let pairs = used.flat_map(|own| (own + 1..names.len()).map(move |other| (own, other)));
        let twins = pairs.filter(|&(own, other)| names[own] == names[other]).collect();
        Self { table, plan, options, twins, times: Row::default() }
    }

    /// Adds every event to `builder`.
    pub(in crate::data) fn build(
        mut self,
        file: usize,
        builder: &mut Builder,
        first_owners: &mut FirstOwners,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<()> {
        let plan = self.plan;
        let time: Vec<usize> = plan.times.iter().flat_map(Field::columns).collect();
        let is_plain = plan.times.iter().all(|field| field.plain().is_some());
        let (mut name, mut has_begun) = (Vec::new(), false);
        let has_blocks = self.options.most_rows.is_none()
            && (plan.case.len(), plan.symbol.len()) == (1, 1)
            && time.len() < 2
            && (is_plain && plan.owners.is_empty() && self.twins.is_empty())
            && (self.table.plan.filters.0.is_empty() && self.table.plan.constants.is_empty());
        // The usual shapes are compiled apart, with no loops over their columns.
        macro_rules! read {
            ($case:expr, $symbol:expr, $time:expr) => {
                while self.advance($case, $symbol, $time, notes)? {
                    // A file with no events has no say in the rules.
                    if !std::mem::replace(&mut has_begun, true) {
                        builder.follow(&plan.rules)?;
                    }
                    if !is_plain {
                        self.compose_times();
                    }
                    let row = &self.table.row;
                    let (field, at_line) =
                        (|column: &usize| row.get(*column), |error: Error| error.at(row.line));
                    let symbol = symbols.id_of_bytes(join($symbol.iter().map(field), &mut name));
                    let (symbol, place) =
                        (symbol.map_err(at_line)?, Place { file, line: row.line });
                    let pushed = match row.instant {
                        None if !is_plain => builder.push(
                            $case.iter().map(field),
                            symbol,
                            When::Written(self.times.fields()),
                            place,
                        ),
                        instant => {
                            let time = $time;
                            let when =
                                instant.map_or(When::Written(time.iter().map(field)), When::Known);
                            builder.push($case.iter().map(field), symbol, when, place)
                        }
                    };
                    pushed.map_err(at_line)?;
                    builder.count(plan.counters.iter().map(field));
                    if !plan.owners.is_empty() {
                        self.check_owners(first_owners).map_err(at_line)?;
                    }
                    if has_blocks {
                        let roles =
                            ($case[0], $symbol[0], time.first().copied(), &plan.counters[..]);
                        self.table
                            .read_blocks(|block| builder.extend(block, roles, file, symbols))?;
                    }
                }
            };
        }
        match (&plan.case[..], &plan.symbol[..], &time[..]) {
            (&[case], &[symbol], &[time]) => read!(&[case], &[symbol], &[time]),
            (&[case], &[symbol], []) => read!(&[case], &[symbol], &[0; 0]),
            (case, symbol, time) => read!(case, symbol, time),
        }
        Ok(())
    }

    /// Calls `take` with the case, symbol, time and line of each event as it arrives. After an error
    /// in one row, another call with the same `timeline` goes on from the next.
    pub(in crate::data) fn for_each(
        &mut self,
        timeline: &mut Timeline,
        notes: &mut Notes,
        mut take: impl FnMut(&str, &str, Option<f64>, u64) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let plan = self.plan;
        let time: Vec<usize> = plan.times.iter().flat_map(Field::columns).collect();
        let (mut case, mut symbol) = (Vec::new(), Vec::new());
        while self.advance(&plan.case, &plan.symbol, &time, notes)? {
            self.compose_times();
            let row = &self.table.row;
            let (field, at_line) =
                (|column: &usize| row.get(*column), |error: Error| error.at(row.line));
            match row.instant {
                Some(stamp) => timeline.push_known(&[stamp]),
                None => timeline.push(self.times.fields(), row.line),
            }
            .map_err(at_line)?;
            let time = timeline.take_lone().map_err(at_line)?;
            let case = text(join(plan.case.iter().map(field), &mut case)).map_err(at_line)?;
            let symbol = text(join(plan.symbol.iter().map(field), &mut symbol)).map_err(at_line)?;
            if take(case, symbol, time, row.line).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Moves to the next row that has these columns filled.
    #[inline(always)]
    fn advance(
        &mut self,
        case: &[usize],
        symbol: &[usize],
        time: &[usize],
        notes: &mut Notes,
    ) -> Result<bool> {
        while self.table.advance(notes)? {
            let (row, names) = (&self.table.row, &self.table.plan.names);
            match missing(row, case, symbol, time) {
                Some(column) if !time.contains(&column) && self.is_total() => {
                    notes.add(TOTAL_ROW, 1)
                }
                Some(_) if self.options.skip_incomplete => notes.add(SKIPPED_EVENT, 1),
                Some(column) => return Err(incomplete("row", &names[column]).at(row.line)),
                None => {
                    let differ = |twins: &&(usize, usize)| row.get(twins.0) != row.get(twins.1);
                    let Some(&(column, _)) = self.twins.iter().find(differ) else {
                        return Ok(true);
                    };
                    let name = quote(&names[column]);
                    let message =
                        format!("the two columns called {name} differ; rename one of them");
                    return Err(Error::invalid(message).at(row.line));
                }
            }
        }
        Ok(false)
    }

    fn compose_times(&mut self) {
        self.times.reset(0);
        for (index, field) in self.plan.times.iter().enumerate() {
            self.times.set(index, |out| field.write(&self.table.row, out));
        }
    }

    /// Whether the row has a label for totals, and nothing else in the columns of cases and symbols.
    fn is_total(&self) -> bool {
        let is_blank = |&column: &usize| column == 0 || self.table.row.get(column).is_empty();
        self.table.is_labelled_total()
            && self.plan.case.iter().chain(&self.plan.symbol).all(is_blank)
    }

    /// Numbers or letters that restart for each owner stay low, and several owners have the same one.
    fn check_owners(&self, first_owners: &mut FirstOwners) -> Result<()> {
        const MOST_KEPT: usize = 16;
        let (row, names, case) = (&self.table.row, &self.table.plan.names, self.plan.case[0]);
        let id = row.get(case);
        if id.len() > 1 && serial_number(id).is_none_or(|number| number > 99) {
            return Ok(());
        }
        for &column in self.plan.owners.iter().filter(|&&column| !row.get(column).is_empty()) {
            match first_owners.iter().find(|first| first.0 == id && first.1 == column) {
                Some(first) if first.2 != row.get(column) => {
                    let both = format!("{},{}", names[column], names[case]);
                    let (owner, own) = (show(names, &[column]), show(names, &[case]));
                    return Err(Refusal::new(format!(
                        "{own} is {} for more than one {owner}, so it may start again for each; say \
                         with {} which columns make a case",
                        quote(id),
                        option("case")
                    ))
                    .advise("if it starts again", &[("case", &both)])
                    .advise("if not", &[("case", &names[case])])
                    .into());
                }
                None if first_owners.len() < MOST_KEPT => {
                    first_owners.push((id.to_vec(), column, row.get(column).to_vec()));
                }
                _ => {}
            }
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
