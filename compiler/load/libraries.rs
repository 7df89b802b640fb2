//! Finds what the code imports: in the pool, the user's shared libraries, this process, and then libc and libm.

use std::error::Error as _;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf, absolute};

use libloading::Library;
use rustc_hash::FxHashMap;

use super::{Mapping, exit};
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::error::Error;
use crate::lir::Linkage;
use crate::object::{Content, Entry, EntryId, Symbols};

/// The process need not have linked libm. On Unix, libc is found through it.
const SYSTEM: &[&str] = cfg_select! {
    all(windows, target_env = "msvc") => &["ucrtbase.dll", "kernel32.dll"],
    // The first predates C99, and lacks much of libm.
    windows => &["msvcrt.dll", "ucrtbase.dll", "kernel32.dll"],
    target_vendor = "apple" => &["libSystem.B.dylib"],
    target_os = "android" => &["libm.so"],
    _ => &["libm.so.6"],
};

/// None is ever closed, since threads, handlers and results may outlast the code that called it.
pub(crate) struct Libraries {
    pool: Option<&'static Mapping>,
    replaced: FxHashMap<&'static str, usize>,
    given: Vec<ManuallyDrop<Library>>,
    process: ManuallyDrop<Library>,
    system: Vec<ManuallyDrop<Library>>,
}

impl Libraries {
    /// # Safety
    ///
    /// It runs the constructors of the libraries at `paths`.
    pub unsafe fn open(paths: &[PathBuf], pool: Option<&'static Mapping>) -> Result<Self, Error> {
        let open = |path: &Path| {
            // SAFETY: the caller answers for the given ones, and the system's are sound.
            let library = unsafe { Library::new(path) };
            library.map(ManuallyDrop::new).map_err(|error| unopened(path, error.source().unwrap_or(&error)))
        };
        // A bare name would be looked for among the system's libraries.
        let open_given = |path: &PathBuf| open(&absolute(path).map_err(|cause| unopened(path, &cause))?);
        let process = cfg_select! {
            windows => libloading::os::windows::Library::this().map_err(|cause| Error::io("open this program", cause))?,
            _ => libloading::os::unix::Library::this(),
        };
        Ok(Self {
            pool,
            replaced: FxHashMap::default(),
            given: paths.iter().map(open_given).collect::<Result<_, _>>()?,
            process: ManuallyDrop::new(process.into()),
            system: SYSTEM.iter().map(|name| open(name.as_ref())).collect::<Result<_, _>>()?,
        })
    }

    /// Makes the code call `function` for the routine `name`.
    pub fn replace(&mut self, name: &'static str, function: *const ()) {
        self.replaced.insert(name, function.expose_provenance());
    }

    pub fn deallocator(&self) -> unsafe extern "C" fn(*mut c_void) {
        let address = self.find("free").expect("every libc has `free`");
        // SAFETY: that is its type.
        unsafe { std::mem::transmute(address) }
    }

    /// The addresses of the imports, and of those routines of the runtime that a given library defines too.
    pub(super) fn resolve(&self, symbols: &Symbols<'_>) -> Result<FxHashMap<EntryId, usize>> {
        let mut addresses = FxHashMap::default();
        for (id, entry) in &symbols.entries {
            let is_weak = entry.linkage == Linkage::Weak;
            let address = match entry.content {
                // C++ tells `__cxa_atexit` its library by this. With no place of its own, it is the mapping's start.
                Content::Import if &*entry.name == "__dso_handle" => None,
                Content::Import if is_weak => Some(self.find(&entry.name).unwrap_or(0)),
                Content::Import => Some(self.find(&entry.name).ok_or_else(|| undefined(entry))?),
                Content::Code(_) if is_weak && entry.attributes.is_runtime => self.find_given(&entry.name),
                _ => None,
            };
            addresses.extend(address.map(|address| (id, address)));
        }
        Ok(addresses)
    }

    fn find(&self, name: &str) -> Option<usize> {
        linked_statically(name)
            .or_else(|| self.replaced.get(name).copied())
            .or_else(|| self.pool?.exports.get(name).copied())
            .or_else(|| self.find_given(name))
            .or_else(|| address_in(&self.process, name))
            .or_else(|| self.find_in_system(name))
    }

    /// A library also answers with what it imports from libc. There the process comes first, as it may have a `malloc`
    /// of its own.
    fn find_given(&self, name: &str) -> Option<usize> {
        let mut found = self.given.iter().filter_map(|library| address_in(library, name));
        found.find(|&address| Some(address) != self.find_in_system(name))
    }

    fn find_in_system(&self, name: &str) -> Option<usize> {
        self.system.iter().find_map(|library| address_in(library, name))
    }
}

fn address_in(library: &Library, name: &str) -> Option<usize> {
    // SAFETY: it is taken only as a number.
    unsafe { library.get::<usize>(name) }.ok().map(|address| *address)
}

/// What has to know of unloading, and what a C compiler links into each program since no shared library has it.
fn linked_statically(name: &str) -> Option<usize> {
    #[cfg(windows)]
    #[cfg_attr(target_env = "msvc", link(name = "legacy_stdio_definitions"))]
    unsafe extern "C" {
        #[cfg_attr(target_env = "gnu", link_name = "__mingw_printf")]
        fn printf(format: *const u8, ...) -> i32;
        #[cfg_attr(target_env = "gnu", link_name = "__mingw_fprintf")]
        fn fprintf(file: *mut c_void, format: *const u8, ...) -> i32;
        #[cfg_attr(target_env = "gnu", link_name = "__mingw_sprintf")]
        fn sprintf(text: *mut u8, format: *const u8, ...) -> i32;
        #[cfg_attr(target_env = "gnu", link_name = "__mingw_snprintf")]
        fn snprintf(text: *mut u8, room: usize, format: *const u8, ...) -> i32;
    }
    let function = match name.trim_start_matches("__mingw_") {
        "atexit" => exit::atexit as *const (),
        "__cxa_atexit" => exit::cxa_atexit as *const (),
        #[cfg(windows)]
        "printf" => printf as *const (),
        #[cfg(windows)]
        "fprintf" => fprintf as *const (),
        #[cfg(windows)]
        "sprintf" => sprintf as *const (),
        #[cfg(windows)]
        "snprintf" => snprintf as *const (),
        #[cfg(windows)]
        "write" => libc::write as *const (),
        _ => return None,
    };
    Some(function.expose_provenance())
}

fn unopened(path: &Path, cause: &dyn std::error::Error) -> Error {
    Error::io(format_args!("load the shared library `{}`", path.display()), cause)
}

fn undefined(import: &Entry<'_>) -> Fault {
    let name = import.name.escape_debug();
    let message = format!("`{name}` is not defined in the source, the C library, or a shared library that was given");
    Fault::new(ErrorKind::Invalid, import.place, message)
}
