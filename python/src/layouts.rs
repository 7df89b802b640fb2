//! Whether an array lies as a memref's type says, and a copy that does.

use numpy::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Dimensions, Dtype, View};

/// The strides that a type states, with `None` for each that it leaves open.
#[derive(Clone, Copy)]
pub(crate) enum Layout<'a> {
    RowMajor,
    Strided(&'a [Option<i64>]),
    /// That of an unranked memref.
    Any,
}

impl Layout<'_> {
    /// The view that the function is to get, if the array fits.
    pub fn fit(self, array: &Array<'_>, element_bytes: usize) -> Option<View> {
        let sizes = sizes_of(array);
        let mut strides = self.strides_for(&sizes);
        // An empty array fits any layout, and so does a dimension with one element.
        for at in (0..sizes.len()).filter(|&at| sizes[at] > 1 && !array.is_empty()) {
            let bytes = array.strides()[at];
            if self.is_open(at) {
                strides[at] = bytes / element_bytes as isize;
            }
            if strides[at].checked_mul(element_bytes as isize) != Some(bytes) {
                return None;
            }
        }
        array.is_aligned().then(|| View { data: arrays::data(array), sizes, strides })
    }

    /// A copy of `array` that fits. There is none if the stated strides would give two elements one place.
    pub fn copy<'py>(self, array: &Array<'py>, dtype: &Dtype<'py>) -> PyResult<Option<Array<'py>>> {
        let (py, sizes) = (array.py(), sizes_of(array));
        let strides = self.strides_for(&sizes);
        let mut dimensions: Vec<_> = sizes.iter().zip(&strides).filter(|(size, _)| **size > 1).collect();
        dimensions.sort_by_key(|(_, stride)| stride.unsigned_abs());
        let (mut length, mut first) = (1_isize, 0_isize);
        for (size, &stride) in dimensions.into_iter().filter(|_| !array.is_empty()) {
            if stride.saturating_abs() < length {
                return Ok(None);
            }
            let reach = (size - 1).saturating_mul(stride.saturating_abs());
            length = length.saturating_add(reach);
            first = first.saturating_add(if stride < 0 { reach } else { 0 });
        }
        let buffer: Array<'py> = arrays::numpy(py)?.call_method1("empty", (length, dtype))?.cast_into()?;
        let view = View { data: arrays::data(&buffer).wrapping_add(first as usize * dtype.itemsize()), sizes, strides };
        // SAFETY: the buffer reaches from the lowest element to the highest.
        let copy = unsafe { view.into_array(dtype, buffer.into_any(), true) }?;
        copy.set_item(py.Ellipsis(), array)?;
        Ok(Some(copy))
    }

    fn is_open(self, dimension: usize) -> bool {
        match self {
            Self::RowMajor => false,
            Self::Strided(stated) => stated[dimension].is_none(),
            Self::Any => true,
        }
    }

    /// The stated strides, and open ones that step over all of those.
    fn strides_for(self, sizes: &[isize]) -> Dimensions {
        let Self::Strided(stated) = self else { return arrays::row_major_strides(sizes) };
        let mut strides: Dimensions = stated.iter().map(|stride| stride.unwrap_or(0) as isize).collect();
        let reaches =
            sizes.iter().zip(&strides).map(|(size, stride)| (size - 1).saturating_mul(stride.saturating_abs()));
        let mut length = reaches.fold(1, isize::saturating_add).max(1);
        for at in (0..sizes.len()).rev().filter(|&at| self.is_open(at)) {
            strides[at] = length;
            length = length.saturating_mul(sizes[at].max(1));
        }
        strides
    }
}

fn sizes_of(array: &Array<'_>) -> Dimensions {
    array.shape().iter().map(|&size| size as isize).collect()
}
