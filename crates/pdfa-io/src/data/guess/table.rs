//! A table as its first rows show it, and the roles that the names of its columns give them.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashSet;
use pdfa_core::message::option;

use super::head::{Context, utf8};
use super::names::{CASE, SEQUENCE, SYMBOL};
use crate::data::bytes::{simplify, trim};
use crate::data::number::serial_number;
use crate::data::row::Row;
use crate::data::time::{Kind, is_missing_time, kind_of, lone_time};
use crate::error::{Error, Result, quote};
use crate::options::{NONE, Splitting};

pub(super) struct Table<'a> {
    pub(super) columns: Vec<Column<'a>>,
    pub(super) rows: &'a [Row],
    pub(super) context: Context<'a>,
}

pub(super) struct Column<'a> {
    pub(super) index: usize,
    pub(super) name: &'a str,
    /// The name as [`simplify`] leaves it.
    pub(super) simple: String,
    /// The words of a name such as `due_date` or `PaymentDueDate`, in lower case.
    pub(super) words: Vec<String>,
    /// Those that are not missing.
    pub(super) cells: Vec<&'a str>,
    pub(super) is_full: bool,
    /// That of most cells, if they are numbers or times. A mistyped one must not hide its column.
    pub(super) kind: Option<Kind>,
}

pub(super) enum Roles {
    Events { case: Vec<usize>, symbol: Vec<usize> },
    Sequences(Vec<usize>),
}

impl<'a> Table<'a> {
    pub(super) fn new(names: &'a [String], rows: &'a [Row], context: Context<'a>) -> Self {
        let columns = names.iter().enumerate().map(|(index, name)| Column::new(index, name, rows));
        Self { columns: columns.collect(), rows, context }
    }

    pub(super) fn roles(&self) -> Result<Roles> {
        let (given, settled) = (&self.context.given.columns, &self.context.options.splitting);
        let wants_events = !given.case.is_empty() || !given.symbol.is_empty();
        let wants_sequences = given.count.is_some() || given.id.is_some();
        let symbol = match self.named("symbol")? {
            // One usual column cannot stand in for a model's several.
            None if settled.columns.symbol.join(",").contains(',') => {
                let several = || self.resolve(&settled.columns.symbol, "symbol");
                self.usual(SEQUENCE).is_none().then(several).transpose()?
            }
            named => named.or_else(|| self.marked("symb", SYMBOL)),
        };
        let usual = self.usual(SEQUENCE).filter(|_| symbol.is_none() || wants_sequences);
        let sequence = self.named("sequence")?.or(usual.map(|column| vec![column]));
        if let Some(sequence) = sequence.filter(|columns| !wants_events && !columns.is_empty()) {
            return Ok(Roles::Sequences(sequence));
        }
        let case = self.named("case")?.or_else(|| self.marked("id", &format!("{CASE} id")));
        let is_cut = settled.window.is_some() || settled.gap.is_some();
        let lacking = match (case.or(is_cut.then(Vec::new)), symbol.filter(|own| !own.is_empty())) {
            _ if wants_sequences => "column of sequences",
            (Some(case), Some(symbol)) => return Ok(Roles::Events { case, symbol }),
            (Some(_), None) => "symbol column",
            (None, Some(_)) => "case column",
            (None, None) => "case or symbol column",
        };
        let [case, symbol, time, window, gap, sequence] =
            ["case", "symbol", "time", "window", "gap", "sequence"].map(option);
        Err(Error::invalid(format!(
            "no {lacking} is recognised among {}; name them with {case}, {symbol} and {time} for an \
             event a row ({window} or {gap} if there are no cases), or with {sequence} for a sequence \
             a row; if the first line is data, add a header",
            self.list()
        )))
    }

    /// The columns given for `role`, which must be there, or else a model's if they are.
    pub(super) fn named(&self, role: &str) -> Result<Option<Vec<usize>>> {
        let of = |Splitting { columns, .. }: &'a Splitting| match role {
            "case" => &columns.case[..],
            "symbol" => &columns.symbol,
            "time" => &columns.time,
            "sequence" => columns.sequence.as_slice(),
            "id" => columns.id.as_slice(),
            _ => columns.count.as_slice(),
        };
        match (of(self.context.given), of(&self.context.options.splitting)) {
            (_, []) => Ok(None),
            ([], remembered) => Ok(self.resolve(remembered, role).ok()),
            (given, _) => self.resolve(given, role).map(Some),
        }
    }

    /// Each of `lists` is a name, `none`, `FIRST..LAST`, or names between commas.
    fn resolve(&self, lists: &[String], role: &str) -> Result<Vec<usize>> {
        let mut columns = Vec::new();
        for list in lists {
            let ends = list.split_once("..");
            match ends.and_then(|(first, last)| Some(self.find(first)?..=self.find(last)?)) {
                Some(run) if !run.is_empty() => columns.extend(run),
                _ if let Some(column) = self.find(list) => columns.push(column),
                _ if list == NONE => {}
                _ => {
                    for name in list.split(',') {
                        columns.push(self.find(name).ok_or_else(|| self.unknown(name, role))?);
                    }
                }
            }
        }
        Ok(columns)
    }

    /// The column with this name, or with it in another spelling, or after a prefix such as `attr:`.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let simple = Some(simplify(name)).filter(|simple| !simple.is_empty());
        let after_prefix = |own: &Column<'_>| Some(simplify(own.name.split_once(':')?.1));
        (self.columns.iter().position(|own| own.name == name))
            .or_else(|| self.usual(simple.as_ref()?))
            .or_else(|| {
                self.columns.iter().position(|own| simple.is_some() && after_prefix(own) == simple)
            })
    }

    pub(super) fn usual(&self, names: &str) -> Option<usize> {
        names.split(' ').find_map(|usual| self.columns.iter().position(|own| own.simple == usual))
    }

    /// The columns that FlexFringe's `role:name` marks, or else the one with a `usual` name.
    fn marked(&self, role: &str, usual: &str) -> Option<Vec<usize>> {
        let has_role =
            |own: &&Column<'_>| own.name.split_once(':').is_some_and(|own| simplify(own.0) == role);
        let marked = Vec::from_iter(self.columns.iter().filter(has_role).map(|own| own.index));
        if marked.is_empty() { Some(vec![self.usual(usual)?]) } else { Some(marked) }
    }

    /// The columns that are not `taken`.
    pub(super) fn others(&self, taken: &[usize]) -> Vec<&Column<'a>> {
        self.columns.iter().filter(|own| !taken.contains(&own.index)).collect()
    }

    /// How many different values `columns` have together.
    pub(super) fn variety(&self, columns: &[usize]) -> usize {
        distinct(
            self.rows.iter().map(|row| Vec::from_iter(columns.iter().map(|&own| row.get(own)))),
        )
    }

    pub(super) fn is_key(&self, columns: &[usize]) -> bool {
        self.variety(columns) == self.rows.len()
    }

    /// The names of `columns`, as an option takes them.
    pub(super) fn joined_names(&self, columns: &[usize]) -> String {
        Vec::from_iter(columns.iter().map(|&own| self.columns[own].name)).join(",")
    }

    pub(super) fn unknown(&self, name: &str, role: &str) -> Error {
        let (name, columns) = (quote(name), self.list());
        Error::invalid(format!("there is no column {name}; give {} one of {columns}", option(role)))
    }

    fn list(&self) -> String {
        const SHOWN: usize = 60;
        let names = Vec::from_iter(self.columns.iter().take(SHOWN).map(|own| quote(own.name)));
        names.join(", ") + if self.columns.len() > SHOWN { ", ..." } else { "" }
    }
}

