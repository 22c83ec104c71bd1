//! Arrow record batches as the rows of a table, from memory or from an IPC file.

use std::fs::File;
use std::io::{BufReader, Read, Seek};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;

use super::arrow_cells::{Leaf, Texts, Ticks, leaves};
use super::guard::guarded;
use crate::data::row::{Block, Row};
use crate::data::summary::Notes;
use crate::data::table::Rows;
use crate::data::time::is_missing_time;
use crate::error::{Error, Result, quote};
use crate::limits::Limits;

/// Few enough that a batch is still in the cache when it is used.
pub(super) const BATCH_ROWS: usize = 4096;

pub(in crate::data) type Batches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// Something that can give its batches more than once.
pub(in crate::data) trait Columnar: Send {
    fn schema(&self) -> SchemaRef;

    /// The batches with only these columns, which are in order. With `most_rows`, it may stop there.
    fn batches(&self, columns: &[usize], most_rows: Option<usize>) -> Result<Batches>;
}

pub(in crate::data) struct ArrowRows {
    source: Box<dyn Columnar>,
    leaves: Vec<Leaf>,
    /// The leaves that are read, each with its column of the table. Their paths suit `batches`.
    selected: Vec<(usize, Leaf)>,
    instant: Option<usize>,
    batches: Batches,
    batch: Option<RecordBatch>,
    texts: Vec<(usize, Texts)>,
    instants: Option<(usize, Ticks)>,
    /// The rows of the batch that are left.
    indices: std::ops::Range<usize>,
    line: u64,
}

impl ArrowRows {
    pub(in crate::data) fn new(source: Box<dyn Columnar>) -> Self {
        Self {
            leaves: leaves(source.schema().fields()),
            source,
            selected: Vec::new(),
            instant: None,
            batches: Box::new(std::iter::empty()),
            batch: None,
            texts: Vec::new(),
            instants: None,
            indices: 0..0,
            line: 0,
        }
    }

    /// The names of the columns and the first rows, as text. A column with no text is empty.
    pub(in crate::data) fn head(&self, most_rows: usize) -> Result<(Vec<String>, Vec<Row>)> {
        /// A wide table gives fewer rows.
        const MOST_CELLS: usize = 1 << 18;
        let most_rows = most_rows.min(MOST_CELLS.div_ceil(self.leaves.len().max(1)));
        let all: Vec<usize> = (0..self.source.schema().fields().len()).collect();
        let (mut batches, mut rows) = (self.source.batches(&all, Some(most_rows))?, Vec::new());
        while rows.len() < most_rows
            && let Some(batch) = batches.next().transpose()?
        {
            let batch = batch.slice(0, batch.num_rows().min(most_rows - rows.len()));
            let columns: Vec<_> = self.leaves.iter().map(|leaf| leaf.texts(&batch).ok()).collect();
            for index in 0..batch.num_rows() {
                let mut row = Row::default();
                for (column, texts) in columns.iter().enumerate() {
                    row.set(column, |out| texts.iter().for_each(|texts| texts(index, out)));
                }
                rows.push(row);
            }
        }
        Ok((self.leaves.iter().map(|leaf| leaf.name.clone()).collect(), rows))
    }

    fn next_batch(&mut self) -> Result<bool> {
        (self.texts, self.instants) = (Vec::new(), None);
        let Some(batch) = self.batches.next().transpose()? else { return Ok(false) };
        for (column, leaf) in &self.selected {
            if let Some(instants) = leaf.instants(&batch).filter(|_| self.instant == Some(*column))
            {
                self.instants = Some((*column, instants));
                continue;
            }
            let texts = leaf.texts(&batch).map_err(|kind| {
                Error::invalid(format!(
                    "the column {} is of the type {}; make it text, a number, a time or a list of those",
                    quote(&leaf.name),
                    quote(kind.to_string())
                ))
            })?;
            self.texts.push((*column, texts));
        }
        self.indices = 0..batch.num_rows();
        self.batch = Some(batch);
        Ok(true)
    }
}

impl Rows for ArrowRows {
    fn read(&mut self, row: &mut Row, _: &mut Notes) -> Result<bool> {
        let index = loop {
            match self.indices.next() {
                Some(index) => break index,
                None if self.next_batch()? => {}
                None => return Ok(false),
            }
        };
        // Each field that is read is set again, and the others stay empty.
        row.reuse();
        self.line += 1;
        (row.line, row.instant) = (self.line, None);
        for (column, texts) in &self.texts {
            row.set(*column, |out| texts(index, out));
        }
        if let Some((column, instants)) = &self.instants {
            let instant = instants.instant(index);
            row.set(*column, |out| out.extend(instant.map(|_| b'0')));
            row.instant = instant;
        }
        Ok(true)
    }

    fn is_null(&self, column: usize) -> bool {
        let leaf = self.selected.iter().find(|own| own.0 == column).zip(self.batch.as_ref());
        leaf.is_some_and(|(own, batch)| own.1.is_null(batch, self.indices.start - 1))
    }

