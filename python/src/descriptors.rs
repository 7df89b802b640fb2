//! The memory through which a value is passed: a number, or the descriptor of a memref.

use std::ffi::c_void;

use crate::arrays::{Dimensions, View};
use crate::numbers::Bytes;

/// The two pointers come first, and then the offset, the sizes and the strides.
const POINTERS: usize = 2;

/// Room for one value. It stays where it is when this moves.
pub(crate) struct Slot(Vec<u64>);

/// The type of the numbers in descriptors.
#[derive(Clone, Copy)]
pub(crate) enum Index {
    I32,
    I64,
}

/// The descriptor of a result.
pub(crate) struct Returned {
    pub allocated: *mut c_void,
    pub view: View,
}

impl Slot {
    /// It holds any number too, and the pair that stands for an unranked memref.
    pub fn for_rank(rank: usize) -> Self {
        Self(vec![0; POINTERS + 1 + 2 * rank])
    }

    pub fn of_number(bytes: Bytes) -> Self {
        Self(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect())
    }

    /// The allocated pointer is null. So the function cannot free the array, and a view of it shows what it is.
    pub fn of_memref(view: &View, offset: isize, element_bytes: usize, index: Index) -> Self {
        let mut slot = Self::for_rank(view.sizes.len());
        slot.0[1] =
            view.data.wrapping_offset(offset.wrapping_mul(-(element_bytes as isize))).expose_provenance() as u64;
        let numbers = slot.0[POINTERS..].as_mut_ptr();
        for (at, &number) in [offset].iter().chain(&view.sizes).chain(&view.strides).enumerate() {
            // SAFETY: there is a word for each number.
            unsafe { index.write(numbers, at, number) };
        }
        slot
    }

    pub fn of_unranked(rank: usize, descriptor: &mut Self, index: Index) -> Self {
        let mut slot = Self(vec![0, descriptor.address().expose_provenance() as u64]);
        // SAFETY: the first word is for the rank.
        unsafe { index.write(slot.0.as_mut_ptr(), 0, rank as isize) };
        slot
    }

    pub fn address(&mut self) -> *mut c_void {
        self.0.as_mut_ptr().cast()
    }

    pub fn number(&self) -> Bytes {
        std::array::from_fn(|at| self.0[at / 8].to_ne_bytes()[at % 8])
    }

    pub fn memref(&self, element_bytes: usize, index: Index) -> Returned {
        // SAFETY: this is the rank for which there is room.
        unsafe { Returned::read(self.0.as_ptr(), (self.0.len() - POINTERS) / 2, element_bytes, index) }
    }

    /// Frees the descriptor that the slot points to.
    ///
    /// # Safety
    ///
    /// A function has returned an unranked memref here, and `free` is its module's.
    pub unsafe fn into_unranked(self, element_bytes: usize, index: Index, free: Free) -> Returned {
        let descriptor: *mut u64 = std::ptr::with_exposed_provenance_mut(self.0[1] as usize);
        // SAFETY: as the caller promises.
        unsafe {
            let returned = Returned::read(descriptor, index.read(self.0.as_ptr(), 0) as usize, element_bytes, index);
            free(descriptor.cast());
            returned
        }
    }
}

pub(crate) type Free = unsafe extern "C" fn(*mut c_void);

impl Returned {
    /// # Safety
    ///
    /// `descriptor` points to one of that rank.
    unsafe fn read(descriptor: *const u64, rank: usize, element_bytes: usize, index: Index) -> Self {
        // SAFETY: the caller answers for each field.
        let [allocated, aligned] = unsafe { descriptor.cast::<[*mut c_void; POINTERS]>().read() };
        // SAFETY: likewise.
        let number = |at| unsafe { index.read(descriptor.add(POINTERS), at) };
        let list = |first: usize| (first..first + rank).map(number).collect::<Dimensions>();
        // A failed `memref.alloc` gives null, which has to stay so.
        let offset = if aligned.is_null() { 0 } else { number(0) };
        let data = aligned.cast::<u8>().wrapping_offset(offset.wrapping_mul(element_bytes as isize));
        Self { allocated, view: View { data, sizes: list(1), strides: list(1 + rank) } }
    }
}

impl Index {
    pub fn of(loaded: &memrefc::Loaded) -> Self {
        if loaded.index_bytes() == 4 { Self::I32 } else { Self::I64 }
    }

    /// Whether each size, each stride and the distance between any two elements is such a number.
    pub fn suits(self, view: &View) -> bool {
        let dimensions = view.sizes.iter().zip(&view.strides);
        let extents = dimensions.map(|(&size, &stride)| size.max(1).saturating_mul(stride.saturating_abs().max(1)));
        matches!(self, Self::I64) || extents.max().unwrap_or(0) <= i32::MAX as isize
    }

    unsafe fn write(self, list: *mut u64, at: usize, number: isize) {
        // SAFETY: the caller knows that the list is so long.
        unsafe {
            match self {
                Self::I32 => list.cast::<i32>().add(at).write(number as i32),
                Self::I64 => list.cast::<i64>().add(at).write(number as i64),
            }
        }
    }

    unsafe fn read(self, list: *const u64, at: usize) -> isize {
        // SAFETY: the caller knows that the list is so long.
        unsafe {
            match self {
                Self::I32 => list.cast::<i32>().add(at).read() as isize,
                Self::I64 => list.cast::<i64>().add(at).read() as isize,
            }
        }
    }
}
