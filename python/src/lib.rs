//! `memrefc._native`: the part of the Python package that compiles, and that passes arguments and results.

mod arguments;
mod arrays;
mod descriptors;
mod dlpack;
mod errors;
mod function;
mod layouts;
mod loaded;
mod numbers;
mod program;
mod results;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::function::Function;
    #[pymodule_export]
    use crate::loaded::Loaded;
    #[pymodule_export]
    use crate::program::Program;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Sets how many threads a call may use, the caller's included. All modules share them.
    ///
    /// With 0 it is the default again: as MEMREFC_THREADS says, or else one a core.
    #[pyfunction]
    fn set_threads(py: Python<'_>, threads: usize) -> PyResult<()> {
        py.detach(|| memrefc::set_threads(threads)).map_err(crate::errors::of_compile)
    }

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| memrefc::command_line(arguments))
    }
}
