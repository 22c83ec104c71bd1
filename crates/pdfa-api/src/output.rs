//! The files that commands write, and the one rule for a file that is already there.

use std::path::{Path, PathBuf};

use pdfa_core::message::{command, option_set};
use pdfa_io::{ExportOptions, ModelFormat, OutputFile};
use pdfa_report::{Document, PictureFormat, RECOGNISED_BYTES, recognise};

use crate::{Error, ErrorKind, Model, Result};

/// The formats that `sample` writes.
const SAMPLES: &[&str] = &["txt", "jsonl", "ndjson"];
/// Data, in no particular format.
const ANY_DATA: &[&str] = &["log", "dat"];
#[rustfmt::skip]
const OTHER_DATA: &[&str] = &[
    "csv", "tsv", "tab", "psv", "xes", "mxml", "xml", "xlsx", "xls", "ods", "parquet", "arrow",
    "yaml", "yml", "abbadingo", "abd", "pautomac",
];
const PAGES: &[&str] = &["html", "htm"];
const DOCUMENTS: &[&str] = &["pdf", "png", "jpg", "jpeg", "gif"];

/// A path to write, which any path converts into. `-` is standard output.
///
/// It replaces an empty file or our own output of the same kind. Anything else needs
/// [`force`](Self::force). A file is written whole or not at all.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    force: bool,
    inputs: Vec<PathBuf>,
    updated: Option<PathBuf>,
}

/// A file that has been found fit for a model. Opening it before long work fails early.
pub struct ModelFile(OutputFile);

/// A file that has been found fit for a page.
pub struct PageFile(OutputFile);

/// A self-contained HTML page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page(pub(crate) String);

/// What an extension promises.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    Model,
    /// A form of a model that cannot be loaded again.
    Export,
    Data,
    Page,
    Document,
}

impl Output {
    /// An output that replaces none of a user's files.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), force: false, inputs: Vec::new(), updated: None }
    }

    /// Sets whether to replace a file that is not our own output.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Refuses to replace any of `inputs`, even by force.
    #[must_use]
    pub fn apart_from(mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(inputs.into_iter().map(|input| input.as_ref().to_owned()));
        self
    }

    /// Allows replacing `model`, whoever wrote it, with the model that is made from it.
    #[must_use]
    pub fn updating(self, model: impl AsRef<Path>) -> Self {
        Self { updated: Some(model.as_ref().to_owned()), ..self }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens it for a model that can be loaded again, with its calibration if it `is_calibrated`.
    ///
    /// # Errors
    ///
    /// If it cannot be written, its name promises something else, or it holds a file to keep.
    pub fn for_model(self, is_calibrated: bool) -> Result<ModelFile> {
        let file = self.open()?;
        if let Some(name) = Name::of(&file).filter(|&name| name != Name::Model) {
            let (convert, report) = (command("convert"), command("report"));
            return Err(self.misnamed(name.objection(), &format!(
                "give the model a name that ends in .json or .pdfa; {convert} then exports it, and \
                 {report} makes a page"
            )));
        }
        let format = ModelFormat::of(&self.path).unwrap_or(ModelFormat::Json);
        if is_calibrated && !format.keeps_metadata() {
            let objection = "this format cannot hold a calibration";
            return Err(self.misnamed(objection, "end the name in .json or .pdfa"));
        }
        let is_update = self.updated.as_ref().is_some_and(|model| file.replaces(model));
        self.keep(format.foreign_file(&file).filter(|_| !is_update), "a model")?;
        Ok(ModelFile(file))
    }

    /// Opens it for a page.
    ///
    /// # Errors
    ///
    /// As for [`Self::for_model`].
    pub fn for_page(self) -> Result<PageFile> {
        let file = self.open()?;
        if let Some(name) = Name::of(&file).filter(|&name| name != Name::Page) {
            return Err(self.misnamed(name.objection(), &format!(
                "give the page a name that ends in .html; for a picture alone, give {} one that \
                 ends in .svg",
                command("convert")
            )));
        }
        self.keep_unless(&file, Document::Page, "a page")?;
        Ok(PageFile(file))
    }

    pub(crate) fn for_export(self, format: ModelFormat) -> Result<OutputFile> {
        let file = self.open()?;
        let kind = if format.keeps_metadata() { "a model" } else { "an export in this format" };
        self.keep(format.foreign_file(&file), kind)?;
        Ok(file)
    }

    pub(crate) fn for_picture(self, format: PictureFormat) -> Result<OutputFile> {
        let file = self.open()?;
        self.keep_unless(&file, Document::Picture(format), "a picture in this format")?;
        Ok(file)
    }

    pub(crate) fn for_sequences(self) -> Result<OutputFile> {
        let file = self.open()?;
        let remedy = "give the sequences a name that ends in .txt or .jsonl";
        let extension = file.extension().unwrap_or_default();
        let file_name = self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_counted =
            [".pautomac.", ".spice.", ".abbadingo."].iter().any(|mark| file_name.contains(mark));
        if OTHER_DATA.contains(&&*extension) || is_counted && !SAMPLES.contains(&&*extension) {
            return Err(self.misnamed("sequences are not written in this format", remedy));
        }
        if let Some(name) = Name::of(&file).filter(|&name| name != Name::Data) {
            return Err(self.misnamed(name.objection(), remedy));
        }
        if file.replaced_start(0).is_some() && !self.force {
            return Err(exists(&self.path, "drawn sequences cannot be told from your own data"));
        }
        Ok(file)
    }

    fn open(&self) -> Result<OutputFile> {
        Ok(OutputFile::create_apart_from(&self.path, &self.inputs)?)
    }

    fn keep_unless(&self, file: &OutputFile, ours: Document, kind: &str) -> Result<()> {
        let old = file.replaced_start(RECOGNISED_BYTES);
        self.keep(
            old.filter(|start| recognise(start) != Some(ours)).map(|_| self.path.clone()),
            kind,
        )
    }

    /// Fails if there is a `foreign` file in the way of an output of this `kind`, short of force.
    fn keep(&self, foreign: Option<PathBuf>, kind: &str) -> Result<()> {
        match foreign.filter(|_| !self.force) {
            Some(path) => Err(exists(&path, &format!("is not {kind} that pdfa wrote"))),
            None => Ok(()),
        }
    }

    fn misnamed(&self, objection: &str, remedy: &str) -> Error {
        Error::usage(format_args!("{}: {objection}; {remedy}", self.path.display()))
    }
}

