//! The columns that give the time of an event.
//!
//! One column is the anchor, by its name or else by its values. Whatever it lacks, the date or the
//! time of day, comes from the one other column that has it, or from columns such as `Month`.

use pdfa_core::message::option;

use super::table::{Column, TIME, Table, most};
use crate::data::events::Rules;
use crate::data::number::plain_number;
use crate::data::row::Row;
use crate::data::table::Field;
use crate::data::time::{DAY, Kind, SERIAL_DATES, TimeFormat, epoch_unit, lone_time};
use crate::error::{Result, quote};
use crate::options::NONE;
use crate::remedy::Refusal;

/// A name made only of these is that of the time of an event.
const EVENT_WORDS: &str = "date time timestamp datetime stamp day ts dt utc local at on of event \
    activity action log logged created occurred recorded start started end ended complete completed \
    finish finished when datum tag zeit uhrzeit zeitpunkt zeitstempel fecha hora data heure \
    horodatage tijd tijdstip epoch unix t s sec secs seconds ms millis us micros ns nanos";

/// Those of them that cannot name a length of time.
const POINT_WORDS: &str = "timestamp datetime stamp ts at when epoch unix date zeitstempel";

/// Parts of the name of a column in which `01:30` is a length of time.
const DURATIONS: &str = "duration dauer elapsed spent taken wait delay length";

/// How words begin that name a time which belongs to the case or the plan, not to the event.
const OTHER_TIMES: &str =
    "due deadline birth born dob expir planned promised expected estimated fällig frist geburt";

/// The names of a time's parts, and their greatest values.
const PARTS: [(&str, i64); 7] = [
    ("year yr yyyy jahr", 9999),
    ("month mon mm monat", 12),
    ("day date dd dom tag", 31),
    ("hour hours hr hh stunde", 24),
    ("minute minutes min mi", 59),
    ("second seconds sec ss sekunde", 60),
    ("millisecond milliseconds millis milli msec ms", 999),
];

type Columns<'a> = [&'a Column<'a>];

/// The times of an event, first to last in weight. The columns `taken` have other roles.
pub(super) fn time_fields(
    table: &Table<'_>,
    taken: &[usize],
    rules: &mut Rules,
) -> Result<Vec<Field>> {
    let (named, settled) = (table.named("time")?, &table.context.options.splitting);
    let mut free = table.others(taken);
    let is_other = |word: &String| OTHER_TIMES.split(' ').any(|start| word.starts_with(start));
    free.retain(|own| !own.words.iter().any(is_other));
    let chosen = named.clone().unwrap_or_else(|| {
        let usual = table.usual(TIME);
        // The best name may hold only the time of day, as `end_time` does beside `end_date`.
        let stem = usual.and_then(|time| table.columns[time].simple.strip_suffix("time"));
        stem.and_then(|stem| table.usual(&format!("{stem}date"))).into_iter().chain(usual).collect()
    });
    let plain = Vec::from_iter(chosen.iter().copied().map(Field::of));
    if let Some(format) = settled.time_format.as_deref().map(TimeFormat::new) {
        let fits = |field: &Field| most(table.rows, |row| format.parse(&field.text(row)).is_some());
        let joined = Some(Field::joined("", " ", chosen.iter().copied(), "")).filter(fits);
        // A format that fits nothing is reported with the first value. A model's may not apply.
        let applies = table.context.given.time_format.is_some() || plain.first().is_some_and(fits);
        if !chosen.is_empty() && (joined.is_some() || applies) {
            rules.format = Some(format);
            return Ok(joined.map_or(plain, |field| vec![field]));
        }
        let is_pattern = matches!(format, TimeFormat::Pattern(_));
        let is_it = |own: &Column<'_>| {
            (is_pattern || own.is_called(EVENT_WORDS, "")) && fits(&Field::of(own.index))
        };
        if named.is_none()
            && chosen.is_empty()
            && let Some(own) = the_one(&free, is_it, &[], "times")?
        {
            rules.format = Some(format);
            return Ok(vec![Field::of(own.index)]);
        }
    }
    let own = Vec::from_iter(chosen.iter().map(|&column| &table.columns[column]));
    let is_closed = own.len() != 1 || settled.columns.time.iter().any(|name| name == NONE);
    let fields = match own[..] {
        _ if named.is_some() && is_closed => {
            let uses_all =
                |fields: &Vec<Field>| fields.iter().flat_map(Field::columns).count() == own.len();
            complete(table, &own, None, None, rules).ok().filter(uses_all).unwrap_or(plain)
        }
        [time] if named.is_some() && time.kind != Some(Kind::Clock) => plain,
        [date, time] => complete(table, &free, Some(time), Some(date), rules)?,
        [time] => complete(table, &free, Some(time), None, rules)?,
        _ => {
            let anchor = anchor(&free)?;
            let fields = complete(table, &free, anchor, None, rules)?;
            let used = fields.iter().flat_map(Field::columns);
            let names = Vec::from_iter(used.map(|column| table.columns[column].name));
            if let Some(time) = anchor.filter(|own| !is_sure(own) && names.contains(&own.name)) {
                let refusal = Refusal::new(format!(
                    "the times in {} go against the order of the rows, and may not be those of the events",
                    quote(time.name)
                ));
                let refusal = refusal.advise("if they are", &[("time", &names.join(","))]);
                rules.if_reordered = Some(refusal.or_file_order());
            }
            fields
        }
    };
    let first = fields.first().and_then(Field::plain);
    rules.format = first.and_then(|column| numeric_dates(&table.columns[column]));
    Ok(fields)
}

