//! Checks a Python value against the type of an argument, and lays it out for the call.

use memrefc::{Argument, ValueType};
use numpy::PyArrayDescr;
use numpy::npyffi::{self, NpyTypes};
use numpy::prelude::*;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyComplex, PyFloat, PyInt, PyMemoryView};
use pyo3::{ffi, intern};

use crate::arrays::{self, Array, Dtype, View};
use crate::descriptors::{Index, Slot};
use crate::layouts::Layout;
use crate::numbers::{Bytes, Number, Sign};
use crate::{dlpack, errors};

pub(crate) struct Parameter {
    argument: Argument,
    number: Number,
    /// Those that an array may have: a signless integer has two.
    dtypes: Vec<Py<PyArrayDescr>>,
}

/// An argument during the call.
pub(crate) struct Passed<'py> {
    pub slot: Slot,
    /// What the descriptor describes.
    pub array: Option<Array<'py>>,
    /// What the slot of an unranked memref points to.
    _descriptor: Option<Slot>,
}

impl Parameter {
    pub fn new(py: Python<'_>, argument: &Argument) -> PyResult<Self> {
        let number = Number::in_type(&argument.ty).ok_or_else(|| errors::unsupported(&argument.stated_type))?;
        let mut dtypes = vec![number.dtype(py)?.unbind()];
        if let Number::Integer { bits, sign: Sign::Signless | Sign::Index } = number {
            dtypes.push(Number::Integer { bits, sign: Sign::Unsigned }.dtype(py)?.unbind());
        }
        Ok(Self { argument: argument.clone(), number, dtypes })
    }

    pub fn stated_type(&self) -> &str {
        &self.argument.stated_type
    }

    pub fn pass<'py>(&self, value: &Bound<'py, PyAny>, index: Index) -> PyResult<Passed<'py>> {
        match &self.argument.ty {
            ValueType::MemRef { element, sizes, strides, offset } => {
                let layout = strides.as_deref().map_or(Layout::RowMajor, Layout::Strided);
                let (array, view) = self.lay_out(self.array_of(value, Some(sizes))?, layout, index)?;
                let slot = Slot::of_memref(&view, offset.unwrap_or(0) as isize, element.bytes, index);
                Ok(Passed { slot, array: Some(array), _descriptor: None })
            }
            ValueType::UnrankedMemRef(element) => {
                let (array, view) = self.lay_out(self.array_of(value, None)?, Layout::Any, index)?;
                let mut descriptor = Slot::of_memref(&view, 0, element.bytes, index);
                let slot = Slot::of_unranked(view.sizes.len(), &mut descriptor, index);
                Ok(Passed { slot, array: Some(array), _descriptor: Some(descriptor) })
            }
            _ => Ok(Passed { slot: Slot::of_number(self.encode(value)?), array: None, _descriptor: None }),
        }
    }

    fn encode(&self, value: &Bound<'_, PyAny>) -> PyResult<Bytes> {
        let (py, expected) = (value.py(), &self.argument.stated_type);
        self.number.encode(value).map_err(|error| {
            if error.is_instance_of::<PyOverflowError>(py) {
                PyOverflowError::new_err(format!("expected {expected}, got {value}, which is out of its range"))
            } else if error.is_instance_of::<PyTypeError>(py) {
                errors::wrong_type(expected, value)
            } else {
                error
            }
        })
    }

    /// `value` as an array of the right elements, in either byte order, and of the right shape.
    fn array_of<'py>(&self, value: &Bound<'py, PyAny>, sizes: Option<&[Option<i64>]>) -> PyResult<Array<'py>> {
        let (py, expected) = (value.py(), &self.argument.stated_type);
        let array = if let Ok(array) = value.cast() {
            Array::clone(array)
        } else if sizes.is_none_or(<[_]>::is_empty) && is_number(value) {
            let bytes = PyBytes::new(py, &self.encode(value)?);
            arrays::numpy(py)?.call_method1("ndarray", ((), &self.dtypes[0], bytes))?.cast_into()?
        } else {
            import(value)?.ok_or_else(|| errors::wrong_type(expected, value))?
        };
        let dtype = array.dtype();
        if !self.takes(&dtype) && !self.takes(&dtype.call_method1("newbyteorder", ("=",))?.cast_into()?) {
            return Err(errors::wrong_type(expected, &array));
        }
        let agree = |(stated, &size): (&Option<i64>, &usize)| stated.is_none_or(|stated| stated == size as i64);
        if sizes.is_some_and(|sizes| sizes.len() != array.ndim() || !sizes.iter().zip(array.shape()).all(agree)) {
            return Err(PyValueError::new_err(format!("expected {expected}, got {}", errors::describe(&array)?)));
        }
        Ok(array)
    }

    fn takes(&self, dtype: &Dtype<'_>) -> bool {
        self.dtypes.iter().any(|own| own.bind(dtype.py()).is_equiv_to(dtype))
    }

    /// The array itself if it fits, or else a copy, unless the function's writes would be lost in that.
    fn lay_out<'py>(&self, array: Array<'py>, layout: Layout<'_>, index: Index) -> PyResult<(Array<'py>, View)> {
        let Argument { stated_type, is_only_read, .. } = &self.argument;
        let dtype = self.dtypes[0].bind(array.py());
        let refusal = |given: &str| {
            let written = if *is_only_read { "" } else { ", which the function may write" };
            PyValueError::new_err(format!("expected {stated_type}{written}, got {given}"))
        };
        if !is_only_read && !arrays::is_writable(&array) {
            return Err(refusal("an array that is read-only"));
        }
        let fit = |array: Array<'py>| {
            let view = layout.fit(&array, dtype.itemsize())?;
            self.takes(&array.dtype()).then_some((array, view))
        };
        let fitted = match fit(array.clone()) {
            None if *is_only_read => layout.copy(&array, dtype)?.and_then(fit),
            fitted => fitted,
        };
        match fitted {
            Some(fitted) if index.suits(&fitted.1) => Ok(fitted),
            Some(_) => Err(refusal("an array that is too large for an `index` of 32 bits")),
            None if !self.takes(&array.dtype()) => Err(refusal("an array in the other byte order")),
            None if !array.is_aligned() => Err(refusal("an array that is not aligned")),
            None => {
                let (shape, strides) = (array.getattr("shape")?, array.getattr("strides")?);
                Err(refusal(&format!("an array with shape {shape} and strides of {strides} bytes")))
            }
        }
    }
}

