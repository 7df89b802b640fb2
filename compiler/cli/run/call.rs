//! Matches `--input` and `--output` with the entry function's type.

use std::ffi::c_void;
use std::fmt::Display;
use std::path::Path;

use super::array::{Array, Element, signed};
use super::values::{self, Block};
use super::{npy, number};
use crate::cli::arguments::{Run, is_standard_stream};
use crate::cli::files::{self, Output};
use crate::cli::signals;
use crate::diagnostics::{ErrorKind, count};
use crate::error::Error;
use crate::ir::{FunctionType, Type};
use crate::lower::{Layouts, stands_alone};

pub(super) type PackedWrapper = unsafe extern "C" fn(*const *mut c_void, *const *mut c_void);

pub(super) struct Call<'a> {
    run: &'a Run,
    ty: FunctionType,
    layouts: Layouts,
    arguments: Vec<Block>,
    results: Vec<Block>,
}

impl<'a> Call<'a> {
    pub fn new(run: &'a Run, ty: FunctionType, layouts: Layouts) -> Result<Self, Error> {
        let mut call = Self { run, ty, layouts, arguments: Vec::new(), results: Vec::new() };
        call.check_counts()?;
        for (position, (ty, input)) in call.ty.inputs.iter().zip(&run.inputs).enumerate() {
            let wrong = |given: String| call.invalid(format_args!("takes `{ty}` as argument {position}, but {given}"));
            let block = values::pass(&call.argument(ty, input, wrong)?, ty, layouts);
            let block = block.ok_or_else(|| wrong(format!("`{}` cannot be put in that layout", input.display())))?;
            call.arguments.push(block);
        }
        let results = call.ty.results.iter().map(|ty| Block::new(layouts.size(ty) as usize));
        call.results = results.collect::<Option<_>>().ok_or_else(|| Error::io("hold the results", "out of memory"))?;
        Ok(call)
    }

    /// Gives the values to deliver.
    ///
    /// # Safety
    ///
    /// `wrapper` is that of the entry, whose code is sound.
    pub unsafe fn make(&self, wrapper: PackedWrapper) -> Result<Vec<Array>, Error> {
        let addresses = |blocks: &[Block]| blocks.iter().map(|block| block.address()).collect::<Vec<_>>();
        // SAFETY: the blocks are made for the entry's type.
        unsafe { wrapper(addresses(&self.arguments).as_ptr(), addresses(&self.results).as_ptr()) };
        let mut wanted: Vec<_> = self.ty.results.iter().zip(&self.results).collect();
        if wanted.is_empty() {
            // Arguments that may have been freed are not looked at unless the user asks.
            wanted.extend(self.ty.inputs.iter().zip(&self.arguments).filter(|(ty, _)| ty.is_memref()));
            wanted.drain(..wanted.len() - self.run.outputs.len());
        }
        // SAFETY: likewise, and the function has filled in the results.
        let arrays = wanted.into_iter().map(|(ty, &block)| unsafe { values::receive(block, ty, self.layouts) });
        let mut arrays: Vec<_> = arrays.collect::<Option<_>>().ok_or_else(|| self.invalid("gave a negative size"))?;
        if self.is_as_mlir_runner() {
            arrays.drain(..).for_each(|result| print_as_mlir_runner(&result));
        }
        Ok(arrays)
    }

    /// What is wrong if the code ends the process, and calls that a success.
    pub fn early_exit(&self) -> Option<Error> {
        let has_values = !self.ty.results.is_empty() || !self.run.outputs.is_empty();
        (has_values && !self.is_as_mlir_runner()).then(|| self.invalid("ended without giving its results"))
    }

    fn is_as_mlir_runner(&self) -> bool {
        self.run.outputs.is_empty() && stands_alone(&self.ty)
    }