/// The column of times where no usual name marks one. Ignoring it would misorder the events.
fn anchor<'a>(free: &Columns<'a>) -> Result<Option<&'a Column<'a>>> {
    let first = |test: &dyn Fn(&Column<'_>) -> bool| free.iter().copied().find(|own| test(own));
    let dated = the_one(free, |own| is_dated(own) && (own.is_full || is_sure(own)), &[], "dates")?;
    let is_id = |own: &Column<'_>| own.has_word("id key no nr number phone amount");
    // The best evidence first. A column that is called a time and cannot be read must be reported.
    Ok(first(&|own| is_sure(own) && is_epoch(own))
        .or(dated)
        .or(first(&|own| {
            is_sure(own) && most(&own.cells, |cell| cell.iter().any(u8::is_ascii_digit))
        }))
        .or(first(&|own| own.is_full && is_epoch(own) && !is_id(own)))
        .or(first(&|own| own.is_called(EVENT_WORDS, "") && own.kind == Some(Kind::Clock)))
        .or(first(&|own| {
            own.is_called("time t zeit", EVENT_WORDS) && own.is_full && own.kind.is_some()
        })))
}

/// The `anchor` and any `date` that is known to go with it, with the rest from the `free` columns.
fn complete<'a>(
    table: &Table<'_>,
    free: &Columns<'a>,
    anchor: Option<&'a Column<'a>>,
    date: Option<&'a Column<'a>>,
    rules: &mut Rules,
) -> Result<Vec<Field>> {
    let [year, month, day, hour, minute, second, millisecond] =
        PARTS.map(|part| find_part(free, part));
    let is_whole = |own: &Column<'_>| own.kind == Some(Kind::DateAndClock) || is_epoch(own);
    let is_date = |own: &&Column<'_>| is_dated(own) && !is_whole(own);
    let (mut date, mut time) =
        (date.or(anchor.filter(is_date)), anchor.filter(|own| !is_date(own)));
    let is_partial = !free.iter().any(|own| is_dated(own));
    let date_parts = match (year, month, day) {
        _ if time.is_some_and(is_whole) => None,
        (Some(year), Some(month), Some(day)) => {
            Some(Field::joined("", "/", [year, month, day], ""))
        }
        (Some(year), Some(month), None) if is_partial => {
            Some(Field::joined("", "/", [year, month], "/1"))
        }
        (None, Some(month), Some(day)) if is_partial => {
            Some(Field::joined("2000/", "/", [month, day], ""))
        }
        _ => None,
    };
    rules.lacks_year = date_parts.is_some() && year.is_none();
    time = time.filter(|own| {
        date_parts.is_none() || ![day, second, millisecond].contains(&Some(own.index))
    });
    let has_clock = time.map_or(hour.is_some(), |own| own.kind == Some(Kind::Clock));
    if date_parts.is_none() && date.is_none() && has_clock {
        // Days may be numbered. If they cannot be read at all, that must be reported.
        let is_day = |own: &Column<'_>| {
            is_partial
                && own.has_word("date day datum")
                && !own.cells.is_empty()
                && own.kind != Some(Kind::Clock)
        };
        date = the_one(free, |own| is_dated(own) || is_day(own), time.as_slice(), "dates")?;
    }
    // Whether a column has the whole time of what `date` has the day of.
    let refines = |own: &Column<'_>, date: &Column<'_>| {
        let agrees = |row: &Row| {
            let (whole, day) = (row.get(own.index), row.get(date.index));
            let apart =
                lone_time(whole, None).zip(lone_time(day, None)).map(|(a, b)| (a - b).abs());
            whole.starts_with(day)
                || apart.map_or(is_sure(own) && is_epoch(own), |apart| apart < 2.0 * DAY as f64)
        };
        is_whole(own) && own.is_full && table.rows.iter().all(agrees)
    };
    if time.is_none() && (date.is_some() || date_parts.is_some()) {
        let is_clock = |own: &Column<'_>| {
            own.kind == Some(Kind::Clock)
                && !DURATIONS.split(' ').any(|part| own.simple.contains(part))
        };
        let is_finer =
            |own: &Column<'_>| is_clock(own) || date.is_some_and(|date| refines(own, date));
        time = the_one(free, is_finer, date.as_slice(), "times of day")?;
    }
    date = date.filter(|date| !time.is_some_and(|time| refines(time, date)));
    if let Some((date, time)) =
        date.zip(time).filter(|own| own.0.kind.is_some() && own.1.kind == Some(Kind::Number))
    {
        // Beside a date, `093000` is a time of day.
        let is_clock = |length| {
            time.all(|cell| cell.len() == length && cell[..2] < b"24"[..] && cell[2] < b'6')
        };
        if (date.kind == Some(Kind::Date) || date.cells[0].len() == 8)
            && (is_clock(4) || is_clock(6))
        {
            return Ok(vec![Field::joined("", " ", [date.index, time.index], "")]);
        }
    }
    let date = date_parts.or(date.map(|own| Field::of(own.index)));
    rules.is_order_only = date.is_some() && time.is_some_and(|own| own.kind != Some(Kind::Clock));
    let clock_parts = [hour, minute, second].into_iter().map_while(|part| part);
    let clock_parts =
        Field::joined("", ":", clock_parts, if minute.is_some() { "" } else { ":00" });
    let clock_parts = Some(clock_parts).filter(|_| hour.is_some() && date.is_some());
    let mut clock = time.map(|own| Field::of(own.index)).or(clock_parts);
    if let Some((clock, row)) = clock.as_mut().zip(table.rows.first())
        && let text = clock.text(row)
        && let [_, rest @ ..] = &Vec::from_iter(text.split(|&byte| byte == b':'))[..]
        && rest.iter().all(|part| part.len() <= 2)
    {
        let is_half = |cell: &[u8]| matches!(&cell.to_ascii_lowercase()[..], b"am" | b"pm");
        let half = free.iter().find(|own| own.all(is_half) && !rest.is_empty());
        clock.parts.extend(millisecond.filter(|_| rest.len() == 2).map(|column| (":", column)));
        clock.parts.extend(half.filter(|_| clock.suffix.is_empty()).map(|own| (" ", own.index)));
    }
    Ok(date.into_iter().chain(clock).collect())
}

