//! An ahead-of-time compiler from MLIR to native object files.

#![allow(dead_code, unused_imports)]

mod abi;
mod codegen;
mod diagnostics;
mod dialects;
mod float;
mod ir;
mod legalize;
mod limits;
mod lir;
mod lower;
mod object;
mod syntax;
mod target;
