//! The columns that give the times of events, where names alone do not settle them.

use pdfa_core::message::option;

use super::context::Context;
use super::names::TimeRole;
use super::values::Values;
use crate::data::events::Rules;
use crate::data::number::plain_number;
use crate::data::row::Row;
use crate::data::table::Field;
use crate::data::time::{Kind, TimeFormat, epoch_unit};
use crate::error::Result;
use crate::remedy::Refusal;

/// A name made only of these is that of the time of an event.
const EVENT_WORDS: &str = "date time timestamp datetime stamp day ts dt utc local at on of event \
    activity action log logged created occurred recorded start started end ended complete completed \
    finish finished when datum tag zeit uhrzeit zeitpunkt zeitstempel fecha hora data heure \
    horodatage tijd tijdstip epoch unix t s sec secs seconds ms millis us micros ns nanos";

/// Those of them that cannot name a length of time, and those that can.
const POINT_WORDS: &str = "timestamp datetime stamp ts at when epoch unix date zeitstempel";
const LENGTH_WORDS: &str = "time t zeit";

const DATE_WORDS: &str = "date day datum";

/// Words in the name of a column in which `01:30` is a length of time.
const DURATIONS: [&str; 8] =
    ["duration", "dauer", "elapsed", "spent", "taken", "wait", "delay", "length"];

/// How words begin that name a time which belongs to the case or the plan, not to the event.
const OTHER_TIMES: &str =
    "due deadline birth born dob expir planned promised expected estimated fällig frist geburt";

/// The names of a time's parts, from the year to the millisecond.
const PARTS: [&str; 7] = [
    "year yr yyyy jahr",
    "month mon monat",
    "day date dd dom tag",
    "hour hours hr hh stunde",
    "minute minutes min",
    "second seconds sec sekunde",
    "millisecond milliseconds millis milli msec ms",
];

