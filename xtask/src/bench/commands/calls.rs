//! A command line as the same call in Rust and in Python.

use anyhow::{Result, bail};
use pdfa_api::rows::Each;
use pdfa_api::{self as api, Data, Job, Model, Record};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::bench::Bench;

/// A command line in which every option has a value. Nothing is written for `-o`.
pub(super) struct Call<'a> {
    command: &'a str,
    /// Those named by position, then the one for `--target`.
    models: Vec<&'a str>,
    data: Vec<&'a str>,
    options: Map<String, Value>,
}

impl<'a> Call<'a> {
    pub(super) fn parse(line: &'a str) -> Self {
        let mut words = line.split(' ');
        let command = words.next().unwrap_or_default();
        let mut call = Self { command, models: Vec::new(), data: Vec::new(), options: Map::new() };
        while let Some(word) = words.next() {
            match (word, word.strip_prefix("--")) {
                ("-o", _) => drop(words.next()),
                ("--target", _) => call.models.extend(words.next()),
                (_, Some(name)) => {
                    let text = words.next().unwrap_or_default();
                    let value = text.parse().unwrap_or_else(|_| text.into());
                    call.options.insert(name.replace('-', "_"), value);
                }
                _ if word.ends_with(".pdfa") => call.models.push(word),
                _ => call.data.push(word),
            }
        }
        call
    }

    /// Makes the call of `pdfa-api`, and throws away its rows or result.
    pub(super) fn run(&self, bench: &Bench) -> Result<()> {
        let models = self.models.iter().map(|name| Model::load(bench.file(name)));
        let models = models.collect::<Result<Vec<_>, _>>()?;
        let read = |index: usize| -> Result<Data> {
            Ok(Data::path(bench.file(self.data[index])).options(self.options()?))
        };
        let job = &Job::new();
        match (self.command, &models[..]) {
            ("learn", []) => keep(api::learn(read(0)?, &self.options()?, job)?),
            ("learn", [target]) => keep(api::learn(target.clone(), &self.options()?, job)?),
            ("fit", [model]) => keep(api::fit(model, read(0)?, &self.options()?, job)?),
            ("score", [model]) => api::score(model, read(0)?, job, &mut Each(discard))?,
            ("eval", [model]) => keep(api::eval(model, read(0)?, None, job)?),
            ("predict", [model]) => {
                api::predict(model, read(0)?, &self.options()?, job, &mut Each(discard))?;
            }
            ("detect", [model]) => {
                keep(api::detect(model, read(0)?, &self.options()?, job, &mut Each(discard))?);
            }
            ("outliers", []) => {
                keep(api::outliers(read(0)?, &self.options()?, job, &mut Each(discard))?)
            }
            ("drift", []) => keep(api::drift(read(0)?, &self.options()?, job)?),
            ("compare", []) => keep(api::compare(vec![read(0)?, read(1)?], &self.options()?, job)?),
            ("sample", [model]) => api::sample_into(model, &self.options()?, std::io::sink(), job)?,
            ("cat", []) => {
                api::cat(read(0)?, None, job, &mut Each(|row: Record<'_>| discard(row)))?
            }
            ("certify", [model]) => keep(api::certify(model, read(0)?, &self.options()?, job)?),
            ("report", [model]) => keep(api::report(model, Some(read(0)?), job)?),
            ("info", [model]) => keep(api::info(model, &self.options()?, job)?),
            ("distance", [a, b]) => keep(api::distance(a, b, &self.options()?, job)?),
            ("diff", [a, b]) => keep(api::diff(a, b, &self.options()?, job)?),
            ("bounds", []) => keep(api::bounds(None, &self.options()?, job)?),
            (command, _) => bail!("`{command}` has no call here"),
        }
        Ok(())
    }

    /// The call as a statement of Python, with paths in the scratch folder.
    pub(super) fn in_python(&self) -> String {
        let mut models = self.models.iter().map(|name| format!("pdfa.load({name:?})"));
        let (owner, keyword) = match self.command {
            "learn" => (None, "target="),
            _ => (models.next(), ""),
        };
        let arguments = (models.map(|model| format!("{keyword}{model}")))
            .chain(self.data.iter().map(|name| format!("{name:?}")))
            .chain(self.options.iter().map(|(name, value)| format!("{name}={value}")));
        let owner = owner.as_deref().unwrap_or("pdfa");
        format!("{owner}.{}({})", self.command, Vec::from_iter(arguments).join(", "))
    }

    fn options<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.options)?)
    }
}

/// Stops the compiler from leaving out the work behind `result`.
fn keep<T>(result: T) {
    std::hint::black_box(result);
}

fn discard<R>(row: R) -> std::io::Result<()> {
    keep(row);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_becomes_a_statement_of_python() {
        for (line, statement) in [
            ("diff a.pdfa b.pdfa", r#"pdfa.load("a.pdfa").diff(pdfa.load("b.pdfa"))"#),
            ("learn --max-states 3 x.txt -o out.pdfa", r#"pdfa.learn("x.txt", max_states=3)"#),
            ("learn --target a.pdfa", r#"pdfa.learn(target=pdfa.load("a.pdfa"))"#),
        ] {
            assert_eq!(Call::parse(line).in_python(), statement);
        }
    }
}
