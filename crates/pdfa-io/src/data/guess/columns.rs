//! A table's plan, from the names of its columns and its first rows.

use pdfa_core::message::{option, option_set};

use super::context::Context;
use super::lists::{are_sequences, list_style};
use super::names::{EventRoles, Header, Roles, SequenceRoles, TimeRole};
use super::proposals::{OWNERS, with_proposals};
use super::sequences::sequence_plan;
use super::times::time_fields;
use super::values::Values;
use crate::data::events::{CounterRule, Rules};
use crate::data::filter::Filters;
use crate::data::row::Row;
use crate::data::summary::Notes;
use crate::data::table::{EventPlan, Field, Plan, Shape, add_constants};
use crate::error::{Error, Result, quote};
use crate::remedy::Refusal;

/// Words for the place of an event in its case, and those that may go with them.
const COUNTERS: &str = "step seq seqno sequence order index idx position pos ordinal rank schritt";
const COUNTER_FILLERS: &str = "event activity action in case trace session sort number num no nr";

/// Each is kept for every event, so there is a limit.
const MOST_COUNTERS: usize = 4;

/// Owners that may as well be whoever does a step of a case. A session has just one.
const PERFORMERS: &str = "user username userid host machine device agent";

/// `separator` is that of a CSV file.
pub(in crate::data) fn plan(
    names: Vec<String>,
    mut rows: Vec<Row>,
    separator: Option<u8>,
    context: Context<'_>,
) -> Result<Plan> {
    let own_width = names.len();
    let header = Header::new(names, 0).with_partition(context);
    let value = |name: &String| {
        context.partition.iter().find(|own| own.0 == *name).map(|own| own.1.clone())
    };
    let constants: Vec<String> = header.names[own_width..].iter().filter_map(value).collect();
    if let Some(earlier) = context.earlier.filter(|earlier| earlier.names == header.names) {
        return Ok(Plan { constants, ..earlier.clone() });
    }
    rows.iter_mut().for_each(|row| add_constants(row, header.names.len(), &constants));
    let filters = filters(&header, context)?;
    let passes = |row: &Row| filters.keep(|column| row.get(column), &mut Notes::default());
    if rows.iter().any(passes) {
        rows.retain(passes);
    }
    let (values, mut remarks) = (Values { header: &header, rows: &rows }, Vec::new());
    let roles =
        header.roles(context).map_err(|error| with_proposals(error, &values, None, context))?;
    let shape = match with_lists(roles, &values, context)? {
        Roles::Events(roles) => {
            Shape::Events(Box::new(event_plan(roles, &values, separator, context)?))
        }
        Roles::Sequences(roles) => {
            Shape::Sequences(sequence_plan(roles, &values, separator, &mut remarks, context)?)
        }
    };
    Ok(Plan { has_rows: !rows.is_empty(), names: header.names, constants, filters, shape, remarks })
}

/// The filters that were given, and those of a model whose columns are there.
fn filters(header: &Header, context: Context<'_>) -> Result<Filters> {
    let mut filters = Filters::default();
    for filter in &context.options.splitting.filters {
        match header.named(&filter.column) {
            Some(column) => filters.0.push((column, filter.clone())),
            None if context.given.filters.contains(filter) => {
                return Err(header.unknown(&filter.column, "where"));
            }
            None => {}
        }
    }
    Ok(filters)
}

/// A column of symbols that holds lists, one for each case, is a column of sequences.
fn with_lists(roles: Roles, values: &Values<'_>, context: Context<'_>) -> Result<Roles> {
    let Roles::Events(EventRoles { case, symbol, .. }) = &roles else { return Ok(roles) };
    let (&[column], ..2) = (&symbol[..], case.len()) else { return Ok(roles) };
    let is_plainly_list = |cell: &[u8]| cell.iter().any(|byte| b",'\"".contains(byte));
    let is_key = values.is_key(case);
    let is_telling = values.cells(column).any(is_plainly_list)
        || is_key && values.cells(column).any(|cell| cell.contains(&b' '));
    if !is_telling
        || list_style(values.cells(column)).is_none()
        || values.cells(column).any(|cell| context.knows(Some(cell)))
    {
        Ok(roles)
    } else if is_key || case.is_empty() {
        let count = values.header.count(context)?;
        Ok(Roles::Sequences(SequenceRoles {
            sequence: vec![column],
            id: case.first().copied(),
            count,
            is_doubtful: false,
        }))
    } else if context.options.splitting.columns.symbol.is_empty() {
        let name = values.name(column);
        Err(Refusal::new(format!(
            "the column {} holds lists, and a case has several rows",
            quote(name)
        ))
        .advise("if each list is a sequence", &[("sequence", name)])
        .advise("if each is one symbol", &[("symbol", name)])
        .into())
    } else {
        Ok(roles)
    }
}

