//! A table's plan. Names give the columns their roles, and values that contradict them are refused.

use pdfa_core::message::{option, option_set};

use super::cells::{are_sequences, cell_style, list_style};
use super::head::Context;
use super::names::{
    CASE, COUNT, EVENT_TIME, FRACTION, HOW_OFTEN, ID, MEASURE, OWNER, PERFORMER, STEP, SYMBOL,
    TALLY,
};
use super::table::{Column, Roles, Table, count_up, distinct, has_digit};
use super::times::time_fields;
use crate::data::cell::Style;
use crate::data::events::{CounterRule, Rules};
use crate::data::filter::Filters;
use crate::data::row::Row;
use crate::data::summary::Notes;
use crate::data::table::{EventPlan, Field, Plan, SequencePlan, Shape, add_constants};
use crate::data::time::Kind;
use crate::error::{Error, Result, quote};
use crate::options::NONE;
use crate::remedy::Refusal;

/// `separator` is that of a CSV file.
pub(in crate::data) fn plan(
    mut names: Vec<String>,
    mut rows: Vec<Row>,
    separator: Option<u8>,
    context: Context<'_>,
) -> Result<Plan> {
    let added = context.partition.iter().filter(|own| !names.contains(&own.0));
    let (added, constants): (Vec<_>, Vec<_>) = added.cloned().unzip();
    names.extend(added);
    if let Some(earlier) = context.earlier.filter(|earlier| earlier.names == names) {
        return Ok(Plan { constants, ..earlier.clone() });
    }
    // A wide table is judged by fewer rows.
    rows.truncate((1usize << 20).div_ceil(names.len().max(1)));
    rows.iter_mut().for_each(|row| add_constants(row, names.len(), &constants));
    let (header, mut filters, mut remarks) =
        (Table::new(&names, &[], context), Filters::default(), Vec::new());
    for filter in &context.options.splitting.filters {
        match header.find(&filter.column) {
            Some(column) => filters.0.push((column, filter.clone())),
            None if context.given.filters.contains(filter) => {
                return Err(header.unknown(&filter.column, "where"));
            }
            None if matches!(header.roles(), Ok(Roles::Sequences(_))) => {}
            None => remarks.push(format!(
                "the model's filter {} has no column here",
                quote(filter.to_string())
            )),
        }
    }
    let passes = |row: &Row| filters.keep(|column| row.get(column), &mut Notes::default());
    if rows.iter().any(passes) {
        rows.retain(passes);
    }
    let table = Table::new(&names, &rows, context);
    let shape = match table.roles().map_err(|error| propose(error, &table, None))? {
        Roles::Events { case, symbol } if !holds_lists(&table, &case, &symbol)? => {
            Shape::Events(Box::new(events(&table, case, symbol, separator)?))
        }
        Roles::Events { case, symbol } => sequences(&table, symbol, case, separator, &mut remarks)?,
        Roles::Sequences(sequence) => {
            let usual = table.usual(&format!("id {CASE}")).filter(|id| !sequence.contains(id));
            let id = table.named("id")?.unwrap_or(Vec::from_iter(usual));
            if table.named("sequence")?.is_none() {
                refuse_numbers(&table, &table.columns[sequence[0]], &id)?;
            }
            sequences(&table, sequence, id, separator, &mut remarks)?
        }
    };
    Ok(Plan { has_rows: !rows.is_empty(), names, constants, filters, shape, remarks })
}

