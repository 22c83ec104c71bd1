//! The columns that give the time of an event.
//!
//! Each column is a candidate, and so are the date and the time of day that columns such as `Month`
//! make together. The best one is taken, and whatever it lacks comes from the best of the others. A
//! tie between different values is refused.

use pdfa_core::message::option;

use super::names::{DAY_WORDS, EVENT_TIME, ID, OTHER_TIME, PARTS, POINT, TIME};
use super::table::{Column, Table, has_digit, most};
use crate::data::events::Rules;
use crate::data::row::Row;
use crate::data::table::Field;
use crate::data::time::Kind::{self, Clock, Date, DateAndClock, Number};
use crate::data::time::{DAY, SERIAL_DATES, TimeFormat, lone_time, rare_formats};
use crate::error::Result;
use crate::options::NONE;
use crate::remedy::Refusal;

/// The parts that make a date, best first. The last two leave something out.
const DATES: [&str; 5] = ["%Y %m %d", "%Y %j", "%G %V %u", "%Y %m", "%m %d"];

/// Ways to write a time that look like a number, and their lengths.
const COMPACT: [(&str, usize); 7] = [
    ("%Y%m%d", 8),
    ("%Y%m%d%H", 10),
    ("%Y%m%d%H%M", 12),
    ("%Y%m%d%H%M%S", 14),
    ("%H%M", 4),
    ("%H%M%S", 6),
    ("%H.%M.%S", 8),
];

/// How surely a candidate is the time of the event, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Usual(usize),
    /// Its name says when an event happened, and nothing else.
    Event,
    AllParts,
    /// Only its values show a date.
    Dated,
    SomeParts,
    /// It may as well be something else.
    Weak,
    /// It may complete a time, and is none by itself.
    Partner,
}

struct Candidate<'a> {
    /// The first, if there are several.
    column: &'a Column<'a>,
    field: Field,
    format: Option<TimeFormat>,
    kind: Option<Kind>,
    rank: Rank,
}

/// The times of an event, first to last in weight. The columns `taken` begin with the `case`.
pub(super) fn time_fields(
    table: &Table<'_>,
    (case, taken): (&[usize], &[usize]),
    rules: &mut Rules,
) -> Result<Vec<Field>> {
    let (named, settled) = (table.named("time")?, &table.context.options.splitting);
    // A model's minutes or days cannot be what times since 1970 count.
    let is_epoch = |own: &Column<'_>| own.is_called([EVENT_TIME, ""]) && own.is_epoch();
    let is_stale = |format: &TimeFormat| {
        matches!(format, TimeFormat::Unit(unit) if *unit > 1.0)
            && table.context.given.time_format.is_none()
            && table.columns.iter().any(is_epoch)
    };
    let format = settled.time_format.as_deref().map(TimeFormat::new).filter(|own| !is_stale(own));
    let given = named.clone().unwrap_or_default();
    // Of columns that are named, only a lone time of day goes with others.
    let is_lone = matches!(given[..], [one] if table.columns[one].kind == Some(Clock));
    let is_open = named.is_none() || is_lone && !settled.columns.time.contains(&NONE.to_owned());
    let is_other = |word: &String| OTHER_TIME.split(' ').any(|start| word.starts_with(start));
    let mut columns = table.others(&[taken, &given].concat());
    columns.retain(|own| is_open && !own.words.iter().any(is_other));
    columns.extend(given.iter().map(|&column| &table.columns[column]));
    let mut all = candidates(&columns, format.as_ref());
    for own in all.iter_mut().filter(|_| named.is_some()) {
        let position = given.iter().position(|&column| own.field == Field::of(column));
        own.rank = position.map_or(own.rank.max(Rank::Event), Rank::Usual);
    }

    // What is the same throughout each case belongs to the case, and orders nothing.
    let mut pool = Vec::from_iter(all.iter().filter(|own| own.rank < Rank::Partner));
    let varies = |own: &&Candidate<'_>| {
        let is_time = own.rank < Rank::Weak || own.kind == Some(DateAndClock);
        is_time && table.variety(&[case, &used(&[own])].concat()) > table.variety(case)
    };
    if named.is_none() && pool.len() > 1 && pool.iter().any(varies) {
        pool.retain(varies);
    }
    let Some(anchor) = best(pool, None, table)? else { return Ok(Vec::new()) };
    let others = all.iter().filter(|own| own.field != anchor.field && own.completes(anchor, table));
    let mut chosen = Vec::from_iter(best(others.collect(), Some(anchor), table)?);
    chosen.insert(if anchor.kind == Some(Date) { 0 } else { chosen.len() }, anchor);
    if matches!(chosen[..], [date, time] if time.refines(date, table)) {
        chosen.remove(0);
    }
    if used(&chosen).len() < given.len() {
        chosen = Vec::from_iter(all.iter().filter(|own| own.rank < Rank::Event));
    }
    if chosen.iter().all(|own| own.rank == Rank::Dated || own.rank >= Rank::Weak) {
        let names = table.joined_names(&used(&chosen));
        let problem = "go against the order of the rows, and may not be those of the events";
        let refusal = Refusal::new(format!("the times in {names:?} {problem}"));
        rules.if_reordered =
            Some(refusal.advise("if they are", &[("time", &names)]).or_file_order());
    }

    let joined = Field::joined("", " ", used(&chosen), "");
    let fits = |own: &TimeFormat| most(table.rows, |row| own.parse(&joined.text(row)).is_some());
    // A format that fits nothing is reported with the first value. A model's may not apply.
    let is_unmet =
        table.context.given.time_format.is_some() && chosen.iter().all(|own| own.format != format);
    if format.as_ref().is_some_and(fits) || is_unmet && chosen.len() == 1 {
        rules.format = format;
        return Ok(vec![joined]);
    }
    let (first, last) = (chosen[0], chosen[chosen.len() - 1]);
    let own_format = first.format.clone().filter(|_| first.kind != Some(Clock));
    rules.format = if is_unmet { format } else { own_format };
    rules.clock_format = chosen.get(1).and_then(|own| own.format.clone());
    rules.is_order_only = chosen.len() > 1 && last.kind != Some(Clock);
    let mut fields = Vec::from_iter(chosen.iter().map(|own| own.field.clone()));
    if let (Some(row), Some(Clock), None) = (table.rows.first(), last.kind, &last.format) {
        extend_clock(&mut fields[chosen.len() - 1], row, &columns);
    }
    Ok(fields)
}

