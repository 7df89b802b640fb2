//! The few things that are needed of NumPy's C interface.

use std::ffi::c_int;
use std::ops::Range;
use std::ptr::null_mut;

use numpy::npyffi::{self, NPY_ARRAY_WRITEABLE, NpyTypes, PyArrayObject_fields};
use numpy::prelude::*;
use numpy::{PY_ARRAY_API, PyArrayDescr, PyUntypedArray};
use pyo3::prelude::*;
use smallvec::SmallVec;

pub(crate) type Array<'py> = Bound<'py, PyUntypedArray>;
pub(crate) type Dtype<'py> = Bound<'py, PyArrayDescr>;

/// A number for each dimension.
pub(crate) type Dimensions = SmallVec<[isize; 6]>;

/// Where the elements of an array lie.
pub(crate) struct View {
    /// The address of the element whose subscripts are all zero.
    pub data: *mut u8,
    pub sizes: Dimensions,
    /// They count elements.
    pub strides: Dimensions,
}

impl View {
    /// An array of these elements, which keeps `owner` alive.
    ///
    /// # Safety
    ///
    /// The elements last as long as `owner`, and can be written if `is_writable`.
    pub unsafe fn into_array<'py>(
        mut self,
        dtype: &Dtype<'py>,
        owner: Bound<'py, PyAny>,
        is_writable: bool,
    ) -> PyResult<Array<'py>> {
        let py = dtype.py();
        // The stride of a dimension with one element may be any number.
        self.strides.iter_mut().for_each(|stride| *stride = stride.wrapping_mul(dtype.itemsize() as isize));
        // Given a null pointer, which an empty array may have, NumPy would allocate.
        let data = if self.data.is_null() { std::ptr::dangling_mut::<u128>().cast() } else { self.data.cast() };
        // SAFETY: the caller answers for the memory. Each call takes over the reference that it is given.
        unsafe {
            let array = PY_ARRAY_API.PyArray_NewFromDescr(
                py,
                npyffi::get_type_object(py, NpyTypes::PyArray_Type),
                dtype.clone().into_dtype_ptr(),
                self.sizes.len() as c_int,
                self.sizes.as_mut_ptr(),
                self.strides.as_mut_ptr(),
                data,
                if is_writable { NPY_ARRAY_WRITEABLE } else { 0 },
                null_mut(),
            );
            let array: Array<'py> = Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked();
            match PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_array_ptr(), owner.into_ptr()) {
                0 => Ok(array),
                _ => Err(PyErr::fetch(py)),
            }
        }
    }
}

pub(crate) fn row_major_strides(sizes: &[isize]) -> Dimensions {
    let mut strides = Dimensions::from_elem(1, sizes.len());
    for at in (1..sizes.len()).rev() {
        strides[at - 1] = strides[at].saturating_mul(sizes[at]);
    }
    strides
}

pub(crate) fn numpy(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("numpy")
}

pub(crate) fn data(array: &Array<'_>) -> *mut u8 {
    fields(array).data.cast()
}

pub(crate) fn is_writable(array: &Array<'_>) -> bool {
    fields(array).flags & NPY_ARRAY_WRITEABLE != 0
}

/// The addresses from the lowest element to the end of the highest.
pub(crate) fn extent(array: &Array<'_>) -> Range<usize> {
    let start = data(array).addr();
    if array.is_empty() {
        return start..start;
    }
    let mut extent = start..start + array.dtype().itemsize();
    for (&size, &stride) in array.shape().iter().zip(array.strides()) {
        let reach = (size - 1) * stride.unsigned_abs();
        if stride < 0 {
            extent.start -= reach;
        } else {
            extent.end += reach;
        }
    }
    extent
}

fn fields<'a>(array: &'a Array<'_>) -> &'a PyArrayObject_fields {
    // SAFETY: the reference keeps the object alive.
    unsafe { &*npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr()) }
}