fn events(
    table: &Table<'_>,
    case: Vec<usize>,
    symbol: Vec<usize>,
    separator: Option<u8>,
) -> Result<EventPlan> {
    let points_may_group = separator == Some(b';');
    let mut rules = Rules { are_rows: true, points_may_group, ..Rules::default() };
    let mut taken = [&case[..], &symbol].concat();
    let times = time_fields(table, (&case, &taken), &mut rules)?;
    let used = Vec::from_iter(times.iter().flat_map(Field::columns));
    rules.time_count = times.len();
    taken.extend(&used);

    // Whole days leave many ties, and any column may be what settles them.
    let is_coarse = used.iter().all(|&own| table.columns[own].kind == Some(Kind::Date));
    let may_count = |own: &Column<'_>| {
        (is_coarse || own.is_called([FRACTION, EVENT_TIME]))
            && !own.has_word("cost price amount quantity qty")
            && table.is_key(&[&case[..], &used, &[own.index]].concat())
    };
    let (mut counters, is_open) = (table.others(&taken), table.named("time")?.is_none());
    counters.retain(|own| is_open && own.is_full && own.kind == Some(Kind::Number));
    counters.retain(|own| own.is_called(STEP) || may_count(own));
    counters.sort_by_key(|own| !own.is_called(STEP));
    // Each is kept for every event, so there is a limit.
    counters.truncate(4);
    let rule = |own: &&Column<'_>| CounterRule {
        name: own.name.into(),
        is_named_so: own.is_called(STEP),
        has_fractions: own.whole_numbers().is_empty(),
        times: table.joined_names(&used),
    };
    rules.counters = counters.iter().map(rule).collect();
    let (counters, mut owners) = (counters.iter().map(|own| own.index).collect(), Vec::new());

    if let (&[case], None) = (&case[..], table.named("case")?) {
        let case = &table.columns[case];
        refuse_cut_ids(case)?;
        // A session has one user, and a case may have several.
        let is_session = case.has_word("session sessionid visit");
        let performers = if is_session { PERFORMER } else { "" };
        let words = [format!("{OWNER} {performers}"), format!("{ID} name address pseudo")];
        // Whatever it is called, the wider part of a key stands first.
        let is_wider =
            |own: &Column<'_>| own.index + 1 == case.index && !table.is_key(&[own.index]);
        let is_owner = |own: &&Column<'_>| {
            own.is_called([&words[0], &words[1]]) || is_session && is_wider(own)
        };
        owners.extend(table.others(&taken).into_iter().filter(is_owner).map(|own| own.index));
        rules.if_all_alone = if_all_alone(table, case, &table.columns[symbol[0]]);
    }
    Ok(EventPlan { case, symbol, times, counters, owners, rules })
}

/// Whether the column of symbols holds a list for each case, and so is one of sequences.
fn holds_lists(table: &Table<'_>, case: &[usize], symbol: &[usize]) -> Result<bool> {
    let (&[symbol], ..2) = (symbol, case.len()) else { return Ok(false) };
    let Column { name, cells, .. } = &table.columns[symbol];
    if list_style(cells, table.context).is_none()
        || cells.iter().any(|cell| table.context.knows(cell))
    {
        return Ok(false);
    }
    // Brackets alone, as in `[start]`, may be part of a name.
    let (is_key, has_items) = (table.is_key(case), cells.concat().contains([',', '\'', '"']));
    if has_items && !is_key && !case.is_empty() && table.named("symbol")?.is_none() {
        let problem =
            format!("the column {} holds lists, and a case has several rows", quote(name));
        return Err(sequence_or_symbol(problem, name).into());
    }
    Ok(has_items && case.is_empty() || is_key && (has_items || cells.concat().contains(' ')))
}

/// Why the table would be misread, if it turns out that each case has one row.
fn if_all_alone(table: &Table<'_>, case: &Column<'_>, symbol: &Column<'_>) -> Option<Refusal> {
    let (name, listing) = (quote(case.name), quote(symbol.name));
    if distinct(&case.cells) < case.cells.len() {
        return None;
    } else if table.context.options.splitting.columns.symbol.is_empty()
        && are_sequences(&symbol.cells, table.context)
    {
        let problem =
            format!("each {name} has one row, and {listing} seems to list several symbols");
        return Some(sequence_or_symbol(problem, symbol.name));
    }
    let (other, none, window) = (option("case"), option_set("case", NONE), option("window"));
    let error = Error::invalid(format!(
        "the column {name} differs in every row, so it numbers events; name the column of cases \
         with {other}, or pass {none} with {window}"
    ));
    (case.simple == "id").then(|| propose(error, table, Some(case.index)).into_refusal())
}

