//! Compiling from a Cargo build script.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::compiled::{Object, compile};
use crate::diagnostics::ErrorKind;
use crate::error::Error;
use crate::options::Options;
use crate::target::Format;
use crate::{archive, bindings, threads};

const X86_64_V2: &str = "cmpxchg16b popcnt sse3 sse4.1 sse4.2 ssse3";

/// For each of Rust's architectures, CPUs and the features that each needs beyond those before it.
const CPUS: &[(&str, &[(&str, &str)])] = &[
    (
        "x86_64",
        &[
            ("x86-64-v2", X86_64_V2),
            ("x86-64-v3", "avx avx2 bmi1 bmi2 fma lzcnt"),
            ("x86-64-v4", "avx512bw avx512cd avx512dq avx512f avx512vl"),
        ],
    ),
    ("aarch64", &[("armv8.1-a", "lse"), ("armv8.4-a", "dotprod"), ("armv8.6-a", "i8mm")]),
    ("riscv64", &[("rv64gcv", "v")]),
    ("s390x", &[("z15", "miscellaneous-extensions-3 vector-enhancements-2")]),
];

/// Compiles MLIR files from a `build.rs`, links them into the crate, and writes their Rust bindings.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # std::env::set_current_dir(&folder)?;
/// # std::fs::write("kernel.mlir", "func.func @start() { return }")?;
/// # unsafe { std::env::set_var("OUT_DIR", ".") };
/// memrefc::Build::new().file("kernel.mlir").compile("kernel")?;
/// # assert!(std::fs::read_to_string("kernel.rs")?.contains("fn r#start("));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The crate then depends on `memrefc-rt`, and says `include!(concat!(env!("OUT_DIR"), "/kernel.rs"));`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Build {
    files: Vec<PathBuf>,
    options: Options,
    out_dir: Option<PathBuf>,
}

impl Build {
    /// No files yet, and optimised code for Cargo's target and CPU features.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. A relative path starts at the crate's folder.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.files.push(path.as_ref().into());
        self
    }

    /// How to compile each file. A target or a CPU that is set there wins over Cargo's.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Where to write, instead of Cargo's `OUT_DIR`.
    pub fn out_dir(self, path: impl AsRef<Path>) -> Self {
        Self { out_dir: Some(path.as_ref().into()), ..self }
    }

    /// Writes the static library `name` and the bindings `name.rs`, and prints the lines that tell Cargo to
    /// link the one, and to run the script again when a file changes.
    ///
    /// # Errors
    ///
    /// The first mistake in a file, a name that two files export, or a file that cannot be read or written.
    pub fn compile(&self, name: &str) -> Result<(), Error> {
        let invalid =
            |why: &str| Error::new(ErrorKind::Invalid, format!("cannot build `{}`: {why}", name.escape_debug()));
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter)) {
            return Err(invalid("a library's name has only letters, digits, `_` and `-`"));
        }
        let folder = self.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(PathBuf::from));
        let folder = folder.ok_or_else(|| invalid("outside a build script, call `out_dir`"))?;
        let options = self.options_for_cargo();
        let objects = self.files.iter().map(|path| compile_file(path, &options)).collect::<Result<Vec<_>, _>>()?;
        let format = objects.first().ok_or_else(|| invalid("it has no file"))?.target.format;
        if objects.iter().any(|object| object.target.index_bits != 64) {
            return Err(invalid("Rust's descriptors have an `index` of 64 bits"));
        }
        if let Some(clash) = self.clash(&objects) {
            return Err(invalid(&clash));
        }

        let is_msvc = format == Format::Coff && options.target.as_ref().is_none_or(|triple| triple.ends_with("msvc"));
        let library = if is_msvc { format!("{name}.lib") } else { format!("lib{name}.a") };
        write(&folder.join(library), &archive::of(objects.iter().map(Object::bytes), format)?)?;
        let interfaces: Vec<_> = objects.iter().map(|object| &object.interface).collect();
        write(&folder.join(format!("{name}.rs")), bindings::declarations(&interfaces).as_bytes())?;
        tell_cargo("rustc-link-search=native", &folder.to_string_lossy());
        tell_cargo("rustc-link-lib=static", name);
        Ok(())
    }

    /// Of two definitions in a static library, a linker silently takes the first. That is right only if both are weak.
    fn clash(&self, objects: &[Object]) -> Option<String> {
        let mut exporters = HashMap::new();
        for (path, object) in self.files.iter().zip(objects) {
            let functions = object.interface.functions.iter().map(|function| (&function.name, function.is_weak));
            let globals = object.interface.globals.iter().map(|global| (&global.name, global.is_weak));
            for (name, is_weak) in functions.chain(globals) {
                if let Some((earlier, was_weak)) = exporters.insert(name, (path, is_weak))
                    && !(is_weak && was_weak)
                {
                    let [first, second] = [earlier, path].map(|path| path.display());
                    return Some(format!("`{first}` and `{second}` both export `@{}`", name.escape_debug()));
                }
            }
        }
        None
    }

    fn options_for_cargo(&self) -> Options {
        let variable = |name| env::var(name).ok();
        let mut options = self.options.clone().c_wrappers(true);
        if options.target.is_none() {
            options.target = variable("TARGET");
            let features = variable("CARGO_CFG_TARGET_ARCH").zip(variable("CARGO_CFG_TARGET_FEATURE"));
            options.cpu =
                options.cpu.or(features.and_then(|(arch, features)| Some(cpu_with(&arch, &features)?.into())));
        }
        options
    }
}

/// The best CPU that has no feature beyond `features`, unless that is the baseline.
fn cpu_with(architecture: &str, features: &str) -> Option<&'static str> {
    let (_, cpus) = CPUS.iter().find(|(name, _)| *name == architecture)?;
    let has = |wanted: &str| features.split(',').any(|feature| feature == wanted);
    let best = cpus.iter().take_while(|(_, needed)| needed.split(' ').all(has)).last().map(|&(name, _)| name);
    // Kernels that choose their vectors at run time gain far more than that level gives.
    best.filter(|&name| name != "x86-64-v2")
}

fn compile_file(path: &Path, options: &Options) -> Result<Object, Error> {
    let name = path.to_string_lossy();
    tell_cargo("rerun-if-changed", &name);
    let source = fs::read(path).map_err(|cause| Error::io(format_args!("read `{name}`"), cause))?;
    let grant = threads::Grant::take(options.threads, &source);
    let object = compile(&source, &options.clone().file_name(name).threads(grant.threads))?;
    object.warnings().iter().flat_map(|warning| warning.lines()).for_each(|line| tell_cargo("warning", line));
    Ok(object)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::write(path, bytes).map_err(|cause| Error::io(format_args!("write `{}`", path.display()), cause))
}

/// A line break in `value` would start another instruction.
fn tell_cargo(key: &str, value: &str) {
    println!("cargo::{key}={}", value.replace(['\n', '\r'], " "));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cpu_needs_all_its_features() {
        let second = X86_64_V2.replace(' ', ",");
        assert_eq!(cpu_with("x86_64", "fxsr,sse,sse2"), None);
        assert_eq!(cpu_with("x86_64", &format!("{second},avx,avx2")), None);
        assert_eq!(cpu_with("x86_64", &format!("{second},avx,avx2,bmi1,bmi2,fma,lzcnt")), Some("x86-64-v3"));
        assert_eq!(cpu_with("aarch64", "lse,neon"), Some("armv8.1-a"));
    }
}
