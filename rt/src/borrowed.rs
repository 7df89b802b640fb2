//! Memrefs that borrow their elements.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::descriptor::{Descriptor, ShapeError, row_major_strides};

/// A view of rank `N` that only reads its elements.
///
/// ```
/// let transposed = memrefc_rt::MemRef::strided(&[1, 2, 3, 4, 5, 6], 0, [3, 2], [1, 3])?;
/// assert_eq!(transposed.to_vec(), [1, 4, 2, 5, 3, 6]);
/// assert_eq!(transposed.as_slice(), None);
/// # Ok::<(), memrefc_rt::ShapeError>(())
/// ```
// The other two types dereference to this one, so it cannot be `Clone`, and lends nothing for all of `'a`.
#[derive(Debug)]
pub struct MemRef<'a, T, const N: usize> {
    descriptor: Descriptor<T, N>,
    elements: PhantomData<&'a T>,
}

/// A view of rank `N` that may write its elements. It has all of [`MemRef`]'s methods too.
///
/// ```
/// let mut cells = [0.0; 6];
/// let mut matrix = memrefc_rt::MemRefMut::new(&mut cells, [2, 3])?;
/// matrix.as_mut_slice().unwrap()[4] = 1.5;
/// assert_eq!(matrix.get([1, 1]), Some(&1.5));
/// # Ok::<(), memrefc_rt::ShapeError>(())
/// ```
#[derive(Debug)]
pub struct MemRefMut<'a, T, const N: usize> {
    view: MemRef<'a, T, N>,
    elements: PhantomData<&'a mut T>,
}

impl<'a, T, const N: usize> MemRef<'a, T, N> {
    /// Views `data` in row-major order. It must have exactly as many elements as `shape`.
    pub fn new(data: &'a [T], shape: [usize; N]) -> Result<Self, ShapeError> {
        Descriptor::row_major(core::ptr::from_ref(data).cast_mut(), shape).map(Self::of)
    }

    /// Views `data` from `offset` on, with `strides` in elements. The view must stay inside `data`.
    pub fn strided(data: &'a [T], offset: usize, shape: [usize; N], strides: [isize; N]) -> Result<Self, ShapeError> {
        Descriptor::strided(core::ptr::from_ref(data).cast_mut(), offset, shape, strides).map(Self::of)
    }

    /// Views what `descriptor` describes, such as a result that is part of an argument or a global.
    ///
    /// # Safety
    ///
    /// The elements must be initialised, and for all of `'a` be neither written nor freed.
    pub unsafe fn from_raw(descriptor: Descriptor<T, N>) -> Self {
        Self::of(descriptor)
    }

    fn of(descriptor: Descriptor<T, N>) -> Self {
        Self { descriptor, elements: PhantomData }
    }

    /// What compiled code takes.
    pub fn descriptor(&self) -> &Descriptor<T, N> {
        &self.descriptor
    }

    /// Elements along each dimension.
    pub fn shape(&self) -> [usize; N] {
        self.descriptor.sizes.map(|size| size as usize)
    }

    /// The element at `indices`, unless they are out of bounds.
    pub fn get(&self, indices: [usize; N]) -> Option<&T> {
        let is_inside = indices.into_iter().zip(self.shape()).all(|(index, size)| index < size);
        // SAFETY: the indices are inside the shape.
        is_inside.then(|| unsafe { self.get_unchecked(indices) })
    }

    unsafe fn get_unchecked(&self, indices: [usize; N]) -> &T {
        let steps = indices.into_iter().zip(self.descriptor.strides).map(|(index, stride)| index as i64 * stride);
        // SAFETY: every element inside the shape is borrowed.
        unsafe { &*self.descriptor.first().offset(steps.sum::<i64>() as isize) }
    }

    /// All elements, if they lie side by side in row-major order.
    pub fn as_slice(&self) -> Option<&[T]> {
        // SAFETY: these are just the elements that are borrowed.
        self.descriptor.slice().map(|slice| unsafe { &*slice })
    }

    /// A copy of all elements, in row-major order.
    pub fn to_vec(&self) -> Vec<T>
    where
        T: Clone,
    {
        let (shape, spans) = (self.shape(), row_major_strides(self.descriptor.sizes));
        let indices = |position: usize| core::array::from_fn(|dim| position / spans[dim] as usize % shape[dim]);
        // SAFETY: each index is a remainder of its size.
        let element = |position| unsafe { self.get_unchecked(indices(position)) }.clone();
        self.as_slice().map_or_else(|| (0..self.descriptor.len()).map(element).collect(), <[T]>::to_vec)
    }
}

impl<'a, T, const N: usize> MemRefMut<'a, T, N> {
    /// As [`MemRef::new`].
    pub fn new(data: &'a mut [T], shape: [usize; N]) -> Result<Self, ShapeError> {
        Descriptor::row_major(data, shape).map(Self::of)
    }

    /// As [`MemRef::strided`].
    pub fn strided(
        data: &'a mut [T],
        offset: usize,
        shape: [usize; N],
        strides: [isize; N],
    ) -> Result<Self, ShapeError> {
        Descriptor::strided(data, offset, shape, strides).map(Self::of)
    }

    /// Views what `descriptor` describes.
    ///
    /// # Safety
    ///
    /// The elements must be initialised and writable, and for all of `'a` be used through this view only.
    pub unsafe fn from_raw(descriptor: Descriptor<T, N>) -> Self {
        Self::of(descriptor)
    }

    fn of(descriptor: Descriptor<T, N>) -> Self {
        Self { view: MemRef::of(descriptor), elements: PhantomData }
    }

    /// All elements, if they lie side by side in row-major order.
    pub fn as_mut_slice(&mut self) -> Option<&mut [T]> {
        // SAFETY: these are just the elements that are borrowed, and by this view alone.
        self.view.descriptor.slice().map(|slice| unsafe { &mut *slice })
    }
}

impl<'a, T, const N: usize> Deref for MemRefMut<'a, T, N> {
    type Target = MemRef<'a, T, N>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl<'a, T> From<&'a [T]> for MemRef<'a, T, 1> {
    fn from(data: &'a [T]) -> Self {
        Self::new(data, [data.len()]).expect("a slice has its own length")
    }
}

impl<'a, T> From<&'a mut [T]> for MemRefMut<'a, T, 1> {
    fn from(data: &'a mut [T]) -> Self {
        let length = data.len();
        Self::new(data, [length]).expect("a slice has its own length")
    }
}

// SAFETY: it allows just what `&[T]` does.
unsafe impl<T: Sync, const N: usize> Send for MemRef<'_, T, N> {}
// SAFETY: as above.
unsafe impl<T: Sync, const N: usize> Sync for MemRef<'_, T, N> {}