/// The column that passes `test`. Of several, one with no gaps, or else one that goes with a
/// `partner` and is called the date or time of an event, is preferred. Any other choice is refused.
fn the_one<'a>(
    free: &Columns<'a>,
    test: impl Fn(&Column<'_>) -> bool,
    partner: &Columns<'_>,
    what: &str,
) -> Result<Option<&'a Column<'a>>> {
    let mut found = Vec::from_iter(free.iter().copied().filter(|own| test(own)));
    let preferences: [&dyn Fn(&&Column<'_>) -> bool; 3] = [
        &|own| own.is_called("date day datum", "") && !partner.is_empty(),
        &|own| own.is_full,
        &|own| own.is_called(EVENT_WORDS, "") && !partner.is_empty(),
    ];
    for is_preferred in preferences {
        if found.iter().any(is_preferred) {
            found.retain(is_preferred);
        }
    }
    if found.iter().all(|own| own.cells == found[0].cells) {
        return Ok(found.first().copied());
    }
    let (names, time) = (Vec::from_iter(found.iter().map(|own| quote(own.name))), option("time"));
    let names = names.join(", ");
    let problem =
        format!("the columns {names} all hold {what}; name the one that orders events with {time}");
    let advise = |refusal: Refusal, own: &&Column<'_>| {
        let mut both = [partner, &[own]].concat();
        both.sort_by_key(|own| own.kind == Some(Kind::Clock));
        let both = Vec::from_iter(both.iter().map(|own| own.name)).join(",");
        refusal.advise("to use this one", &[("time", &both)])
    };
    Err(found.iter().take(3).fold(Refusal::new(problem), advise).or_file_order().into())
}

