//! The values that Python holds on to.

use pdfa_api::StateId;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::exception;
use crate::symbols::{Failure, symbols};

#[pyclass(frozen, eq, from_py_object, module = "pdfa._native")]
#[derive(Clone, PartialEq)]
pub(crate) struct Model(pub(crate) pdfa_api::Model);

#[pyclass(frozen, from_py_object, module = "pdfa._native")]
#[derive(Clone)]
pub(crate) struct Page(pub(crate) pdfa_api::Page);

#[pyclass(from_py_object, module = "pdfa._native")]
#[derive(Clone)]
pub(crate) struct Counts(pub(crate) pdfa_api::Counts);

#[pymethods]
impl Model {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, contents: &[u8], name: std::path::PathBuf) -> PyResult<Self> {
        let model = py.detach(|| pdfa_api::Model::from_bytes(contents));
        Ok(Self(model.map_err(|error| exception(py, &error))?.named(name)))
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.to_bytes()).map_err(|error| exception(py, &error.into()))
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.to_json()).map_err(|error| exception(py, &error.into()))
    }

    fn name(&self) -> String {
        self.0.name().to_string_lossy().into_owned()
    }

    /// Its states, symbols and edges.
    fn sizes(&self) -> (usize, usize, usize) {
        let automaton = &self.0.automaton;
        (automaton.state_count(), automaton.alphabet().len(), automaton.edge_count())
    }

    fn alphabet(&self) -> Vec<&str> {
        self.0.automaton.alphabet().names().collect()
    }

    fn is_calibrated(&self) -> bool {
        self.0.calibration.is_some()
    }

    /// Whether its data was a raw log.
    fn reads_log(&self) -> bool {
        self.0.splitting.templates.is_some()
    }

    fn log_prob(&self, sequence: &Bound<'_, PyAny>) -> PyResult<f64> {
        if let Ok(line) = sequence.cast::<PyString>() {
            return Ok(self.0.log_prob(self.0.split(line.to_str()?)));
        }
        let failure = Failure::default();
        let mut names = symbols(sequence, &failure)?;
        let log_prob = self.0.log_prob(&mut names);
        // The walk ends at an impossible step, but a later item that is no symbol is still an error.
        if log_prob == f64::NEG_INFINITY {
            names.for_each(drop);
        }
        failure.check().map(|()| log_prob)
    }

    fn start(&self) -> usize {
        self.0.automaton.start().index()
    }

    fn step(&self, state: usize, symbol: &str) -> PyResult<Option<(usize, f64)>> {
        let (automaton, state) = (&self.0.automaton, self.state(state)?);
        let edge = automaton.alphabet().id(symbol).and_then(|symbol| automaton.step(state, symbol));
        Ok(edge
            .filter(|edge| edge.probability > 0.0)
            .map(|edge| (edge.target.index(), edge.probability)))
    }

    fn stop(&self, state: usize) -> PyResult<f64> {
        Ok(self.0.automaton.stop(self.state(state)?))
    }

    fn transitions(&self, state: usize) -> PyResult<Vec<(&str, f64)>> {
        let automaton = &self.0.automaton;
        let edges = automaton.transitions(self.state(state)?).into_iter();
        Ok(edges.map(|edge| (automaton.alphabet().name(edge.symbol), edge.probability)).collect())
    }
}

impl Model {
    fn state(&self, number: usize) -> PyResult<StateId> {
        match self.0.automaton.state_count() {
            states if number < states => Ok(StateId::new(number)),
            states => Err(PyIndexError::new_err(format!("there are {states} states, from 0"))),
        }
    }
}

#[pymethods]
impl Page {
    #[new]
    fn new(html: String) -> Self {
        Self(pdfa_api::Page::from_html(html))
    }

    fn html(&self) -> &str {
        self.0.html()
    }
}

#[pymethods]
impl Counts {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, contents: &[u8]) -> PyResult<Self> {
        let counts = py.detach(|| pdfa_api::Counts::from_bytes(contents));
        counts.map(Self).map_err(|error| exception(py, &error))
    }

    fn to_bytes(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn merge(&mut self, py: Python<'_>, other: &Self) -> PyResult<()> {
        py.detach(|| self.0.merge(&other.0)).map_err(|error| exception(py, &error))
    }
}
