//! An ahead-of-time compiler from MLIR to native object files.

#![allow(dead_code, unused_imports)]

mod abi;
mod diagnostics;
mod float;
mod ir;
mod limits;
mod lir;
mod syntax;
mod target;
