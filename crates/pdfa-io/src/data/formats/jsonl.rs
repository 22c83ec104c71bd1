//! JSON Lines, or one array of the same values: arrays of symbols, or objects.

use std::ops::Range;

use foldhash::HashMap;
use jiter::{Jiter, JiterError, Peek};
use pdfa_core::message::option;

use crate::data::bytes::trim;
use crate::data::cell::Style;
use crate::data::json::{find_items, for_each_field, malformed, read_symbols, scalar};
use crate::data::number::parse_count;
use crate::data::row::Row;
use crate::data::slot::{Extent, Slot, Source};
use crate::data::summary::{BLANK_LINE, Notes};
use crate::data::symbols::Symbols;
use crate::data::table::{Plan, Rows, SORTED_LIST, Shape, read_times};
use crate::data::time::TimeFormat;
use crate::error::{Error, Result, line_at, quote};
use crate::input::{Input, text};
use crate::limits::Limit;
use crate::options::{Columns, NONE, Splitting};

const KEYS: [&str; 5] = ["symbols", "id", "count", "times", "whole"];

/// The options that name the first of the [`KEYS`].
const OPTIONS: [&str; 3] = ["sequence", "id", "count"];

/// The values of a file.
pub(in crate::data) enum Values {
    Lines(Input),
    /// One array of them all, as `json.dump` writes a list, with the range of each.
    Array {
        document: Vec<u8>,
        items: std::vec::IntoIter<Range<usize>>,
        line: u64,
        offset: usize,
    },
}

/// Values that are each a sequence. A symbol goes straight to its id, with no row in between.
pub(in crate::data) struct JsonSequences {
    values: Values,
    /// What stands in for the first of the [`KEYS`], named by the user. Every object must have them.
    given: [Option<String>; 3],
    /// The same, from a model or the first objects. They are used where an object has them.
    likely: [Option<String>; 3],
    time_format: Option<TimeFormat>,
    has_times: bool,
}

/// Objects as the rows of a table whose columns are dotted paths.
pub(in crate::data) struct JsonRows {
    values: Values,
    columns: HashMap<String, usize>,
    path: String,
}

/// Whether a file with this first line is an array of sequences or events, and not one of symbols.
pub(in crate::data) fn opens_one_array(line: &[u8]) -> bool {
    line.strip_prefix(b"[").is_some_and(|rest| matches!(trim(rest), [] | [b'[' | b'{', ..]))
}

/// The keys for [`JsonSequences`], if it reads objects as `plan` does.
pub(in crate::data) fn direct_keys(plan: &Plan) -> Option<Columns> {
    let Shape::Sequences(roles) = &plan.shape else { return None };
    let keys = &plan.names[..plan.names.len() - plan.constants.len()];
    let name = |column: Option<usize>| column.map(|column| plan.names[column].clone());
    let [sequence, id, count] = [Some(roles.sequence[0]), roles.id, roles.count].map(name);
    let is_direct = roles.sequence.len() == 1
        && roles.style == Style::List
        && plan.used().iter().all(|&column| keys.get(column).is_some_and(|key| !key.contains('.')))
        && roles.times.is_none_or(|times| plan.names[times] == "times")
        && plan.remarks.is_empty();
    is_direct.then(|| Columns { sequence, id, count, ..Columns::default() })
}

impl Values {
    pub(in crate::data) fn open(mut input: Input, is_one_array: bool) -> Result<Self> {
        if !is_one_array {
            return Ok(Self::Lines(input));
        }
        let (mut document, mut items) = (Vec::new(), Vec::new());
        while let Some(line) = input.next_line()? {
            document.extend(line.iter().chain(b"\n"));
            input.limits().check(Limit::Line, document.len() as u64)?;
        }
        find_items(&document, &mut items).map_err(|error| {
            let line = line_at(&document, error.index.min(document.len() - 1));
            let message = format!("{}; correct the JSON, or get a fresh copy", error.error_type);
            text(&document).err().unwrap_or(Error::invalid(message)).at(line)
        })?;
        Ok(Self::Array { document, items: items.into_iter(), line: 1, offset: 0 })
    }

    /// Calls `take` with the next value and its line, or returns `false` at the end.
    #[inline]
    fn next(
        &mut self,
        notes: &mut Notes,
        take: impl FnOnce(&[u8], u64) -> Result<()>,
    ) -> Result<bool> {
        match self {
            Self::Lines(input) => loop {
                let line = input.line() + 1;
                match input.next_line()?.map(trim) {
                    None => return Ok(false),
                    Some([]) => notes.add(BLANK_LINE, 1),
                    Some(value) => {
                        take(value, line).map_err(|error| error.at(line))?;
                        input.release();
                        return Ok(true);
                    }
                }
            },
            Self::Array { document, items, line, offset } => {
                let Some(item) = items.next() else { return Ok(false) };
                *line += line_at(&document[*offset..], item.start - *offset) - 1;
                *offset = item.start;
                take(&document[item], *line).map_err(|error| error.at(*line))?;
                Ok(true)
            }
        }
    }

    fn may_block(&self) -> bool {
        matches!(self, Self::Lines(input) if input.may_block())
    }
}

impl JsonRows {
    pub(in crate::data) fn new(values: Values, names: &[String]) -> Self {
        Self { values, columns: names.iter().cloned().zip(0..).collect(), path: String::new() }
    }
}

impl Rows for JsonRows {
    fn read(&mut self, row: &mut Row, notes: &mut Notes) -> Result<bool> {
        self.values.next(notes, |object, line| {
            row.reset(0);
            row.line = line;
            for_each_field(object, &mut self.path, &mut |path, value| {
                if let Some(&column) = self.columns.get(path) {
                    row.set(column, |out| out.extend_from_slice(value));
                }
            })
        })
    }

