//! A source with its options.

use std::path::PathBuf;

use memrefc::Options;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::errors::of_compile;
use crate::loaded::Loaded;

/// MLIR text, and how to compile it.
#[pyclass(frozen, module = "memrefc._native")]
pub(crate) struct Program {
    text: PyBackedBytes,
    options: Options,
}

#[pymethods]
impl Program {
    #[new]
    #[pyo3(signature = (text, name, *, fast_math, parallel, optimize, check_bounds, cpu))]
    fn new(
        text: PyBackedBytes,
        name: String,
        fast_math: bool,
        parallel: bool,
        optimize: bool,
        check_bounds: bool,
        cpu: Option<String>,
    ) -> Self {
        let options = Options::new().file_name(name).fast_math(fast_math).parallel(parallel);
        let options = options.optimize(optimize).check_bounds(check_bounds);
        Self { text, options: cpu.into_iter().fold(options, Options::cpu) }
    }

    /// The same program as C code is to see it.
    fn for_c(&self, py: Python<'_>, target: Option<String>, renames: Vec<(String, String)>) -> Self {
        let options = target.into_iter().fold(self.options.clone().c_wrappers(true), Options::target);
        let options = renames.into_iter().fold(options, |options, (old, new)| options.rename(old, new));
        Self { text: self.text.clone_ref(py), options }
    }

    fn load(&self, py: Python<'_>, shared_libs: Vec<PathBuf>) -> PyResult<Loaded> {
        let options = shared_libs.into_iter().fold(self.options.clone(), Options::shared_library);
        // SAFETY: as with any extension, the user answers for the code that they load.
        py.detach(|| unsafe { memrefc::load(&self.text, &options) }).map(Loaded).map_err(of_compile)
    }

    /// The object, its header and the warnings.
    fn compile<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>, String, Vec<String>)> {
        let object = py.detach(|| memrefc::compile(&self.text, &self.options)).map_err(of_compile)?;
        Ok((PyBytes::new(py, object.bytes()), object.c_header(), object.warnings().to_vec()))
    }

    fn write_shared_library(&self, py: Python<'_>, path: PathBuf, linker: Option<PathBuf>) -> PyResult<()> {
        let write = || memrefc::write_shared_library(&self.text, &self.options, &path, linker.as_deref());
        py.detach(write).map_err(of_compile)
    }
}
