//! `sample`.

use std::io::{BufWriter, Write};

use pdfa_core::message::option;
use pdfa_core::{Sampler, SymbolId, seeded_rng};
use pdfa_io::SequenceWriter;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::names;
use crate::values::{Texts, texts};
use crate::{Error, ErrorKind, Job, Model, Output, Result, Sequence};

/// What [`sample`] draws.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SampleOptions {
    /// How many sequences to draw.
    pub number: u64,
    /// The same seed gives the same sequences.
    pub seed: u64,
    /// Begin each sequence with these: each part is one symbol, or a line of them.
    #[serde(deserialize_with = "texts")]
    #[schemars(with = "Texts")]
    pub prefix: Vec<String>,
    /// Fail if a sequence grows longer than this.
    pub max_length: usize,
}

impl Default for SampleOptions {
    fn default() -> Self {
        Self { number: 10, seed: 0, prefix: Vec::new(), max_length: Sampler::DEFAULT_MAX_LENGTH }
    }
}

/// Draws sequences from a model.
///
/// # Errors
///
/// If the prefix is impossible, or a sequence grows too long.
pub fn sample(model: &Model, options: &SampleOptions, job: &Job) -> Result<Vec<Sequence>> {
    let mut drawn = Vec::new();
    draw(model, options, job, |symbols| {
        drawn.push(names(model.automaton.alphabet(), symbols));
        Ok(())
    })?;
    Ok(drawn)
}

/// Like [`sample`], in constant memory, to a file that every command reads back unchanged.
///
/// # Errors
///
/// As for [`sample`], or if the file is refused or cannot be written.
pub fn sample_to(
    model: &Model,
    options: &SampleOptions,
    output: impl Into<Output>,
    job: &Job,
) -> Result<()> {
    let file = output.into().for_sequences()?;
    let path = file.path().to_owned();
    let mut writer =
        SequenceWriter::new(BufWriter::with_capacity(1 << 16, file), model).named(&path);
    draw(model, options, job, |symbols| writer.write(symbols))?;
    Ok(writer.finish()?.into_inner().map_err(|error| error.into_error())?.commit()?)
}

/// Like [`sample_to`], to any writer, which is given a whole line at a time.
pub fn sample_into(
    model: &Model,
    options: &SampleOptions,
    out: impl Write,
    job: &Job,
) -> Result<()> {
    let mut writer = SequenceWriter::new(out, model);
    draw(model, options, job, |symbols| writer.write(symbols))?;
    Ok(writer.finish().map(drop)?)
}

#[inline]
fn draw(
    model: &Model,
    options: &SampleOptions,
    job: &Job,
    mut take: impl FnMut(&[SymbolId]) -> std::io::Result<()>,
) -> Result<()> {
    let mut symbols = read_prefix(&options.prefix, model)?;
    let (state, length) = (model.automaton.walk(&symbols), symbols.len());
    let state = state.ok_or_else(|| {
        Error::unsuitable("the model gives the prefix probability zero; try a shorter one")
    })?;
    job.stage("drawing")?;
    let sampler = Sampler::new(&model.automaton).max_length(options.max_length);
    let mut rng = seeded_rng(options.seed);
    for _ in 0..options.number {
        job.token().check()?;
        symbols.truncate(length);
        sampler.extend(state, &mut rng, &mut symbols).map_err(|error| {
            let remedy = format!("{} raises the limit", option("max_length"));
            Error::of(ErrorKind::Limit, error).remedy(remedy)
        })?;
        take(&symbols)?;
    }
    Ok(())
}

/// Each part is a JSON array of symbols, one symbol, or a line split as the model's data was.
fn read_prefix(parts: &[String], model: &Model) -> Result<Vec<SymbolId>> {
    let alphabet = model.automaton.alphabet();
    let split = |part: &String| match serde_json::from_str(part) {
        _ if alphabet.id(part).is_some() => vec![part.clone()],
        Ok(names) => names,
        Err(_) => model.split(part).into_iter().map(String::from).collect(),
    };
    let id = |name: String| {
        alphabet.id(&name).ok_or_else(|| {
            Error::unsuitable(format_args!(
                "the model has no symbol {name:?}; give a symbol that has spaces as a {} of its own",
                option("prefix")
            ))
        })
    };
    parts.iter().flat_map(split).map(id).collect()
}