fn used(chosen: &[&Candidate<'_>]) -> Vec<usize> {
    chosen.iter().flat_map(|own| own.field.columns()).collect()
}

fn candidates<'a>(columns: &[&'a Column<'a>], format: Option<&TimeFormat>) -> Vec<Candidate<'a>> {
    let parts = |all: &'static str| all.split(' ').map(|own| part(columns, own));
    let date = DATES.iter().zip(0..).find_map(|(all, index)| {
        let (parts, ways): (Vec<_>, Vec<_>) = parts(all).collect::<Option<_>>()?;
        let field = Field::joined("", " ", parts.iter().map(|own| own.index), "");
        let rank = if index < 3 { Rank::AllParts } else { Rank::SomeParts };
        let format = Some(TimeFormat::new(&ways.join(" ")));
        Some(Candidate { column: parts[0], field, format, kind: Some(Date), rank })
    });
    let taken = used(&Vec::from_iter(&date));
    let rest = columns.iter().filter(|own| !taken.contains(&own.index));
    let mut all = Vec::from_iter(rest.map(|own| Candidate::of(own, format)).chain(date));
    let clock = Vec::from_iter(parts("%H %M %S").map_while(|own| Some(own?.0)));
    if !clock.is_empty() && all.iter().any(Candidate::may_be_date) {
        let suffix = if clock.len() > 1 { "" } else { ":00" };
        let field = Field::joined("", ":", clock.iter().map(|own| own.index), suffix);
        let rank = Rank::SomeParts;
        all.push(Candidate { column: clock[0], field, format: None, kind: Some(Clock), rank });
    }
    all
}

/// The column that is called after one of the [`PARTS`] and holds such, and how it writes them.
fn part<'a>(columns: &[&'a Column<'a>], directive: &str) -> Option<(&'a Column<'a>, &'static str)> {
    let &(ways, names) = PARTS.iter().find(|own| own.0.starts_with(directive))?;
    let fillers = if directive == "%j" { "of year" } else { "event log of month" };
    // A mistyped cell must be reported, and not hide its column.
    let fitting = |&(own, way): &(&Column<'_>, &str)| {
        let cells = own.first_cells().iter().map(|cell| cell.trim_end_matches(".0"));
        cells.filter(|cell| jiff::fmt::strtime::parse(way, cell).is_ok()).count()
    };
    let called = columns.iter().rev().filter(|own| own.is_called([names, fillers]));
    let all = called.flat_map(|&own| ways.split(' ').map(move |way| (own, way)));
    all.filter(|own| fitting(own) > 0).max_by_key(fitting)
}