/// Dates that are written as one number, by their length.
const COMPACT: [(usize, &str); 3] = [(8, "%Y%m%d"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S")];

/// The times of an event, first to last in weight. `taken` have other roles.
pub(super) fn time_fields(
    role: &TimeRole,
    values: &Values<'_>,
    taken: &[usize],
    rules: &mut Rules,
    context: Context<'_>,
) -> Result<Vec<Field>> {
    let is_other = |word: &String| OTHER_TIMES.split(' ').any(|start| word.starts_with(start));
    let is_free =
        |column: &usize| !taken.contains(column) && !values.words(*column).iter().any(is_other);
    let free = Candidates { values, columns: values.columns().filter(is_free).collect() };
    let format = context.options.splitting.time_format.as_deref().map(TimeFormat::new);
    let (named, is_closed) = match role {
        TimeRole::Only(time) => (&time[..], true),
        TimeRole::Named(time) | TimeRole::Usual(time) => (&time[..], false),
        TimeRole::Unknown => (&[][..], false),
    };
    let formatted = format
        .as_ref()
        .filter(|_| !is_closed || !named.is_empty())
        .and_then(|format| free.in_format(named, format));
    let plain = || named.iter().copied().map(Field::of).collect();
    let mut fields = match (formatted, role) {
        (Some(fields), _) => {
            rules.format = format;
            fields
        }
        // A format that fits nothing is reported with the first value. A model's may not apply.
        (None, _) if context.given.time_format.is_some() && !named.is_empty() => {
            rules.format = format;
            plain()
        }
        (None, TimeRole::Named(time) | TimeRole::Only(time)) if time.len() > 1 || is_closed => {
            let own = Candidates { values, columns: time.clone() }.assembled(None, rules);
            own.filter(|fields| fields.iter().flat_map(Field::columns).count() == time.len())
                .unwrap_or_else(plain)
        }
        (None, _) => free.completed(named, matches!(role, TimeRole::Named(_)), rules)?,
    };
    if let (None, Some(column)) = (&rules.format, fields.first().and_then(Field::plain)) {
        let fits = |&(length, pattern): &(usize, &str)| {
            let format = TimeFormat::new(pattern);
            let is_date = |cell: &[u8]| {
                cell.len() == length
                    && matches!(&cell[..2], b"19" | b"20")
                    && format.parse(cell).is_some()
            };
            values.all(column, is_date).then_some(format)
        };
        rules.format = COMPACT.iter().find_map(fits);
    }
    if let ([last], false) | ([_, last], false) =
        (&mut fields[..], is_closed || rules.format.is_some())
    {
        free.add_tail(last);
    }
    rules.time_count = fields.len();
    Ok(fields)
}

/// The columns that may hold times.
struct Candidates<'a> {
    values: &'a Values<'a>,
    columns: Vec<usize>,
}

impl Candidates<'_> {
    /// The `named` columns, or else any one, if they are written in `format`.
    fn in_format(&self, named: &[usize], format: &TimeFormat) -> Option<Vec<Field>> {
        let fits = |field: &Field| {
            let fits = |row: &&Row| {
                let mut text = Vec::new();
                field.write(row, &mut text);
                format.parse(&text).is_some()
            };
            2 * self.values.rows.iter().filter(fits).count() > self.values.rows.len()
        };
        let Some(&first) = named.first() else {
            let is_pattern = matches!(format, TimeFormat::Pattern(_));
            let columns = self.find(|column| {
                (is_pattern || self.is_event_time(column)) && fits(&Field::of(column))
            });
            return (columns.len() == 1).then(|| vec![Field::of(columns[0])]);
        };
        let parts = named.iter().map(|&column| (if column == first { "" } else { " " }, column));
        let joined = Field { parts: parts.collect(), suffix: "" };
        if fits(&joined) {
            return Some(vec![joined]);
        }
        fits(&Field::of(first)).then(|| named.iter().copied().map(Field::of).collect())
    }

    /// The time that the `named` columns, or else the values, suggest, with any parts that it lacks.
    fn completed(&self, named: &[usize], is_given: bool, rules: &mut Rules) -> Result<Vec<Field>> {
        let values = self.values;
        let time = if named.is_empty() { self.unnamed()? } else { named.to_vec() };
        let is_whole =
            |&column: &usize| values.holds(column, &[Kind::DateAndClock]) || self.is_epoch(column);
        let is_date = |column| values.holds(column, &[Kind::Date]);
        let is_clock = |column| values.holds(column, &[Kind::Clock]);
        if !time.iter().any(is_whole)
            && (!is_given || time.iter().copied().all(is_clock))
            && let Some(fields) =
                self.assembled(time.iter().copied().find(|&column| is_clock(column)), rules)
        {
            return Ok(fields);
        }
        let pairs: Vec<Vec<usize>> = match time[..] {
            [clock] if is_clock(clock) => {
                self.dates().into_iter().map(|date| vec![date, clock]).collect()
            }
            [date] if !is_given && is_date(date) => {
                self.clocks(date).into_iter().map(|clock| vec![date, clock]).collect()
            }
            _ => Vec::new(),
        };
        let list = |columns: &[usize]| {
            columns.iter().map(|&column| values.name(column)).collect::<Vec<_>>().join(",")
        };
        if pairs.len() > 1 {
            let shown: Vec<String> = pairs.iter().map(|pair| values.header.show(pair)).collect();
            let refusal = Refusal::new(format!("the times {} disagree", shown.join(" and ")));
            let advise = |refusal: Refusal, pair: &Vec<usize>| {
                refusal.advise("to use this pair", &[("time", &list(pair))])
            };
            rules.if_rivals_disagree = Some(pairs.iter().fold(refusal, advise).or_file_order());
        }
        let chosen = pairs.first().unwrap_or(&time);
        if named.is_empty() && !time.iter().all(|&column| self.is_surely_time(column)) {
            let shown = values.header.show(chosen);
            let problem = format!(
                "the times in {shown} go against the order of the rows, and may not be those of the events"
            );
            rules.if_reordered = Some(
                Refusal::new(problem)
                    .advise("if they are", &[("time", &list(chosen))])
                    .or_file_order(),
            );
        }
        Ok(if pairs.is_empty() { time } else { pairs.concat() }
            .into_iter()
            .map(Field::of)
            .collect())
    }

    /// The column of times in a table where no usual name marks one. Ignoring it would misorder events.
    fn unnamed(&self) -> Result<Vec<usize>> {
        let values = self.values;
        let dated = self.find(|column| {
            (values.is_full(column) || self.is_surely_time(column)) && self.is_dated(column)
        });
        let dated = self.fullest(dated);
        if dated.len() > 1 {
            let refusal = Refusal::new(format!(
                "the columns {} all hold dates; name the one that orders events with {}",
                values.header.show(&dated).replace(" + ", ", "),
                option("time")
            ));
            let advise = |refusal: Refusal, column: &usize| {
                refusal.advise("to use this one", &[("time", values.name(*column))])
            };
            return Err(dated.iter().take(3).fold(refusal, advise).or_file_order().into());
        }
        let has_digit = |cell: &[u8]| cell.iter().any(u8::is_ascii_digit);
        let is_epoch = |column| {
            values.is_full(column)
                && self.is_epoch(column)
                && !values.has_word(column, "id key no nr number phone amount")
        };
        let is_count_or_clock =
            |column| values.is_full(column) && values.holds(column, &[Kind::Number, Kind::Clock]);
        // The best evidence first. A column that is called a time and cannot be read must be reported.
        let kinds: [&dyn Fn(usize) -> bool; 5] = [
            &|column| self.is_surely_time(column) && self.is_epoch(column),
            &|column| dated.contains(&column),
            &|column| self.is_surely_time(column) && values.most(column, has_digit),
            &is_epoch,
            &|column| {
                values.is_called(column, LENGTH_WORDS, EVENT_WORDS) && is_count_or_clock(column)
                    || self.is_event_time(column) && values.holds(column, &[Kind::Clock])
            },
        ];
        Ok(kinds.iter().find_map(|kind| self.find(kind).first().copied()).into_iter().collect())
    }

    /// A date and a time of day, of which one or both are spread over columns such as `Month`.
    fn assembled(&self, clock: Option<usize>, rules: &mut Rules) -> Option<Vec<Field>> {
        let [year, month, day, hour, minute, second] =
            [0, 1, 2, 3, 4, 5].map(|part| self.part(part));
        let first = |columns: Vec<usize>| columns.first().copied();
        let clock = clock.or_else(|| first(self.find(|column| self.is_clock(column))));
        let hour = hour.filter(|_| clock.is_none());
        let date = match (year, month, day) {
            (Some(year), Some(month), Some(day)) => {
                Field { parts: vec![("", year), ("/", month), ("/", day)], suffix: "" }
            }
            (Some(year), Some(month), None)
                if self.dates().is_empty() && clock.or(hour).is_none() =>
            {
                Field { parts: vec![("", year), ("/", month)], suffix: "/1" }
            }
            (None, Some(month), Some(day))
                if !self.columns.iter().any(|&column| self.is_dated(column)) =>
            {
                rules.lacks_year = true;
                Field { parts: vec![("2000/", month), ("/", day)], suffix: "" }
            }
            _ => Field::of(first(self.dates()).filter(|_| hour.is_some())?),
        };
        let clock = clock.map(Field::of).or(hour.map(|hour| {
            let rest = [minute, second].into_iter().map_while(|part| Some((":", part?)));
            Field {
                parts: [("", hour)].into_iter().chain(rest).collect(),
                suffix: if minute.is_some() { "" } else { ":00" },
            }
        }));
        Some([date].into_iter().chain(clock).collect())
    }

    /// Adds to a time of day the milliseconds, or the half of the day, from a column of their own.
    fn add_tail(&self, field: &mut Field) {
        let Some(row) = self.values.rows.first() else { return };
        let mut text = Vec::new();
        field.write(row, &mut text);
        let is_half =
            |cell: &[u8]| cell.eq_ignore_ascii_case(b"am") || cell.eq_ignore_ascii_case(b"pm");
        let parts: Vec<&[u8]> = text.split(|&byte| byte == b':').collect();
        if parts.len() > 1 && parts[1..].iter().all(|part| part.len() <= 2) {
            field
                .parts
                .extend(self.part(6).filter(|_| parts.len() == 3).map(|column| (":", column)));
            let half =
                self.find(|column| field.suffix.is_empty() && self.values.all(column, is_half));
            field.parts.extend(half.first().map(|&column| (" ", column)));
        }
    }

    /// The column that is called after one of the [`PARTS`], and holds such.
    fn part(&self, part: usize) -> Option<usize> {
        let range = [1000..=9999, 1..=12, 1..=31, 0..=24, 0..=59, 0..=60, 0..=999][part].clone();
        let fits = |cell: &[u8]| match plain_number(cell) {
            Some((number, _)) => range.contains(&number),
            None => part == 1 && cell.len() >= 3 && cell.iter().all(u8::is_ascii_alphabetic),
        };
        let is_it = |column| {
            self.values.is_called(column, PARTS[part], "event log of")
                && self.values.all(column, fits)
        };
        self.find(is_it).first().copied()
    }

    /// The columns that may hold the date of a time of day.
    fn dates(&self) -> Vec<usize> {
        let values = self.values;
        let dated = self.find(|column| self.is_dated(column));
        if dated.is_empty() {
            // Days may be numbered. If they cannot be read at all, that must be reported.
            return self.fullest(self.find(|column| {
                values.has_word(column, DATE_WORDS)
                    && values.filled(column).next().is_some()
                    && !values.holds(column, &[Kind::Clock])
            }));
        }
        let plain = dated.iter().find(|&&column| values.is_called(column, DATE_WORDS, ""));
        plain.map(|&column| vec![column]).unwrap_or_else(|| self.fullest(dated))
    }

    /// The columns that may hold the time of day on `date`, alone or after that date.
    fn clocks(&self, date: usize) -> Vec<usize> {
        self.fullest(self.find(|column| {
            let repeats_date = |row: &Row| row.get(column).starts_with(row.get(date));
            self.is_clock(column)
                || self.values.holds(column, &[Kind::DateAndClock])
                    && self.values.rows.iter().all(repeats_date)
                || self.is_surely_time(column) && self.is_epoch(column)
        }))
    }

    /// Those of `columns` that have no gaps, unless all have.
    fn fullest(&self, mut columns: Vec<usize>) -> Vec<usize> {
        if columns.iter().any(|&column| self.values.is_full(column)) {
            columns.retain(|&column| self.values.is_full(column));
        }
        columns
    }

    fn find(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        self.columns.iter().copied().filter(|&column| is_wanted(column)).collect()
    }

    fn is_event_time(&self, column: usize) -> bool {
        self.values.is_called(column, EVENT_WORDS, "")
    }

    fn is_surely_time(&self, column: usize) -> bool {
        self.is_event_time(column)
            && (self.values.has_word(column, POINT_WORDS)
                || self.is_dated(column)
                || self.is_epoch(column))
    }

    fn is_dated(&self, column: usize) -> bool {
        self.values.holds(column, &[Kind::Date, Kind::DateAndClock])
    }

    fn is_clock(&self, column: usize) -> bool {
        let name = self.values.name(column).to_lowercase();
        !DURATIONS.iter().any(|part| name.contains(part))
            && self.values.holds(column, &[Kind::Clock])
    }

    fn is_epoch(&self, column: usize) -> bool {
        self.values.most(column, |cell| {
            plain_number(cell).and_then(|number| epoch_unit(number.0)).is_some()
        })
    }
}
