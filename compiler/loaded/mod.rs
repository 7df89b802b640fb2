//! The library's entry for code that runs in this process.

mod description;

use std::ffi::{CStr, c_char, c_void};
use std::fmt::{self, Debug, Formatter};
use std::sync::OnceLock;

pub use description::{Argument, Element, Output, ValueType};

use crate::error::Error;
use crate::ir::Type;
use crate::load::{Libraries, Mapping};
use crate::lower::{ExportedFunction, ExportedGlobal, Layouts, Role, packed_name};
use crate::options::Options;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::threads;

/// Compiles MLIR text, and puts the code into this process. It needs no linker, and writes no file.
///
/// ```
/// let source = "
///     func.func @twice(%x: i32) -> i32 {
///       %sum = arith.addi %x, %x : i32
///       return %sum : i32
///     }";
/// let (x, mut sum) = (21_i32, 0_i32);
/// // SAFETY: the source is sound, and the pointers are to values of the function's types.
/// unsafe {
///     let loaded = memrefc::load(source, &memrefc::Options::new())?;
///     loaded.functions()[0].call(&[(&raw const x).cast()], &[(&raw mut sum).cast()])?;
/// }
/// assert_eq!(sum, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`compile`](crate::compile). Also a target that is not this machine's, a shared library that does not open,
/// and a symbol that nothing defines.
///
/// # Safety
///
/// The constructors of the source and of the shared libraries run now, and the source's destructors when the result
/// is dropped. They have to be sound, and this machine has to have the instructions of the CPU that the options name.
pub unsafe fn load(source: impl AsRef<[u8]>, options: &Options) -> Result<Loaded, Error> {
    let (source, progress) = (source.as_ref(), Progress::default());
    // SAFETY: the caller answers for them.
    let libraries = unsafe { libraries(options) }?;
    let loaded = threads::run(options.threads, source, || {
        let pipeline = Pipeline::start(source, options, Role::Loaded, &progress)?;
        let (mapping, layouts) = (pipeline.mapping(&libraries)?, Layouts(pipeline.machine.target));
        let interface = &pipeline.interface;
        Ok(Loaded {
            functions: interface.functions.iter().map(|function| Function::new(function, &mapping, layouts)).collect(),
            globals: interface.globals.iter().map(|global| Global::new(global, &mapping, layouts)).collect(),
            index_bytes: layouts.size(&Type::Index) as usize,
            deallocator: libraries.deallocator(),
            mapping,
        })
    })?;
    // SAFETY: likewise.
    unsafe { loaded.mapping.construct() };
    Ok(loaded)
}

/// Sets how many threads loaded code uses under [`Options::parallel`]. All of it shares one pool.
///
/// With 0 it is the default again: as `MEMREFC_THREADS` says, or else one a core.
///
/// # Errors
///
/// This machine cannot load code.
pub fn set_threads(threads: usize) -> Result<(), Error> {
    let address = pool()?.export("memrefc_set_threads");
    // SAFETY: that is the function's type, and the pool is never unloaded.
    let set: extern "C" fn(i32) = unsafe { std::mem::transmute(address) };
    set(threads.try_into().unwrap_or(i32::MAX));
    Ok(())
}

/// Where code that is compiled with `options` finds its imports.
///
/// # Safety
///
/// It runs the constructors of the shared libraries.
pub(crate) unsafe fn libraries(options: &Options) -> Result<Libraries, Error> {
    let pool = options.parallel.then(pool).transpose()?;
    // SAFETY: the caller answers for them.
    unsafe { Libraries::open(&options.shared_libraries, pool) }
}

/// As in a linked program, there is one pool. It stays, so no worker ever outlives its own code.
fn pool() -> Result<&'static Mapping, Error> {
    static POOL: OnceLock<Mapping> = OnceLock::new();
    if let Some(pool) = POOL.get() {
        return Ok(pool);
    }
    let (options, progress) = (Options::new().parallel(true), Progress::default());
    // SAFETY: there are only the system's.
    let libraries = unsafe { Libraries::open(&[], None) }?;
    let pool =
        threads::run(None, &[], || Pipeline::start(&[], &options, Role::Object, &progress)?.mapping(&libraries))?;
    Ok(POOL.get_or_init(|| pool))
}

/// Code and globals in this process. Dropping it runs the source's destructors, and gives the memory back.
pub struct Loaded {
    functions: Vec<Function>,
    globals: Vec<Global>,
    index_bytes: usize,
    deallocator: unsafe extern "C" fn(*mut c_void),
    mapping: Mapping,
}

impl Loaded {
    /// The public functions, in the source's order.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The public globals, in the source's order.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// The size of `index`, and of each number in a descriptor: 4 or 8.
    pub fn index_bytes(&self) -> usize {
        self.index_bytes
    }

