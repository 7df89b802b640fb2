//! What an object exports, for those who write bindings to it.

use std::sync::Arc;

use super::symbols::{Job, Task};
use crate::diagnostics::{Place, Result};
use crate::ir::{FunctionType, Type};
use crate::lir::{Definition, Item, Linkage};

#[derive(Default)]
pub(crate) struct Interface {
    pub functions: Vec<ExportedFunction>,
    pub globals: Vec<ExportedGlobal>,
}

pub(crate) struct ExportedFunction {
    pub name: Arc<str>,
    pub place: Place,
    pub ty: FunctionType,
    pub has_wrapper: bool,
    /// One for each result. It says something only of memrefs.
    pub ownership: Vec<Ownership>,
}

pub(crate) struct ExportedGlobal {
    pub name: Arc<str>,
    pub ty: Type,
    pub constant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ownership {
    /// A new buffer that nothing else refers to. The caller frees it.
    Fresh,
    /// A view of an argument or of a global.
    Borrowed,
    Unknown,
}

impl Interface {
    pub(super) fn add(&mut self, job: &Job<'_>, item: &Item, ownership: Vec<Ownership>) -> Result<()> {
        let name = item.name.clone();
        match (&job.task, &item.definition) {
            _ if item.linkage == Linkage::Local => {}
            (&Task::Body { has_wrapper }, _) => {
                let ty = job.op.function_type()?.clone();
                self.functions.push(ExportedFunction { name, place: item.place, ty, has_wrapper, ownership });
            }
            (_, Definition::Data(data)) => {
                let ty = ["type", "global_type"].iter().find_map(|&name| job.op.attr(name)?.as_type());
                self.globals.extend(ty.map(|ty| ExportedGlobal { name, ty: ty.clone(), constant: data.constant }));
            }
            _ => {}
        }
        Ok(())
    }
}