fn sequence_or_symbol(problem: String, name: &str) -> Refusal {
    let refusal = Refusal::new(problem).advise("if a cell is a sequence", &[("sequence", name)]);
    refusal.advise("if it is one symbol", &[("symbol", name)])
}

/// Fails if long ids all end in zeros from the sixteenth digit on, as a spreadsheet leaves them.
fn refuse_cut_ids(case: &Column<'_>) -> Result<()> {
    let is_cut = |id: &str| {
        id.len() > 15 && id.trim_end_matches('0').len() <= 15 && id.parse::<u128>().is_ok()
    };
    // Three zeros come by chance once in a thousand times.
    if !case.all(is_cut) || distinct(&case.cells) * (case.cells[0].len() - 15) < 3 {
        return Ok(());
    }
    let refusal = Refusal::new(format!(
        "the ids in {} have only zeros after 15 digits, as if a spreadsheet had rounded them, so \
         different cases may have become one; export the data again with the ids as text",
        quote(case.name)
    ));
    Err(refusal.advise("if they are whole", &[("case", case.name)]).into())
}

fn sequences(
    table: &Table<'_>,
    sequence: Vec<usize>,
    id: Vec<usize>,
    separator: Option<u8>,
    remarks: &mut Vec<String>,
) -> Result<Shape> {
    let style = match sequence[..] {
        [column] => cell_style(&table.columns[column], table.context)?,
        _ => Style::Words,
    };
    let spare = table.others(&[&sequence[..], &id].concat());
    let find = |test: &dyn Fn(&Column<'_>) -> bool| {
        spare.iter().find(|own| test(own)).map(|own| own.index)
    };
    let is_times = |own: &Column<'_>| own.is_called(["time times timestamp timestamps", "event"]);
    let times = find(&|own| is_times(own) && list_style(&own.cells, table.context).is_some());
    let times = times.filter(|_| table.context.options.splitting.columns.time != [NONE]);
    let usual = table
        .usual(COUNT)
        .or(find(&|own| own.is_called(HOW_OFTEN) && !own.whole_numbers().is_empty()));
    let count = table.named("count")?.or(usual.map(|column| vec![column]));
    // Counts go with distinct sequences. Any number beside those may be one, if it is nothing else.
    for own in spare.iter().filter(|own| count.is_none() && Some(own.index) != times) {
        let (numbers, name) = (own.whole_numbers(), quote(own.name));
        let is_said = own.has_word(HOW_OFTEN[0]) || own.has_word(TALLY) && id.is_empty();
        let is_other = own.name.is_empty()
            || own.has_word(&format!("{ID} {MEASURE}"))
            || own.is_called([&format!("{OWNER} {PERFORMER}"), ""])
            || own.index == 0 && numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b)
            || numbers.iter().min().is_none_or(|&least| least == 0 || least > 600_000_000);
        let is_other = is_other || numbers == style.lengths(&table.columns[sequence[0]].cells);
        let is_said = is_said && own.all(|cell| cell.starts_with(char::is_numeric));
        if is_other && !is_said || own.has_word(SYMBOL) || own.all(|cell| cell == "1") {
            continue;
        } else if is_said || table.is_key(&sequence) {
            let mend =
                if numbers.is_empty() { "; if it does, scale it to whole numbers" } else { "" };
            let problem =
                format!("the column {name} may say how often each sequence occurred{mend}");
            let refusal = Refusal::new(problem).advise("if it does", &[("count", own.name)]);
            return Err(refusal.advise("if not", &[("count", NONE)]).into());
        }
        remarks.push(format!("the numbers in {name} were not taken for counts"));
    }
    let (id, count) = (id.first().copied(), count.and_then(|own| own.first().copied()));
    Ok(Shape::Sequences(SequencePlan { sequence, style, id, count, times, separator }))
}

