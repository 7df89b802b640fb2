//! Views another library's tensor as a NumPy array. `numpy.from_dlpack` lacks bf16 and the small floats.

use std::ffi::{CStr, c_void};

use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule};

use crate::arrays::{self, Array, Dimensions, View};
use crate::numbers::Number;

const VERSIONED: &CStr = c"dltensor_versioned";
const CPU: i32 = 1;
const READ_ONLY: u64 = 1;
/// Writes would not reach the tensor that the user gave.
const IS_COPIED: u64 = 2;

/// `DLTensor`
#[repr(C)]
struct Tensor {
    data: *mut u8,
    device_type: i32,
    device_id: i32,
    rank: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    sizes: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

/// `DLManagedTensorVersioned`. The older `DLManagedTensor` starts with its tensor.
#[repr(C)]
struct Versioned {
    major: u32,
    minor: u32,
    context: *mut c_void,
    deleter: *mut c_void,
    flags: u64,
    tensor: Tensor,
}

pub(crate) fn import<'py>(value: &Bound<'py, PyAny>) -> PyResult<Array<'py>> {
    let py = value.py();
    let export = value.getattr(intern!(py, "__dlpack__"))?;
    let capsule = match export.call((), Some(&[(intern!(py, "max_version"), (1, 1))].into_py_dict(py)?)) {
        // The protocol has older producers refuse the keyword.
        Err(error) if error.is_instance_of::<PyTypeError>(py) => export.call0()?,
        outcome => outcome?,
    };
    // It keeps its name, so its own destructor calls the deleter when the array, which holds it, is gone.
    let capsule = capsule.cast_into::<PyCapsule>()?;
    // SAFETY: the name of a capsule says what it points to, and that lasts as long as the capsule.
    unsafe {
        if !capsule.is_valid_checked(Some(VERSIONED)) {
            // This form cannot say whether it may be written. JAX's arrays come in it, and may not.
            return array_of(capsule.pointer_checked(Some(c"dltensor"))?.cast().as_ref(), capsule, false);
        }
        let managed = capsule.pointer_checked(Some(VERSIONED))?.cast::<Versioned>().as_ptr();
        if (*managed).major != 1 {
            return Err(PyBufferError::new_err(format!("expected DLPack 1, got version {}", (*managed).major)));
        }
        array_of(&(*managed).tensor, capsule, (*managed).flags & (READ_ONLY | IS_COPIED) == 0)
    }
}

/// # Safety
///
/// `tensor` is as DLPack specifies, and lasts as long as `capsule`.
unsafe fn array_of<'py>(tensor: &Tensor, capsule: Bound<'py, PyCapsule>, is_writable: bool) -> PyResult<Array<'py>> {
    let &Tensor { device_type, code, bits, lanes, .. } = tensor;
    if device_type != CPU {
        return Err(PyBufferError::new_err(format!("it is on a device of DLPack's type {device_type}, not the CPU")));
    }
    let Some(number) = element(code, bits).filter(|_| lanes == 1).as_deref().and_then(Number::named) else {
        return Err(PyBufferError::new_err(format!("NumPy lacks DLPack's type {code}, of {lanes} x {bits} bits")));
    };
    // SAFETY: each list has a number for each dimension.
    let read = |list: *const i64| (0..tensor.rank as usize).map(|at| unsafe { *list.add(at) } as isize).collect();
    let sizes: Dimensions = read(tensor.sizes);
    let strides = if tensor.strides.is_null() { arrays::row_major_strides(&sizes) } else { read(tensor.strides) };
    let view = View { data: tensor.data.wrapping_add(tensor.byte_offset as usize), sizes, strides };
    // SAFETY: as the caller promises.
    unsafe { view.into_array(&number.dtype(capsule.py())?, capsule.into_any(), is_writable) }
}

/// MLIR's name for a `DLDataType`. Narrower ones than a byte are packed, which no array of NumPy is.
fn element(code: u8, bits: u8) -> Option<String> {
    const SMALL_FLOATS: [&str; 8] =
        ["f8E3M4", "f8E4M3", "f8E4M3B11FNUZ", "f8E4M3FN", "f8E4M3FNUZ", "f8E5M2", "f8E5M2FNUZ", "f8E8M0FNU"];
    Some(match (code, bits) {
        (_, ..8) => return None,
        (0, _) => format!("si{bits}"),
        (1, _) => format!("ui{bits}"),
        (2, _) => format!("f{bits}"),
        (4, 16) => "bf16".into(),
        (5, _) => format!("complex<f{}>", bits / 2),
        (6, 8) => "i1".into(),
        (7..=14, 8) => SMALL_FLOATS[usize::from(code - 7)].into(),
        _ => return None,
    })
}