    fn select(&mut self, used: &[usize], _: Option<usize>) -> Result<()> {
        self.columns.retain(|_, column| used.contains(column));
        Ok(())
    }

    fn may_block(&self) -> bool {
        self.values.may_block()
    }
}

impl JsonSequences {
    pub(in crate::data) fn new(
        values: Values,
        given: &Columns,
        likely: &Columns,
        splitting: &Splitting,
    ) -> Result<Self> {
        let of = |own: &Columns| [&own.sequence, &own.id, &own.count].map(Clone::clone);
        let (given, mut likely) = (of(given), of(likely));
        for (index, name) in likely.iter_mut().enumerate() {
            name.take_if(|name| given[index].is_some() || name == KEYS[index]);
        }
        if let Some(name) = (1..given.len()).find_map(|index| {
            given[index].as_ref().filter(|_| given[..index].contains(&given[index]))
        }) {
            return Err(Error::invalid(format!("two options name {}; remove one", quote(name))));
        }
        let time_format = splitting.time_format.as_deref().map(TimeFormat::new);
        Ok(Self { values, given, likely, time_format, has_times: splitting.columns.time != [NONE] })
    }
}

impl Source for JsonSequences {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        let (Self { values, given, likely, time_format, has_times }, mut is_moved) = (self, false);
        let is_found = values.next(notes, |json, line| {
            slot.line = line;
            let mut parser = Jiter::new(json);
            let mut read = || {
                let mut is_met = [false; KEYS.len()];
                if parser.peek().map_err(malformed)? == Peek::Array {
                    read_symbols(&mut parser, &mut slot.symbols, symbols)?;
                    require(given, is_met)?;
                } else {
                    let names = names_in(json, given, likely);
                    let times = read_object(&mut parser, names, &mut is_met, slot, symbols)?;
                    require(given, is_met)?;
                    if !is_met[0] {
                        return Err(Error::invalid(format!(
                            "the object has no \"symbols\"; name the key that lists them with {}",
                            option("sequence")
                        )));
                    } else if *has_times && !times.is_empty() {
                        is_moved = read_times(&json[times], time_format.as_ref(), slot)?;
                    }
                }
                parser.finish().map_err(malformed)
            };
            read().map_err(|error| text(json).err().unwrap_or(error))
        });
        notes.add(SORTED_LIST, is_moved.into());
        is_found
    }

    fn may_block(&self) -> bool {
        self.values.may_block()
    }
}

/// What the [`KEYS`] are called in `object`.
fn names_in<'a>(
    object: &[u8],
    given: &'a [Option<String>],
    likely: &'a [Option<String>],
) -> [&'a str; KEYS.len()] {
    std::array::from_fn(|index| {
        let likely = likely.get(index).and_then(Option::as_deref);
        (given.get(index).and_then(Option::as_deref))
            .or(likely.filter(|name| has_key(object, name).unwrap_or(false)))
            .unwrap_or(KEYS[index])
    })
}

/// Fails if a key that the user named has not been met.
#[inline]
fn require(given: &[Option<String>], is_met: [bool; KEYS.len()]) -> Result<()> {
    for ((name, role), is_met) in given.iter().zip(OPTIONS).zip(is_met) {
        if let Some(name) = name.as_ref().filter(|name| !is_met && *name != NONE) {
            return Err(Error::invalid(format!(
                "there is no key {}; give {} a key that every line has, or leave it out",
                quote(name),
                option(role)
            )));
        }
    }
    Ok(())
}

/// Notes which of the [`KEYS`], here called `names`, the object has. Returns where its times are.
fn read_object(
    parser: &mut Jiter<'_>,
    names: [&str; KEYS.len()],
    is_met: &mut [bool; KEYS.len()],
    slot: &mut Slot,
    symbols: &mut Symbols,
) -> Result<Range<usize>> {
    let known = |key: &str| names.iter().position(|&name| name == key);
    let mut times = 0..0;
    let mut next = parser.next_object().map_err(malformed)?.map(known);
    while let Some(index) = next {
        if let Some(index) = index.filter(|&index| std::mem::replace(&mut is_met[index], true)) {
            return Err(Error::invalid(format!("{:?} is given twice; remove one", names[index])));
        }
        let value = parser.peek().map_err(malformed)?;
        match index.map(|index| KEYS[index]) {
            Some("symbols") => read_symbols(parser, &mut slot.symbols, symbols)?,
            _ if index.is_none() || value == Peek::Null => {
                parser.known_skip(value).map_err(malformed)?
            }
            Some("id") => slot.id.push_str(scalar(parser, value)?),
            Some("count") => slot.count = parse_count(scalar(parser, value)?.as_bytes(), false)?,
            Some("times") => {
                let start = parser.current_index();
                parser.known_skip(value).map_err(malformed)?;
                times = start..parser.current_index();
            }
            _ if parser.known_bool(value).map_err(malformed)? => slot.extent = Extent::Whole,
            _ => {}
        }
        next = parser.next_key().map_err(malformed)?.map(known);
    }
    Ok(times)
}

fn has_key(object: &[u8], name: &str) -> Result<bool, JiterError> {
    let mut parser = Jiter::new(object);
    let mut next = parser.next_object()?.map(|key| key == name);
    while next == Some(false) {
        parser.next_skip()?;
        next = parser.next_key()?.map(|key| key == name);
    }
    Ok(next.is_some())
}