impl<'a> Column<'a> {
    fn new(index: usize, name: &'a str, rows: &'a [Row]) -> Self {
        /// Enough cells to tell what most are.
        const SAMPLED: usize = 64;
        let letters: Vec<char> = name.chars().collect();
        let is_one_word = |a: &char, b: &char| {
            a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
        };
        let words = letters.chunk_by(is_one_word).filter(|word| word[0].is_alphabetic());
        let words = words.map(|word| String::from_iter(word).to_lowercase()).collect();
        let cells = rows.iter().map(|row| trim(row.get(index)));
        let cells = Vec::from_iter(cells.filter(|cell| !is_missing_time(cell)).map(utf8));
        let sample = cells.iter().step_by(cells.len() / SAMPLED + 1);
        let kinds = Vec::from_iter(sample.map(|cell| kind_of(cell.as_bytes())));
        let covers = |kind, own| kind == own || (kind, own) == (Kind::DateAndClock, Kind::Date);
        let kind = [Kind::Number, Kind::Clock, Kind::Date, Kind::DateAndClock]
            .into_iter()
            .find(|&kind| most(&kinds, |own| own.is_some_and(|own| covers(kind, own))));
        let is_full = cells.len() == rows.len();
        Self { index, name, simple: simplify(name), words, cells, is_full, kind }
    }

    /// Whether the name has one of these words, which are separated by spaces.
    pub(super) fn has_word(&self, list: &str) -> bool {
        list.split(' ').any(|known| self.words.iter().any(|word| word == known))
    }

    /// Whether the name has one of the `core` words, and no others but `fillers`.
    pub(super) fn is_called(&self, [core, fillers]: [&str; 2]) -> bool {
        let is_known =
            |word: &String| core.split(' ').chain(fillers.split(' ')).any(|own| own == word);
        self.has_word(core) && self.words.iter().all(is_known)
    }

    /// Enough cells to tell what most are.
    pub(super) fn first_cells(&self) -> &[&'a str] {
        &self.cells[..self.cells.len().min(64)]
    }

    /// Whether most cells are numbers that could count the time since 1970.
    pub(super) fn is_epoch(&self) -> bool {
        self.kind == Some(Kind::Number)
            && most(self.first_cells(), |cell| lone_time(cell.as_bytes(), None).is_some())
    }

    /// Whether there are cells, and all pass `test`.
    pub(super) fn all(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.cells.is_empty() && self.cells.iter().all(|cell| test(cell))
    }

    /// The cells, if all are whole numbers, and otherwise nothing.
    pub(super) fn whole_numbers(&self) -> Vec<u64> {
        let whole =
            |cell: &&str| cell.strip_suffix(".0").unwrap_or(cell).replace(',', "").parse().ok();
        self.cells.iter().map(whole).collect::<Option<_>>().unwrap_or_default()
    }
}

/// Whether over half of `items` pass `test`.
pub(super) fn most<T>(items: &[T], test: impl Fn(&T) -> bool) -> bool {
    2 * items.iter().filter(|item| test(item)).count() > items.len()
}

pub(super) fn distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> usize {
    HashSet::from_iter(items).len()
}

pub(super) fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// What `k1` and `k23` have in common.
pub(super) fn shape(text: &str) -> String {
    text.replace(|own: char| own.is_ascii_digit(), "")
}

/// Whether the different `ids` are like `s1`, `s2`, `s3`, in any order and with none left out.
pub(super) fn count_up(ids: &[&str]) -> bool {
    let numbers = ids.iter().map(|id| serial_number(id.as_bytes()));
    let numbers = numbers.collect::<Option<BTreeSet<_>>>().unwrap_or_default();
    let span = numbers.first().zip(numbers.last()).map_or(0, |(first, last)| last - first);
    span > 0 && span == numbers.len() as u64 - 1 && distinct(ids.iter().map(|id| shape(id))) == 1
}
