//! A table's plan, from the names of its columns and its first rows.

use foldhash::HashSet;
use pdfa_core::message::{option, option_set};

use super::head::Context;
use super::marks::{are_sequences, cell_style, list_style};
use super::table::{CASE, Column, Roles, SYMBOL, Table};
use super::times::time_fields;
use crate::data::bytes::words;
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

/// Words for the place of an event in its case, and those that may go with them.
const COUNTERS: &str = "step seq seqno sequence order index idx position pos ordinal rank schritt";
const COUNTER_FILLERS: &str = "event activity action in case trace session sort number num no nr";

/// Words for whom a case belongs to, and for whoever may as well do one step of it.
const OWNERS: &str = "customer visitor client account ip member patient player student subject \
    participant person kunde cookie email distinct anonymous";
const PERFORMERS: &str = "user username userid uid host machine device agent employee";
const ID_WORDS: &str = "id key no nr number";

/// Words for how often a sequence occurred, and those that may go with them.
const COUNTS: &str = "count counts cnt freq frequency occurrences occurrence weight support \
    multiplicity cases traces anzahl häufigkeit";
const COUNT_FILLERS: &str = "n num nb no number of total case trace variant absolute star";

/// Words for what else a number beside a sequence may be.
const LENGTHS: &str = "length len steps event events activity activities symbols";
const MEASURES: &str = "id key code no nr number cost price revenue score rating label \
    class target y group cluster fold duration seconds minutes hours days time age year month week \
    level priority status type version line phone port bytes zip";

/// `separator` is that of a CSV file.
pub(in crate::data) fn plan(
    mut names: Vec<String>,
    mut rows: Vec<Row>,
    separator: Option<u8>,
    context: Context<'_>,
) -> Result<Plan> {
    /// A wide table is judged by fewer rows.
    const MOST_CELLS: usize = 1 << 20;
    let added = context.partition.iter().filter(|own| !names.contains(&own.0));
    let (added, constants): (Vec<_>, Vec<_>) = added.cloned().unzip();
    names.extend(added);
    if let Some(earlier) = context.earlier.filter(|earlier| earlier.names == names) {
        return Ok(Plan { constants, ..earlier.clone() });
    }
    rows.truncate(MOST_CELLS.div_ceil(names.len().max(1)));
    rows.iter_mut().for_each(|row| add_constants(row, names.len(), &constants));
    let (header, mut filters, mut remarks) =
        (Table::new(&names, &[], context), Filters::default(), Vec::new());
    for filter in &context.options.splitting.filters {
        match header.find(&filter.column) {
            Some(column) => filters.0.push((column, filter.clone())),
            None if context.given.filters.contains(filter) => {
                return Err(header.unknown(&filter.column, "where"));
            }
            None if matches!(header.roles(), Ok(Roles::Events { .. })) => {
                remarks.push(format!(
                    "the model's filter {} has no column here",
                    quote(filter.to_string())
                ));
            }
            None => {}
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
    /// Each is kept for every event, so there is a limit.
    const MOST_COUNTERS: usize = 4;
    let mut rules = Rules { points_may_group: separator == Some(b';'), ..Rules::default() };
    let mut taken = [&case[..], &symbol].concat();
    let times = time_fields(table, &taken, &mut rules)?;
    rules.time_count = times.len();
    taken.extend(times.iter().flat_map(Field::columns));

    let is_named_so = |own: &Column<'_>| own.is_called(COUNTERS, COUNTER_FILLERS);
    let is_key = |own: &Column<'_>| table.is_key(&[&case[..], &[own.index]].concat());
    // Whole days leave many ties, and any column may be what settles them.
    let is_coarse = times
        .iter()
        .flat_map(Field::columns)
        .all(|own| table.columns[own].kind == Some(Kind::Date));
    let may_count =
        |own| is_coarse && is_key(own) && !own.has_word("cost price amount quantity qty");
    let (mut counters, is_open) = (table.others(&taken), table.named("time")?.is_none());
    counters.retain(|own| is_open && own.is_full && own.whole_numbers().is_some());
    counters.retain(|own| is_named_so(own) || may_count(own));
    counters.sort_by_key(|own| !is_named_so(own));
    counters.truncate(MOST_COUNTERS);
    let rule = |own: &&Column<'_>| CounterRule {
        name: own.name.to_owned(),
        is_named_so: is_named_so(own),
    };
    rules.counters = counters.iter().map(rule).collect();
    let counters = counters.iter().map(|own| own.index).collect();

    let mut owners = Vec::new();
    if let (&[case], None) = (&case[..], table.named("case")?) {
        let case = &table.columns[case];
        refuse_cut_ids(case)?;
        // A session has one user, and a case may have several.
        let performers = if case.has_word("session sessionid visit") { PERFORMERS } else { "" };
        let words = format!("{OWNERS} {performers}");
        let is_owner = |own: &&Column<'_>| {
            own.is_called(&words, "id name key no nr number address pseudo hash uuid code")
        };
        owners.extend(table.others(&taken).into_iter().filter(is_owner).map(|own| own.index));
        rules.if_all_alone = if_all_alone(table, case, &table.columns[symbol[0]]);
    }
    Ok(EventPlan { case, symbol, times, counters, owners, rules })
}

