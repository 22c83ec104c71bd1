//! Each of the package's calls, as one of `pdfa-api`.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::builder::{Float64Builder, LargeListBuilder, LargeStringBuilder};
use arrow_array::{ArrayRef, Int64Array};
use arrow_schema::{ArrowError, Field};
use pdfa_api::message::option;
use pdfa_api::rows::Each;
use pdfa_api::{
    self as api, Data, DataOptions, Error, ErrorKind, Id, Job, Output, Record, Result, Sink,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::{Counts, Model, Page};
use crate::rows::{Rows, id_array};
use crate::table::{Origins, Table};

/// A result that becomes a Python object once the GIL is held.
pub(crate) type Answer =
    Box<dyn for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>> + Send>;

/// The arguments of a call.
pub(crate) struct Request {
    /// All keywords, from which each struct of options takes its own.
    pub(crate) options: Value,
    pub(crate) models: Vec<api::Model>,
    pub(crate) data: VecDeque<Data>,
    pub(crate) origins: Option<Arc<Origins>>,
    pub(crate) page: Option<api::Page>,
    pub(crate) counts: Option<api::Counts>,
    pub(crate) job: Job,
    pub(crate) send_row: Box<dyn Fn(Answer) + Send>,
}

pub(crate) fn run(command: &str, mut with: Request) -> Result<Answer> {
    let (job, models) = (&with.job.clone(), with.models.clone());
    let model = |index: usize| &models[index];
    let mut data = with.read()?;
    let mut next = || data.next().expect("the package passes the data");
    Ok(match command {
        "load" => {
            let limits = with.options::<DataOptions>()?.limits();
            object(Model(api::Model::load_within(with.path(), limits)?))
        }
        "save" => plain(model(0).save(with.output())?),
        "save_page" => plain(with.page.as_ref().map(|page| page.save(with.output())).transpose()?),
        "convert" => plain(api::convert(model(0), with.output(), &with.options()?, job)?),
        "chart" => plain(api::chart(model(0), &with.options()?, job)?),
        "learn" => {
            let examples =
                models.first().cloned().map_or_else(|| next().into(), api::Examples::from);
            let learned = api::learn(examples, &with.options()?, job)?;
            let summary = plain(learned.summary);
            Box::new(|py| (Model(learned.model), summary(py)?).into_bound_py_any(py))
        }
        "fit" => object(Model(api::fit(model(0), next(), &with.options()?, job)?)),
        "count" => object(Counts(api::count(model(0), next(), &with.options()?, job)?)),
        "fit_counts" => {
            let counts = with.counts.as_ref().expect("the package passes the counts");
            object(Model(api::fit_counts(model(0), counts, data.next(), &with.options()?, job)?))
        }
        "calibrate" => object(Model(api::calibrate(model(0), next(), &with.options()?, job)?)),
        "score" => with.rows(|job, rows| api::score(model(0), next(), job, rows))?,
        "score_steps" => with.rows(|job, rows| api::score_steps(model(0), next(), job, rows))?,
        "predict" => {
            with.rows(|job, rows| api::predict(model(0), next(), &with.options()?, job, rows))?
        }
        "detect" => {
            with.rows(|job, rows| api::detect(model(0), next(), &with.options()?, job, rows))?
        }
        "outliers" => with.rows(|job, rows| api::outliers(next(), &with.options()?, job, rows))?,
        "follow" => {
            let mut send = Each(|row| {
                (with.send_row)(plain(row));
                Ok(())
            });
            plain(api::follow(model(0), next(), &with.options()?, job, &mut send)?)
        }
        "detect_summary" => plain(api::detect_summary(model(0), next(), &with.options()?, job)?),
        "eval" => plain(api::eval(model(0), next(), data.next(), job)?),
        "certify" => plain(api::certify(model(0), next(), &with.options()?, job)?),
        "sample" => {
            let mut lists = LargeListBuilder::new(LargeStringBuilder::new());
            for drawn in api::sample(model(0), &with.options()?, job)? {
                lists.append_value(drawn.iter().map(Some));
            }
            Box::new(move |py| Ok(crate::plain::list(py, &lists.finish())?.into_any()))
        }
        "sample_to" => plain(api::sample_to(model(0), &with.options()?, with.output(), job)?),
        "info" => plain(api::info(model(0), &with.options()?, job)?),
        "distance" => plain(api::distance(model(0), model(1), &with.options()?, job)?),
        "diff" => plain(api::diff(model(0), model(1), &with.options()?, job)?),
        "diff_page" => object(Page(api::diff_page(model(0), model(1), &with.options()?, job)?)),
        "report" => object(Page(api::report(model(0), data.next(), job)?)),
        "drift" => plain(api::drift(next(), &with.options()?, job)?),
        "drift_page" => object(Page(api::drift(next(), &with.options()?, job)?.page("Drift"))),
        "compare" => plain(api::compare(data.collect(), &with.options()?, job)?),
        "compare_page" => object(Page(api::compare(data.collect(), &with.options()?, job)?.page())),
        "bounds" => plain(api::bounds(models.first(), &with.options()?, job)?),
        "cat" => {
            let times = (with.options["times"] == true).then(LargeListBuilder::default);
            let mut read = Sequences { times, ..Sequences::default() };
            api::cat(next(), models.first(), &with.tracing_ids(), &mut read)?;
            with.table(Ok(read.finish()), &read.ids)?
        }
        "columns" => {
            // This is a look at the first rows, so its notes would mislead.
            let job = &Job::new();
            api::cat(next(), models.first(), job, &mut Each(|_: Record<'_>| Ok(())))?;
            plain(job.last_read().map(|read| {
                json!({"id": read.id_columns, "used": read.used_columns, "events": read.has_event_rows})
            }))
        }
        _ => panic!("there is no command {command}"),
    })
}

impl Request {
    fn options<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.options).map_err(|error| {
            // Only the one at fault fails alone.
            let mut entries = self.options.as_object().into_iter().flatten();
            let name =
                entries.find(|(name, value)| T::deserialize(json!({ *name: value })).is_err());
            let name = name.map_or("an option".to_owned(), |(name, _)| option(name));
            Error::new(ErrorKind::Usage, format_args!("{name} is not valid: {error}"))
        })
    }

    fn read(&mut self) -> Result<impl Iterator<Item = Data> + use<>> {
        let options: DataOptions = self.options()?;
        Ok(std::mem::take(&mut self.data)
            .into_iter()
            .map(move |data| data.options(options.clone())))
    }

    fn path(&self) -> PathBuf {
        self.options["path"].as_str().unwrap_or_default().into()
    }

    fn output(&self) -> Output {
        Output::new(self.path()).force(self.options["force"] == true)
    }

    /// The job, made to note the row of each id if the data is a table.
    fn tracing_ids(&self) -> Job {
        let Some(origins) = self.origins.clone() else { return self.job.clone() };
        self.job.clone().on_sequence(move |record| {
            let id = match Id::from(record.id) {
                Id::Name(name) => name,
                Id::Number(number) => number.to_string().into(),
            };
            if let Ok(mut rows) = origins.rows.lock() {
                rows.insert(id, record.line);
            }
        })
    }

    fn rows<T>(&self, send: impl FnOnce(&Job, &mut Rows) -> Result<T>) -> Result<Answer> {
        let mut rows = Rows::default();
        send(&self.tracing_ids(), &mut rows)?;
        self.table(rows.finish(), &rows.ids)
    }

    fn table(
        &self,
        columns: Result<Vec<(Field, ArrayRef)>, ArrowError>,
        ids: &[Id],
    ) -> Result<Answer> {
        let table = columns.and_then(|mut columns| {
            if let Some((origins, read)) = self.origins.as_ref().zip(self.job.last_read()) {
                origins.restore(&mut columns, ids, &read)?;
            }
            Table::of(columns)
        });
        table.map(object).map_err(|error| Error::new(ErrorKind::Limit, error))
    }
}

/// A result as dicts, lists and numbers.
fn plain(result: impl Serialize + Send + 'static) -> Answer {
    Box::new(move |py| Ok(pythonize::pythonize(py, &result)?))
}

fn object(value: impl for<'py> IntoPyObject<'py> + Send + 'static) -> Answer {
    Box::new(|py| value.into_bound_py_any(py))
}

/// The columns of `cat`.
#[derive(Default)]
struct Sequences {
    ids: Vec<Id>,
    symbols: LargeListBuilder<LargeStringBuilder>,
    counts: Vec<i64>,
    times: Option<LargeListBuilder<Float64Builder>>,
}

impl Sink<Record<'_>> for Sequences {
    fn row(&mut self, record: Record<'_>) -> std::io::Result<()> {
        self.ids.push(record.id.into());
        self.symbols.append_value(record.names().map(Some));
        if let Some(times) = &mut self.times {
            times.append_value(record.times.iter().copied().map(Some));
        }
        self.counts.push(record.count.try_into().unwrap_or(i64::MAX));
        Ok(())
    }
}

impl Sequences {
    fn finish(&mut self) -> Vec<(Field, ArrayRef)> {
        let columns: [(&str, ArrayRef); 3] = [
            ("id", id_array(&self.ids)),
            ("symbols", Arc::new(self.symbols.finish())),
            ("count", Arc::new(Int64Array::from(std::mem::take(&mut self.counts)))),
        ];
        let times =
            self.times.as_mut().map(|times| ("times", Arc::new(times.finish()) as ArrayRef));
        let field = |(name, array): (&str, ArrayRef)| {
            (Field::new(name, array.data_type().clone(), true), array)
        };
        columns.into_iter().chain(times).map(field).collect()
    }
}
