//! Memrefs that own a buffer from `malloc`.

use core::ffi::c_void;
use core::ops::Deref;

use crate::borrowed::{MemRef, MemRefMut};
use crate::descriptor::{Descriptor, ShapeError};

unsafe extern "C" {
    safe fn malloc(bytes: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

/// A buffer of rank `N` on C's heap, which is freed on drop. It has all of [`MemRef`]'s methods too.
///
/// ```
/// let mut matrix = memrefc_rt::OwnedMemRef::from_slice(&[1, 2, 3, 4], [2, 2])?;
/// matrix.as_mut().as_mut_slice().unwrap().reverse();
/// assert_eq!(matrix.to_vec(), [4, 3, 2, 1]);
/// # Ok::<(), memrefc_rt::ShapeError>(())
/// ```
#[derive(Debug)]
pub struct OwnedMemRef<T: Copy + 'static, const N: usize> {
    view: MemRef<'static, T, N>,
    /// It can be written, so `T` must not vary.
    elements: core::marker::PhantomData<&'static mut T>,
}

impl<T: Copy, const N: usize> OwnedMemRef<T, N> {
    /// A row-major copy of `data`, which must have exactly as many elements as `shape`.
    pub fn from_slice(data: &[T], shape: [usize; N]) -> Result<Self, ShapeError> {
        let descriptor = *MemRef::new(data, shape)?.descriptor();
        let block = malloc(size_of_val(data) + align_of::<T>());
        if block.is_null() {
            alloc::alloc::handle_alloc_error(core::alloc::Layout::for_value(data));
        }
        let aligned = block.map_addr(|address| address.next_multiple_of(align_of::<T>())).cast::<T>();
        // SAFETY: the block is new, and has room for the elements after any padding.
        unsafe {
            aligned.copy_from_nonoverlapping(data.as_ptr(), data.len());
            Ok(Self::from_raw(Descriptor { allocated: block.cast(), aligned, ..descriptor }))
        }
    }

    /// Takes over the buffer that `descriptor` describes.
    ///
    /// # Safety
    ///
    /// `allocated` must come from `malloc`, the elements must be initialised, and nothing else may use either.
    pub unsafe fn from_raw(descriptor: Descriptor<T, N>) -> Self {
        // SAFETY: the view is only ever lent for as long as `self` is.
        Self { view: unsafe { MemRef::from_raw(descriptor) }, elements: core::marker::PhantomData }
    }

    /// Gives up the buffer, as for a function that deallocates its argument.
    pub fn into_raw(self) -> Descriptor<T, N> {
        *core::mem::ManuallyDrop::new(self).descriptor()
    }

    /// Lends the buffer for writing.
    pub fn as_mut(&mut self) -> MemRefMut<'_, T, N> {
        // SAFETY: the view holds the only borrow of `self`.
        unsafe { MemRefMut::from_raw(*self.descriptor()) }
    }
}

impl<T: Copy, const N: usize> Deref for OwnedMemRef<T, N> {
    type Target = MemRef<'static, T, N>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl<T: Copy, const N: usize> Drop for OwnedMemRef<T, N> {
    fn drop(&mut self) {
        // SAFETY: the block is from `malloc`, and ours alone.
        unsafe { free(self.descriptor().allocated.cast()) };
    }
}