/// Whether the column of symbols holds a list for each case, and so is one of sequences.
fn holds_lists(table: &Table<'_>, case: &[usize], symbol: &[usize]) -> Result<bool> {
    let (&[symbol], ..2) = (symbol, case.len()) else { return Ok(false) };
    let (Column { name, cells, .. }, is_key) = (&table.columns[symbol], table.is_key(case));
    // Brackets alone, as in `[start]`, may be part of a name.
    let is_telling = |byte: &u8| b",'\"".contains(byte) || is_key && *byte == b' ';
    let is_list = list_style(cells).is_some()
        && cells.iter().any(|cell| cell.iter().any(is_telling))
        && !cells.iter().any(|cell| table.context.knows(cell));
    if !is_list || is_key || case.is_empty() || table.named("symbol")?.is_some() {
        return Ok(is_list && (is_key || case.is_empty()));
    }
    let problem = format!("the column {} holds lists, and a case has several rows", quote(name));
    Err(sequence_or_symbol(problem, name).into())
}

/// Why the table would be misread, if it turns out that each case has one row.
fn if_all_alone(table: &Table<'_>, case: &Column<'_>, symbol: &Column<'_>) -> Option<Refusal> {
    let is_open = table.context.options.splitting.columns.symbol.is_empty();
    let (name, listing) = (quote(case.name), quote(symbol.name));
    if !table.is_key(&[case.index]) {
        return None;
    } else if is_open && are_sequences(&symbol.cells, table.context) {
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
    /// So many zeros come by chance once in a thousand times.
    const TELLING_ZEROS: usize = 3;
    let is_cut = |id: &[u8]| {
        id.len() > 15
            && id[15..].iter().all(|&digit| digit == b'0')
            && id.iter().all(u8::is_ascii_digit)
    };
    let zeros = || HashSet::from_iter(&case.cells).iter().map(|id| id.len() - 15).sum::<usize>();
    if !case.all(is_cut) || zeros() < TELLING_ZEROS {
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
    let is_times = |own: &&&Column<'_>| {
        own.is_called("time times timestamp timestamps", "event")
            && list_style(&own.cells).is_some()
    };
    let times = spare.iter().find(is_times).map(|own| own.index);
    let is_count =
        |own: &&&Column<'_>| own.is_called(COUNTS, COUNT_FILLERS) && own.whole_numbers().is_some();
    let usual = table.usual("count frequency freq occurrences n counts count1 absolutefrequency");
    let usual = usual.or(spare.iter().find(is_count).map(|own| own.index));
    let count = table.named("count")?.or(usual.map(|column| vec![column]));
    for own in spare.iter().filter(|own| count.is_none() && Some(own.index) != times) {
        let numbers = own.whole_numbers().unwrap_or_default();
        let is_said = (own.has_word(COUNTS) || own.has_word("probability prob share percent"))
            && own.all(|cell| cell[0].is_ascii_digit());
        let is_other = own.name.is_empty()
            || own.has_word(MEASURES)
            || own.is_called(&format!("{OWNERS} {PERFORMERS}"), "")
            || own.index == 0 && numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b)
            || numbers.is_empty()
            || numbers.contains(&0);
        if is_other && !is_said || own.has_word(LENGTHS) || own.all(|cell| cell == b"1") {
            continue;
        }
        // Counts go with distinct sequences, which have no ids, come commonest first, or count `users`.
        let is_falling = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a >= b);
        let name = quote(own.name);
        let is_likely = is_said
            || is_falling
            || own.has_word("n nb num total qty volume")
            || own.simple.ends_with('s');
        if own.has_word(COUNTS) || table.is_key(&sequence) && (id.is_empty() || is_likely) {
            let mend =
                if numbers.is_empty() { "; if it does, scale it to whole numbers" } else { "" };
            let refusal = Refusal::new(format!(
                "the column {name} may say how often each sequence occurred{mend}"
            ));
            let refusal = refusal.advise("if it does", &[("count", own.name)]);
            return Err(refusal.advise("if not", &[("count", NONE)]).into());
        }
        remarks.push(format!("the numbers in {name} were not taken for counts"));
    }
    let (id, count) = (id.first().copied(), count.and_then(|own| own.first().copied()));
    Ok(Shape::Sequences(SequencePlan { sequence, style, id, count, times, separator }))
}

