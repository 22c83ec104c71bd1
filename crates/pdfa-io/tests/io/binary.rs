//! Parquet, Arrow and Excel, from the files that `written/write.py` makes with other programs.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, DictionaryArray, Float64Array, Int64Array, RecordBatch, RecordBatchIterator,
    StringArray, TimestampMillisecondArray,
};
use pdfa_io::{Data, ErrorKind, Limit, Limits, ReadOptions, Reader, read_sample};
use rand::Rng;

use crate::{Folder, gzip, options, read, show};

const LOGS: [&str; 10] = [
    "pandas.parquet",
    "pandas.feather",
    "pandas.xlsx",
    "polars.parquet",
    "polars.arrows",
    "polars-lists.parquet",
    "polars-nested.parquet",
    "duckdb.parquet",
    "titled.xlsx",
    "unnamed-column.xlsx",
];

fn written(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/io/written").join(name)
}

fn batch(columns: Vec<(&str, ArrayRef)>) -> RecordBatch {
    RecordBatch::try_from_iter(columns).unwrap()
}

#[test]
fn every_writer_gives_the_same_sequences_and_times() {
    for name in LOGS {
        let piped = Data::stream("-", Cursor::new(gzip(std::fs::read(written(name)).unwrap())));
        for data in [Data::files(&[written(name)]), piped] {
            let (mut reader, mut found) =
                (Reader::new(data, &ReadOptions::default(), None).unwrap(), Vec::new());
            while let Some(record) = reader.next_record().unwrap() {
                let times: Vec<f64> =
                    record.times.iter().map(|time| time - 1_709_251_200.0).collect();
                found.push(format!("{} {:?} {times:?}", record.id, Vec::from_iter(record.names())));
            }
            assert_eq!(
                found,
                [r#"7 ["open", "say \"é\", go"] [0.0, 90000.5]"#, r#"8 ["open"] [60.0]"#],
                "{name}"
            );
        }
    }
}

#[test]
fn a_workbook_with_several_logs_needs_a_sheet() {
    let bytes = std::fs::read(written("two-sheets.xlsx")).unwrap();
    let error = read("x", &bytes, &ReadOptions::default()).unwrap_err();
    assert!(error.contains("pass --sheet May (first sequence: \"b\")"), "{error}");
    let from =
        |sheet: &str| read("x", &bytes, &options(|options| options.sheet = Some(sheet.into())));
    assert_eq!(from("may").unwrap(), "1=b");
    assert!(from("June").unwrap_err().contains("no sheet \"June\""));
}

#[test]
fn batches_follow_the_rules_of_tables() {
    let reading = |case: ArrayRef, symbols: Vec<Option<&str>>| {
        let whole = batch(vec![("case", case), ("event", Arc::new(StringArray::from(symbols)))]);
        let batches = RecordBatchIterator::new(
            [whole.slice(0, 1), whole.slice(1, 1)].map(Ok),
            whole.schema(),
        );
        let mut reader =
            Reader::new(Data::batches(batches).unwrap(), &ReadOptions::default(), None).unwrap();
        show(&mut reader).inspect(|_| assert_eq!(reader.summary().id_columns, ["case"]))
    };
    let both = || vec![Some("a"), Some("b")];
    assert_eq!(
        reading(Arc::new(Int64Array::from(vec![i64::MAX, -1])), both()).unwrap(),
        "9223372036854775807=a -1=b"
    );
    assert_eq!(reading(Arc::new(Float64Array::from(vec![7.0, 7.0])), both()).unwrap(), "7=a|b");
    assert!(
        reading(Arc::new(Float64Array::from(vec![7.0, 1.5e17])), both())
            .unwrap_err()
            .contains("rounded")
    );
    let error = reading(Arc::new(Int64Array::from(vec![1, 1])), vec![Some("a"), None]).unwrap_err();
    assert!(
        error.contains("line 2: the row has no event") && error.contains("--skip-incomplete"),
        "{error}"
    );
}

#[test]
fn a_file_that_expands_too_far_is_refused() {
    let (folder, ones) = (Folder::new(), Arc::new(Int64Array::from(vec![1; 200_000])));
    let table = batch(vec![("case", ones.clone()), ("event", ones)]);
    let file = |name: &str| std::fs::File::create(folder.path(name)).unwrap();
    let mut parquet =
        parquet::arrow::ArrowWriter::try_new(file("p"), table.schema(), None).unwrap();
    parquet.write(&table).unwrap();
    parquet.close().unwrap();
    let zstd = arrow_ipc::writer::IpcWriteOptions::default()
        .try_with_compression(Some(arrow_ipc::CompressionType::ZSTD));
    let mut arrow = arrow_ipc::writer::FileWriter::try_new_with_options(
        file("a"),
        &table.schema(),
        zstd.unwrap(),
    )
    .unwrap();
    arrow.write(&table).unwrap();
    arrow.finish().unwrap();
    std::fs::copy(written("padded.xlsx"), folder.path("x")).unwrap();
    for name in ["p", "a", "x"] {
        let low =
            options(|options| options.limits = Limits::default().with(Limit::Decompressed, 1000));
        let error = read_sample(&[folder.path(name)], &low).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit(Limit::Decompressed), "{name}");
        read_sample(&[folder.path(name)], &ReadOptions::default()).unwrap();
    }
}

