//! What the first rows of a table show of its columns.

use foldhash::HashSet;

use super::names::Header;
use crate::data::bytes::trim;
use crate::data::number::{plain_number, serial_number, whole_number};
use crate::data::row::Row;
use crate::data::time::{Kind, is_missing_time, kind_of};

/// Words for what a column of whole numbers may be, other than a count or an order.
const MEASURES: &str = "id key code no nr number cost price amount value revenue score rating \
    label class target y group cluster fold length len size steps events duration seconds minutes \
    hours days time age year month week quantity qty level priority status type version line phone \
    port bytes zip";

#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub(super) header: &'a Header,
    pub(super) rows: &'a [Row],
}

impl<'a> Values<'a> {
    pub(super) fn columns(&self) -> std::ops::Range<usize> {
        0..self.header.names.len()
    }

    pub(super) fn name(&self, column: usize) -> &'a str {
        &self.header.names[column]
    }

    /// The words of a column's name, such as `due_date` or `PaymentDueDate`, in lower case.
    pub(super) fn words(&self, column: usize) -> Vec<String> {
        let letters: Vec<char> = self.name(column).chars().collect();
        let is_one_word = |a: &char, b: &char| {
            a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
        };
        let words = letters.chunk_by(is_one_word).filter(|word| word[0].is_alphabetic());
        words.map(|word| String::from_iter(word).to_lowercase()).collect()
    }

    /// Whether the name has one of these words, which are separated by spaces.
    pub(super) fn has_word(&self, column: usize, list: &str) -> bool {
        self.words(column).iter().any(|word| is_among(word, list))
    }

    /// Whether the name has one of the `core` words, and no others but `fillers`.
    pub(super) fn is_called(&self, column: usize, core: &str, fillers: &str) -> bool {
        self.has_word(column, core)
            && self.words(column).iter().all(|word| is_among(word, core) || is_among(word, fillers))
    }

    pub(super) fn is_measure(&self, column: usize) -> bool {
        self.has_word(column, MEASURES)
    }

    /// The cells that are not empty.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        self.rows.iter().map(move |row| trim(row.get(column))).filter(|cell| !cell.is_empty())
    }

    /// The cells that have no mark for a missing value either.
    pub(super) fn filled(&self, column: usize) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        self.cells(column).filter(|cell| !is_missing_time(cell))
    }

    pub(super) fn is_full(&self, column: usize) -> bool {
        self.filled(column).count() == self.rows.len()
    }

    /// Whether there are values, and all pass `test`.
    pub(super) fn all(&self, column: usize, test: impl Fn(&[u8]) -> bool) -> bool {
        self.filled(column).next().is_some() && self.filled(column).all(test)
    }

    /// Whether most values pass `test`. A mistyped one must not hide its column.
    pub(super) fn most(&self, column: usize, test: impl Fn(&[u8]) -> bool) -> bool {
        2 * self.filled(column).filter(|cell| test(cell)).count() > self.filled(column).count()
    }

    pub(super) fn holds(&self, column: usize, kinds: &[Kind]) -> bool {
        self.most(column, |cell| kind_of(cell).is_some_and(|kind| kinds.contains(&kind)))
    }

    /// Whether no two rows agree in all of `columns`.
    pub(super) fn is_key(&self, columns: &[usize]) -> bool {
        let key = |row: &'a Row| columns.iter().map(|&column| row.get(column)).collect::<Vec<_>>();
        self.rows.iter().map(key).collect::<HashSet<_>>().len() == self.rows.len()
    }

    /// The column's values, if there are some and all are whole numbers.
    pub(super) fn whole_numbers(&self, column: usize) -> Option<Vec<u64>> {
        let formatted = |cell| plain_number(cell).filter(|number| number.1 == 0)?.0.try_into().ok();
        let numbers =
            self.filled(column).map(|cell| whole_number(cell).or_else(|| formatted(cell)));
        numbers.collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
    }

    /// The numbers in the column's values, if all are like `7`, or all like `s7` with one prefix.
    pub(super) fn serial_numbers(&self, column: usize) -> Option<Vec<u64>> {
        let prefix = |cell: &'a [u8]| cell.split(u8::is_ascii_digit).next();
        let first = prefix(self.cells(column).next()?);
        self.cells(column)
            .map(|cell| serial_number(cell).filter(|_| prefix(cell) == first))
            .collect()
    }
}

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
