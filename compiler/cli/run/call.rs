//! Matches `--input` and `--output` with the entry function's type.

use std::fmt::Display;
use std::path::Path;

use super::array::{Array, Element, signed};
use super::{npy, number, records};
use crate::cli::arguments::{Run, is_standard_stream};
use crate::cli::files::{self, Output};
use crate::cli::signals;
use crate::diagnostics::{ErrorKind, count};
use crate::error::Error;
use crate::ir::{FunctionType, Type};

pub(super) struct Call<'a> {
    pub run: &'a Run,
    pub ty: FunctionType,
    pub index_bits: u32,
}

impl Call<'_> {
    /// What the program reads.
    pub fn arguments(&self) -> Result<Vec<u8>, Error> {
        self.check_counts()?;
        let mut file = Vec::new();
        records::append(&mut file, &[self.wants_values().into()]);
        for (position, (ty, input)) in self.ty.inputs.iter().zip(&self.run.inputs).enumerate() {
            let wrong = |given: String| self.invalid(format_args!("takes `{ty}` as argument {position}, but {given}"));
            let array = self.argument(ty, input, wrong)?;
            records::append_argument(&mut file, &array, ty, self.index_bits)
                .ok_or_else(|| wrong(format!("`{}` cannot be put in that layout", input.display())))?;
        }
        Ok(file)
    }

    fn check_counts(&self) -> Result<(), Error> {
        let Self { ty, run, .. } = self;
        if let Some(other) = ty.inputs.iter().chain(&ty.results).find(|ty| Element::of(ty, self.index_bits).is_none()) {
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

    /// Arguments that may have been freed are not looked at unless the user asks.
    fn wants_values(&self) -> bool {
        !self.ty.results.is_empty() || !self.run.outputs.is_empty()
    }

    fn argument(&self, ty: &Type, input: &Path, wrong: impl Fn(String) -> Error) -> Result<Array, Error> {
        let (element, name) = (Element::of(ty, self.index_bits).expect("the types are checked"), input.display());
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

    /// Writes or prints what the program has appended to the file.
    pub fn deliver(&self, mut appended: &[u8]) -> Result<(), Error> {
        if !self.wants_values() {
            return Ok(());
        }
        let (outputs, has_results) = (&self.run.outputs, !self.ty.results.is_empty());
        let mut arrays = Vec::new();
        for ty in if has_results { &self.ty.results } else { &self.ty.inputs } {
            let array = records::take_result(&mut appended, ty, self.index_bits);
            let array = array.ok_or_else(|| self.invalid("ended without giving its results"))?;
            arrays.extend(Some(array).filter(|_| has_results || ty.is_memref()));
        }
        if outputs.is_empty() {
            return files::print(arrays.iter().map(|array| format!("{array}\n")).collect::<String>().as_bytes());
        }
        let pairs = outputs.iter().zip(&arrays[arrays.len() - outputs.len()..]);
        signals::defer(|| {
            let written = pairs.map(|(path, array)| Output::write(path, false, |to| npy::write(array, to)));
            written.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Output::keep)
        })
    }

    fn invalid(&self, predicate: impl Display) -> Error {
        Error::new(ErrorKind::Invalid, format!("`@{}` {predicate}", self.run.flags.entry.escape_debug()))
    }
}