/// Fails if a column that is only called like one of sequences numbers rows, steps or cases.
fn refuse_numbers(table: &Table<'_>, column: &Column<'_>, id: &[usize]) -> Result<()> {
    // Strings of digits are real data too: `0110` is no number, and they hardly ever count up.
    let is_number = column.all(|cell| cell.parse::<u64>().is_ok_and(|own| own.to_string() == cell));
    let is_text = |own: &&Column<'_>| !own.cells.is_empty() && own.kind != Some(Kind::Number);
    let is_grouped = || table.others(id).iter().any(is_text) || !id.is_empty() && !table.is_key(id);
    if table.columns.len() == 1 || !(count_up(&column.cells) || is_number && is_grouped()) {
        return Ok(());
    }
    let problem = format!(
        "the column {} seems to hold numbers or ids, and not sequences",
        quote(column.name)
    );
    let error = propose(Error::invalid(problem), table, Some(column.index));
    Err(error.advise("if its characters are the symbols", &[("sequence", column.name)]))
}

/// `error`, with the roles that the values suggest. The column `rejected` is no symbol or sequence.
fn propose(mut error: Error, table: &Table<'_>, rejected: Option<usize>) -> Error {
    let (given, has_ids) = (&table.context.given.columns, table.is_key(&[0]));
    let mut free = table.others(rejected.as_slice());
    free.retain(|own| !own.cells.is_empty() && own.kind.is_none_or(|kind| kind == Kind::Number));
    // One object with a list for each case is no table.
    let is_list = |own: &&&Column<'_>| list_style(&own.cells, table.context).is_some();
    if table.rows.len() == 1 && free.iter().filter(is_list).count() > 2 {
        return Error::invalid("each key has a list; save the lists alone, as one array");
    }
    let lists = free.iter().find(is_list);
    let wordy =
        free.iter().filter(|own| own.kind.is_none() && are_sequences(&own.cells, table.context));
    let wordy = wordy.max_by_key(|own| own.cells.concat().len());
    // A run of columns such as `step1`, `step2` and so on, which share their symbols.
    let is_next = |a: &Column<'_>, b: &Column<'_>| {
        count_up(&[a.name, b.name])
            && (!a.name.starts_with("column")
                || b.cells.iter().any(|cell| a.cells.contains(cell) && !has_digit(cell)))
    };
    let run = table.columns.chunk_by(is_next).find(|run| run.len() > 1);
    let run =
        run.map(|run| (format!("{}..{}", run[0].name, run[run.len() - 1].name), run[0].index));
    let named = |own: &&Column<'_>| (own.name.to_owned(), own.index);
    // Two columns of which the second has numbers may be words with their counts.
    let counted = free
        .first()
        .filter(|own| has_ids && free.len() == 2 && own.kind.is_none() && free[1].kind.is_some());
    let sequence = lists.map(named).or(run).or(wordy.or(counted).map(named));
    if let Some((sequence, first)) =
        sequence.filter(|_| given.case.is_empty() && given.symbol.is_empty())
    {
        let has_id = has_ids && first > 0 && !table.columns[0].name.is_empty();
        let settings = [("sequence", &sequence[..]), ("id", table.columns[0].name)];
        error = error.advise("if a row is a sequence", &settings[..1 + usize::from(has_id)]);
    }
    let known = |role, usual| {
        table.named(role).ok().flatten().and_then(|own| own.first().copied()).or(table.usual(usual))
    };
    let case = known("case", CASE).filter(|&case| Some(case) != rejected || !table.is_key(&[case]));
    let symbol = known("symbol", SYMBOL);
    let is_id = |own: &Column<'_>| own.has_word(&format!("{ID} {OWNER} {PERFORMER}"));
    free.retain(|own| ![case, symbol].contains(&Some(own.index)));
    let repeating = free.iter().filter(|own| case.is_none() && !table.is_key(&[own.index]));
    let new_case = repeating.min_by_key(|own| (!is_id(own), distinct(&own.cells) == 1));
    let others = free
        .iter()
        .filter(|own| symbol.is_none() && new_case.is_none_or(|case| case.index != own.index));
    let new_symbol =
        others.min_by_key(|own| (own.kind.is_some(), is_id(own), distinct(&own.cells) == 1));
    let roles = [("case", new_case), ("symbol", new_symbol)].into_iter();
    let settings = Vec::from_iter(roles.filter_map(|(role, own)| Some((role, own?.name))));
    if settings.is_empty() { error } else { error.advise("if a row is an event", &settings) }
}