    fn check_counts(&self) -> Result<(), Error> {
        let Self { ty, run, .. } = self;
        if let Some(other) =
            ty.inputs.iter().chain(&ty.results).find(|ty| Element::of(ty, self.layouts.0.index_bits).is_none())
        {
            let message = format!("unsupported: passing `{other}` in `run`, as NumPy has no such type");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let (inputs, outputs) = (run.inputs.len(), run.outputs.len());
        let memrefs = ty.inputs.iter().filter(|input| input.is_memref()).count();
        let (expected, flag, given) = match ty.results.len() {
            _ if inputs != ty.inputs.len() => (count(ty.inputs.len(), "argument"), "--input", inputs),
            0 if outputs > memrefs => (format!("no result and {}", count(memrefs, "memref")), "--output", outputs),
            results @ 1.. if outputs != 0 && outputs != results => (count(results, "result"), "--output", outputs),
            _ => return Ok(()),
        };
        Err(self
            .invalid(format_args!("has {expected}, but {flag} is given {}. Its type is `{ty}`", count(given, "time"))))
    }

    fn argument(&self, ty: &Type, input: &Path, wrong: impl Fn(String) -> Error) -> Result<Array, Error> {
        let (element, name) =
            (Element::of(ty, self.layouts.0.index_bits).expect("the types are checked"), input.display());
        let scalar = ty.element().unwrap_or(ty);
        let text = input.to_string_lossy();
        let mut array = if number::is_number(&text) {
            let unfit = |why| wrong(format!("`{text}` is not a value of `{scalar}`: {why}"));
            Array { element, shape: Vec::new(), bytes: number::parse(&text, element, scalar).map_err(unfit)? }
        } else if !ty.is_memref() && !is_standard_stream(input) && matches!(input.try_exists(), Ok(false)) {
            return Err(wrong(format!("`{name}` is neither a decimal number nor a file")));
        } else {
            let file = files::read(input)?;
            npy::parse(&file).map_err(|cause| Error::io(format_args!("read `{name}` as a NumPy file"), cause))?
        };
        // A signless integer is whichever the file says.
        if array.element == Element::Unsigned(element.bytes()) && scalar.is_signless_or_index() {
            if *scalar == Type::Index && array.bytes.chunks_exact(element.bytes()).any(|cell| signed(cell) < 0) {
                return Err(wrong(format!("`{name}` holds a number that is too large for `index`")));
            }
            array.element = Element::Signed(element.bytes());
        }
        // A file does not say which small float its bytes are.
        if array.element == Element::Unsigned(1) && scalar.is_small_float() {
            array.element = element;
        }
        let fits = |(stated, &size): (&Option<i64>, &usize)| stated.is_none_or(|stated| stated as usize == size);
        let has_shape = match ty {
            Type::MemRef(memref) => {
                memref.rank() == array.shape.len() && memref.shape.iter().zip(&array.shape).all(fits)
            }
            _ => ty.is_memref() || array.shape.is_empty(),
        };
        if array.element == element && has_shape {
            return Ok(array);
        }
        Err(wrong(match array.shape.iter().map(|size| format!("{size}x")).collect::<String>() {
            sizes if sizes.is_empty() => format!("`{name}` is a single `{}`", array.element),
            sizes => format!("`{name}` holds `{sizes}{}`", array.element),
        }))
    }

    /// Writes or prints what `make` has given.
    pub fn deliver(&self, arrays: &[Array]) -> Result<(), Error> {
        let outputs = &self.run.outputs;
        if outputs.is_empty() {
            return files::print(arrays.iter().map(|array| format!("{array}\n")).collect::<String>().as_bytes());
        }
        let pairs = outputs.iter().zip(arrays);
        signals::defer(|| {
            let written = pairs.map(|(path, array)| Output::write(path, false, |to| npy::write(array, to)));
            written.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Output::keep)
        })
    }

    fn invalid(&self, predicate: impl Display) -> Error {
        Error::new(ErrorKind::Invalid, format!("`@{}` {predicate}", self.run.flags.entry.escape_debug()))
    }
}

/// It goes through C's stream, after whatever the code has printed.
fn print_as_mlir_runner(result: &Array) {
    let bits = signed(&result.bytes);
    // SAFETY: each format fits its number.
    unsafe {
        match result.element {
            Element::Float(_) => libc::printf(c"%e\n".as_ptr(), f64::from(f32::from_bits(bits as u32))),
            _ => libc::printf(c"%lld\n".as_ptr(), bits),
        }
    };
}
