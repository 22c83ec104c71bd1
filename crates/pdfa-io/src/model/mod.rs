//! Model files: the two formats of our own, and those of other tools.

mod binary;
mod calibration;
mod decimal;
mod format;
mod json;
mod metadata;
mod pautomac;
mod rows;
mod sdfa;
mod timing;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use pdfa_core::message::command;
use pdfa_core::{Calibration, Fingerprint, Pdfa, Sample};

pub use format::ModelFormat;
pub use json::model_schema;

use crate::error::{Result, line_at};
use crate::export::{check_expanded_size, openfst, prism};
use crate::input::Input;
use crate::output::write_error;
use crate::{Error, Limit, Limits, OutputFile, Splitting};

/// The version of `.json` and `.pdfa` that is written. Every earlier one stays readable.
const VERSION: u32 = 2;

/// An automaton, with what is known of the data that it was learned from.
///
/// ```
/// use pdfa_core::{RandomTarget, seeded_rng};
/// use pdfa_io::Model;
///
/// let model = Model::new(RandomTarget::new(5, 3).generate(&mut seeded_rng(1)));
/// let folder = tempfile::tempdir()?;
/// model.save(folder.path().join("model.json"))?;
/// assert_eq!(Model::load(folder.path().join("model.json"))?, model);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The distribution.
    pub automaton: Pdfa,
    /// How its data was split into symbols and sequences.
    pub splitting: Splitting,
    /// Identifies each data set that the automaton depends on, oldest first.
    pub training: Vec<Fingerprint>,
    /// What anomaly detection knows of normal sequences. Clear it when changing the automaton.
    pub calibration: Option<Calibration>,
    /// How long its steps take, if its data had times. Clear it when changing the states.
    pub timing: Option<pdfa_core::Timing>,
    /// The symbols that were said to end a case, if any. A case that ends otherwise is open.
    pub ends_with: Vec<String>,
    /// The optional sections of its file that this version does not know, by name. They are written
    /// back as they are, so clear them when changing the automaton.
    pub extras: BTreeMap<String, serde_json::Value>,
}

/// How a [`Model`] is exported.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Bounds the formats that spell out back-off, and so may be far larger than the model.
    pub limits: Limits,
}

impl Model {
    /// A model that knows nothing of any data.
    pub fn new(automaton: Pdfa) -> Self {
        Self {
            automaton,
            splitting: Splitting::default(),
            training: Vec::new(),
            calibration: None,
            timing: None,
            ends_with: Vec::new(),
            extras: BTreeMap::new(),
        }
    }

    /// Records that the automaton depends on some data, unless that is known already.
    pub fn add_training(&mut self, data: Fingerprint) {
        if !self.training.iter().any(|known| known.matches(&data)) {
            self.training.push(data);
        }
    }

    /// Whether `sample` is exactly one of the data sets that the automaton depends on.
    pub fn was_trained_on(&self, sample: &Sample) -> bool {
        (self.training.iter().filter(|known| known.sequences == sample.sequence_count()))
            .any(|known| known.matches(&Fingerprint::of(sample)))
    }