#[test]
fn damage_gives_no_panic() {
    let (folder, mut rng) = (Folder::new(), pdfa_core::seeded_rng(3));
    let rounds = std::env::var("PDFA_MUTATIONS").map_or(300, |rounds| rounds.parse().unwrap());
    for name in LOGS {
        let original = std::fs::read(written(name)).unwrap();
        let is_refused = |_: &u32| {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..bytes.len());
                bytes[at] = [0, 0x7f, 0xff, rng.random()][rng.random_range(0..4)];
            }
            read_sample(&[folder.write(name, bytes)], &ReadOptions::default()).is_err()
        };
        assert!((0..rounds).filter(is_refused).count() > 0, "{name}");
    }
}

#[test]
fn a_large_batch_reads_as_its_csv_does() {
    let mut rng = pdfa_core::seeded_rng(5);
    let mut draw = |row: usize| {
        let symbol = ["open", "NA", "check the order"][if row == 9000 { 1 } else { row % 2 * 2 }];
        let time = 1_700_000_000_000 + 250 * rng.random_range(0..40);
        let case = format!("c{:x}", rng.random_range(0..3000u32).pow(2) * 99);
        (case, Some(symbol).filter(|_| row != 14_000), time)
    };
    let events: Vec<(String, Option<&str>, i64)> = (0..30_000).map(&mut draw).collect();
    let cases = StringArray::from_iter_values(events.iter().map(|event| &event.0));
    let symbols = DictionaryArray::<Int8Type>::from_iter(events.iter().map(|event| event.1));
    let times = TimestampMillisecondArray::from_iter_values(events.iter().map(|event| event.2));
    let whole = batch(vec![
        ("case", Arc::new(cases)),
        ("event", Arc::new(symbols)),
        ("time", Arc::new(times)),
    ]);
    let row = |(case, symbol, time): &(String, Option<&str>, i64)| {
        format!("{case},{},{time}\n", symbol.unwrap_or_default())
    };
    let csv = format!("case,event,time\n{}", String::from_iter(events.iter().map(row)));
    let batches = || Data::batches(RecordBatchIterator::new([Ok(whole.clone())], whole.schema()));
    let skipping = options(|options| options.skip_incomplete = true);
    let sources = [(batches().unwrap(), 1), (Data::stream("x", Cursor::new(csv)), 2)];
    let [from_batch, from_csv] = sources.map(|(data, first_line)| {
        let (mut reader, mut found) = (Reader::new(data, &skipping, None).unwrap(), Vec::new());
        while let Some(record) = reader.next_record().unwrap() {
            let rows = Vec::from_iter(record.event_lines.iter().map(|line| line - first_line));
            assert!(record.times.iter().zip(&rows).is_sorted());
            let names = Vec::from_iter(record.names());
            found.push(format!("{} {names:?} {:?} {rows:?}", record.id, record.times));
        }
        found
    });
    assert!(from_batch == from_csv && from_csv.len() > 2900);
    let strict = Reader::new(batches().unwrap(), &ReadOptions::default(), None).unwrap();
    assert_eq!(strict.into_sample().unwrap_err().line(), Some(14_001));
}

#[test]
fn a_null_text_is_not_the_empty_sequence() {
    let reading = |second| {
        let cells = arrow_array::StringArray::from(vec![Some("a b"), second]);
        let batch = batch(vec![("sequence", Arc::new(cells))]);
        let batches = arrow_array::RecordBatchIterator::new([Ok(batch.clone())], batch.schema());
        show(
            &mut Reader::new(Data::batches(batches).unwrap(), &ReadOptions::default(), None)
                .unwrap(),
        )
    };
    assert_eq!(reading(Some("")).unwrap(), "1=a|b 2=");
    assert!(reading(None).unwrap_err().contains("line 2: the sequence is null"));
}
