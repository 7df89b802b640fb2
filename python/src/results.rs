//! Makes Python values of results, and finds who owns each buffer.

use std::ffi::c_void;

use memrefc::{Output, ValueType};
use numpy::PyArrayDescr;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use smallvec::SmallVec;

use crate::arguments::Passed;
use crate::arrays::{self, Array};
use crate::descriptors::{Free, Index, Returned, Slot};
use crate::errors;
use crate::loaded::{self, Loaded};
use crate::numbers::Number;

/// What the descriptor of a global has as its allocated pointer.
const GLOBAL: usize = 0xdead_beef;

pub(crate) struct ResultType {
    ty: ValueType,
    number: Number,
    dtype: Py<PyArrayDescr>,
}

impl ResultType {
    pub fn new(py: Python<'_>, output: &Output) -> PyResult<Self> {
        let number = Number::in_type(&output.ty).ok_or_else(|| errors::unsupported(&output.stated_type))?;
        Ok(Self { ty: output.ty.clone(), number, dtype: number.dtype(py)?.unbind() })
    }

    pub fn slot(&self) -> Slot {
        Slot::for_rank(if let ValueType::MemRef { sizes, .. } = &self.ty { sizes.len() } else { 0 })
    }
}

/// Memory that compiled code has allocated. It is freed with the last array that views it.
#[pyclass(frozen, module = "memrefc._native")]
struct Buffer {
    allocated: usize,
    free: Free,
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: a call makes one `Buffer` for each allocation that it gets.
        unsafe { (self.free)(std::ptr::with_exposed_provenance_mut::<c_void>(self.allocated)) }
    }
}

/// The results of one call.
pub(crate) struct Results<'a, 'py> {
    loaded: &'a Bound<'py, Loaded>,
    arguments: &'a [Passed<'py>],
    buffers: SmallVec<[Bound<'py, Buffer>; 4]>,
}

impl<'a, 'py> Results<'a, 'py> {
    pub fn new(loaded: &'a Bound<'py, Loaded>, arguments: &'a [Passed<'py>]) -> Self {
        Self { loaded, arguments, buffers: SmallVec::new() }
    }

    /// # Safety
    ///
    /// The call has left a result of this type in `slot`.
    pub unsafe fn take(&mut self, result: &ResultType, slot: Slot) -> PyResult<Bound<'py, PyAny>> {
        let (py, loaded) = (self.loaded.py(), &self.loaded.get().0);
        let index = Index::of(loaded);
        let Returned { allocated, view } = match &result.ty {
            ValueType::MemRef { element, .. } => slot.memref(element.bytes, index),
            // SAFETY: as the caller promises.
            ValueType::UnrankedMemRef(element) => unsafe {
                slot.into_unranked(element.bytes, index, loaded.deallocator())
            },
            _ => return result.number.decode(py, slot.number()),
        };
        let is_empty = view.sizes.contains(&0);
        if view.data.is_null() && !is_empty {
            return Err(PyMemoryError::new_err(format!("cannot allocate a result of the sizes {:?}", view.sizes)));
        }
        let dtype = result.dtype.bind(py);
        let (owner, is_writable) = match allocated.expose_provenance() {
            0 => self.lender(self.arguments.iter().filter_map(|passed| passed.array.clone()), view.data),
            GLOBAL => {
                let globals = loaded.globals().iter().filter_map(|global| loaded::array_of(self.loaded, global).ok());
                self.lender(globals, view.data)
            }
            _ if loaded.holds(allocated) => {
                // SAFETY: the module may free the buffer in a later call, and so the view ends here.
                return unsafe { view.into_array(dtype, py.None().into_bound(py), false) }?.call_method0("copy");
            }
            allocated => (self.buffer(allocated)?.into_any(), true),
        };
        let is_writable = is_writable || is_empty;
        // SAFETY: the descriptor is the function's, and `owner` holds its buffer.
        unsafe { view.into_array(dtype, owner, is_writable) }.map(Bound::into_any)
    }

    /// Which of `arrays` holds `data`, and whether it can be written. Otherwise it is the module's own, and may not.
    fn lender(&self, mut arrays: impl Iterator<Item = Array<'py>>, data: *mut u8) -> (Bound<'py, PyAny>, bool) {
        match arrays.find(|array| arrays::extent(array).contains(&data.addr())) {
            Some(array) => (array.clone().into_any(), arrays::is_writable(&array)),
            None => (self.loaded.clone().into_any(), false),
        }
    }

    /// Several results may view one allocation.
    fn buffer(&mut self, allocated: usize) -> PyResult<Bound<'py, Buffer>> {
        if let Some(buffer) = self.buffers.iter().find(|buffer| buffer.get().allocated == allocated) {
            return Ok(buffer.clone());
        }
        let buffer = Bound::new(self.loaded.py(), Buffer { allocated, free: self.loaded.get().0.deallocator() })?;
        self.buffers.push(buffer.clone());
        Ok(buffer)
    }
}
