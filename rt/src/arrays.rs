//! Conversions from and to `ndarray`'s views.

use ndarray::{ArrayView, ArrayViewMut, Axis, Dim, Dimension, ShapeBuilder};

use crate::borrowed::{MemRef, MemRefMut};
use crate::descriptor::Descriptor;

impl<T, const N: usize> MemRef<'_, T, N>
where
    Dim<[usize; N]>: Dimension,
{
    /// The same elements, as an `ndarray` view.
    ///
    /// ```
    /// use ndarray::{array, s};
    ///
    /// let matrix = array![[1, 2, 3], [4, 5, 6]];
    /// let memref = memrefc_rt::MemRef::from(matrix.slice(s![..;-1, ..;2]));
    /// assert_eq!(memref.to_vec(), [4, 6, 1, 3]);
    /// assert_eq!(memref.view(), array![[4, 6], [1, 3]]);
    /// ```
    pub fn view(&self) -> ArrayView<'_, T, Dim<[usize; N]>> {
        let descriptor = self.descriptor();
        let [mut shape, mut strides] = [(); 2].map(|()| Dim::<[usize; N]>::zeros(N));
        (0..N).for_each(|dim| {
            (shape[dim], strides[dim]) = (self.shape()[dim], descriptor.strides[dim].unsigned_abs() as usize)
        });
        if descriptor.len() == 0 {
            return ArrayView::from_shape(shape, &[]).expect("an empty shape fits an empty slice");
        }
        // A view is made with positive strides, from its lowest element.
        let backwards = (0..N).filter(|&dim| descriptor.strides[dim] < 0);
        let lowest: i64 = backwards.clone().map(|dim| (descriptor.sizes[dim] - 1) * descriptor.strides[dim]).sum();
        // SAFETY: these are just the elements that `self` borrows.
        let mut view =
            unsafe { ArrayView::from_shape_ptr(shape.strides(strides), descriptor.first().offset(lowest as isize)) };
        backwards.for_each(|dim| view.invert_axis(Axis(dim)));
        view
    }
}

impl<'a, T, const N: usize> From<ArrayView<'a, T, Dim<[usize; N]>>> for MemRef<'a, T, N>
where
    Dim<[usize; N]>: Dimension,
{
    fn from(view: ArrayView<'a, T, Dim<[usize; N]>>) -> Self {
        // SAFETY: the view hands on its borrow.
        unsafe { Self::from_raw(describe(view.as_ptr().cast_mut(), view.shape(), view.strides())) }
    }
}

impl<'a, T, const N: usize> From<ArrayViewMut<'a, T, Dim<[usize; N]>>> for MemRefMut<'a, T, N>
where
    Dim<[usize; N]>: Dimension,
{
    fn from(mut view: ArrayViewMut<'a, T, Dim<[usize; N]>>) -> Self {
        // SAFETY: the view hands on its borrow.
        unsafe { Self::from_raw(describe(view.as_mut_ptr(), view.shape(), view.strides())) }
    }
}

fn describe<T, const N: usize>(first: *mut T, shape: &[usize], strides: &[isize]) -> Descriptor<T, N> {
    let (sizes, strides) =
        (core::array::from_fn(|dim| shape[dim] as i64), core::array::from_fn(|dim| strides[dim] as i64));
    Descriptor { allocated: first, aligned: first, offset: 0, sizes, strides }
}
