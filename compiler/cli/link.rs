//! Has the target's C compiler link executables and shared libraries.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::arguments::Kind;
use super::files::{Output, no_temporary_file};
use crate::codegen::Machine;
use crate::error::Error;
use crate::object::Image;
use crate::target::{Environment, Format, Target};

pub(super) struct Linker {
    program: PathBuf,
    environment: Environment,
    format: Format,
    has_threads: bool,
}

impl Linker {
    pub fn new(program: Option<&Path>, has_threads: bool, machine: &Machine) -> Self {
        let program = program.map(PathBuf::from).unwrap_or_else(|| match machine.triple() {
            // `cc` links against this machine's C library, and no other.
            triple if host().is_some_and(|host| host.triple() == triple) => "cc".into(),
            _ => machine.cross_compiler().into(),
        });
        let Target { environment, format, .. } = machine.target;
        Self { program, environment, format, has_threads }
    }

    pub fn link(&self, image: Image<'_>, kind: Kind, destination: &Path) -> Result<Output, Error> {
        // Some libraries record their own name.
        let name = destination.file_name().unwrap_or_default();
        let folder = TempDir::with_prefix("memrefc").map_err(no_temporary_file)?;
        let object = folder.path().join("module.o");
        File::create(&object).and_then(|mut file| image.write_to(&mut file)).map_err(no_temporary_file)?;
        let mut command = Command::new(&self.program);
        command.arg(object);
        let mut path = folder.path().join("linked");
        fs::create_dir(&path).map_err(no_temporary_file)?;
        path.push(name);
        if self.format == Format::Coff && path.extension().is_none() {
            // The linker would add it.
            path.set_extension("exe");
        }
        if kind == Kind::Shared {
            command.arg("-shared");
            if self.format == Format::MachO {
                command.arg("-install_name").arg(OsString::from_iter(["@rpath/".as_ref(), name]));
            }
        }
        // Devices may have pages of 16 KiB, and before r28 the NDK aligns to 4 KiB.
        command.args((self.environment == Environment::Android).then_some("-Wl,-z,max-page-size=16384"));
        // Before 2.34, glibc had its threads in a library of their own.
        command.args((self.has_threads && self.format == Format::Elf).then_some("-pthread"));
        command.arg("-o").arg(&path).arg("-lm").stdin(Stdio::null());

        let words = [command.get_program()].into_iter().chain(command.get_args());
        let tried = words.collect::<Vec<_>>().join(" ".as_ref()).to_string_lossy().into_owned();
        let missing = |cause| Error::io(format_args!("start the linker (--linker names another) as `{tried}`"), cause);
        let output = command.output().map_err(missing)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            return Err(Error::io(format_args!("link with `{tried}`"), format!("{}\n{said}", output.status).trim()));
        }
        Output::write(destination, true, |to| io::copy(&mut File::open(&path)?, to).map(drop))
    }
}

fn host() -> Option<Machine> {
    Machine::new(None, None, 64).ok()
}
