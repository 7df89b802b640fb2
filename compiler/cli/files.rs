//! Reads the source, and writes outputs whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf, absolute};

use memmap2::Mmap;
use tempfile::TempPath;

use super::arguments::is_standard_stream;
use super::signals;
use crate::error::Error;

pub(super) type Source = Box<dyn Deref<Target = [u8]> + Sync>;

pub(super) fn read(path: &Path) -> Result<Source, Error> {
    let whole = |stream: &mut dyn Read| -> io::Result<Source> {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).map(|_| Box::new(bytes) as _)
    };
    let open = || -> io::Result<Source> {
        if is_standard_stream(path) {
            return whole(&mut io::stdin());
        }
        let mut file = File::open(path)?;
        // SAFETY: like any compiler, we rely on the source not changing while it is compiled.
        if file.metadata()?.is_file() { Ok(Box::new(unsafe { Mmap::map(&file) }?)) } else { whole(&mut file) }
    };
    open().map_err(|cause| Error::io(format_args!("read `{}`", path.display()), cause))
}

/// Refuses to write `output` over the file `other`, which is `what`.
pub(super) fn refuse_same(output: &Path, other: &Path, what: &str) -> Result<(), Error> {
    let is_same = match [output, other].map(|path| (is_standard_stream(path), path.is_file())) {
        [(false, true), (false, true)] => same_file::is_same_file(output, other).unwrap_or(false),
        [(false, _), (false, _)] => !output.exists() && absolute(output).ok() == absolute(other).ok(),
        _ => false,
    };
    if is_same {
        return Err(unwritable(output, format_args!("it is {what}, `{}`", other.display())));
    }
    Ok(())
}

pub(super) fn print(bytes: &[u8]) -> Result<(), Error> {
    Output::write(Path::new("-"), false, |to| to.write_all(bytes)).map(drop)
}

/// A file that is written, but not yet in its place. Hold one only inside `signals::defer`.
#[must_use]
pub(super) struct Output {
    /// `None` for a pipe or a device, where nothing can be taken back.
    draft: Option<TempPath>,
    path: PathBuf,
}

impl Output {
    pub fn write(
        path: &Path,
        executable: bool,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, Error> {
        let write = || {
            if is_standard_stream(path) {
                contents(&mut io::stdout().lock()).and_then(|()| io::stdout().flush())?;
                return Ok(Self { draft: None, path: path.into() });
            }
            if path.exists() && !path.is_file() {
                contents(&mut File::create(path)?)?;
                return Ok(Self { draft: None, path: path.into() });
            }
            // A symbolic link stays, and what it points to is replaced.
            let path = if path.is_symlink() && path.exists() { fs::canonicalize(path)? } else { path.into() };
            let folder = path.parent().unwrap_or(&path);
            let mut draft = tempfile::Builder::new().prefix(".memrefc").make_in(folder, |at| create(at, executable))?;
            contents(draft.as_file_mut())?;
            Ok(Self { draft: Some(draft.into_temp_path()), path })
        };
        write().map_err(|cause: io::Error| unwritable(path, cause))
    }

    pub fn keep(self) -> Result<(), Error> {
        match self.draft {
            Some(_) if signals::is_pending() => Err(unwritable(&self.path, "interrupted")),
            Some(draft) => draft.persist(&self.path).map_err(|failure| unwritable(&self.path, failure.error)),
            None => Ok(()),
        }
    }
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix marks executables"))]
fn create(path: &Path, executable: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o777 } else { 0o666 });
    options.write(true).create_new(true).open(path)
}

pub(super) fn no_temporary_file(cause: io::Error) -> Error {
    Error::io(format_args!("write in `{}`", tempfile::env::temp_dir().display()), cause)
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Error {
    match is_standard_stream(path) {
        true => Error::io("write to standard output", cause),
        false => Error::io(format_args!("write `{}`", path.display()), cause),
    }
}