    /// Whether a memref that is stored in a global has this allocated pointer. The caller is then not to free it.
    pub fn holds(&self, allocated: *const c_void) -> bool {
        self.mapping.holds(allocated.addr())
    }

    /// The `free` that takes the allocated pointers of results. It may be called after this is dropped.
    pub fn deallocator(&self) -> unsafe extern "C" fn(*mut c_void) {
        self.deallocator
    }
}

impl Debug for Loaded {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { functions, globals, .. } = self;
        f.debug_struct("Loaded").field("functions", functions).field("globals", globals).finish_non_exhaustive()
    }
}

/// It gives null, or the format of a failed check's message, whose numbers it leaves in the array.
type Entry = unsafe extern "C" fn(*const *const c_void, *const *mut c_void, *mut [i64; 8]) -> *const c_char;

/// A public function of a [`Loaded`].
#[derive(Debug)]
pub struct Function {
    /// Without the `@`.
    pub name: String,
    /// As the source has it, such as `(tensor<?xf32>) -> f32`.
    pub stated_type: String,
    /// What it takes.
    pub arguments: Vec<Argument>,
    /// What it gives.
    pub results: Vec<Output>,
    entry: Entry,
}

impl Function {
    fn new(function: &ExportedFunction, mapping: &Mapping, layouts: Layouts) -> Self {
        let ExportedFunction { name, ty, stated_ty, only_reads, ownership, .. } = function;
        let argument = |(number, ty): (usize, &Type)| Argument {
            stated_type: stated_ty.inputs.get(number).unwrap_or(ty).to_string(),
            ty: ValueType::of(ty, layouts),
            is_only_read: only_reads[number],
        };
        let result = |(number, ty): (usize, &Type)| Output {
            stated_type: stated_ty.results.get(number).unwrap_or(ty).to_string(),
            ty: ValueType::of(ty, layouts),
            ownership: ownership[number],
        };
        Self {
            name: name.to_string(),
            stated_type: stated_ty.to_string(),
            arguments: ty.inputs.iter().enumerate().map(argument).collect(),
            results: ty.results.iter().enumerate().map(result).collect(),
            // SAFETY: `lower/packed.rs` makes it so, and a `Function` is only ever lent by the owner of its code.
            entry: unsafe { std::mem::transmute::<usize, Entry>(mapping.export(&packed_name(name))) },
        }
    }

    /// Calls it on this thread. Several threads may do so at once.
    ///
    /// # Errors
    ///
    /// The message of a failed assert, bounds check or allocation. There are then no results.
    ///
    /// # Safety
    ///
    /// There is a pointer for each argument, to a value as its [`ValueType`] says, and one for each result, to room
    /// for such a value. Each memref has the sizes and the layout of its type. The function's own code is sound.
    pub unsafe fn call(&self, arguments: &[*const c_void], results: &[*mut c_void]) -> Result<(), String> {
        let mut numbers = [0; 8];
        // SAFETY: the caller answers for the pointers.
        let format = unsafe { (self.entry)(arguments.as_ptr(), results.as_ptr(), &raw mut numbers) };
        if format.is_null() {
            return Ok(());
        }
        // SAFETY: it is one of the code's constants.
        Err(message(&unsafe { CStr::from_ptr(format) }.to_string_lossy(), numbers))
    }
}

/// As `printf` would make it. A check's format has only `%lld` and `%%`.
fn message(format: &str, numbers: [i64; 8]) -> String {
    let mut numbers = numbers.into_iter();
    let fill = |text: &str| {
        let mut pieces = text.split("%lld");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        filled.extend(pieces.zip(&mut numbers).map(|(piece, number)| format!("{number}{piece}")));
        filled
    };
    format.split("%%").map(fill).collect::<Vec<_>>().join("%")
}

/// A public global of a [`Loaded`].
#[derive(Debug)]
pub struct Global {
    /// Without the `@`.
    pub name: String,
    /// As MLIR spells it.
    pub stated_type: String,
    /// That of a memref describes its elements. There is no descriptor.
    pub ty: ValueType,
    /// A write to a constant crashes the process.
    pub is_constant: bool,
    address: usize,
}

impl Global {
    fn new(global: &ExportedGlobal, mapping: &Mapping, layouts: Layouts) -> Self {
        Self {
            name: global.name.to_string(),
            stated_type: global.ty.to_string(),
            ty: ValueType::of(&global.ty, layouts),
            is_constant: global.constant,
            address: mapping.export(&global.name),
        }
    }

    /// Where its value lies, until the [`Loaded`] is dropped. For a memref this is the aligned pointer.
    pub fn address(&self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.address)
    }
}