fn exists(path: &Path, reason: &str) -> Error {
    let (path, force) = (path.display(), option_set("force", true));
    let text = format!(
        "{path}: this file exists, and {reason}; choose another name, or replace it with {force}"
    );
    Error::new(ErrorKind::FileExists, text)
}

impl<P: AsRef<Path>> From<P> for Output {
    fn from(path: P) -> Self {
        Self::new(path)
    }
}

impl ModelFile {
    /// Whether it is standard output.
    pub fn is_stdout(&self) -> bool {
        self.0.is_stdout()
    }

    /// Writes `model` in the format of the name's extension, or else as JSON.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. Its old contents are then intact.
    pub fn write(self, model: &Model) -> Result<()> {
        let format = ModelFormat::of(self.0.path()).unwrap_or(ModelFormat::Json);
        Ok(model.export(format, self.0, &ExportOptions::default()).map(drop)?)
    }
}

impl PageFile {
    /// Writes `page`.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. Its old contents are then intact.
    pub fn write(self, page: &Page) -> Result<()> {
        Ok(self.0.commit_all(page.0.as_bytes())?)
    }
}

impl Page {
    /// The page whose [`html`](Self::html) this is.
    pub fn from_html(html: String) -> Self {
        Self(html)
    }

    /// The whole document.
    pub fn html(&self) -> &str {
        &self.0
    }

    /// Writes it whole or not at all.
    ///
    /// # Errors
    ///
    /// As for [`Output::for_page`], or if the file cannot be written.
    pub fn save(&self, output: impl Into<Output>) -> Result<()> {
        output.into().for_page()?.write(self)
    }
}

impl Name {
    fn of(file: &OutputFile) -> Option<Self> {
        let extension = file.extension()?;
        if let Some(format) = ModelFormat::from_extension(&extension) {
            return Some(if format.can_be_loaded() { Self::Model } else { Self::Export });
        }
        let data = [SAMPLES, ANY_DATA, OTHER_DATA].concat();
        [(&data[..], Self::Data), (PAGES, Self::Page), (DOCUMENTS, Self::Document)]
            .into_iter()
            .find_map(|(extensions, name)| extensions.contains(&&*extension).then_some(name))
            .or(PictureFormat::from_extension(&extension).map(|_| Self::Export))
    }

    fn objection(self) -> &'static str {
        match self {
            Self::Model => "this is a name for a model",
            Self::Export => "this is a name for an export, which pdfa cannot load",
            Self::Data => "this is a name for data",
            Self::Page => "this is a name for a page",
            Self::Document => "pdfa does not write this format",
        }
    }
}
