//! An ahead-of-time compiler from MLIR to native object files.
//!
//! [`compile`] turns text into an [`Object`], as [`Options`] say. In a Cargo build script, use [`Build`].
//! [`load`] puts the same code into this process.
//! Turn off the default feature `cli` unless you want the command too.

// A few items serve only the command. The default build has it, and so still finds all dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod abi;
mod archive;
mod arena;
mod bindings;
mod bufferize;
mod build_script;
#[cfg(feature = "cli")]
mod cli;
mod codegen;
mod compiled;
mod diagnostics;
mod dialects;
mod entries;
mod error;
mod file_kind;
mod flatten;
mod float;
mod ir;
mod legalize;
mod limits;
mod lir;
mod load;
mod loaded;
mod lower;
mod object;
mod opt;
mod options;
mod pipeline;
mod pool;
mod progress;
mod recipes;
mod syntax;
mod target;
mod threads;

pub use build_script::Build;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
#[cfg(feature = "cli")]
pub use cli::write_shared_library;
#[doc(hidden)]
pub use compiled::time_stages;
pub use compiled::{Object, compile};
pub use diagnostics::ErrorKind;
pub use error::Error;
pub use loaded::{Argument, Element, Function, Global, Loaded, Output, ValueType, load, set_threads};
pub use lower::Ownership;
pub use options::Options;
