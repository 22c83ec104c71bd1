//! Results that come a row at a time, typed for Rust and described for any other front end.
//!
//! A command sends each row to a [`Sink`]. A front end implements that once for every [`Row`], and
//! so gets the columns of all commands as CSV, JSON Lines or a data frame.

use std::fmt;
use std::io;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::Text;

/// Takes rows as they are made. A `Vec` collects them, and [`Each`] passes them to a closure.
pub trait Sink<R> {
    /// Is told the columns before any row.
    fn begin(&mut self, _columns: &[Column]) {}

    /// Takes a row. An error ends the command.
    fn row(&mut self, row: R) -> io::Result<()>;

    /// Is called before the command waits for input, and after its last row.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A [`Sink`] that calls a closure with each row.
#[derive(Debug)]
pub struct Each<F>(pub F);

/// A struct whose fields are columns.
pub trait Row: Serialize {
    /// A column for each field, in order.
    const COLUMNS: &[Column];

    /// Calls `visit` with each field in turn.
    fn for_each_cell(&self, visit: impl FnMut(Cell<'_>));
}

/// The name and type of a column.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Column {
    /// The field's name.
    pub name: &'static str,
    /// What its cells hold, unless they are empty.
    pub kind: Kind,
    /// Whether to show it. One that the options did not ask for is empty in every row.
    pub is_shown: bool,
}

/// The type of a [`Column`], after the [`Cell`] of the same name.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "`Cell` documents them")]
pub enum Kind {
    Id,
    Integer,
    Number,
    Boolean,
    Text,
    /// With the schema of its values.
    Nested(fn() -> schemars::Schema),
}

/// One field of a row.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// No value.
    Empty,
    /// A sequence's id.
    Id(&'a Id),
    /// A count or position.
    Integer(u64),
    /// A real number, perhaps infinite.
    Number(f64),
    /// Yes or no.
    Boolean(bool),
    /// Text, which may come from a user's data.
    Text(&'a str),
    /// A list or an object, as JSON. Rows that share the value share this text.
    Nested(&'a Arc<str>),
}

/// A sequence's id. It displays and serialises as text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Id {
    /// Its position among all sequences read, from 1, where the data has no ids.
    Number(u64),
    /// The case id. For a window, its sequence's id or number, `:`, and where it begins, from 1.
    Name(Text),
}

/// A list or object in a row. Clones share it, and its JSON is written once.
#[derive(Debug)]
pub struct Nested<T>(Arc<(T, OnceLock<Arc<str>>)>);

/// A type that a field of a [`Row`] can have.
pub(crate) trait Field {
    const KIND: Kind;

    fn cell(&self) -> Cell<'_>;
}

/// Declares a public struct that is a [`Row`]. Each field's type is a [`Field`].
macro_rules! row {
    ($(#[$about:meta])* $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[non_exhaustive]
        pub struct $name { $($(#[$meta])* pub $field: $type,)* }

        impl $crate::rows::Row for $name {
            const COLUMNS: &[$crate::rows::Column] = &[$($crate::rows::Column {
                name: stringify!($field),
                kind: <$type as $crate::rows::Field>::KIND,
                is_shown: true,
            }),*];

            #[inline]
            fn for_each_cell(&self, mut visit: impl FnMut($crate::rows::Cell<'_>)) {
                $(visit($crate::rows::Field::cell(&self.$field));)*
            }
        }
    };
}
pub(crate) use row;

/// The columns of `R`. Each of `optional` is named with whether it was asked for.
pub(crate) fn columns<R: Row>(optional: &[(&str, bool)]) -> Vec<Column> {
    let shown = |column: &Column| !optional.contains(&(column.name, false));
    R::COLUMNS.iter().map(|column| Column { is_shown: shown(column), ..*column }).collect()
}

impl<R> Sink<R> for Vec<R> {
    fn row(&mut self, row: R) -> io::Result<()> {
        self.push(row);
        Ok(())
    }
}

impl<R, F: FnMut(R) -> io::Result<()>> Sink<R> for Each<F> {
    fn row(&mut self, row: R) -> io::Result<()> {
        self.0(row)
    }
}

impl From<pdfa_io::Id<'_>> for Id {
    #[inline]
    fn from(id: pdfa_io::Id<'_>) -> Self {
        match id {
            pdfa_io::Id::Number(number) => Self::Number(number),
            pdfa_io::Id::Name(name) => Self::Name(name.into()),
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<T> From<T> for Nested<T> {
    fn from(value: T) -> Self {
        Self(Arc::new((value, OnceLock::new())))
    }
}

impl<T> Clone for Nested<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: PartialEq> PartialEq for Nested<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Serialize> Serialize for Nested<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

macro_rules! field {
    ($type:ty, $kind:ident, $value:ident => $cell:expr) => {
        impl Field for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn cell(&self) -> Cell<'_> {
                let $value = self;
                Cell::$kind($cell)
            }
        }
    };
}

field!(Id, Id, id => id);
field!(u64, Integer, number => *number);
field!(usize, Integer, number => *number as u64);
field!(f64, Number, number => *number);
field!(bool, Boolean, value => *value);
field!(Text, Text, text => text);
field!(String, Text, text => text);

impl<T: Field> Field for Option<T> {
    const KIND: Kind = T::KIND;

    #[inline]
    fn cell(&self) -> Cell<'_> {
        self.as_ref().map_or(Cell::Empty, T::cell)
    }
}

impl<T: Serialize + JsonSchema> Field for Nested<T> {
    const KIND: Kind = Kind::Nested(|| {
        let inlined = schemars::generate::SchemaSettings::default()
            .with(|settings| settings.inline_subschemas = true);
        inlined.into_generator().into_root_schema_for::<T>()
    });

    #[inline]
    fn cell(&self) -> Cell<'_> {
        let json = || serde_json::to_string(&**self).expect("a field serialises").into();
        Cell::Nested(self.0.1.get_or_init(json))
    }
}
