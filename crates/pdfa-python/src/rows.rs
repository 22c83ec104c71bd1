//! Collects the rows of any command by column.

use std::io;
use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, Float64Builder, Int64Builder, LargeStringBuilder};
use arrow_array::{ArrayRef, Int64Array, LargeStringArray, UInt64Array};
use arrow_schema::{ArrowError, Field};
use foldhash::HashMap;
use pdfa_api::rows::{Cell, Column, Kind, Row};
use pdfa_api::{Id, Sink};

use crate::nested;

#[derive(Default)]
pub(crate) struct Rows {
    columns: Vec<(Column, Cells)>,
    pub(crate) ids: Vec<Id>,
}

enum Cells {
    /// In [`Rows::ids`].
    Id,
    Integer(Int64Builder),
    Number(Float64Builder),
    Boolean(BooleanBuilder),
    Text(LargeStringBuilder),
    Nested(Distinct),
}

/// Many rows share a nested value, so each is converted once.
struct Distinct {
    schema: serde_json::Value,
    values: Vec<Arc<str>>,
    /// By the address of each value: its place among them.
    places: HashMap<usize, u64>,
    rows: Vec<Option<u64>>,
}

impl<R: Row> Sink<R> for Rows {
    fn begin(&mut self, columns: &[Column]) {
        self.columns = columns.iter().map(|&column| (column, Cells::of(column.kind))).collect();
    }

    #[inline]
    fn row(&mut self, row: R) -> io::Result<()> {
        let mut columns = self.columns.iter_mut();
        row.for_each_cell(|cell| match (columns.next(), cell) {
            (Some((_, Cells::Id)), Cell::Id(id)) => self.ids.push(id.clone()),
            (Some((column, cells)), cell) if column.is_shown => cells.push(cell),
            _ => {}
        });
        Ok(())
    }
}

impl Rows {
    /// The columns that are shown. Ids are integers where the data has none, and otherwise text.
    pub(crate) fn finish(&mut self) -> Result<Vec<(Field, ArrayRef)>, ArrowError> {
        let mut finished = Vec::new();
        for (column, cells) in self.columns.iter_mut().filter(|(column, _)| column.is_shown) {
            let array: ArrayRef = match cells {
                Cells::Id => id_array(&self.ids),
                Cells::Integer(cells) => Arc::new(cells.finish()),
                Cells::Number(cells) => Arc::new(cells.finish()),
                Cells::Boolean(cells) => Arc::new(cells.finish()),
                Cells::Text(cells) => Arc::new(cells.finish()),
                Cells::Nested(cells) => cells.finish()?,
            };
            finished.push((Field::new(column.name, array.data_type().clone(), true), array));
        }
        Ok(finished)
    }
}

pub(crate) fn id_array(ids: &[Id]) -> ArrayRef {
    let number = |id: &Id| if let Id::Number(number) = id { Some(*number as i64) } else { None };
    match ids.iter().map(number).collect::<Option<Vec<_>>>() {
        Some(numbers) => Arc::new(Int64Array::from(numbers)),
        None => Arc::new(LargeStringArray::from_iter_values(ids.iter().map(|id| match id {
            Id::Name(name) => name.clone(),
            Id::Number(number) => number.to_string().into(),
        }))),
    }
}

impl Cells {
    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Id => Self::Id,
            Kind::Integer => Self::Integer(Int64Builder::new()),
            Kind::Number => Self::Number(Float64Builder::new()),
            Kind::Boolean => Self::Boolean(BooleanBuilder::new()),
            Kind::Text => Self::Text(LargeStringBuilder::new()),
            Kind::Nested(schema) => Self::Nested(Distinct {
                schema: schema().to_value(),
                values: Vec::new(),
                places: HashMap::default(),
                rows: Vec::new(),
            }),
        }
    }

    #[inline]
    fn push(&mut self, cell: Cell<'_>) {
        match (self, cell) {
            (Self::Integer(cells), Cell::Integer(number)) => cells.append_value(number as i64),
            (Self::Number(cells), Cell::Number(number)) => cells.append_value(number + 0.0),
            (Self::Boolean(cells), Cell::Boolean(value)) => cells.append_value(value),
            (Self::Text(cells), Cell::Text(text)) => cells.append_value(text),
            (Self::Nested(cells), Cell::Nested(json)) => cells.push(json),
            (Self::Integer(cells), _) => cells.append_null(),
            (Self::Number(cells), _) => cells.append_null(),
            (Self::Boolean(cells), _) => cells.append_null(),
            (Self::Text(cells), _) => cells.append_null(),
            (Self::Nested(cells), _) => cells.rows.push(None),
            (Self::Id, _) => {}
        }
    }
}

impl Distinct {
    fn push(&mut self, json: &Arc<str>) {
        let place = *self.places.entry(json.as_ptr().addr()).or_insert_with(|| {
            self.values.push(Arc::clone(json));
            self.values.len() as u64 - 1
        });
        self.rows.push(Some(place));
    }

    fn finish(&mut self) -> Result<ArrayRef, ArrowError> {
        let parse = |json: &Arc<str>| serde_json::from_str(json).unwrap_or_default();
        let values: Vec<serde_json::Value> = self.values.iter().map(parse).collect();
        let distinct = nested::array(&self.schema, &Vec::from_iter(&values))?;
        arrow_select::take::take(
            &distinct,
            &UInt64Array::from(std::mem::take(&mut self.rows)),
            None,
        )
    }
}