    /// Reads a `.json`, `.pdfa`, `.sdfa` or deterministic PAutomaC model, whatever its name and
    /// compression. `-` is standard input.
    ///
    /// # Errors
    ///
    /// If the file is unreadable, damaged, of a newer version, or not a valid automaton.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(path, Limits::default())
    }

    /// Like [`Self::load`], with other limits than the default ones.
    ///
    /// # Errors
    ///
    /// As for [`Self::load`].
    pub fn load_within(path: impl AsRef<Path>, limits: Limits) -> Result<Self> {
        let path = path.as_ref();
        read(path, limits).map_err(|error| error.in_file(path))
    }

    /// Reads the contents of an uncompressed model file.
    ///
    /// # Errors
    ///
    /// As for [`Self::load`].
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let (bytes, limits) = (bytes.into(), Limits::default());
        let size = bytes.len() as u64;
        parse(Input::new(Box::new(io::Cursor::new(bytes)), limits), size, false, limits)
    }

    /// The contents of a `.pdfa` file.
    ///
    /// # Errors
    ///
    /// If the calibration does not fit the automaton.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        binary::write(self, &mut bytes).map_err(Error::invalid)?;
        Ok(bytes)
    }

    /// The contents of a `.json` file.
    ///
    /// # Errors
    ///
    /// As for [`Self::to_bytes`].
    pub fn to_json(&self) -> Result<String> {
        let mut bytes = Vec::new();
        json::write(self, &mut bytes).map_err(Error::invalid)?;
        String::from_utf8(bytes).map_err(Error::invalid)
    }

    /// Writes `path` whole or not at all, in the format of its extension or else as JSON.
    ///
    /// # Errors
    ///
    /// As for [`Self::write`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(OutputFile::create(path)?)
    }

    /// Writes and commits `output` in the format of its extension, or else as JSON.
    ///
    /// # Errors
    ///
    /// If the name is that of a picture, or the file cannot be written. Its old contents are then intact.
    pub fn write(&self, output: OutputFile) -> Result<()> {
        if output.extension().is_some_and(|own| ["svg", "dot", "gv"].contains(&&*own)) {
            let problem = "this is a name for a picture; draw the model with pdfa-report";
            return Err(Error::invalid(problem).in_file(output.path()));
        }
        let format = ModelFormat::of(output.path()).unwrap_or(ModelFormat::Json);
        self.export(format, output, &ExportOptions::default()).map(drop)
    }

    /// Like [`Self::write`], in a given format.
    ///
    /// Returns a remark for the user, if there is one, such as where a symbol table went.
    ///
    /// # Errors
    ///
    /// As for [`Self::write`], or if the export would pass [`Limit::Model`].
    pub fn export(
        &self,
        format: ModelFormat,
        mut output: OutputFile,
        options: &ExportOptions,
    ) -> Result<Option<String>> {
        let automaton = &self.automaton;
        if matches!(format, ModelFormat::Sdfa | ModelFormat::OpenFst | ModelFormat::Prism) {
            check_expanded_size(automaton, options.limits)?;
        }
        match format {
            ModelFormat::Json => fill(&mut output, |out| json::write(self, out))?,
            ModelFormat::Binary => fill(&mut output, |out| binary::write(self, out))?,
            ModelFormat::Sdfa => fill(&mut output, |out| sdfa::write(automaton, out))?,
            ModelFormat::Prism => fill(&mut output, |out| prism::write(automaton, out))?,
            ModelFormat::OpenFst => {
                openfst::check_labels(automaton)?;
                let mut table = output.beside(openfst::TABLE_EXTENSION)?;
                fill(&mut output, |out| openfst::write(automaton, out))?;
                fill(&mut table, |out| openfst::write_symbols(automaton, out))?;
                let remark = format!("the symbol table is in {}", table.path().display());
                return output.commit_with(table).map(|()| Some(remark));
            }
        }
        output.commit().map(|()| None)
    }
}

/// Writes all of `output`, but does not commit it.
fn fill(
    output: &mut OutputFile,
    write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
) -> Result<()> {
    let path = output.path().to_owned();
    let mut out = BufWriter::with_capacity(1 << 16, output as &mut dyn Write);
    write(&mut out).and_then(|()| out.flush()).map_err(|error| write_error(&path, error))
}

fn read(path: &Path, limits: Limits) -> Result<Model> {
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    limits.check(Limit::Model, size)?;
    let is_sdfa = ModelFormat::of(path) == Some(ModelFormat::Sdfa);
    parse(Input::open(path, None, limits)?, size, is_sdfa, limits)
}

fn parse(mut input: Input, size: u64, is_named_sdfa: bool, limits: Limits) -> Result<Model> {
    // The first bytes settle the format, so a data file given by mistake is not read to its end.
    while input.buffered().len() < 1 << 12 && input.fill()? {}
    let learn = command("learn");
    let sdfa = |bytes: &[u8]| sdfa::read(text(bytes)?);
    let parse: &dyn Fn(&[u8]) -> Result<Model> = match input.buffered().trim_ascii_start() {
        [] => return Err(Error::invalid(format!("the file is empty; a model is made by {learn}"))),
        start if binary::recognises(start) => &binary::read,
        start if sdfa::recognises(start) => &sdfa,
        [b'{', ..] if is_named_sdfa => &sdfa,
        [b'{', ..] => &|bytes| json::read(text(bytes)?),
        [b'I', b':', ..] => &|bytes| pautomac::read(text(bytes)?, limits),
        _ => {
            return Err(Error::invalid(format_args!(
                "this is not a model, or its start is damaged; expected a .json, .pdfa or .sdfa \
                 model or a PAutomaC model, such as {learn} makes from data"
            )));
        }
    };
    let mut bytes = Vec::with_capacity(size as usize);
    let mut input = input.take(limits.get(Limit::Model).saturating_add(1));
    input.read_to_end(&mut bytes).map_err(|error| Error::io("cannot read it", error))?;
    limits.check(Limit::Model, bytes.len() as u64)?;
    let model = parse(&bytes)?;
    limits.check(Limit::Alphabet, model.automaton.alphabet().len() as u64)?;
    Ok(model)
}

fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        Error::invalid("this is not UTF-8 text; save the model as UTF-8")
            .at(line_at(bytes, error.valid_up_to()))
    })
}

fn check_version(version: u64) -> Result<()> {
    match version {
        0 => Err(Error::invalid("there is no model version 0; the first is 1")),
        _ if version <= u64::from(VERSION) => Ok(()),
        _ => Err(Error::invalid(format_args!(
            "the model has version {version}, newer than version {VERSION} that this pdfa reads; \
             upgrade pdfa"
        ))),
    }
}
