//! How to compile.

use std::num::NonZero;
use std::path::PathBuf;

/// The settings of a compile. All but the file's name are flags on the command line too.
///
/// ```
/// let options = memrefc::Options::new().target("aarch64-unknown-linux-gnu").rename("main", "forward");
/// let object = memrefc::compile("func.func @main() { return }", &options)?;
/// assert!(object.warnings().is_empty());
/// # Ok::<(), memrefc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) file_name: String,
    pub(crate) optimize: bool,
    pub(crate) target: Option<String>,
    pub(crate) cpu: Option<String>,
    pub(crate) fast_math: bool,
    pub(crate) parallel: bool,
    pub(crate) debug_info: bool,
    pub(crate) check_bounds: bool,
    pub(crate) index_bits: Option<u32>,
    pub(crate) runtime: bool,
    pub(crate) split_input_file: bool,
    pub(crate) c_wrappers: bool,
    pub(crate) renames: Vec<(String, String)>,
    pub(crate) shared_libraries: Vec<PathBuf>,
    /// Only tests turn this off, for a build that copies every tensor.
    pub(crate) in_place: bool,
    /// Only tests set this, for random legal schedules.
    pub(crate) schedule_seed: Option<u64>,
    /// Whether the optimiser writes remarks and lists its schedules.
    pub(crate) explain: bool,
    /// Whether to keep the text of the bufferized module.
    pub(crate) print_ir: bool,
    pub(crate) threads: Option<NonZero<usize>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            file_name: "<input>".into(),
            optimize: true,
            target: None,
            cpu: None,
            fast_math: false,
            parallel: false,
            debug_info: false,
            check_bounds: false,
            index_bits: None,
            runtime: true,
            split_input_file: false,
            c_wrappers: false,
            renames: Vec::new(),
            shared_libraries: Vec::new(),
            in_place: true,
            schedule_seed: None,
            explain: false,
            print_ir: false,
            threads: None,
        }
    }
}

impl Options {
    /// Optimised code for any machine of this one's kind.
    pub fn new() -> Self {
        Self::default()
    }

    /// What messages and debug information call the source.
    pub fn file_name(self, name: impl Into<String>) -> Self {
        Self { file_name: name.into(), ..self }
    }

    /// Whether to optimise (`-O2`, the default) or to compile as quickly as possible (`-O0`).
    pub fn optimize(self, optimize: bool) -> Self {
        Self { optimize, ..self }
    }

    /// The target triple, such as `aarch64-unknown-linux-gnu`.
    pub fn target(self, triple: impl Into<String>) -> Self {
        Self { target: Some(triple.into()), ..self }
    }

    /// The CPU whose instructions may be used, such as `x86-64-v3`, or `native` for this machine's.
    pub fn cpu(self, name: impl Into<String>) -> Self {
        Self { cpu: Some(name.into()), ..self }
    }

    /// Whether to regroup float arithmetic and fuse multiplies with adds, which changes the rounding.
    pub fn fast_math(self, fast_math: bool) -> Self {
        Self { fast_math, ..self }
    }

    /// Whether the generated code shares large loops among threads. Its results do not depend on their number.
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }

    /// Whether to add line tables for debuggers and profilers.
    pub fn debug_info(self, debug_info: bool) -> Self {
        Self { debug_info, ..self }
    }

    /// Whether an access out of bounds, and like mistakes, stop the program with their place in the source.
    pub fn check_bounds(self, check_bounds: bool) -> Self {
        Self { check_bounds, ..self }
    }

    /// The width of `index` and of the numbers in descriptors: 32 or 64.
    /// By default it is as the module's `dlti.dl_spec` says, or else 64.
    pub fn index_bits(self, index_bits: u32) -> Self {
        Self { index_bits: Some(index_bits), ..self }
    }

    /// Whether routines such as `printMemrefF32` go into an object that calls them, as they do by default.
    pub fn runtime(self, runtime: bool) -> Self {
        Self { runtime, ..self }
    }

    /// Whether lines that read `// -----` divide the source into modules.
    pub fn split_input_file(self, split_input_file: bool) -> Self {
        Self { split_input_file, ..self }
    }

    /// Whether every public function gets an `_mlir_ciface_` wrapper, as if it had `llvm.emit_c_interface`.
    pub fn c_wrappers(self, c_wrappers: bool) -> Self {
        Self { c_wrappers, ..self }
    }

    /// Gives the symbol `old`, and its wrapper, the name `new` in the object. The last name given wins.
    pub fn rename(mut self, old: impl Into<String>, new: impl Into<String>) -> Self {
        self.renames.push((old.into(), new.into()));
        self
    }

    /// Adds a shared library in which [`load`](crate::load) looks for what the source only declares.
    /// It stays open until the process ends.
    pub fn shared_library(mut self, path: impl Into<PathBuf>) -> Self {
        self.shared_libraries.push(path.into());
        self
    }

    /// The most threads to compile on; by default, or with 0, one a core. The object does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads), ..self }
    }
}
