//! The files that suites read and write.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use pdfa_core::{Alphabet, Pdfa, Sampler, SymbolId, seeded_rng};
use pdfa_io::{Model, ReadOptions, Reader};
use serde::de::DeserializeOwned;

use super::Bench;
use super::measure::Cost;

/// Sequences in order, with their repeats.
pub(super) struct Sequences {
    pub(super) alphabet: Alphabet,
    /// All of them, end to end.
    symbols: Vec<SymbolId>,
    /// Where each starts in `symbols`, and then where the last ends.
    bounds: Vec<usize>,
}

impl Sequences {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::collect(Reader::open(&[path], &ReadOptions::default())?)
    }

    pub(super) fn collect(mut reader: Reader) -> Result<Self> {
        let (mut symbols, mut bounds) = (Vec::new(), vec![0]);
        while let Some(record) = reader.next_record()? {
            symbols.extend_from_slice(record.symbols);
            bounds.push(symbols.len());
        }
        Ok(Self { alphabet: reader.alphabet().clone(), symbols, bounds })
    }

    pub(super) fn draw(source: &Pdfa, count: usize, seed: u64) -> Result<Self> {
        let (sampler, mut rng) = (Sampler::new(source), seeded_rng(seed));
        let (mut symbols, mut bounds, mut drawn) = (Vec::new(), vec![0], Vec::new());
        for _ in 0..count {
            sampler.draw(&mut rng, &mut drawn)?;
            symbols.extend_from_slice(&drawn);
            bounds.push(symbols.len());
        }
        Ok(Self { alphabet: source.alphabet().clone(), symbols, bounds })
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[SymbolId]> {
        self.bounds.windows(2).map(|ends| &self.symbols[ends[0]..ends[1]])
    }

    /// The number of symbols and stops.
    pub(super) fn steps(&self) -> usize {
        self.symbols.len() + self.iter().len()
    }

    /// The sequences with the ids of `alphabet`, or `None` for one with a symbol that it lacks.
    pub(super) fn in_terms_of(
        &self,
        alphabet: &Alphabet,
    ) -> impl Iterator<Item = Option<Vec<SymbolId>>> {
        let ids: Vec<_> = self.alphabet.names().map(|name| alphabet.id(name)).collect();
        self.iter().map(move |symbols| symbols.iter().map(|symbol| ids[symbol.index()]).collect())
    }

    /// Writes `header` and then whatever `write` makes of each sequence's number and symbols.
    pub(super) fn write_each(
        &self,
        path: &Path,
        header: &str,
        mut write: impl FnMut(&mut BufWriter<File>, usize, &[&str]) -> io::Result<()>,
    ) -> Result<()> {
        write_file(path, |out| {
            out.write_all(header.as_bytes())?;
            let mut names = Vec::new();
            self.iter().enumerate().try_for_each(|(number, symbols)| {
                names.clear();
                names.extend(symbols.iter().map(|&symbol| self.alphabet.name(symbol)));
                write(out, number, &names)
            })
        })
    }

    pub(super) fn write_lines(&self, path: &Path) -> Result<()> {
        self.write_each(path, "", |out, _, names| match names {
            [] => writeln!(out, "ε"),
            _ => writeln!(out, "{}", names.join(" ")),
        })
    }

    pub(super) fn write_abbadingo(&self, path: &Path) -> Result<()> {
        self.write_counted(path, "1 ")
    }

    pub(super) fn write_pautomac(&self, path: &Path) -> Result<()> {
        self.write_counted(path, "")
    }

    /// Writes symbols by number, since FlexFringe gives some characters a meaning.
    fn write_counted(&self, path: &Path, label: &str) -> Result<()> {
        write_file(path, |out| {
            writeln!(out, "{} {}", self.iter().len(), self.alphabet.len())?;
            for symbols in self.iter() {
                write!(out, "{label}{}", symbols.len())?;
                symbols.iter().try_for_each(|symbol| write!(out, " {}", symbol.index()))?;
                writeln!(out)?;
            }
            Ok(())
        })
    }
}

impl Bench {
    /// Writes a file of `count` sequences of `source` in the scratch folder, with `pdfa sample`.
    pub(super) fn draw(&self, source: &Pdfa, count: usize, name: &str) -> Result<Cost> {
        Model::new(source.clone()).save(self.file("source.pdfa"))?;
        self.pdfa(&format!("sample source.pdfa -n {count} --seed {count} -o {name} --force"))
            .measure()
    }
}

pub(super) fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
        fill(&mut out)?;
        out.flush()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn size_of_file(path: &Path) -> Result<f64> {
    Ok(path.metadata().with_context(|| format!("cannot find {}", path.display()))?.len() as f64)
}

/// The numbers on each line of a file.
pub(super) fn read_numbers(path: &Path) -> Result<Vec<Vec<f64>>> {
    let read = || -> Result<_> {
        let parse = |line: &str| line.split_whitespace().map(str::parse).collect();
        Ok(std::fs::read_to_string(path)?.lines().map(parse).collect::<Result<_, _>>()?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The rows of the folder's `baselines.tsv`.
pub(super) fn read_baselines<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let path = folder.join("baselines.tsv");
    (csv::ReaderBuilder::new().delimiter(b'\t').from_path(&path))
        .and_then(|mut reader| reader.deserialize().collect())
        .with_context(|| format!("cannot read {}", path.display()))
}
