//! Errors as Python's exceptions, with options spelled as keywords.

use pdfa_api::Error;
use pdfa_api::message::{Mention, Message};
use pyo3::prelude::*;

pub(crate) fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let errno = error.cause::<std::io::Error>().and_then(std::io::Error::raw_os_error);
    let path = error.path().map(|path| path.to_string_lossy().into_owned());
    build(py, (format!("{:?}", error.kind()), worded(error.message()), path, error.line(), errno))
}

pub(crate) fn of_panic(py: Python<'_>, message: &str) -> PyErr {
    build(py, ("Panic".to_owned(), format!("a fault in pdfa: {message}"), None, None, None))
}

type Facts = (String, String, Option<String>, Option<u64>, Option<i32>);

fn build(py: Python<'_>, facts: Facts) -> PyErr {
    let built = py.import("pdfa._errors").and_then(|module| module.call_method1("build", facts));
    built.map_or_else(|failure| failure, PyErr::from_value)
}

pub(crate) fn worded(message: &Message) -> String {
    message.worded(|mention| match mention {
        Mention::Command(name) => format!("{name}()"),
        Mention::Option { name, value: None } => format!("`{name}`"),
        Mention::Option { name, value: Some("true") } => format!("{name}=True"),
        Mention::Option { name, value: Some(value) } => match value.parse::<serde_json::Number>() {
            Ok(_) => format!("{name}={value}"),
            Err(_) => format!("{name}={}", serde_json::Value::from(value)),
        },
    })
}
