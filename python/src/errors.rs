//! Exceptions, and the words of their messages.

use std::fmt::Display;

use memrefc::ErrorKind;
use pyo3::exceptions::{PyNotImplementedError, PyOSError, PyTypeError};
use pyo3::prelude::*;

use crate::arrays::Array;

pyo3::import_exception!(memrefc._errors, CheckError);
pyo3::import_exception!(memrefc._errors, CompileError);

pub(crate) fn of_compile(error: memrefc::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io => PyOSError::new_err(error.message().to_owned()),
        _ => CompileError::new_err((error.to_string(), error.line(), error.column())),
    }
}

pub(crate) fn unsupported(ty: &str) -> PyErr {
    PyNotImplementedError::new_err(format!("unsupported: NumPy has nothing like `{ty}`"))
}

/// `value` is not even the right kind of thing.
pub(crate) fn wrong_type(expected: &str, value: &Bound<'_, PyAny>) -> PyErr {
    let given = match value.cast() {
        Ok(array) => describe(array),
        Err(_) => value.get_type().name().map(|name| name.to_string()),
    };
    given.map_or_else(|error| error, |given| PyTypeError::new_err(format!("expected {expected}, got {given}")))
}

pub(crate) fn describe(array: &Array<'_>) -> PyResult<String> {
    Ok(format!("an array of {} with shape {}", array.getattr("dtype")?, array.getattr("shape")?))
}

/// The same exception, with `place` before its message.
pub(crate) fn at(py: Python<'_>, place: impl Display, error: PyErr) -> PyErr {
    let value = error.value(py);
    value.setattr("args", (format!("{place}: {value}"),)).err().unwrap_or(error)
}
