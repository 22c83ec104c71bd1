//! Reading each data format.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use pdfa_io::{ReadOptions, Reader};

use super::{LARGE, source};
use crate::bench::Bench;
use crate::bench::data::{Sequences, size_of_file, write_file};
use crate::bench::measure::time;
use crate::bench::peers::Peer;
use crate::bench::report::{MISSING, duration, header, megabytes, number, row, say};

/// A format, a name that marks it, how many times fewer sequences it has than `LARGE`, and its writer.
type Sheet = (&'static str, &'static str, usize, fn(&Sequences, &Path) -> Result<()>);

const SHEETS: [Sheet; 12] = [
    ("lines", "data.txt", 1, Sequences::write_lines),
    ("lines, gzip", "data.txt.gz", 1, gzip),
    ("lines, zstd", "data.txt.zst", 1, zstd),
    ("chars", "chars.txt", 1, chars),
    ("id-lines", "ids.txt", 1, id_lines),
    ("pautomac", "data.pautomac", 1, Sequences::write_pautomac),
    ("abbadingo", "data.abbadingo", 1, Sequences::write_abbadingo),
    ("jsonl", "data.jsonl", 1, jsonl),
    ("csv, a sequence a row", "sequences.csv", 1, sequence_rows),
    ("csv, dated events case by case", "dated.csv", 10, dated_events),
    ("csv, short events of interleaved cases", "short.csv", 5, interleaved_events),
    ("xes", "data.xes", 20, xes),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    say("`Reader` streams the file through the crate, and `cat` also prints it. The floor for \
         `lines` and CSV is 100 MB/s. The size of a compressed file is the one on disk.")?;
    header(&["format", "file", "`Reader` MB/s", "`Reader`", "`wc -w`", "`cat`", "`cat` memory"])?;
    for (format, name, divisor, write) in SHEETS {
        let sequences = Sequences::draw(&source(), bench.scaled(LARGE / divisor), 1)?;
        let path = bench.file(name);
        write(&sequences, &path)?;
        let (seconds, symbols) = time(|| count_symbols(&path))?;
        ensure!(symbols == sequences.steps() - sequences.iter().len(), "{name} is misread");
        let words = bench.job("wc").arg("-w").arg(name).measure()?;
        let cat = bench.pdfa("cat").arg(name).measure()?;
        let size = size_of_file(&path)?;
        row(&[
            format.to_owned(),
            megabytes(size),
            number(size / 1e6 / seconds),
            duration(seconds),
            words.time(),
            cat.time(),
            cat.memory(),
        ])?;
    }
    Ok(())
}

pub(super) fn read_beside_pm4py(bench: &Bench) -> Result<()> {
    let Ok(logs) = bench.data("logs") else { return say("This needs `--data`, and is skipped.") };
    let log = logs.join("BPI_Challenge_2012.xes.gz");
    let peer = match Peer::Pm4py.is_present(bench)? {
        true => Peer::Pm4py.measure(bench, &log)?,
        false => None,
    };
    let own = bench.pdfa("cat").arg(&log).measure()?;
    header(&["reading BPI 2012, gzipped XES", "time", "memory", "times faster"])?;
    if let Some(peer) = peer {
        row(&["`pm4py.read_xes`", &peer.time(), &peer.memory(), MISSING])?;
    }
    let speedup = peer.map(|peer| peer.bound(number(peer.seconds / own.seconds)));
    row(&["`cat`", &own.time(), &own.memory(), speedup.as_deref().unwrap_or(MISSING)])
}

fn count_symbols(path: &Path) -> Result<usize> {
    let (mut reader, mut symbols) = (Reader::open(&[path], &ReadOptions::default())?, 0);
    while let Some(record) = reader.next_record()? {
        symbols += record.symbols.len();
    }
    Ok(symbols)
}

fn gzip(sequences: &Sequences, path: &Path) -> Result<()> {
    let mut plain = as_lines(sequences, path)?;
    write_file(path, |out| {
        let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
        io::copy(&mut plain, &mut encoder)?;
        encoder.try_finish()
    })
}

fn zstd(sequences: &Sequences, path: &Path) -> Result<()> {
    let plain = as_lines(sequences, path)?;
    write_file(path, |out| zstd::stream::copy_encode(plain, out, 0))
}

/// The uncompressed file beside `compressed`.
fn as_lines(sequences: &Sequences, compressed: &Path) -> Result<File> {
    let plain = compressed.with_extension("");
    sequences.write_lines(&plain)?;
    Ok(File::open(plain)?)
}

fn chars(sequences: &Sequences, path: &Path) -> Result<()> {
    write_file(path, |out| {
        sequences.iter().filter(|symbols| !symbols.is_empty()).try_for_each(|symbols| {
            symbols.iter().try_for_each(|symbol| out.write_all(&[b'a' + symbol.index() as u8]))?;
            writeln!(out)
        })
    })
}

fn id_lines(sequences: &Sequences, path: &Path) -> Result<()> {
    sequences.write_each(path, "", |out, id, names| writeln!(out, "s{id},{}", names.join(" ")))
}

fn jsonl(sequences: &Sequences, path: &Path) -> Result<()> {
    sequences.write_each(path, "", |out, _, names| {
        serde_json::to_writer(&mut *out, names)?;
        writeln!(out)
    })
}

fn sequence_rows(sequences: &Sequences, path: &Path) -> Result<()> {
    sequences.write_each(path, "id,sequence\n", |out, id, names| match names {
        [] => Ok(()),
        _ => writeln!(out, "{id},{}", names.join(" ")),
    })
}

/// The time of a case's event, where events are a second apart.
fn timestamp(step: usize) -> String {
    format!("2024-03-01T{:02}:{:02}:{:02}+01:00", step / 3600, step / 60 % 60, step % 60)
}

fn dated_events(sequences: &Sequences, path: &Path) -> Result<()> {
    sequences.write_each(path, "case,activity,timestamp,resource\n", |out, id, names| {
        names.iter().enumerate().try_for_each(|(step, name)| {
            writeln!(out, "case-{id},Activity {name},{},clerk {}", timestamp(step), id % 7)
        })
    })
}

/// Every case's first event, then every second event, and so on.
fn interleaved_events(sequences: &Sequences, path: &Path) -> Result<()> {
    let mut open: Vec<_> = sequences.iter().enumerate().collect();
    write_file(path, |out| {
        writeln!(out, "case,activity,time")?;
        for step in 0.. {
            open.retain(|(_, symbols)| step < symbols.len());
            if open.is_empty() {
                break;
            }
            for (id, symbols) in &open {
                writeln!(out, "{id},{},{step}", symbols[step].index())?;
            }
        }
        Ok(())
    })
}

fn xes(sequences: &Sequences, path: &Path) -> Result<()> {
    let name = r#"<string key="concept:name" value="#;
    sequences.write_each(path, "<?xml version=\"1.0\"?>\n<log>\n", |out, id, names| {
        writeln!(out, "<trace>\n  {name}\"{id}\"/>")?;
        for (step, symbol) in names.iter().enumerate() {
            let time = format!(r#"<date key="time:timestamp" value="{}"/>"#, timestamp(step));
            writeln!(out, "  <event>\n    {name}\"{symbol}\"/>\n    {time}\n  </event>")?;
        }
        writeln!(out, "</trace>")
    })?;
    Ok(writeln!(File::options().append(true).open(path)?, "</log>")?)
}
