//! The library's entry, and what it returns.

use std::time::Duration;

use crate::error::Error;
use crate::lower::{Interface, Role};
use crate::options::Options;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::target::Target;
use crate::{bindings, threads};

/// Compiles MLIR text to an object file. It reads and writes no file.
///
/// ```
/// let source = "
///     func.func @twice(%x: i32) -> i32 {
///       %sum = arith.addi %x, %x : i32
///       return %sum : i32
///     }";
/// let object = memrefc::compile(source, &memrefc::Options::new().target("x86_64-unknown-linux-gnu"))?;
/// assert!(object.bytes().starts_with(b"\x7fELF"));
/// # Ok::<(), memrefc::Error>(())
/// ```
///
/// # Errors
///
/// The first mistake in the source or the options. A bug in the compiler is an error too, not a panic.
pub fn compile(source: impl AsRef<[u8]>, options: &Options) -> Result<Object, Error> {
    compile_with(source.as_ref(), options, &Progress::default())
}

/// How long each stage of a compile takes, for this project's benchmarks.
#[doc(hidden)]
pub fn time_stages(source: &[u8], options: &Options) -> Result<Vec<(&'static str, Duration)>, Error> {
    let progress = Progress::default();
    compile_with(source, options, &progress).map(|_| progress.timings())
}

fn compile_with(source: &[u8], options: &Options, progress: &Progress) -> Result<Object, Error> {
    threads::run(options.threads, source, || {
        let pipeline = Pipeline::start(source, options, Role::Object, progress)?;
        let (bytes, warnings) = (pipeline.object()?, pipeline.warnings().iter().map(ToString::to_string).collect());
        Ok(Object { bytes, warnings, interface: pipeline.interface, target: pipeline.machine.target })
    })
}

/// An ELF, Mach-O or COFF object file, which needs only libc and libm to link.
pub struct Object {
    bytes: Vec<u8>,
    warnings: Vec<String>,
    pub(crate) interface: Interface,
    pub(crate) target: Target,
}

impl Object {
    /// The contents of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A header for C and C++ that declares the globals, and the functions that have wrappers.
    ///
    /// ```
    /// let options = memrefc::Options::new().c_wrappers(true);
    /// let object = memrefc::compile("func.func @scale(%x: f32) { return }", &options)?;
    /// assert!(object.c_header().contains("void _mlir_ciface_scale(float arg0);"));
    /// # Ok::<(), memrefc::Error>(())
    /// ```
    pub fn c_header(&self) -> String {
        bindings::header(&self.interface, self.target.index_bits)
    }

    /// Messages about what compiled, but is probably not what was meant.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl std::fmt::Debug for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Object").field("length", &self.bytes.len()).finish_non_exhaustive()
    }
}
