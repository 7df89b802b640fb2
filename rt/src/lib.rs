//! Memref descriptors and runtime routines for code compiled by memrefc.

mod routines;

#[doc(hidden)]
pub use routines::routine;