fn event_plan(
    roles: EventRoles,
    values: &Values<'_>,
    separator: Option<u8>,
    context: Context<'_>,
) -> Result<EventPlan> {
    let mut rules = Rules { points_may_group: separator == Some(b';'), ..Rules::default() };
    let mut taken = [&roles.case[..], &roles.symbol].concat();
    let times = time_fields(&roles.time, values, &taken, &mut rules, context)?;
    taken.extend(times.iter().flat_map(Field::columns));
    let free = || values.columns().filter(|column| !taken.contains(column));

    let is_named_so = |column| values.is_called(column, COUNTERS, COUNTER_FILLERS);
    let is_key = |column| values.is_key(&[&roles.case[..], &[column]].concat());
    let may_count = |&column: &usize| {
        (is_named_so(column)
            || times.is_empty()
                && !values.has_word(column, "cost price amount quantity qty")
                && is_key(column))
            && values.is_full(column)
            && values.whole_numbers(column).is_some()
    };
    let is_open = matches!(roles.time, TimeRole::Usual(_) | TimeRole::Unknown);
    let mut counters: Vec<usize> = free().filter(|_| is_open).filter(may_count).collect();
    counters.sort_by_key(|&column| !is_named_so(column));
    counters.truncate(MOST_COUNTERS);
    let rule = |&column: &usize| CounterRule {
        name: values.name(column).to_owned(),
        is_named_so: is_named_so(column),
    };
    rules.counters = counters.iter().map(rule).collect();

    let mut owners = Vec::new();
    if let (&[case], false) = (&roles.case[..], roles.is_case_named) {
        refuse_cut_ids(values, case)?;
        let is_session = values.has_word(case, "session sessionid visit");
        let is_owner = |&column: &usize| {
            values.is_called(column, OWNERS, "id name key no nr number address pseudo")
                && (is_session || !values.has_word(column, PERFORMERS))
        };
        owners.extend(free().filter(is_owner).filter(|_| values.serial_numbers(case).is_some()));
        rules.if_all_alone = if_all_alone(&roles, values, context);
    }
    Ok(EventPlan { case: roles.case, symbol: roles.symbol, times, counters, owners, rules })
}

/// Why the table would be misread, if it turns out that each case has one row.
fn if_all_alone(roles: &EventRoles, values: &Values<'_>, context: Context<'_>) -> Option<Refusal> {
    let (case, symbol) = (quote(values.name(roles.case[0])), values.name(roles.symbol[0]));
    if context.options.splitting.columns.symbol.is_empty()
        && are_sequences(values.cells(roles.symbol[0]), context)
    {
        let problem =
            format!("each {case} has one row, and {} seems to list several symbols", quote(symbol));
        let refusal = Refusal::new(problem).advise("if it does", &[("sequence", symbol)]);
        return Some(refusal.advise("if it is one", &[("symbol", symbol)]));
    }
    roles.is_case_doubtful.then(|| {
        let error = Error::invalid(format!(
            "the column {case} differs in every row, so it numbers events; name the column of cases \
             with {}, or pass {} with {}",
            option("case"),
            option_set("case", "none"),
            option("window")
        ));
        with_proposals(error, values, Some(roles.case[0]), context).into_refusal()
    })
}

/// Fails if long ids all end in zeros from the sixteenth digit on, as a spreadsheet leaves them.
fn refuse_cut_ids(values: &Values<'_>, case: usize) -> Result<()> {
    /// So many zeros come by chance once in a thousand times.
    const TELLING_ZEROS: usize = 3;
    let ids: foldhash::HashSet<&[u8]> = values.cells(case).collect();
    let is_cut = |id: &&[u8]| {
        id.len() > 15
            && id.iter().all(u8::is_ascii_digit)
            && id[15..].iter().all(|&digit| digit == b'0')
    };
    if !ids.iter().all(is_cut) || ids.iter().map(|id| id.len() - 15).sum::<usize>() < TELLING_ZEROS
    {
        return Ok(());
    }
    Err(Refusal::new(format!(
        "the ids in {} have only zeros after 15 digits, as if a spreadsheet had rounded them, so \
         different cases may have become one; export the data again with the ids as text",
        quote(values.name(case))
    ))
    .advise("if they are whole", &[("case", values.name(case))])
    .into())
}
