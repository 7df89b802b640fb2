//! A compiled function as a Python callable.

use std::ffi::c_void;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use smallvec::SmallVec;

use crate::arguments::Parameter;
use crate::descriptors::Index;
use crate::errors::{self, CheckError};
use crate::loaded::Loaded;
use crate::results::{ResultType, Results};

/// One item for each argument, or for each result.
type List<T> = SmallVec<[T; 8]>;

/// A public function of a module.
///
/// It takes numbers and arrays, by position. It gives None, its one result, or a tuple of its results.
/// Other threads run during a call, and may call it too.
#[pyclass(frozen, module = "memrefc")]
pub(crate) struct Function {
    loaded: Py<Loaded>,
    number: usize,
    /// `None` stands for an argument that the front end has dropped.
    parameters: Vec<Option<Parameter>>,
    results: Vec<ResultType>,
}

struct Addresses {
    arguments: List<*const c_void>,
    results: List<*mut c_void>,
}

// SAFETY: they stay on their thread. PyO3 asks for it only to keep Python's objects from code that has no GIL.
unsafe impl Sync for Addresses {}

impl Function {
    /// `dropped` is in ascending order.
    pub fn new(loaded: &Bound<'_, Loaded>, number: usize, dropped: &[usize]) -> PyResult<Self> {
        let (py, function) = (loaded.py(), &loaded.get().0.functions()[number]);
        let parameters = function.arguments.iter().map(|argument| Parameter::new(py, argument).map(Some));
        let mut parameters: Vec<_> = parameters.collect::<PyResult<_>>()?;
        dropped.iter().for_each(|&position| parameters.insert(position.min(parameters.len()), None));
        let results = function.results.iter().map(|result| ResultType::new(py, result)).collect::<PyResult<_>>()?;
        Ok(Self { loaded: loaded.clone().unbind(), number, parameters, results })
    }

    fn compiled(&self) -> &memrefc::Function {
        &self.loaded.get().0.functions()[self.number]
    }

    fn wrong_count(&self, given: usize) -> PyErr {
        let types: Vec<_> =
            self.parameters.iter().map(|it| it.as_ref().map_or("unused", Parameter::stated_type)).collect();
        let (name, count) = (&self.compiled().name, types.len());
        let plural = if count == 1 { "" } else { "s" };
        PyTypeError::new_err(format!("`{name}` takes {count} argument{plural} ({}), got {given}", types.join(", ")))
    }
}

#[pymethods]
impl Function {
    #[pyo3(signature = (*arguments))]
    fn __call__<'py>(&self, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, compiled) = (arguments.py(), self.compiled());
        if arguments.len() != self.parameters.len() {
            return Err(self.wrong_count(arguments.len()));
        }
        let index = Index::of(&self.loaded.get().0);
        let mut passed = List::new();
        for (number, (parameter, value)) in (1..).zip(self.parameters.iter().zip(arguments)) {
            let Some(parameter) = parameter else { continue };
            let placed = |error| errors::at(py, format_args!("argument {number} of `{}`", compiled.name), error);
            passed.push(parameter.pass(&value, index).map_err(placed)?);
        }
        let mut slots: List<_> = self.results.iter().map(ResultType::slot).collect();
        let addresses = &Addresses {
            arguments: passed.iter_mut().map(|passed| passed.slot.address().cast_const()).collect(),
            results: slots.iter_mut().map(|slot| slot.address()).collect(),
        };
        // SAFETY: each argument has been checked against its type, and `passed` keeps its array alive.
        let call = move || unsafe { compiled.call(&addresses.arguments, &addresses.results) };
        py.detach(call).map_err(CheckError::new_err)?;

        let mut results = Results::new(self.loaded.bind(py), &passed);
        // All are taken before any error is raised, so that each buffer has an owner to free it.
        // SAFETY: the call has filled the slots.
        let taken: List<_> =
            self.results.iter().zip(slots).map(|(ty, slot)| unsafe { results.take(ty, slot) }).collect();
        let mut values: List<_> = taken.into_iter().collect::<PyResult<_>>()?;
        match values.len() {
            0 => Ok(py.None().into_bound(py)),
            1 => Ok(values.remove(0)),
            _ => Ok(PyTuple::new(py, values)?.into_any()),
        }
    }

    /// The name in the source, without the `@`.
    #[getter]
    fn __name__(&self) -> &str {
        &self.compiled().name
    }

    /// The type as the source has it, such as `(tensor<?xf32>) -> f32`.
    #[getter]
    fn r#type(&self) -> &str {
        &self.compiled().stated_type
    }

    fn __repr__(&self) -> String {
        format!("<memrefc.Function @{} : {}>", self.__name__(), self.r#type())
    }
}
