//! The library's entry, and what it returns.

use crate::error::Error;
use crate::lower::Role;
use crate::options::Options;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::threads;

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
    let source = source.as_ref();
    threads::run(options.threads, source, || {
        let (progress, mut bytes) = (Progress::default(), Vec::new());
        let pipeline = Pipeline::start(source, options, Role::Object, &progress)?;
        pipeline.image()?.write_to(&mut bytes).map_err(|cause| Error::io("lay out the object", cause))?;
        Ok(Object { bytes, warnings: pipeline.warnings().iter().map(ToString::to_string).collect() })
    })
}

/// An ELF, Mach-O or COFF object file, which needs only libc and libm to link.
pub struct Object {
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

impl Object {
    /// The contents of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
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