    fn read_block(&mut self, take: &mut dyn FnMut(&Block<'_>) -> Result<()>) -> Result<bool> {
        if !self.indices.is_empty() || !self.next_batch()? {
            return Ok(false);
        }
        let (rows, mut written) = (self.indices.clone(), vec![Vec::new(); self.texts.len()]);
        let mut instants = Vec::new();
        if let Some((_, ticks)) = &self.instants {
            if ticks.has_nulls() {
                return Ok(false);
            }
            instants.extend(rows.clone().map(|index| ticks.stamp(index)));
        }
        let mut block = Block { line: self.line + 1, columns: Vec::new(), instants: &instants };
        for ((column, texts), out) in self.texts.iter().zip(&mut written) {
            let leaf = self.selected.iter().find(|own| own.0 == *column);
            let held = leaf.zip(self.batch.as_ref()).and_then(|(own, batch)| own.1.strings(batch));
            let cells = held.unwrap_or_else(|| {
                let mut ends = vec![0];
                for index in rows.clone() {
                    texts(index, out);
                    ends.push(out.len());
                }
                ends.windows(2).map(|ends| &out[ends[0]..ends[1]]).collect()
            });
            if cells.iter().any(|cell| is_missing_time(cell)) {
                return Ok(false);
            }
            block.columns.push((*column, cells));
        }
        take(&block)?;
        (self.line, self.indices) = (self.line + rows.len() as u64, 0..0);
        Ok(true)
    }

    fn select(&mut self, used: &[usize], instant: Option<usize>) -> Result<()> {
        let leaves = self.leaves.iter().cloned().enumerate();
        self.selected = leaves.filter(|(column, _)| used.contains(column)).collect();
        let mut columns = Vec::new();
        for (_, leaf) in &mut self.selected {
            if columns.last() != Some(&leaf.path[0]) {
                columns.push(leaf.path[0]);
            }
            leaf.path[0] = columns.len() - 1;
        }
        let batches = self.source.batches(&columns, None)?;
        (self.instant, self.batches) = (instant, Box::new(batches.flat_map(sliced)));
        Ok(())
    }

    fn may_block(&self) -> bool {
        false
    }
}

/// A batch in pieces that suit the cache. A piece of a list would keep all of its items.
fn sliced(batch: Result<RecordBatch>) -> Batches {
    let Ok(batch) = batch else { return Box::new([batch].into_iter()) };
    let is_flat = batch.columns().iter().all(|column| !column.data_type().is_nested());
    let (rows, most) = (batch.num_rows(), if is_flat { BATCH_ROWS } else { usize::MAX });
    Box::new(
        (0..rows).step_by(most).map(move |first| Ok(batch.slice(first, most.min(rows - first)))),
    )
}

/// Batches that a program handed over. Their clones share the arrays.
#[derive(Clone)]
pub(in crate::data) struct InMemory(SchemaRef, Vec<RecordBatch>);

impl InMemory {
    pub(in crate::data) fn collect(reader: impl RecordBatchReader) -> Result<Self> {
        let schema = reader.schema();
        let batches: Vec<RecordBatch> = (reader.collect::<Result<_, _>>())
            .map_err(|error| Error::invalid(format!("the batches cannot be read: {error}")))?;
        let kinds = |schema: &SchemaRef| -> Vec<_> {
            schema.fields().iter().map(|field| field.data_type().clone()).collect()
        };
        if batches.iter().any(|batch| kinds(batch.schema_ref()) != kinds(&schema)) {
            return Err(Error::invalid("the batches do not all have the schema that was declared"));
        }
        Ok(Self(schema, batches))
    }
}

impl Columnar for InMemory {
    fn schema(&self) -> SchemaRef {
        self.0.clone()
    }

    fn batches(&self, columns: &[usize], _: Option<usize>) -> Result<Batches> {
        let (all, columns) = (self.1.clone().into_iter(), columns.to_vec());
        Ok(Box::new(all.map(move |batch| batch.project(&columns).map_err(Error::invalid))))
    }
}

/// An IPC file or stream.
pub(in crate::data) struct Ipc {
    file: File,
    schema: SchemaRef,
    limits: Limits,
}

impl Ipc {
    pub(in crate::data) fn open(file: File, limits: Limits) -> Result<Self> {
        Ok(Self { schema: ipc_reader(&file, None)?.schema(), file, limits })
    }
}

impl Columnar for Ipc {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn batches(&self, columns: &[usize], _: Option<usize>) -> Result<Batches> {
        let mut reader = ipc_reader(&self.file, Some(columns.to_vec()))?;
        let stored = self.file.metadata().map_or(0, |metadata| metadata.len());
        let (limits, mut expanded) = (self.limits, 0u64);
        Ok(Box::new(std::iter::from_fn(move || {
            let batch = guarded(|| reader.next().transpose()).transpose()?;
            Some(batch.and_then(|batch| {
                let cells =
                    (batch.num_rows() as u64).saturating_mul(batch.num_columns().max(1) as u64);
                expanded = expanded.saturating_add(cells.saturating_mul(BYTES_A_VALUE));
                limits.check_expansion(stored, expanded).map(|()| batch)
            }))
        })))
    }
}

/// What a value counts as when a file expands, since runs and dictionaries store many in no room.
pub(super) const BYTES_A_VALUE: u64 = 8;

fn ipc_reader(
    file: &File,
    columns: Option<Vec<usize>>,
) -> Result<Box<dyn RecordBatchReader + Send>> {
    guarded(|| {
        let (mut file, mut mark) = (file.try_clone()?, [0; 6]);
        file.rewind()?;
        file.read_exact(&mut mark)?;
        file.rewind()?;
        let reader: Box<dyn RecordBatchReader + Send> = match &mark {
            b"ARROW1" => Box::new(FileReader::try_new(BufReader::new(file), columns)?),
            _ => Box::new(StreamReader::try_new(BufReader::new(file), columns)?),
        };
        Ok::<_, arrow_schema::ArrowError>(reader)
    })
}
