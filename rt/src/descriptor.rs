//! Memrefs as compiled code sees them.

use alloc::format;
use alloc::string::String;
use core::ffi::c_void;
use core::fmt::{self, Display, Formatter};

/// A memref of rank `N` in MLIR's layout. It neither owns nor borrows its elements.
///
/// The element at `[i, j]` lies at `aligned + offset + i * strides[0] + j * strides[1]`.
#[repr(C)]
#[derive(Debug)]
pub struct Descriptor<T, const N: usize> {
    /// What `free` takes, if the buffer is on the heap.
    pub allocated: *mut T,
    /// Where `offset` counts from.
    pub aligned: *mut T,
    /// Elements before the first.
    pub offset: i64,
    /// Elements along each dimension.
    pub sizes: [i64; N],
    /// Elements from one index to the next, along each dimension.
    pub strides: [i64; N],
}

/// A `memref<*xT>`. As a result, its `descriptor` comes from `malloc`, and the caller frees it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct UnrankedDescriptor {
    /// The `N` of the descriptor.
    pub rank: i64,
    /// The address of a [`Descriptor`].
    pub descriptor: *mut c_void,
}

/// A shape does not fit the slice that it was given with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(String);

impl<T, const N: usize> Descriptor<T, N> {
    /// This memref without its rank, valid for as long as `self` stays where it is.
    pub fn unranked(&self) -> UnrankedDescriptor {
        UnrankedDescriptor { rank: N as i64, descriptor: core::ptr::from_ref(self).cast_mut().cast() }
    }

    pub(crate) fn row_major(data: *mut [T], shape: [usize; N]) -> Result<Self, ShapeError> {
        let error = || ShapeError(format!("the shape {shape:?} does not have {} elements", data.len()));
        let sizes = sizes_of(shape).filter(|sizes| sizes.iter().product::<i64>() as usize == data.len());
        let sizes = sizes.ok_or_else(error)?;
        Ok(Self { allocated: data.cast(), aligned: data.cast(), offset: 0, sizes, strides: row_major_strides(sizes) })
    }

    pub(crate) fn strided(
        data: *mut [T],
        offset: usize,
        shape: [usize; N],
        strides: [isize; N],
    ) -> Result<Self, ShapeError> {
        let (length, first) = (data.len(), offset as i128);
        let reach = |side: fn(i128, i128) -> i128| {
            let steps = shape.iter().zip(strides).map(|(&size, stride)| side((size as i128 - 1) * stride as i128, 0));
            steps.fold(first, i128::saturating_add)
        };
        let is_inside = |_: &_| match shape.contains(&0) {
            true => offset <= length,
            false => reach(i128::min) >= 0 && reach(i128::max) < length as i128,
        };
        let sizes = sizes_of(shape).filter(is_inside).ok_or_else(|| {
            let view = format!("the shape {shape:?} with offset {offset} and strides {strides:?}");
            ShapeError(format!("{view} reaches outside {length} elements"))
        })?;
        let (offset, strides) = (offset as i64, strides.map(|stride| stride as i64));
        Ok(Self { allocated: data.cast(), aligned: data.cast(), offset, sizes, strides })
    }

    pub(crate) fn first(&self) -> *mut T {
        self.aligned.wrapping_offset(self.offset as isize)
    }

    pub(crate) fn len(&self) -> usize {
        self.sizes.iter().product::<i64>() as usize
    }

    /// Whether `strides` would find the same elements. One that is never stepped along may differ.
    pub(crate) fn has_strides(&self, strides: [i64; N]) -> bool {
        self.len() == 0 || (0..N).all(|dim| self.sizes[dim] == 1 || self.strides[dim] == strides[dim])
    }

    /// All elements, if they lie side by side in row-major order.
    pub(crate) fn slice(&self) -> Option<*mut [T]> {
        // An empty buffer's address may be null.
        let first = if self.len() == 0 { core::ptr::dangling_mut() } else { self.first() };
        self.has_strides(row_major_strides(self.sizes)).then(|| core::ptr::slice_from_raw_parts_mut(first, self.len()))
    }
}

/// `None` if a product of the sizes overflows.
fn sizes_of<const N: usize>(shape: [usize; N]) -> Option<[i64; N]> {
    shape.iter().try_fold(1_i64, |count, &size| count.checked_mul(size.max(1).try_into().ok()?))?;
    Some(shape.map(|size| size as i64))
}

pub(crate) fn row_major_strides<const N: usize>(sizes: [i64; N]) -> [i64; N] {
    core::array::from_fn(|dim| sizes[dim + 1..].iter().product())
}

impl<T, const N: usize> Clone for Descriptor<T, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize> Copy for Descriptor<T, N> {}

impl Display for ShapeError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for ShapeError {}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use crate::MemRef;

    #[test]
    fn a_view_stays_inside_its_slice() {
        let elements =
            |offset, size, stride| MemRef::strided(&[1, 2, 3], offset, [size], [stride]).map(|view| view.to_vec());
        assert_eq!(elements(2, 3, -1), Ok(vec![3, 2, 1]));
        assert_eq!(elements(1, 2, 0), Ok(vec![2, 2]));
        assert_eq!(elements(3, 0, 9), Ok(vec![]));
        for (offset, size, stride) in
            [(1, 3, -1), (1, 2, 2), (3, 1, 0), (4, 0, 1), (0, 3, isize::MIN), (0, usize::MAX, 0)]
        {
            assert!(elements(offset, size, stride).is_err(), "{offset}, {size}, {stride}");
        }
    }

    #[test]
    fn a_shape_that_overflows_is_refused() {
        assert!(MemRef::<u8, 2>::new(&[], [1 << 32, 1 << 32]).is_err());
        assert_eq!(MemRef::new(&[7], []).unwrap().get([]), Some(&7));
    }
}