/// The column that is called after one of the [`PARTS`], and holds such.
fn find_part(free: &Columns<'_>, (names, greatest): (&str, i64)) -> Option<usize> {
    let least = if greatest == PARTS[0].1 { 1000 } else { 0 };
    let fits = |cell: &[u8]| match plain_number(cell) {
        Some((number, _)) => (least..=greatest).contains(&number),
        None => names == PARTS[1].0 && cell.len() >= 3 && cell.iter().all(u8::is_ascii_alphabetic),
    };
    Some(free.iter().find(|own| own.is_called(names, "event log of") && own.all(fits))?.index)
}

/// The format of dates that are written as one number: `20240301`, or a spreadsheet's `45352`.
fn numeric_dates(column: &Column<'_>) -> Option<TimeFormat> {
    let length = column.cells.first().filter(|_| column.kind != Some(Kind::DateAndClock))?.len();
    let is_serial =
        |cell: &[u8]| plain_number(cell).is_some_and(|own| SERIAL_DATES.contains(&own.0));
    // These may as well be the seconds of a day, unless the name or the fractions show otherwise.
    // A spreadsheet writes five decimals, and other programs enough for a whole second.
    let decimals = |cell: &[u8]| {
        cell.iter().rposition(|byte| b".,".contains(byte)).map_or(0, |at| cell.len() - at - 1)
    };
    let is_whole_second =
        |billionths| (u64::from(billionths) * 864 + 100_000) % 10_000_000 < 200_000;
    let is_of_a_day = |cell: &[u8]| {
        decimals(cell) <= 5 || plain_number(cell).is_some_and(|own| is_whole_second(own.1))
    };
    let has_fractions = || {
        column.is_called(EVENT_WORDS, "")
            && column.all(is_of_a_day)
            && !column.all(|cell| decimals(cell) < 5)
    };
    if column.all(is_serial) && (column.has_word("date datetime datum") || has_fractions()) {
        return Some(TimeFormat::Serial);
    }
    let format =
        TimeFormat::new([8, 12, 14].contains(&length).then(|| &"%Y%m%d%H%M%S"[..length - 2])?);
    let fits = |cell: &[u8]| {
        cell.len() == length && matches!(&cell[..2], b"19" | b"20") && format.parse(cell).is_some()
    };
    column.all(fits).then_some(format)
}

/// Whether the column holds the time of the event, and of nothing else.
fn is_sure(column: &Column<'_>) -> bool {
    column.is_called(EVENT_WORDS, "")
        && (column.has_word(POINT_WORDS) || is_dated(column) || is_epoch(column))
}

fn is_dated(column: &Column<'_>) -> bool {
    matches!(column.kind, Some(Kind::Date | Kind::DateAndClock)) || numeric_dates(column).is_some()
}

fn is_epoch(column: &Column<'_>) -> bool {
    let is_time = |cell: &&[u8]| plain_number(cell).and_then(|own| epoch_unit(own.0)).is_some();
    column.kind == Some(Kind::Number) && most(&column.cells[..column.cells.len().min(64)], is_time)
}
