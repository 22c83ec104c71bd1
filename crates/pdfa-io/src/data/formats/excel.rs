//! Excel workbooks. A sheet is read as the CSV that Excel would save, but with exact values.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::guard::guarded;
use crate::data::number::write_float;
use crate::error::{Error, Result};
use crate::options::ReadOptions;

/// A cell keeps 15 digits.
const EXACT_BELOW: f64 = 1e15;

/// The size of a sheet.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

/// The rows among which a header may be.
const HEADER_ROWS: u32 = 64;

pub(in crate::data) struct Workbook {
    book: Xlsx<BufReader<File>>,
    stored: u64,
}

impl Workbook {
    pub(in crate::data) fn open(file: File, options: &ReadOptions) -> Result<Self> {
        let stored = file.metadata().map_or(0, |metadata| metadata.len());
        let mut archive = guarded(|| zip::ZipArchive::new(BufReader::new(&file)))?;
        if archive.index_for_name("xl/workbook.xml").is_none() {
            return Err(Error::invalid(
                "this is a zip archive, or a workbook of another kind than .xlsx; unpack it, or \
                 save it as .xlsx or CSV",
            ));
        }
        // A part may be larger than it says, so each is expanded to see. That checks its checksum too.
        let (most, mut expanded) = (options.limits.most_expanded(stored), 0u64);
        for index in 0..archive.len() {
            options.cancel.check()?;
            let declared = guarded(|| archive.by_index(index).map(|part| part.size()))?;
            options.limits.check_expansion(stored, expanded.saturating_add(declared))?;
            expanded += guarded(|| {
                let part = archive.by_index(index)?;
                io::copy(&mut part.take((most - expanded).saturating_add(1)), &mut io::sink())
            })?;
            options.limits.check_expansion(stored, expanded)?;
        }
        Ok(Self { book: guarded(|| Xlsx::new(BufReader::new(file)))?, stored })
    }

    /// The name of each sheet of cells, and whether it is visible.
    pub(in crate::data) fn sheets(&self) -> Vec<(String, bool)> {
        let all =
            self.book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        all.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    /// Up to `most_rows` rows of a sheet, with a CSV row for each.
    pub(in crate::data) fn csv(
        &mut self,
        sheet: &str,
        most_rows: u64,
        options: &ReadOptions,
    ) -> Result<Vec<u8>> {
        let book = &mut self.book;
        let mut cells = guarded(move || book.worksheet_cells_reader(sheet))?;
        // Not every writer says how far the sheet goes.
        let last_column =
            Some(cells.dimensions().end).filter(|end| end.0 > 0).map(|end| end.1.min(MOST_COLUMNS));
        let (mut out, mut row, mut column, mut is_taken) = (Vec::new(), 0, 0, false);
        while let Some(cell) = guarded(|| cells.next_cell())? {
            options.cancel.check()?;
            let (own_row, own_column) = cell.get_position();
            if u64::from(own_row) >= most_rows {
                break;
            } else if matches!(cell.get_value(), DataRef::Empty) {
                continue;
            } else if own_row >= MOST_ROWS
                || own_column >= MOST_COLUMNS
                || is_taken && (own_row, own_column) <= (row, column)
            {
                return Err(Error::invalid(
                    "its cells are out of order or off the sheet; save it again",
                ));
            }
            if own_row > row {
                // A header must reach over the columns that have no name.
                let is_padded = is_taken && row < HEADER_ROWS;
                let padding = if is_padded {
                    last_column.map_or(4, |last| last.saturating_sub(column))
                } else {
                    0
                };
                out.resize(out.len() + padding as usize, b',');
                out.resize(out.len() + (own_row - row) as usize, b'\n');
                column = 0;
            }
            out.resize(out.len() + (own_column - column) as usize, b',');
            (row, column, is_taken) = (own_row, own_column, true);
            write_cell(cell.get_value(), &mut out)?;
            options.limits.check_expansion(self.stored, out.len() as u64)?;
        }
        Ok(out)
    }
}

fn write_cell(value: &DataRef<'_>, out: &mut Vec<u8>) -> Result<()> {
    let _ = match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            write_text(text, out)
        }
        DataRef::SharedString(text) => write_text(text, out),
        DataRef::Int(number) => write!(out, "{number}"),
        DataRef::Float(number) => {
            write_float(*number, EXACT_BELOW, out);
            Ok(())
        }
        DataRef::Bool(truth) => write!(out, "{truth}"),
        DataRef::DateTime(time) => return guarded(|| write_time(time, out)),
        // `#N/A` and its kin are missing values.
        DataRef::Error(_) | DataRef::Empty => Ok(()),
    };
    Ok(())
}

fn write_text(text: &str, out: &mut Vec<u8>) -> io::Result<()> {
    match text.trim() {
        text if text.contains([',', '"', '\n', '\r']) => {
            write!(out, "\"{}\"", text.replace('"', "\"\""))
        }
        text => out.write_all(text.as_bytes()),
    }
}

fn write_time(time: &ExcelDateTime, out: &mut Vec<u8>) -> io::Result<()> {
    if time.is_duration() {
        return write!(out, "{:.4}", time.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    if time.as_f64() >= 1.0 {
        write!(out, "{year:04}-{month:02}-{day:02} ")?;
    }
    write!(out, "{hour:02}:{minute:02}:{second:02}")?;
    if milli > 0 { write!(out, ".{milli:03}") } else { Ok(()) }
}