/// Adds to a time of day any columns of milliseconds, and of AM and PM.
fn extend_clock(clock: &mut Field, row: &Row, columns: &[&Column<'_>]) {
    let text = clock.text(row);
    if clock.suffix.is_empty() && text.iter().all(|own| own.is_ascii_digit() || *own == b':') {
        let has_seconds = text.split(|&own| own == b':').count() == 3;
        let is_half = |cell: &str| matches!(&*cell.to_lowercase(), "am" | "pm");
        clock.parts.extend(part(columns, "%f").filter(|_| has_seconds).map(|ms| (":", ms.0.index)));
        clock.parts.extend(columns.iter().find(|own| own.all(is_half)).map(|own| (" ", own.index)));
    }
}

/// The best of `pool`, to go with any `anchor`.
fn best<'a, 'b>(
    mut pool: Vec<&'b Candidate<'a>>,
    anchor: Option<&Candidate<'_>>,
    table: &Table<'_>,
) -> Result<Option<&'b Candidate<'a>>> {
    let key = |own: &&Candidate<'_>| {
        let is_akin = anchor.is_some_and(|anchor| anchor.stem() == own.stem());
        let coarseness = [DateAndClock, Clock, Date].map(|kind| own.kind != Some(kind));
        (!is_akin, own.rank, !own.column.is_full, coarseness)
    };
    let Some(first) = pool.iter().copied().min_by_key(key) else { return Ok(None) };
    pool.retain(|own| key(own) == key(&first));
    let is_weak = first.rank >= Rank::Weak && first.kind != Some(Clock);
    if is_weak || pool.iter().all(|own| own.column.cells == first.column.cells) {
        return Ok(Some(first));
    }
    let (names, time) = (table.joined_names(&used(&pool)), option("time"));
    let problem =
        format!("the columns {names:?} all hold times; name that of the events with {time}");
    let advise = |refusal: Refusal, own| {
        let mut both = Vec::from_iter([own].into_iter().chain(anchor));
        both.sort_by_key(|own: &&Candidate<'_>| own.kind == Some(Clock));
        refusal.advise("to use this one", &[("time", &table.joined_names(&used(&both)))])
    };
    Err(pool.into_iter().take(3).fold(Refusal::new(problem), advise).or_file_order().into())
}

impl<'a> Candidate<'a> {
    fn of(column: &'a Column<'a>, given: Option<&TimeFormat>) -> Self {
        let (cells, is_event) = (column.first_cells(), column.is_called([EVENT_TIME, ""]));
        let usual = TIME.split(' ').position(|name| name == column.simple);
        let applies = |own: &&TimeFormat| {
            let is_meant = is_event || usual.is_some() || matches!(own, TimeFormat::Pattern(_));
            is_meant && most(cells, |cell| own.parse(cell.as_bytes()).is_some())
        };
        let given = given.filter(applies);
        let format = given.cloned().or_else(|| compact_format(column, is_event));
        let times = cells.iter().filter_map(|cell| format.as_ref()?.parse(cell.as_bytes()));
        let is_epoch = column.is_epoch() && format.is_none();
        let kind = match times.max_by_key(|time| !time.stamp.is_midnight()) {
            Some(time) if time.kind == Clock => Some(Clock),
            Some(time) => Some(if time.stamp.is_midnight() { Date } else { DateAndClock }),
            None => column.kind.map(|kind| if is_epoch { DateAndClock } else { kind }),
        };
        let is_dated = matches!(kind, Some(Date | DateAndClock));
        // A column that is called a time, or has one in it, must be reported if it cannot be read.
        let is_point = column.has_word(POINT) && most(cells, |cell| has_digit(cell));
        let has_clock = |cell: &&str| {
            let has_colons = cell.split(':').filter(|own| has_digit(own)).count() > 2;
            let fits = || rare_formats(cell.as_bytes()).any(|own| own.contains("%H"));
            cell.len() < 40 && cell.contains(' ') && (has_colons || fits())
        };
        let rank = match usual {
            Some(position) => Rank::Usual(position),
            _ if given.is_some() => Rank::Event,
            _ if is_event && (is_dated || is_point || column.kind == Some(Clock)) => Rank::Event,
            _ if !column.is_full || is_epoch && column.has_word(ID) => Rank::Partner,
            _ if is_dated && !is_epoch => Rank::Dated,
            _ if is_epoch || kind.is_some() && column.is_called(["time t zeit", EVENT_TIME]) => {
                Rank::Weak
            }
            _ if kind.is_none() && most(cells, has_clock) => Rank::Weak,
            _ => Rank::Partner,
        };
        Self { column, field: Field::of(column.index), format, kind, rank }
    }

    /// Whether this has the date or the time of day that `anchor` lacks.
    fn completes(&self, anchor: &Self, table: &Table<'_>) -> bool {
        let is_whole = self.kind == Some(DateAndClock) && self.rank < Rank::Weak;
        let is_time_of = |time: &Self, date: &Self| {
            date.column.simple.replace("date", "time") == time.column.simple
        };
        match anchor.kind {
            Some(Date) if self.kind == Some(Number) => is_time_of(self, anchor),
            Some(Date) => self.kind == Some(Clock) || is_whole && self.refines(anchor, table),
            Some(Clock) => is_whole || self.may_be_date(),
            _ => is_time_of(anchor, self),
        }
    }

    /// Whether this has the whole time of what `date` has the day of.
    fn refines(&self, date: &Self, table: &Table<'_>) -> bool {
        let seconds = |own: &Self, row| lone_time(&own.field.text(row), own.format.as_ref());
        let agrees = |row| match seconds(self, row).zip(seconds(date, row)) {
            Some((whole, day)) => (whole - day).abs() < 2.0 * DAY as f64,
            None if self.column.kind == Some(Number) => true,
            None => self.field.text(row).starts_with(&date.field.text(row)),
        };
        self.kind == Some(DateAndClock) && table.rows.iter().all(agrees)
    }

    /// Days may be numbered. If they cannot be read at all, that must be reported.
    fn may_be_date(&self) -> bool {
        let is_day = self.column.has_word(DAY_WORDS) && !self.column.cells.is_empty();
        self.kind == Some(Date) || is_day && self.kind != Some(Clock)
    }

    /// What `end_date` and `end_time` have in common.
    fn stem(&self) -> String {
        self.column.simple.replace("date", "").replace("time", "")
    }
}

/// The format of times that look like numbers: `20240301`, `093000`, or a spreadsheet's `45352.5`.
fn compact_format(column: &Column<'_>, is_event: bool) -> Option<TimeFormat> {
    let days = |cell: &str| cell.replace(',', ".").parse::<f64>().unwrap_or_default();
    let decimals = |cell: &str| cell.split_once(['.', ',']).map_or(0, |own| own.1.len());
    // These may as well be the seconds of a day, unless the name or the fractions show otherwise.
    // A spreadsheet writes five decimals, and other programs enough for a whole second.
    let is_exact = |cell: &str| decimals(cell) <= 5 || (days(cell) * 864e2 + 0.01).fract() < 0.02;
    let has_fractions = || column.all(is_exact) && !column.all(|cell| decimals(cell) < 5);
    let is_serial = column.all(|cell| SERIAL_DATES.contains(&(days(cell) as i64)));
    if is_serial && (column.has_word("date datetime datum") || is_event && has_fractions()) {
        return Some(TimeFormat::Serial);
    }
    // Times of day have a leading zero now and then, and ids always or never.
    let zeros = column.cells.iter().filter(|cell| cell.starts_with('0')).count();
    let is_day = column.has_word(DAY_WORDS) && !column.has_word("time");
    let may_be_clock =
        |length| !is_day && (is_event || length > 4 && (1..column.cells.len()).contains(&zeros));
    COMPACT.iter().find_map(|&(pattern, length)| {
        let (format, is_date) = (TimeFormat::new(pattern), pattern.starts_with("%Y"));
        let is_likely =
            |cell: &str| if is_date { ("19".."21").contains(&cell) } else { may_be_clock(length) };
        let fits = |cell: &str| cell.len() == length && format.parse(cell.as_bytes()).is_some();
        column.all(|cell| is_likely(cell) && fits(cell)).then_some(format)
    })
}