/// Fails if a column that is only called like one of sequences numbers rows, steps or cases.
fn refuse_numbers(table: &Table<'_>, column: &Column<'_>, id: &[usize]) -> Result<()> {
    let Some(mut numbers) = column.serial_numbers().filter(|_| table.columns.len() > 1) else {
        return Ok(());
    };
    numbers.sort_unstable();
    numbers.dedup();
    // Strings of digits are real data too: `0110` is no number, and they hardly ever count up.
    let is_number =
        column.kind == Some(Kind::Number) && column.all(|cell| !matches!(cell, [b'0', _, ..]));
    let counts_up = numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1);
    let is_text = |own: &&Column<'_>| !own.cells.is_empty() && own.kind != Some(Kind::Number);
    if counts_up
        || is_number && table.others(id).iter().any(is_text)
        || !id.is_empty() && !table.is_key(id)
    {
        let name = quote(column.name);
        let error = Error::invalid(format!(
            "the column {name} seems to hold numbers or ids, and not sequences"
        ));
        let error = propose(error, table, Some(column.index));
        return Err(error.advise("if its characters are the symbols", &[("sequence", column.name)]));
    }
    Ok(())
}

/// `error`, with the likeliest way to read the table. The column `rejected` is no symbol or sequence.
fn propose(error: Error, table: &Table<'_>, rejected: Option<usize>) -> Error {
    let given = &table.context.given.columns;
    let mut free = table.others(rejected.as_slice());
    free.retain(|own| !own.cells.is_empty() && own.kind.is_none_or(|kind| kind == Kind::Number));
    // A name that comes again in its column is data, so that there is no header to go by.
    let recurs = |own: &&Column<'_>| {
        let first = words(own.name.as_bytes()).next();
        own.cells.iter().any(|cell| words(cell).any(|word| Some(word) == first))
    };
    if rejected.is_none()
        && table.usual(&[CASE, SYMBOL].join(" ")).is_none()
        && free.iter().any(recurs)
    {
        return error;
    }
    let has_ids = table.is_key(&[0]);
    let lists = free.iter().find(|own| list_style(&own.cells).is_some());
    let wordy = free.iter().rfind(|own| {
        (has_ids || own.index == 0)
            && own.kind.is_none()
            && are_sequences(&own.cells, table.context)
    });
    // A run of columns such as `step1`, `step2` and so on.
    let stem =
        |own: &Column<'_>| own.name.trim_end_matches(|last: char| last.is_ascii_digit()).to_owned();
    let run = table
        .columns
        .chunk_by(|a, b| stem(a) == stem(b) && a.name != b.name)
        .find(|run| run.len() > 1);
    let run =
        run.map(|run| (format!("{}..{}", run[0].name, run[run.len() - 1].name), run[0].index));
    let named = |own: &&Column<'_>| (own.name.to_owned(), own.index);
    let sequence = lists.map(named).or(run).or(wordy.map(named));
    if let Some((sequence, first)) =
        sequence.filter(|_| given.case.is_empty() && given.symbol.is_empty())
    {
        let settings = [("sequence", &sequence[..]), ("id", table.columns[0].name)];
        return error
            .advise("if a row is a sequence", &settings[..1 + usize::from(has_ids && first > 0)]);
    }
    let known = |role, usual| {
        table.named(role).ok().flatten().and_then(|own| own.first().copied()).or(table.usual(usual))
    };
    let case = known("case", CASE).filter(|&case| Some(case) != rejected || !table.is_key(&[case]));
    let symbol = known("symbol", SYMBOL);
    let is_id =
        |own: &Column<'_>| [ID_WORDS, OWNERS, PERFORMERS].iter().any(|words| own.has_word(words));
    let repeating =
        free.iter().filter(|own| Some(own.index) != symbol && !table.is_key(&[own.index]));
    let new_case = repeating.min_by_key(|own| !is_id(own)).filter(|_| case.is_none());
    let others =
        free.iter().filter(|own| Some(own.index) != case.or(new_case.map(|own| own.index)));
    let new_symbol =
        others.min_by_key(|own| (own.kind.is_some(), is_id(own))).filter(|_| symbol.is_none());
    let roles = [("case", new_case), ("symbol", new_symbol)].into_iter();
    let settings = Vec::from_iter(roles.filter_map(|(role, own)| Some((role, own?.name))));
    if settings.is_empty() { error } else { error.advise("if a row is an event", &settings) }
}