/// Whether it is a scalar of Python or of NumPy.
fn is_number(value: &Bound<'_, PyAny>) -> bool {
    // SAFETY: both are live objects.
    let is_of_numpy = unsafe {
        ffi::PyObject_TypeCheck(value.as_ptr(), npyffi::get_type_object(value.py(), NpyTypes::PyGenericArrType_Type))
            != 0
    };
    is_of_numpy
        || value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
        || value.is_instance_of::<PyComplex>()
}

/// A view of another library's array, if `value` is one.
fn import<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Array<'py>>> {
    let py = value.py();
    let has_dlpack = value.hasattr(intern!(py, "__dlpack__"))?;
    // SAFETY: it is a live object.
    if unsafe { ffi::PyObject_CheckBuffer(value.as_ptr()) } != 0 {
        match PyMemoryView::from(value) {
            Ok(buffer) => return Ok(Some(arrays::numpy(py)?.call_method1("asarray", (buffer,))?.cast_into()?)),
            // A buffer has no format for bf16.
            Err(_) if has_dlpack => {}
            Err(error) => return Err(error),
        }
    }
    if !has_dlpack {
        return Ok(None);
    }
    let plain = plain_tensor(value)?;
    let array = dlpack::import(plain.as_ref().unwrap_or(value))?;
    if plain.is_some() {
        array.call_method1("setflags", (false,))?;
    }
    Ok(Some(array))
}

/// The values of a tensor of PyTorch that has more to it than DLPack can say. They are only to be read.
fn plain_tensor<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = value.py();
    if !value.hasattr(intern!(py, "resolve_neg"))? {
        return Ok(None);
    }
    let resolved = value.call_method0(intern!(py, "resolve_conj"))?.call_method0(intern!(py, "resolve_neg"))?;
    if resolved.is(value) && !value.getattr(intern!(py, "requires_grad"))?.is_truthy()? {
        return Ok(None);
    }
    resolved.call_method0(intern!(py, "detach")).map(Some)
}
