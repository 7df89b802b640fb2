//! An ahead-of-time compiler from MLIR to native object files.

#![allow(dead_code, unused_imports)]

mod abi;
mod archive;
#[cfg(feature = "cli")]
mod cli;
mod codegen;
mod compiled;
mod diagnostics;
mod dialects;
mod error;
mod flatten;
mod float;
mod ir;
mod legalize;
mod limits;
mod lir;
mod lower;
mod object;
mod opt;
mod options;
mod pipeline;
mod progress;
mod syntax;
mod target;
mod threads;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
pub use compiled::{Object, compile};
pub use diagnostics::ErrorKind;
pub use error::Error;
pub use options::Options;
