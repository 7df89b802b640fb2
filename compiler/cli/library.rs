//! The command's linking, for those who embed the compiler.

use std::path::Path;

use super::arguments::Kind;
use super::link::Linker;
use crate::error::Error;
use crate::lower::Role;
use crate::object::Purpose;
use crate::options::Options;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::threads;

/// Compiles MLIR text to a shared library at `path`, as `--emit shared` does. It needs the feature `cli`.
///
/// `linker` is the C compiler that links it: by default `cc`, or for another target its `gcc`.
///
/// # Errors
///
/// As for [`compile`](crate::compile). Also a linker that fails, and a file that cannot be written.
pub fn write_shared_library(
    source: impl AsRef<[u8]>,
    options: &Options,
    path: &Path,
    linker: Option<&Path>,
) -> Result<(), Error> {
    let (source, progress) = (source.as_ref(), Progress::default());
    threads::run(options.threads, source, || {
        let pipeline = Pipeline::start(source, options, Role::Object, &progress)?;
        let linker = Linker::new(linker, options.parallel, &pipeline.machine);
        linker.link(pipeline.image_for(Purpose::SharedLibrary)?, Kind::Shared, path)?.keep()
    })
}
