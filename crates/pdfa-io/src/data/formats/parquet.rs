//! Parquet files, of which only the columns in use are decoded.

use std::fs::File;
use std::sync::mpsc;

use arrow_schema::SchemaRef;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};

use super::arrow::{BATCH_ROWS, BYTES_A_VALUE, Batches, Columnar};
use super::guard::guarded;
use crate::error::{Error, Result};
use crate::limits::Limits;

pub(in crate::data) struct Parquet {
    file: File,
    metadata: ArrowReaderMetadata,
    limits: Limits,
}

impl Parquet {
    pub(in crate::data) fn open(file: File, limits: Limits) -> Result<Self> {
        let metadata = guarded(|| ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
        Ok(Self { file, metadata, limits })
    }

    /// Refuses from the footer alone a file whose columns in `mask` expand too far.
    fn check_size(&self, mask: &ProjectionMask) -> Result<()> {
        let (mut expanded, size) = (0u64, |number: i64| number.unsigned_abs());
        for group in self.metadata.metadata().row_groups() {
            for (_, chunk) in
                group.columns().iter().enumerate().filter(|own| mask.leaf_included(own.0))
            {
                let values = size(chunk.num_values()).max(size(group.num_rows()));
                let bytes =
                    size(chunk.uncompressed_size()).max(values.saturating_mul(BYTES_A_VALUE));
                expanded = expanded.saturating_add(bytes);
            }
        }
        let stored = self.file.metadata().map_or(0, |metadata| metadata.len());
        self.limits.check_expansion(stored, expanded)
    }
}

impl Columnar for Parquet {
    fn schema(&self) -> SchemaRef {
        self.metadata.schema().clone()
    }

    fn batches(&self, columns: &[usize], most_rows: Option<usize>) -> Result<Batches> {
        let mask = guarded(|| {
            Ok::<_, Error>(ProjectionMask::roots(
                self.metadata.parquet_schema(),
                columns.iter().copied(),
            ))
        })?;
        if most_rows.is_none() {
            self.check_size(&mask)?;
        }
        let mut reader = guarded(|| {
            ParquetRecordBatchReaderBuilder::new_with_metadata(
                self.file.try_clone()?,
                self.metadata.clone(),
            )
            .with_projection(mask)
            .with_batch_size(most_rows.unwrap_or(4 * BATCH_ROWS))
            .build()
        })?;
        let batches = std::iter::from_fn(move || guarded(|| reader.next().transpose()).transpose());
        if most_rows.is_some() {
            return Ok(Box::new(batches));
        }
        // Decoding goes on beside the grouping, and stops once nothing listens.
        let (sender, receiver) = mpsc::sync_channel(8);
        let decode = move || {
            for batch in batches {
                let is_last = batch.is_err();
                if sender.send(batch).is_err() || is_last {
                    break;
                }
            }
        };
        std::thread::Builder::new()
            .spawn(decode)
            .map_err(|error| Error::io("cannot start a thread", error))?;
        Ok(Box::new(receiver.into_iter()))
    }
}
