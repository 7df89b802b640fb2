//! What generated bindings call to check an argument against its MLIR type.

use alloc::format;
use core::ffi::{CStr, c_char};

use crate::borrowed::MemRef;
use crate::descriptor::{Descriptor, row_major_strides};
use crate::failure::Failure;

/// MLIR's `?`.
pub const ANY: i64 = i64::MIN;

/// The descriptor of `memref` for a type with no layout.
#[track_caller]
pub fn row_major<T, const N: usize>(memref: &MemRef<'_, T, N>, what: &str, sizes: [i64; N]) -> Descriptor<T, N> {
    strided(memref, what, sizes, row_major_strides(memref.descriptor().sizes), 0)
}

/// The descriptor of `memref` for a type with a strided layout.
#[track_caller]
pub fn strided<T, const N: usize>(
    memref: &MemRef<'_, T, N>,
    what: &str,
    sizes: [i64; N],
    strides: [i64; N],
    offset: i64,
) -> Descriptor<T, N> {
    let given = *memref.descriptor();
    let [sizes, strides] = [(sizes, given.sizes), (strides, given.strides)]
        .map(|(stated, given)| core::array::from_fn(|dim| if stated[dim] == ANY { given[dim] } else { stated[dim] }));
    assert!(sizes == given.sizes, "{what} must have the shape {sizes:?}, but has {:?}", given.sizes);
    assert!(given.has_strides(strides), "{what} must have the strides {strides:?}, but has {:?}", given.strides);
    Descriptor { strides, ..at_offset(memref, offset) }
}

/// The descriptor of `memref`, which counts from another pointer if the type states an `offset`.
pub fn at_offset<T, const N: usize>(memref: &MemRef<'_, T, N>, offset: i64) -> Descriptor<T, N> {
    let given = *memref.descriptor();
    let offset = if offset == ANY { given.offset } else { offset };
    Descriptor { aligned: given.first().wrapping_offset(-offset as isize), offset, ..given }
}

/// Tests the length of an array.
pub fn expect_length(what: &str, given: usize, wanted: usize) -> Result<(), Failure> {
    if given == wanted { Ok(()) } else { Err(Failure(format!("{what} has {given} elements, not {wanted}"))) }
}

/// Tests the length of a workspace.
pub fn expect_workspace(given: usize, wanted: usize) -> Result<(), Failure> {
    if given >= wanted { Ok(()) } else { Err(Failure(format!("the workspace has {given} bytes, and needs {wanted}"))) }
}

/// What an entry has given.
///
/// # Safety
///
/// `message` is null or a C string.
pub unsafe fn outcome(message: *const c_char) -> Result<(), Failure> {
    if message.is_null() {
        return Ok(());
    }
    // SAFETY: the caller's word.
    Err(Failure(unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned()))
}
