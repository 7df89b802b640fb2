//! What generated bindings call to check an argument against its MLIR type.

use crate::borrowed::MemRef;
use crate::descriptor::{Descriptor, row_major_strides};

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
        .map(|(stated, given)| std::array::from_fn(|dim| if stated[dim] == ANY { given[dim] } else { stated[dim] }));
    assert!(sizes == given.sizes, "{what} must have the shape {sizes:?}, but has {:?}", given.sizes);
    assert!(given.has_strides(strides), "{what} must have the strides {strides:?}, but has {:?}", given.strides);
    // Any offset can be met by moving the pointer that it counts from.
    let offset = if offset == ANY { given.offset } else { offset };
    Descriptor { aligned: given.first().wrapping_offset(-offset as isize), offset, strides, ..given }
}
