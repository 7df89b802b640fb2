//! Memrefs for calling code that memrefc has compiled.
//!
//! | Type | Is like | Used for |
//! |---|---|---|
//! | [`MemRef`] | `&[T]` | an argument that is only read |
//! | [`MemRefMut`] | `&mut [T]` | an argument that may be written |
//! | [`OwnedMemRef`] | `Box<[T]>` | a result that is a new buffer |
//! | [`Descriptor`], [`UnrankedDescriptor`] | `*mut [T]` | any other result, and declarations of your own |
//!
//! ```
//! use memrefc_rt::MemRef;
//!
//! let matrix = MemRef::new(&[1, 2, 3, 4, 5, 6], [2, 3])?;
//! assert_eq!(matrix.get([1, 0]), Some(&4));
//! assert!(MemRef::new(&[1, 2, 3], [2, 2]).is_err());
//! # Ok::<(), memrefc_rt::ShapeError>(())
//! ```
//!
//! With the feature `ndarray`, these convert from and to that crate's views. It needs `alloc`, but not `std`.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

#[cfg(feature = "ndarray")]
mod arrays;
mod borrowed;
mod descriptor;
mod failure;
#[doc(hidden)]
pub mod glue;
mod owned;
mod pool;
mod routines;

pub use borrowed::{MemRef, MemRefMut};
pub use descriptor::{Descriptor, ShapeError, UnrankedDescriptor};
pub use failure::Failure;
pub use owned::OwnedMemRef;
pub use pool::{Job, Pool, Task};
#[doc(hidden)]
pub use routines::{System, routine};
